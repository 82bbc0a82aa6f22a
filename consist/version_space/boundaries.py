"""Candidate elimination. Hypotheses and rows are tuples of bit sets, one an attribute."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from consist.model.clock import tick
from consist.version_space.attributes import Attribute

Masks: TypeAlias = tuple[int, ...]
MOST_LISTED = 1000  # members of a boundary


def includes(general: Masks, specific: Masks) -> bool:
    """Whether the first covers all that the second, a hypothesis or a row, does."""
    for own, other in zip(general, specific):  # noqa: SIM110 (a generator takes twice as long here)
        if other & ~own:
            return False
    return True


def joined(attributes: Sequence[Attribute], hypothesis: Masks, row: Masks) -> Masks:
    return tuple(
        own if own & bit else attribute.join(own, bit) for attribute, own, bit in zip(attributes, hypothesis, row)
    )


def extremes(hypotheses: Iterable[Masks], greatest: bool) -> list[Masks]:
    every = list(dict.fromkeys(hypotheses))
    kept = []
    for own in every:
        tick()
        if not any(
            other is not own and (includes(other, own) if greatest else includes(own, other)) for other in every
        ):
            kept.append(own)
    return kept


class General:
    """The greatest hypotheses above `floor` that cover at most `spare` negatives, kept up as negatives arrive."""

    def __init__(self, attributes: Sequence[Attribute], floor: Masks, spare: int) -> None:
        self.attributes, self.floor, self.spare, self.seen = attributes, floor, spare, 0
        # With the negatives that each has been allowed to cover; None once there are too many to list.
        self.members: dict[Masks, int] | None = {tuple(attribute.top for attribute in attributes): 0}

    def catch_up(self, negatives: Sequence[Masks]) -> None:
        for row in negatives[self.seen :]:
            if self.members is not None:
                self.members = self._after(self.members, row)
        self.seen = len(negatives)

    def _after(self, members: dict[Masks, int], row: Masks) -> dict[Masks, int] | None:
        tick()
        kept: dict[Masks, int] = {}
        fresh: dict[Masks, int] = {}
        for member, used in members.items():
            if not includes(member, row):
                kept[member] = used
                continue
            if used < self.spare:
                kept[member] = used + 1
            for i, attribute in enumerate(self.attributes):
                for constraint in attribute.without(member[i], row[i], self.floor[i]):
                    narrower = (*member[:i], constraint, *member[i + 1 :])
                    fresh[narrower] = min(used, fresh.get(narrower, used))
            if len(fresh) > 20 * MOST_LISTED:
                return None
        # A member is dropped only for a greater one, so the greatest go first.
        for member in sorted(fresh, key=lambda member: -sum(10**6 if own < 0 else own.bit_count() for own in member)):
            tick()
            if not any(used <= fresh[member] and includes(other, member) for other, used in kept.items()):
                kept[member] = fresh[member]
                if len(kept) > MOST_LISTED:
                    return None
        return kept
