"""The steps from the port's result on WEKA's rows and folds to the figure that its own script prints."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wekabridge.crosschecks import wording
from wekabridge.crosschecks.pair import NOISE, Pair
from wekabridge.crosschecks.samplers import Move
from wekabridge.crosschecks.scoring import Averaging, on_other_folds
from wekabridge.crosschecks.step import Step
from wekabridge.crosschecks.wording import Change
from wekabridge.evaluation.predictions import Predictions


@dataclass(eq=False)
class OwnScore:
    pair: Pair
    goal: float
    """WEKA's figure."""
    value: float
    steps: list[Step] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    """For the steps whose undoing brings the figure closer to WEKA's."""

    def follow(self, made: Predictions, move: Move | None, splitter: Any, averaging: Averaging) -> None:
        pair, problem = self.pair, self.pair.port_problem
        if move:
            problem = move.own_problem
            made = pair.predict(pair.port, 4, problem)
            self._add(move.change, pair.value(made), "")
        if splitter is not None:
            other = pair.predict(pair.port, 4, on_other_folds(problem, splitter))
            if not np.array_equal(other.row, made.row) or pair.differ(other, made):
                self._add(*self._folds_change(splitter, pair.value(other)))
            made = other
        forms = (
            (wording.FOLD_MEAN, replace(averaging, macro=False), "# Score all the rows of cross_val_predict at once."),
            (wording.MACRO, averaging, 'average = "weighted"'),
        )
        for change, form, code in forms:
            after = form.value(pair.measure, made, pair.problem.cost)
            if form != Averaging() and not math.isclose(after, self.value, abs_tol=NOISE) and not math.isnan(after):
                self._add(change, after, code)

    def _folds_change(self, splitter: Any, after: float) -> tuple[Change, float, str]:
        change, resampling = wording.folds_change(splitter), self.pair.problem.resampling
        if resampling.method != "folds" or resampling.repeats != 1:
            return replace(change, remedy="Score it on WEKA's splits, as `compare` does."), after, ""
        return (
            change,
            after,
            f"from wekabridge import WekaKFold\ncv = WekaKFold({resampling.folds}, seed={resampling.seed})",
        )

    def _add(self, change: Change, after: float, code: str) -> None:
        helps = abs(self.value - self.goal) < abs(after - self.goal)
        self.steps.append(Step(change.kind, change.what, change.remedy * helps, after, after - self.value, None))
        self.code += [code] if code and helps else []
        self.value = after
