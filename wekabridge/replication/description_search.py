"""The search for a run that describes data: clusters, rules or selected attributes. WEKA prints it again in full."""

from collections.abc import Iterator
from dataclasses import replace

from wekabridge.evaluation.splits import Resampling
from wekabridge.jvm import runtime
from wekabridge.jvm.java import describe
from wekabridge.legacy.output.buffer import tidy_lines
from wekabridge.legacy.output.findings import tables
from wekabridge.legacy.output.run_claims import line_claims, result_lines
from wekabridge.replication.chance import chance_of_text
from wekabridge.replication.matching import plain_text, text_agreement
from wekabridge.replication.plan import Plan
from wekabridge.replication.search import Attempt, Models, Search


class DescriptionSearch(Search):
    @property
    def has_results(self) -> bool:
        return bool(self._figures) or (not self.run.partial and bool(self.run.description))

    @property
    def _figures(self) -> list[str]:
        return [claim.text for _, text in result_lines(self.run.description) for claim in line_claims(text)]

    def chance(self, attempt: Attempt) -> float:
        return chance_of_text(attempt.models[0])

    def compared(self, attempt: Attempt) -> list[str]:
        return [f"{len(attempt.models[0])} lines with {len(self._figures)} figures"]

    def nearest(self) -> Attempt | None:
        return min(self.attempts, key=lambda attempt: len(attempt.figures), default=None)

    def _resamplings(self, plan: Plan) -> Iterator[Resampling]:
        """The Cluster panel always splits with seed 1, and a selection prints its seed."""
        if self.run.task == "clustering" and plan.resampling.method == "folds":
            yield from super()._resamplings(plan)
        else:
            yield replace(plan.resampling, seed=1 if self.run.setup.seed is None else self.run.setup.seed)

    def _attempt(self, plan: Plan, resampling: Resampling, models: Models) -> Attempt:
        saved = result_lines(self.run.description)
        fresh = result_lines(tidy_lines(self._printed(plan, resampling).split("\n")))
        texts = [text for _, text in saved], [text for _, text in fresh]
        outcome = "\n".join(texts[1]).encode()
        return Attempt(plan, resampling, None, text_agreement(saved, texts[1]), [], texts, outcome)

    def _printed(self, plan: Plan, resampling: Resampling) -> str:
        run, data, timeout = self.run, plan.data.encode(), self.limits.timeout
        data = replace(data, relation=run.setup.relation or data.relation)
        data = replace(data, class_index=-1) if plan.is_classless else data
        if run.task == "association":
            return runtime.call_within(timeout, describe.rules, plan.scheme, data)
        if run.task == "selection":
            assert plan.search is not None
            schemes, is_explorer = (plan.scheme, plan.search.runnable.scheme), bool(run.setup.mode)
            return runtime.call_within(timeout, describe.selection, *schemes, data, resampling, is_explorer)
        unused = set(map(plain_text, run.setup.ignored))
        names = [plain_text(attribute.name) for attribute in data.attributes]
        if not run.setup.attributes:  # then a table of centroids still shows which attributes were used
            shown = set(map(plain_text, next(iter(tables(run).get("centroids", [])), {}))) - {"cluster"}
            unused = set(names) - shown if shown and shown <= set(names) and not run.partial else unused
        ignored = [at for at, name in enumerate(names) if name in unused and at != data.class_index]
        shows_training = any("stats for training data" in text for _, text in run.description)
        how = plan.test_rows, ignored, resampling, plan.is_row_by_row, shows_training
        return runtime.call_within(timeout, describe.clusters, plan.scheme, data, *how)
