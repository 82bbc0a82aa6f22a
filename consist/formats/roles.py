"""Which column is the label, and which are ids. A wrong guess here changes the answer, so doubt is an error."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from consist.formats.options import Loaded, Reading, position_of, positions_of, schema_of
from consist.formats.sheet import Sheet
from consist.model import labels
from consist.model.columns import Column, Nominal, Numeric, as_nominal, value_key
from consist.model.errors import InputError, counted, listed, quoted
from consist.model.sample import Sample, Table

_ID = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|uuid)|.*[a-z](Id|ID)")
_COUNTER = re.compile(
    r"(?i)#|unnamed.*|(s|sl|sr)\W*no\.?|(index|idx|row|no|nr|num|number|example|instance|sample|case|obs|observation"
    r"|record|serial|name)([ _.-]*(no|nr|num|number|name|#))?\.?"
)
_LABEL = re.compile(r"(?i)(class|label|target|outcome)(es|s)?|class[ _]?label")
_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}")
_FEW = 20


def _levels(column: Column) -> list[str]:
    """The column's values, or none if it has more than a label would."""
    if isinstance(column, Numeric) and len(np.unique(column.values[:2000])) > _FEW:
        return []
    nominal = as_nominal(column.take(np.arange(min(len(column), 100_000))))
    return [nominal.values[code] for code in np.unique(nominal.codes)][: _FEW + 1]


def _distinct(column: Column) -> int:
    return len(np.unique(column.codes if isinstance(column, Nominal) else column.ranks))


def _serial(column: Column) -> bool:
    """Large whole numbers that hardly repeat."""
    whole = isinstance(column, Numeric) and column.integral and column.values.min() >= 1000
    return whole and _distinct(column) >= 0.9 * len(column)


def named_like_an_id(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _COUNTER.fullmatch(name))


def id_verdict(column: Column, first: bool, named: bool, others: Sequence[Column]) -> Literal["id", "unclear", "data"]:
    rows = len(column)
    if rows < 2:
        return "data"
    unnamed = not named or column.name == "x1" and first and "x2" not in (other.name for other in others)
    id_name, counter_name = (named and bool(pattern.fullmatch(column.name)) for pattern in (_ID, _COUNTER))
    if isinstance(column, Nominal):
        distinct = _distinct(column)
        stems = {re.sub(r"\d+", "0", value) for value in column.values} if distinct == rows else set()
        if distinct == rows and (id_name or counter_name or rows >= 8 and len(stems) == 1 and "0" in min(stems)):
            return "id"
        dates = distinct == rows and all(map(_DATE.match, column.values))
        return "unclear" if id_name or dates or rows >= 10 and distinct >= 0.9 * rows else "data"
    if not (id_name or counter_name or first or column.values[0] in (0, 1)) or not column.integral:
        return "unclear" if id_name else "data"
    steps = np.diff(column.values.astype(np.int64))
    if id_name or counter_name:
        return (
            "id"
            if (steps == 1).all() or id_name and _distinct(column) == rows
            else ("unclear" if id_name or _distinct(column) == rows else "data")
        )
    if column.values[0] in (0, 1) and (steps == 1).all():
        if unnamed and first:
            return "id" if named or rows >= 8 else "unclear" if rows >= 4 else "data"
        return "unclear" if rows >= _FEW else "data"
    if (
        unnamed
        and first
        and rows >= _FEW
        and (named or (steps > 0).all() or sum(map(_serial, others)) == _serial(column) == 1)
    ):
        return "unclear" if not named or _distinct(column) == rows else "data"
    return "data"


def _likeness(column: Column, others: Sequence[list[str]]) -> int:
    """How much a column looks like a label."""
    values = _levels(column)
    if not values or len(values) > _FEW:
        return 0
    words = isinstance(column, Nominal)
    alone = not any(set(values) & set(other) for other in others)
    if labels.self_explaining(values):
        return (5 if alone else 3) if words else 2 + (alone and bool(others))
    return (4 if alone and len(values) < len(column) else 1 + (len(values) == 2)) if words else 1 + (len(values) == 2)


def _default_label(sheet: Sheet, candidates: list[int], positive: str | None) -> int:
    first, last = sheet.columns[candidates[0]], sheet.columns[candidates[-1]]
    rival = None
    if sheet.named:
        if not _LABEL.fullmatch(last.name) and last.name.lower() != "y":
            rivals = (sheet.columns[i] for i in candidates[:-1] if _LABEL.fullmatch(sheet.columns[i].name))
            rival = next((column for column in rivals if _levels(column)), None)
            rival = rival or (
                first if first is not last and first.name.lower() == "y" and _likeness(first, []) > 1 else None
            )
    elif first is not last:
        between = [_levels(sheet.columns[i]) for i in candidates[1:-1][:50]]
        has = [positive is None or any(labels.is_value(v, positive, [v]) for v in _levels(c)) for c in (first, last)]
        ahead, behind = _likeness(first, between), _likeness(last, between)
        rival = first if has[0] and ahead > (3 if candidates[0] else 0) and (ahead >= behind or not has[1]) else None
    if rival:
        raise InputError(
            f"column {sheet.columns.index(rival) + 1} ({quoted(rival.name)}: {listed(_levels(rival), 3)}) is as likely "
            f"the label as column {candidates[-1] + 1} ({quoted(last.name)}): choose one with --label"
        )
    return candidates[-1]


def _find_ids(sheet: Sheet, positions: list[int]) -> tuple[list[int], list[int]]:
    """The plain ids among these columns, and the unclear ones."""
    verdicts = {i: id_verdict(sheet.columns[i], i == 0, sheet.named, sheet.columns) for i in positions}
    return [i for i in positions if verdicts[i] == "id"], [i for i in positions if verdicts[i] == "unclear"]


def complete(sheet: Sheet, chosen: Sequence[int], nominal: set[int], drop: bool) -> tuple[Table, np.ndarray]:
    """The chosen columns, and the rows in which they have no stray cells."""
    columns, good = [], np.ones(len(sheet.lines), bool)
    for position in chosen:
        column, strays = sheet.columns[position], sheet.strays.get(position)
        if position in nominal:
            column = as_nominal(column)
        elif strays:
            if not drop or len(strays.rows) == len(good):
                raise InputError(strays.complaint)
            column, good[strays.rows] = strays.numbers, False
        columns.append(column)
    return Table(columns, len(good)), good


def _blank(column: Column) -> bool:
    return isinstance(column, Nominal) and column.values == ("",)


def _respelled(table: Table) -> list[list[str]]:
    """Each spelling that was merged into another: its column, itself, and the other. Padding is no spelling."""
    return [
        [column.name, text, value]
        for column in table.columns
        if isinstance(column, Nominal) and column.written
        for text in dict.fromkeys(map(str.strip, column.written.values))
        if " ".join(text.split()) != (value := column.values[column.code(text)])
    ]


def sample_of(sheet: Sheet, reading: Reading) -> Loaded:
    names, notes = sheet.names, list(sheet.notes)
    ignored, kept, nominal = (positions_of(group, names) for group in (reading.ignore, reading.keep, reading.nominal))
    label = sheet.label if reading.label is None else position_of(reading.label, names)
    left = [i for i, column in enumerate(sheet.columns) if i == label or i not in ignored and not _blank(column)]
    if label in ignored or not left:
        raise InputError("no column is left for the label")
    suspects = [i for i in left if i != label and i not in kept and i not in sheet.strays]
    ids, unclear = _find_ids(sheet, suspects) if len(left) > 2 and sheet.label is None else ([], [])
    if len(left) == 2 and sheet.named and _ID.fullmatch(names[left[0]]) and left[0] in suspects:
        unclear = left[:1]
    left = [i for i in left if i not in ids] or left[-1:]
    positive = None if reading.positive is None else str(reading.positive)
    label = _default_label(sheet, left, positive) if label is None else label
    for i in sorted(set(unclear) - {label}):
        raise InputError(
            f"column {i + 1} ({quoted(names[i])}) may be an id, which lets almost anything fit: "
            f"pass --ignore {i + 1} to leave it out, or --keep {i + 1} if it is data"
        )
    notes += [f"Column {quoted(names[i])} is an id or a row counter, and is left out." for i in ids]
    notes += [f"Ignored: {listed(names[i] for i in sorted(ignored))}."] * bool(ignored)
    chosen = [i for i in left if i != label]
    table, good = complete(sheet, chosen, nominal, reading.drop_incomplete)
    targets = as_nominal(sheet.columns[label])
    marks = labels.positives(targets, positive, sheet.lines)
    dropped = (np.flatnonzero(~good) + 1).tolist()
    sample = Sample(table.take(np.flatnonzero(good)), marks[good]) if dropped else Sample(table, marks)
    notes += [f"{counted(len(dropped), 'incomplete row')} left out: {listed(dropped)}."] * bool(dropped)
    sides = [[targets.values[code] for code in np.unique(targets.codes[marks == side])] for side in (True, False)]
    notes.append(f"The label is {quoted(names[label])}: {listed(sides[0], 3) or 'no value'} is positive.")
    for column in sample.columns:
        if isinstance(column, Nominal) and len({value_key(v).lower() for v in column.values}) < len(column.values):
            notes.append(f"In column {quoted(column.name)}, single letters that differ in case are distinct values.")
    # Positions, because a header may have numbers for names.
    options = {
        "label": label + 1,
        "positive": positive,
        "ignore": [i + 1 for i in sorted(set(range(len(names))) - set(left))],
        "keep": "all",
        "nominal": [i + 1 for i in chosen if isinstance(sample.column(names[i]), Nominal)],
        "header": sheet.named,
        "decimal": reading.decimal,
        "drop_incomplete": reading.drop_incomplete,
    }
    schema = schema_of(sample) | {"names": names, "labels": sides, "respelled": _respelled(table)}
    return Loaded(sample, notes, {"options": options, "table": schema, "dropped": dropped})
