"""Following a shell script without running it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from wekabridge.legacy.scripts.shell_syntax import Node, parse_shell
from wekabridge.legacy.scripts.shell_words import NAME, Words
from wekabridge.legacy.scripts.state import Call, bounded
from wekabridge.legacy.scripts.trace import Trace
from wekabridge.legacy.scripts.unknowns import skipped_line, unknown

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\[[^\]]*\])?(\+?)=(.*)", re.DOTALL)
_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")
_SETS_NAMED_VARIABLES = re.compile(r"\(\(|(?:let|getopts|mapfile|readarray|printf -v)\s")
_TEST = re.compile(r"\[|test$|\(\(")
_FILE_TEST = re.compile(r"(! )?(\[\[?|test) (! )?-[efdsrx] ")
_C_SHELL = re.compile(r"\A#!.*csh|^[ \t]*(?:foreach|setenv) ", re.M)
_JUMPS = frozenset(["break", "continue", "return", "exit"])


class _Jump(Exception):
    """Holds one of `_JUMPS`."""


def follow_shell(text: str, trace: Trace) -> None:
    if _C_SHELL.search(text) or trace.path.suffix.lower() == ".csh":
        for line, typed in enumerate(map(str.strip, text.split("\n")), 1):
            if typed and not typed.startswith("#"):
                trace.count(line)
                trace.skip(line, typed, "it is written for csh, which is not followed")
        return
    with suppress(_Jump):
        _Shell(trace).sequence(parse_shell(text))


class _Shell:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.words = trace, Words(trace)
        self.functions: dict[str, list[Node]] = {}
        self.unknown_commands: dict[str, int] = {}
        """The aliases, and the functions that may or may not be defined, with their lines."""
        self.hidden: dict[str, str | None] = {}
        """The outer values of the present function's local variables."""
        self.ignored_jumps = _JUMPS
        """The jumps that are taken for guards against errors, in the present commands that may not run."""
        self.possible_jumps: dict[str, int] = {}
        """The jumps that may have been taken, with their lines. Whether the commands after them run is not known."""

    def sequence(self, nodes: list[Node]) -> None:
        """Follow commands in turn. A command that is no test is taken to succeed."""
        condition: list[Node] = []
        truth = None
        with self.trace.nested(self.words.line):
            for node in nodes:
                follows_success = node.after == "&&" and not any(map(_is_test, condition))
                if not node.after or not condition or follows_success or truth == (node.after == "&&"):
                    self._node(node)
                    condition, truth = [node], self._truth([node])
                elif truth is None:
                    with self._depending_on(condition, handles_failure=not any(map(_is_test, condition))):
                        self._node(node)
                    if _is_test(node):
                        condition.append(node)

    def _node(self, node: Node) -> None:
        self.words.line = node.line
        self.trace.count(node.line)
        if self.possible_jumps:
            with self._skipped_by(min(self.possible_jumps.values())):
                self._follow(node)
        else:
            self._follow(node)

    def _follow(self, node: Node) -> None:
        if node.kind == "command":
            self._command(node)
        elif node.kind == "pipeline":
            self._pipeline(node.bodies[0])
        elif node.kind == "function":
            self.functions[node.words[0]] = node.bodies[0]
            if not self.trace.is_sure:
                self.unknown_commands[node.words[0]] = node.line
        else:
            with self.trace.redirected(self._call(node, [])):
                self._block(node)

    def _block(self, node: Node) -> None:
        if node.kind == "if":
            self._if(node)
        elif node.kind == "for" and node.words and NAME.fullmatch(node.words[0]):
            self._for(node)
        elif node.kind == "group":
            self.sequence(node.bodies[0])
        elif node.kind == "subshell":
            with self._subshell():
                self.sequence(node.bodies[0])
        else:
            self._skip_block(node)

    def _skip_block(self, node: Node) -> None:
        """List a block that is not followed. Visit its commands once, to list them and to forget what they set."""
        what = "for ((...))" if node.kind == "for" else node.kind
        self.trace.skip(node.line, " ".join([node.kind, *node.words]), f"it uses '{what}', which is not followed")
        if node.kind in ("for", "select"):
            self.trace.forget(NAME.findall(node.words[0]) if node.words else [], node.line)
        ends = () if node.kind == "case" else ("break", "continue")
        with self._target_of(*ends):
            for body in node.bodies:
                with self._skipped_by(node.line):
                    self.sequence(body)

    def _call(self, node: Node, words: list[str]) -> Call:
        call = Call(words)
        for sign, target in node.redirections:
            if sign == "<":
                call = replace(call, reads=self.words.text(target))
            elif re.fullmatch(r"[1&]?>[>|&]?", sign) and not re.fullmatch(r"\d|-", target):
                call = replace(call, writes=self.words.text(target), appends=sign.endswith(">>"))
        return call

    def _pipeline(self, stages: list[Node]) -> None:
        """Follow a pipeline. What a block or a function prints into one is tied only to the file of a `tee`."""
        calls, blocks = [], []
        for stage in stages:
            words = self.words.fields(stage.words) if stage.kind == "command" else []
            calls.append(self._call(stage, words))
            if not words or words[0] in self.functions or words[0] in self.unknown_commands:
                blocks.append(stage)
        if not blocks:
            self.trace.run(calls, stages[0].line)
        last = calls[-1].words
        is_tee = len(stages) == 2 and len(last) > 1 and last[0] == "tee"
        output = Call([], writes=last[-1] if is_tee else "/dev/null", appends="-a" in last)
        for block in blocks:
            with self.trace.redirected(output), self._subshell():
                self._node(block)

    def _command(self, node: Node) -> None:
        typed = node.words
        if all(map(_ASSIGNMENT.match, typed)) or typed[0] in _DECLARATIONS:
            self._declare(node)
        elif _SETS_NAMED_VARIABLES.match(text := " ".join(typed)):
            what = "arithmetic" if typed[0].startswith("((") else f"'{typed[0]}'"
            self.trace.skip(node.line, text, f"it uses {what}, which is not followed")
            self.trace.forget(NAME.findall(text), node.line)
        else:
            start = next(position for position, word in enumerate(typed) if not _ASSIGNMENT.match(word))
            self._start(self._call(node, self.words.fields(typed[start:])), node.line)

    def _start(self, call: Call, line: int) -> None:
        """Follow a call of a function, of a built-in command or of a program."""
        program, *arguments = call.words or [""]
        text = " ".join(call.words)
        if program in self.unknown_commands:
            self.trace.skip(line, text, f"it depends on line {self.unknown_commands[program]}, which is not followed")
            self.trace.forget_all(line)
        elif program in self.functions:
            self._function(call)
        elif program in _JUMPS:
            self._jump(program, arguments, line)
        elif program in ("eval", "source", "."):
            self.trace.skip(line, text, f"it uses '{program}', which is not followed")
            self.trace.forget_all(line)
        elif program == "alias":
            self.trace.skip(line, text, "it uses 'alias', which is not followed")
            self.unknown_commands |= {argument.partition("=")[0]: line for argument in arguments}
        elif program == "read":
            self.trace.variables |= {name: unknown(f"${name}") for name in arguments}
        elif program == "unset":
            self.trace.variables |= dict.fromkeys(arguments, "")
        elif program == "shift" or (program == "set" and _sets_arguments(arguments)):
            self._change_arguments(call, line)
        elif program == "exec" and not arguments:
            self.trace.output = call if call.writes else self.trace.output
        else:
            self.trace.run([call], line)

    def _declare(self, node: Node) -> None:
        """Follow assignments, which may stand after a word such as `export`."""
        has_type = any(re.match(r"-\w*[aAilnu]", word) for word in node.words)
        for word in node.words:
            match = _ASSIGNMENT.match(word)
            name, index, adds, value = match.groups() if match else (word, None, None, "")
            if word in _DECLARATIONS or not NAME.fullmatch(name):
                continue
            if node.words[0] == "local":
                self.hidden.setdefault(name, self.trace.variables.get(name))
            if has_type or index or value.startswith("(") or name == "IFS":
                what = "IFS" if name == "IFS" else "an array or a typed variable"
                self.trace.skip(node.line, " ".join(node.words), f"it sets {what}, which is not followed")
                self.trace.forget([name], node.line)
            elif match:
                before = (self.trace.variable(name) or "") if adds else ""
                self.trace.variables[name] = bounded(before + self.words.text(value))

    def _change_arguments(self, call: Call, line: int) -> None:
        """Follow `shift` in a function. The script's arguments are not known, whether they are shifted or not."""
        count = "".join(call.words[1:]) or "1"
        if call.words[0] == "shift" and self.words.arguments is None:
            return
        if call.words[0] == "shift" and self.trace.is_sure and re.fullmatch("[0-9]{1,9}", count):
            if not skipped_line(*self.words.arguments or []):
                self.words.arguments = (self.words.arguments or [])[int(count) :]
        else:
            self.trace.skip(line, " ".join(call.words), "it changes the arguments in a way that is not followed")
            self.words.arguments = [unknown("$@", line)]

    def _jump(self, jump: str, arguments: list[str], line: int) -> None:
        if jump in ("break", "continue") and arguments not in ([], ["1"]):
            self.trace.skip(line, " ".join([jump, *arguments]), "it leaves several loops, which is not followed")
            self.possible_jumps.setdefault("exit", line)
        elif self.trace.is_sure:
            raise _Jump(jump)
        elif jump not in self.ignored_jumps:
            self.trace.skip(line, jump, self.trace.doubt or "whether it runs is not known")
            self.possible_jumps.setdefault(jump, line)

    @contextmanager
    def _target_of(self, *jumps: str) -> Iterator[None]:
        """Mark the commands whose end these jumps lead to."""
        earlier = set(self.possible_jumps)
        try:
            yield
        except _Jump as jump:
            if jump.args[0] not in jumps:
                raise
        finally:
            for name in set(jumps) - earlier:
                self.possible_jumps.pop(name, None)

    @contextmanager
    def _subshell(self) -> Iterator[None]:
        with self.trace.restoring(), self._target_of(*_JUMPS):
            yield

    def _function(self, call: Call) -> None:
        outer = self.words.arguments, self.hidden
        self.words.arguments, self.hidden = list(call.words[1:]), {}
        try:
            with self.trace.redirected(call), self._target_of("return"):
                self.sequence(self.functions[call.words[0]])
        finally:
            for name, value in self.hidden.items():
                if value is None:
                    self.trace.variables.pop(name, None)
                else:
                    self.trace.variables[name] = value
            self.words.arguments, self.hidden = outer

    def _for(self, node: Node) -> None:
        name, *rest = node.words
        values = self.words.fields(rest[1:] if rest else ['"$@"'])
        if line := skipped_line(*values):  # the number of rounds is not known either
            with self._target_of("break", "continue"), self._skipped_by(line):
                self.trace.forget([name], line)
                self.sequence(node.bodies[0])
            return
        with self._target_of("break"):
            for value in values:
                self.trace.count(node.line)
                self.trace.variables[name] = value
                with self._target_of("continue"):
                    self.sequence(node.bodies[0])
            if "break" in self.possible_jumps:
                self.trace.forget([name], self.possible_jumps["break"])

    def _if(self, node: Node) -> None:
        bodies = node.bodies
        while len(bodies) > 1:
            condition, branch, *bodies = bodies
            truth = self._truth(condition)
            if truth is None:
                self.sequence(condition)
                for body in (branch, *bodies):
                    with self._depending_on(condition):
                        self.sequence(body)
                return
            if truth:
                self.sequence(branch)
                return
        self.sequence(bodies[0])

    @contextmanager
    def _depending_on(self, condition: list[Node], *, handles_failure: bool = False) -> Iterator[None]:
        """Mark commands that run only if a condition holds whose outcome is not known.

        A test of a file only guards a command against running twice, so that command is taken to have run.
        """
        texts = [" ".join(node.words) for node in condition]
        line = condition[0].line if condition else self.words.line
        skipped = line if "((" in "".join(texts) else self.words.skipped_line_in(" ".join(texts))
        if skipped and not handles_failure:
            with self._skipped_by(skipped):
                yield
        elif all(map(_FILE_TEST.match, texts)):
            with self.trace.uncertain(None):
                yield
        else:
            with self.trace.uncertain(line), self._ignoring(_JUMPS if handles_failure else frozenset(["exit"])):
                yield

    @contextmanager
    def _skipped_by(self, line: int) -> Iterator[None]:
        """Mark commands whose running depends on a skipped line."""
        with self.trace.uncertain(line, skipped=line), self._ignoring(frozenset()):
            yield

    @contextmanager
    def _ignoring(self, jumps: frozenset[str]) -> Iterator[None]:
        outer = self.ignored_jumps
        self.ignored_jumps = outer & jumps
        yield
        self.ignored_jumps = outer

    def _truth(self, condition: list[Node]) -> bool | None:
        """Return the outcome of a condition, if it is known.

        A block that is not followed may be a loop, whose later rounds have other values. Nothing is known there.
        """
        if self.trace.doubt or len(condition) != 1 or not _is_test(condition[0]):
            return None
        return self.words.outcome_of_test(condition[0].words)


def _is_test(node: Node) -> bool:
    return node.kind == "command" and bool(node.words) and bool(_TEST.match(node.words[0]))


def _sets_arguments(words: list[str]) -> bool:
    """Return whether these words after `set` are new arguments, and not options such as -e."""
    return "--" in words or (bool(words) and not words[0].startswith(("-", "+")))
