"""A table's cells, exactly: as points with whole coordinates for nets, and as levels for rules."""

from collections.abc import Sequence
from math import lcm

import numpy as np

from consist.model.columns import Nominal, Numeric
from consist.model.sample import Sample


def numerators(column: Numeric, rows: np.ndarray) -> tuple[np.ndarray, int]:
    """These cells over their common denominator, as machine integers only if the column has those."""
    if column.digits is None and column.values.dtype.kind != "f":
        return column.values[rows].astype(np.int64), 1
    numbers = (column.values if column.digits is None else column.digits)[rows].tolist()
    ratios = [number.as_integer_ratio() for number in numbers]
    if column.powers is not None:
        powers = column.powers[rows].tolist()
        ratios = [(n * 10**power, 1) if power >= 0 else (n, 10**-power) for n, power in zip(numbers, powers)]
    common = lcm(*{denominator for _, denominator in ratios})
    return np.array([numerator * (common // denominator) for numerator, denominator in ratios], object), common


def indicator(column: Nominal, code: int) -> Numeric:
    return Numeric(f"{column.name}={column.values[code]}", (column.codes == code).astype(np.uint8))


def coordinates(sample: Sample) -> list[Numeric]:
    """The numeric columns, and an indicator for each nominal value that occurs."""
    found: list[Numeric] = []
    for column in sample.columns:
        if isinstance(column, Numeric):
            found.append(column)
        else:
            found += [indicator(column, code) for code in sorted(set(column.codes.tolist()))]
    return found


def points(columns: Sequence[Numeric], rows: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """One point a row, with each coordinate multiplied by its denominator; and those denominators."""
    scaled = [numerators(column, rows) for column in columns]
    matrix = np.array([cells for cells, _ in scaled] or np.zeros((0, len(rows)), np.int64))
    return matrix.T.copy(), [denominator for _, denominator in scaled]


def levels(sample: Sample, nominal_tests: Sequence[str]) -> np.ndarray:
    """By row and feature, such that the tests on these rows are exactly those of the form `level >= bar`."""
    features: list[np.ndarray] = []
    for column in sample.columns:
        if isinstance(column, Numeric):
            cells = column.values if column.digits is None else numerators(column, np.arange(len(sample)))[0]
            distinct, ranks = np.unique(cells, return_inverse=True)
            ranks = ranks.astype(np.min_scalar_type(len(distinct)))
            features += [ranks, ranks.max(initial=0) - ranks]
        else:
            for code in set(column.codes.tolist()):
                features += [column.codes == code if test == "=" else column.codes != code for test in nominal_tests]
    return np.array(features).reshape(len(features), len(sample)).T
