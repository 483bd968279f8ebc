"""Wording for messages, and making users' text safe to show."""

import difflib
import re
from collections.abc import Iterable, Sequence

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")


def comment_text(text: str) -> str:
    """Return the text with its unprintable characters escaped, so that it cannot end the comment which it stands in."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def quoted(text: object, limit: int = 60) -> str:
    """Quote a user's text for a one-line message."""
    text = str(text)
    return repr(text if len(text) <= limit else text[:limit] + "...")


def join_names(names: Iterable[object], limit: int = 8) -> str:
    """Join the first few names for a one-line message."""
    texts = [quoted(name)[1:-1] for name in names]
    return ", ".join(texts[:limit]) + (f" and {len(texts) - limit} more" if len(texts) > limit else "")


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Return "Did you mean ...?" with the closest choice, or `otherwise` if none is close."""
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word[:200].casefold(), folded, n=1)
    return f"Did you mean {quoted(folded[close[0]])}?" if close else otherwise


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 row" and "2 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def join_with_and(parts: Sequence[str]) -> str:
    """Join all the parts, as in "a, b and c"."""
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def without_colour_codes(text: str) -> str:
    return _COLOUR_CODE.sub("", text)
