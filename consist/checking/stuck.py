"""Checks that no narrow term can start a rule on some rows. Sets of rows are bit sets."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np

from consist.checking import cells
from consist.checking.definitions import Definition
from consist.checking.require import require
from consist.model.clock import tick
from consist.model.sample import Sample

_CACHED_BITS = 2**31


def _bits(marks: np.ndarray) -> int:
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")


def _can_part(levels: np.ndarray, kept: int, rejected: int, width: int) -> bool:
    """Whether a term of at most `width` tests keeps one of the rows `kept`, and none of `rejected`.

    One of its tests must fail the first row that is still to be rejected, so the search tries each test that does.
    """
    tops = levels.max(axis=0).tolist()

    @lru_cache(_CACHED_BITS // len(levels))
    def passing(feature: int, bar: int) -> int:
        return _bits(levels[:, feature] >= bar)

    def lowest_to_reject(rows: int, feature: int, bars: range) -> int:
        return bars.start + bisect_left(bars, True, key=lambda bar: not rows & passing(feature, bar))

    stack = [(kept, rejected, width)]
    while stack:
        tick("checking rows")
        kept, rejected, width = stack.pop()
        if not rejected:
            return True
        first = (rejected & -rejected).bit_length() - 1
        for feature, level in enumerate(levels[first].tolist()):
            if not (bars := range(level + 1, tops[feature] + 1)):
                continue
            if width <= 1:
                if kept & passing(feature, lowest_to_reject(rejected, feature, bars)):
                    return True
                continue
            for bar in bars:
                tick()
                left = kept & passing(feature, bar)
                if left != kept & passing(feature, bar + 1):  # or else the next bar keeps as much, and rejects more
                    stack.append((left, rejected & passing(feature, bar), width - 1))
    return False


def check_stuck(rows: Sample, k: int | None, definition: Definition) -> None:
    """With k None, terms of any width; one test for each row to reject is as many as a term can use."""
    levels, width = cells.levels(rows, definition.term_tests), len(rows) if k is None else k
    shared, opposed = (_bits(rows.labels == label) for label in (definition.shared_label, not definition.shared_label))
    require(shared and opposed, "the rows must have both labels")
    require(not _can_part(levels, shared, opposed, width), "a term does part these rows")
    if definition.shape == "list":
        require(not _can_part(levels, opposed, shared, width), "a term does part these rows")
