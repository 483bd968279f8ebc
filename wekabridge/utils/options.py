"""WEKA's option syntax: words, and double-quoted groups with backslash escapes."""

import re
from collections.abc import Iterable

from wekabridge.errors import UsageError
from wekabridge.utils.text import quoted

_OPTION = re.compile(r'"((?:[^"\\]++|\\.)*+)"|([^\s"]\S*+)|"', re.DOTALL)
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\t": "\\t", "\n": "\\n", "\r": "\\r", '"': '\\"', "%": "\\%"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}
_TYPED_WINDOWS_PATH = re.compile(r"(?<!\S)[A-Za-z]:\\\w")


def split_options(text: str) -> list[str]:
    options = []
    for match in _OPTION.finditer(text):
        if match[0] == '"':
            raise UsageError(f"A quote in the options {quoted(text)} never closes. Close it.")
        options.append(match[2] or _unescaped(match[1]))
    return options


def _unescaped(group: str) -> str:
    """Return a quoted group without its escapes.

    WEKA doubles the backslashes of a path. In one that a person typed, as in C:\\new, they start no escapes.
    """
    escapes = {'\\"': '"'} if _TYPED_WINDOWS_PATH.search(group) else _UNESCAPES
    return re.sub(r"\\.", lambda escape: escapes.get(escape[0], escape[0]), group)


def join_options(options: Iterable[str]) -> str:
    escapes = str.maketrans(_ESCAPES)
    words = []
    for option in options:
        needs_quotes = not option or re.search(r'[\s"]', option)
        words.append(f'"{option.translate(escapes)}"' if needs_quotes else option)
    return " ".join(words)
