"""A study from a shell script or a batch file."""

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.errors import DataError, UsageError, WekabridgeError
from wekabridge.experiment.study_file import resampling_of
from wekabridge.jvm import runtime
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.java import setups
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import BUNDLED_VERSION, find_release
from wekabridge.legacy.scripts.reader import read_script
from wekabridge.legacy.scripts.script import Command, DataFile, Script
from wekabridge.replication.schemes import guarded_scheme
from wekabridge.studies.draft import Draft, nearest_release
from wekabridge.studies.preparation import StudyData, column_named
from wekabridge.utils.files import FilePath, read_text, write_text


def from_script(
    source: FilePath,
    target: FilePath,
    data: Sequence[FilePath],
    weka: FilePath | None,
    jars: Jars,
    encoding: str | None,
) -> Draft:
    script = read_script(source, encoding)
    named = re.search(r"weka\D{0,8}(3)[-._](\d)(?:[-._](\d+))?", read_text(source, encoding), re.I)
    draft = Draft([], [], [], weka or nearest_release(".".join(filter(None, named.groups())) if named else ""))
    if not draft.weka:
        draft.notes.append(f"The study uses WEKA {BUNDLED_VERSION}. Give `weka` if the script used another release.")
    left_out = [(skipped.line, f"{skipped.reason}.") for skipped in script.skipped]
    preparation = StudyData(draft, find_release(draft.weka or BUNDLED_VERSION, jars), source, target, data)
    with tempfile.TemporaryDirectory() as scratch:
        commands = _Commands(script, preparation, Path(scratch))
        for command in script.commands:
            try:
                draft.add(commands.learner(command), commands.entry(command), _resampling(command))
            except UnsafeScheme as error:
                raise error.at(None, command.line) from None
            except (DataError, UsageError) as error:
                left_out.append((command.line, str(error)))
    if not draft.schemes:
        line, reason = min(left_out, default=(None, "it only prepares data."))
        raise DataError(f"no command in it can go into a study: {reason}", line=line)
    draft.notes += [f"Line {line}: {reason}" for line, reason in sorted(set(left_out))]
    draft.note_further_runs()
    return draft


def _resampling(command: Command) -> dict[str, Any]:
    seed = {"seed": 1 if command.seed is None else command.seed}
    if command.test:
        return {}
    keys: dict[str, Any] = {"folds": 10 if command.folds is None else command.folds, **seed}
    if command.split is not None:
        keys = {"split": command.split} | ({"split_order": "preserved"} if command.preserves_order else seed)
    elif command.skips_cross_validation:
        keys = {"on_train": True}
    resampling_of(keys, False)
    return keys


class _Commands:
    def __init__(self, script: Script, preparation: StudyData, scratch: Path) -> None:
        self.preparation, self.scratch = preparation, scratch
        files = [data for command in script.commands for data in (command.train, command.test) if data]
        self.has_one_source = len({data.source for data in files}) == 1
        self.made_paths = [data.path for data in script.made]
        self.entries: dict[Any, dict[str, Any]] = {}
        self.files: dict[DataFile, Path] = {}

    def learner(self, command: Command) -> str:
        if command.kind != "classifier" or command.model_in or not command.train:
            raise DataError("it does not train and evaluate a classifier, so it was left out.")
        learner = guarded_scheme(command.scheme, self.preparation.release)
        if learner.left_out:
            raise DataError(f"WEKA has no option {learner.left_out[0]} there, so it was left out. Check `weka`.")
        scheme, interface = learner.runnable.scheme, "weka.classifiers.UpdateableClassifier"
        is_in_one_pass = (command.test or command.skips_cross_validation) and ".lazy." not in scheme.class_name
        is_in_one_pass = is_in_one_pass and "-force-batch-training" not in command.printing
        if is_in_one_pass and runtime.call(setups.implements, scheme, interface):
            raise DataError("WEKA's command line trains this learner row by row, which a study does not. Left out.")
        return command.scheme

    def entry(self, command: Command) -> dict[str, Any]:
        key = command.train, command.test, command.class_index
        if command.train and key not in self.entries:
            self.entries[key] = self._entry(command.train, command.test, command.class_index)
        return self.entries[key] | ({"cost": self.preparation.found(command.cost)} if command.cost else {})

    def _source(self, data: DataFile) -> Path:
        if not data.is_named and not (self.has_one_source and len(self.preparation.given) == 1):
            remedy = "Give `data`." if self.has_one_source else "Write the file's name in its place."
            raise DataError(f"{data.source.name} is known only when the script runs. {remedy}")
        path = self.preparation.found(data.source, is_only=self.has_one_source)
        if data.written_at:
            note = f"Line {data.written_at} writes {path.name} with another program. The study takes it as it is now."
            self.preparation.draft.notes.append(note)
        return path

    def _entry(self, train: DataFile, test: DataFile | None, class_index: str | None) -> dict[str, Any]:
        train, test = self._at_hand(train), test and self._at_hand(test)
        keys: dict[str, Any] = {"path": self._source(train)} | ({"test": self._source(test)} if test else {})
        is_plain = not train.steps and not (test and test.steps) and train.path.suffix.lower() != ".csv"
        if is_plain and class_index in (None, "last"):
            return keys
        rows, test_rows = self.preparation.loaded(self._file(train)), None
        rows = rows.with_class(column_named(rows, class_index)) if class_index else rows
        if test:
            test_rows = self.preparation.loaded(self._file(test)).with_class(rows.class_name)
        return self.preparation.entry(
            keys | {"filters": [s.scheme for s in train.steps if s.is_filter]}, rows, test_rows
        )

    def _at_hand(self, data: DataFile) -> DataFile:
        """If the source is lost, or was itself overwritten, the file that the script once made of it will do."""
        is_kept = self.made_paths.count(data.path) == 1 and os.path.isfile(self.preparation.found(data.path))
        is_lost = data.source in self.made_paths or not os.path.isfile(self.preparation.found(data.source))
        if is_kept and is_lost and not self.preparation.given:
            return DataFile(data.path, data.path)
        if data.source in self.made_paths and data.steps:
            raise DataError(f"the script overwrites {data.source.name}, so its first state is lost. Left out.")
        return data

    def _file(self, data: DataFile) -> Path:
        """Make the file again as WEKA's command line does, which prints its numbers rounded."""
        if not data.steps:
            return self.preparation.needed(self._source(data)).absolute()
        data = replace(data, path=data.source)
        if data not in self.files:
            *earlier, step = data.steps
            given = self._file(replace(data, steps=tuple(earlier)))
            fitted_on = step.fitted_on and self._file(step.fitted_on)
            made = self.scratch / f"{len(self.files)}.arff"
            if step.class_name.endswith("CSVLoader") or (step.class_name.endswith("ArffSaver") and not step.options):
                if given.suffix.lower() != ".csv" and step.class_name.endswith("ArffSaver"):
                    raise DataError(f"line {step.line} converts a file that is not CSV. Left out.")
                write_text(made, runtime.call(setups.loaded, self.preparation.loader(step.options), str(given))[1])
            else:
                files = ["-i", given, "-o", made]
                if fitted_on:
                    files = ["-i", fitted_on, "-o", self.scratch / "first.arff", "-r", given, "-s", made]
                files += ["-c", step.class_index] if step.class_index else []
                files += ["-decimal", step.decimals] if step.decimals else []
                try:
                    scheme = self.preparation.guarded_filter(step.scheme)
                    runtime.call(setups.filter_files, scheme, list(map(str, files)))
                except UnsafeScheme:
                    if step.is_filter:
                        raise
                    raise DataError(f"its data comes from {step.class_name}, which is not followed.") from None
                except WekabridgeError as error:
                    raise DataError(f"the filter of line {step.line} fails ({str(error)[:200]}).") from None
            self.files[data] = made
        return self.files[data]
