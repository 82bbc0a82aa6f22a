"""Learners by name, and saved learners."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from consist.formats.jsontext import json_text
from consist.formats.source import Where, naming, write_text
from consist.formats.stored import MALFORMED, fault, one, read_stored
from consist.model.errors import InputError, unknown_name
from consist.online.elimination import Elimination
from consist.online.halving import Halving
from consist.online.learner import Learner
from consist.online.linear import Perceptron, Winnow
from consist.online.lists import ListLearner

FORMAT, VERSION = "consist-learner", 1

# From n and k, which is a width, or for Winnow the number of relevant literals.
LEARNERS: dict[str, Callable[[int, int | None], Learner]] = {
    "conjunction": lambda n, k: Elimination(n),
    "disjunction": lambda n, k: Elimination(n, dual=True),
    "k-cnf": lambda n, k: Elimination(n, k or 2),
    "k-dnf": lambda n, k: Elimination(n, k or 2, dual=True),
    "decision-list": lambda n, k: ListLearner(n, k or 1),
    "halving": lambda n, k: Halving(n),
    "halving-disjunction": lambda n, k: Halving(n, dual=True),
    "winnow": Winnow,
    "perceptron": lambda n, k: Perceptron(n),
}
_KINDS: dict[str, type[Learner]] = {
    "elimination": Elimination,
    "decision-list": ListLearner,
    "halving": Halving,
    "winnow": Winnow,
    "perceptron": Perceptron,
}


def named_learner(name: str, n: int, k: int | None = None) -> Learner:
    name = "conjunction" if name.lower() == "elimination" else name.lower()
    if name not in LEARNERS:
        raise unknown_name("learner", name, LEARNERS)
    if k is not None and (k < 1 or name not in ("k-cnf", "k-dnf", "decision-list", "winnow")):
        raise InputError("-k is 1 or more, and applies to k-cnf, k-dnf, decision-list and winnow")
    return LEARNERS[name](n, k)


def _packed(value: Any) -> Any:
    """Numbers go in hexadecimal, since a bit set may be very long."""
    if isinstance(value, list | bool):
        return list(map(_packed, value)) if isinstance(value, list) else value
    return f"{value.numerator:x}" + f"/{value.denominator:x}" * (value.denominator > 1)


def _unpacked(value: Any, like: Any) -> Any:
    if isinstance(like, list):
        if not value or len(one(value, list)) != len(like) and not isinstance(like[0], list):
            raise ValueError("a list has the wrong length")
        return [_unpacked(item, like[0]) for item in value]
    if isinstance(like, bool):
        return one(value, bool)
    above, *below = (int(part, 16) for part in re.split("/", one(value, str), maxsplit=1))
    return Fraction(above, below[0]) if below else above


def save(learner: Learner, path: Where, columns: dict[str, Any] | None = None) -> None:
    """`columns` is kept for the caller, to say how rows become variables."""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "kind": next(name for name, kind in _KINDS.items() if isinstance(learner, kind)),
        "n": learner.n,
        "settings": {name: getattr(learner, name) for name in learner.settings},
        "rows": learner.rows,
        "mistakes": learner.mistakes,
        "memory": {name: _packed(getattr(learner, name)) for name in learner.memory},
        "columns": columns,
    }
    write_text(path, [json_text(document) + "\n"])


def load_with_columns(path: Where) -> tuple[Learner, dict[str, Any] | None]:
    document = read_stored(path, FORMAT, VERSION)
    with naming(path):
        try:
            learner = _KINDS[document["kind"]](one(document["n"], int), **document["settings"])
            learner.rows, learner.mistakes = one(document["rows"], int), one(document["mistakes"], int)
            for name in learner.memory:
                setattr(learner, name, _unpacked(document["memory"][name], getattr(learner, name)))
            learner.describe(["x"] * learner.n)
            learner.predict([0] * learner.n)
            return learner, document["columns"]
        except (*MALFORMED, StopIteration) as error:
            raise InputError(f"the saved learner is malformed: {fault(error)}") from None


def load(path: Where) -> Learner:
    return load_with_columns(path)[0]
