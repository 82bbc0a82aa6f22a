"""Decimal text to exact numbers."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from consist.model import limits
from consist.model.errors import InputError, quoted
from consist.native.arrays import Bools, Int16s, Ints, UInt8s
from consist.native.kernel import Kernel

END = "\x1f"  # ends each cell of a column's text


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|[1-9]\d{{0,2}}(?:[ '’]\d{{3}})+"
    return re.compile(rf"([+-]?)(?=[{mark}]?\d)({whole})(?:[{mark}](\d*))?(?:[eE]([+-]?\d+))?", re.A)


_NUMBER = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ALMOST = re.compile(r"[-+(]?[$€£¥]? ?-?[\d.,' ]*\d[\d.,' ]*(?:[eE][-+]?\d+)? ?[%$€£¥)]?")


def _tidy(cell: str) -> str:
    return (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()


def is_number(cell: str, decimal: str) -> bool:
    return bool(_NUMBER[decimal].fullmatch(_tidy(cell)))


def almost_number(cell: str) -> bool:
    """Such as 12%, $5, or a number with the other decimal mark; not a date."""
    return (
        len(cell) < 60 and bool(_ALMOST.fullmatch(_tidy(cell))) and not re.fullmatch(r"\d+\.\d\d?\.\d+", cell.strip())
    )


def parse_number(cell: str, decimal: str) -> Decimal | None:
    match = _NUMBER[decimal].fullmatch(_tidy(cell))
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups("")
    if len(match[0]) > limits.NUMBER_LENGTH:
        raise InputError(f"{quoted(cell)} is past the limit of {limits.NUMBER_LENGTH} characters for a number")
    if len(exponent.lstrip("+-0")) < 5:
        number = Decimal(f"{sign}0{re.sub(r'[^0-9]', '', whole)}.{fraction}e{exponent or 0}")
        if not number or Decimal(f"1e-{limits.EXPONENT}") <= number.copy_abs() <= Decimal(f"1e{limits.EXPONENT}"):
            return number or Decimal(0)
    raise InputError(f"{quoted(cell)} is outside the limits of 1e-{limits.EXPONENT} to 1e{limits.EXPONENT}")


def decimal_mark(cells: Iterable[tuple[int, str]], separator: str) -> str:
    """The mark that these cells, each with its line, show. `1,234` alone shows neither."""
    votes, doubt = {"point": 0, "comma": 0}, None
    for line, cell in cells:
        if "," in cell or "." in cell:
            readings = [name for name in votes if is_number(cell, name)]
            if len(readings) == 1:
                votes[readings[0]] += 1
            elif readings and ("," in cell or separator == ";"):
                doubt = doubt or (line, cell)
    if doubt and not any(votes.values()):
        raise InputError(
            f"line {doubt[0]}: {quoted(doubt[1].strip())} could have a decimal mark or a thousands separator: "
            "pass --decimal point or --decimal comma"
        )
    return max(votes, key=votes.__getitem__)


@Kernel
def _scan(text: UInt8s, mark: int, digits: Ints, powers: Int16s, plain: Bools) -> None:
    """Read each cell that is an ordinary number which fits an int64. The others are left to `parse_number`."""
    i = 0
    for cell in range(len(digits)):
        while text[i] == 32:
            i += 1
        start, negative = i, text[i] == 45
        i += 1 if negative or text[i] == 43 else 0
        value, power, count, after = 0, 0, 0, 0
        while value < 900_000_000_000_000_000 and (48 <= text[i] <= 57 or text[i] == mark and not after):
            if text[i] == mark:
                after = 1
            else:
                value, power, count = 10 * value + np.int64(text[i]) - 48, power - after, count + 1  # type: ignore[assignment]
            i += 1
        if text[i] | 32 == 101:
            sign, exponent = -1 if text[i + 1] == 45 else 1, 0
            i += 2 if text[i + 1] == 45 or text[i + 1] == 43 else 1
            count *= 48 <= text[i] <= 57
            while 48 <= text[i] <= 57 and exponent < 1000:
                exponent, i = 10 * exponent + np.int64(text[i]) - 48, i + 1  # type: ignore[assignment]
            power += sign * exponent
        while text[i] == 32:
            i += 1
        plain[cell] = text[i] == 31 and count > 0 and abs(power) < 280 and i - start < 100
        while text[i] != 31:
            i += 1
        i += 1
        while plain[cell] and power < 0 and value % 10 == 0:
            value, power = value // 10, power + 1
        while plain[cell] and power > 0 and value < 10**14:
            value, power = value * 10, power - 1
        digits[cell], powers[cell] = (-value if negative else value, power) if plain[cell] else (0, 0)


def scan(text: str, count: int, decimal: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Digits, powers of ten, and which cells they are right for."""
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    digits, powers, plain = np.empty(count, np.int64), np.empty(count, np.int16), np.empty(count, bool)
    _scan(data, ord("." if decimal == "point" else ","), digits, powers, plain)
    return digits, powers, plain
