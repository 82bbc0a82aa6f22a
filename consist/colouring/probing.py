"""The kernel of the lookahead solver.

Each node sorts the open clauses by length, weighs literals by how much they would shorten, probes the most promising
variables, and branches on the one whose two sides together shorten most. The loops avoid branches that depend on the
data, and indices are unsigned, which spares numba a test for negative ones at every access.
"""

from typing import NamedTuple

import numpy as np

from consist.native.arrays import Float32s, Floats, Int32s, Ints, UInt8s, UInt32s, UInt32s2D
from consist.native.kernel import Kernel

RUNNING, SATISFIED, REFUTED, CUBE = range(4)
ASSIGNED, DEPTH, WRITTEN, WORK, FAILED, FRESH = range(6)
FALSE, FREE, TRUE = 0, 1, 64  # so that a clause's values add up to its free literals, unless it is satisfied
LONGEST = TRUE - 1
_ONE, _TWO = np.uint32(1), np.uint32(2)


class Index(NamedTuple):
    """Open clauses without their false literals, and for each literal the clauses that hold it."""

    literals: UInt32s  # the clauses of each length lie together
    first: UInt32s  # by length, as is the next
    end: UInt32s
    starts: UInt32s  # by literal, into all three lists below
    filled: UInt32s2D  # by list and literal: where its entries end
    twos: UInt32s  # the other literal
    threes: UInt32s2D  # the other two literals
    longer: UInt32s2D  # where the clause starts and ends


class State(NamedTuple):
    offsets: UInt32s
    literals: UInt32s
    open: UInt32s  # clause numbers; those still open at a depth come first
    open_count: Ints
    whole: Index
    node: Index
    value: UInt8s  # by literal, as are the next three
    push: Float32s  # how much making it true constrains the rest
    fresh_push: Float32s
    factor: Float32s  # its part in a clause's weight: its push if free, 0 if true, 1 if false
    trail: UInt32s
    marks: Ints
    candidates: Ints
    promise: Float32s
    share: Floats  # by depth, the part of the whole tree left there; the last entry is the part done
    tuning: Float32s  # a shorter clause's extra weight, the part of the variables to probe, rounds of weighing
    tree: Int32s
    at: Ints


def _sort_clauses(s: State, index: Index) -> int:
    """Returns how many are open."""
    depth, value, end = s.at[DEPTH], s.value, index.end
    for length in range(len(end)):
        end[length] = index.first[length]
    count = np.uint64(0)
    for i in range(s.open_count[depth]):
        clause, total = s.open[i], np.uint64(0)
        first, last = s.offsets[clause], s.offsets[clause + _ONE]
        for j in range(first, last):
            total += value[s.literals[j]]
        is_open = np.uint64(total < TRUE)
        free = total * is_open
        place = np.uint64(end[free])
        for j in range(first, last):
            index.literals[place] = s.literals[j]
            place += value[s.literals[j]] & is_open
        end[free] = place
        s.open[i], s.open[count] = s.open[count], clause
        count += is_open
    s.at[WORK] += 12 * s.open_count[depth] + 3 * len(value)
    s.open_count[depth] = count
    return s.open_count[depth]


def _reindex(s: State, index: Index) -> int:
    count, literals = _sort_clauses(s, index), index.literals
    twos, threes, longer = index.filled[0], index.filled[1], index.filled[2]
    for literal in range(len(twos)):
        twos[literal] = threes[literal] = longer[literal] = index.starts[literal]
    for j in range(index.first[2], index.end[2], _TWO):
        a, b = literals[j], literals[j + _ONE]
        index.twos[twos[a]], index.twos[twos[b]] = b, a
        twos[a] += _ONE
        twos[b] += _ONE
    for j in range(index.first[3], index.end[3], np.uint32(3)):
        a, b, c = literals[j], literals[j + _ONE], literals[j + _TWO]
        for own, left, right in ((a, b, c), (b, a, c), (c, a, b)):
            index.threes[threes[own], 0], index.threes[threes[own], 1] = left, right
            threes[own] += _ONE
    for length in range(4, len(index.end)):
        size = np.uint32(length)
        for j in range(index.first[length], index.end[length], size):
            for own in literals[j : j + size]:
                index.longer[longer[own], 0], index.longer[longer[own], 1] = j, j + size
                longer[own] += _ONE
    return count


def _weigh(s: State) -> None:
    """A literal pushes as much as the clauses that it shortens would, through their other literals."""
    index, push, fresh, shorter = s.node, s.push, s.fresh_push, s.tuning[0]
    for literal in range(len(push)):
        push[literal] = 1
    for _ in range(int(s.tuning[2])):
        for literal in range(len(push)):
            fresh[literal] = 0
        weight = shorter
        for length in range(2, len(index.end)):
            size = np.uint32(length)
            for j in range(index.first[length], index.end[length], size):
                product = weight
                for i in range(size):
                    product *= push[index.literals[j + i]]
                for i in range(size):
                    fresh[index.literals[j + i] ^ _ONE] += product
            weight /= shorter
            s.at[WORK] += 3 * np.int64(index.end[length] - index.first[length])
        total, free = np.float32(1e-20), 1
        for literal in range(len(push)):
            fresh[literal] /= push[literal ^ 1]
            total += fresh[literal]
            free += fresh[literal] > 0
        scale = np.float32(free / total)
        for literal in range(len(push)):
            push[literal] = fresh[literal] * scale + np.float32(0.05)
    for literal in range(len(push)):
        s.factor[literal] = push[literal] / shorter if s.value[literal] == FREE else s.value[literal] == FALSE


def _set(s: State, literal: int, count: np.uint64) -> np.uint64:
    s.trail[count], s.value[literal], s.value[literal ^ _ONE] = literal, TRUE, FALSE
    s.factor[literal], s.factor[literal ^ _ONE] = 0, 1
    return count + _ONE


def _assume(s: State, index: Index, literal: int) -> float:
    """Assign and propagate. Returns the weight of the clauses shortened, or -1 on a conflict."""
    value, factor = s.value, s.factor
    done = np.uint64(s.at[ASSIGNED])
    count = _set(s, np.uint32(literal), done)  # type: ignore[arg-type]
    score, failed, work = np.float32(0), False, np.uint64(0)
    while done < count and not failed:
        false = s.trail[done] ^ _ONE
        done += _ONE
        first = index.starts[false]
        for i in range(first, index.filled[0, false]):
            failed |= value[index.twos[i]] == FALSE
            if value[index.twos[i]] == FREE:
                count = _set(s, index.twos[i], count)
        for i in range(first, index.filled[1, false]):
            a, b = index.threes[i, 0], index.threes[i, 1]
            total = value[a] + value[b]
            if total > 1:
                score += factor[a] * factor[b]
            elif total:
                count = _set(s, a if value[a] else b, count)
            else:
                failed = True
        for i in range(first, index.filled[2, false]):
            total, product, unit = np.uint64(0), np.float32(1), np.uint64(0)
            for j in range(index.longer[i, 0], index.longer[i, 1]):
                other = index.literals[j]
                total, product, unit = total + value[other], product * factor[other], unit + other * value[other]
            if total > 1:
                score += product
            elif total:
                count = _set(s, np.uint32(unit), count)  # type: ignore[arg-type]
            else:
                failed = True
        work += (
            np.uint64(40) + _TWO * (index.filled[1, false] - first) + np.uint64(7) * (index.filled[2, false] - first)
        )
    s.at[ASSIGNED] = count
    s.at[WORK] += np.int64(work)
    return -1.0 if failed else float(score)


def _undo(s: State, length: int) -> None:
    scale = np.float32(1) / s.tuning[0]
    for literal in s.trail[length : s.at[ASSIGNED]]:
        s.value[literal] = s.value[literal ^ _ONE] = FREE
        s.factor[literal], s.factor[literal ^ _ONE] = s.push[literal] * scale, s.push[literal ^ _ONE] * scale
    s.at[ASSIGNED] = length


def _write(s: State, literal: int) -> None:
    s.tree[s.at[WRITTEN]] = 0 if literal < 0 else (literal // 2 + 1) * (1 - 2 * (literal & 1))
    s.at[WRITTEN] += 1


def _shortlist(s: State) -> int:
    """The variables to probe, best first."""
    free = len(s.value) // 2 - s.at[ASSIGNED]
    most, count = min(3 + int(free * s.tuning[1]), len(s.candidates) - 1), 0
    for literal in range(0, len(s.value), 2):
        promise = s.push[literal] * s.push[literal + 1]
        if (count < most or promise > s.promise[count - 1]) and s.fresh_push[literal] + s.fresh_push[literal + 1] > 0:
            i, count = min(count, most - 1), min(count + 1, most)
            while i and s.promise[i - 1] < promise:
                s.promise[i], s.candidates[i] = s.promise[i - 1], s.candidates[i - 1]
                i -= 1
            s.promise[i], s.candidates[i] = promise, literal
    return count


def _look(s: State) -> int:
    """Probe each candidate. Returns the literal to branch on, or -1 if failed probes have left none."""
    best, most, changed = -1, -1.0, False
    for positive in s.candidates[: _shortlist(s)]:
        product, light, least = 1.0, -1, np.inf
        for literal in range(positive, positive + 2):
            if s.value[literal] != FREE:
                break
            length = s.at[ASSIGNED]
            score = _assume(s, s.node, literal)
            _undo(s, length)
            if score < 0:
                _write(s, literal)
                _write(s, -1)
                s.at[FAILED], changed = _assume(s, s.node, literal ^ 1) < 0, True
                if s.at[FAILED]:
                    return -1
            product *= score + 1e-3
            if score < least:
                light, least = literal, score
        if product > most:
            best, most = light, product
    return -1 if changed and (best < 0 or s.value[best] != FREE) else best


@Kernel
def search(s: State, units: Ints, work: int, cube_share: float) -> int:
    """Assume the units, and search until the total work reaches `work` or the tree needs room.

    A node with less than `cube_share` of the tree is reported as a CUBE, and then treated as refuted.
    """
    if s.at[FRESH]:
        s.at[FRESH] = 0
        _reindex(s, s.whole)
    pending = 0
    while pending < len(units) or s.at[WORK] < work and s.at[WRITTEN] + 2 * len(s.value) < len(s.tree):
        depth = s.at[DEPTH]
        if s.at[FAILED]:
            s.share[-1] += s.share[depth]
            if depth == 0:
                return REFUTED
            _write(s, -1)
            s.at[DEPTH] -= 1
            literal = np.int64(s.trail[s.marks[depth - 1]]) ^ 1
            _undo(s, s.marks[depth - 1])
        elif pending < len(units):
            literal = units[pending]
            pending += 1
        elif s.share[depth] < cube_share:
            s.at[FAILED] = 1
            return CUBE
        else:
            count = _reindex(s, s.node)
            if count == 0:
                return SATISFIED
            _weigh(s)
            literal = _look(s)  # type: ignore[assignment]
            if literal < 0:
                continue
            _write(s, literal)  # type: ignore[arg-type]
            s.share[depth] = s.share[depth + 1] = s.share[depth] / 2
            s.marks[depth], s.open_count[depth + 1] = s.at[ASSIGNED], count
            s.at[DEPTH] += 1
        if s.value[literal] == FREE:
            s.at[FAILED] = _assume(s, s.whole, literal) < 0  # type: ignore[arg-type]
        else:
            s.at[FAILED] = s.value[literal] == FALSE
    return RUNNING
