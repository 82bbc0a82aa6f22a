"""Shares one core's time between the searches, by counted work, so that a seed repeats its run."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from consist.backends.sat import satisfy
from consist.colouring.simplify import Piece
from consist.model import clock
from consist.model.clock import Steps
from consist.model.encoding import decode, encode
from consist.model.evidence import Proof
from consist.model.hypergraph import Formula
from consist.model.result import Job

_SMALL = 6_000  # literals up to which CDCL goes first, and may spare the import of numba
_LOOKAHEAD_VARIABLES = 3_000


@dataclass
class _Runner:
    steps: Steps[np.ndarray | Proof]
    share: Callable[[], float]
    spent: float = 0.0


def _race(runners: list[_Runner]) -> Steps[np.ndarray | Proof]:
    """Always run the search that is furthest behind its share."""
    while True:
        runner = min(runners, key=lambda runner: (runner.spent + 300) / runner.share())
        outcome, spent = clock.advance(runner.steps, 1)
        if outcome is not None:
            return outcome
        runner.spent += spent
        yield spent


def _deferred(start: Callable[[], Steps[np.ndarray | Proof]], read: Callable) -> Steps[np.ndarray | Proof]:
    outcome = yield from start()
    return outcome if isinstance(outcome, Proof) else read(outcome)


def _search(
    formula: Callable[[], Formula], size: tuple[int, int], read: Callable, job: Job, piece: Piece | None, k: int
) -> Steps[np.ndarray | Proof]:
    variables, literals = size
    runners: list[_Runner] = []

    def elapsed() -> float:
        return sum(runner.spent for runner in runners)

    # Local search finds most colourings at once or never, so CDCL's share grows with time.
    cdcl = _Runner(_deferred(lambda: satisfy(formula()), read), lambda: min(0.6, 0.1 + elapsed() / 5e6))
    runners.append(cdcl)
    if literals < _SMALL:
        outcome, cdcl.spent = clock.advance(cdcl.steps, 1)
        if outcome is not None:
            return outcome
        yield cdcl.spent

    from consist.colouring.lookahead import Lookahead
    from consist.colouring.walk import Walk

    if piece is not None:
        plain, weighted = Walk(piece, k, job.seed, False), Walk(piece, k, job.seed, True)
        runners.append(_Runner(plain.run(), lambda: 1.0 if plain.fewest < weighted.fewest else 0.1))
        runners.append(_Runner(weighted.run(), lambda: 0.15 if plain.fewest < weighted.fewest else 1.0))
        runners[-1].spent = literals / 20
    if variables <= _LOOKAHEAD_VARIABLES:
        ahead = Lookahead(formula(), job.jobs)

        def promise() -> float:
            """Nearly everything if the tree's end is in sight, and little if it is not."""
            total = lookahead.spent / ahead.done if ahead.done else math.inf
            return 25.0 if total < 3e8 else 1.0 if total < 3e9 else 0.05 if lookahead.spent > 8000 else 0.3

        lookahead = _Runner(_deferred(ahead.run, read), promise)
        runners.append(lookahead)
    return (yield from _race(runners))


def colour(piece: Piece, k: int, order: list[int], job: Job) -> Steps[np.ndarray | Proof]:
    """The points' colours, or a refutation of their encoding."""
    points = len(piece.points)
    formula = cache(lambda: encode(piece.sets, points, k, order))
    size = points * (1 if k == 2 else k), len(piece.sets.items) * k
    return _search(formula, size, lambda values: decode(values, k), job, piece if k > 1 else None, k)


def assign(formula: Formula, job: Job) -> Steps[np.ndarray | Proof]:
    return _search(lambda: formula, (formula.variables, len(formula.clauses.items)), lambda v: v, job, None, 2)
