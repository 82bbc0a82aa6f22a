"""Columns from what Python users hold: lists, numpy arrays, sparse matrices and data frames."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

import numpy as np

from consist.model import limits
from consist.model.columns import MISSING, Column, Nominal, Numeric
from consist.model.errors import InputError, quoted


def default_names(count: int) -> list[str]:
    return [f"x{i}" for i in range(1, count + 1)]


def columns_of(data: Any, names: Sequence[str] | None = None) -> tuple[list[Column], int]:
    """The columns, and the number of rows."""
    if hasattr(data, "columns"):
        if len(set(data.columns)) < len(data.columns):
            raise InputError("two columns have the same name")
        parts, rows = [_series(data[name]) for name in data.columns], len(data)
        if names is None and all(isinstance(name, str) for name in data.columns):
            names = list(data.columns)
    else:
        matrix = _matrix(data, len(names or ()))
        parts, rows = list(_transposed(matrix)), len(matrix)
    names = default_names(len(parts)) if names is None else names
    if len(names) != len(parts):
        raise InputError(f"expected {len(names)} columns, but the rows have {len(parts)}")
    return [column_of(str(name), part) for name, part in zip(names, parts)], rows


def _series(series: Any) -> np.ndarray:
    cells = np.array(series)
    if str(series.dtype).lower().startswith("categor"):
        return np.array([MISSING if _absent(cell) else str(cell) for cell in cells.tolist()], object)
    return cells


def _matrix(data: Any, width: int) -> np.ndarray:
    if np.ma.is_masked(data):
        raise InputError("the array has masked cells: drop those rows, or fill them")
    if hasattr(data, "toarray"):
        limits.at_most(data.shape[0] * data.shape[1], limits.CELLS, "cells")
        data = data.toarray()
    # Lists stay objects, since numpy would round large integers and turn numbers beside text into text.
    matrix = np.asarray(data) if hasattr(data, "__array__") else np.array(data, object)
    if matrix.shape == (0,):
        return matrix.reshape(0, width)
    if matrix.ndim != 2:
        raise InputError("the examples must be rows of equal length: a two-dimensional array or a list of lists")
    return matrix


def _transposed(matrix: np.ndarray) -> np.ndarray:
    """A copy by columns, made in blocks that stay in the cache."""
    columns = np.empty(matrix.shape[::-1], matrix.dtype)
    for start in range(0, len(matrix), 2048):
        columns[:, start : start + 2048] = matrix[start : start + 2048].T
    return columns


def _absent(cell: Any) -> bool:
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or cell != cell


def column_of(name: str, cells: np.ndarray) -> Column:
    kind = cells.dtype.kind
    if kind == "b":
        return Numeric(name, cells.view(np.uint8))
    if kind in "iu" and (cells.itemsize < 8 or not len(cells) or -(2**53) < cells.min() <= cells.max() < 2**53):
        return Numeric(name, cells)
    if kind == "f" and cells.itemsize <= 8:
        if not np.isfinite(cells).all():
            row = int(np.argmin(np.isfinite(cells)))
            raise InputError(f"row {row + 1}, column {quoted(name)}: {cells[row]} is not a finite number")
        return Numeric(name, cells.astype(float, copy=False))
    if kind in "mM":
        raise InputError(f"column {quoted(name)} holds times: give them as numbers, or as text if they are names")
    items = cells.tolist()
    if kind == "U":  # numpy turns every number into text when one cell of the array is text
        with suppress(InvalidOperation):
            items = list(map(Decimal, items))
    kinds = set(map(type, items))
    if kinds == {float}:
        return column_of(name, np.array(items))
    if all(issubclass(kind, Real | Decimal | np.bool_) for kind in kinds):
        return Numeric.of(name, items)
    numbers = [isinstance(cell, Real | Decimal) and not _absent(cell) for cell in items]
    if any(numbers):
        row = numbers.index(False)
        raise InputError(
            f"row {row + 1}, column {quoted(name)}: {quoted(items[row])} is not a number, though other cells are; "
            "mend it, or give the whole column as text"
        )
    return Nominal.of(name, [MISSING if _absent(cell) else str(cell) for cell in items])
