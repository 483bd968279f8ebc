"""What a script has set by a certain line, and how sure it is that the line runs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from wekabridge.errors import DataError
from wekabridge.legacy.scripts.unknowns import skipped_line, unknown

MAX_CHARACTERS = 100_000
MAX_NESTING = 40


def past_limit(limit: str, line: int | None = None) -> DataError:
    return DataError(f"passes the limit of {limit}. Shorten its loops, or divide it.", line=line)


def bounded(text: str) -> str:
    """Return the text, or raise if it is too long."""
    if len(text) > MAX_CHARACTERS:
        raise past_limit(f"{MAX_CHARACTERS:,} characters in a command")
    return text


@dataclass(frozen=True)
class Call:
    """One program of a pipeline, with its variables filled in."""

    words: Sequence[str]
    reads: str | None = None
    writes: str | None = None
    appends: bool = False


class ScriptState:
    def __init__(self) -> None:
        self.folder = ""
        """Where `cd` has led, from the script's own folder."""
        self.doubt: str | None = None
        """Why it is not known whether the present commands would run."""
        self.is_sure = True
        """Whether they run for certain. After a test of a file they do not, but there is no `doubt`."""
        self.depends_on_skipped = False
        """Whether the `doubt` comes from a skipped line."""
        self.variables: dict[str, str] = {}
        self.output: Call | None = None
        """Where a whole block is redirected to."""
        self._all_forgotten_at: int | None = None
        self._depth = 0
        self._earlier_folders: list[str] = []
        self._previous_folder = ""

    def variable(self, name: str) -> str | None:
        """Return a variable's value, or None if it can only come from the environment."""
        if name not in self.variables and self._all_forgotten_at:
            return unknown(f"${name}", self._all_forgotten_at)
        return self.variables.get(name)

    def forget(self, names: Iterable[str], line: int) -> None:
        """Make the variables unknown that a skipped line could have set."""
        self.variables |= {name: unknown(f"${name}", line) for name in names}

    def forget_all(self, line: int) -> None:
        """Make all variables and the folder unknown, after a skipped line that could have done anything."""
        self.variables.clear()
        self._all_forgotten_at = line
        self.folder = self._previous_folder = unknown("the working folder", line)

    @contextmanager
    def uncertain(self, condition: int | None, skipped: int | None = None) -> Iterator[None]:
        """Mark commands that may not run. Afterwards, what they have set is unknown.

        `condition` is the line that decides. Without one, WEKA's commands are taken to have run. `skipped` is the
        skipped line on which the decision depends, if there is one.
        """
        outer = self.doubt, self.is_sure, self.depends_on_skipped
        variables, folder = dict(self.variables), self.folder
        self.is_sure = False
        self.depends_on_skipped |= bool(skipped)
        if condition:
            self.doubt = f"whether it runs depends on line {condition}"
        yield
        for name, value in self.variables.items():
            if (before := variables.get(name)) != value:
                self.variables[name] = unknown(f"${name}", skipped or skipped_line(value, before or ""))
        if self.doubt and self.folder != folder:
            self.folder = unknown("the working folder", skipped or skipped_line(self.folder, folder))
        self.doubt, self.is_sure, self.depends_on_skipped = outer

    @contextmanager
    def restoring(self) -> Iterator[None]:
        """Mark commands whose variables and folder do not outlast them."""
        before = dict(self.variables), self.folder, self._all_forgotten_at
        yield
        self.variables, self.folder, self._all_forgotten_at = before

    @contextmanager
    def redirected(self, block: Call) -> Iterator[None]:
        """Mark the commands of a block. If it is redirected, what they print goes to its file."""
        outer = self.output
        if block.writes:
            self.output = block
        try:
            yield
        finally:
            if block.writes:
                self.output = outer

    @contextmanager
    def nested(self, line: int) -> Iterator[None]:
        if self._depth >= 2 * MAX_NESTING:
            raise past_limit(f"{2 * MAX_NESTING} nested calls", line)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _from_folder(self, name: str) -> str:
        name = name.replace("\\", "/")
        return name if re.match(r"/|[A-Za-z]:/|~", name) or not self.folder else f"{self.folder}/{name}"

    def _change_folder(self, program: str, words: Sequence[str], names: list[str]) -> None:
        if program == "popd":
            target = self._earlier_folders.pop() if self._earlier_folders else self.folder
        else:
            if program == "pushd":
                self._earlier_folders.append(self.folder)
            target = self._previous_folder if "-" in words else self._from_folder(" ".join(names) or "~")
        self._previous_folder, self.folder = self.folder, bounded(target)
