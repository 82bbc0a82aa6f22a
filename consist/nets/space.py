"""A sample as geometry: scaled floats to search with, and exact integers to answer with."""

from collections.abc import Sequence
from math import floor, gcd

import numpy as np

from consist.model.evidence import Conflict
from consist.model.features import Features
from consist.model.net import Net, Unit
from consist.model.sample import Sample

_ALL_EXACT = 50_000  # cells up to which every row is made exact at once, rather than on demand


class Space:
    def __init__(self, sample: Sample, dual: bool) -> None:
        self.sample, self.dual, self.features = sample, dual, Features(sample)
        self.is_cut = sample.labels == dual
        self.cut, self.kept = np.flatnonzero(self.is_cut), np.flatnonzero(~self.is_cut)
        matrix = self.features.matrix
        self.centre = matrix[:, 0] / 2 if len(sample) else np.zeros(len(matrix))  # halves, which cannot overflow
        spread = matrix.max(axis=1, initial=-np.inf) / 2 - matrix.min(axis=1, initial=np.inf) / 2
        self.varying = np.flatnonzero(spread > 0)
        self.spread = spread[self.varying]
        self.size = len(self.varying) + 1  # a plane's unknowns: the weights, then the offset
        self._small = self.features.integral and self.features.reach.max(initial=0) < 2**30 / (len(matrix) + 1) ** 0.5
        self._exact: list[list[int]] = []

    def signed(self, rows: np.ndarray) -> np.ndarray:
        """One column a row, such that a plane (w, b) is right on the row when its product with it is positive."""
        columns = np.ones((self.size, len(rows)))
        points = self.features.matrix[:, rows][self.varying]
        columns[:-1] = (points / 2 - self.centre[self.varying, None]) / self.spread[:, None]
        return columns * np.where(self.is_cut[rows], -1.0, 1.0)

    def weights(self, planes: np.ndarray) -> np.ndarray:
        """The planes' weights in the table's own units."""
        weights = np.zeros((len(planes), len(self.centre)))
        with np.errstate(all="ignore"):
            weights[:, self.varying] = planes[:, :-1] / self.spread / 2
        return weights

    def heights(self, planes: np.ndarray) -> np.ndarray:
        """For each plane and every row, roughly how far inside the row lies."""
        weights = self.weights(planes)
        with np.errstate(all="ignore"):
            heights = weights @ self.features.matrix
            heights += (planes[:, -1] - 2 * (weights @ self.centre))[:, None]
        return heights

    def _homogeneous(self, rows: Sequence[int]) -> list[list[int]]:
        if len(self.sample) * len(self.centre) > _ALL_EXACT:
            return [[*point, 1] for point in self.features.integers(np.array(rows))[0]]
        if not self._exact:
            self._exact = [[*point, 1] for point in self.features.integers(np.arange(len(self.sample)))[0]]
        return [self._exact[row] for row in rows]

    def conflict(self, rows: Sequence[int]) -> Conflict | None:
        """The conflict on exactly this support, if exact arithmetic finds one."""
        from flint import fmpz_mat

        features = self.features
        if self._small:
            # The Gram matrix has the same kernel, and is far smaller when few rows conflict in many dimensions.
            points = features.matrix[:, rows].astype(np.int64)
            gram = 4 * len(rows) < len(points)
            matrix = fmpz_mat((points.T @ points + 1).tolist() if gram else [*points.tolist(), [1] * len(rows)])
        else:
            matrix = fmpz_mat(self._homogeneous(rows)).transpose()
        kernel, nullity = matrix.nullspace()
        if nullity != 1:
            return None
        weights = [int(kernel[i, 0]) for i in range(len(rows))]
        return self.weighted(rows, weights)

    def weighted(self, rows: Sequence[int], weights: Sequence[int]) -> Conflict | None:
        """The conflict that an affine dependence makes, if its signs follow the labels."""
        common, is_cut = gcd(*weights), self.is_cut[list(rows)].tolist()
        cut = sorted((row, weight // common) for row, weight, own in zip(rows, weights, is_cut) if weight and own)
        kept = sorted((row, -weight // common) for row, weight, own in zip(rows, weights, is_cut) if weight and not own)
        if len({weight > 0 for _, weight in cut + kept}) != 1:
            return None
        (group, left), (opposed, right) = zip(*cut), zip(*kept)
        return Conflict(group, opposed, tuple(map(abs, left)), tuple(map(abs, right)))

    def unit(self, weights: Sequence[int], group: np.ndarray) -> Unit | None:
        """The unit with these weights, if exactly they put the group below all kept rows."""
        common = gcd(*weights) or 1
        weights = [weight // common for weight in weights]
        low, high = self.features.gap(weights, group, self.kept)
        if low >= high:
            return None
        if self.dual:
            weights, low, high = [-weight for weight in weights], -high, -low
        scale = 1  # the threshold is an integer too, so the gap must hold one
        while (threshold := max(floor(scale * (low + high) / 2), -floor(-scale * low))) >= scale * high:
            scale += 1 if scale < 10 else 10 ** (len(str(scale)) - 1)
        return Unit(tuple(scale * weight for weight in weights), threshold)

    def constant(self, cuts: bool) -> Unit:
        """The unit that cuts every row, or none."""
        return Unit((0,) * len(self.centre), 0 if cuts != self.dual else -1)

    def cuts(self, unit: Unit) -> np.ndarray:
        return self.features.exceeds(unit.weights, unit.threshold) == self.dual

    def net(self, units: Sequence[Unit]) -> Net:
        gate = "or" if self.dual else "and"
        return Net(self.features.names, tuple(units) or (self.constant(False),), gate, self.sample.names)  # type: ignore[arg-type]
