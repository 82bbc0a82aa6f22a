"""Which values of a label column are positive."""

from collections.abc import Iterable
from decimal import Decimal, InvalidOperation

import numpy as np

from consist.model.columns import Nominal, value_key
from consist.model.errors import InputError, listed, quoted

_POSITIVE = {"yes", "y", "true", "t", "positive", "pos", "+", "1"}
_NEGATIVE = {"no", "n", "false", "f", "negative", "neg", "-", "0", "-1"}
ABSENT = {"", "?", "na", "n/a", "nan", "null", "#n/a"}


def label_key(value: str) -> str:
    """`+1`, `1` and `1.0` are one label."""
    key = value_key(value)
    try:
        number = Decimal(key.replace(",", "."))
    except InvalidOperation:
        return key
    if number.is_finite() and abs(number.adjusted()) < 20 and len(key) < 28:
        return f"{number.normalize() + 0:f}"
    return key


def truth(value: str) -> bool | None:
    key = label_key(value).lower()
    return True if key in _POSITIVE else False if key in _NEGATIVE else None


def is_positive(label: object) -> bool:
    """One label that explains itself."""
    if (verdict := truth(str(label))) is None:
        raise InputError(f"a label must be true or false, yes or no, 1 or 0, or +1 or -1, not {quoted(label)}")
    return verdict


def self_explaining(values: Iterable[str]) -> bool:
    """Whether these labels say by themselves which is positive. The three classes -1, 0 and 1 do not."""
    keys = {label_key(value).lower() for value in values}
    return keys <= _POSITIVE | _NEGATIVE and not {"0", "-1"} <= keys


def is_value(value: str, wanted: str, values: Iterable[str]) -> bool:
    """Whether a label is the one asked for. Case decides only between single letters that both occur."""
    key, goal = label_key(value), label_key(wanted)
    if key == goal or key.lower() != goal.lower():
        return key == goal
    present = list(values)
    return self_explaining(present) or goal not in map(label_key, present)


def positives(column: Nominal, positive: str | None, lines: np.ndarray | None = None) -> np.ndarray:
    """Each row's label as a Boolean. `lines` says where the rows are in their file."""
    counts = np.bincount(column.codes, minlength=len(column.values))
    seen = [value for value, count in zip(column.values, counts) if count]
    for code, value in enumerate(column.values):
        if counts[code] and value_key(value) in ABSENT:
            row = int(np.argmax(column.codes == code))
            place = f"row {row + 1}" if lines is None else f"line {lines[row]}"
            raise InputError(f"{place} has no label in column {quoted(column.name)}")
    if positive is None:
        if not self_explaining(seen):
            raise InputError(
                f"the label column {quoted(column.name)} has the values {listed(seen)}: "
                "name the positive one with --positive, or another column with --label"
            )
        marks = [bool(truth(value)) for value in column.values]
    else:
        marks = [is_value(value, positive, seen) for value in column.values]
        if not column.merged and sum(marks) > 1:  # labels given in Python are exact
            marks = [value == positive for value in column.values]
        if not counts[np.array(marks, bool)].any():
            raise InputError(
                f"no row has the label {quoted(positive)}: column {quoted(column.name)} has {listed(seen) or 'none'}"
            )
    return np.array(marks, bool)[column.codes]


def account(column: Nominal, marks: np.ndarray, positive: str | None) -> list[str]:
    """The positive values, if a claim should name them: one was chosen, or several spellings count alike."""
    sides = [sorted(set(column.codes[marks == side].tolist())) for side in (True, False)]
    is_plain = positive is None and max(map(len, sides)) <= 1
    return [] if is_plain else [column.values[code] for code in sides[0]]
