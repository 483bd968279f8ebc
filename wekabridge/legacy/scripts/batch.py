"""Following a Windows batch file without running it."""

import ntpath
import operator
import os
import re
from dataclasses import replace

from wekabridge.errors import DataError
from wekabridge.legacy.scripts.state import Call, bounded
from wekabridge.legacy.scripts.trace import Trace
from wekabridge.legacy.scripts.unknowns import is_known, skipped_line, unknown

Statement = tuple[int, str]
"""A line's number and text. A block in parentheses is one statement, with its line feeds."""

_QUOTED = r'"[^"\n]*+"?'
_FOR = re.compile(
    r'for\s+(/\w\s+(?:"[^"]*"\s+)?(?:[^%\s]+\s+)?)?%%?(\w)\s+in\s*\(([^)]*)\)\s*do\b[ \t]*(.*)', re.I | re.S
)
_OPERAND = rf"(?:{_QUOTED}|[^\s=\"])++"
_IF = re.compile(
    rf"if\s+(/i\s+)?(not\s+)?(?:(exist|defined|errorlevel)\s+{_OPERAND}"
    rf"|({_OPERAND})\s*(==|equ|neq|lss|leq|gtr|geq)\s*({_OPERAND}))[ \t]*(.*)",
    re.I | re.S,
)
_REDIRECTION = re.compile(rf"{_QUOTED}|\^.|((?<!\S)\d)?(>>|>|<)\s*(&\d|(?:{_QUOTED}|[^\s<>\"])++)")
_PERCENT = re.compile(r"%%|%(~[dpnxf]*)?(\d)|%\*|%([^%\n]+)%|%")
_COMPARISONS = {"==": operator.eq, "equ": operator.eq, "neq": operator.ne}
_ORDERINGS = {"lss": operator.lt, "leq": operator.le, "gtr": operator.gt, "geq": operator.ge}
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}")
_ONLY_ENDS = re.compile(r"[\s@]*(?:$|:|echo\b|pause\b|exit\b|endlocal\b|goto\s*:?(?:eof|end)\b)", re.I)
_CONTINUED = "\x01"
"""Stands where a caret joined two lines, so that lines can still be counted."""


class _Goto(Exception):
    """Holds the label."""


def follow_batch(text: str, trace: Trace) -> None:
    text = re.sub(r"^[ \t@]*(?:rem\b|::).*", "", text.replace(_CONTINUED, ""), flags=re.I | re.M)
    _Batch(trace, _statements(text.replace("^\n", _CONTINUED), 1)).run_from(0)


def _lines_in(text: str) -> int:
    return text.count("\n") + text.count(_CONTINUED)


def _parts(text: str, separators: str) -> list[str]:
    """Split at those separators that stand outside quotes and blocks."""
    parts, start, depth = [], 0, 0
    opening = r"(?:^|(?<=[\n&|])|\b(?:do|else|in)|\bif\b[^\n(]{1,300})[ \t@]*\("
    for match in re.finditer(rf"(?P<opens>{opening})|{_QUOTED}|\^.|>&|\)|(?P<ends>{separators})", text, re.I):
        if match["opens"]:
            depth += 1
        elif match[0] == ")":
            depth = max(0, depth - 1)
        elif match["ends"] and not depth:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _statements(text: str, line: int) -> list[Statement]:
    statements = []
    for part in _parts(text, r"\n"):
        statements.append((line, part))
        line += 1 + _lines_in(part)
    return statements


def _arguments(text: str) -> list[str]:
    """Split a command line as a Windows program does: quotes group, and a backslash escapes only a quote."""
    words: list[str | None] = [None]
    is_quoted = False
    for piece in re.findall(r'\\*+"|\\++|\s++|\^.?|[^\s"\\^]++', text):
        if piece.isspace() and not is_quoted:
            words.append(None)
            continue
        if piece.endswith('"'):
            pairs, is_escaped = divmod(len(piece) - 1, 2)
            piece = "\\" * pairs
            if is_escaped:
                piece += '"'
            else:
                is_quoted = not is_quoted
        elif piece[0] == "^" and not is_quoted:
            piece = piece[1:]
        words[-1] = (words[-1] or "") + piece
    return [word for word in words if word is not None]


class _Batch:
    def __init__(self, trace: Trace, statements: list[Statement]) -> None:
        self.trace, self.statements = trace, statements
        self.labels = {
            match[1].lower(): position
            for position, (_, text) in enumerate(statements)
            if (match := re.match(r"\s*:(\S+)", text))
        }
        self.arguments: list[str] | None = None
        """Those of the present subroutine. The script's are not known."""
        self.line = 1
        self.possible_jump: int | None = None
        """The line of a `goto` that may have been taken. Whether the commands after it run is not known."""

    def run_from(self, position: int) -> None:
        while position < len(self.statements):
            self.line, text = self.statements[position]
            position += 1
            try:
                self._statement(bounded(_PERCENT.sub(self._percent, text)), self.line)
            except _Goto as jump:
                position = self.labels.get(jump.args[0], len(self.statements))

    def _percent(self, match: re.Match[str]) -> str:
        """Return the value of a variable or an argument. A loop's %%f becomes %f."""
        if match[0] in ("%%", "%"):
            return match[0][1:]
        if match[3]:
            return self._variable(match[3])
        if match[2] == "0":
            return self._modified(os.path.abspath(self.trace.path), match[1])
        if self.arguments is None:
            return unknown(match[0])
        if line := skipped_line(*self.arguments):  # it may stand for any number of arguments
            return unknown(match[0], line)
        if match[0] == "%*":
            return " ".join(self.arguments)
        return self._modified("".join(self.arguments[int(match[2]) - 1 :][:1]), match[1])

    def _variable(self, name: str) -> str:
        if re.match(r"\w+:(?:~|.*=)", name):
            self.trace.skip(self.line, name, "it uses a part of a variable, which is not followed")
            return unknown(name, self.line)
        if name.lower() == "cd":
            folder = self.trace.folder
            return os.path.abspath(self.trace.place(".")) if is_known(folder) else unknown(name, skipped_line(folder))
        value = self.trace.variable(name.lower())
        return unknown(name, skipped_line(name)) if value is None else value

    def _modified(self, value: str, letters: str | None) -> str:
        """Return a part of a file's name, as in %~n1."""
        value = value.strip('"') if letters else value
        if not letters or letters == "~" or not is_known(value + self.trace.folder):
            return value
        folder, name = ntpath.split(os.path.abspath(self.trace.place(value)))
        parts = dict(zip("pnx", (folder + "/", *ntpath.splitext(name)), strict=True))
        return "".join(part for letter, part in parts.items() if letter in letters or "f" in letters)

    def _statement(self, text: str, line: int) -> None:
        self.line = line
        self.trace.count(line, 1 + len(text) // 500)
        text = text.lstrip(" \t@" + _CONTINUED)
        with self.trace.nested(line):
            if self.possible_jump and not self.trace.doubt:
                with self.trace.uncertain(self.possible_jump, skipped=self.possible_jump):
                    self._statement(text, line)
            elif match := _FOR.match(text):
                self._for(match, line)
            elif match := _IF.match(text):
                self._if(match, line)
            elif len(parts := _parts(text, r"&&?")) > 1:
                for part in parts:
                    self._statement(part, line)
            elif len(parts := _parts(text, r"\|\|")) > 1:
                self._statement(parts[0], line)
                with self.trace.uncertain(line):
                    self._statement("&".join(parts[1:]), line)
            elif text.startswith("("):
                self._block(text, line)
            elif text and not text.startswith(":"):
                self._command(text.replace(_CONTINUED, ""), line)

    def _block(self, text: str, line: int) -> None:
        inside, closing, rest = text[1:].rpartition(")")
        if not closing:
            raise DataError("a parenthesis never closes. Check that it is a whole batch file.", line=line)
        with self.trace.redirected(self._call(rest)):
            for number, statement in _statements(inside, line):
                self._statement(statement, number)

    def _delayed(self, text: str) -> str:
        """Fill in the variables that are written as !name!."""
        return bounded(re.sub(r"!(\w[^!\s]*)!", lambda match: self._variable(match[1]), text))

    def _for(self, match: re.Match[str], line: int) -> None:
        switch, letter, body = (match[1] or "")[:2].lower(), match[2], match[4]
        items = re.findall(rf"(?:{_QUOTED}|[^\s,;\"{_CONTINUED}])++", self._delayed(match[3]))
        values = self._loop_values(switch, items, line)
        if values is None:
            self.trace.skip(line, match[0], f"it uses 'for {switch}' with values that are not followed")
            values = [unknown(f"%{letter}", line)]
        body_line = line + _lines_in(match.string[: match.start(4)])
        if skipped := skipped_line(*values):  # the number of rounds is not known either
            with self.trace.uncertain(skipped, skipped):
                self._statement(self._round(body, letter, unknown(f"%{letter}", skipped)), body_line)
            return
        for value in values:
            self._statement(self._round(body, letter, value), body_line)

    def _loop_values(self, switch: str, items: list[str], line: int) -> list[str] | None:
        """Return the values of a plain loop or of a counting one, or None for any other."""
        if switch == "/l" and len(items) == 3 and all(map(_WHOLE_NUMBER.fullmatch, items)) and int(items[1]):
            first, step, last = map(int, items)
            numbers = range(first, last + (1 if step > 0 else -1), step)
            self.trace.count(line, len(numbers))
            return list(map(str, numbers))
        if switch:
            return None
        values = []
        for item in items:
            if re.search(r"[*?]", item):
                values += self.trace.expand_pattern(item.strip('"').replace("\\", "/"), item, line)
            else:
                values.append(item)
        return values

    def _round(self, body: str, letter: str, value: str) -> str:
        """Return a loop's body with one value in the place of its variable."""
        return bounded(re.sub(rf"%(~[dpnxf]*)?{letter}", lambda match: self._modified(value, match[1]), body))

    def _if(self, match: re.Match[str], line: int) -> None:
        ignores_case, negates, test, left, sign, right, rest = match.groups()
        first, *others = _parts(rest, r"(?<=\))[ \t]*else\b")
        branch, otherwise = (first, line), (" else".join(others), line + _lines_in(first))
        left, right = self._delayed(left or ""), self._delayed(right or "")
        truth = None
        if sign and is_known(left + right) and not self.trace.doubt:
            truth = _compared(left, sign.lower(), right, ignores_case=bool(ignores_case))
        if truth is None:
            is_file_test = (test or "").lower() == "exist"
            for statement in (branch, otherwise):
                with self.trace.uncertain(None if is_file_test else line, skipped_line(left, right)):
                    self._statement(*statement)
        elif truth != bool(negates):
            self._statement(*branch)
        else:
            self._statement(*otherwise)

    def _call(self, text: str) -> Call:
        call = Call(_arguments(_REDIRECTION.sub(lambda match: " " if match[2] else match[0], text)))
        for handle, sign, target in _REDIRECTION.findall(text):
            if sign == "<":
                call = replace(call, reads=target.replace('"', ""))
            elif sign and handle in ("", "1") and not target.startswith("&"):
                call = replace(call, writes=target.replace('"', ""), appends=sign == ">>")
        return call

    def _command(self, text: str, line: int) -> None:
        text = self._delayed(text)
        if match := re.match(r"set\s*/a(.*)|call\s+set\s(.*)", text, re.I):
            what = "arithmetic" if match[2] is None else "'call set'"
            self.trace.skip(line, text, f"it uses {what}, which is not followed")
            self.trace.forget(re.findall(r"(\w+)\s*[-+*/%]?=", text.lower()), line)
        elif match := re.match(r'set\s+(/p\s*)?("?)([^="]+)=(.*)', text, re.I):
            self._set(*match.groups())
        elif match := re.match(r"goto\s*:?(\S+)|exit\b", text, re.I):
            self._goto((match[1] or "eof").lower(), text, line)
        elif match := re.match(r"call\s+:(\S+)(.*)", text, re.I):
            self._subroutine(match[1].lower(), re.findall(rf"(?:{_QUOTED}|[^\s,;\"])++", match[2]))
        elif re.match(r"shift\b", text, re.I) and self.arguments is not None:
            self.trace.skip(line, text, "it uses 'shift', which is not followed")
            self.arguments = [unknown("%*", line)]
        else:
            # `call` adds nothing to a program, and `cd` needs no space before its folder.
            parts = _parts(re.sub(r"(?i)^(?:call\s+|(cd)(?=[.\\]))", r"\1 ", text), r"\|")
            calls = list(map(self._call, parts))
            if calls[0].words and calls[0].words[0].lower().endswith((".bat", ".cmd")):
                self.trace.skip(line, text, "it runs another script, which is not followed")
                self.trace.forget_all(line)
            else:
                self.trace.run(calls, line)

    def _set(self, asks_user: str | None, quote: str, name: str, value: str) -> None:
        name = name.lower()
        if asks_user:
            self.trace.variables[name.strip()] = unknown(name)
        else:
            self.trace.variables[name] = value.rpartition('"')[0] if quote else value

    def _goto(self, label: str, text: str, line: int) -> None:
        """Jump to a label. A jump that may not be taken is a guard against errors, if it only ends the script."""
        if self.trace.is_sure:
            raise _Goto(label)
        rest = self.statements[self.labels.get(label, len(self.statements)) :]
        self.trace.count(line, len(rest) // 20)
        is_guard = not self.trace.depends_on_skipped and all(_ONLY_ENDS.match(later) for _, later in rest)
        if self.trace.doubt and not is_guard:
            self.trace.skip(line, text, self.trace.doubt)
            self.possible_jump = self.possible_jump or line

    def _subroutine(self, label: str, arguments: list[str]) -> None:
        outer = self.arguments, self.possible_jump
        self.arguments = arguments
        self.run_from(self.labels.get(label, len(self.statements)))
        self.arguments, self.possible_jump = outer


def _compared(left: str, sign: str, right: str, *, ignores_case: bool) -> bool | None:
    """Return the outcome of a comparison, or None if it orders texts."""
    if _WHOLE_NUMBER.fullmatch(left) and _WHOLE_NUMBER.fullmatch(right) and sign != "==":
        return bool((_COMPARISONS | _ORDERINGS)[sign](int(left), int(right)))
    if sign in _ORDERINGS:
        return None
    if ignores_case:
        left, right = left.lower(), right.lower()
    return bool(_COMPARISONS[sign](left, right))
