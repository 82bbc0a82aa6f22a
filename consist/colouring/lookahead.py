"""A lookahead solver for CNF, whose search tree is its proof. Its top levels are cubes for other cores."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from consist.colouring.probing import (
    ASSIGNED,
    CUBE,
    FREE,
    REFUTED,
    SATISFIED,
    TRUE,
    WORK,
    WRITTEN,
    Index,
    State,
    search,
)
from consist.model.clock import Steps
from consist.model.encoding import codes
from consist.model.evidence import Proof
from consist.model.hypergraph import Formula
from consist.model.ragged import Ragged
from consist.native.arrays import grown

_CUBES = 32  # for each core
_TUNING = {False: (10.0, 0.06, 2), True: (6.0, 0.1, 1)}  # for clauses of about three literals, and for longer ones
_COST = 0.0009  # nominal microseconds for a unit of work


def _empty_index(clauses: Ragged, size: int) -> Index:
    lengths = np.bincount(clauses.sizes, minlength=4)
    space = np.arange(len(lengths)) * lengths[::-1].cumsum()[::-1] + 1
    room, total = np.bincount(clauses.items, minlength=size), len(clauses.items)
    first, starts = ((counts.cumsum() - counts).astype(np.uint32) for counts in (space, room))
    literals, filled, twos = (np.zeros(shape, np.uint32) for shape in (space.sum(), (3, size), total))
    return Index(literals, first, first.copy(), starts, filled, twos, *np.zeros((2, total, 2), np.uint32))


class _Tree:
    """The search below some unit literals."""

    def __init__(self, formula: Formula, units: np.ndarray) -> None:
        clauses = formula.clauses.with_items(codes(formula.clauses.items)).as_sets()
        self.units = np.concatenate([clauses.items[clauses.offsets[:-1][clauses.sizes == 1]], units]).astype(np.int64)
        clauses = clauses.take(np.flatnonzero(clauses.sizes > 1))
        size, total = 2 * formula.variables, len(clauses.items)
        self.state = State(
            offsets=clauses.offsets.astype(np.uint32),
            literals=clauses.items.astype(np.uint32),
            open=np.arange(len(clauses), dtype=np.uint32),
            open_count=np.full(size + 1, len(clauses)),
            whole=_empty_index(clauses, size),
            node=_empty_index(clauses, size),
            value=np.full(size, FREE, np.uint8),
            factor=np.ones(size, np.float32),
            trail=np.zeros(size + 1, np.uint32),
            marks=np.zeros(size, np.int64),
            push=np.ones(size, np.float32),
            fresh_push=np.ones(size, np.float32),
            candidates=np.zeros(min(size, 200) + 4, np.int64),
            promise=np.zeros(min(size, 200) + 4, np.float32),
            share=np.append(np.ones(size + 1), 0.0),
            tuning=np.array(_TUNING[total > 3.3 * len(clauses)], np.float32),
            tree=np.zeros(4 * size + 4096, np.int32),
            at=np.array([0, 0, 0, 0, 0, 1]),
        )

    def run(self, work: int, cube_share: float = 0.0) -> int:
        s = self.state
        if 2 * (s.at[WRITTEN] + 2 * len(s.value)) > len(s.tree):
            s = self.state = s._replace(tree=grown(s.tree, 4 * len(s.tree)))
        units, self.units = self.units, self.units[:0]
        return search(s, units, int(s.at[WORK]) + work, cube_share)

    @property
    def written(self) -> np.ndarray:
        return self.state.tree[: self.state.at[WRITTEN]]

    @property
    def work(self) -> int:
        return int(self.state.at[WORK])


class Lookahead:
    """For clauses of up to `probing.LONGEST` literals. `done` is the part of the tree refuted so far."""

    def __init__(self, formula: Formula, jobs: int = 1) -> None:
        """`jobs` may be raised during the run; what is left of the tree is then cut into cubes."""
        self.formula, self.jobs, self.done = formula, jobs, 0.0

    def run(self) -> Steps[np.ndarray | Proof]:
        if not self.formula.clauses.sizes.all():
            return Proof()
        top, work = _Tree(self.formula, np.zeros(0, np.int64)), 500_000
        cubes: list[tuple[int, np.ndarray]] = []
        while True:
            before = top.work
            status = top.run(work, (self.jobs > 1) / (_CUBES * self.jobs))
            if status == SATISFIED:
                return top.state.value[::2] == TRUE
            if status == REFUTED:
                return (yield from self._conquer(top.written, cubes)) if cubes else Proof(tree=top.written.copy())
            if status == CUBE:
                cubes.append((len(top.written), top.state.trail[: top.state.at[ASSIGNED]].copy()))
            self.done = self.done if cubes else float(top.state.share[-1])
            yield (top.work - before) * _COST
            work = min(work * 5 // 4, 30_000_000)

    def _conquer(self, top: np.ndarray, cubes: list[tuple[int, np.ndarray]]) -> Steps[np.ndarray | Proof]:
        """Search below the cubes on every core, and graft each one's tree onto the top."""
        waiting = deque(enumerate(units for _, units in cubes))
        started: deque[tuple[int, _Tree]] = deque()
        trees: dict[int, np.ndarray] = {}

        def labour(work: int) -> np.ndarray | None:
            while work > 0:
                try:
                    number, task = (started or waiting).popleft()
                except IndexError:
                    break
                tree = task if isinstance(task, _Tree) else _Tree(self.formula, task)
                before, status = tree.work, tree.run(work)
                work -= tree.work - before + 1
                if status == SATISFIED:
                    return tree.state.value[::2] == TRUE
                if status == REFUTED:
                    trees[number] = tree.written.copy()
                else:
                    started.append((number, tree))
            return None

        with ThreadPoolExecutor(self.jobs) as pool:
            work, before = 4_000_000, self.done
            while len(trees) < len(cubes):
                for values in list(pool.map(labour, [work] * self.jobs)):
                    if values is not None:
                        return values
                part = (len(trees) + sum(float(tree.state.share[-1]) for _, tree in started)) / len(cubes)
                self.done = before + part * (1 - before)
                yield work * _COST
                work = min(work * 5 // 4, 60_000_000)
        pieces = np.split(top, [position for position, _ in cubes])
        grafted = [part for number in range(len(cubes)) for part in (pieces[number], trees[number])]
        return Proof(tree=np.concatenate([*grafted, pieces[-1]]))
