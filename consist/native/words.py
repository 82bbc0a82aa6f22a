"""Bit sets in 64-bit words, for kernels. LLVM turns each of these functions into one instruction."""

import numpy as np

WORD = 64
ONE = np.uint64(1)
_PAIRS, _NIBBLES = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
_BYTES, _EVERY_BYTE = np.uint64(0x0F0F0F0F0F0F0F0F), np.uint64(0x0101010101010101)


def population(word: np.uint64) -> np.uint64:
    word = word - (word >> ONE & _PAIRS)
    word = (word & _NIBBLES) + (word >> np.uint64(2) & _NIBBLES)
    return ((word + (word >> np.uint64(4))) & _BYTES) * _EVERY_BYTE >> np.uint64(56)


def lowest_bit(word: np.uint64) -> np.uint64:
    """Its position."""
    return population(~word & (word - ONE))
