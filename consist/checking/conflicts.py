"""Checks the conflicts of nets and of rules, and the rows on which a rule cannot start."""

from collections.abc import Iterator, Sequence
from operator import mul

import numpy as np

from consist.checking.colourings import require
from consist.model.bits import bits
from consist.model.classes import RuleClass
from consist.model.clock import tick
from consist.model.columns import Nominal
from consist.model.evidence import Conflict, Conflicts
from consist.model.features import Features
from consist.model.sample import Sample


def _require_sides(sample: Sample, conflict: Conflict, label: bool, number: int) -> None:
    require(conflict.rows, f"conflict {number} has no rows")
    sides = sample.labels[list(conflict.rows)] == label, sample.labels[list(conflict.opposed)] != label
    require(sides[0].all() and sides[1].all(), f"conflict {number} has a row of the wrong label")


def check_hulls(sample: Sample, evidence: Conflicts, dual: bool) -> None:
    """Each conflict's two sides have a convex combination in common, so no plane parts them."""
    rows = evidence.parts
    point = dict(zip(rows.tolist(), Features(sample.take(rows)).integers(np.arange(len(rows)))[0]))

    def combination(rows: Sequence[int], weights: Sequence[int]) -> list[int]:
        return [sum(weights), *(sum(map(mul, weights, axis)) for axis in zip(*map(point.__getitem__, rows)))]

    for number, conflict in enumerate(evidence.conflicts, 1):
        tick("checking conflicts")
        _require_sides(sample, conflict, dual, number)
        left, right = conflict.weights, conflict.opposed_weights
        require(
            (len(left), len(right)) == (len(conflict.rows), len(conflict.opposed)) and min(left + right) > 0,
            f"conflict {number} needs one positive weight a row",
        )
        require(
            combination(conflict.rows, left) == combination(conflict.opposed, right),
            f"the two convex combinations of conflict {number} differ",
        )


def tests_on(sample: Sample, rows: np.ndarray, sought: RuleClass) -> Iterator[np.ndarray]:
    """Each way in which one test of the class can part these rows."""
    for column in sample.columns:
        if isinstance(column, Nominal):
            codes = column.codes[rows]
            for code in np.unique(codes):
                yield from (codes == code if relation == "=" else codes != code for relation in sought.relations)
        else:
            ranks = column.ranks[rows]
            for rank in np.unique(ranks)[:-1]:
                yield from (ranks <= rank, ranks > rank)


def check_covers(sample: Sample, evidence: Conflicts, sought: RuleClass) -> None:
    """Every test that all of a conflict's rows pass is passed by its opposed row too."""
    for number, conflict in enumerate(evidence.conflicts, 1):
        _require_sides(sample, conflict, not sought.dual, number)
        require(len(conflict.opposed) == 1 and not any(conflict[2:]), f"conflict {number} needs one opposed row")
    starts = np.cumsum([0, *(len(conflict.rows) for conflict in evidence.conflicts)])[:-1]
    members = np.array([row for conflict in evidence.conflicts for row in conflict.rows], np.int64)
    opposed = np.array([conflict.opposed[0] for conflict in evidence.conflicts], np.int64)
    facing = np.repeat(opposed, np.diff([*starts, len(members)]))
    for column in sample.columns if len(members) else ():
        cells = column.codes if isinstance(column, Nominal) else column.ranks
        low, high = np.minimum.reduceat(cells[members], starts), np.maximum.reduceat(cells[members], starts)
        passes = (low <= cells[opposed]) & (cells[opposed] <= high)
        if isinstance(column, Nominal):
            shared = np.logical_or.reduceat(cells[members] == cells[facing], starts)
            passes = shared if "!=" in sought.relations else passes | (low != high)
        require(passes.all(), f"a test on {column.name!r} parts the rows of conflict {int(np.argmin(passes)) + 1}")


def _clears(tests: list[int], rows: int, unwanted: int, width: int) -> bool:
    """Whether at most `width` tests reject all the unwanted rows and keep one of `rows`."""
    stack = [(rows, unwanted, width)]
    while stack:
        tick("checking rows")
        rows, unwanted, width = stack.pop()
        if rows and not unwanted:
            return True
        if rows and width:
            first = unwanted & -unwanted
            stack += [(rows & test, unwanted & test, width - 1) for test in tests if not test & first]
    return False


def check_stuck(sample: Sample, rows: np.ndarray, k: int | None, sought: RuleClass) -> None:
    labels = sample.labels[rows]
    require(labels.any() and not labels.all(), "the rows must have both labels")
    if sought.family == "width":
        require(labels[0] != sought.dual and (labels[1:] == sought.dual).all(), "a row has the wrong label")
    tests = sorted({bits(test) for test in tests_on(sample, rows, sought)})
    first, other = bits(labels == labels[0]), bits(labels != labels[0])
    for wanted, unwanted in [(first, other)] + [(other, first)] * (sought.family == "list"):
        require(not _clears(tests, wanted, unwanted, len(tests) if k is None else k), "a term does part these rows")
