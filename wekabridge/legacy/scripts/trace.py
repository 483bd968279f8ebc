"""`Trace`: what the commands of a script would do, whichever shell it is for."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise, takewhile
from pathlib import Path, PurePath

from wekabridge.legacy.scripts.arguments import JAVA, PRINTING_PROGRAMS, Arguments, read_arguments, weka_words
from wekabridge.legacy.scripts.script import Command, DataFile, FileStep, Script, SkippedLine
from wekabridge.legacy.scripts.state import Call, ScriptState, past_limit
from wekabridge.legacy.scripts.unknowns import (
    NotFollowed,
    check_followed,
    check_known,
    is_known,
    plain,
    skipped_line,
    unknown,
)
from wekabridge.utils.text import quoted

MAX_STEPS = 100_000
MAX_COMMANDS = 10_000
MAX_FILTERS = 50

_RUNNING = {"-t", "-T", "-c", "-x", "-s", "-n", "-m", "-l", "-d", "-split-percentage", "-preserve-order", "-no-cv"}
_FILE_FLAGS = {"filter": {"-i", "-o", "-r", "-s"}, "converter": {"-i", "-o"}, "selection": {"-i"}}
_COPYING_PROGRAMS = ("cp", "mv", "copy", "move")


class Trace(ScriptState):
    """The commands, the files and the skipped lines that following a script has found so far."""

    def __init__(self, path: Path, within: Sequence[Path] | None = None) -> None:
        super().__init__()
        self.path = path
        self._within = None if within is None else [folder.resolve() for folder in within]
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
        """Return the names that a pattern would give, of files that are there or that the script has made by now."""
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
                name = name.replace(os.sep, "/")
                found.add(f"./{name}" if pattern.startswith("./") else name)
        return sorted(found)

    def expand_pattern(self, pattern: str, typed: str, line: int) -> list[str]:
        """Return the matches of a pattern, or one unknown name if there are none."""
        return self.matches(pattern, line) or [unknown(typed, skipped_line(self._from_folder(pattern)))]

    def place(self, name: str) -> Path:
        """Return the path of a file that the script names.

        A folder that is not known stands as typed, as in $DATA/iris.arff, since a file can be found by its name.
        """
        check_known(_file_name(name))
        check_followed(self._from_folder(name))
        return Path(os.path.normpath(self.path.parent / plain(self._from_folder(name))))

    def run(self, pipeline: Sequence[Call], line: int) -> None:
        """Note what a pipeline would do."""
        self.count(line, sum(1 + len(call.words) // 20 for call in pipeline))
        pipeline = [*pipeline[:-1], self._with_block_output(pipeline[-1])]
        piped: DataFile | None = None
        for position, call in enumerate(pipeline):
            later = pipeline[position + 1 :]
            try:
                if (words := weka_words(call.words)) is None:
                    piped = self._other(call, piped, line)
                    continue
                piped = self._weka(words, _with_tee(call, later), piped, line)
                if piped is None and not call.writes and not all(map(_is_tee, later)):
                    reason = "its output goes through another program, so no file is tied to it"
                    self.skip(line, " ".join(call.words), reason)
            except NotFollowed as reason:
                piped = None
                self.skip(line, " ".join(call.words), str(reason))
                self.note_written([*call.words, ">", call.writes or ""], line)

    def note_written(self, words: Sequence[str], line: int) -> None:
        """Note the files that a skipped command may have written."""
        for flag, name in pairwise(words):
            if flag in ("-o", "-s", ">"):
                self._written_otherwise(name, line)

    def _with_block_output(self, call: Call) -> Call:
        """Return the last call of a pipeline, redirected as its block is. Later WEKA commands there append."""
        output = self.output
        if not output or call.writes or _is_tee(call):
            return call
        if weka_words(call.words):
            self.output = replace(output, appends=True)
        return replace(call, writes=output.writes, appends=output.appends)

    def _data(self, name: str) -> DataFile:
        check_followed(self._from_folder(name))
        if not is_known(_file_name(name)):
            path = self.path.parent / plain(name).lstrip("/")
            return DataFile(path, path, is_named=False)
        path = self.place(name)
        return self._files.get(path) or DataFile(path, path)

    def _has_place(self, name: str) -> bool:
        return is_known(_file_name(name)) and not skipped_line(self._from_folder(name))

    def _written_otherwise(self, name: str | None, line: int) -> None:
        if name and self._has_place(name):
            path = self.place(name)
            self._files[path] = DataFile(path, path, written_at=line)

    def _other(self, call: Call, piped: DataFile | None, line: int) -> DataFile | None:
        """Note a command that is not WEKA's. Return the data that it prints, if that is known."""
        program = call.words[0].lower() if call.words else ""
        names = [word for word in call.words[1:] if not re.fullmatch(r"-.*|/[A-Za-z]", word)]
        are_known = is_known(self.folder + "".join(names) + (call.writes or "")) and not self.doubt
        if program in ("cd", "chdir", "pushd", "popd"):
            self._change_folder(program, call.words[1:], names)
        elif program in _COPYING_PROGRAMS and len(names) == 2 and are_known:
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
        else:
            if program not in PRINTING_PROGRAMS:
                _check_runs_no_weka(call.words)
            self._written_otherwise(call.writes, line)
            is_edit = program in ("sed", "perl") and any(re.match(r"-\w*i", word) for word in call.words)
            if names and (is_edit or program in _COPYING_PROGRAMS):
                self._written_otherwise(names[-1], line)
        return None

    def _weka(self, words: Sequence[str], call: Call, piped: DataFile | None, line: int) -> DataFile | None:
        """Note a WEKA command. Return the data that it prints, if it is a filter or a converter."""
        if self.doubt:
            raise NotFollowed(self.doubt)
        check_followed(*words)
        check_known(*words[: 2 if words[0] in ("weka.Run", "weka.classifiers.Evaluation") else 1])
        given = read_arguments(words)
        file_flags = _FILE_FLAGS.get(given.kind, {"-t", "-T", "-m", "-l", "-d", "-threshold-file"})
        # A loader's first word is its file.
        options = given.options[1:] if given.class_name.endswith("Loader") else given.options
        check_known(*options, *(value for flag, value in given.general.items() if flag not in file_flags))
        if given.kind in ("filter", "converter"):
            return self._filter(given, call, self._data(call.reads) if call.reads else piped, line)
        self._commands.append(self._evaluation(given, call, line))
        return None

    def _evaluation(self, given: Arguments, call: Call, line: int) -> Command:
        general, is_selection = given.general, given.kind == "selection"
        train = general.get("-i" if is_selection else "-t")
        if not train and "-l" not in general:
            raise NotFollowed("it names no training data before its other options or `--`")
        if "-xml" in general:
            raise NotFollowed("it takes its options from an XML file")
        output = call.writes if call.writes and call.writes.lower() not in ("/dev/null", "nul") else None
        if output and not self._has_place(output):
            self.skip(line, " ".join(call.words), "the name of its output is not known, so no file is tied to it")
            output = None
        printing = [(flag, value) for flag, value in general.items() if flag not in _RUNNING and not is_selection]
        return Command(
            given.kind,
            given.class_name,
            given.options,
            line,
            train=self._data(train) if train else None,
            test=self._data(general["-T"]) if "-T" in general else None,
            class_index=general.get("-c"),
            folds=given.number("-x", int),
            seed=given.number("-n" if is_selection else "-s", int),
            split=given.number("-split-percentage", float),
            preserves_order="-preserve-order" in general,
            skips_cross_validation="-no-cv" in general,
            search=general.get("-s") if is_selection else None,
            cost=self.place(general["-m"]) if "-m" in general else None,
            model_in=self.place(general["-l"]) if "-l" in general else None,
            output=self.place(output) if output else None,
            appends=bool(output) and call.appends,
            printing=tuple(plain(word) for pair in printing for word in pair if word),
        )

    def _filter(self, given: Arguments, call: Call, piped: DataFile | None, line: int) -> DataFile:
        general, options = given.general, given.options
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


def _check_runs_no_weka(words: Sequence[str]) -> None:
    """Raise if a command may run WEKA, although it is no WEKA command that can be read."""
    check_followed(*words[:1])
    if any(map(JAVA.search, words)):
        check_followed(*words)
        if all(map(is_known, words)):
            raise NotFollowed("it starts a Java program that is not one of WEKA's classes")
        raise NotFollowed("its class is not one of WEKA's, or is known only when the script runs")
    if re.search(r"\bweka\.[a-z]\w*\.", plain(" ".join(words))):
        raise NotFollowed(f"it hands a WEKA class to {quoted(plain(words[0]))}, which is not followed")
    started = words[:2] if words and words[0].lower() in ("sh", "bash") else words[:1]
    if " ".join(started).endswith((".sh", ".bat", ".cmd")):
        raise NotFollowed("it runs another script, which is not followed")


def _is_tee(call: Call) -> bool:
    return bool(call.words) and call.words[0] == "tee"


def _with_tee(call: Call, later: Sequence[Call]) -> Call:
    """Return a call as if it were redirected to the file of the `tee` that follows it."""
    if call.writes or not later or not _is_tee(later[0]):
        return call
    names = [word for word in later[0].words[1:] if not word.startswith("-")]
    return replace(call, writes=names[0] if names else None, appends=bool({"-a", "--append"} & set(later[0].words)))


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
