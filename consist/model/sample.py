"""Tables, and tables with a label for each row."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from consist.model import labels as labelling
from consist.model.arrays import column_of, columns_of
from consist.model.columns import Column, Nominal, Numeric, as_nominal
from consist.model.errors import InputError, counted, listed, quoted


class Table:
    """Named columns of equal length."""

    def __init__(self, columns: Sequence[Column], rows: int) -> None:
        self.columns = tuple(columns)
        self._rows = rows
        if len(self._named) < len(columns):
            name = Counter(self.names).most_common(1)[0][0]
            raise InputError(f"two columns are named {quoted(name)}")

    @staticmethod
    def of(data: Any, names: Sequence[str] | None = None) -> "Table":
        """A table from rows. Data with names of its own keeps them; other data takes `names`."""
        if isinstance(data, Table):
            return data
        named = hasattr(data, "columns") and all(isinstance(name, str) for name in data.columns)
        return Table(*columns_of(data, None if named else names))

    def __len__(self) -> int:
        return self._rows

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _named(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __contains__(self, name: str) -> bool:
        return name in self._named

    def column(self, name: str) -> Column:
        if name not in self._named:
            raise InputError(f"there is no column {quoted(name)}: the table has {listed(self.names) or 'none'}")
        return self._named[name]

    def numeric(self, name: str) -> Numeric:
        column = self.column(name)
        if not isinstance(column, Numeric):
            raise InputError(f"column {quoted(name)} must hold numbers")
        return column

    def take(self, rows: np.ndarray) -> Self:
        table = object.__new__(type(self))
        Table.__init__(table, [column.take(rows) for column in self.columns], len(rows))
        return table

    def texts(self, rows: np.ndarray | None = None) -> list[tuple[str, ...]]:
        rows = np.arange(len(self)) if rows is None else rows
        return list(zip(*(column.texts(rows) for column in self.columns))) or [()] * len(rows)

    def values(self) -> list[tuple[Any, ...]]:
        """Every row, as Fractions and strings."""
        rows = np.arange(len(self))
        cells = (c.exact(rows) if isinstance(c, Numeric) else c.texts(rows) for c in self.columns)
        return list(zip(*cells)) or [()] * len(self)


class Sample(Table):
    """Labelled examples.

    Numbers are taken exactly: a float is the binary rational that it is. Columns of text are nominal, and so are
    those named in `nominal`. Labels other than Booleans, 1/0, +1/-1 and the like need `positive`.
    """

    labels: np.ndarray

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        names: Sequence[str] | None = None,
        nominal: Sequence[str] | str = (),
        positive: object = None,
    ) -> None:
        table = X if isinstance(X, Table) else Table(*columns_of(X, names))
        chosen = table.names if nominal == "all" else [nominal] if isinstance(nominal, str) else nominal
        chosen = [table.column(name).name for name in chosen]
        super().__init__([as_nominal(c) if c.name in chosen else c for c in table.columns], len(table))
        cells = np.array(y)
        if cells.shape != (len(self),):
            raise InputError(f"expected one label for each of {counted(len(self), 'row')}, not shape {cells.shape}")
        if cells.dtype == bool and positive is None:
            self.labels = cells
        else:
            column = column_of("y", cells)
            wanted = None if positive is None else as_nominal(column_of("y", np.array([positive]))).values[0]
            self.labels = labelling.positives(as_nominal(column), wanted)

    def take(self, rows: np.ndarray) -> Self:
        sample = super().take(rows)
        sample.labels = self.labels[rows]
        return sample

    @cached_property
    def clash(self) -> tuple[int, int] | None:
        """A positive and a negative row that are equal, if there are any."""
        rows, group = np.arange(len(self)), np.zeros(len(self), np.int64)
        for column in self.columns:
            cells = (column.codes if isinstance(column, Nominal) else column.ranks)[rows]
            if cells.dtype.kind == "f" or not len(rows) or not 0 <= cells.min() <= cells.max() < 2**20:
                cells = np.unique(cells, return_inverse=True)[1]
            group = group * (int(cells.max(initial=0)) + 1) + cells.astype(np.int64)
            if group.max(initial=0) > 2**30:
                rows, group = self._mixed(rows, group)
        rows, group = self._mixed(rows, group)
        if not len(rows):
            return None
        equal = rows[group == group[0]]
        return int(equal[self.labels[equal]][0]), int(equal[~self.labels[equal]][0])

    def _mixed(self, rows: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows whose group has both labels, with the groups renumbered."""
        _, group, sizes = np.unique(group, return_inverse=True, return_counts=True)
        positives = np.bincount(group, self.labels[rows], len(sizes))
        mixed = ((positives > 0) & (positives < sizes))[group]
        return rows[mixed], group[mixed]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sample)
            and (self.names, self.values()) == (other.names, other.values())
            and np.array_equal(self.labels, other.labels)
        )

    def __repr__(self) -> str:
        if len(self) * len(self.columns) > 400:
            return f"<{self.summary()}>"
        rows = [[cell if isinstance(cell, str) or cell % 1 else int(cell) for cell in row] for row in self.values()]
        return f"Sample({rows}, {self.labels.astype(int).tolist()}, names={list(self.names)})"

    def summary(self) -> str:
        nominal = sum(isinstance(column, Nominal) for column in self.columns)
        kinds = [(len(self.columns) - nominal, "numeric column"), (nominal, "nominal column")]
        columns = " and ".join(counted(*kind) for kind in kinds if kind[0]) or "no columns"
        return f"{counted(len(self), 'row')} ({int(self.labels.sum()):,} positive), {columns}"
