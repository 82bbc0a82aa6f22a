"""Threshold networks as hypotheses."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from consist.model.errors import InputError, counted, unknown_name
from consist.model.features import Features
from consist.model.fields import instances, settle, whole_numbers
from consist.model.sample import Table


@dataclass(frozen=True)
class Unit:
    """Fires when weights . x > threshold."""

    weights: tuple[int, ...]
    threshold: int

    def __post_init__(self) -> None:
        (threshold,) = whole_numbers([self.threshold], "thresholds")
        settle(self, weights=whole_numbers(self.weights, "weights"), threshold=threshold)

    def describe(self, features: tuple[str, ...]) -> str:
        text = ""
        for weight, name in zip(self.weights, features):
            if weight:
                name = name if name.isidentifier() else f"[{name}]"
                text += f" {'-' if weight < 0 else '+'} {'' if abs(weight) == 1 else f'{abs(weight)}*'}{name}"
        text = "-" + text[3:] if text.startswith(" -") else text[3:]
        return f"{text or 0} > {self.threshold}"


@dataclass(frozen=True)
class Net:
    """The AND or the OR of some units. `columns` names the columns of rows that come without names."""

    features: tuple[str, ...]
    units: tuple[Unit, ...]
    gate: Literal["and", "or"] = "and"
    columns: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        features, units = instances(self.features, str, "the features"), instances(self.units, Unit, "the units")
        if self.gate not in ("and", "or"):
            raise unknown_name("gate", self.gate, ("and", "or"))
        if any(len(unit.weights) != len(features) for unit in units):
            raise InputError(f"each unit needs one weight for each of the {counted(len(features), 'feature')}")
        settle(self, features=features, units=units)

    @property
    def size(self) -> int:
        return len(self.units)

    def fires(self, rows: Any) -> np.ndarray:
        """For each unit and each row, exactly whether the unit fires."""
        table = Table.of(rows, self.columns or self.features)
        points = Features(table, self.features)
        fired = [points.exceeds(unit.weights, unit.threshold) for unit in self.units]
        return np.array(fired, bool).reshape(len(self.units), len(table))

    def predict(self, rows: Any) -> np.ndarray:
        fired = self.fires(rows)
        return np.asarray(fired.all(axis=0) if self.gate == "and" else fired.any(axis=0))

    def __str__(self) -> str:
        lines = [unit.describe(self.features) for unit in self.units]
        return f"\n{self.gate} ".join(lines) or ("always" if self.gate == "and" else "never")
