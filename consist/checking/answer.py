"""Checks everything that a result claims."""

from consist.checking import brute
from consist.checking.colourings import check_uncolourable, require
from consist.checking.conflicts import check_covers, check_hulls, check_stuck
from consist.checking.hitting import check_hitting
from consist.checking.rup import check_proof
from consist.checking.witness import check_witness
from consist.model import evidence as kinds
from consist.model.classes import AndNet, HypothesisClass, OrNet, RuleClass
from consist.model.errors import InvalidCertificate, counted
from consist.model.hypergraph import Formula, Hypergraph
from consist.model.ragged import Ragged
from consist.model.result import Answer, Problem, Result, suits
from consist.model.sample import Sample


def check_evidence(
    problem: Problem, sought: HypothesisClass, k: int | None, evidence: kinds.Evidence, errors: int = 0
) -> None:
    """That nothing of size k (None: of any size) gets by with this many errors."""
    require(evidence.k is None or k is not None and k <= evidence.k, f"the evidence only rules out k = {evidence.k}")
    if isinstance(evidence, kinds.TooManyErrors) and isinstance(problem, Sample):
        require(errors <= evidence.errors, f"the evidence only rules out {counted(evidence.errors, 'error')}")
        for core in evidence.cores:
            check_evidence(problem, sought, k, core)
        check_hitting([core.parts.tolist() for core in evidence.cores], errors, evidence.tree.tolist())
        return
    require(errors == 0, "the evidence only rules out a fit with no errors")
    parts = evidence.parts
    require(((parts >= 0) & (parts < len(problem))).all(), "the evidence names a row or set that the input lacks")
    match evidence, problem:
        case kinds.NeitherGate(), Sample() if sought.family == "three-node":
            check_evidence(problem, AndNet(), 2, evidence.conjunction)
            check_evidence(problem, OrNet(), 2, evidence.disjunction)
        case kinds.Exhausted(), _ if sought.family != "three-node":
            part = problem.take(parts)
            size = brute.largest_useful_k(part)
            require(brute.find(part, sought, min(size, k or size)) is None, "brute force finds a fit")
        case kinds.Uncolourable(), Hypergraph():
            check_uncolourable(problem.sets.take(parts), evidence.refutation)
        case kinds.Unsatisfiable(), Formula():
            check_proof(problem.take(parts), evidence.proof)
        case kinds.Conflicts(), Sample() if sought.family in ("net", "terms"):
            if isinstance(sought, RuleClass):
                check_covers(problem, evidence, sought)
            else:
                check_hulls(problem, evidence, sought.dual)
            check_uncolourable(Ragged.of(conflict.rows for conflict in evidence.conflicts), evidence.refutation)
        case kinds.Stuck(), Sample() if isinstance(sought, RuleClass) and sought.family in ("width", "list"):
            check_stuck(problem, parts, evidence.k, sought)
        case _:
            raise InvalidCertificate(f"the evidence is of the wrong kind for {sought.name}")


def check(problem: Problem, result: Result) -> str:
    """Check a result against an input, with no solver. Returns the claim that holds, or raises InvalidCertificate."""
    sought, k, limit = result.sought, result.k, result.max_errors
    require(suits(sought, problem), f"the certificate is about {sought.name}, which is not for this kind of input")
    require(sought.k in ("min", k), "the certificate's k is not the one that was asked for")
    allowed = result.errors if limit == "min" else limit
    require(not isinstance(allowed, int) or allowed >= 0, "the number of errors is negative")
    if result.answer == Answer.NO:
        require(result.witness is None and (k is None) == (sought.k == "min"), "a no has the fields of a yes")
        if result.evidence is None or not isinstance(limit, int):
            raise InvalidCertificate("a no needs evidence, and a number of errors")
        check_evidence(problem, sought, k, result.evidence, limit)
        return f"no {sought.describe(k)} fits" + (f" with at most {counted(limit, 'error')}" if limit else "")
    if result.answer != Answer.YES or k is None or not isinstance(allowed, int):
        raise InvalidCertificate("the certificate holds no answer")
    wrong = check_witness(problem, sought, k, result.witness, allowed)
    require(len(wrong) == result.errors, f"the witness makes {counted(len(wrong), 'error')}, not {result.errors}")
    claim = f"this {sought.describe(k)} fits" + (f" with {counted(len(wrong), 'error')}" if limit else "")
    smaller = (k - 1, allowed) if sought.k == "min" else (k, allowed - 1) if limit == "min" else None
    if smaller is None or smaller[0] < 1 or smaller[1] < 0:
        return claim
    if result.evidence is None:
        raise InvalidCertificate("a minimum needs evidence that nothing smaller works")
    check_evidence(problem, sought, smaller[0], result.evidence, smaller[1])
    return claim + (", and no smaller k does" if sought.k == "min" else ", and none makes fewer")
