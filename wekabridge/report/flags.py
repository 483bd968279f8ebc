"""The rooms below name an option by its Python keyword, in backticks. On the command line it is shown as its flag."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from wekabridge.utils.shell import typed_command

_KEYWORDS = (
    "table selections select_on_all_rows "
    "class_name filters nominal drop grades sheet decimal encoding like_weka folds split split_order test on_train "
    "seed repeats cost cost_scale cost_factor ranks jobs timeout weka out overwrite data scheme measure min_agreement "
    "task port_cv port_average port_sampler model scheduler check simplify native engine jars dialect keep budget"
)
_NAMED = re.compile(f"`({_KEYWORDS.replace(' ', '|')})`")
_OTHER_SPELLING = {
    "class_name": "--class",
    "filters": "--filter",
    "jars": "--jar",
    "selections": "--selection",
    "learners": "-m",
}
_is_python = ContextVar("is_python", default=False)


def flag_of(keyword: str) -> str:
    return _OTHER_SPELLING.get(keyword, f"--{keyword.replace('_', '-')}")


@contextmanager
def speaking_to_python() -> Iterator[None]:
    """Within it, messages keep their keywords."""
    token = _is_python.set(True)
    try:
        yield
    finally:
        _is_python.reset(token)


def with_flags(message: str) -> str:
    return message if _is_python.get() else _NAMED.sub(lambda match: flag_of(match[1]), message)


def where_all_are(attribute: str) -> str:
    """What lists all the items of which only some are shown."""
    return f".{attribute}" if _is_python.get() else "--json"


def command_line(command: str, data: object, **keywords: Any) -> str:
    """The command that does what its Python function does with these arguments."""
    words = ["wekabridge", command, _word(data, "DATA")]
    for keyword, value in keywords.items():
        for item in value if isinstance(value, list | tuple) else [value] * (value is not None and value is not False):
            words += [flag_of(keyword)] if item is True else [flag_of(keyword), _word(item, keyword.upper())]
    return typed_command(words)


def _word(value: object, stand_in: str) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}={number}" for name, number in value.items())
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value) if isinstance(value, str | int | os.PathLike) else stand_in
