"""Options as the command line spells them. A message names an option by its Python keyword, in backticks."""

import os
import re
from collections.abc import Mapping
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


def _flag_of(keyword: str) -> str:
    return _OTHER_SPELLING.get(keyword, f"--{keyword.replace('_', '-')}")


def with_flags(message: str) -> str:
    return _NAMED.sub(lambda match: _flag_of(match[1]), message)


def command_line(command: str, data: object, **keywords: Any) -> str:
    """Return the command that does what its Python function does with these arguments."""
    words = ["wekabridge", command, _word(data, "DATA")]
    for keyword, value in keywords.items():
        if value is None or value is False:
            continue
        items = value if isinstance(value, list | tuple) else [value]
        for item in items:
            words.append(_flag_of(keyword))
            if item is not True:
                words.append(_word(item, keyword.upper()))
    return typed_command(words)


def _word(value: object, placeholder: str) -> str:
    """Return a value as it is typed, or the placeholder for one that cannot be, such as a frame."""
    if isinstance(value, Mapping):
        return ",".join(f"{name}={number}" for name, number in value.items())
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value) if isinstance(value, str | int | os.PathLike) else placeholder
