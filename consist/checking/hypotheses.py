"""How a hypothesis labels the rows of a table."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from consist.checking import cells
from consist.checking.require import require
from consist.model.columns import Nominal, Numeric, value_key
from consist.model.errors import InvalidCertificate, quoted
from consist.model.net import Net
from consist.model.rules import Condition, Rule, RuleList, Term
from consist.model.sample import Sample

_EXACT = 2**52  # floats add whole numbers without error while the sum stays below this
_ROUNDING = 2.0**-48  # more than one term adds to a sum's error, relative to the sum of the terms' sizes
_UNDERFLOW = 1e-300
_HUGE = 10**300  # a larger weight is not worth turning into a float


def _exceeds(columns: Sequence[Numeric], units: Sequence[tuple[Sequence[int], int]], count: int) -> np.ndarray:
    """For each unit and row, whether weights . row > threshold. Floats settle the rows that are far from a tie."""
    matrix = np.array([column.values for column in columns], float).reshape(len(columns), count)
    reach = np.maximum(matrix.max(axis=1, initial=0), -matrix.min(axis=1, initial=0))
    is_whole = all(column.digits is None and column.values.dtype.kind != "f" for column in columns)
    above = np.zeros((len(units), count), bool)
    for fired, (weights, threshold) in zip(above, units):
        doubtful = np.arange(count)
        if max(map(abs, (*weights, threshold))) < _HUGE:
            with np.errstate(all="ignore"):
                margins = np.array(weights, float) @ matrix - float(threshold)
                size = np.abs(np.array(weights, float)) @ reach + abs(float(threshold))
                error = 0 if is_whole and size < _EXACT else (len(weights) + 4) * _ROUNDING * size + _UNDERFLOW
                fired[:] = margins > 0
                doubtful = np.flatnonzero(~(np.isfinite(margins) & (np.abs(margins) >= error)))
        if len(doubtful):
            points, denominators = cells.points(columns, doubtful)
            common = np.lcm.reduce(np.array([1, *denominators], object))
            scaled = np.array([weight * common // own for weight, own in zip(weights, denominators)], object)
            fired[doubtful] = points.astype(object) @ scaled > threshold * common
    return above


class Rows:
    """The rows of a table, as a hypothesis refers to them."""

    def __init__(self, sample: Sample, merged: frozenset[str] = frozenset()) -> None:
        """`merged` names the columns in which the hypothesis takes any spelling of a value for the value."""
        self.count, self.columns = len(sample), {column.name: column for column in sample.columns}
        self.merged = merged | {c.name for c in sample.columns if isinstance(c, Nominal) and c.merged}
        self.codes: dict[str, dict[str, list[int]]] = {}

    def _key(self, column: Nominal, value: str) -> str:
        return value_key(value) if column.name in self.merged else value

    def _code(self, column: Nominal, value: str) -> int:
        """-1 for a value that the column does not have."""
        if column.name not in self.codes:
            self.codes[column.name] = defaultdict(list)
            for code, own in enumerate(column.values):
                self.codes[column.name][self._key(column, own)].append(code)
        codes = self.codes[column.name][self._key(column, value)]
        require(len(codes) <= 1, f"the witness takes two values of {quoted(column.name)} for one")
        return codes[0] if codes else -1

    def feature(self, name: str) -> Numeric:
        """A numeric column, or `column=value` for a nominal one."""
        if isinstance(column := self.columns.get(name), Numeric):
            return column
        splits = [(self.columns.get(name[:i]), name[i + 1 :]) for i, sign in enumerate(name) if sign == "="]
        readings = [(column, self._code(column, value)) for column, value in splits if isinstance(column, Nominal)]
        require(readings, f"the witness's feature {quoted(name)} is neither a numeric column nor a nominal value")
        present = [cells.indicator(column, code) for column, code in readings if code >= 0]
        require(len(present) <= 1, f"the witness's feature {quoted(name)} could be a value of two columns")
        return present[0] if present else Numeric(name, np.zeros(self.count, np.uint8))

    def passing(self, test: Condition) -> np.ndarray:
        match self.columns.get(test.column), test.relation, test.value:
            case Nominal() as column, "=" | "!=", str(value):
                equal = column.codes == self._code(column, value)
                return equal if test.relation == "=" else ~equal
            case Numeric() as column, ">" | "<=", Fraction(numerator=numerator, denominator=denominator):
                if column.digits is None and column.values.dtype.kind != "f":
                    above = column.values > numerator // denominator
                else:
                    above = _exceeds([column], [([denominator], numerator)], self.count)[0]
                return above if test.relation == ">" else ~above
        raise InvalidCertificate(f"the input has no column {quoted(test.column)} that {test.relation} applies to")

    def passing_all(self, tests: Term) -> np.ndarray:
        rows = np.ones(self.count, bool)
        for test in tests:
            rows &= self.passing(test)
        return rows

    def passing_any(self, tests: Term) -> np.ndarray:
        rows = np.zeros(self.count, bool)
        for test in tests:
            rows |= self.passing(test)
        return rows


def labels_by(hypothesis: Net | Rule | RuleList, sample: Sample) -> np.ndarray:
    rows = Rows(sample, getattr(hypothesis.columns, "merged", frozenset()))
    if isinstance(hypothesis, Net):
        units = [(unit.weights, unit.threshold) for unit in hypothesis.units]
        fired = _exceeds(list(map(rows.feature, hypothesis.features)), units, len(sample))
        return np.asarray(fired.all(axis=0) if hypothesis.gate == "and" else fired.any(axis=0))
    if isinstance(hypothesis, RuleList):
        labels = np.full(len(sample), hypothesis.default)
        for term, label in reversed(list(zip(hypothesis.terms, hypothesis.labels))):
            labels[rows.passing_all(term)] = label
    elif hypothesis.form == "dnf":
        labels = np.zeros(len(sample), bool)
        for term in hypothesis.terms:
            labels |= rows.passing_all(term)
    else:
        labels = np.ones(len(sample), bool)
        for clause in hypothesis.terms:
            labels &= rows.passing_any(clause)
    return labels
