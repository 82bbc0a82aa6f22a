"""Machine code checks nothing, so a call refuses any array that it would misread."""

from typing import NamedTuple

import numpy as np
import pytest

from consist.native import loading
from consist.native.arrays import Floats2D, Ints
from consist.native.kernel import Kernel


class State(NamedTuple):
    counts: Ints
    weights: Floats2D


@Kernel
def total(state: State, counts: Ints, weights: Floats2D) -> int:
    return len(state.counts) + len(state.weights) + len(counts) + len(weights)


GOOD = State(np.zeros(4, np.int64), np.zeros((3, 4)))
BAD = {
    "narrower": GOOD._replace(counts=np.zeros(4, np.int32)),
    "unsigned": GOOD._replace(counts=np.zeros(4, np.uint64)),
    "floats": GOOD._replace(counts=np.zeros(4)),
    "byte-swapped": GOOD._replace(counts=np.zeros(4, np.dtype(np.int64).newbyteorder())),
    "objects": GOOD._replace(weights=np.zeros((3, 4), object)),
    "more axes": GOOD._replace(counts=np.zeros((4, 1), np.int64)),
    "fewer axes": GOOD._replace(weights=np.zeros(12)),
    "strided": GOOD._replace(counts=GOOD.counts[::2]),
    "reversed": GOOD._replace(counts=GOOD.counts[::-1]),
    "broadcast": GOOD._replace(counts=np.broadcast_to(np.int64(0), 4)),
    "transposed": GOOD._replace(weights=GOOD.weights.T),
    "some columns": GOOD._replace(weights=GOOD.weights[:, :2]),
}


@pytest.mark.parametrize("as_python", [False, True])
@pytest.mark.parametrize("bad", BAD.values(), ids=BAD)
def test_an_array_of_the_wrong_dtype_axes_or_layout_is_refused(bad, as_python, monkeypatch):
    monkeypatch.setattr(loading, "AS_PYTHON", as_python)
    for call in (
        lambda: total(GOOD, *bad),
        lambda: total(bad, *GOOD),
        lambda: total.bound(GOOD)(*bad),
        lambda: total.bound(bad),
    ):
        with pytest.raises(TypeError, match="a kernel"):
            call()


def test_empty_and_read_only_arrays_and_slices_of_rows_are_taken(monkeypatch):
    monkeypatch.setattr(loading, "AS_PYTHON", True)
    state = State(np.frombuffer(bytes(16), np.int64), np.zeros((0, 4)))
    assert total(state, GOOD.counts[1:], GOOD.weights[1:]) == 2 + 0 + 3 + 2
