"""The `conflict` engine: the float search proposes, and exact arithmetic confirms or takes over."""

import numpy as np

from consist.colouring.lazy import colour_lazily
from consist.model.classes import HypothesisClass
from consist.model.clock import Steps
from consist.model.evidence import Conflict, Conflicts
from consist.model.net import Net, Unit
from consist.model.result import Job
from consist.model.sample import Sample
from consist.nets.search import Groups, Search, Supports
from consist.nets.separate import Separation, separate
from consist.nets.space import Space
from consist.nets.survey import survey


class ConflictEngine:
    def __init__(self, sample: Sample, sought: HypothesisClass, job: Job) -> None:
        self.space, self.job = Space(sample, sought.dual), job
        self.conflicts: list[Conflict] = []  # exact, and valid at every k

    def decide(self, k: int) -> Steps[Net | Conflicts]:
        space = self.space
        k = min(k, len(space.cut))
        if k <= 1 or not len(space.kept):
            yield 300 + min(len(space.sample), 2000) * space.size**2 / 1000
            found = separate(space, space.cut)
            return space.net([found]) if isinstance(found, Unit) else Conflicts.single(found)
        seeds = [row for conflict in self.conflicts[-20:] for row in conflict.rows + conflict.opposed]
        for proposing in (survey(space, k, self.job), Search(space, k).run(seeds)):
            proposal = yield from proposing
            outcome: Net | Conflicts | None = None
            if isinstance(proposal, Groups):
                outcome = self.realise(proposal)
            elif proposal is not None:
                outcome = yield from self._confirm(proposal)
            if outcome is not None:
                return outcome
        exact = yield from colour_lazily(Separation(space), self.conflicts, len(space.sample), k, (), self.job)
        return exact if isinstance(exact, Conflicts) else space.net(exact)

    def realise(self, proposal: Groups) -> Net | None:
        """The net with one exact unit a group, if there is one."""
        found = [separate(self.space, group, proposal.hint) for group in proposal.groups]
        self.conflicts += [conflict for conflict in found if isinstance(conflict, Conflict)]
        units = [unit for unit in found if isinstance(unit, Unit)]
        return self.space.net(units) if len(units) == len(found) else None

    def _confirm(self, proposal: Supports) -> Steps[Conflicts | None]:
        """A conflict among fewer rows than were proposed only makes the refutation's clauses stronger."""
        space, exact = self.space, []
        for number, rows in enumerate(proposal.supports):
            found = space.conflict(rows) or separate(space, np.array(rows)[space.is_cut[rows]], np.array(rows))
            if isinstance(found, Conflict):
                exact.append(found)
            if number % 20 == 19:
                yield 20 * (20 + len(rows) ** 2 / 3)
        self.conflicts += exact
        if lone := [conflict for conflict in exact if len(conflict.rows) == 1]:
            return Conflicts.single(lone[0])
        if len(exact) < len(proposal.supports) or proposal.refutation is None:
            return None
        return Conflicts(tuple(exact), proposal.refutation)
