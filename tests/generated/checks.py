"""Setting each of our answers to a case beside WEKA's."""

import runpy
import tempfile
import traceback
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from wekabridge import WekabridgeError, load_model, predict, read_data
from wekabridge.algorithms.inner_schemes import check_native
from wekabridge.algorithms.meta.input_mapped_classifier import unwrapped
from wekabridge.algorithms.registry import algorithm_with
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.sheets.matching import match_sheet
from wekabridge.data.sheets.sheet import read_sheet
from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.splits import Split
from wekabridge.exporters.exporter import columns_of, outcomes, outcomes_of
from wekabridge.exporters.lookup import exporter_for
from wekabridge.exporters.onnx.exporter import outputs_for
from wekabridge.jvm import runtime
from wekabridge.jvm.model_guard import check_classes
from wekabridge.jvm.release import BUNDLED_VERSION, find_release
from wekabridge.learners.base import Job
from wekabridge.learners.lookup import find_learner
from wekabridge.legacy.saved_model import check_nested_streams
from wekabridge.legacy.serialised import read_objects
from wekabridge.models.ensemble import choices
from wekabridge.utils.options import join_options

from generated import real_weka
from generated.last_bits import SUBSTITUTES
from generated.plans import Case, drawn_cases
from generated.real_weka import Answers
from generated.schemes import classpath

EQUAL, REFUSED, WRONG, CRASH = "equal", "refused", "wrong", "crash"
LAST_BIT = "last bit"
"""It differs, but is equal once Java's exp, log or eigenvector takes the place of ours."""
NO_ANSWER = "WEKA fails"
"""WEKA ends in an error that is no refusal, such as a NullPointerException. There is nothing to be equal to."""
_WEKAS_REFUSALS = ("UnsupportedAttributeTypeException", "NoSupportForMissingValuesException", "WekaException")
_DENSE = (".py", ".sql", ".onnx")
"""These have no way to take a sparse row."""
_WEKAS_SECONDS = 8
_ROWS_ONE_BY_ONE = 200


@dataclass
class Report:
    case: Case
    is_answered: bool
    """Whether WEKA trained the model, and predicted at least one row."""
    verdicts: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each subject, such as "native", how it ended and why."""

    @property
    def failures(self):
        return {subject: found for subject, found in self.verdicts.items() if found[0] in (WRONG, CRASH)}


def reports_of(plan, seed):
    """One for each case that was drawn, up to the first that WEKA answers."""
    reports = []
    for case in drawn_cases(plan, seed):
        reports.append(checked(case))
        if reports[-1].is_answered:
            break
    return reports


def wekas_answers(case, worker=runtime.worker):
    arguments = classpath(case.release), case.words, case.table, case.saving
    try:
        return worker.call_within(_WEKAS_SECONDS, real_weka.answers, *arguments)
    except LearnerError as error:  # some schemes never end on some data
        return Answers(f"Stopped: {error}")


def checked(case, subjects=None):
    """Check the named subjects, or all that the case has."""
    expected = wekas_answers(case)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        trial = _Trial(case, expected, Path(folder))
        report = Report(case, bool(trial.is_answered.any()))
        for subject in trial.subjects():
            source = case.exported if subject.startswith(".") else "loaded" if subject == "own labels" else None
            if subjects is None and source and report.verdicts.get(source, [None])[0] != EQUAL:
                continue
            if subjects is None or subject in subjects:
                report.verdicts[subject] = (trial.on_dense_rows if subject in _DENSE else trial).verdict(subject)
    return report


class _Trial:
    """A case as files, and each way in which the product answers for them."""

    def __init__(self, case, expected, folder):
        self.case, self.expected, self.folder = case, expected, folder
        self.train, self.test, self.saved = folder / "train.arff", folder / "test.arff", folder / "saved.model"
        self.train.write_bytes(case.table.training_text().encode())
        self.test.write_bytes(case.table.test_text().encode())
        self.saved.write_bytes(expected.content)

    @cached_property
    def on_dense_rows(self):
        """The same trial with dense test rows, for which WEKA's IBk may give other answers."""
        table = self.case.table
        if not any(row.is_sparse for row in table.test):
            return self
        case = replace(self.case, table=replace(table, test=tuple(replace(r, is_sparse=False) for r in table.test)))
        (self.folder / "dense").mkdir()
        return _Trial(case, wekas_answers(case), self.folder / "dense")

    def subjects(self):
        case, found = self.case, []
        is_as_ours = case.table.zone == "UTC" and case.saving in ("plainly", "without header")
        if case.release == BUNDLED_VERSION and is_as_ours and self._has_native_learner():
            found.append("native")
        if self.expected.content:
            found += ["loaded", ".json", ".py", ".sql", ".onnx"]
            found += ["allow-list"]
            found += ["own labels"] * (self.expected.own_labels is not None and not self._is_regression)
            found += ["weka"] * is_as_ours + ["java"] * case.is_thorough
        return found

    def _has_native_learner(self):
        name, *options = self.case.words
        try:
            check_native(algorithm_with("fit", name), join_options(options))
        except UsageError:
            return False
        return True

    @cached_property
    def is_answered(self):
        """For each test row, whether WEKA gives it an answer. Probabilities that are not numbers are none."""
        if self.expected.refusal:
            return np.zeros(0, bool)
        is_answered = np.isfinite(self.expected.distributions).all(axis=1) | self._is_regression
        is_answered[list(self.expected.refused_rows)] = False
        if self.expected.refused_rows and any(part.name == "IBk" for part in self.case.scheme.parts()):
            # WEKA's commands end at that error. Going on, IBk may lack the ranges of a row that never reached it.
            is_answered[min(self.expected.refused_rows) :] = False
        return is_answered

    @property
    def _is_regression(self):
        return "{" not in self.case.table.declarations[self.case.table.class_index]

    def verdict(self, subject):
        found = self._plain_verdict(subject)
        if found[0] == WRONG and subject == "weka" and not self._is_repeatable():
            return NO_ANSWER, "WEKA draws random numbers without a seed."
        for name, substitute in SUBSTITUTES.items() if found[0] == WRONG and "rows differ" in found[1] else ():
            if name == "an eigenvector" and not (subject == "native" and "SimpleCart" in " ".join(self.case.words)):
                continue
            with substitute():
                if self._plain_verdict(subject)[0] == EQUAL:
                    return LAST_BIT, f"of {name}. {found[1]}"
        return found

    def _is_repeatable(self):
        return all(
            np.array_equal(wekas_answers(self.case).distributions, self.expected.distributions, True) for _ in range(20)
        )

    def _plain_verdict(self, subject):
        if subject == "allow-list":
            return self._allow_list_verdict()
        errors = [self.expected.refusal] if self.expected.refusal else list(self.expected.refused_rows.values())
        refusal = next((error for error in errors if error.startswith(_WEKAS_REFUSALS)), "")
        has_trouble = bool(self.expected.refusal) or not self.is_answered.all()
        try:
            found, distributions = self._answers(subject)
        except WekabridgeError as error:
            is_by_name = isinstance(error, UsageError) or (subject == "native" and isinstance(error, LearnerError))
            return REFUSED if is_by_name or has_trouble else WRONG, str(error).replace(str(self.folder), "")
        except Exception:
            return CRASH, "".join(traceback.format_exc(limit=-2).splitlines(True)[1:])
        if refusal and not subject.startswith("."):
            return WRONG, f"WEKA refuses: {refusal}"
        if not self.is_answered.any():
            return NO_ANSWER, errors[0] if errors else "Its probabilities are not numbers."
        expected = self.expected.own_labels if subject == "own labels" else self.expected.outcomes
        difference = self._difference(found, expected, distributions)
        return WRONG if difference else EQUAL, difference

    def _allow_list_verdict(self):
        """Java can take over only if the guard lets the model through."""
        try:
            check_classes(self.expected.content)
            check_nested_streams(self.expected.content)
        except WekabridgeError as error:
            return WRONG, str(error)
        return EQUAL, ""

    def _difference(self, found, expected, distributions):
        """Nothing if each label is WEKA's, each probability within 1e-9, and each number within a billionth."""
        count = len(found)
        expected, wanted = expected[:count], self.expected.distributions[:count]
        slack = 1e-9 * min(1, np.nanmax(np.abs(self._training.targets), initial=0)) if self._is_regression else 0
        differs = ~np.isclose(found, expected, 1e-9 * self._is_regression, slack, equal_nan=True)
        if distributions is not None and not self._is_regression:
            differs |= ~np.isclose(distributions, wanted, 1e-9, 1e-9).all(axis=1)
        rows = np.flatnonzero(differs & self.is_answered[:count])
        if not len(rows):
            return ""
        ours = found if distributions is None else distributions
        return f"{len(rows)} rows differ. Row {rows[0] + 1} has {ours[rows[0]].tolist()} for {wanted[rows[0]].tolist()}"

    def _answers(self, subject):
        """The outcomes, and the distributions where the subject gives them."""
        if subject in ("native", "weka"):
            return self._of_learner(subject)
        if subject in ("loaded", "java"):
            return self._predicted(self._model if subject == "loaded" else self._opened("java"))
        if subject == "own labels":
            return self._own_labels(), None
        exporter, path = exporter_for(subject), self.folder / f"exported{subject}"
        exporter.write(self._exported, path)
        first_rows = self._rows.take(np.arange(min(len(self._rows.weights), _ROWS_ONE_BY_ONE)))
        if subject == ".py":
            return self._of_python_file(path, first_rows)
        if subject == ".onnx":
            found, *probabilities = outputs_for(path, self._rows)
            labels = [None if label == "?" else label for label in found.ravel().tolist()]
            return outcomes_of(labels, self._exported), probabilities[0] if probabilities else None
        if subject == ".json":
            distributions = load_model(path).distributions(self._rows)
            return outcomes(distributions, self._exported), distributions
        return exporter.run(path, self._exported, first_rows), None

    def _predicted(self, model):
        table = predict(model, self.test)
        return outcomes_of(list(table.predicted), model), table.probabilities

    def _of_learner(self, family):
        """As `compare` runs it, with the test rows below the training rows."""
        learner = self._learner(family)
        if any(attribute.kind == "string" for attribute in self._training.attributes):
            return self._predicted(learner.fit(self._training))  # in WEKA, a text's place in its own file can matter
        both = self.folder / "both.arff"
        both.write_bytes(self.train.read_bytes() + self.test.read_bytes().partition(b"@data\n")[2])
        data, count = self._read(both), len(self.case.table.train)
        (answer,) = learner.run(Job(data, (Split(0, 0, np.arange(count), np.arange(count, len(data))),)))
        return answer.predicted, answer.probabilities

    def _learner(self, family):
        return find_learner(f"{family}:{join_options(self.case.words)}", find_release(self.case.release))

    def _own_labels(self):
        """What the model would vote for in AdaBoostM1."""
        base = algorithm_with("read", unwrapped(read_objects(self.expected.content, 1)[0]).class_name)
        answers = (base.labeller(self._model) if base.labeller else self._model).distributions(
            self._rows_for(self._model)
        )
        chosen = choices(answers, base.label_margin)
        return np.where(answers.any(axis=1), chosen, np.minimum(self.expected.own_labels, 0))

    def _of_python_file(self, path, rows):
        exported, columns = runpy.run_path(str(path)), columns_of(rows)
        records = [{name: cells[at] for name, cells in columns.items()} for at in range(len(rows.weights))]
        found, probabilities = [], []
        for record in records:
            found.append(exported["predict"](record))
            probabilities.append(exported["predict_proba"](record) if self._exported.labels else None)
        return outcomes_of(found, self._exported), np.array(probabilities) if self._exported.labels else None

    def _read(self, path):
        return read_data(path, class_name="y", task="regression" if self._is_regression else None)

    @cached_property
    def _training(self):
        return self._read(self.train)

    def _opened(self, engine):
        data = self._training if self.case.saving == "without header" else None
        return load_model(self.saved, data=data, engine=engine, weka=self.case.release)

    @cached_property
    def _model(self):
        return self._opened("python")

    @cached_property
    def _exported(self):
        return self._model if self.case.exported == "loaded" else self._learner("native").fit(self._training)

    @cached_property
    def _rows(self):
        return self._rows_for(self._exported)

    def _rows_for(self, model):
        header = model.header
        sheet = read_sheet(self.test, [attribute.name for attribute in header.attributes], ReadOptions())
        return match_sheet(sheet, header, ReadOptions()).data.encode()
