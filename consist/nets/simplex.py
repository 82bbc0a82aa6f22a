"""The dual simplex method on a dense tableau, in floats or, interpreted, in exact rationals.

Variables are a plane's weights, then one signed margin for each row. Any of them can be required to reach its floor,
and released again at no cost. Each basic variable is a column, written in terms of the non-basic ones, which occupy
the slots. A re-solve takes microseconds, where a call into a general LP solver takes hundreds.
"""

from typing import Any, NamedTuple

import numpy as np

from consist.kernels import Kernel, subtract

FEASIBLE, STALLED = -1, -2


class Tableaux(NamedTuple):
    """Several tableaux over the same variables. All but the first five fields are indexed by tableau first."""

    origin: np.ndarray  # by weight and row: the row's signed coordinates
    floor: np.ndarray  # by variable
    tolerance: np.ndarray  # on a coefficient, on a floor, and on a ratio
    column: np.ndarray  # the last pivot's column; after a conflict, the multipliers
    work: np.ndarray
    entries: np.ndarray  # by slot and column
    required: np.ndarray  # by variable
    place: np.ndarray  # by variable: its column, or ~slot
    basic: np.ndarray  # by column, as are the next three
    value: np.ndarray
    gate: np.ndarray  # 1 if required, else 0
    least: np.ndarray
    slot: np.ndarray  # by slot, as are the next three
    level: np.ndarray
    tight: np.ndarray  # required, and at its floor
    cost: np.ndarray


def tableaux(origin: np.ndarray, count: int, tolerance: tuple[Any, Any, Any], one: Any = 1.0) -> Tableaux:
    """With free weights, and margins whose floor is 1. Each tableau needs `reset` before use."""
    (slots, columns), kind = origin.shape, origin.dtype
    floor = np.full(slots + columns, one, kind)
    floor[:slots] = 0 * one
    return Tableaux(
        *(origin, floor, np.array(tolerance, kind), np.zeros(slots, kind), np.zeros(2, np.int64)),
        entries=np.empty((count, slots, columns), kind),
        required=np.zeros((count, slots + columns), bool),
        place=np.empty((count, slots + columns), np.int64),
        basic=np.empty((count, columns), np.int64),
        value=np.empty((count, columns), kind),
        gate=np.empty((count, columns), kind),
        least=np.empty((count, columns), kind),
        slot=np.empty((count, slots), np.int64),
        level=np.empty((count, slots), kind),
        tight=np.empty((count, slots), bool),
        cost=np.empty((count, slots), kind),
    )


def reset(t: Tableaux, c: int) -> None:
    """Back to the plane 0, which also sheds all rounding error."""
    slots, columns = t.origin.shape
    for j in range(slots):
        t.slot[c, j], t.place[c, j], t.level[c, j], t.tight[c, j] = j, ~j, t.floor[0], t.required[c, j]
        for i in range(columns):
            t.entries[c, j, i] = t.origin[j, i]
    for i in range(columns):
        t.basic[c, i], t.place[c, slots + i], t.value[c, i] = slots + i, i, t.floor[0]
        t.least[c, i], t.gate[c, i] = t.floor[slots + i], 1 if t.required[c, slots + i] else 0


def require(t: Tableaux, c: int, variable: int) -> None:
    t.required[c, variable] = True
    place = t.place[c, variable]
    if place >= 0:
        t.gate[c, place] = 1
    elif t.level[c, ~place] <= t.floor[variable]:
        if t.level[c, ~place] < t.floor[variable]:
            subtract(t.value[c], t.level[c, ~place] - t.floor[variable], t.entries[c, ~place])
        t.level[c, ~place], t.tight[c, ~place] = t.floor[variable], True


def release(t: Tableaux, c: int, variable: int) -> None:
    t.required[c, variable] = False
    place = t.place[c, variable]
    if place >= 0:
        t.gate[c, place] = 0
    else:
        t.tight[c, ~place] = False


def value_of(t: Tableaux, c: int, variable: int) -> Any:
    place = t.place[c, variable]
    return t.value[c, place] if place >= 0 else t.level[c, ~place]


def _most_violated(t: Tableaux, c: int, bland: bool) -> int:
    value, least, gate = t.value[c], t.least[c], t.gate[c]
    best, most = FEASIBLE, t.tolerance[1]
    for i in range(len(value)):
        gap = (least[i] - value[i]) * gate[i]
        if gap > most:
            if not bland:
                best, most = i, gap
            elif best < 0 or t.basic[c, i] < t.basic[c, best]:
                best = i
    return best


def _entering(t: Tableaux, c: int, i: int, bland: bool) -> int:
    """The slot that can raise column i most cheaply, or -1 if none can."""
    column, largest = t.column, t.floor[0]
    for j in range(len(column)):
        column[j] = t.entries[c, j, i]
        largest = max(largest, abs(column[j]))
    best, steepest = -1, t.floor[0]
    for j in range(len(column)):
        if abs(column[j]) <= t.tolerance[0] * largest:
            column[j] = t.floor[0]
        elif column[j] > 0 or not t.tight[c, j]:
            # The largest coefficient for its cost. A slot that is free to move costs nothing.
            size, price = abs(column[j]), max(t.cost[c, j], t.floor[0]) + t.tolerance[2]
            if best >= 0:
                ahead = size * steepest - abs(column[best]) * price
                if ahead < 0 or ahead == 0 and (t.slot[c, j] > t.slot[c, best] if bland else size <= abs(column[best])):
                    continue
            best, steepest = j, price
    return best


def _pivot(t: Tableaux, c: int, r: int, i: int) -> None:
    entries, column = t.entries[c], t.column
    row, inverse = entries[r], 1 / column[r]
    step = (t.least[c, i] - t.value[c, i]) * inverse
    subtract(t.value[c], -step, row)
    price = max(t.cost[c, r], t.floor[0]) / abs(column[r])
    for j in range(len(column)):
        if j != r and column[j] != 0:
            subtract(entries[j], column[j] * inverse, row)
            t.cost[c, j] -= column[j] * price
            t.work[0] += len(row) + 30
        if j != r:
            entries[j, i] = -column[j] * inverse
    for other in range(len(row)):
        row[other] *= inverse
    row[i] = inverse
    leaving, entering = t.basic[c, i], t.slot[c, r]
    t.basic[c, i], t.slot[c, r], t.place[c, entering], t.place[c, leaving] = entering, leaving, i, ~r
    t.value[c, i], t.least[c, i] = t.level[c, r] + step, t.floor[entering]
    t.gate[c, i] = 1 if t.required[c, entering] else 0
    t.level[c, r], t.tight[c, r], t.cost[c, r] = t.floor[leaving], True, price
    t.work[0] += 8 * len(row) + 30 * len(column)
    t.work[1] += 1


def restore(t: Tableaux, c: int, pivots: int, bland: bool) -> int:
    """Bring every required variable to its floor, at the least total cost.

    Returns FEASIBLE, STALLED after that many pivots, or a column that cannot rise. That column's variable and the
    slots with non-zero `t.column` are then a conflict.
    """
    for _ in range(pivots):
        i = _most_violated(t, c, bland)
        if i == FEASIBLE:
            return FEASIBLE
        r = _entering(t, c, i, bland)
        if r < 0:
            return i
        _pivot(t, c, r, i)
    return STALLED


@Kernel
def solve(t: Tableaux, fresh: bool, pivots: int, bland: bool) -> int:
    """`restore` on the first tableau."""
    if fresh:
        reset(t, 0)
    return restore(t, 0, pivots, bland)
