"""The scheme that Auto-WEKA chose, from the lines in which it reports its search."""

import re
from collections.abc import Mapping

from wekabridge.utils.options import join_options

FIRST_FIELD = "best classifier"
FIELD = re.compile(r"(best classifier|arguments|attribute (?:search|evaluation)(?: arguments)?)\s*:\s*(.*)", re.I)
_SELECTING = "weka.classifiers.meta.AttributeSelectedClassifier"


def is_search(scheme: str | None) -> bool:
    """Return whether a Scheme line names Auto-WEKA itself."""
    return bool(scheme and scheme.split()[0].endswith("AutoWEKAClassifier"))


def chosen_scheme(fields: Mapping[str, str]) -> str:
    """Return the classifier with its options, behind the attribute selection if Auto-WEKA chose one."""
    classifier, options = fields[FIRST_FIELD], _words(fields.get("arguments", ""))
    if fields.get("attribute search", "null") == "null" or fields.get("attribute evaluation", "null") == "null":
        return join_options([classifier, *options])
    evaluator, search = (
        join_options([fields[part], *_words(fields.get(f"{part} arguments", ""))])
        for part in ("attribute evaluation", "attribute search")
    )
    return join_options([_SELECTING, "-E", evaluator, "-S", search, "-W", classifier, "--", *options])


def _words(text: str) -> list[str]:
    """Return the items of an array that Java printed as [a, b]."""
    inside = text.strip().removeprefix("[").removesuffix("]")
    return [word.strip() for word in inside.split(", ") if word.strip() and inside != "null"]
