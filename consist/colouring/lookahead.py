"""A lookahead solver for CNF, whose search tree is its proof.

Each node indexes the clauses that are still open, weighs literals by how strongly the formula pushes them, probes
the most promising variables, and branches on the one whose two sides together shorten the most clauses.
Indices are unsigned, which spares numba a test for negative ones at every access.
"""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from consist.kernels import Kernel, grown
from consist.model.clock import Steps
from consist.model.encoding import codes
from consist.model.evidence import Proof
from consist.model.hypergraph import Formula

_RUNNING, _SATISFIED, _REFUTED, _CUBE = range(4)
_ASSIGNED, _DEPTH, _WRITTEN, _WORK, _FAILED, _FRESH = range(6)
_ONE = np.uint32(1)
_CUBE_SHARE = 2.0**-8


class _Index(NamedTuple):
    """Open clauses without their false literals, and for each literal the clauses that hold it."""

    literals: np.ndarray
    ends: np.ndarray
    starts: np.ndarray  # by literal, into all three lists below
    filled: np.ndarray  # by list and literal: where its entries end
    twos: np.ndarray  # the other literal
    threes: np.ndarray  # the other two literals
    longer: np.ndarray  # the clause


class _Search(NamedTuple):
    offsets: np.ndarray
    literals: np.ndarray
    open: np.ndarray  # clause numbers; those still open at a depth come first
    open_count: np.ndarray
    whole: _Index
    node: _Index
    value: np.ndarray  # by literal: 1 true, -1 false
    trail: np.ndarray
    marks: np.ndarray
    push: np.ndarray  # by literal: how much making it true constrains the rest
    fresh_push: np.ndarray
    candidates: np.ndarray
    promise: np.ndarray
    share: np.ndarray  # by depth, the part of the whole tree left there; the last entry is the part done
    tuning: np.ndarray  # a shorter clause's extra weight, the part of the variables to probe, rounds of weighing
    tree: np.ndarray
    at: np.ndarray


def _reindex(s: _Search, index: _Index) -> int:
    """Index the open clauses, and return how many there are."""
    depth, value = s.at[_DEPTH], s.value
    for literal in range(len(value)):
        index.filled[0, literal] = index.filled[1, literal] = index.filled[2, literal] = index.starts[literal]
    count, end = np.uint64(0), np.uint64(0)
    for i in range(s.open_count[depth]):
        clause, first, best = s.open[i], end, np.int8(-1)
        for j in range(s.offsets[clause], s.offsets[clause + _ONE]):
            literal = s.literals[j]
            index.literals[end] = literal
            end += np.uint64(value[literal] == 0)
            best = max(best, value[literal])
        if best > 0:
            end = first
            continue
        s.open[i], s.open[count] = s.open[count], clause
        a, b, c = index.literals[first], index.literals[first + _ONE], index.literals[first + _ONE + _ONE]
        if end - first == 2:
            for own, other in ((a, b), (b, a)):
                index.twos[index.filled[0, own]] = other
                index.filled[0, own] += _ONE
        elif end - first == 3:
            for own, left, right in ((a, b, c), (b, a, c), (c, a, b)):
                index.threes[index.filled[1, own], 0], index.threes[index.filled[1, own], 1] = left, right
                index.filled[1, own] += _ONE
        else:
            for j in range(first, end):
                index.longer[index.filled[2, index.literals[j]]] = count
                index.filled[2, index.literals[j]] += _ONE
        count += _ONE
        index.ends[count] = end
    s.at[_WORK] += 3 * s.open_count[depth] + 3 * np.int64(end) + len(value)
    s.open_count[depth] = count
    return s.open_count[depth]


def _weigh(s: _Search, count: int) -> None:
    """A literal pushes as much as the clauses that it shortens would, through their other literals."""
    index, push, fresh, shorter = s.node, s.push, s.fresh_push, np.float32(s.tuning[0])
    for literal in range(len(push)):
        push[literal] = 1
    for _ in range(int(s.tuning[2])):
        for literal in range(len(push)):
            fresh[literal] = 0
        for clause in range(count):
            product = shorter * shorter * shorter
            for j in range(index.ends[clause], index.ends[clause + 1]):
                product *= push[index.literals[j]] / shorter
            for j in range(index.ends[clause], index.ends[clause + 1]):
                fresh[index.literals[j] ^ _ONE] += product / push[index.literals[j]]
        total, free = np.float32(1e-20), 1
        for literal in range(len(push)):
            total += fresh[literal]
            free += fresh[literal] > 0
        for literal in range(len(push)):
            push[literal] = fresh[literal] * np.float32(free / total) + np.float32(0.02)
        s.at[_WORK] += 2 * np.int64(index.ends[count]) + len(push)


def _assume(s: _Search, index: _Index, literal: int) -> float:
    """Assign and propagate. Returns the weight of the clauses shortened, or -1 on a conflict."""
    value, trail, push = s.value, s.trail, s.push
    done = np.uint64(s.at[_ASSIGNED])
    trail[done], count = literal, done + _ONE
    value[literal], value[literal ^ _ONE] = 1, -1
    score, failed, work = np.float32(0), False, 0
    while done < count and not failed:
        false = trail[done] ^ _ONE
        done += _ONE
        first = index.starts[false]
        for i in range(first, index.filled[0, false]):
            unit = index.twos[i]
            failed |= value[unit] < 0
            if value[unit] == 0:
                trail[count], value[unit], value[unit ^ _ONE] = unit, 1, -1
                count += _ONE
        for i in range(first, index.filled[1, false]):
            a, b = index.threes[i, 0], index.threes[i, 1]
            total = value[a] + value[b]
            score += push[a] * push[b] * np.float32((value[a] | value[b]) == 0)
            if total < 0:
                if total < -1:
                    failed = True
                    break
                unit = a if value[a] == 0 else b
                trail[count], value[unit], value[unit ^ _ONE] = unit, 1, -1
                count += _ONE
        for i in range(first, index.filled[2, false]):
            clause, free, best, product = index.longer[i], 0, np.int8(-1), np.float32(s.tuning[0] * s.tuning[0])
            unit = np.uint32(0)
            for j in range(index.ends[clause], index.ends[clause + _ONE]):
                other = index.literals[j]
                best = max(best, value[other])
                if value[other] == 0:
                    unit, free = other, free + 1
                    product *= push[other] / np.float32(s.tuning[0])
            work += 4
            failed |= best < 0
            if best == 0 and free == 1:
                trail[count], value[unit], value[unit ^ _ONE] = unit, 1, -1
                count += _ONE
            elif best == 0:
                score += product
        work += 12 + 2 * np.int64(index.filled[1, false] - first)  # type: ignore[assignment]
    s.at[_ASSIGNED] = count
    s.at[_WORK] += work
    return -1.0 if failed else float(score)


def _undo(s: _Search, length: int) -> None:
    for literal in s.trail[length : s.at[_ASSIGNED]]:
        s.value[literal] = s.value[literal ^ _ONE] = 0
    s.at[_ASSIGNED] = length


def _write(s: _Search, literal: int) -> None:
    s.tree[s.at[_WRITTEN]] = 0 if literal < 0 else (literal // 2 + 1) * (1 - 2 * (literal & 1))
    s.at[_WRITTEN] += 1


def _shortlist(s: _Search) -> int:
    """The variables to probe, best first."""
    free = len(s.value) // 2 - s.at[_ASSIGNED]
    most, count = min(3 + int(free * s.tuning[1]), len(s.candidates) - 1), 0
    for literal in range(0, len(s.value), 2):
        promise = s.push[literal] * s.push[literal + 1]
        if s.fresh_push[literal] + s.fresh_push[literal + 1] > 0 and (count < most or promise > s.promise[count - 1]):
            i, count = min(count, most - 1), min(count + 1, most)
            while i and s.promise[i - 1] < promise:
                s.promise[i], s.candidates[i] = s.promise[i - 1], s.candidates[i - 1]
                i -= 1
            s.promise[i], s.candidates[i] = promise, literal
    return count


def _look(s: _Search) -> int:
    """Probe until no literal fails. Returns the literal to branch on, or -1 if the node has changed or failed."""
    count = _shortlist(s)
    best, most, i, quiet = -1, -1.0, 0, 0
    while quiet < count:
        positive, product, light, least = np.int64(s.candidates[i]), 1.0, -1, np.inf
        i, quiet = (i + 1) % count, quiet + 1
        if s.value[positive]:
            continue
        for literal in (positive, positive + 1):
            length = s.at[_ASSIGNED]
            score = _assume(s, s.node, np.uint32(literal))  # type: ignore[arg-type]
            _undo(s, length)
            if score < 0:
                _write(s, literal)  # type: ignore[arg-type]
                _write(s, -1)
                s.at[_FAILED] = _assume(s, s.node, np.uint32(literal ^ 1)) < 0  # type: ignore[arg-type]
                if s.at[_FAILED]:
                    return -1
                best, most, quiet, product = -1, -1.0, 0, -1.0
                break
            product *= score + 0.01
            if score < least:
                light, least = literal, score  # type: ignore[assignment]
        if product > most:
            best, most = light, product
    return best


@Kernel
def _search(s: _Search, units: np.ndarray, work: int, cube_share: float) -> int:
    if s.at[_FRESH]:
        s.at[_FRESH] = 0
        _reindex(s, s.whole)
    pending = 0
    while pending < len(units) or s.at[_WORK] < work and s.at[_WRITTEN] + 2 * len(s.value) < len(s.tree):
        depth = s.at[_DEPTH]
        if s.at[_FAILED]:
            s.share[-1] += s.share[depth]
            if depth == 0:
                return _REFUTED
            _write(s, -1)
            s.at[_DEPTH] -= 1
            literal = np.int64(s.trail[s.marks[depth - 1]]) ^ 1
            _undo(s, s.marks[depth - 1])
        elif pending < len(units):
            literal = units[pending]
            pending += 1
        elif s.share[depth] < cube_share:
            s.at[_FAILED] = 1
            return _CUBE
        else:
            count = _reindex(s, s.node)
            if count == 0:
                return _SATISFIED
            _weigh(s, count)
            literal = _look(s)  # type: ignore[assignment]
            if literal < 0:
                continue
            _write(s, literal)  # type: ignore[arg-type]
            s.share[depth] = s.share[depth + 1] = s.share[depth] / 2
            s.marks[depth], s.open_count[depth + 1] = s.at[_ASSIGNED], count
            s.at[_DEPTH] += 1
        if s.value[literal]:
            s.at[_FAILED] = s.value[literal] < 0
        else:
            s.at[_FAILED] = _assume(s, s.whole, np.uint32(literal)) < 0  # type: ignore[arg-type]
    return _RUNNING


class _Tree:
    """The search below some unit literals."""

    def __init__(self, formula: Formula, units: np.ndarray) -> None:
        clauses = formula.clauses.with_items(codes(formula.clauses.items)).as_sets()
        self.units = np.concatenate([clauses.items[clauses.offsets[:-1][clauses.sizes == 1]], units]).astype(np.int64)
        clauses = clauses.take(np.flatnonzero(clauses.sizes > 1))
        size, total = 2 * formula.variables, len(clauses.items)
        room = np.bincount(clauses.items, minlength=size)

        def index() -> _Index:
            literals, ends, twos, longer = (np.zeros(total + 3, np.uint32) for _ in range(4))
            filled, threes = np.zeros((3, size), np.uint32), np.zeros((total, 2), np.uint32)
            return _Index(literals, ends, (room.cumsum() - room).astype(np.uint32), filled, twos, threes, longer)

        self.state = _Search(
            offsets=clauses.offsets.astype(np.uint32),
            literals=clauses.items.astype(np.uint32),
            open=np.arange(len(clauses), dtype=np.uint32),
            open_count=np.full(size + 1, len(clauses)),
            whole=index(),
            node=index(),
            value=np.zeros(size, np.int8),
            trail=np.zeros(size + 1, np.uint32),
            marks=np.zeros(size, np.int64),
            push=np.ones(size, np.float32),
            fresh_push=np.ones(size, np.float32),
            candidates=np.zeros(min(size, 200) + 4, np.uint32),
            promise=np.zeros(min(size, 200) + 4, np.float32),
            share=np.append(np.ones(size + 1), 0.0),
            tuning=np.array(TUNING[total > 3.3 * len(clauses)], np.float32),
            tree=np.zeros(4 * size + 4096, np.int32),
            at=np.array([0, 0, 0, 0, 0, 1]),
        )

    def run(self, work: int, cube_share: float = 0.0) -> int:
        s = self.state
        if 2 * (s.at[_WRITTEN] + 2 * len(s.value)) > len(s.tree):
            s = self.state = s._replace(tree=grown(s.tree, 4 * len(s.tree)))
        units, self.units = self.units, self.units[:0]
        return _search(s, units, int(s.at[_WORK]) + work, cube_share)

    @property
    def written(self) -> np.ndarray:
        return self.state.tree[: self.state.at[_WRITTEN]]

    @property
    def work(self) -> int:
        return int(self.state.at[_WORK])


TUNING = {False: (3.3, 0.125, 3), True: (5.0, 0.03, 2)}  # for clauses of about three literals, and for longer ones
_COST = 0.0012  # nominal microseconds for a unit of work


class Lookahead:
    """`done` is the part of the tree that has been refuted, which foretells the rest of the run."""

    def __init__(self, formula: Formula, jobs: int = 1) -> None:
        self.formula, self.jobs, self.done = formula, jobs, 0.0

    def run(self) -> Steps[np.ndarray | Proof]:
        if not self.formula.clauses.sizes.all():
            return Proof()
        top, cubes, work = _Tree(self.formula, np.zeros(0, np.int64)), [], 500_000
        while True:
            before = top.work
            status = top.run(work, _CUBE_SHARE * (self.jobs > 1))
            if status == _SATISFIED:
                return top.state.value[::2] > 0
            if status == _REFUTED:
                return (yield from self._conquer(top.written, cubes)) if cubes else Proof(tree=top.written.copy())
            if status == _CUBE:
                cubes.append((len(top.written), top.state.trail[: top.state.at[_ASSIGNED]].copy()))
            self.done = float(top.state.share[-1])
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
                if status == _SATISFIED:
                    return tree.state.value[::2] > 0
                if status == _REFUTED:
                    trees[number] = tree.written.copy()
                else:
                    started.append((number, tree))
            return None

        with ThreadPoolExecutor(self.jobs) as pool:
            work = 4_000_000
            while len(trees) < len(cubes):
                for values in list(pool.map(labour, [work] * self.jobs)):
                    if values is not None:
                        return values
                self.done = (len(trees) + sum(float(tree.state.share[-1]) for _, tree in started)) / len(cubes)
                yield work * _COST
                work = min(work * 5 // 4, 60_000_000)
        pieces = np.split(top, [position for position, _ in cubes])
        grafted = [part for number in range(len(cubes)) for part in (pieces[number], trees[number])]
        return Proof(tree=np.concatenate([*grafted, pieces[-1]]))
