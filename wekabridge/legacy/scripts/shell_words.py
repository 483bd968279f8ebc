"""From a word of a shell script, as typed, to the arguments that it gives."""

import glob
import operator
import os
import posixpath
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fnmatch import fnmatchcase

from wekabridge.legacy.scripts.shell_syntax import DOUBLE_QUOTED, EXPANSION, WORD
from wekabridge.legacy.scripts.state import bounded, past_limit
from wekabridge.legacy.scripts.trace import MAX_STEPS, Trace
from wekabridge.legacy.scripts.unknowns import is_known, plain, skipped_line, unknown

NAME = re.compile(r"[A-Za-z_]\w*")
_VARIABLE = r"\$(?:[A-Za-z_]\w*+|[\d@*#?$!])"
_PIECE = re.compile(rf"\\.|'[^']*+'|{DOUBLE_QUOTED}|{EXPANSION}|{_VARIABLE}|[^\\'\"`$]++|.", re.DOTALL)
_QUOTED_PIECE = re.compile(rf'\\[\\"$`\n]|{EXPANSION}|{_VARIABLE}|[^\\`$]++|.', re.DOTALL)
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}|\{(-?\d{1,9})\.\.(-?\d{1,9})(?:\.\.([1-9]\d{0,8}))?\}")
_PARAMETER = re.compile(r"(\w+|[@*#?$!])(?:(:?[-=]|##?|%%?|//?)(.*))?", re.DOTALL)
_ARITHMETIC = re.compile(r"\$\(\(|\$\[|(?:\$\(|`)\s*expr\s")
_WEKA_CLASS = re.compile(r"\bweka\.[a-zR]\w*[. ]")
_MAX_DEPTH = 20


class Words:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.line = trace, 1
        self.arguments: list[str] | None = None
        """Those of the present function. The script's are not known."""
        self._depth = 0
        trace.variables["HOME"] = "~"

    def fields(self, words: list[str]) -> list[str]:
        """Fill in braces and variables, split at blanks outside quotes, and match patterns against files."""
        found: list[str] = []
        size = 0
        for word in (variant for typed in words for variant in self._braces(typed)):
            for text, pattern in self._split(word):
                size += len(text)
                if pattern != glob.escape(text) and re.search(r"[*?]|\[.+\]", text):
                    found += self.trace.expand_pattern(pattern, text, self.line)
                else:
                    found.append(text)
            if len(found) > MAX_STEPS or size > 100 * MAX_STEPS:
                raise past_limit(f"{MAX_STEPS:,} words in a command", self.line)
        return found

    def text(self, word: str) -> str:
        """Return a word with its variables filled in, neither split nor matched, as in an assignment."""
        return bounded("".join(" ".join(values) for values, _ in self._pieces(word)))

    def listed(self, text: str) -> list[str]:
        """Return the `fields` of a text that holds several words."""
        return self.fields([word for word in WORD.findall(text.replace("\\\n", "")) if word])

    def skipped_line_in(self, typed: str) -> int | None:
        """Return a skipped line on which a variable depends that this text names."""
        names = re.findall(r"\$\{?[#!]?(\w+|[@*])", typed)
        return skipped_line(*(value for name in names for value in self._variable(name) or []))

    def outcome_of_test(self, typed: list[str]) -> bool | None:
        """Return the outcome of one comparison of known texts or numbers, or None for any other test."""
        words = self.listed(" ".join(typed))
        if not words or words[0] not in ("[", "[[", "test") or not all(map(is_known, words)):
            return None
        match words[1:] if words[0] == "test" else words[1:-1]:
            case [left, "=" | "==", right]:
                return left == right
            case [left, "!=", right]:
                return left != right
            case ["-z", text]:
                return not text
            case ["-n", text]:
                return bool(text)
            case [left, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" as sign, right]:
                with suppress(ValueError):
                    return bool(getattr(operator, sign[1:])(int(left), int(right)))
        return None

    def _braces(self, word: str) -> list[str]:
        """Return the words that lists such as {a,b} and ranges such as {1..10} make of one."""
        done, waiting = [], [word]
        while waiting:
            word = waiting.pop()
            masked = _PIECE.sub(lambda piece: "_" * len(piece[0]) if piece[0][0] in "\\'\"`$" else piece[0], word)
            if not (match := _BRACES.search(masked)):
                done.append(word)
                continue
            if match[1]:
                items = word[match.start(1) : match.end(1)].split(",")
            else:
                items = self._range(match[2], match[3], int(match[4] or 1))
            self.trace.count(self.line, len(items) * (1 + len(word) // 200))
            waiting += [word[: match.start()] + item + word[match.end() :] for item in reversed(items)]
        return done

    def _range(self, first: str, last: str, step: int) -> list[str]:
        start, end = int(first), int(last)
        self.trace.count(self.line, abs(end - start) // step)
        is_padded = re.match(r"0\d", first) or re.match(r"0\d", last)
        width = max(len(first), len(last)) if is_padded else 0
        numbers = range(start, end + 1, step) if start <= end else range(start, end - 1, -step)
        return [str(number).zfill(width) for number in numbers]

    def _split(self, word: str) -> list[tuple[str, str]]:
        """Return each field, and the same as a pattern in which what was quoted is literal."""
        separators = self.trace.variables.get("IFS")
        if separators and any(piece[0] in "$`" for piece in _PIECE.findall(word)):
            marker = unknown(word, skipped_line(separators))
            return [(marker, marker)]
        fields: list[tuple[str, str] | None] = [None]
        for values, is_quoted in self._pieces(word):
            for position, part in enumerate(values if is_quoted else re.split(r"[ \t\n]+", " ".join(values))):
                if position > 0:
                    fields.append(None)
                if part or is_quoted:
                    text, pattern = fields[-1] or ("", "")
                    fields[-1] = (bounded(text + part), pattern + (glob.escape(part) if is_quoted else part))
        return [field for field in fields if field]

    def _pieces(self, word: str) -> list[tuple[list[str], bool]]:
        """Return the values of each piece of a word, and whether it is quoted. Only $@ has other than one value."""
        pieces = []
        for piece in _PIECE.findall(word):
            if piece[0] == '"' and len(piece) > 1:
                pieces += [(self._value(inner), True) for inner in _QUOTED_PIECE.findall(piece[1:-1]) or [""]]
            elif piece[0] == "'":
                pieces.append(([piece[1:-1]], True))
            elif piece != "\\\n":
                pieces.append((self._value(piece), piece[0] == "\\"))
        return pieces

    def _value(self, piece: str) -> list[str]:
        if len(piece) < 2 or piece[0] not in "\\$`":
            return [piece]
        if piece[0] == "\\":
            return [piece[1].strip("\n")]
        self.trace.count(self.line, self._depth)
        self._depth += 1
        try:
            found = None if self._depth > _MAX_DEPTH else self._expansion(piece)
        finally:
            self._depth -= 1
        if found is None:
            return [unknown(piece, self.skipped_line_in(piece) or self._skipped_folder_in(piece))]
        return found

    def _skipped_folder_in(self, piece: str) -> int | None:
        return skipped_line(self.trace.folder) if re.search(r"\b(?:pwd|PWD|ls)\b", piece) else None

    def _skip(self, piece: str, what: str) -> list[str]:
        self.trace.skip(self.line, piece, f"it uses {what}, which is not followed")
        return [unknown(piece, self.line)]

    def _expansion(self, piece: str) -> list[str] | None:
        """Return the values of a variable or of a command in $( ), or None if only running the script tells them."""
        if piece == "${BASH_SOURCE[0]}":
            return self._variable("0")
        if _ARITHMETIC.match(piece):
            if re.search(r"=|\+\+|--", piece):
                self.trace.forget(NAME.findall(piece), self.line)
            return self._skip(piece, "arithmetic")
        if piece.startswith(("$(", "`")):
            return self._substitution(piece)
        if match := _PARAMETER.fullmatch(piece[2:-1] if piece[1] == "{" else piece[1:]):
            return self._parameter(piece, *match.groups())
        return self._skip(piece, plain(piece)[:60])

    def _parameter(self, piece: str, name: str, sign: str | None, argument: str) -> list[str] | None:
        values = self._variable(name)
        if not sign:
            return [" ".join(values)] if values is not None and name == "*" else values
        if sign[-1] in "-=":
            if any(values or ()):
                return values if all(map(is_known, values or ())) else None
            default = self.text(argument)
            if sign[-1] == "=":
                self.trace.variables[name] = default
            return [default]
        if values is None or not all(map(is_known, values)):
            return None
        if sign[0] == "/":
            old, new = (self.text(part) for part in (*re.split(r"(?<!\\)/", argument, maxsplit=1), "")[:2])
            if re.search(r"^[#%]|[*?\[\0]", old) or not old or len(new) > 200:
                return self._skip(piece, plain(piece)[:60])
            return [bounded(value.replace(old, new, -1 if sign == "//" else 1)) for value in values]
        pattern = self.text(argument)
        if not is_known(pattern) or len(str(values)) >= 5000:
            return None
        return [_trimmed(value, sign, pattern) for value in values]

    def _variable(self, name: str) -> list[str] | None:
        if name in ("0", "BASH_SOURCE"):
            return [os.path.abspath(self.trace.path)]
        if name == "PWD":
            return [os.path.abspath(self.trace.place("."))] if is_known(self.trace.folder) else None
        if NAME.fullmatch(name):
            value = self.trace.variable(name)
            return None if value is None else [value]
        if self.arguments is None or not re.fullmatch(r"[@*]|[0-9]{1,3}", name):
            return None
        if line := skipped_line(*self.arguments):  # it may stand for any number of arguments
            return [unknown(f"${name}", line)]
        return self.arguments if name in "@*" else self.arguments[int(name) - 1 :][:1] or [""]

    def _substitution(self, piece: str) -> list[str] | None:
        command = piece.removeprefix("$")[1:-1]
        if inner := re.fullmatch(r"\s*cd (.{1,200}?)\s*(?:&&|;)\s*pwd(?: -P)?\s*", command):
            folder = self.text(inner[1].strip())
            return [os.path.abspath(self.trace.place(folder))] if is_known(self.trace.folder + folder) else None
        words = self.listed(command.replace(">", " > "))
        if _WEKA_CLASS.search(plain(" ".join(words))) and words[0] != "echo":
            self.trace.note_written(words, self.line)
            return self._skip(piece, "WEKA inside $( ) or backticks")
        if line := skipped_line(*words):
            return [unknown(piece, line)]
        if re.search(r"[|;<>&]", command) or not all(map(is_known, words)):
            return None
        printed = self._printed(words)
        return None if printed is None else [printed]

    def _printed(self, words: list[str]) -> str | None:
        """Return what one of a few harmless programs would print. None of them is run."""
        match words:
            case ["pwd"]:
                return self.text("$PWD")
            case ["basename", name, *ending] if len(ending) < 2 and not name.startswith("-"):
                return posixpath.basename(name.rstrip("/")).removesuffix("".join(ending))
            case ["dirname", name]:
                return posixpath.dirname(name) or "."
            case ["seq", *numbers] if 1 <= len(numbers) <= 3:
                return self._seq(numbers)
            case ["ls", name] if is_known(self.trace.folder) and os.path.isdir(self.trace.place(name)):
                found = self.trace.matches(glob.escape(name) + "/*", self.line)
                return " ".join(map(posixpath.basename, found)) or None
            case ["echo" | "ls", *names] if names and not names[0].startswith("-"):
                return " ".join(names)
        return None

    def _seq(self, numbers: list[str]) -> str | None:
        if not all(re.fullmatch(r"-?\d{0,9}\.?\d{1,9}", number) for number in numbers):
            return None
        first = Decimal(numbers[0] if len(numbers) > 1 else 1)
        step = Decimal(numbers[1] if len(numbers) > 2 else 1)
        last = Decimal(numbers[-1])
        try:
            count = int((last - first + step) // step)
        except (InvalidOperation, ZeroDivisionError):
            return None
        self.trace.count(self.line, max(count, 0))
        return " ".join(format(first + step * position, "f") for position in range(count))


def _trimmed(value: str, sign: str, pattern: str) -> str:
    """Cut the shortest start or end that fits a pattern, or the longest if the sign is doubled."""
    sizes = range(len(value) + 1)
    for size in reversed(sizes) if len(sign) == 2 else sizes:
        if sign[0] == "#" and fnmatchcase(value[:size], pattern):
            return value[size:]
        if sign[0] == "%" and fnmatchcase(value[len(value) - size :], pattern):
            return value[: len(value) - size]
    return value
