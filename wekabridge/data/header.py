"""`Attribute` and `Header`: what the rows of a data set hold, and which attribute is to be predicted."""

from dataclasses import dataclass, field
from typing import Any, Literal

from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

Kind = Literal["numeric", "nominal", "string", "date", "relational"]

DEFAULT_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()
    date_pattern: str | None = None
    weight: float = 1.0
    children: tuple["Attribute", ...] = ()
    """The columns inside a relational attribute."""
    time_zone: str = field(default="UTC", compare=False, repr=False)
    """The zone in which a date is encoded. WEKA reads dates in that of its machine, and a saved model keeps it.

    It stays out of the `repr`, from which the names of stored results are made.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the fields as a tuple.

        A wide header crosses to the worker in a fraction of the memory that a dictionary for each would take.
        """
        facts = self.name, self.kind, self.labels, self.date_pattern, self.weight, self.children, self.time_zone
        return Attribute, facts


def number_text(value: float) -> str:
    """Spell a number with the fewest digits that Python and Java both read back to the same bits."""
    return repr(float(value)).removesuffix(".0").replace("inf", "Infinity")


def check_exact(cell: Any, name: str) -> None:
    """Refuse a whole number that a float would change, such as a long identifier."""
    digits = str(cell).lstrip("+-")
    if digits.isdecimal() and (len(digits) > 300 or int(digits) != float(digits)):
        raise DataError(f"{quoted(cell)} in {quoted(name)} has too many digits for a number. Use `nominal` or `drop`.")


Task = Literal["classification", "regression"]


@dataclass(frozen=True)
class Header:
    relation: str
    attributes: tuple[Attribute, ...]
    class_index: int = -1
    """-1 if there is no class."""

    @property
    def target(self) -> Attribute:
        return self.attributes[self.class_index]

    @property
    def predictors(self) -> tuple[Attribute, ...]:
        return tuple(attribute for index, attribute in enumerate(self.attributes) if index != self.class_index)

    @property
    def labels(self) -> tuple[str, ...]:
        """The class labels, in declared order. There are none for regression."""
        return self.target.labels

    @property
    def task(self) -> Task:
        return "classification" if self.target.kind == "nominal" else "regression"
