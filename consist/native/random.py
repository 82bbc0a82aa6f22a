"""Seeded random numbers inside a kernel."""

import numpy as np


def random_below(state: np.ndarray, bound: int) -> int:
    """A seeded integer in [0, bound) from xorshift64*. `state` holds one uint64."""
    x = state[0]
    x ^= x >> np.uint64(12)
    x ^= x << np.uint64(25)
    x ^= x >> np.uint64(27)
    state[0] = x
    high = (x * np.uint64(2685821657736338717)) >> np.uint64(32)
    return np.int64((high * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]
