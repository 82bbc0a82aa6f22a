"""Rules and decision lists as hypotheses."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np

from consist.model.columns import as_nominal, exact_number, spelled
from consist.model.errors import InputError, quoted, unknown_name
from consist.model.fields import instances, settle, truth_values
from consist.model.sample import Table

Relation: TypeAlias = Literal["=", "!=", "<=", ">"]
_OPPOSITE: dict[Relation, Relation] = {"=": "!=", "!=": "=", "<=": ">", ">": "<="}


def _bound(value: Any) -> Fraction:
    try:
        return exact_number(value)
    except (AttributeError, ValueError, OverflowError):
        raise InputError(f"<= and > compare with a finite number, not {type(value).__name__} {quoted(value)}") from None


@dataclass(frozen=True)
class Condition:
    """One test: `=` or `!=` against a nominal value, `<=` or `>` against a number."""

    column: str
    relation: Relation
    value: str | Fraction

    def __post_init__(self) -> None:
        if not isinstance(self.column, str):
            raise InputError(f"a test names its column with a text, not {quoted(self.column)}")
        if self.relation not in _OPPOSITE:
            raise unknown_name("test", self.relation, _OPPOSITE)
        if self.relation in ("<=", ">"):
            settle(self, value=_bound(self.value))
        elif not isinstance(self.value, str):
            raise InputError(f"{self.relation} compares with the text of a nominal value, not the number {self.value}")

    def negated(self) -> "Condition":
        return Condition(self.column, _OPPOSITE[self.relation], self.value)

    def holds(self, table: Table) -> np.ndarray:
        if isinstance(self.value, Fraction):
            passed = table.numeric(self.column).exceeds(self.value)
        else:
            column = as_nominal(table.column(self.column))
            passed = column.codes == column.code(self.value)
        return passed if self.relation in ("=", ">") else ~passed

    def __str__(self) -> str:
        value = spelled(self.value) if isinstance(self.value, Fraction) else self.value or "(empty)"
        return f"{self.column} {self.relation} {value}"


Term: TypeAlias = tuple[Condition, ...]


def _terms(terms: Any) -> tuple[Term, ...]:
    return tuple(instances(term, Condition, "a term's tests") for term in instances(terms, object, "the terms"))  # type: ignore[arg-type]


def covered(term: Term, table: Table) -> np.ndarray:
    """The rows that pass every test."""
    rows = np.ones(len(table), bool)
    for test in term:
        rows &= test.holds(table)
    return rows


def _joined(term: Term, word: str = "and") -> str:
    return f" {word} ".join(map(str, term)) or ("always" if word == "and" else "never")


@dataclass(frozen=True)
class Rule:
    """A DNF (an OR of ANDs of tests) or a CNF (an AND of ORs)."""

    form: Literal["dnf", "cnf"]
    terms: tuple[Term, ...]
    columns: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.form not in ("dnf", "cnf"):
            raise unknown_name("form", self.form, ("dnf", "cnf"))
        settle(self, terms=_terms(self.terms))

    @property
    def size(self) -> int:
        return len(self.terms)

    def negated(self) -> "Rule":
        terms = tuple(tuple(test.negated() for test in term) for term in self.terms)
        return Rule("cnf" if self.form == "dnf" else "dnf", terms, self.columns)

    def coverage(self, rows: Any) -> np.ndarray:
        """For each term the rows that it accepts; for each clause the rows that it rejects."""
        table = Table.of(rows, self.columns)
        terms = self.terms if self.form == "dnf" else self.negated().terms
        return np.array([covered(term, table) for term in terms], bool).reshape(len(terms), len(table))

    def predict(self, rows: Any) -> np.ndarray:
        return np.asarray(self.coverage(rows).any(axis=0) ^ (self.form == "cnf"))

    def lines(self) -> list[str]:
        inner, outer = ("and", "or") if self.form == "dnf" else ("or", "and")
        parts = [f"({_joined(t, inner)})" if len(t) > 1 < self.size else _joined(t, inner) for t in self.terms]
        return [f"{outer} {part}" if i else part for i, part in enumerate(parts)] or [_joined((), outer)]

    def __str__(self) -> str:
        return "\n".join(self.lines())


@dataclass(frozen=True)
class RuleList:
    """A decision list: the first rule whose tests all pass gives the label, and `default` if none does."""

    terms: tuple[Term, ...]
    labels: tuple[bool, ...]
    default: bool
    columns: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        terms, (*labels, default) = _terms(self.terms), truth_values([*self.labels, self.default], "labels")
        if len(labels) != len(terms):
            raise InputError("a decision list needs one label for each rule")
        settle(self, terms=terms, labels=tuple(labels), default=default)

    def coverage(self, rows: Any) -> np.ndarray:
        """For each rule, and last for the default, the rows that it decides."""
        table = Table.of(rows, self.columns)
        left = np.ones(len(table), bool)
        decided = []
        for term in (*self.terms, ()):
            decided.append(covered(term, table) & left)
            left &= ~decided[-1]
        return np.array(decided)

    def predict(self, rows: Any) -> np.ndarray:
        return self.coverage(rows)[np.array([*self.labels, self.default])].any(axis=0)

    def lines(self) -> list[str]:
        words = ["yes" if label else "no" for label in (*self.labels, self.default)]
        rules = [f"{'else ' * bool(i)}if {_joined(term)} then {words[i]}" for i, term in enumerate(self.terms)]
        return [*rules, f"{'else' if rules else 'always'} {words[-1]}"]

    def __str__(self) -> str:
        return "\n".join(self.lines())
