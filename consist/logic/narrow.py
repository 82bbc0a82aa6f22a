"""Terms of at most k tests, and the two classes built from them: k-DNF, and decision lists."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

import numpy as np

from consist.logic.literals import Literals, Test
from consist.model.bits import lowest, members
from consist.model.classes import RuleClass
from consist.model.clock import Steps, tick
from consist.model.evidence import Stuck
from consist.model.result import Job
from consist.model.rules import Rule, RuleList
from consist.model.sample import Sample

_CHOICES = 300  # terms compared, at most, for the one that covers most


def pure_terms(literals: Literals, wanted: int, unwanted: int, width: int, met: set[int]) -> Iterator[list[Test]]:
    """Terms that reject all of `unwanted` and keep some of `wanted`. If any such term exists, one is found.

    Some test must reject the first unwanted row, so the search branches on those. `met` gathers the unwanted rows
    that it looked at, which are enough to defeat a search that fails.
    """
    stack: list[tuple[list[Test], int, int]] = [([], wanted, unwanted)]
    while stack:
        tests, wanted, unwanted = stack.pop()
        if not unwanted:
            yield tests
            continue
        met.add(row := lowest(unwanted))
        if len(tests) == width:
            continue
        tick()
        branches = []
        for feature, level in enumerate(literals.levels[:, row].tolist()):
            bar, top = level + 1, literals.tops[feature]
            while bar <= top and (kept := wanted & literals.passing((feature, bar))):
                # Of the bars that keep the same wanted rows, the highest rejects the most.
                bar += bisect_left(
                    range(bar + 1, top + 1), True, key=lambda b: kept & literals.passing((feature, b)) != kept
                )  # noqa: B023
                branches.append(([*tests, (feature, bar)], kept, left := unwanted & literals.passing((feature, bar))))
                if not left:
                    break
                bar += 1
        stack += sorted(branches, key=lambda branch: -branch[2].bit_count())


def _best_term(literals: Literals, seed: int, wanted: int, unwanted: int, k: int, met: set[int]) -> list[Test] | None:
    """Among the narrowest pure terms that keep some of `seed`, one that covers much of `wanted`."""
    for width in range(min(k, len(literals.tops)) + 1):
        met.clear()
        if terms := list(islice(pure_terms(literals, seed, unwanted, width, met), _CHOICES if width < 3 else 1)):
            return max(terms, key=lambda term: (literals.covered(term) & wanted).bit_count())
    return None


class WidthEngine:
    def __init__(self, sample: Sample, sought: RuleClass, job: Job) -> None:
        self.literals = Literals(sample, sought)

    def decide(self, k: int) -> Steps[Rule | Stuck]:
        literals, terms = self.literals, []
        if clash := literals.sample.clash:
            return Stuck(np.array(clash[:: -1 if literals.dual else 1]), None)
        left, met = literals.wanted, set[int]()
        while left:
            yield 300 + literals.levels.size / 2000
            term = _best_term(literals, left & -left, left, literals.unwanted, k, met)
            if term is None:
                return Stuck(np.array([lowest(left), *sorted(met)]), k)
            terms.append(term)
            left &= ~literals.covered(term)
        return literals.rule(terms)


def decision_list(literals: Literals, rules: list[tuple[list[Test], bool]], default: bool) -> RuleList:
    """The list, less the rules and tests that no row needs."""

    def fits(rules: list[tuple[list[Test], bool]]) -> bool:
        left = {True: literals.wanted, False: literals.unwanted}
        for tests, label in rules:
            if left[not label] & (rows := literals.covered(tests)):
                return False
            left[label] &= ~rows
        return not left[not default]

    changed = len(rules) <= 300  # each try replays the whole list
    while changed:
        changed = False
        for i in reversed(range(len(rules))):
            tick()
            tests, label = rules[i]
            for simpler in [[], *([([t for t in tests if t != spare], label)] for spare in tests)]:
                if fits(trial := rules[:i] + simpler + rules[i + 1 :]):
                    rules, changed = trial, True
                    break
    terms = tuple(literals.term(tests) for tests, _ in rules)
    return RuleList(terms, tuple(label for _, label in rules), default, literals.sample.names)


class ListEngine:
    """Any pure rule is a safe next step (Rivest, 1987), so greed decides."""

    def __init__(self, sample: Sample, sought: RuleClass, job: Job) -> None:
        self.literals = Literals(sample, sought)

    def decide(self, k: int) -> Steps[RuleList | Stuck]:
        literals, rules = self.literals, []
        if clash := literals.sample.clash:
            return Stuck(np.array(clash), None)
        left = {True: literals.wanted, False: literals.unwanted}
        while left[True] and left[False]:
            yield 300 + literals.levels.size / 1000
            options: list[tuple[list[Test], bool]] = []
            for width in range(1, min(k, len(literals.tops)) + 1):
                terms = [(_best_term(literals, left[y], left[y], left[not y], width, set()), y) for y in left]
                if options := [(term, label) for term, label in terms if term is not None]:
                    break
            if not options:
                return Stuck(np.array(list(members(left[True] | left[False]))), k)
            rules.append(max(options, key=lambda rule: (literals.covered(rule[0]) & left[rule[1]]).bit_count()))
            left[rules[-1][1]] &= ~literals.covered(rules[-1][0])
        return decision_list(literals, rules, bool(left[True]))
