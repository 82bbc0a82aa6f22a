"""A table as the tests of a rule class see it.

Every test has the form `levels[feature, row] >= bar`. A numeric column gives a rising and a falling feature, and a
nominal value gives a 0/1 feature for each relation. The least general term over some rows is then their minimum.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import TypeAlias

import numpy as np

from consist.model import limits
from consist.model.bits import bits
from consist.model.classes import RuleClass
from consist.model.clock import tick
from consist.model.columns import Column, Nominal, Numeric
from consist.model.rules import Condition, Rule, Term
from consist.model.sample import Sample

Test: TypeAlias = tuple[int, int]  # a feature and its bar
_CACHE = 2**31  # bits


def _levels(column: Numeric) -> np.ndarray:
    ranks = column.ranks
    if ranks.dtype.kind in "iu" and len(ranks) and int(ranks.max()) - int(least := ranks.min()) < 8:
        return (ranks - least).astype(np.uint8, copy=False)
    levels = np.unique(ranks, return_inverse=True)[1]
    return levels.astype(np.min_scalar_type(levels.max(initial=0) + 1))


def _between(low: Fraction, high: Fraction) -> Fraction:
    """A short decimal in [low, high), near the middle."""
    step = Fraction(1)
    while ceil(low / step) * step >= high:
        step /= 10
    return max(ceil(low / step), (low + high) // (2 * step)) * step


class Literals:
    def __init__(self, sample: Sample, sought: RuleClass) -> None:
        self.sample, self.dual = sample, sought.dual
        self.is_wanted = sample.labels != sought.dual
        self.wanted, self.unwanted = bits(self.is_wanted), bits(~self.is_wanted)
        self._meaning: list[tuple[Column, str, str]] = []
        width = sum(len(c.values) * len(sought.relations) if isinstance(c, Nominal) else 2 for c in sample.columns)
        limits.at_most(width * len(sample), 4 * limits.CELLS, "test results")
        features = []
        for column in sample.columns:
            if isinstance(column, Numeric):
                features += [rising := _levels(column), rising.max(initial=0) - rising]
                self._meaning += [(column, ">", ""), (column, "<=", "")]
                continue
            for relation in sought.relations:
                features += [(column.codes == code) ^ (relation != "=") for code in range(len(column.values))]
                self._meaning += [(column, relation, value) for value in column.values]
        kind = np.result_type(np.uint8, *{feature.dtype for feature in features})
        self.levels = np.array(features, kind).reshape(width, len(sample))
        self.tops: list[int] = self.levels.max(axis=1, initial=0).tolist()
        self._passing: dict[Test, int] = {}

    def passing(self, test: Test) -> int:
        """The rows that pass, as bits."""
        if test not in self._passing:
            if len(self._passing) * len(self.sample) > _CACHE:
                self._passing.clear()
            self._passing[test] = bits(self.levels[test[0]] >= test[1])
        return self._passing[test]

    def covered(self, tests: Sequence[Test]) -> int:
        rows = self.wanted | self.unwanted
        for test in tests:
            rows &= self.passing(test)
        return rows

    def tightest(self, rows: Sequence[int] | np.ndarray) -> list[Test]:
        """The least general term that covers these rows."""
        bars = self.levels.take(rows, axis=1).min(axis=1)
        features = np.flatnonzero(bars)
        return list(zip(features.tolist(), bars[features].tolist()))

    def every_test(self) -> list[Test]:
        return [(feature, bar) for feature, top in enumerate(self.tops) for bar in range(1, top + 1)]

    def general(self, tests: Sequence[Test], wanted: int, unwanted: int) -> list[Test]:
        """Some of the tests, which still reject `unwanted`, keep much of `wanted`, and have none to spare."""
        chosen: list[Test] = []
        options, left = {test: self.passing(test) for test in tests}, unwanted
        while left:
            tick()
            count, kept = left.bit_count(), wanted.bit_count()
            rejects = {test: n for test, rows in options.items() if (n := count - (left & rows).bit_count())}
            options = {test: options[test] for test in rejects}
            best = max(rejects, key=lambda test: rejects[test] / (1 + kept - (wanted & options[test]).bit_count()))
            chosen.append(best)
            left, wanted = left & options[best], wanted & options[best]
        return [chosen[i] for i in _needed([unwanted & ~self.passing(test) for test in chosen])]

    def condition(self, test: Test) -> Condition:
        column, relation, value = self._meaning[test[0]]
        if not isinstance(column, Numeric):
            return Condition(column.name, relation, value)  # type: ignore[arg-type]
        levels = self.levels[test[0]]
        passed = levels >= test[1]
        nearest = np.array([((levels + 1) * ~passed).argmax(), ((self.tops[test[0]] + 1 - levels) * passed).argmax()])
        return Condition(column.name, relation, _between(*sorted(column.exact(nearest))))  # type: ignore[arg-type]

    def term(self, tests: Sequence[Test]) -> Term:
        return tuple(map(self.condition, sorted(tests)))

    def rule(self, terms: Sequence[Sequence[Test]]) -> Rule:
        """The rule with these terms, less any that the others make redundant."""
        ranked = sorted(terms, key=lambda term: -self.covered(term).bit_count())
        needed = _needed([self.covered(term) for term in ranked])
        rule = Rule("dnf", tuple(self.term(ranked[i]) for i in needed), self.sample.names)
        return rule.negated() if self.dual else rule


def _needed(sets: Sequence[int]) -> list[int]:
    """Which sets to keep for the same union, sparing the last ones first."""
    before = [0]
    for rows in sets:
        before.append(before[-1] | rows)
    kept, after = [], 0
    for i in reversed(range(len(sets))):
        if sets[i] & ~(before[i] | after):
            kept.append(i)
            after |= sets[i]
    return kept[::-1]
