"""Reads rows to be labelled, as the training table was read. They need not have a label or the ignored columns."""

from dataclasses import replace
from typing import Any

import numpy as np

from consist.formats.numbers import is_number
from consist.formats.options import Reading
from consist.formats.reader import parse
from consist.formats.roles import complete
from consist.formats.sheet import Sheet
from consist.formats.source import Where, naming, read_bytes, suffix
from consist.model.columns import Column, Nominal, Numeric, value_key
from consist.model.errors import InputError, counted, listed, quoted
from consist.model.sample import Table


def _positions(sheet: Sheet, how: dict[str, Any]) -> list[int]:
    """Where each feature is."""
    names, features = how["table"]["names"], how["table"]["features"]
    label = how.get("options", {}).get("label")
    if sheet.named:
        found = {value_key(name).lower(): i for i, name in enumerate(sheet.names)} | {
            n: i for i, n in enumerate(sheet.names)
        }
        places = [found.get(name, found.get(value_key(name).lower(), -1)) for name in features]
        if -1 not in places:
            return places
        if how.get("options", {}).get("header", True):
            missing = features[places.index(-1)]
            raise InputError(f"there is no column {quoted(missing)}: the header has {listed(sheet.names)}")
    for layout in (names, features, [name for i, name in enumerate(names, 1) if i != label]):
        if len(layout) == len(sheet.columns):
            return [layout.index(name) for name in features]
    raise InputError(f"the rows have {counted(len(sheet.columns), 'cell')}; expected the columns {listed(features)}")


def read_rows(path: Where, how: dict[str, Any], reading: Reading) -> tuple[Table, list[str]]:
    """The rows under the training table's names, and notes. `how` is that table's `Loaded.reading`."""
    features, values = how["table"]["features"], how["table"]["values"]
    titles = {value_key(name).lower() for name in how["table"]["names"]}
    known = {value_key(value) for column in values.values() for value in column}

    def is_header(row: list[str]) -> bool | None:
        keys = [value_key(cell) for cell in row]
        named = sum(key.lower() in titles for key in keys)
        valued = sum(key in known or is_number(key, "point") or is_number(key, "comma") for key in keys)
        return named == len(titles) or named > valued or (False if valued else None if values else True)

    with naming(path):
        _, sheet = parse(read_bytes(path), suffix(path), reading, is_header)
        if not isinstance(sheet, Sheet):
            raise InputError("expected a table of rows to label")
        if sheet.label is not None:  # LIBSVM leaves out features that are 0 throughout
            absent = sorted(set(features) - set(sheet.names))
            sheet.columns += [Numeric(name, np.zeros(len(sheet.lines), np.int64)) for name in absent]
        places = _positions(sheet, how)
        table, _ = complete(sheet, places, {i for i, name in zip(places, features) if name in values}, drop=False)
        columns: list[Column] = []
        notes = []
        for name, column in zip(features, table.columns):
            if isinstance(column, Nominal) and name not in values:
                place = f"line {sheet.lines[0]}, column {quoted(name)}"
                raise InputError(f"{place}: expected numbers, not {listed(column.values, 3)}")
            if isinstance(column, Nominal):
                column, seen = column.spelled_as(values[name]), set(values[name])
                if new := [value for value in column.values if value not in seen]:
                    notes.append(f"Column {quoted(name)} has values that training did not: {listed(new)}.")
            columns.append(replace(column, name=name))
    return Table(columns, len(table)), notes
