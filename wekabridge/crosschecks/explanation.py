"""`Explanation`: the steps from WEKA's predictions to the port's, and the changes that bring the port closer.

The port is first changed towards WEKA, as far as that helps. For what is left, WEKA's learner is run on the data as
the changed port prepares it. What remains then is the learner itself, or chance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from wekabridge.crosschecks import wording
from wekabridge.crosschecks.edits import Set, code_of
from wekabridge.crosschecks.experiments import unswapped, weka_experiments
from wekabridge.crosschecks.learner_proposals import learner_proposals
from wekabridge.crosschecks.native import native_estimator
from wekabridge.crosschecks.pair import PARTS, Pair
from wekabridge.crosschecks.preparation_proposals import PreparationProposer
from wekabridge.crosschecks.proposal import Proposal
from wekabridge.crosschecks.search import Repair, RepairSearch
from wekabridge.crosschecks.seed_variance import ImprovementTest, SeedNoise, SeedVariance, distances, rows_apart
from wekabridge.crosschecks.step import Step
from wekabridge.crosschecks.target import Target
from wekabridge.crosschecks.trials import PortTrials
from wekabridge.crosschecks.wording import Change
from wekabridge.estimators.pipeline_parts import layout_of
from wekabridge.evaluation.predictions import Predictions, agreement
from wekabridge.experiment.predicting import part_of
from wekabridge.learners.weka import WekaLearner


@dataclass(frozen=True)
class Advice:
    """Python that changes an estimator named `model`. The changed port was run on WEKA's splits."""

    code: str
    agreement: float
    """With the reference, after the changes."""


@dataclass(frozen=True)
class Explanation:
    steps: list[Step] = field(default_factory=list)
    floor: SeedVariance = field(default_factory=SeedVariance)
    changes: Advice | None = None
    replacement: Advice | None = None


@dataclass(frozen=True, eq=False)
class Explainer:
    pair: Pair
    target: Target
    model: Any
    """The port as an estimator, or None for a listing."""
    ours: Predictions
    theirs: Predictions

    def explanation(self) -> Explanation:
        pair, ours = self.pair, self.ours
        if not pair.differ(ours, self.theirs):
            return Explanation()
        swap = unswapped(ours, self.theirs) if ours.task == "classification" else None
        last = [self._step(swap[0], swap[1], self.theirs, self._gain(self.theirs, swap[1], ours))] if swap else []
        start = swap[1] if swap else self.theirs
        if not pair.differ(ours, start):
            return Explanation(last)

        trials = PortTrials(pair.port_problem, self.model, pair.limits, part_of(pair.progress, 2, PARTS))
        if swap:
            trials.mended = lambda made: (unswapped(ours, made) or (None, made))[1]
        goals, seeded = pair.reference_with_other_seeds(ours), trials.with_other_seeds((), start)
        floor, yardstick = SeedVariance(SeedNoise.of(goals), SeedNoise.of(seeded)), ImprovementTest.of(goals, seeded)
        repairs = self._repairs(trials, yardstick, floor, start)
        made = [proposal for repair in repairs for proposal in repair.proposals]
        best = repairs[-1].after if repairs else start
        changes = None
        if repairs:
            changes = Advice(code_of(edit for proposal in made for edit in proposal.edits), agreement(ours, best))

        first, replacement = [], None
        if pair.differ(ours, best):
            if repairs and floor.port:  # a mistake, such as too few trees, may have widened the port's own spread
                seeded = trials.with_other_seeds(made, best)
                floor = replace(floor, port=SeedNoise.of(seeded), is_port_changed=True)
            remedy, replacement = self._replacement(trials, yardstick, best)
            first = self._what_is_left(trials.changed(made), floor, goals, [best, *seeded[1:]], remedy)
        return Explanation([*first, *map(self._repair_step, reversed(repairs)), *last], floor, changes, replacement)

    def _repairs(
        self, trials: PortTrials, yardstick: ImprovementTest, floor: SeedVariance, start: Predictions
    ) -> list[Repair]:
        def is_done(made: Predictions) -> bool:
            return not self.pair.differ(self.ours, made) or SeedVariance(floor.reference).covers(self.ours, made)

        if self.model is None or is_done(start):
            return []
        data = self.pair.port_problem.train
        layout = layout_of(self.model, data.X)
        proposals: list[Proposal] = [
            *PreparationProposer(layout, self.target, data).proposals(),
            *learner_proposals(layout, self.target),
        ]
        return RepairSearch(trials, yardstick, start, is_done).repairs(proposals)

    def _repair_step(self, repair: Repair) -> Step:
        changes = [proposal.change for proposal in repair.proposals]
        remedy = " ".join(change.remedy for change in changes)
        if not repair.helps_alone:
            remedy += " It helps only together with the other changes."
        change = Change(changes[0].kind, "; ".join(change.what for change in changes), remedy)
        return self._step(change, repair.after, repair.before, self._gain(repair.before, repair.after, self.ours))

    def _what_is_left(
        self, model: Any, floor: SeedVariance, goals: Sequence[Predictions], seeded: Sequence[Predictions], remedy: str
    ) -> list[Step]:
        """The steps from WEKA to the changed port, whose runs with several seeds are `seeded`."""
        best, runs = seeded[0], [(wording.CHANCE, self.ours)]
        is_within_floor = floor.covers(self.ours, best)
        are_steps_run = bool(rows_apart(self.ours, best)) and not SeedVariance(floor.reference).covers(self.ours, best)
        if are_steps_run:
            runs += self._weka_on_the_ports_data(model)
        yardstick = ImprovementTest.of(seeded if floor.port else seeded[:1], goals)
        steps = []
        for (_, before), (change, after) in pairwise(runs):
            if self.pair.differ(before, after):
                is_cause = yardstick.is_closer(after, before) and not (is_within_floor or floor.covers(before, best))
                steps.append(
                    replace(self._step(change, before, after, self._gain(before, after, best)), is_cause=is_cause)
                )
        before = runs[-1][1]
        if self.pair.differ(before, best):
            is_chance = is_within_floor or floor.covers(before, best)
            change = wording.CHANCE if is_chance else self._learner_change(model, are_steps_run)
            if not rows_apart(before, best) and not is_chance:
                change = replace(change, what=f"{change.what}, but only in its probabilities")
            step = self._step(replace(change, remedy=remedy), before, best, self._gain(before, best, best))
            steps.append(replace(step, is_cause=not is_chance, is_remainder=True))
        return steps

    def _weka_on_the_ports_data(self, model: Any) -> Iterator[tuple[Change, Predictions]]:
        pair = self.pair
        if isinstance(pair.reference, WekaLearner) and model is not None and pair.unfiltered is None:
            progress = part_of(pair.progress, 3, PARTS)
            yield from weka_experiments(pair.problem, pair.reference, model, self.ours, pair.limits, progress)

    def _learner_change(self, model: Any, are_steps_run: bool) -> Change:
        pair, name, is_input_equal = self.pair, self.pair.port.name, False
        if model is not None:
            layout = layout_of(model, pair.port_problem.data.X)
            name = layout.learner.name
            # WEKA was not given the data from inside a search or another wrapper around a pipeline.
            is_hidden = layout.transformers and layout.pipeline and layout.pipeline.path
            is_input_equal = are_steps_run and not is_hidden and pair.unfiltered is None
        is_input_equal = is_input_equal and isinstance(pair.reference, WekaLearner)
        return wording.learner_change(name, is_input_equal, pair.are_folds_certain)

    def _replacement(
        self, trials: PortTrials, yardstick: ImprovementTest, best: Predictions
    ) -> tuple[str, Advice | None]:
        """A whole other estimator that comes closer than the changed port, and the words for it."""
        scheme, equivalent = self.target.whole, self.target.equivalent
        if scheme is None or not rows_apart(self.ours, best):
            return "", None
        candidates = {
            "the native learner": native_estimator(scheme.name, scheme.options, self.ours.task),
            "the equivalent that `wekabridge port` writes": equivalent and equivalent.estimator(),
        }
        for name, model in candidates.items():
            made = None if model is None else trials.run_instead(model)
            if made is not None and (not rows_apart(self.ours, made) or yardstick.is_closer(made, best)):
                remedy = f"With {name}, {rows_apart(self.ours, made)} rows differ."
                return remedy, Advice(code_of([Set("", model)]), agreement(self.ours, made))
        return "", None

    def _gain(self, before: Predictions, after: Predictions, goal: Predictions) -> float:
        """How much nearer to the goal a change leads, as a share of the whole disagreement."""
        if self.ours.task == "classification" and (whole := rows_apart(self.ours, self.theirs)):
            return (rows_apart(before, goal) - rows_apart(after, goal)) / whole
        distance = distances(self.ours, self.theirs).sum()
        return float((distances(before, goal) - distances(after, goal)).sum() / distance) if distance else 0.0

    def _step(self, change: Change, before: Predictions, after: Predictions, share: float) -> Step:
        """`before` is on WEKA's side of it."""
        value = self.pair.value(after)
        gap = value - self.pair.value(before)
        return Step(change.kind, change.what, change.remedy, value, gap, rows_apart(before, after), share)
