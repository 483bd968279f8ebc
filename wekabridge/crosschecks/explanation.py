"""`Explanation`: the steps from WEKA's predictions to the port's, and the changes that bring the port closer.

The port is first changed towards WEKA, as far as that helps. For what is left, WEKA's learner is run on the data as
the changed port prepares it. What remains then is the learner itself, or chance.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from wekabridge.crosschecks.causes import CHANCE, Change, Step, learner_change
from wekabridge.crosschecks.edits import SetParameter, code_of
from wekabridge.crosschecks.experiments import Experiment, weka_experiments, with_classes_unswapped
from wekabridge.crosschecks.learner_proposals import learner_proposals
from wekabridge.crosschecks.pair import Pair, Phase
from wekabridge.crosschecks.preparation_proposals import PreparationProposer
from wekabridge.crosschecks.reference import ReferencePipeline, native_estimator
from wekabridge.crosschecks.search import PortTrials, Repair, RepairSearch
from wekabridge.crosschecks.seed_variance import ImprovementTest, SeedNoise, SeedVariance, distances, rows_apart
from wekabridge.estimators.pipelines import layout_of
from wekabridge.evaluation.predictions import Predictions, agreement
from wekabridge.learners.weka import WekaLearner


@dataclass(frozen=True)
class Advice:
    """Python that changes an estimator named `model`. The changed port was run on WEKA's splits."""

    code: str
    agreement: float
    """The agreement with the reference, after the changes."""


@dataclass(frozen=True)
class Explanation:
    steps: list[Step] = field(default_factory=list)
    variance: SeedVariance = field(default_factory=SeedVariance)
    changes: Advice | None = None
    replacement: Advice | None = None


@dataclass(frozen=True, eq=False)
class Explainer:
    pair: Pair
    weka: ReferencePipeline
    model: Any
    """The port as an estimator, or None for a listing."""
    reference_run: Predictions
    port_run: Predictions

    def explanation(self) -> Explanation:
        """Return the explanation. Swapped classes are undone first, so theirs is the last step towards the port."""
        if not self.pair.differ(self.reference_run, self.port_run):
            return Explanation()
        swap = None
        if self.reference_run.task == "classification":
            swap = with_classes_unswapped(self.reference_run, self.port_run)
        if swap is None:
            return self._explanation_from(self.port_run, None)
        change, start = swap
        step = self._step(change, start, self.port_run, self._gain(self.port_run, start, self.reference_run))
        if not self.pair.differ(self.reference_run, start):
            return Explanation([step])
        rest = self._explanation_from(start, self._unswapped)
        return replace(rest, steps=[*rest.steps, step])

    def _unswapped(self, run: Predictions) -> Predictions:
        swap = with_classes_unswapped(self.reference_run, run)
        return run if swap is None else swap[1]

    def _explanation_from(
        self, start: Predictions, correction: Callable[[Predictions], Predictions] | None
    ) -> Explanation:
        """Explain the gap between the reference and `start`, which is the port's run after `correction`."""
        pair = self.pair
        progress = pair.progress_in(Phase.TRIALS)
        trials = PortTrials(pair.port_problem, self.model, pair.limits, progress, correction=correction)
        reference_runs = pair.reference_with_other_seeds(self.reference_run)
        port_runs = trials.with_other_seeds((), start)
        variance = SeedVariance(SeedNoise.of(reference_runs), SeedNoise.of(port_runs))
        improvement = ImprovementTest.of(reference_runs, port_runs)

        repairs = self._repairs(trials, improvement, variance, start)
        repair_steps = [self._repair_step(repair) for repair in reversed(repairs)]
        accepted = [proposal for repair in repairs for proposal in repair.proposals]
        best, changes = start, None
        if repairs:
            best = repairs[-1].after
            code = code_of(edit for proposal in accepted for edit in proposal.edits)
            changes = Advice(code, agreement(self.reference_run, best))
        if not pair.differ(self.reference_run, best):
            return Explanation(repair_steps, variance, changes)

        if repairs and variance.port:  # a mistake, such as too few trees, may have widened the port's own spread
            port_runs = trials.with_other_seeds(accepted, best)
            variance = replace(variance, port=SeedNoise.of(port_runs), is_port_changed=True)
        remedy, replacement = self._replacement(trials, improvement, best)
        left = self._what_is_left(trials.changed(accepted), variance, reference_runs, [best, *port_runs[1:]], remedy)
        return Explanation([*left, *repair_steps], variance, changes, replacement)

    def _repairs(
        self, trials: PortTrials, improvement: ImprovementTest, variance: SeedVariance, start: Predictions
    ) -> list[Repair]:
        """Search for the changes that bring the port closer, until it lies within the reference's own spread."""

        def is_done(run: Predictions) -> bool:
            return not self.pair.differ(self.reference_run, run) or variance.reference_covers(self.reference_run, run)

        if self.model is None or is_done(start):
            return []
        data = self.pair.port_problem.train
        layout = layout_of(self.model, data.X)
        proposals = [*PreparationProposer(layout, self.weka, data).proposals(), *learner_proposals(layout, self.weka)]
        return RepairSearch(trials, improvement, start, is_done).repairs(proposals)

    def _repair_step(self, repair: Repair) -> Step:
        changes = [proposal.change for proposal in repair.proposals]
        remedy = " ".join(change.remedy for change in changes)
        if not repair.helps_alone:
            remedy += " It helps only together with the other changes."
        change = Change(changes[0].kind, "; ".join(change.what for change in changes), remedy)
        return self._step(
            change, repair.after, repair.before, self._gain(repair.before, repair.after, self.reference_run)
        )

    def _what_is_left(
        self,
        model: Any,
        variance: SeedVariance,
        reference_runs: Sequence[Predictions],
        port_runs: Sequence[Predictions],
        remedy: str,
    ) -> list[Step]:
        """Return the steps from WEKA to the changed port: one for each experiment, and then the remainder."""
        before, best = self.reference_run, port_runs[0]
        is_all_chance = variance.covers(before, best)
        needs_experiments = rows_apart(before, best) > 0 and not variance.reference_covers(before, best)
        experiments = list(self._weka_on_the_ports_data(model)) if needs_experiments else []
        # Here WEKA is what changes, and the port is the goal.
        improvement = ImprovementTest.of(port_runs if variance.port else [best], reference_runs)

        def is_chance_from(run: Predictions) -> bool:
            return is_all_chance or variance.covers(run, best)

        steps = []
        for change, after in experiments:
            if self.pair.differ(before, after):
                step = self._step(change, before, after, self._gain(before, after, best))
                is_cause = improvement.is_closer(after, before) and not is_chance_from(before)
                steps.append(replace(step, is_cause=is_cause))
            before = after
        if not self.pair.differ(before, best):
            return steps

        is_chance = is_chance_from(before)
        if is_chance:
            change = CHANCE
        else:
            change = self._learner_change(model, needs_experiments)
            if not rows_apart(before, best):
                change = replace(change, what=f"{change.what}, but only in its probabilities")
        step = self._step(replace(change, remedy=remedy), before, best, self._gain(before, best, best))
        return [*steps, replace(step, is_cause=not is_chance, is_remainder=True)]

    def _weka_on_the_ports_data(self, model: Any) -> Iterator[Experiment]:
        pair = self.pair
        if isinstance(pair.reference, WekaLearner) and model is not None and pair.unfiltered is None:
            progress = pair.progress_in(Phase.WEKA_EXPERIMENTS)
            yield from weka_experiments(pair.problem, pair.reference, model, self.reference_run, pair.limits, progress)

    def _learner_change(self, model: Any, were_experiments_run: bool) -> Change:
        """Put the remainder down to the learner, and say whether WEKA's was run on the same input."""
        pair = self.pair
        if model is None:
            return learner_change(pair.port.name, False, pair.are_folds_certain)
        layout = layout_of(model, pair.port_problem.data.X)
        # WEKA is not given the data from inside a search or another wrapper around a pipeline.
        is_preparation_hidden = bool(layout.transformers and layout.pipeline and layout.pipeline.path)
        is_input_equal = (
            were_experiments_run
            and isinstance(pair.reference, WekaLearner)
            and pair.unfiltered is None
            and not is_preparation_hidden
        )
        return learner_change(layout.learner.name, is_input_equal, pair.are_folds_certain)

    def _replacement(
        self, trials: PortTrials, improvement: ImprovementTest, best: Predictions
    ) -> tuple[str, Advice | None]:
        """Return the remedy and the code for a whole other estimator, if one comes closer than the changed port."""
        scheme, equivalent = self.weka.whole, self.weka.equivalent
        if scheme is None or not rows_apart(self.reference_run, best):
            return "", None
        candidates = {
            "the native learner": native_estimator(scheme.name, scheme.options, self.reference_run.task),
            "the equivalent that `wekabridge port` writes": equivalent.estimator() if equivalent else None,
        }
        for name, model in candidates.items():
            run = None if model is None else trials.run_instead(model)
            if run is None:
                continue
            rows = rows_apart(self.reference_run, run)
            if not rows or improvement.is_closer(run, best):
                advice = Advice(code_of([SetParameter("", model)]), agreement(self.reference_run, run))
                return f"With {name}, {rows} rows differ.", advice
        return "", None

    def _gain(self, before: Predictions, after: Predictions, goal: Predictions) -> float:
        """Return how much nearer to the goal a change leads, as a share of the whole disagreement."""
        if self.reference_run.task == "classification" and (whole := rows_apart(self.reference_run, self.port_run)):
            return (rows_apart(before, goal) - rows_apart(after, goal)) / whole
        distance = distances(self.reference_run, self.port_run).sum()
        return float((distances(before, goal) - distances(after, goal)).sum() / distance) if distance else 0.0

    def _step(self, change: Change, before: Predictions, after: Predictions, share: float) -> Step:
        """Return a change with its measured effect. `before` is the run on WEKA's side of it."""
        value = self.pair.value(after)
        gap = value - self.pair.value(before)
        return Step(change.kind, change.what, change.remedy, value, gap, rows_apart(before, after), share)
