"""Sizes past which input is refused. docs/input.md lists them."""

from consist.model.errors import InputError

BYTES = 2**31  # of one file, after decompression
POINTS = 50_000_000  # points, variables, sets or clauses
COLUMNS = 1_000_000
CELLS = 500_000_000  # rows times columns, also after one-hot encoding
NUMBER_LENGTH = 400
EXPONENT = 300  # a written number other than 0 lies between 1e-300 and 1e300
NESTING = 100
K = 100_000


def at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} is past the limit of {limit:,}")
