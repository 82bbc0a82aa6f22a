"""What is known about a minimum so far. It outlives a search that a limit cuts short."""

from dataclasses import dataclass

from consist.model.evidence import Evidence
from consist.model.result import Witness


@dataclass
class Bounds:
    """`evidence` rules out everything below `lower` (everything at all, if that is None); `witness` attains `upper`."""

    lower: int | None
    upper: int | None = None
    witness: Witness | None = None
    evidence: Evidence | None = None

    def __str__(self) -> str:
        return f"at least {self.lower}" + ("" if self.upper is None else f", at most {self.upper}")
