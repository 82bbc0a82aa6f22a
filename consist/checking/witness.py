"""Checks a witness against the original input."""

import numpy as np

from consist.checking.colourings import require
from consist.model.classes import HypothesisClass, RuleClass
from consist.model.columns import Nominal
from consist.model.errors import InputError, InvalidCertificate, counted
from consist.model.hypergraph import Assignment, Colouring, Formula, Hypergraph
from consist.model.net import Net
from consist.model.result import Problem, Witness, size_of
from consist.model.rules import Rule, RuleList
from consist.model.sample import Sample


def _check_colouring(graph: Hypergraph, witness: Colouring) -> None:
    require(len(witness.points) == len(witness.colours), "the witness needs one colour a point")
    colours = witness.colours
    if witness.points is not graph.points:
        named = witness.as_dict()
        require(
            len(named) == len(colours) == len(graph.points) and all(point in named for point in graph.points),
            "the witness colours other points than the input has",
        )
        colours = [named[point] for point in graph.points]
    require(min(colours, default=0) >= 0, "colours count from 0")
    sets = graph.sets
    require(sets.sizes.all(), "an empty set cannot be split")
    members = np.array(colours, np.int64)[sets.items]
    split = sets.count(members != members[sets.offsets[sets.owners]])
    if not split.all():
        raise InvalidCertificate(f"set {int(split.argmin()) + 1} has one colour")


def _check_assignment(formula: Formula, witness: Assignment) -> None:
    require(len(witness.values) == formula.variables, f"the witness needs {counted(formula.variables, 'value')}")
    literals = formula.clauses.items
    true = formula.clauses.count(np.array(witness.values, bool)[np.abs(literals) - 1] == (literals > 0))
    if not true.all():
        raise InvalidCertificate(f"clause {int(true.argmin()) + 1} is false")


def _in_class(sample: Sample, witness: Witness, sought: HypothesisClass) -> bool:
    if not isinstance(sought, RuleClass):
        gates = ("and", "or") if sought.family == "three-node" else ("or",) if sought.dual else ("and",)
        return (
            isinstance(witness, Net)
            and witness.gate in gates
            and all(len(unit.weights) == len(witness.features) for unit in witness.units)
            and all(type(number) is int for unit in witness.units for number in (*unit.weights, unit.threshold))
        )
    if not isinstance(witness, RuleList if sought.family == "list" else Rule):
        return False
    relations = ("=", "!=") if sought.negations else ("=",)
    return (isinstance(witness, RuleList) or witness.form == ("cnf" if sought.dual else "dnf")) and all(
        test.relation in (relations if isinstance(sample.column(test.column), Nominal) else ("<=", ">"))
        for term in witness.terms
        for test in term
    )


def wrong_rows(problem: Problem, sought: HypothesisClass, k: int, witness: Witness) -> np.ndarray:
    """The rows that a witness of the class gets wrong. Any other fault raises InvalidCertificate."""
    wrong = np.zeros(0, np.int64)
    if isinstance(problem, Hypergraph) and isinstance(witness, Colouring):
        require(witness.size <= k, f"the witness has more than {counted(k, 'colour')}")
        _check_colouring(problem, witness)
    elif isinstance(problem, Formula) and isinstance(witness, Assignment):
        _check_assignment(problem, witness)
    elif isinstance(problem, Sample) and isinstance(witness, Net | Rule | RuleList):
        try:
            if not (_in_class(problem, witness, sought) and size_of(witness, sought) <= k):
                raise InvalidCertificate(f"the witness is no {sought.describe(k)}")
            wrong = np.flatnonzero(witness.predict(problem) != problem.labels)
        except InputError as error:
            raise InvalidCertificate(f"the witness does not fit the input: {error}") from None
    else:
        raise InvalidCertificate("the witness is for another kind of input")
    return wrong


def check_witness(problem: Problem, sought: HypothesisClass, k: int, witness: Witness, errors: int = 0) -> np.ndarray:
    wrong = wrong_rows(problem, sought, k, witness)
    if len(wrong) > errors:
        raise InvalidCertificate(f"the witness gets {counted(len(wrong), 'row')} wrong, the first being {wrong[0] + 1}")
    return wrong
