"""What one label says: a learner, a measure, a part of the protocol, or several of these."""

import re
from dataclasses import dataclass, field
from typing import Any

from wekabridge.legacy.published import vocabulary
from wekabridge.legacy.published.learner_names import is_class, naming_of, split_flags
from wekabridge.legacy.published.vocabulary import folded, without_fillers, words

StatedProtocol = dict[str, Any]
"""Fields of `Origin`."""

LONGEST_LABEL = 2000
_ABBREVIATION = re.compile(r"\([A-Z]{2,5}\)")


@dataclass(frozen=True)
class Label:
    text: str
    learner: str | None = None
    """The part of the text that names a learner."""
    measure: str | None = None
    is_claim: bool = True
    """False for a time, a rank and the like."""
    protocol: StatedProtocol = field(default_factory=dict)
    rest: str = ""
    """The words that are none of these."""

    @property
    def kinds(self) -> list[str]:
        said = {"learner": self.learner, "measure": self.measure or not self.is_claim, "protocol": self.protocol}
        return [kind for kind, is_said in said.items() if is_said]


def label_of(text: str) -> Label:
    text = text[:LONGEST_LABEL]
    if is_class(text):
        return Label(text, learner=text)
    wording, flags = split_flags(text)
    if words(vocabulary.NOT_CLAIMS).search(_without_spread(folded(wording))) and not naming_of(text).schemes:
        return Label(text, is_claim=False)
    protocols, rest = _protocols_in(_without_spread(folded(wording)))
    measures, rest = _measures_in(rest)
    protocol, measure = _agreed(protocols), measures[0] if len(measures) == 1 else None
    if len(measures) > 1:
        return Label(text, rest=folded(text))
    if naming_of(rest).has_name:
        learner = f"{rest} {flags}".strip() if protocol or measure else text
        return Label(text, learner, measure, protocol=protocol)
    if measure:
        for abbreviation in _ABBREVIATION.findall(text):
            rest = rest.replace(abbreviation.lower(), " ")
    return Label(text, None, measure, protocol=protocol, rest=without_fillers(rest))


def heading_of(text: str) -> str | None:
    """Return what a heading says that the labels under it are."""
    plain = " ".join(re.findall(r"[^\W_]+", re.sub(r"\b(?:name|used|weka|classification)\b", "", folded(text))))
    if text == "#":
        return "nothing"
    return next((role for role, pattern in vocabulary.HEADINGS.items() if words(pattern).fullmatch(plain)), None)


def caption_label(text: str) -> Label:
    """Return the measure and the protocol of a caption, where it names only one of each."""
    protocols, rest = _protocols_in(folded(text[:LONGEST_LABEL]))
    measures, _ = _measures_in(rest)
    unspecific = [{"mode": "test"}, {"mode": "train"}] if {"mode": "test"} in protocols else []
    protocol = _agreed([found for found in protocols if found not in unspecific])
    is_claim = bool(measures) or not words(vocabulary.NOT_CLAIMS).search(rest)
    return Label(text, measure=measures[0] if len(measures) == 1 else None, is_claim=is_claim, protocol=protocol)


def _without_spread(text: str) -> str:
    return re.sub(r"(?:±|\+/?-) ?(?:std|sd)\.?(?: ?dev)?|(?<=\w) ?\((?:std|sd)\)", " ", text)


def _measures_in(text: str) -> tuple[list[str], str]:
    """Return the measures that a text names, and the text without their words."""
    found = []
    for name, pattern in vocabulary.MEASURE_NAMES.items():
        text, count = words(pattern).subn(" ", text)
        if count:
            found.append(name)
    for count_name, share_name in (("correct", "accuracy"), ("incorrect", "error")):
        if count_name in found and share_name in found:
            found.remove(count_name)
    return found, text


def _protocols_in(text: str) -> tuple[list[StatedProtocol], str]:
    """Return what each phrase of a text says of the protocol, and the text without those phrases."""
    found = []
    for mode, pattern in vocabulary.PROTOCOLS:
        for match in words(pattern).finditer(text):
            stated = {name: float(vocabulary.NUMBER_WORDS.get(n, n)[:15]) for name, n in match.groupdict().items()}
            if "held" in stated:
                stated["percent"] = 100 - stated.pop("held")
            is_whole = "rest" not in stated or stated.pop("rest") + stated["percent"] == 100
            if is_whole and stated.get("folds", 2) >= 2 and stated.get("repeats", 1) >= 1:
                protocol: StatedProtocol = {name: n if name == "percent" else int(n) for name, n in stated.items()}
                found.append(protocol | ({"mode": mode} if mode else {}))
                text = text.replace(match[0], " ", 1)
    return found, text


def _agreed(protocols: list[StatedProtocol]) -> StatedProtocol:
    """Return what the phrases of one text state, without what they state differently."""
    if any(protocol.get("mode") in ("folds", "split") for protocol in protocols):
        protocols = [protocol for protocol in protocols if protocol != {"mode": "test"}]
    names = {name for protocol in protocols for name in protocol}
    values = {name: {protocol[name] for protocol in protocols if name in protocol} for name in names}
    if len(values.get("mode", ())) > 1:
        values = {name: stated for name, stated in values.items() if name == "seed"}
    return {name: stated.pop() for name, stated in values.items() if len(stated) == 1}


def narrowed(general: StatedProtocol, particular: StatedProtocol) -> StatedProtocol:
    """Return the protocol of a figure, where a nearer label overrules a farther one."""
    mode = particular.get("mode")
    if mode == "test" and general.get("mode") in ("folds", "split"):
        return general | particular | {"mode": general["mode"]}
    if mode and general.get("mode", mode) != mode:
        general = {name: value for name, value in general.items() if name == "seed"}
    return general | particular
