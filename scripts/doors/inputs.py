"""Seeded synthetic data in four shapes, and the files that WEKA and its users make from it."""

import re
import shutil
from collections.abc import Callable
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from weka_command import weka_command

from doors.measuring import command_cost
from wekabridge import Dataset, read_arff, write_arff, write_data
from wekabridge.data.attribute import Attribute
from wekabridge.data.encoded import Encoded

J48, BAYES, FOREST = (f"weka.classifiers.{name}" for name in ("trees.J48", "bayes.NaiveBayes", "trees.RandomForest"))
LISTING = ("-classifications", "weka.classifiers.evaluation.output.prediction.PlainText -distribution")
_PUBLISHED = {
    "Accuracy": r"Correctly Classified Instances +\d+",
    "Kappa": "Kappa statistic",
    "MAE": "Mean absolute error",
    "RMSE": "Root mean squared error",
}
_WIDE_ROWS, _WORDS, _WORDS_IN_A_ROW = 200, 300, 10


def _table(rows: int, numbers: int, classes: int) -> Dataset:
    """Numbers and four columns of labels, with a hundredth missing. Each class is a cloud in the first six numbers."""
    random = np.random.default_rng(1)
    centres = random.normal(size=(classes, 6)) * np.log2(classes)
    y, values = random.permutation(rows) % classes, random.normal(size=(rows, numbers))
    values[:, :6] += centres[y]
    frame = pd.DataFrame(values.round(3)).add_prefix("x")
    for column in range(4):
        codes = np.digitize(values[:, column] + random.normal(size=rows), [-1, 0, 1])
        frame[f"n{column}"] = pd.Categorical.from_codes(codes, ["low", "fair", "good", "high"])
    frame = frame.mask(random.random(frame.shape) < 0.01)
    labels = pd.Series(pd.Categorical.from_codes(y, [f"c{label}" for label in range(classes)]), name="class")
    return Dataset("synthetic", pd.concat([frame, labels], axis=1), np.ones(rows), "class")


def _word_counts(rows: int) -> Dataset:
    """Each row has ten words. Its class picks the first among a few."""
    random = np.random.default_rng(1)
    y, words = random.integers(2, size=rows), random.integers(_WORDS, size=(rows, _WORDS_IN_A_ROW + 1))
    words[:, 0], words[:, -1] = 4 * y + random.integers(5, size=rows), _WORDS
    counts = np.ones(words.shape)
    counts[:, -1] = y
    values = csr_matrix((counts.ravel(), (np.arange(rows).repeat(words.shape[1]), words.ravel())))
    values.eliminate_zeros()
    attributes = (*(Attribute(f"w{at}", "numeric") for at in range(_WORDS)), Attribute("class", "nominal", ("a", "b")))
    return Dataset.from_encoded(
        Encoded("synthetic", attributes, values, np.ones(rows), _WORDS, {}, np.ones(rows, bool))
    )


SHAPES: dict[str, Callable[[int], Dataset]] = {
    "dense": lambda size: _table(size, 12, 3),
    "wide": lambda size: _table(_WIDE_ROWS, max(size // 10, 6), 3),
    "sparse": _word_counts,
    "classes": lambda size: _table(size, 6, 50),
}
"""The size is the number of rows. Wide data has 200 rows, and a tenth of the size as its columns."""


class Inputs:
    """One shape at one size. Each file is made when a door first asks for it."""

    def __init__(self, folder: Path, shape: str, size: int) -> None:
        self.folder, self.shape, self.size = folder / f"{shape}-{size}", shape, size
        self.folder.mkdir()
        self._numbers = count()

    def new(self, ending: str = "") -> Path:
        return self.folder / f"out{next(self._numbers)}{ending}"

    def text_file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    @cached_property
    def arff(self) -> Path:
        write_arff(SHAPES[self.shape](self.size), self.folder / "data.arff")
        return self.folder / "data.arff"

    @cached_property
    def data(self) -> Dataset:
        return read_arff(self.arff)

    @cached_property
    def numbers(self) -> np.ndarray | csr_matrix:
        """The predictors as scikit-learn takes them: labels as codes, and 0 for a missing value."""
        values = self.data.encode().values[:, :-1]
        return np.nan_to_num(values) if isinstance(values, np.ndarray) else values

    @cached_property
    def codes(self) -> np.ndarray:
        return self.data.classes

    def table(self, ending: str) -> Path:
        path = self.folder / f"table{ending}"
        if not path.exists():
            write_data(self.data, path)
        return path

    def training(self, scheme: str) -> tuple[object, ...]:
        """The command that saves a model. A forest has ten trees."""
        options = ["-I", 10] if scheme == FOREST else []
        saved = self.folder / f"{scheme}.model"
        return tuple(weka_command(scheme, "-t", self.arff, "-no-cv", "-v", "-o", "-d", saved, *options))

    def model(self, scheme: str) -> Path:
        command_cost(self.training(scheme))
        return self.folder / f"{scheme}.model"

    def validation(self, scheme: str = BAYES, *options: str) -> tuple[object, ...]:
        """The command for ten folds."""
        return tuple(weka_command(scheme, "-t", self.arff, "-v", *options))

    @cached_property
    def buffer(self) -> Path:
        return self.text_file("buffer.txt", command_cost(self.validation()).printed)

    @cached_property
    def listing(self) -> Path:
        return self.text_file("listing.txt", command_cost(self.validation(BAYES, *LISTING)).printed)

    @cached_property
    def published(self) -> Path:
        """With several measures, since one equal figure may be chance."""
        printed = self.buffer.read_text(encoding="utf-8")
        figures = [re.findall(rf"{title} +(\S+)", printed)[-1] for title in _PUBLISHED.values()]
        return self.text_file("published.csv", f"Classifier,{','.join(_PUBLISHED)}\nNaiveBayes,{','.join(figures)}\n")

    @cached_property
    def script(self) -> Path:
        """In a folder of its own, with its data and its output."""
        project = self.folder / "project"
        project.mkdir()
        for path in (self.arff, self.buffer):
            shutil.copy(path, project)
        return self.text_file("project/run.sh", f"#!/bin/sh\njava -cp weka.jar {BAYES} -t data.arff -v > buffer.txt\n")
