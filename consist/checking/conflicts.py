"""Checks conflicts: that no one unit, or no one term, can take all of some rows."""

from collections.abc import Sequence

import numpy as np

from consist.checking import cells
from consist.checking.definitions import Definition
from consist.checking.require import require
from consist.model.caching import cached_property
from consist.model.clock import tick
from consist.model.evidence import Conflict
from consist.model.sample import Sample

_LARGEST_MACHINE_INTEGER = 2**63 - 1


class Excerpt:
    """The rows of a table that some evidence cites."""

    def __init__(self, sample: Sample, rows: Sequence[int]) -> None:
        self.whole, self.position = sample, {row: i for i, row in enumerate(rows)}
        self.rows = np.array(rows, np.int64)
        self.label = dict(zip(rows, sample.labels[self.rows].tolist()))
        self._covers: dict[tuple[str, ...], np.ndarray] = {}

    @cached_property
    def points(self) -> np.ndarray:
        """Each ends in a 1, so that equal weighted sums also have equal total weights."""
        points, _ = cells.points(cells.coordinates(self.whole.take(self.rows)), np.arange(len(self.rows)))
        return np.column_stack([points, np.ones(len(points), np.int64)])

    @cached_property
    def reach(self) -> int:
        return int(np.abs(self.points).max())

    def levels(self, nominal_tests: tuple[str, ...]) -> np.ndarray:
        if nominal_tests not in self._covers:
            self._covers[nominal_tests] = cells.levels(self.whole.take(self.rows), nominal_tests).copy()
        return self._covers[nominal_tests]


def _check_hulls(excerpt: Excerpt, conflict: Conflict) -> None:
    """The two sides have a convex combination in common, so no plane parts them."""
    # Python's own integers: numpy's would overflow in the test for overflow, and a fraction would be cut down to 0.
    own, opposed = list(map(int, conflict.weights)), list(map(int, conflict.opposed_weights))
    require((len(own), len(opposed)) == (len(conflict.rows), len(conflict.opposed)), "a conflict needs a weight a row")
    require(min(own + opposed) > 0, "a conflict has a weight that is not positive")
    cannot_overflow = sum(own + opposed) * excerpt.reach <= _LARGEST_MACHINE_INTEGER
    weights = np.array([*own, *(-weight for weight in opposed)], np.int64 if cannot_overflow else object)
    points = excerpt.points[[excerpt.position[row] for row in conflict.rows + conflict.opposed]]
    require(not np.count_nonzero(weights @ points), "the two convex combinations of a conflict differ")


def _check_cover(excerpt: Excerpt, conflict: Conflict, definition: Definition) -> None:
    """Every test that all of the rows pass is passed by the opposed row too."""
    require(len(conflict.opposed) == 1, "a rule's conflict needs one opposed row")
    levels = excerpt.levels(definition.term_tests)
    tightest = levels[excerpt.position[conflict.rows[0]]]
    for row in conflict.rows[1:]:
        tightest = np.minimum(tightest, levels[excerpt.position[row]])
    failed = levels[excerpt.position[conflict.opposed[0]]] < tightest
    require(not np.count_nonzero(failed), "a test parts the rows of a conflict")


def check_conflicts(excerpt: Excerpt, conflicts: Sequence[Conflict], definition: Definition) -> None:
    label, shared = excerpt.label.__getitem__, definition.shared_label
    for conflict in conflicts:
        tick("checking conflicts")
        require(set(map(label, conflict.rows)) == {shared}, "a conflict has no rows, or a row of the wrong label")
        require(shared not in map(label, conflict.opposed), "an opposed row has the wrong label")
        if definition.shape == "net":
            _check_hulls(excerpt, conflict)
        else:
            _check_cover(excerpt, conflict, definition)
