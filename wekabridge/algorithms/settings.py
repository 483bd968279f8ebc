"""An algorithm's options, and how WEKA's option string sets them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.utils.options import join_options, split_options
from wekabridge.utils.text import join_names, quoted, suggestion

Settings = dict[str, Any]

# Python reads more as a number than WEKA does, such as 1_0 and inf.
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]+")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_CHANGE_NOTHING = {"-batch-size": 1, "-num-decimal-places": 1, "-num-slots": 1, "-output-debug-info": 0}
"""WEKA prints these with many schemes. Each stands with the number of its values."""


@dataclass(frozen=True)
class SchemeSpec:
    """A class inside another, such as a base learner, a filter or a kernel."""

    name: str
    options: str = ""
    named: tuple[tuple[str, Any], ...] = ()
    """Its options that were given by name, as in `classifier__min_num_obj=5`."""

    @classmethod
    def of(cls, text: str) -> "SchemeSpec":
        name, _, options = text.strip().partition(" ")
        return cls(name, options.strip())

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def __str__(self) -> str:
        return " ".join([self.name, self.options, *(f"{name}={value}" for name, value in self.named)]).strip()


@dataclass(frozen=True)
class Option:
    flag: str
    name: str
    """As in WEKA's dialogs, in snake case."""
    default: bool | int | float | str | SchemeSpec | tuple[SchemeSpec, ...]
    """Its type is the option's. The flag of a boolean negates it. That of a tuple may be repeated."""
    is_fixed: bool = False
    """WEKA prints it with every scheme, but only its default is supported."""
    is_last: bool = False
    """For a `SchemeSpec` whose own options follow a `--`, as a base learner's do."""
    is_file: bool = False
    """For the path of a file whose content decides the model."""
    least: float = -math.inf
    """WEKA passes over a smaller value, and keeps the one that it has."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise UsageError(f"{what}. Change that option.")


def settings_of(owner: str, options: Sequence[Option], text: str, named: Mapping[str, Any]) -> Settings:
    """Return the defaults, overridden by WEKA's option string, and those by the named values."""
    defaults = {option.name: option.default for option in options if not option.is_fixed}
    settings: Settings = defaults | _parsed(owner, options, text)
    for key, value in sorted(named.items()):
        name, _, inner = key.partition("__")
        if name not in defaults or (inner and not isinstance(defaults[name], SchemeSpec)):
            raise UsageError(f"{owner} has no option {quoted(key)} here. {suggestion(key, defaults, 'Remove it.')}")
        if inner:
            part = _typed(name, settings[name], defaults[name])
            settings[name] = replace(part, named=(*part.named, (inner, value)))
        else:
            settings[name] = value
    return {name: _typed(name, value, defaults[name]) for name, value in settings.items()}


def _typed(name: str, value: Any, default: Any) -> Any:
    if isinstance(default, tuple):
        return tuple(_typed(name, item, SchemeSpec("")) for item in ([value] if isinstance(value, str) else value))
    if isinstance(default, SchemeSpec):
        require(isinstance(value, str | SchemeSpec), f"{name} takes a WEKA class with its options, as one text")
        return SchemeSpec.of(value) if isinstance(value, str) else value
    if isinstance(default, str):
        return str(value)
    kinds = bool | np.bool_ if isinstance(default, bool) else Real
    require(isinstance(value, kinds) and value == value, f"{name} takes a value like {default}, not {value!r}")
    if type(default) is int:
        is_java_int = -(2**31) <= value < 2**31 and value % 1 == 0
        require(is_java_int, f"{name} takes a whole number of at most 32 bits, not {value!r}")
    return type(default)(value)


def _parsed(owner: str, options: Sequence[Option], text: str) -> Settings:
    by_flag, words = {option.flag: option for option in options}, split_options(text or "")
    found: Settings = {}
    while words:
        flag = words.pop(0)
        if flag in _CHANGE_NOTHING or (flag == "--" and not words):
            del words[: _CHANGE_NOTHING.get(flag, 0)]
            continue
        option = by_flag.get(flag)
        value = option and _value(owner, option, words, by_flag)
        if option is None or (option.is_fixed and value != option.default):
            known = join_names((option.flag for option in options if not option.is_fixed), 20) or "none"
            raise UsageError(f"{owner} has no option {quoted(flag)} here. It takes {known}; use weka:{owner} for more.")
        if isinstance(option.default, tuple):
            value = (*found.get(option.name, ()), value)
        else:
            require(option.name not in found, f"The option {flag} of {owner} is given twice")
        found[option.name] = value
    return {option.name: found[option.name] for option in options if option.name in found and not option.is_fixed}


def _value(owner: str, option: Option, words: list[str], by_flag: Mapping[str, Option]) -> Any:
    """Take an option's value from the words after its flag."""
    kind = type(option.default)
    if kind is bool:
        return not option.default
    if kind in (int, float):
        if not words or not (_WHOLE_NUMBER if kind is int else _NUMBER).fullmatch(words[0]):
            raise UsageError(f"The option {option.flag} of {owner} needs a number after it.")
        return kind(words.pop(0))  # type: ignore[call-arg, arg-type]
    require(words, f"The option {option.flag} of {owner} needs a value after it")
    value = words.pop(0)
    if kind is str:
        return value
    if not option.is_last or "--" not in words:
        return SchemeSpec.of(value)
    # BayesNet has two such options, one after the other.
    start = words.index("--")
    others = {flag for flag, other in by_flag.items() if other.is_last and other is not option}
    end = next((at for at in range(start, len(words)) if words[at] in others), len(words))
    inner_words = words[start + 1 : end]
    del words[start:end]
    return SchemeSpec.of(f"{value} {join_options(inner_words)}")
