"""What a user can say about how to read a file, and what reading it showed beyond its values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wekabridge.data.header import Attribute, Task
from wekabridge.errors import DataError, UsageError
from wekabridge.utils.text import join_names, quoted, suggestion


@dataclass(frozen=True)
class Notes:
    separator: str | None = None
    """What separates the values of a CSV or TSV file."""
    decimal: str | None = None
    """The decimal mark that a table's numbers showed, if they showed exactly one."""
    omitted_texts: Mapping[str, int] = field(default_factory=dict)
    """For each string or relational attribute that a sparse row omits, the first line that does so."""
    grades: Mapping[str, float] = field(default_factory=dict)
    """The lowest mark of each grade that the class was cut into, from the highest grade down."""


@dataclass(frozen=True)
class Training:
    """What the training data has settled, so that nothing is guessed again from its test set."""

    attributes: Mapping[str, Attribute]
    class_name: str
    notes: Notes


@dataclass(frozen=True)
class ReadOptions:
    class_name: str | None = None
    """The class column. By default the last one."""
    nominal: Sequence[str] | str = ()
    """Columns whose values are labels, whatever they look like."""
    drop: Sequence[str] | str = ()
    grades: Mapping[str, float] | float | str | None = None
    """Cuts a numeric class: the full mark, for Ramaswami's five grades, or each grade's lowest mark."""
    task: Task | None = None
    """Whether a class of numbers holds labels or quantities. By default, a table's few whole numbers are labels."""
    sheet: str | int | None = None
    """A name, or a number from 1."""
    decimal: str | None = None
    """Needed only if a table does not show whether 1,234 is a fraction."""
    encoding: str | None = None
    like_weka: bool = False
    known_nominal: frozenset[str] = frozenset()
    """Like `nominal`, for columns that another file has shown to be so, and that this one may lack."""
    prefers_numbers: bool = False
    """Set when a learner takes only a numeric class. Unlike `task`, it leaves a class of declared labels alone."""
    training: Training | None = None
    """Set when the file is a test set."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"`decimal` is . or , but not {quoted(self.decimal)}.")
        if self.task not in (None, "classification", "regression"):
            raise UsageError(f"`task` is classification or regression, not {quoted(self.task)}.")
        if self.task == "regression" and self.grades is not None:
            raise UsageError("`grades` turns the class into labels, and regression needs numbers. Leave out one.")

    @property
    def keeps_class_numeric(self) -> bool:
        """Whether a class of a few whole numbers stays numeric."""
        return self.task == "regression" or (self.task is None and self.prefers_numbers)

    def columns_named(self, names: Sequence[str] | str, columns: Sequence[str]) -> list[str]:
        """Return the columns that an option names. A test set need not have those that its training data had."""
        return find_columns(names, columns, must_exist=self.training is None)


def find_column(name: str, columns: Sequence[str]) -> str:
    """Return the column that a user means by `name`, in whichever letter case."""
    matches = [name] if name in columns else [c for c in columns if c.casefold() == name.strip().casefold()]
    if len(matches) != 1:
        remedy = suggestion(name, columns, f"The columns are {join_names(columns)}.")
        raise DataError(f"there is no column {quoted(name)}. {remedy}")
    return matches[0]


def find_columns(names: Sequence[str] | str, columns: Sequence[str], *, must_exist: bool = True) -> list[str]:
    """Return the columns that `find_column` finds for names given one by one or with commas between them."""
    entries = [names] if isinstance(names, str) else map(str, names)
    parts = [part for entry in entries for part in ([entry] if entry in columns else entry.split(","))]
    if not must_exist:
        folded = {column.casefold() for column in columns}
        parts = [part for part in parts if part in columns or part.strip().casefold() in folded]
    return list(dict.fromkeys(find_column(part, columns) for part in parts))
