"""`FigureCase`: all that is found out about one figure of a table, from which its verdict follows."""

from dataclasses import dataclass, field
from pathlib import Path

from wekabridge.evaluation.measures import MEASURES
from wekabridge.legacy.published.table import COUNTS, Entry
from wekabridge.replication import chance
from wekabridge.replication.audit import JudgedClaim
from wekabridge.replication.recipes import PreparedData, Protocol, Recipe
from wekabridge.replication.tables.values import factors_of
from wekabridge.replication.verdicts import Spread, Verdict, verdict_of

_USUAL_TEST_SHARE = 0.2


@dataclass(eq=False)
class FigureCase:
    """The fields that begin with `is_` are the arguments of `verdict_of`."""

    entry: Entry
    file: Path | None = None
    data: PreparedData | None = None
    scheme: str | None = None
    recipe: Recipe | None = None
    found: float | None = None
    spread: Spread | None = None
    causes: list[str] = field(default_factory=list)

    is_equal: bool | None = None
    is_beyond_chance: bool = False
    is_within_spread: bool | None = False
    is_equal_elsewhere: bool = False
    is_impossible: bool = False

    @property
    def verdict(self) -> Verdict:
        return verdict_of(
            is_equal=self.is_equal,
            is_beyond_chance=self.is_beyond_chance,
            is_within_spread=self.is_within_spread,
            is_equal_elsewhere=self.is_equal_elsewhere,
            is_impossible=self.is_impossible,
        )

    def judged(self) -> JudgedClaim:
        entry = self.entry
        data = entry.data or (self.file.stem if self.file else None)
        return JudgedClaim(
            entry.claim,
            data,
            entry.learner,
            entry.measure,
            self.verdict,
            self.found,
            self.causes,
            entry=entry,
            scheme=self.scheme,
            protocol=self.protocol,
            file=self.file,
            spread=self.spread,
        )

    @property
    def claimed(self) -> float:
        return self.entry.claim.value

    @property
    def protocol(self) -> Protocol | None:
        return self.recipe.protocol if self.recipe else None

    @property
    def direction(self) -> int:
        """1 if a higher figure is a better one, -1 if a lower one is, and 0 if neither."""
        return MEASURES[self.entry.measure].direction if self.entry.measure in MEASURES else -1

    def standard_error(self, value: float) -> float:
        """Return the rough standard error of a figure of this value, on the scale of the printed one."""
        return self._whole * chance.standard_error(self.entry.measure, value / self._whole, self._tested_rows)

    def chance_of_equal(self, rerun: float, *, is_of_these_rows: bool = True) -> float:
        """Return how often the figure would equal one given value by chance, if its own re-run gives `rerun`."""
        step = self.entry.claim.last_place
        if is_of_these_rows and chance.is_bounded(self.entry.measure):  # it then moves in steps of one row
            repeats = self.recipe.resampling.repeats if self.recipe else 1
            step = max(step, self._whole / self._tested_rows / repeats)
        return chance.chance_of_equal(step, self.standard_error(rerun), abs(self.claimed - rerun))

    @property
    def _whole(self) -> float:
        """The figure that stands for all the rows."""
        return self._tested_rows if self.entry.measure in COUNTS else max(factors_of(self.entry))

    @property
    def _tested_rows(self) -> int:
        assert self.data is not None
        problem = self.data.problem
        if problem.test_rows:
            return problem.test_rows
        if self.recipe and self.recipe.resampling.method == "split":
            return self.data.tested_rows(self.recipe.resampling)
        share = _USUAL_TEST_SHARE if self.entry.claim.origin.mode == "test" else 1
        return max(round(problem.train_rows * share), 1)
