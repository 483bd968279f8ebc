"""Listing the files of a folder without leaving it."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from wekabridge.experiment.store import is_store

MAX_DEPTH = 50


@dataclass(frozen=True)
class Skipped:
    file: Path
    reason: str


def shared_start(first: Iterable[str], second: Iterable[str]) -> int:
    """In how many of their first parts two paths agree."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def files_in(root: Path, out: Path | None, depth: int = MAX_DEPTH) -> Iterator[Path | Skipped]:
    """Each ordinary file, by name, down to `depth` folders below the root. No link leads out of the root."""
    real_root = root.resolve()
    real_out = out.resolve() if out else None

    def walk(folder: Path, levels_left: int) -> Iterator[Path | Skipped]:
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            yield Skipped(folder, f"The folder cannot be read ({error.strerror}).")
            return
        for path in paths:
            real = Path(os.path.realpath(path))
            if real == real_out:
                continue
            if not real.is_relative_to(real_root):
                yield Skipped(path, "It is a link that leads out of the folder. Name its target, if you want it read.")
            elif os.path.isfile(path):
                yield path
            elif not os.path.isdir(path):
                yield Skipped(path, "It is not an ordinary file that can be read.")
            elif path.is_symlink():
                yield Skipped(path, "It is a link to a folder that is searched under its own name.")
            elif path.name.startswith("."):
                yield Skipped(path, "It is a hidden folder. Name it, if you want it searched.")
            elif is_store(path):
                yield Skipped(path, "It is a results folder of wekabridge.")
            elif levels_left:
                yield from walk(path, levels_left - 1)
            else:
                yield Skipped(path, f"It lies more than {depth} folders deep. Name it, if you want it searched.")

    return walk(root, depth)
