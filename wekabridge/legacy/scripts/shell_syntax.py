"""The grammar of sh and bash, as far as scripts of experiments use it. Words stay as they were typed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from wekabridge.errors import DataError
from wekabridge.legacy.scripts.state import MAX_NESTING

_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
EXPANSION = rf"\${_PARENTHESES}|\$\{{(?:[^{{}}]++|\{{[^{{}}]*+\}})*+\}}|\$\[[^\]\n]*+\]|`[^`]*+`"
DOUBLE_QUOTED = rf'"(?:\\.|{EXPANSION}|[^"\\])*+"'
_TOKEN = re.compile(
    rf"""(?P<blank>(?:[ \t\xa0]|\\\n)++|\#[^\n]*+)
    |(?P<word>(?=\(\(){_PARENTHESES}|\[\[\ [^\n]*?\ \]\])
    |(?P<redirection>&>>?|\d?(?:>>|>&|>\|?|<<<|<<-?|<&|<))
    |(?P<operator>&&|\|\||;;|\|&|[\n;&|()])
    |(?P<text>(?:\\.|'[^']*+'|{DOUBLE_QUOTED}|{EXPANSION}|(?<==){_PARENTHESES}|[^ \t\n\xa0;&|()<>'"`\\])++)""",
    re.VERBOSE | re.DOTALL,
)
WORD = re.compile(rf"""\#[^\n]*+|((?:\\.|'[^']*+'|{DOUBLE_QUOTED}|{EXPANSION}|[^\s'"`\\])++)""", re.DOTALL)
_ENDS = ("then", "elif", "else", "fi", "do", "done", "esac", "}", ")", ";;")


class _Token(NamedTuple):
    kind: str
    """The name of its group in `_TOKEN`."""
    text: str
    line: int


@dataclass
class Node:
    kind: str
    """One of command, pipeline, group, subshell, function, if, for, select, while, until and case."""
    line: int
    words: list[str] = field(default_factory=list)
    bodies: list[list["Node"]] = field(default_factory=list)
    """An `if` has conditions and branches in turn, and last its `else`, which may be empty."""
    redirections: list[tuple[str, str]] = field(default_factory=list)
    after: str = ""
    """The && or || that joins it to the node before it."""


def parse_shell(text: str) -> list[Node]:
    parser = _Parser(_tokens(text))
    nodes = parser.sequence(0)
    if parser.word:
        raise parser.unexpected()
    return nodes


def _tokens(text: str) -> list[_Token]:
    """Return the tokens, without blanks, comments and here-documents. An empty operator ends them."""
    tokens: list[_Token] = []
    position, line = 0, 1
    document_end = None
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise DataError("a quote never closes. Close it, or remove the line.", line=line)
        end = match.end()
        if match.lastgroup != "blank":
            if tokens and tokens[-1].text in ("<<", "<<-"):
                delimiter = re.escape(match[0].strip("\\\"'"))
                document_end = re.compile(rf"^\t*{delimiter}$", re.M)
            tokens.append(_Token(match.lastgroup or "", match[0], line))
        if match[0] == "\n" and document_end:
            found = document_end.search(text, end)
            end, document_end = found.end() if found else len(text), None
        line += text.count("\n", position, end)
        position = end
    return [*tokens, _Token("operator", "", line)]


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens, self.position = tokens, 0

    @property
    def token(self) -> _Token:
        return self.tokens[self.position]

    @property
    def word(self) -> str:
        return self.token.text

    def unexpected(self) -> DataError:
        found = f"{self.word[:40]!r} is out of place" if self.word else "it ends inside a loop or a condition"
        return DataError(f"{found}. Check that it is a whole sh or bash script.", line=self.token.line)

    def sequence(self, depth: int) -> list[Node]:
        if depth > MAX_NESTING:
            raise DataError(f"nests deeper than the limit of {MAX_NESTING}. Flatten it.")
        nodes, joint = [], ""
        while self.word and self.word not in _ENDS:
            if self.word in ("\n", ";", "&", "&&", "||"):
                if (separator := self._take()) in ("&&", "||"):
                    joint = separator
                continue
            stages = [self._command(depth + 1)]
            while self._accept("|", "|&"):
                self._pass("\n")
                stages.append(self._command(depth + 1))
            nodes.append(stages[0] if len(stages) == 1 else Node("pipeline", stages[0].line, bodies=[stages]))
            nodes[-1].after, joint = joint, ""
        return nodes

    def _take(self) -> str:
        if not self.word:
            raise self.unexpected()
        self.position += 1
        return self.tokens[self.position - 1].text

    def _accept(self, *words: str) -> bool:
        return self.word in words and bool(self._take())

    def _pass(self, *words: str) -> None:
        while self._accept(*words):
            pass

    def _until(self, end: str, depth: int) -> list[Node]:
        nodes = self.sequence(depth)
        if not self._accept(end):
            raise self.unexpected()
        return nodes

    def _command(self, depth: int) -> Node:
        self._pass("time")
        start, node = self.position, Node("command", self.token.line)
        self._block(node, depth)
        while self.token.kind != "operator":
            if self.token.kind == "redirection":
                node.redirections.append((self._take(), self._take()))
            elif node.kind == "command":
                node.words.append(self._take())
            else:
                break
        if self.position == start:
            raise self.unexpected()
        return node

    def _block(self, node: Node, depth: int) -> None:
        """Fill in the node, if a loop, a condition, a group or a function starts here."""
        following = [token.text for token in self.tokens[self.position + 1 : self.position + 3]]
        if self.word in ("for", "select"):
            node.kind = self._take()
            while self.token.kind != "operator" and self.word != "do":
                node.words.append(self._take())
            self._pass("\n", ";")
            node.bodies = [self._until("}" if self._take() == "{" else "done", depth)]
        elif self.word in ("while", "until"):
            node.kind = self._take()
            node.bodies = [self._until("do", depth), self._until("done", depth)]
        elif self.word == "if":
            node.kind = "if"
            while self._accept("if", "elif"):
                node.bodies += [self._until("then", depth), self.sequence(depth)]
            self._accept("else")
            node.bodies.append(self._until("fi", depth))
        elif self._accept("case"):
            self._case(node, depth)
        elif self.word in ("{", "("):
            node.kind = "group" if self._take() == "{" else "subshell"
            node.bodies = [self._until("}" if node.kind == "group" else ")", depth)]
        elif self._accept("function") or following == ["(", ")"]:
            node.kind, node.words = "function", [self._take()]
            if self._accept("("):
                self._accept(")")
            self._pass("\n")
            node.bodies = [self._until("}" if self._take() == "{" else ")", depth)]

    def _case(self, node: Node, depth: int) -> None:
        """Read the subject and the branches of a `case`, without its patterns."""
        node.kind, node.words = "case", [self._take()]
        self._pass("\n", "in")
        while not self._accept("esac"):
            while not self._accept(")"):
                self._take()
            node.bodies.append(self.sequence(depth))
            self._pass(";;", "&", "\n")
