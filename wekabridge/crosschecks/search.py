"""Which of the proposed changes bring a port closer to WEKA, and in which order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wekabridge.crosschecks.proposal import LEARNER, Proposal
from wekabridge.crosschecks.seed_variance import ImprovementTest
from wekabridge.crosschecks.trials import PortTrials
from wekabridge.evaluation.predictions import Predictions


@dataclass(frozen=True, eq=False)
class Repair:
    """Changes that were run together, and the port's predictions before and after them."""

    proposals: tuple[Proposal, ...]
    before: Predictions
    after: Predictions
    helps_alone: bool
    """False if it is needed in the end, but brings the port no closer until the later ones are made too."""


@dataclass(frozen=True, eq=False)
class RepairSearch:
    """All changes are made at once, and each that is not needed is taken back.

    That finds settings that act only together, such as a kernel and its scaling, which no single trial would show.
    """

    trials: PortTrials
    yardstick: ImprovementTest
    start: Predictions
    is_done: Callable[[Predictions], bool]

    def repairs(self, proposals: Sequence[Proposal]) -> list[Repair]:
        self.trials.runs[frozenset()] = self.start
        small = [proposal for proposal in proposals if not proposal.is_last_resort]
        kept = self._best_of([proposal for proposal in small if proposal.slot != LEARNER])
        if any(proposal.slot == LEARNER for proposal in small) and not self._is_done_with(kept):
            # Another class of learner changes what every other step is good for, so it gets a search of its own.
            other = self._best_of(small)
            kept = other if other and self._is_closer(other, kept) else kept
        ordered = self._extended(self._ordered(kept), [p for p in proposals if p.is_last_resort])
        return self._as_repairs(ordered)

    def _best_of(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        kept = self._needed(self._all_that_run(proposals))
        extended = self._extended(kept, proposals)
        return kept if extended == kept else self._needed(extended) or extended

    def _is_done_with(self, proposals: Sequence[Proposal]) -> bool:
        made = self.trials.run(proposals)
        return made is None or self.is_done(made)

    def _is_closer(self, after: Sequence[Proposal], before: Sequence[Proposal]) -> bool:
        """Changes without which the port does not run are needed."""
        made = self.trials.run(after)
        if made is None:
            return False
        earlier = self.trials.run(before)
        return earlier is None or self.yardstick.is_closer(made, earlier)

    def _all_that_run(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        firsts = [p for at, p in enumerate(proposals) if all(p.slot != other.slot for other in proposals[:at])]
        if self.trials.run(firsts) is not None:
            return firsts
        chosen: list[Proposal] = []
        for proposal in proposals:
            if all(proposal.slot != other.slot for other in chosen) and self.trials.works([*chosen, proposal]):
                chosen.append(proposal)
        return chosen

    def _needed(self, proposals: list[Proposal]) -> list[Proposal]:
        kept = proposals
        # The second pass takes back a change that only made up for another which has gone since.
        for _ in range(2):
            for proposal in kept:
                others = [other for other in kept if other is not proposal]
                if not self._is_closer(kept, others):
                    kept = others
        return kept if kept and self._is_closer(kept, []) else []

    def _extended(self, kept: list[Proposal], proposals: Sequence[Proposal]) -> list[Proposal]:
        """Add each change that helps now. It may have been judged beside a harmful one before."""
        for proposal in proposals:
            if self._is_done_with(kept):
                break
            is_free = all(proposal.slot != other.slot for other in kept)
            if is_free and self._is_closer([*kept, proposal], kept):
                kept = [*kept, proposal]
        return kept

    def _ordered(self, kept: list[Proposal]) -> list[Proposal]:
        """At each point, the change that brings the port closest comes next."""
        ordered: list[Proposal] = []

        def distance(proposal: Proposal) -> float:
            made = self.trials.run([*ordered, proposal])
            return float("inf") if made is None else self.yardstick.distance(made)

        while left := [proposal for proposal in kept if proposal not in ordered]:
            ordered.append(min(left, key=distance))
        return ordered

    def _as_repairs(self, ordered: list[Proposal]) -> list[Repair]:
        """A change that could not be run without the next one shares a step with it."""
        repairs, before, start = [], self.start, 0
        for end in range(1, len(ordered) + 1):
            if (after := self.trials.run(ordered[:end])) is not None:
                helps = self.yardstick.is_closer(after, before)
                repairs.append(Repair(tuple(ordered[start:end]), before, after, helps))
                before, start = after, end
        return repairs
