"""Columns from what Python users hold: lists, numpy arrays, sparse matrices and data frames. Values stay exact."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

import numpy as np

from consist.model import limits
from consist.model.columns import MISSING, Column, Nominal, Numeric, as_nominal, exact_number, spelled
from consist.model.errors import InputError, quoted

_NUMBER = Real | Decimal | np.bool_


def default_names(count: int) -> list[str]:
    return [f"x{i}" for i in range(1, count + 1)]


def cells_of(data: Any, names: Sequence[str] | None = None) -> tuple[list[tuple[str, Any]], int]:
    """Each column's name and its cells, as an array or a series; and the number of rows."""
    if hasattr(data, "columns"):
        if len(set(data.columns)) < len(data.columns):
            raise InputError("two columns have the same name")
        parts, rows = [data[name] for name in data.columns], len(data)
        if names is None and all(isinstance(name, str) for name in data.columns):
            names = list(data.columns)
    else:
        matrix = _matrix(data, len(names or ()))
        parts, rows = list(_transposed(matrix)), len(matrix)
    names = default_names(len(parts)) if names is None else names
    if len(names) != len(parts):
        raise InputError(f"expected {len(names)} columns, but the rows have {len(parts)}")
    return list(zip(map(str, names), parts)), rows


def columns_of(data: Any) -> tuple[list[Column], int]:
    """The columns, and the number of rows."""
    parts, rows = cells_of(data)
    return [column_of(name, cells) for name, cells in parts], rows


def _is_categorical(cells: Any) -> bool:
    return not isinstance(cells, np.ndarray) and str(cells.dtype).lower().startswith("categor")


def _items(cells: Any) -> list[Any]:
    """One missing cell would turn whole categories, or the ends of intervals, into floats: so go by their codes."""
    if not _is_categorical(cells) or not hasattr(cells.cat, "codes"):
        return np.asarray(cells).tolist()
    categories = [*cells.cat.categories, None]  # a missing cell has the code -1
    return [categories[code] for code in cells.cat.codes.tolist()]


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


def _text(cell: Any) -> str:
    return MISSING if _absent(cell) else str(cell)


def _named(name: str, items: list[Any]) -> Nominal:
    """Each value is known by its text, so two values that differ must not share one."""
    if set(map(type, items)) <= {str}:
        return Nominal.exact(name, items)
    texts, meaning = list(map(_text, items)), dict[str, Any]()
    for text, cell in zip(texts, items):
        value = None if _absent(cell) else cell
        if meaning.setdefault(text, value) != value:
            raise InputError(
                f"column {quoted(name)} has both {meaning[text]!r} and {value!r}, which would be one value: change one"
            )
    return Nominal.exact(name, texts)


def _numbers_in_text(name: str, texts: list[str]) -> list[Any]:
    """numpy turns every number into text when one cell of the array is text. This turns a column of them back."""
    try:
        numbers = {text: Decimal(text) for text in texts}
    except InvalidOperation:
        return texts
    spelling: dict[Decimal, str] = {}
    for text, number in numbers.items():
        if number.is_finite() and spelling.setdefault(number, text) != text:
            raise InputError(
                f"column {quoted(name)} has the texts {quoted(spelling[number])} and {quoted(text)}, which are one "
                "number but two names: give numbers as numbers, or list the column in nominal="
            )
    return [numbers[text] for text in texts]


def column_of(name: str, cells: Any) -> Column:
    if _is_categorical(cells):
        return _named(name, _items(cells))
    cells = cells if isinstance(cells, np.ndarray) else np.array(cells)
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
    items = _numbers_in_text(name, cells.tolist()) if kind == "U" else cells.tolist()
    kinds = set(map(type, items))
    if kinds == {float}:
        return column_of(name, np.array(items))
    if all(issubclass(kind, _NUMBER) for kind in kinds):
        return Numeric.of(name, items)
    numbers = [isinstance(cell, Real | Decimal) and not _absent(cell) for cell in items]
    if any(numbers):
        row = numbers.index(False)
        raise InputError(
            f"row {row + 1}, column {quoted(name)}: {quoted(items[row])} is not a number, though other cells are; "
            "mend it, or give the whole column as text"
        )
    return _named(name, items)


def nominal_of(name: str, cells: Any) -> Nominal:
    """A column whose cells are names, even if they look like numbers."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "U":
        return _named(name, cells.tolist())
    return as_nominal(column_of(name, cells))


def _known_text(cell: Any, known: frozenset[str]) -> str:
    """1, 1.0 and True are equal, and which one a cell holds depends on its neighbours. Take the one that is known."""
    if not isinstance(cell, _NUMBER) or _absent(cell) or abs(cell) > 10**limits.EXPONENT:
        return _text(cell)
    number = exact_number(cell)
    equals = [equal for equal in (float(number), bool(number)) if equal == number]
    texts = [str(cell), spelled(number), *map(str, equals)]
    return next((text for text in texts if text in known), texts[0])


def recognised(name: str, cells: Any, values: Sequence[str]) -> Nominal:
    """New cells of a column that had these values in training. Each cell is read on its own."""
    known = frozenset(values)
    return Nominal.exact(name, [cell if type(cell) is str else _known_text(cell, known) for cell in _items(cells)])
