"""What is known of how a figure was made: clues from the files, and the `Request` of the user."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from wekabridge.jvm.own_jars import Jars

RecipePart = Literal["scheme", "release", "mode", "folds", "percent", "seed", "repeats", "results", "is_mean_of_folds"]
"""`Origin` says what the parts of the test mode mean."""

USER = "the user"


@dataclass(frozen=True)
class Clue:
    """A possible value for one part of a recipe."""

    part: RecipePart
    value: Any
    source: str
    """Where it was seen, such as `USER` or "the layout"."""
    is_certain: bool = True
    """A certain clue ends the search for its part. A likely one is only tried first."""


@dataclass(frozen=True)
class Clues:
    """Clues in order of precedence. Adding two sets gives the left one precedence."""

    items: tuple[Clue, ...] = ()

    @classmethod
    def certain(cls, source: str, values: Mapping[RecipePart, Any]) -> "Clues":
        """Make a certain clue of each value that is not None."""
        return cls(tuple(Clue(part, value, source) for part, value in values.items() if value is not None))

    @classmethod
    def likely(cls, source: str, part: RecipePart, values: Sequence[Any]) -> "Clues":
        return cls(tuple(Clue(part, value, source, is_certain=False) for value in values))

    def __add__(self, other: "Clues") -> "Clues":
        return Clues(self.items + other.items)

    def __iter__(self) -> Iterator[Clue]:
        return iter(self.items)

    def stated(self, part: RecipePart, source: str | None = None) -> Any:
        """Return the value of the first certain clue for a part, from this source or from any, or else None."""
        certain = (clue for clue in self.items if clue.part == part and clue.is_certain)
        return next((clue.value for clue in certain if source in (None, clue.source)), None)

    def suggested(self, part: RecipePart) -> list[Any]:
        """Return the values of the likely clues for a part, each once."""
        return list(dict.fromkeys(clue.value for clue in self.items if clue.part == part and not clue.is_certain))


@dataclass(frozen=True)
class Request:
    """What the user gives beside the files to check. The fields are the keywords of `replicate`."""

    data: Sequence[Any] = ()
    test: Any = None
    scheme: str | None = None
    folds: int | None = None
    split: float | None = None
    seed: int | None = None
    weka: str | None = None
    jars: Jars = None
    filters: Sequence[str] = ()
    out: Path | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    """Keywords of `read_data`."""

    @property
    def mode(self) -> str | None:
        """The test mode that the options imply, if they imply one."""
        if self.folds:
            return "folds"
        if self.split:
            return "split"
        return None if self.test is None else "test"

    @property
    def clues(self) -> Clues:
        return Clues.certain(
            USER,
            {
                "scheme": self.scheme,
                "release": self.weka,
                "mode": self.mode,
                "folds": self.folds,
                "percent": self.split,
                "seed": self.seed,
            },
        )
