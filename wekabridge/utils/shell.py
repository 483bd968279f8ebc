"""Commands as the user would type them: for cmd.exe on Windows, and for a POSIX shell elsewhere."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_IN_CMD = re.compile(r"[\w+=:./\\-]+")


def typed_command(words: Iterable[str]) -> str:
    """Return the line that gives a program exactly these words."""
    return " ".join(map(_quoted_for_cmd, words)) if sys.platform == "win32" else shlex.join(words)


def with_paths_expanded(words: Iterable[str]) -> list[str]:
    """Fill in ~ and the * of file names, which shells on Windows leave to the program. All else stays as typed."""
    if sys.platform != "win32":
        return list(words)
    expanded: list[str] = []
    for word in words:
        word = os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word
        matches = glob.glob("*".join(map(glob.escape, word.split("*")))) if "*" in word else []
        expanded += sorted(matches) or [word]
    return expanded


def how_to_set(variable: str, value: str) -> str:
    """Return a clause that says how to give an environment variable a value, which must need no quotes."""
    if sys.platform == "win32":
        return f'run `set {variable}={value}` (in PowerShell, `$env:{variable}="{value}"`)'
    return f"set {variable}={value}"


def _quoted_for_cmd(word: str) -> str:
    """Quote one word for cmd.exe.

    Within quotes cmd.exe still expands %NAME%. So each % stands outside them, and %"NAME"% names no variable.
    """
    if _PLAIN_IN_CMD.fullmatch(word):
        return word
    word = re.sub(r"[\r\n]", " ", word)  # cmd.exe would run what follows a line break, in quotes or not
    return "%".join(_in_quotes(part) if part else "" for part in word.split("%")) or '""'


def _in_quotes(text: str) -> str:
    """Put a text in double quotes for cmd.exe.

    An inner quote is doubled, since cmd.exe would take \\" for the end. Backslashes before any quote are doubled.
    """
    text = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text)
    return '"' + text.replace('"', '""') + '"'
