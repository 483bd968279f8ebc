"""`Script`: the WEKA commands of a script as plain data, and the lines that could not be followed."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wekabridge.utils.options import join_options

Kind = Literal["classifier", "clusterer", "associator", "selection", "filter", "converter"]


@dataclass(frozen=True)
class FileStep:
    """A filter or converter that made one data file from another."""

    class_name: str
    options: tuple[str, ...]
    line: int
    class_index: str | None = None
    """As typed after -c: first, last or a position from 1. Without it, a filter sees no class."""
    fitted_on: "DataFile | None" = None
    """For the second file of batch mode, the first one, which alone set the filter up."""
    decimals: str | None = None
    """As typed after -decimal. Without it, WEKA writes numbers with six decimals."""

    @property
    def scheme(self) -> str:
        return join_options([self.class_name, *self.options])

    @property
    def is_filter(self) -> bool:
        return self.class_name.startswith("weka.filters.")


@dataclass(frozen=True)
class DataFile:
    """A data file as it was when a command read it. A script may write the same path again later."""

    path: Path
    """Taken from the script's own folder, unless it is absolute. It need not exist."""
    source: Path
    """The file from which `steps` made it. Without steps, it is `path` or the file that was copied there."""
    steps: tuple[FileStep, ...] = ()
    written_at: int | None = None
    """The line at which a program other than WEKA wrote `source`, if one did."""
    is_named: bool = True
    """If not, the name of `source` is known only when the script runs, and stands here as typed, such as $1."""


@dataclass(frozen=True)
class Command:
    """One run of a WEKA class. What the script leaves to WEKA's default is None."""

    kind: Kind
    class_name: str
    options: tuple[str, ...]
    """The scheme's own options, without those of the evaluation."""
    line: int
    train: DataFile | None = None
    test: DataFile | None = None
    class_index: str | None = None
    """As typed after -c: first, last or a position from 1."""
    folds: int | None = None
    seed: int | None = None
    split: float | None = None
    preserves_order: bool = False
    skips_cross_validation: bool = False
    search: str | None = None
    """The search of an attribute selection, with its options."""
    cost: Path | None = None
    model_in: Path | None = None
    output: Path | None = None
    """The file that got what it printed."""
    appends: bool = False
    """Whether that file keeps what earlier commands printed there."""
    printing: tuple[str, ...] = ()
    """The options that change only what is printed, such as -o or -p 0."""

    @property
    def scheme(self) -> str:
        return join_options([self.class_name, *self.options])


@dataclass(frozen=True)
class SkippedLine:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Script:
    path: Path
    commands: tuple[Command, ...]
    """In the order in which they would run, with loops unrolled."""
    made: tuple[DataFile, ...]
    """The data files that its filters and converters make, in the same order."""
    skipped: tuple[SkippedLine, ...]

    def commands_by_output(self) -> dict[Path | None, list[Command]]:
        """Return the commands whose output each file holds when the script has ended, by its absolute path.

        Those whose output went to no file stand under None.
        """
        held: dict[Path | None, list[Command]] = {}
        for command in self.commands:
            named = Path(os.path.abspath(command.output)) if command.output else None
            held[named] = [*held.get(named, []), command] if command.appends or not named else [command]
        return held
