"""The changes to a port's preparation that are worth a trial. Its steps are matched with WEKA's by their roles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler

from wekabridge.algorithms.equivalents.description import PipelineStep
from wekabridge.crosschecks import wording
from wekabridge.crosschecks.edits import BeforeLearner, Edit, InFront, Set, SetBranch, are_equal, source_of
from wekabridge.crosschecks.learner_proposals import scheme_of, stock_form
from wekabridge.crosschecks.precision import blurred_columns, uses_32_bits
from wekabridge.crosschecks.proposal import Proposal
from wekabridge.crosschecks.target import Target, as_transformer, filter_role, filters_and_learner, role_of
from wekabridge.crosschecks.wording import Change
from wekabridge.data.dataset import Dataset
from wekabridge.estimators.pipeline_parts import PipelineLayout, PipelinePart, branch_columns, parameters_of
from wekabridge.estimators.pipeline_stages import stages, taken_apart
from wekabridge.utils.text import join_names

_KINDS = {"indicators": "encoding"}
"""The kind of a cause has the name of the step's role, except for these."""
_FORM_OF_OUTPUT = ("encode", "sparse_output", "copy", "random_state", "dtype")


@dataclass(frozen=True, eq=False)
class PreparationProposer:
    """A port's steps beside WEKA's."""

    layout: PipelineLayout
    target: Target
    data: Dataset

    def proposals(self) -> Iterator[Proposal]:
        yield from self._dropped_columns()
        for part in self.layout.transformers:
            yield from self._for_step(part)
        yield from self._missing_steps()
        if uses_32_bits(self.layout.learner.estimator) and (blurred := list(blurred_columns(self.data.X))):
            yield from self._centred(blurred)

    @cached_property
    def _wanted(self) -> dict[str, PipelineStep]:
        """The equivalent's steps by role. A port that ends in WEKA's own learner needs none of them."""
        equivalent = self.target.equivalent or self.target.learner_equivalent
        if equivalent is None or scheme_of(self.layout.learner.estimator):
            return {}
        return {step.role: step for step in reversed(equivalent.steps[:-1])}

    @cached_property
    def _observed(self) -> dict[str, Change]:
        """What the steps do to the data, by their classes, so that a user's own transformer is understood too."""
        if self.layout.pipeline is None:
            return {}
        known = self.data.y.notna().to_numpy()
        X, y = self.data.X[known], self.data.y[known]
        before, found = pd.concat([X, X.iloc[:1]], ignore_index=True), {}
        try:
            for stage in stages(taken_apart(self.layout.pipeline.estimator)[0], X, X.iloc[:1], y):
                if len(stage.view) == len(before) and not stage.view.equals(before):
                    found[stage.step] = wording.preparation_change(stage.step, before, stage.view)
                before = stage.view
        except Exception:  # the user's step may fail on rows other than the folds'; it is then known by name only
            return found
        return found

    def _role(self, part: PipelinePart) -> str | None:
        own = next((role for role, step in self._wanted.items() if step.class_name == part.name), None)
        kind = self._seen(part).kind
        return own or role_of(part.estimator) or (kind if kind in ("imputation", "scaling") else None)

    def _seen(self, part: PipelinePart) -> Change:
        is_only_one = [other.name for other in self.layout.transformers].count(part.name) == 1
        if is_only_one and part.name in self._observed:
            return self._observed[part.name]
        role = role_of(part.estimator) or "values"
        return Change(_KINDS.get(role, role), f"{part.name} changes {join_names(part.columns, 4) or 'the data'}")

    def _is_nominal(self, columns: tuple[str, ...]) -> bool:
        return bool(columns) and all(isinstance(self.data.X[name].dtype, pd.CategoricalDtype) for name in columns)

    def _for_step(self, part: PipelinePart) -> Iterator[Proposal]:
        role = self._role(part) or ""
        step = self._wanted.get(role)
        if role == "reading":
            return
        if role == "indicators" and not scheme_of(self.layout.learner.estimator):
            yield from self._encoder(part)
        elif role == "imputation" and step:
            yield from self._imputer(part, step)
        elif step and role != "resampling":
            yield from self._matched(part, step, role)
        elif inner := self.target.filter_for(role):
            if scheme_of(part.estimator) is None or role != "resampling":
                yield from self._replaced(part, role, as_transformer(inner), f"the filter {inner.short_name}")
        else:
            seen = wording.resampling_change(part.name) if role == "resampling" else self._seen(part)
            if role in ("selection", "discretisation"):
                seen = replace(seen, kind=role if role == "discretisation" else "dropped-columns")
            yield Proposal(part.path, replace(seen, remedy="Remove this step."), (Set(part.path, "passthrough"),))

    def _encoder(self, part: PipelinePart) -> Iterator[Proposal]:
        encoder = part.estimator
        if isinstance(encoder, OneHotEncoder) and encoder.drop != "if_binary":
            what = (
                f"OneHotEncoder has drop={encoder.drop!r}, where WEKA counts a pair of labels once and all others each"
            )
            change = Change("encoding", what, "Set drop='if_binary'.")
            yield Proposal(part.path, change, (Set(part.key("drop"), "if_binary"),))
        elif role_of(encoder) and not isinstance(encoder, OneHotEncoder) and scheme_of(encoder) is None:
            codes = "ordinal numbers" if isinstance(encoder, OrdinalEncoder) else "numbers"
            names = join_names([name for name in part.columns if self._is_nominal((name,))], 4)
            what = f"{part.name} turns the labels of {names} into {codes}, but to WEKA they have no order"
            indicators = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
            yield Proposal(part.path, Change("encoding", what, "Use indicators."), (Set(part.path, indicators),))

    def _imputer(self, part: PipelinePart, step: PipelineStep) -> Iterator[Proposal]:
        strategies = ["most_frequent"] if self._is_nominal(part.columns) else ["mean"]
        if part.name == step.class_name:
            return
        if not isinstance(part.estimator, SimpleImputer):
            for right in (SimpleImputer(strategy=strategies[0]), step.bare()):
                yield from self._replaced(part, "imputation", right, "the mean, or the commonest label")
            return
        for name, value in (("strategy", strategies[0]), ("add_indicator", False)):
            if (given := getattr(part.estimator, name)) != value:
                what = f"SimpleImputer has {name}={given!r}, where WEKA fills in just the mean or the commonest label"
                change = Change("imputation", what, f"Set {name}={value!r}.")
                yield Proposal(part.key(name), change, (Set(part.key(name), value),))

    def _matched(self, part: PipelinePart, step: PipelineStep, role: str) -> Iterator[Proposal]:
        forms = {type(form).__name__: form for form in (stock_form(step), step.bare())}
        if part.name not in forms:
            yield from self._replaced(part, role, stock_form(step), step.stands_for)
            return
        given, reasons = parameters_of(part.estimator), {s.name: s.stands_for for s in step.settings}
        for name, value in parameters_of(forms[part.name]).items():
            if name in given and name not in _FORM_OF_OUTPUT and not are_equal(given[name], value):
                own, text = source_of(given[name], set()), source_of(value, set())
                reason = reasons.get(name, step.stands_for)
                what = f"{part.name} has {name}={own}, where WEKA's behaviour is {name}={text} ({reason})"
                yield Proposal(part.key(name), Change(role, what, f"Set {name}={text}."), (Set(part.key(name), value),))
        if part.name != step.class_name:
            for proposal in self._replaced(part, role, step.bare(), step.stands_for):
                yield replace(proposal, is_last_resort=True)

    def _replaced(self, part: PipelinePart, role: str, right: Any, reason: str) -> Iterator[Proposal]:
        what = f"The port's {role} is {part.name}, which is not WEKA's ({reason})"
        change = Change(_KINDS.get(role, role), what, f"Use {source_of(right, set())}.")
        if isinstance(part.estimator, KBinsDiscretizer) and not isinstance(right, KBinsDiscretizer):
            # The next step expects the bins in the form that it gets now.
            codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1)
            is_ordinal = part.estimator.encode == "ordinal"
            right = make_pipeline(right, codes if is_ordinal else OneHotEncoder(handle_unknown="ignore"))
        yield Proposal(part.path, change, (Set(part.path, right),))

    def _missing_steps(self) -> Iterator[Proposal]:
        present = {self._role(part) for part in self.layout.transformers}
        if scheme := scheme_of(self.layout.learner.estimator):
            present |= {filter_role(inner.name) or inner.short_name for inner in filters_and_learner(scheme)[0]}
        for role in ("selection", "discretisation", "scaling"):
            if role not in present and (step := self._wanted.get(role)):
                added = step.bare()
                what = f"The port has no {role}, but WEKA has ({step.stands_for})"
                change = Change(role, what, f"Add {source_of(added, set())}.")
                for edits in (*self._before_learner(role, added), (InFront(step.estimator()),)):
                    yield Proposal(role, change, edits)
        for inner in reversed(self.target.filters):
            role = filter_role(inner.name) or inner.short_name
            if role not in present:
                what = f"WEKA applies {inner.short_name} inside each training fold, but the port has no such step"
                change = Change(_KINDS.get(role, filter_role(inner.name) or "filter"), what, "Add it to the pipeline.")
                yield Proposal(role, change, (InFront(as_transformer(inner)),))

    def _before_learner(self, role: str, step: Any) -> Iterator[tuple[Edit, ...]]:
        """The ways to add a step there. It may need its input to be dense."""
        pipeline = self.layout.pipeline
        if pipeline is None:
            yield (InFront(step),)
            return
        added = BeforeLearner(pipeline.path, f"weka_{role}", step)
        yield (added,)
        encoders = [part for part in self.layout.transformers if getattr(part.estimator, "sparse_output", False)]
        if encoders:
            yield added, *(Set(part.key("sparse_output"), False) for part in encoders)

    def _centred(self, blurred: list[str]) -> Iterator[Proposal]:
        remedy = "Subtract each column's mean while the numbers still have 64 bits."
        change = replace(wording.precision_change(blurred), remedy=remedy)
        for edits in self._before_learner("precision", StandardScaler(with_std=False)):
            yield Proposal("precision", change, edits)

    def _dropped_columns(self) -> Iterator[Proposal]:
        """A column that no branch takes joins the first branch with columns of its kind, or else passes through."""
        for part in self.layout.branchings[:1]:
            X, transformers = self.data.X[list(part.columns)], part.estimator.transformers
            taken = [branch_columns(columns, X) for _, _, columns in transformers]
            used = {at: names for at, names in enumerate(taken) if transformers[at][1] != "drop"}
            lost = [name for name in X if not any(name in names for names in used.values())]
            if part.estimator.remainder != "drop":
                lost = [name for name in lost if any(name in names for names in taken)]
            if not lost or not all(taken):
                continue
            homes: dict[int | None, list[str]] = {}
            for name in lost:
                alike = (at for at, names in used.items() if self._is_nominal(names) == self._is_nominal((name,)))
                homes.setdefault(next(alike, None), []).append(name)
            edits: list[Edit] = [SetBranch(part.path, at, [*used[at], *homes[at]]) for at in used if at in homes]
            if None in homes:
                dropping = [part.key(name) for name, step, _ in transformers if step == "drop"]
                edits += [Set(key, "passthrough") for key in dropping or [part.key("remainder")]]
            what = f"ColumnTransformer drops {join_names(lost, 4)}"
            change = Change("dropped-columns", what, "Pass these columns on to the learner.")
            yield Proposal("dropped", change, tuple(edits))
