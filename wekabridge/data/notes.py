"""`Notes`: what reading a file showed beyond its values."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
