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
from wekabridge.crosschecks.causes import Change, precision_change, preparation_change, resampling_change
from wekabridge.crosschecks.edits import (
    Edit,
    InsertBeforeLearner,
    PrependStep,
    SetColumns,
    SetParameter,
    are_equal,
    source_of,
)
from wekabridge.crosschecks.experiments import columns_with_lost_precision, uses_32_bits
from wekabridge.crosschecks.reference import (
    ReferencePipeline,
    as_stock_class,
    as_transformer,
    filter_role,
    filters_and_learner,
    role_of,
    scheme_of,
)
from wekabridge.crosschecks.search import Proposal
from wekabridge.data.dataset import Dataset
from wekabridge.estimators.pipelines import (
    PipelineLayout,
    PipelinePart,
    branch_columns,
    parameters_of,
    stages,
    transformers_and_learner,
)
from wekabridge.utils.text import join_names

_KINDS = {"indicators": "encoding"}
"""The kind of a cause has the name of the step's role, except for these."""
_FORM_OF_OUTPUT = ("encode", "sparse_output", "copy", "random_state", "dtype")
"""Parameters that the port may keep as they are."""


@dataclass(frozen=True, eq=False)
class PreparationProposer:
    """Sets a port's transformers beside WEKA's, and proposes a change for each difference."""

    layout: PipelineLayout
    weka: ReferencePipeline
    data: Dataset

    def proposals(self) -> Iterator[Proposal]:
        yield from self._dropped_columns()
        for part in self.layout.transformers:
            yield from self._for_step(part)
        yield from self._missing_steps()
        if uses_32_bits(self.layout.learner.estimator) and (columns := list(columns_with_lost_precision(self.data.X))):
            yield from self._centred(columns)

    @cached_property
    def _wanted(self) -> dict[str, PipelineStep]:
        """The equivalent's steps by role. A port that ends in WEKA's own learner needs none of them."""
        equivalent = self.weka.equivalent or self.weka.learner_equivalent
        if equivalent is None or scheme_of(self.layout.learner.estimator):
            return {}
        return {step.role: step for step in reversed(equivalent.steps[:-1])}

    @cached_property
    def _observed(self) -> dict[str, Change]:
        """What each step does to the data, by the name of its class, so that a user's own class is understood too."""
        if self.layout.pipeline is None:
            return {}
        known = self.data.y.notna().to_numpy()
        X, y = self.data.X[known], self.data.y[known]
        before, found = pd.concat([X, X.iloc[:1]], ignore_index=True), {}
        try:
            for stage in stages(transformers_and_learner(self.layout.pipeline.estimator)[0], X, X.iloc[:1], y):
                if len(stage.view) == len(before) and not stage.view.equals(before):
                    found[stage.step] = preparation_change(stage.step, before, stage.view)
                before = stage.view
        except Exception:  # the user's step may fail on rows other than the folds'; it is then known by name only
            return found
        return found

    def _role(self, part: PipelinePart) -> str | None:
        """Return what a transformer is for: by the equivalent's step of its name, by its class, or by its effect."""
        for role, step in self._wanted.items():
            if step.class_name == part.name:
                return role
        if known_role := role_of(part.estimator):
            return known_role
        kind = self._effect_of(part).kind
        return kind if kind in ("imputation", "scaling") else None

    def _effect_of(self, part: PipelinePart) -> Change:
        """Describe a transformer by what it was seen to do or, if that cannot be told, by its role."""
        is_only_one = [other.name for other in self.layout.transformers].count(part.name) == 1
        if is_only_one and part.name in self._observed:
            return self._observed[part.name]
        role = role_of(part.estimator) or "values"
        return Change(_KINDS.get(role, role), f"{part.name} changes {join_names(part.columns, 4) or 'the data'}")

    def _is_nominal(self, columns: tuple[str, ...]) -> bool:
        return bool(columns) and all(isinstance(self.data.X[name].dtype, pd.CategoricalDtype) for name in columns)

    def _for_step(self, part: PipelinePart) -> Iterator[Proposal]:
        """Yield changes that make a transformer like WEKA's step of the same role, or remove it if there is none."""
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
        elif inner := self.weka.filter_for(role):
            if scheme_of(part.estimator) is None or role != "resampling":
                yield from self._replaced(part, role, as_transformer(inner), f"the filter {inner.short_name}")
        else:
            effect = resampling_change(part.name) if role == "resampling" else self._effect_of(part)
            if role == "selection":
                effect = replace(effect, kind="dropped-columns")
            elif role == "discretisation":
                effect = replace(effect, kind="discretisation")
            yield Proposal(
                part.path, replace(effect, remedy="Remove this step."), (SetParameter(part.path, "passthrough"),)
            )

    def _encoder(self, part: PipelinePart) -> Iterator[Proposal]:
        encoder = part.estimator
        if isinstance(encoder, OneHotEncoder) and encoder.drop != "if_binary":
            what = (
                f"OneHotEncoder has drop={encoder.drop!r}, where WEKA counts a pair of labels once and all others each"
            )
            change = Change("encoding", what, "Set drop='if_binary'.")
            yield Proposal(part.path, change, (SetParameter(part.key("drop"), "if_binary"),))
        elif role_of(encoder) and not isinstance(encoder, OneHotEncoder) and scheme_of(encoder) is None:
            codes = "ordinal numbers" if isinstance(encoder, OrdinalEncoder) else "numbers"
            names = join_names([name for name in part.columns if self._is_nominal((name,))], 4)
            what = f"{part.name} turns the labels of {names} into {codes}, but to WEKA they have no order"
            indicators = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
            yield Proposal(
                part.path, Change("encoding", what, "Use indicators."), (SetParameter(part.path, indicators),)
            )

    def _imputer(self, part: PipelinePart, step: PipelineStep) -> Iterator[Proposal]:
        strategy = "most_frequent" if self._is_nominal(part.columns) else "mean"
        if part.name == step.class_name:
            return
        if not isinstance(part.estimator, SimpleImputer):
            for replacement in (SimpleImputer(strategy=strategy), step.bare()):
                yield from self._replaced(part, "imputation", replacement, "the mean, or the commonest label")
            return
        for name, value in (("strategy", strategy), ("add_indicator", False)):
            if (given := getattr(part.estimator, name)) != value:
                what = f"SimpleImputer has {name}={given!r}, where WEKA fills in just the mean or the commonest label"
                change = Change("imputation", what, f"Set {name}={value!r}.")
                yield Proposal(part.key(name), change, (SetParameter(part.key(name), value),))

    def _matched(self, part: PipelinePart, step: PipelineStep, role: str) -> Iterator[Proposal]:
        """Yield changes towards the equivalent's step: each setting that differs, and then its class."""
        forms = {type(form).__name__: form for form in (as_stock_class(step), step.bare())}
        if part.name not in forms:
            yield from self._replaced(part, role, as_stock_class(step), step.stands_for)
            return
        given, reasons = parameters_of(part.estimator), {s.name: s.stands_for for s in step.settings}
        for name, value in parameters_of(forms[part.name]).items():
            if name in given and name not in _FORM_OF_OUTPUT and not are_equal(given[name], value):
                given_text, text = source_of(given[name]), source_of(value)
                reason = reasons.get(name, step.stands_for)
                what = f"{part.name} has {name}={given_text}, where WEKA's behaviour is {name}={text} ({reason})"
                yield Proposal(
                    part.key(name), Change(role, what, f"Set {name}={text}."), (SetParameter(part.key(name), value),)
                )
        if part.name != step.class_name:
            for proposal in self._replaced(part, role, step.bare(), step.stands_for):
                yield replace(proposal, is_last_resort=True)

    def _replaced(self, part: PipelinePart, role: str, replacement: Any, reason: str) -> Iterator[Proposal]:
        what = f"The port's {role} is {part.name}, which is not WEKA's ({reason})"
        change = Change(_KINDS.get(role, role), what, f"Use {source_of(replacement)}.")
        if isinstance(part.estimator, KBinsDiscretizer) and not isinstance(replacement, KBinsDiscretizer):
            replacement = make_pipeline(replacement, _encoder_like(part.estimator))
        yield Proposal(part.path, change, (SetParameter(part.path, replacement),))

    def _missing_steps(self) -> Iterator[Proposal]:
        """Yield a change that adds each step of WEKA's which the port lacks."""
        present = {self._role(part) for part in self.layout.transformers}
        if scheme := scheme_of(self.layout.learner.estimator):
            present |= {filter_role(inner.name) or inner.short_name for inner in filters_and_learner(scheme)[0]}
        for role in ("selection", "discretisation", "scaling"):
            if role not in present and (step := self._wanted.get(role)):
                added = step.bare()
                what = f"The port has no {role}, but WEKA has ({step.stands_for})"
                change = Change(role, what, f"Add {source_of(added)}.")
                for edits in (*self._before_learner(role, added), (PrependStep(step.estimator()),)):
                    yield Proposal(role, change, edits)
        for inner in reversed(self.weka.filters):
            role = filter_role(inner.name) or inner.short_name
            if role not in present:
                what = f"WEKA applies {inner.short_name} inside each training fold, but the port has no such step"
                kind = _KINDS.get(role, role) if filter_role(inner.name) else "filter"
                change = Change(kind, what, "Add it to the pipeline.")
                yield Proposal(role, change, (PrependStep(as_transformer(inner)),))

    def _before_learner(self, role: str, step: Any) -> Iterator[tuple[Edit, ...]]:
        """Yield alternative edits that add a step just before the learner. The step may need its input to be dense."""
        pipeline = self.layout.pipeline
        if pipeline is None:
            yield (PrependStep(step),)
            return
        added = InsertBeforeLearner(pipeline.path, f"weka_{role}", step)
        yield (added,)
        encoders = [part for part in self.layout.transformers if getattr(part.estimator, "sparse_output", False)]
        if encoders:
            yield added, *(SetParameter(part.key("sparse_output"), False) for part in encoders)

    def _centred(self, columns: list[str]) -> Iterator[Proposal]:
        """Yield changes that centre the numbers, so that these columns lose less in 32 bits."""
        remedy = "Subtract each column's mean while the numbers still have 64 bits."
        change = replace(precision_change(columns), remedy=remedy)
        for edits in self._before_learner("precision", StandardScaler(with_std=False)):
            yield Proposal("precision", change, edits)

    def _dropped_columns(self) -> Iterator[Proposal]:
        """Yield a change that passes on the columns which the first `ColumnTransformer` drops."""
        if not self.layout.column_transformers:
            return
        part = self.layout.column_transformers[0]
        X, branches = self.data.X[list(part.columns)], part.estimator.transformers
        taken = [branch_columns(columns, X) for _, _, columns in branches]
        used = {position: names for position, names in enumerate(taken) if branches[position][1] != "drop"}
        lost = [name for name in X if not any(name in names for names in used.values())]
        if part.estimator.remainder != "drop":  # then only the columns of a "drop" branch are lost
            lost = [name for name in lost if any(name in names for names in taken)]
        if lost and all(taken):
            what = f"ColumnTransformer drops {join_names(lost, 4)}"
            change = Change("dropped-columns", what, "Pass these columns on to the learner.")
            yield Proposal("dropped", change, self._restoring_edits(part, used, lost))

    def _restoring_edits(
        self, part: PipelinePart, used: dict[int, tuple[str, ...]], lost: list[str]
    ) -> tuple[Edit, ...]:
        """Return edits that add each lost column to the first branch of its kind, or else let it pass through.

        `used` has the columns of each branch that is not dropped, by its position.
        """
        edits: list[Edit] = []
        for position, names in used.items():
            if alike := [name for name in lost if self._is_nominal((name,)) == self._is_nominal(names)]:
                edits.append(SetColumns(part.path, position, [*names, *alike]))
                lost = [name for name in lost if name not in alike]
        if lost:
            dropping = [part.key(name) for name, step, _ in part.estimator.transformers if step == "drop"]
            edits += [SetParameter(key, "passthrough") for key in dropping or [part.key("remainder")]]
        return tuple(edits)


def _encoder_like(discretiser: KBinsDiscretizer) -> OrdinalEncoder | OneHotEncoder:
    """Return an encoder that gives bins the form in which the next step gets them from this discretiser."""
    if discretiser.encode == "ordinal":
        return OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1)
    return OneHotEncoder(handle_unknown="ignore")
