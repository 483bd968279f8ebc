"""The search for one scheme's results in an Experimenter file, which are compared fold by fold."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from wekabridge.errors import DataError
from wekabridge.evaluation.claims import judge
from wekabridge.evaluation.measures import Evidence
from wekabridge.evaluation.splits import Resampling, Splits
from wekabridge.jvm import runtime
from wekabridge.jvm.java import reprint
from wekabridge.legacy.output.figures import recomputed
from wekabridge.legacy.output.run_claims import FOLD_KEYS, fold_claims
from wekabridge.replication.chance import chance_of_text
from wekabridge.replication.matching import Agreement, Difference
from wekabridge.replication.plan import Plan
from wekabridge.replication.search import Attempt, Models, Search, predictions_of
from wekabridge.utils.rounding import trimmed

_ORDERS: tuple[Literal["stratified", "preserved"], ...] = ("stratified", "preserved")
_PERCENTAGES = 6


class ExperimentSearch(Search):
    @property
    def has_results(self) -> bool:
        return True

    def chance(self, attempt: Attempt) -> float:
        return chance_of_text([claim.text for claim in fold_claims(self.run).values()])

    def compared(self, attempt: Attempt) -> list[str]:
        return [f"{len(fold_claims(self.run))} figures of {len(self.run.places['repeat'])} results"]

    def nearest(self) -> Attempt | None:
        return min(self.attempts, key=lambda attempt: len(attempt.figures), default=None)

    def _resamplings(self, plan: Plan) -> Iterator[Resampling]:
        """Those that give the listed numbers of training rows. The file does not name the percentage of a split."""
        ways, trained = [plan.resampling], self.run.places["train"]
        if plan.resampling.method == "split":
            share = 100 * float(trained.mean()) / len(plan.data)
            nearest = sorted(range(1, 100), key=lambda percent: (percent != 66, abs(percent - share)))[:_PERCENTAGES]
            percents = [self.given.split] if self.given.split else [*nearest, min(max(round(share, 1), 1), 99.9)]
            ways = [Resampling("split", percent=p, order=o) for p in dict.fromkeys(percents) for o in _ORDERS]
        fitting = [way for way in ways if np.allclose(self._sizes(plan, way), trained, rtol=0, atol=1e-4)]
        if not fitting:
            raise DataError(
                f"its results are for about {self.run.setup.rows} rows, and no split of the data's {len(plan.data)} "
                "has their sizes. Give the data that it was run on."
            )
        yield from (replace(way, seed=int(self.run.places["repeat"].min())) for way in fitting)

    def _sizes(self, plan: Plan, resampling: Resampling) -> list[float]:
        try:
            groups = self._splits_of_results(plan, resampling)
        except DataError:  # one side of the split would be empty
            return [math.nan]
        return [sum(len(split.train) for split in group) / max(len(group), 1) for group in groups]

    def _splits_of_results(self, plan: Plan, resampling: Resampling) -> list[Splits]:
        """For each result in the file, its one split, or the folds that it is the mean of. Its run is the seed."""
        places = self.run.places
        by_seed = {
            seed: self._splits(plan, replace(resampling, seed=int(seed), repeats=1)) for seed in set(places["repeat"])
        }
        return [
            by_seed[seed] if self.run.is_averaged else by_seed[seed][int(fold) - 1 : int(fold)]
            for seed, fold in zip(places["repeat"], places["fold"], strict=True)
        ]

    def _attempt(self, plan: Plan, resampling: Resampling, models: Models) -> Attempt:
        groups = self._splits_of_results(plan, resampling)
        splits = tuple(split for group in groups for split in group)
        answers = runtime.call_within(self.limits.timeout, reprint.probabilities, *self._arguments(plan, splits))
        each = (Evidence.of(predictions_of(plan.data, (s,), answer)) for s, answer in zip(splits, answers, strict=True))
        results = [[next(each) for _ in group] for group in groups]
        differences = []
        for (name, position), claim in fold_claims(self.run).items():
            values = _means(name, results[position])
            # The Experimenter's files differ by release and by format in whether they hold 0/0 as missing or as 0.
            is_undefined = math.isnan(claim.value) and any(map(math.isnan, values))
            if not is_undefined and judge(claim, exact=[0.0 if math.isnan(v) else v for v in values]) == "differs":
                differences.append(Difference(claim.what, claim.text, trimmed(values[0], claim.decimals)))
        outcome = np.concatenate(answers).tobytes()
        return Attempt(plan, resampling, None, Agreement(differences), [], models, outcome)


def _means(name: str, folds: list[Evidence]) -> list[float]:
    """The measure's mean over these folds, under each convention that a release has for it."""
    return np.mean([recomputed(FOLD_KEYS[name], fold) or [math.nan] for fold in folds], axis=0).tolist()
