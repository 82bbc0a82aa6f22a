"""A table as points in space, with exact weighted sums over them."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import mul

import numpy as np

from consist.model import limits
from consist.model.columns import ROUNDING, Nominal, Numeric, as_nominal
from consist.model.errors import InputError, quoted
from consist.model.sample import Table


class Features:
    """A numeric column is one coordinate, and a nominal value is a 0/1 coordinate named `column=value`.

    Sums are taken in floating point with a rigorous bound on their error, and again in integers wherever that bound
    leaves any doubt.
    """

    def __init__(self, table: Table, names: Sequence[str] | None = None) -> None:
        """All of the table's features, or just those named."""
        self.count = len(table)
        if names is None:
            width = sum(len(c.values) if isinstance(c, Nominal) else 1 for c in table.columns)
            limits.at_most(width * len(table), limits.CELLS, "cells after one-hot encoding")
            self.columns = [feature for column in table.columns for feature in _expanded(column)]
        else:
            self.columns = [_named(table, name) for name in names]
        self.names = tuple(column.name for column in self.columns)
        if names is None and len(set(self.names)) < len(self.names):
            raise InputError(f"two features are named {quoted(Counter(self.names).most_common(1)[0][0])}")
        # One feature a row.
        self.matrix = np.array([c.values for c in self.columns], float).reshape(len(self.columns), self.count)
        self.integral = all(column.integral for column in self.columns)
        self.reach = np.maximum(self.matrix.max(axis=1, initial=0), -self.matrix.min(axis=1, initial=0))

    def integers(self, rows: np.ndarray) -> tuple[list[Sequence[int]], list[int]]:
        """These points as integers, and the denominator of each coordinate."""
        if self.integral and self.reach.max(initial=0) < 2**53:
            return self.matrix[:, rows].T.astype(np.int64).tolist(), [1] * len(self.columns)
        numerators, denominators = zip(*(column.integers(rows) for column in self.columns))
        return list(zip(*numerators)), list(denominators)

    def exceeds(self, weights: Sequence[int], threshold: int) -> np.ndarray:
        """Where weights . x > threshold."""
        sums, error, level = self._estimate(weights, threshold)
        above = sums > level
        if error:
            doubtful = np.flatnonzero(~(np.abs(sums - level) > error))
            numerators, denominator = self._sums(weights, doubtful)
            above[doubtful] = [n > threshold * denominator for n in numerators]
        return above

    def gap(self, weights: Sequence[int], below: np.ndarray, above: np.ndarray) -> tuple[Fraction, Fraction]:
        """The largest sum among the rows `below` and the smallest among those `above`. Neither may be empty."""
        sums, error, _ = self._estimate(weights, 0)
        low, high = sums[below].max(), sums[above].min()
        if not error:
            return Fraction(int(low)), Fraction(int(high))
        lows, under = self._sums(weights, below[~(sums[below] < low - 2 * error)])
        highs, over = self._sums(weights, above[~(sums[above] > high + 2 * error)])
        return Fraction(max(lows), under), Fraction(min(highs), over)

    def _estimate(self, weights: Sequence[int], threshold: int) -> tuple[np.ndarray, float, float]:
        """The sums, a bound on their error (0 if they are exact), and the threshold, on one common scale."""
        scale = 1 << max(0, max(map(abs, (*weights, threshold))).bit_length() - 60)
        rounded = np.array([weight / scale for weight in weights], float)
        level = threshold / scale
        with np.errstate(all="ignore"):
            sums = rounded @ self.matrix
            size = float(np.abs(rounded) @ self.reach) + abs(level)
        if self.integral and scale == 1 and size < 2**52:
            return sums, 0.0, level
        if not size < 1e300:
            return np.zeros(self.count), np.inf, level
        underflow = 1e-300 * (1 + float(self.reach.max(initial=0))) * (len(weights) + 1)
        return sums, (len(weights) + 4) * ROUNDING * size + underflow, level

    def _sums(self, weights: Sequence[int], rows: np.ndarray) -> tuple[list[int], int]:
        if not len(rows) or not weights:
            return [0] * len(rows), 1
        points, denominators = self.integers(rows)
        common = lcm(*denominators)
        scaled = [weight * (common // denominator) for weight, denominator in zip(weights, denominators)]
        return [sum(map(mul, scaled, point)) for point in points], common


def _indicator(column: Nominal, value: str, code: int) -> Numeric:
    return Numeric(f"{column.name}={value}", (column.codes == code).view(np.uint8))


def _expanded(column: Numeric | Nominal) -> list[Numeric]:
    if isinstance(column, Numeric):
        return [column]
    return [_indicator(column, value, code) for code, value in enumerate(column.values)]


def _named(table: Table, name: str) -> Numeric:
    if name in table and isinstance(table.column(name), Numeric):
        return table.numeric(name)
    splits = [(name[:i], name[i + 1 :]) for i, sign in enumerate(name) if sign == "=" and name[:i] in table]
    options = [(as_nominal(table.column(column)), value) for column, value in splits]
    if not options:
        return table.numeric(name)
    column, value = max(options, key=lambda option: option[0].code(option[1]) >= 0)
    return _indicator(column, value, column.code(value))
