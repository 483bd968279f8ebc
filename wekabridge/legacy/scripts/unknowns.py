"""Markers for the parts of a script's words that reading it cannot tell.

A marker stands inside a text, between two zero characters, and so travels through variables as any text does. There
are two kinds. What is only given when the script runs, such as `$1` or `$DATA`, may still stand for a folder or for
the data. What a skipped line could have set also holds the number of that line, and stops each command that uses it.
"""

import re

_MARKER = re.compile("\0([0-9a-f]*)(?:n([0-9]+))?\0")


class NotFollowed(Exception):
    """The reason why a command is left out."""


def unknown(typed: str, skipped: int | None = None) -> str:
    """Return the marker for a piece of a script. `skipped` is the skipped line on which it depends, if there is one."""
    spelled = plain(typed)[:60].encode().hex()  # so that it is neither split into words nor taken for a pattern
    return f"\0{spelled}n{skipped}\0" if skipped else f"\0{spelled}\0"


def plain(text: str) -> str:
    """Return a text with each marker as it was typed."""
    return _MARKER.sub(lambda match: bytes.fromhex(match[1]).decode(), text).replace("\0", "")


def is_known(text: str) -> bool:
    return "\0" not in text


def skipped_line(*texts: str) -> int | None:
    """Return a skipped line on which one of these texts depends."""
    return next((int(match[2]) for text in texts for match in _MARKER.finditer(text) if match[2]), None)


def check_followed(*texts: str) -> None:
    if line := skipped_line(*texts):
        raise NotFollowed(f"it depends on line {line}, which is not followed")


def check_known(*texts: str) -> None:
    check_followed(*texts)
    for text in texts:
        if not is_known(text):
            found = _MARKER.search(text)
            raise NotFollowed(f"{plain(found[0] if found else text)} is known only when the script runs")
