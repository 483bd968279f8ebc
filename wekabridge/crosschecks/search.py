"""Which of the proposed changes bring a port closer to WEKA, and in which order."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.svm import SVC, SVR, NuSVC, NuSVR

from wekabridge.crosschecks.causes import Change
from wekabridge.crosschecks.edits import Edit, edited
from wekabridge.crosschecks.seed_variance import OTHER_SEEDS, ImprovementTest, rows_apart
from wekabridge.errors import WekabridgeError
from wekabridge.estimators.pipelines import parameters_of
from wekabridge.evaluation.predictions import Predictions
from wekabridge.experiment.predicting import Limits, Progress, predict
from wekabridge.experiment.problem import Problem
from wekabridge.learners.user import UserLearner

LEARNER = "learner"
"""The slot of a proposal to replace the whole learner."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """One change that may bring a port closer to WEKA."""

    slot: str
    """What it is about. Proposals with the same slot are alternatives, and the first that runs is preferred."""
    change: Change
    edits: tuple[Edit, ...]
    is_last_resort: bool = False
    """It would override smaller changes, so it is tried after them."""


MAX_TRIALS = 40
_STEPS_PER_ROW = 500
"""A support vector machine on unscaled numbers may take hours. A trial that needs more steps than this is given up."""


@dataclass(eq=False)
class PortTrials:
    """Runs the port with changes: each set of them once, and at most `MAX_TRIALS` sets."""

    problem: Problem
    model: Any
    limits: Limits
    progress: Progress
    runs: dict[frozenset[Proposal], Predictions | None] = field(default_factory=dict)
    correction: Callable[[Predictions], Predictions] | None = None
    """Takes a known fault, such as swapped classes, out of every run."""

    def changed(self, proposals: Iterable[Proposal]) -> Any:
        return edited(self.model, (edit for proposal in proposals for edit in proposal.edits))

    def run(self, proposals: Sequence[Proposal]) -> Predictions | None:
        """Return the port's predictions with these changes, or None if it fails or the trials are used up."""
        key = frozenset(proposals)
        if key not in self.runs and len(self.runs) <= MAX_TRIALS:
            self.progress("Trying changes to the port", len(self.runs) / (MAX_TRIALS + 1))
            self.runs[key] = self._attempt(lambda: self.changed(proposals), self.problem)
        return self.runs.get(key)

    def works(self, proposals: Sequence[Proposal]) -> bool:
        """Return whether the port runs with these changes, on one split."""
        first = replace(self.problem, splits=self.problem.splits[:1])
        return self._attempt(lambda: self.changed(proposals), first) is not None

    def run_instead(self, model: Any) -> Predictions | None:
        """Return another estimator's predictions, or None if it fails. This does not count as a trial."""
        return self._attempt(lambda: model, self.problem)

    def with_other_seeds(self, proposals: Sequence[Proposal], first: Predictions) -> list[Predictions]:
        """Return the run `first`, and then the same with other seeds if they change anything."""
        model, runs = self.changed(proposals), [first]
        keys = [key for key in parameters_of(model, deep=True) if key.split("__")[-1] == "random_state"]
        if not keys:
            return runs
        for seed in OTHER_SEEDS:
            run = self.run_instead(model.set_params(**dict.fromkeys(keys, seed)))
            if run is None or (len(runs) == 1 and not rows_apart(first, run)):
                break
            runs.append(run)
        return runs

    def _attempt(self, make: Callable[[], Any], problem: Problem) -> Predictions | None:
        try:
            model = edited(make(), ())
        except (ImportError, ValueError, TypeError, KeyError, AttributeError):  # it does not take the edit
            return None
        most_steps = _STEPS_PER_ROW * max(len(problem.data), 1000)
        if self.limits.timeout is None:
            _limit_steps(model, most_steps)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.filterwarnings("error", rf"Solver terminated early \(max_iter={most_steps}\)")
            try:
                run = predict(problem, UserLearner("the changed port", model), self.limits)
            except WekabridgeError:
                return None
        return self.correction(run) if self.correction and problem is self.problem else run


def _limit_steps(model: Any, most: int) -> None:
    for part in [model, *parameters_of(model, deep=True).values()]:
        if isinstance(part, SVC | SVR | NuSVC | NuSVR) and part.max_iter == -1:
            part.max_iter = most


@dataclass(frozen=True, eq=False)
class Repair:
    """Changes that were run together, and the port's predictions before and after them."""

    proposals: tuple[Proposal, ...]
    before: Predictions
    after: Predictions
    helps_alone: bool
    """False if it is needed in the end, but brings the port no closer until the later ones are run too."""


@dataclass(frozen=True, eq=False)
class RepairSearch:
    """All changes are run at once, and each that is not needed is taken back.

    That finds settings that act only together, such as a kernel and its scaling, which no single trial would show.
    """

    trials: PortTrials
    improvement: ImprovementTest
    start: Predictions
    is_done: Callable[[Predictions], bool]

    def repairs(self, proposals: Sequence[Proposal]) -> list[Repair]:
        """Return the changes that bring the port closer, in the order in which to make them."""
        self.trials.runs[frozenset()] = self.start
        small = [proposal for proposal in proposals if not proposal.is_last_resort]
        kept = self._best_of([proposal for proposal in small if proposal.slot != LEARNER])
        if any(proposal.slot == LEARNER for proposal in small) and not self._is_done_with(kept):
            # Another class of learner changes what every other step is good for, so it gets a search of its own.
            other = self._best_of(small)
            if other and self._is_closer(other, kept):
                kept = other
        ordered = self._extended(self._ordered(kept), [p for p in proposals if p.is_last_resort])
        return self._as_repairs(ordered)

    def _best_of(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Return the proposals that are needed when all are made at once, and any others that then help."""
        kept = self._needed(self._all_that_run(proposals))
        extended = self._extended(kept, proposals)
        if extended == kept:
            return kept
        return self._needed(extended) or extended

    def _is_done_with(self, proposals: Sequence[Proposal]) -> bool:
        run = self.trials.run(proposals)
        return run is None or self.is_done(run)

    def _is_closer(self, after: Sequence[Proposal], before: Sequence[Proposal]) -> bool:
        """Return whether `after` brings the port closer than `before` does, or makes it run at all."""
        run = self.trials.run(after)
        if run is None:
            return False
        earlier = self.trials.run(before)
        return earlier is None or self.improvement.is_closer(run, earlier)

    def _all_that_run(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Return one proposal for each slot: the first with which the port still runs."""
        firsts = [p for at, p in enumerate(proposals) if _is_slot_free(p, proposals[:at])]
        if self.trials.run(firsts) is not None:
            return firsts
        chosen: list[Proposal] = []
        for proposal in proposals:
            if _is_slot_free(proposal, chosen) and self.trials.works([*chosen, proposal]):
                chosen.append(proposal)
        return chosen

    def _needed(self, proposals: list[Proposal]) -> list[Proposal]:
        """Take back each proposal without which the port is as close, and return the rest."""
        kept = proposals
        # The second pass takes back a change that only run up for another which has gone since.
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
            if _is_slot_free(proposal, kept) and self._is_closer([*kept, proposal], kept):
                kept = [*kept, proposal]
        return kept

    def _ordered(self, kept: list[Proposal]) -> list[Proposal]:
        """Return the proposals so that, at each point, the one that brings the port closest comes next."""
        ordered: list[Proposal] = []

        def distance(proposal: Proposal) -> float:
            run = self.trials.run([*ordered, proposal])
            return float("inf") if run is None else self.improvement.distance(run)

        while left := [proposal for proposal in kept if proposal not in ordered]:
            ordered.append(min(left, key=distance))
        return ordered

    def _as_repairs(self, ordered: list[Proposal]) -> list[Repair]:
        """Return a repair for each proposal. One that could not be run without the next shares a repair with it."""
        repairs, before, start = [], self.start, 0
        for end in range(1, len(ordered) + 1):
            if (after := self.trials.run(ordered[:end])) is not None:
                helps = self.improvement.is_closer(after, before)
                repairs.append(Repair(tuple(ordered[start:end]), before, after, helps))
                before, start = after, end
        return repairs


def _is_slot_free(proposal: Proposal, taken: Sequence[Proposal]) -> bool:
    return all(proposal.slot != other.slot for other in taken)
