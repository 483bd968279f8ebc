"""The search for one protocol that gives a whole table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from wekabridge.errors import LearnerError, WekabridgeError
from wekabridge.evaluation.claims import Origin
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.problem import Problem
from wekabridge.jvm.release import REFERENCE_VERSIONS
from wekabridge.legacy.published.table import Entry
from wekabridge.replication.tables.match import FigureFinding, Match, run_counts, run_of
from wekabridge.replication.tables.protocol import Protocol, usual_protocols
from wekabridge.replication.tables.trials import NOT_RUN_IN_TIME, OutOfTime, Trials
from wekabridge.replication.tables.values import factors_of, is_printed_as

_SHARE_OF_BUDGET = 0.6
"""The rest is for the spread over seeds, and for the causes."""
_SETTLED = 1e-3
"""A match in part ends the search if its chance is below this."""
_MISSES_AT_FIRST, _MISSES_FOR_EACH_HIT = 4, 3
_SLOW = (
    "Logistic", "JRip", "DecisionTable", "SMO", "SVM", "Boost", "Bagging", "Forest", "KStar", "NBTree", "LMT",
    "Gaussian", "Perceptron",
)  # fmt: skip
"""Parts of the names of learners that take long, the slowest last. Measured times take over after the first try."""


@dataclass(eq=False)
class ProtocolSearch:
    entries: Sequence[Entry]
    """Those that have a scheme and data."""
    trials: Trials
    given: Origin = field(default_factory=Origin)
    """What the user's options state."""
    tries: int = 0
    not_tried: list[str] = field(default_factory=list)
    equal_elsewhere: dict[Entry, list[FigureFinding]] = field(default_factory=dict)
    """Every run of the search that gave a figure."""
    _has_plain_rows: dict[Problem, bool] = field(default_factory=dict)
    _seconds: dict[tuple[str, ...], float] = field(default_factory=dict)

    def best_match(self) -> Match:
        """The protocol that gives most of the table. If none does, it is the likeliest one."""
        first, *others = self._candidates()
        self.tries = 1
        best = usual = self._complete_match(first)
        self.entries = list(usual.findings)
        if usual.is_whole:
            return usual
        left = [first, *others]
        try:
            while left and not _is_settled(best):
                match = usual if left[0] is first else self._better_match(left[0], best)
                if match and match.explains_any():
                    best = self._on_best_release(match)
                del left[0]
            if best is usual and not usual.explains_any():
                best = self._on_best_release(usual)
        except OutOfTime:
            if left := [protocol for protocol in left if protocol is not first]:
                start = self.protocol_of(self.entries[0], left[0]).resampling
                self._lacks_time_for(f"{len(left)} of the {len(others) + 1} usual protocols, from {start} on")
        if best is usual and not usual.explains_any():
            return self._first_that_counts([first, *others], usual)
        best.failures = usual.failures | best.failures
        return best

    def protocol_of(self, entry: Entry, protocol: Protocol) -> Protocol:
        """The options overrule the table, unless its cells differ in their test mode. Then they only fill gaps."""
        stated, given = entry.claim.origin, self.given
        if given.mode:
            is_open = stated.mode in (None, "test", given.mode) and not (stated.folds or stated.percent)
            if is_open or not self._has_several_modes:
                stated = replace(stated, mode=given.mode, folds=given.folds, percent=given.percent)
        if given.seed is not None:
            stated = replace(stated, seed=given.seed)
        return protocol.under(stated, has_test_set=self.trials.test is not None)

    @cached_property
    def _has_several_modes(self) -> bool:
        origins = [entry.claim.origin for entry in self.entries]
        return len({(origin.mode, origin.folds, origin.percent) for origin in origins}) > 1

    def _candidates(self) -> list[Protocol]:
        """The usual protocols, without those that come to the same under what is stated."""
        one_of_each = {replace(entry.claim.origin, learner=None, data=None): entry for entry in self.entries}
        distinct: dict[tuple[Protocol, ...], Protocol] = {}
        for usual in usual_protocols():
            protocol = replace(usual, weka=self.trials.weka)
            distinct.setdefault(tuple(self.protocol_of(entry, protocol) for entry in one_of_each.values()), protocol)
        return list(distinct.values())

    def _complete_match(self, protocol: Protocol) -> Match:
        """Run all that the time allows."""
        match = Match(protocol, self.tries)
        for entries in self._by_learner():
            before = self.trials.share_spent
            try:
                self._add_learner(match, entries, is_complete=True)
            except OutOfTime:
                match.failures |= dict.fromkeys(entries, NOT_RUN_IN_TIME)
                self._lacks_time_for(entries[0].learner)
            self._seconds.setdefault(entries[0].schemes, self.trials.share_spent - before)
        return match

    def _better_match(self, protocol: Protocol, best: Match, improves: Match | None = None) -> Match | None:
        """Give up as soon as the protocol cannot give most of the table, or more of it than `best` does."""
        if self.trials.share_spent > _SHARE_OF_BUDGET:
            raise OutOfTime
        runs = len(set(map(run_of, self.entries)))
        if not improves and 2 * len({run_of(e) for e in self.entries if not self._is_a_count(e, protocol)}) >= runs:
            return None
        # The releases mostly agree, so together they count as one more try, and only for this protocol.
        self.tries += improves is None
        match = Match(protocol, improves.tries + 1 if improves else self.tries, improves=improves)
        learners = self._by_learner()
        if improves:  # only what differed can gain by another release
            learners.sort(key=lambda entries: all(_is_equal_in(improves, entry) for entry in entries))
        for entries in learners:
            self._add_learner(match, entries, is_complete=False)
            hits, misses = run_counts(match.findings.values())
            unequal = len(match.findings) + len(match.failures) - match.equal_count
            if len(self.entries) - unequal <= best.equal_count:
                return None
            if not improves and (2 * misses >= runs or misses >= _MISSES_AT_FIRST + _MISSES_FOR_EACH_HIT * hits):
                return None
        return match

    def _on_best_release(self, match: Match) -> Match:
        best = match
        for version in REFERENCE_VERSIONS[1:] if self.trials.weka is None else ():
            if best.is_whole:
                break
            try:
                self.trials.release(version)
                other = self._better_match(replace(match.protocol, weka=version), best, improves=match)
            except OutOfTime:
                self._lacks_time_for(f"WEKA {version}")
            except WekabridgeError as error:
                self._note(f"WEKA {version}. {error}")
            else:
                best = other if other and other.explains_any() else best
        return best

    def _first_that_counts(self, candidates: Sequence[Protocol], usual: Match) -> Match:
        """Figures that only a split's test rows can give are set beside that split, and not beside ten folds."""
        precise = [entry for entry in self.entries if entry.claim.decimals >= 2]
        counts = {
            protocol: sum(self._is_a_count(entry, protocol) for entry in precise)
            for protocol in candidates
            if protocol is usual.protocol or (protocol.resampling.repeats == 1 and not protocol.is_mean_of_folds)
        }
        fitting = max(counts, key=counts.__getitem__)
        gained, lacking = counts[fitting] - counts[usual.protocol], len(precise) - counts[usual.protocol]
        if not gained or 2 * gained < lacking or (gained == 1 and len(precise) > 1):
            return usual
        match = self._complete_match(fitting)
        if match.failures:
            return usual
        match.failures = usual.failures
        return match

    def _by_learner(self) -> list[list[Entry]]:
        """The cheap ones first."""
        groups: dict[tuple[str, ...], list[Entry]] = {}
        for entry in self.entries:
            groups.setdefault(entry.schemes, []).append(entry)

        def cost(schemes: tuple[str, ...]) -> tuple[int, float]:
            slowness = max((rank for rank, part in enumerate(_SLOW, 1) if part in schemes[0]), default=0)
            seconds = self._seconds.get(schemes, 0) * self.trials.budget
            return math.floor(math.log2(1 + seconds)), slowness

        return [groups[schemes] for schemes in sorted(groups, key=cost)]

    def _add_learner(self, match: Match, entries: list[Entry], *, is_complete: bool) -> None:
        """A name stands for one scheme throughout the table: the first of those that give most of its figures."""
        options: list[Match] = []
        for scheme in entries[0].schemes:
            option = Match(match.protocol, match.tries)
            try:
                for entry, outcome in self._outcomes(entries, scheme, match.protocol, is_complete):
                    if isinstance(outcome, str):
                        option.failures[entry] = outcome
                    else:
                        option.findings[entry] = outcome
            except OutOfTime:
                if not (is_complete and options):
                    raise
                self._lacks_time_for(f"{scheme} for {entries[0].learner}")
                break
            options.append(option)
            if option.findings and option.is_whole:
                break
        taken = max(options, key=lambda option: (option.equal_count, bool(option.findings)))
        match.findings |= taken.findings
        match.failures |= taken.failures

    def _outcomes(
        self, entries: list[Entry], scheme: str, candidate: Protocol, is_complete: bool
    ) -> Iterator[tuple[Entry, FigureFinding | str]]:
        for entry in entries:
            protocol = self.protocol_of(entry, candidate)
            try:
                rows = _test_rows(self.trials.problem(entry), protocol.resampling)
                is_worth_a_run = is_complete or self._is_a_count(entry, candidate)
                value = self.trials.value(entry, scheme, protocol) if is_worth_a_run else None
            except LearnerError as error:
                yield entry, str(error)
                continue
            finding = FigureFinding(entry, scheme, protocol, rows, value)
            if finding.is_equal:
                self.equal_elsewhere.setdefault(entry, []).append(finding)
            yield entry, finding

    def _is_a_count(self, entry: Entry, candidate: Protocol) -> bool:
        """False if no number of right answers among the protocol's test rows gives this accuracy."""
        protocol, problem = self.protocol_of(entry, candidate), self.trials.problem(entry)
        is_pooled = protocol.resampling.repeats == 1 and not protocol.is_mean_of_folds
        if entry.measure not in ("accuracy", "error") or not is_pooled or not math.isfinite(entry.claim.value):
            return True
        if problem not in self._has_plain_rows:
            data = problem.data
            self._has_plain_rows[problem] = bool((data.weights == 1).all() and data.y.notna().all())
        if not self._has_plain_rows[problem]:
            return True
        rows = _test_rows(problem, protocol.resampling)
        nearest = (round(entry.claim.value / factor * rows) / rows * factor for factor in factors_of(entry))
        return any(is_printed_as(entry, number) for number in nearest)

    def _lacks_time_for(self, what: str) -> None:
        self._note(f"{what}, for lack of time. Raise `budget`.")

    def _note(self, what: str) -> None:
        self.not_tried += [what] * (what not in self.not_tried)


def _is_settled(match: Match) -> bool:
    return match.is_whole or (match.chance < _SETTLED and bool(match.explained()))


def _is_equal_in(match: Match, entry: Entry) -> bool:
    return entry in match.findings and match.findings[entry].is_equal


def _test_rows(problem: Problem, resampling: Resampling) -> int:
    rows = problem.train_rows
    if resampling.method == "split":
        return max(rows - resampling.training_size(rows), 1)
    return problem.test_rows if resampling.method == "test" else rows
