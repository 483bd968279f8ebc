"""The codes with which a terminal colours text, which stay in what is logged or copied from it."""

import re

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")


def without_colour_codes(text: str) -> str:
    return _COLOUR_CODE.sub("", text)
