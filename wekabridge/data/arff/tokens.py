"""The one ARFF tokenizer, and the quoting that it undoes."""

import re

from wekabridge.errors import DataError

MAX_LINE_BYTES = 2**26
ARFF_START = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@relation\s", re.I)

_WORD = r"""[^\x00-\x20,%'"{}]+"""
_TOKEN = re.compile(rf"""{_WORD}|'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|[{{}}]|[%'"].*""", re.DOTALL)
_CLOSED = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\"""", re.DOTALL)
_PLAIN = re.compile(_WORD)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_CONTROL = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPED = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(32)}
    | {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
    | {char: "\\" + char for char in "\\'\"%"}
)


def tokenize(line: str, like_weka: bool = False) -> list[str]:
    """Split a line into words, braces and quoted texts, which keep their quotes. Comments go."""
    tokens = _TOKEN.findall(line)
    if tokens:
        last = tokens[-1]
        if last[0] == "%":
            tokens.pop()
        elif last[0] in "'\"" and not _CLOSED.fullmatch(last):
            if not like_weka:
                raise DataError(
                    rf"a {last[0]} opens a text that never closes. Close it, or write \{last[0]} in quotes."
                )
            tokens[-1] += last[0]
    return tokens


def unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(_unescaped, token[1:-1]) if "\\" in token else token[1:-1]


def _unescaped(match: re.Match[str]) -> str:
    escape = match[1]
    return chr(int(escape, 8)) if escape[0] in "01234567" else _CONTROL.get(escape, escape)


def quote(text: str) -> str:
    """Spell a text as one token."""
    if _PLAIN.fullmatch(text) and text != "?" and "\\" not in text and text[0] != "@":
        return text
    return f"'{text.translate(_ESCAPED)}'"


def check_line_length(length: int) -> None:
    if length > MAX_LINE_BYTES:
        limit = MAX_LINE_BYTES // 2**20
        raise DataError(f"the line is longer than the limit of {limit} MiB. Put each row on a line of its own.")
