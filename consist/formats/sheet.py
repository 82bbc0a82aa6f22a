"""Columns of text become typed columns, with nothing yet said about which is the label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from consist.formats import numbers
from consist.formats.numbers import END
from consist.model import limits
from consist.model.clock import tick
from consist.model.columns import Column, Nominal, Numeric, value_key
from consist.model.errors import InputError, quoted
from consist.model.labels import ABSENT


@dataclass(frozen=True)
class Strays:
    """A column of numbers in which some cells are something else."""

    numbers: Numeric
    rows: np.ndarray
    complaint: str


@dataclass
class Sheet:
    columns: list[Column]
    lines: np.ndarray  # where each row is in the file
    named: bool  # whether the file names its columns
    strays: dict[int, Strays] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    label: int | None = None  # where the format fixes it

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def joined(cells: Sequence[str]) -> str:
    """A column's cells as one string, which takes a fraction of the memory of a list."""
    text = END.join(cells) + END * bool(cells)
    return text if text.count(END) == len(cells) else joined([cell.replace(END, " ") for cell in cells])


def _numeric(name: str, digits: np.ndarray, powers: np.ndarray, others: dict[int, Decimal]) -> Numeric:
    if not others:
        return Numeric.decimal(name, digits, powers)
    parts = [number.as_tuple() for number in others.values()]
    if any(abs(int(part.exponent)) > 200 or len(part.digits) > 80 for part in parts):
        exact = (others.get(i) or Decimal(f"{d}e{p}") for i, (d, p) in enumerate(zip(digits.tolist(), powers.tolist())))
        return Numeric.of(name, exact)
    whole = [int(Decimal((part.sign, part.digits, 0))) for part in parts]
    digits = digits if max(map(abs, whole)) < 2**63 else digits.astype(object)
    digits[list(others)], powers[list(others)] = whole, [part.exponent for part in parts]
    return Numeric.decimal(name, digits, powers)


def _coded(words: Counter[str], known: np.ndarray, rows: int) -> bool:
    """Whether a column of numbers and words is a set of names, as in 2, 3, 4, 5more, rather than damaged numbers."""
    real = sum(count for word, count in words.items() if value_key(word) not in ABSENT)
    if any(map(numbers.almost_number, words)) and not any(c.isalpha() for word in words for c in word.replace("e", "")):
        return False
    if not len(known) or real > max(1, len(known)):
        return True
    return real >= max(2, rows // 20) and len(np.unique(known)) <= 10 and not (known % 1).any()


def typed(name: str, text: str, lines: np.ndarray, decimal: str, numeric: bool = False) -> tuple[Column, Strays | None]:
    """`numeric` is for columns that are declared so. A column with strays comes back as nominal, beside them."""
    tick("reading")
    count = len(lines)
    if not numeric and count and text.isascii() and not any(digit in text for digit in "0123456789"):
        return Nominal.of(name, text.split(END)[:-1]), None
    digits, powers, plain = numbers.scan(text, count, decimal)
    if plain.all():
        return Numeric.decimal(name, digits, powers), None
    cells, others = text.split(END)[:-1], {}
    parsed: dict[str, Decimal | None] = {}
    for row in np.flatnonzero(~plain).tolist():
        cell = cells[row]
        try:
            number = parsed[cell] if cell in parsed else parsed.setdefault(cell, numbers.parse_number(cell, decimal))
        except InputError as error:
            raise InputError(f"line {lines[row]}, column {quoted(name)}: {error}") from None
        if number is not None:
            others[row], plain[row] = number, True
    column, rows = _numeric(name, digits, powers, others), np.flatnonzero(~plain)
    if not len(rows):
        return column, None
    words = Counter(cells[row] for row in rows.tolist())
    if not numeric and _coded(words, column.values[plain], count):
        return Nominal.of(name, cells), None
    cell = cells[rows[0]].strip()
    fault = f"{quoted(cell)} is not a number" if cell else "the cell is empty"
    advice = (
        "mend it, set --decimal" if numbers.almost_number(cell) else "mend it, pass --drop-incomplete to skip such rows"
    )
    complaint = f"line {lines[rows[0]]}, column {quoted(name)}: {fault}; {advice}, or name the column in --nominal"
    return Nominal.of(name, cells), Strays(column, rows, complaint)


def check_size(rows: int, columns: int) -> None:
    limits.at_most(columns, limits.COLUMNS, "columns")
    limits.at_most(rows * columns, limits.CELLS, "cells")


def distinct_names(names: Sequence[str]) -> list[str]:
    """A missing or repeated name becomes x and the column's position."""
    names = [" ".join(name.split()) for name in names]
    counts = Counter(names)
    chosen = [
        name if name and counts[name] == 1 else f"{name}{'_' * bool(name)}x{i}" for i, name in enumerate(names, 1)
    ]
    return chosen if len(set(chosen)) == len(chosen) else [f"{name}_{i}" for i, name in enumerate(chosen, 1)]
