"""`Query`: terms as a chain of steps, each of which only adds and drops columns, and so keeps the order of rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, repeat
from operator import and_

from wekabridge.errors import UsageError
from wekabridge.exporters.sql.term import NULL, Term, call, case, term

MAX_BYTES = 2**24
MAX_COLUMNS = 1600
"""PostgreSQL's limit. SQLite's is 2,000."""
MAX_STEPS = 400
"""DuckDB follows the steps by recursion, within its limit on the depth of an expression."""

_MOST_NESTING, _LONGEST_CHAIN, _LONGEST_TEXT = 48, 40, 8000
_COMPARED_AT_ONCE = 8
LARGEST_EXPONENT = 700
"""Further from 0, some databases take the overflow or underflow of EXP for an error."""
_NAME = re.compile(r"\bv\d+\b")


@dataclass(frozen=True)
class QueryStep:
    carried: list[str]
    added: dict[str, str]
    """The text of each new column, by its name."""


class Query:
    """A term that is needed twice, or that grows too deep for a database's parser, is stored as a column."""

    def __init__(self) -> None:
        self.inputs: list[str] = []
        self._names: dict[str, str] = {}
        self._size = 0

    def input(self) -> Term:
        self.inputs.append(f"v{len(self.inputs)}")
        return Term(self.inputs[-1])

    def stored(self, item: Term) -> Term:
        """Return the name of a column that holds the term. A constant or a name stays as it is."""
        if item.value is not None or item is NULL or _NAME.fullmatch(item.text):
            return item
        self._size += len(item.text)
        if self._size > MAX_BYTES:
            raise too_large(f"{MAX_BYTES // 2**20} MiB")
        return Term(self._names.setdefault(item.text, f"v{len(self.inputs) + len(self._names)}"))

    def bounded(self, item: Term) -> Term:
        """Store the term only if it has grown too deep or too long."""
        is_small = item.nesting <= _MOST_NESTING and item.chain < _LONGEST_CHAIN and len(item.text) < _LONGEST_TEXT
        return item if is_small else self.stored(item)

    def total(self, items: Iterable[Term]) -> Term:
        """Add the items from first to last."""
        return reduce(lambda total, item: self.bounded(total + item), items, term(0))

    def normalised(self, items: Iterable[Term]) -> list[Term]:
        """Divide the items by their sum, if that is above 0."""
        items = [self.stored(item) for item in items]
        total = self.stored(self.total(items))
        return [self.stored(case([(total <= 0, item)], item / total)) for item in items]

    def softmax(self, scores: Iterable[Term], priors: Iterable[float] = ()) -> list[Term]:
        scores = [self.stored(score) for score in scores]
        top = self.extreme(scores, Term.__ge__)
        factors = chain(priors, repeat(1.0))
        return self.normalised(exponential(score - top) * prior for score, prior in zip(scores, factors, strict=False))

    def extreme(self, items: Sequence[Term], beats: Callable[[Term, Term], Term]) -> Term:
        """Return the largest or the least. Databases do not agree on a function for that."""
        items = [self.stored(item) for item in items]
        if len(items) > _COMPARED_AT_ONCE:
            starts = range(0, len(items), _COMPARED_AT_ONCE)
            return self.extreme([self.extreme(items[at : at + _COMPARED_AT_ONCE], beats) for at in starts], beats)
        leads = [(reduce(and_, (beats(a, b) for b in items[at + 1 :])), a) for at, a in enumerate(items[:-1])]
        return self.stored(case(leads, items[-1]))

    def first_extreme(self, items: Sequence[Term], beats: Callable[[Term, Term], Term]) -> Term:
        """Return the position of the first of the largest, or of the least."""
        top = self.extreme(items, beats)
        return self.stored(case([(self.stored(item).equals(top), at) for at, item in enumerate(items)]))

    def steps(self, result: str, spare_columns: int) -> tuple[list[str], list[QueryStep]]:
        """Return the inputs that a stored result needs, and the steps from them to it."""
        texts = {name: text for text, name in self._names.items()}
        sources, needed = {}, {result}
        for name in reversed(texts):
            if name in needed:
                sources[name] = set(_NAME.findall(texts[name]))
                needed |= sources[name]
        free = MAX_COLUMNS - spare_columns
        # Few large batches need the fewest steps, and many small ones the fewest columns.
        for batch in (len(sources) + 1, free // 2, free // 4, free // 8):
            levels = list(_levels(sources, max(batch, 1)))
            steps, alive = [], {result}
            for level in reversed(levels):
                alive -= set(level)
                steps.append(QueryStep(sorted(alive, key=_number), {name: texts[name] for name in level}))
                alive = alive.union(*(sources[name] for name in level))
            if max([len(alive), *(len(step.carried) + len(step.added) for step in steps)]) <= free:
                if len(steps) > MAX_STEPS:
                    raise too_large(f"{MAX_STEPS} steps")
                return sorted(alive, key=_number), steps[::-1]
        raise too_large(f"{MAX_COLUMNS:,} columns")


def _levels(sources: dict[str, set[str]], batch: int) -> Iterator[list[str]]:
    """Yield the new columns of each step. They go in batches, in the order of making, each as early as it can."""
    names = list(reversed(sources))
    for start in range(0, len(names), batch):
        depths: dict[str, int] = {}
        levels: dict[int, list[str]] = {}
        for name in names[start : start + batch]:
            depths[name] = 1 + max((depths.get(source, 0) for source in sources[name]), default=0)
            levels.setdefault(depths[name], []).append(name)
        yield from levels.values()


def _number(name: str) -> int:
    return int(name[1:])


def exponential(power: Term) -> Term:
    return case([(power < -LARGEST_EXPONENT, 0)], call("EXP", power))


def too_large(limit: str) -> UsageError:
    return UsageError(f"As SQL, this model would pass the limit of {limit}. Convert it to .py or .json instead.")
