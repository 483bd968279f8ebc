"""`Trace`: what the commands of a script would do, whichever shell it is for."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from pathlib import Path, PurePath
from typing import Any

from wekabridge.errors import DataError
from wekabridge.legacy.scripts.arguments import Arguments, NotFollowed, read_arguments
from wekabridge.legacy.scripts.script import Command, DataFile, FileStep, Script, SkippedLine
from wekabridge.utils.text import quoted

MAX_STEPS = 100_000
MAX_COMMANDS = 10_000
MAX_CHARACTERS = 100_000
MAX_FILTERS = 50

_UNKNOWN = re.compile("\0([0-9a-f]*)\0")
_JAVA = re.compile(r"(^|[/\\])javaw?(\.exe)?$", re.I)
_WEKA_CLASS = re.compile(r"weka\.(?!jar$)[\w.]+")
_RUNNING = {"-t", "-T", "-c", "-x", "-s", "-n", "-m", "-l", "-d", "-split-percentage", "-preserve-order", "-no-cv"}
_FILE_FLAGS = {"filter": {"-i", "-o", "-r", "-s"}, "converter": {"-i", "-o"}, "selection": {"-i"}}
_PRINT_ONLY = {"echo", "printf", "rem", "title"}


def unknown(what: str) -> str:
    """A stand-in for text that only running the script would give. It does no harm in a class path."""
    return f"\0{plain(what)[:60].encode().hex()}\0"


def plain(text: str) -> str:
    return _UNKNOWN.sub(lambda match: bytes.fromhex(match[1]).decode(), text).replace("\0", "")


def is_known(text: str) -> bool:
    return "\0" not in text


def past_limit(limit: str, line: int | None = None) -> DataError:
    return DataError(f"passes the limit of {limit}. Shorten its loops, or divide it.", line=line)


def bounded(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise past_limit(f"{MAX_CHARACTERS:,} characters in a command")
    return text


@dataclass(frozen=True)
class Call:
    """One program of a pipeline, with its variables filled in."""

    words: Sequence[str]
    reads: str | None = None
    writes: str | None = None
    appends: bool = False


class Trace:
    def __init__(self, path: Path, within: Sequence[Path] | None = None) -> None:
        self.path = path
        self._within = None if within is None else [folder.resolve() for folder in within]
        self.folder = ""
        """Where `cd` has led, from the script's own folder."""
        self.doubt: str | None = None
        """Why it is not known whether the present commands would run."""
        self._earlier_folders: list[str] = []
        self._previous_folder = ""
        self._commands: list[Command] = []
        self._made: list[DataFile] = []
        self._files: dict[Path, DataFile] = {}
        self._skipped: dict[tuple[int, str], SkippedLine] = {}
        self._steps = 0

    def script(self) -> Script:
        return Script(self.path, tuple(self._commands), tuple(self._made), tuple(self._skipped.values()))

    def count(self, line: int, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS or len(self._commands) + len(self._made) > MAX_COMMANDS:
            raise past_limit(f"{MAX_COMMANDS:,} WEKA commands or {MAX_STEPS:,} steps", line)

    def skip(self, line: int, text: str, reason: str) -> None:
        self._skipped.setdefault((line, reason), SkippedLine(line, plain(text)[:300], reason))

    def _may_list(self, path: Path) -> bool:
        return self._within is None or any(map(Path(os.path.realpath(path)).is_relative_to, self._within))

    def matches(self, pattern: str, line: int) -> list[str]:
        """The names that a pattern would give, of files that are there or that the script has made by now."""
        if not is_known(self.folder + pattern) or sum(map(glob.has_magic, pattern.split("/"))) > 3:
            return []
        folder = self.place(".")
        start = Path(folder, *takewhile(lambda part: not glob.has_magic(part), PurePath(pattern).parts))
        names = islice(glob.iglob(pattern, root_dir=folder), MAX_STEPS) if self._may_list(start) else ()
        found = {name for name in names if self._may_list(Path(folder, name))}
        self.count(line, 1 + len(found) + len(self._files) // 20)
        whole = os.path.normpath(os.path.join(glob.escape(os.path.abspath(folder)), pattern))
        for path in self._files:
            if PurePath(os.path.abspath(path)).match(whole):
                name = os.path.abspath(path) if os.path.isabs(pattern) else os.path.relpath(path, folder)
                found.add("./" * pattern.startswith("./") + name.replace(os.sep, "/"))
        return sorted(found)

    def place(self, name: str) -> Path:
        """A folder that is not known stands as typed, as in $DATA/iris.arff, since a file can be found by its name."""
        _check_known([_file_name(name)])
        return Path(os.path.normpath(self.path.parent / plain(self._from_folder(name))))

    def run(self, pipeline: Sequence[Call], line: int) -> None:
        """Note what a pipeline would do."""
        self.count(line, sum(1 + len(call.words) // 20 for call in pipeline))
        piped: DataFile | None = None
        for position, call in enumerate(pipeline):
            is_altered = any(c.words[:1] != ["tee"] for c in pipeline[position + 1 :])
            try:
                if (words := _weka_words(call.words)) is not None:
                    piped = self._weka(words, _with_tee(call, pipeline[position + 1 :]), piped, line)
                    if is_altered and piped is None and not call.writes:
                        reason = "its output goes through another program, so no file is tied to it"
                        self.skip(line, " ".join(call.words), reason)
                else:
                    piped = self._other(call, piped, line)
            except NotFollowed as reason:
                piped = None
                self.skip(line, " ".join(call.words), str(reason))
                named = [after for flag, after in zip(call.words, call.words[1:], strict=False) if flag in ("-o", "-s")]
                for name in (call.writes, *named):
                    self._written_otherwise(name, line)

    def _from_folder(self, name: str) -> str:
        name = name.replace("\\", "/")
        return name if re.match(r"/|[A-Za-z]:/|~", name) or not self.folder else f"{self.folder}/{name}"

    def _data(self, name: str) -> DataFile:
        if not is_known(_file_name(name)):
            path = self.path.parent / plain(name).lstrip("/")
            return DataFile(path, path, is_named=False)
        path = self.place(name)
        return self._files.get(path) or DataFile(path, path)

    def _written_otherwise(self, name: str | None, line: int) -> None:
        if name and is_known(_file_name(name)):
            path = self.place(name)
            self._files[path] = DataFile(path, path, written_at=line)

    def _other(self, call: Call, piped: DataFile | None, line: int) -> DataFile | None:
        program = call.words[0].lower() if call.words else ""
        names = [word for word in call.words[1:] if not re.fullmatch(r"-.*|/[A-Za-z]", word)]
        are_known = is_known(self.folder + "".join(names) + (call.writes or "")) and not self.doubt
        if program in ("cd", "chdir", "pushd", "popd"):
            self._change_folder(program, call.words[1:], names)
        elif program in ("cp", "mv", "copy", "move") and len(names) == 2 and are_known:
            target = self.place(names[1])
            if names[1].endswith(("/", "\\")) or os.path.isdir(target):
                target /= self.place(names[0]).name
            self._files[target] = replace(self._data(names[0]), path=target)
        elif program in ("cat", "type") and len(names) == 1 and are_known and not call.appends:
            if call.writes:
                self._files[self.place(call.writes)] = replace(self._data(names[0]), path=self.place(call.writes))
            return self._data(names[0])
        elif program == "tee":
            return piped
        elif program not in _PRINT_ONLY and any(map(_JAVA.search, call.words)):
            raise NotFollowed(_why_not_weka(call.words))
        elif program not in _PRINT_ONLY and re.search(r"\bweka\.[a-z]\w*\.", plain(" ".join(call.words))):
            raise NotFollowed(f"it hands a WEKA class to {quoted(plain(call.words[0]))}, which is not followed")
        elif re.search(
            r"\.(sh|bat|cmd)$", " ".join(call.words[: 2 if program in ("sh", "bash", "source", ".") else 1])
        ):
            raise NotFollowed("it runs another script, which is not followed")
        else:
            is_edit = program in ("sed", "perl") and any(re.match(r"-\w*i", word) for word in call.words)
            for name in (call.writes, *names[-1:] * (is_edit or program in ("cp", "mv", "copy", "move"))):
                self._written_otherwise(name, line)
        return None

    def _change_folder(self, program: str, words: Sequence[str], names: list[str]) -> None:
        if program == "popd":
            target = self._earlier_folders.pop() if self._earlier_folders else self.folder
        else:
            self._earlier_folders += [self.folder] * (program == "pushd")
            target = self._previous_folder if "-" in words else self._from_folder(" ".join(names) or "~")
        self._previous_folder = self.folder
        self.folder = unknown("the working folder") if self.doubt else bounded(target)

    def _weka(self, words: Sequence[str], call: Call, piped: DataFile | None, line: int) -> DataFile | None:
        """Return the data that it prints, if it is a filter or a converter."""
        if self.doubt:
            raise NotFollowed(self.doubt)
        _check_known(words[: 2 if words[0] in ("weka.Run", "weka.classifiers.Evaluation") else 1])
        given = read_arguments(words)
        file_flags = _FILE_FLAGS.get(given.kind, {"-t", "-T", "-m", "-l", "-d", "-threshold-file"})
        options = given.own[1:] if given.class_name.endswith("Loader") else given.own  # a loader's first is its file
        _check_known([*options, *(value for flag, value in given.general.items() if flag not in file_flags)])
        if given.kind in ("filter", "converter"):
            return self._filter(given, call, self._data(call.reads) if call.reads else piped, line)
        general, is_selection = given.general, given.kind == "selection"
        train = general.get("-i" if is_selection else "-t")
        if not train and "-l" not in general:
            raise NotFollowed("it names no training data before its other options or `--`")
        if "-xml" in general:
            raise NotFollowed("it takes its options from an XML file")
        output = call.writes if call.writes and call.writes.lower() not in ("/dev/null", "nul") else None
        if output and not is_known(_file_name(output)):
            self.skip(line, " ".join(call.words), "the name of its output is not known, so no file is tied to it")
            output = None
        printing = [(flag, value) for flag, value in general.items() if flag not in _RUNNING and not is_selection]
        self._commands.append(
            Command(
                given.kind,
                given.class_name,
                given.own,
                line,
                train=self._data(train) if train else None,
                test=self._data(general["-T"]) if "-T" in general else None,
                class_index=general.get("-c"),
                folds=_number(general, "-x", int),
                seed=_number(general, "-n" if is_selection else "-s", int),
                split=_number(general, "-split-percentage", float),
                preserves_order="-preserve-order" in general,
                skips_cross_validation="-no-cv" in general,
                search=general.get("-s") if is_selection else None,
                cost=self.place(general["-m"]) if "-m" in general else None,
                model_in=self.place(general["-l"]) if "-l" in general else None,
                output=self.place(output) if output else None,
                appends=bool(output) and call.appends,
                printing=tuple(plain(word) for pair in printing for word in pair if word),
            )
        )
        return None

    def _filter(self, given: Arguments, call: Call, piped: DataFile | None, line: int) -> DataFile:
        general, options = given.general, given.own
        first = self._data(general["-i"]) if "-i" in general else piped
        if given.class_name.endswith("Loader") and options:
            first, options = self._data(options[0]), options[1:]
        if first is None:
            raise NotFollowed("the data that it reads is not known")
        if call.appends and "-o" not in general:
            raise NotFollowed("it appends data to a file")
        step = FileStep(given.class_name, options, line, general.get("-c"), decimals=general.get("-decimal"))
        second = self._data(general["-r"]) if "-r" in general else None
        made = self._make(first, step, general.get("-o", call.writes))
        if second:
            self._make(second, replace(step, fitted_on=first), general.get("-s"))
        return made

    def _make(self, data: DataFile, step: FileStep, name: str | None) -> DataFile:
        if len(data.steps) >= MAX_FILTERS:
            raise past_limit(f"{MAX_FILTERS} filters in a chain", step.line)
        made = replace(data, path=self.place(name) if name else data.path, steps=(*data.steps, step))
        if name:
            self._files[made.path] = made
            self._made.append(made)
        return made


def _weka_words(words: Sequence[str]) -> Sequence[str] | None:
    """The WEKA class that Java is to start, and its arguments. A wrapper such as `nohup` may stand before Java."""
    if not words or words[0].lower() in _PRINT_ONLY:
        return None
    starts = [n for n, word in enumerate(words) if _JAVA.search(word)] or [0] * (not is_known(words[0]))
    for position in range(starts[0] + 1 if starts else len(words), len(words)):
        word = words[position]
        if _WEKA_CLASS.match(word) and words[position - 1] not in ("-cp", "-classpath", "-jar"):
            return words[position:]
        if word == "-jar" or (is_known(word) and "-" not in (word[:1], words[position - 1][:1])):
            break
    return None


def _why_not_weka(words: Sequence[str]) -> str:
    if all(map(is_known, words)):
        return "it starts a Java program that is not one of WEKA's classes"
    return "its class is not one of WEKA's, or is known only when the script runs"


def _with_tee(call: Call, later: Sequence[Call]) -> Call:
    if call.writes or not later or later[0].words[:1] != ["tee"]:
        return call
    names = [word for word in later[0].words[1:] if not word.startswith("-")]
    return replace(call, writes=names[0] if names else None, appends=bool({"-a", "--append"} & set(later[0].words)))


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _check_known(words: Sequence[str]) -> None:
    for word in words:
        if not is_known(word):
            found = _UNKNOWN.search(word)
            raise NotFollowed(f"{plain(found[0] if found else word)} is known only when the script runs")


def _number(general: dict[str, str], flag: str, kind: type) -> Any:
    try:
        return kind(general[flag]) if flag in general else None
    except ValueError:
        raise NotFollowed(f"its option {flag} takes a number, not {quoted(general[flag])}") from None
