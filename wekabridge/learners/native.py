"""A native tree as a `Learner`. It works on the encoded rows, which spares each fold the round through pandas."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np

from wekabridge.errors import LearnerError
from wekabridge.evaluation.predictions import most_probable
from wekabridge.learners.base import Answer, Job
from wekabridge.learners.estimator import EstimatorLearner, on_threads


class NativeLearner(EstimatorLearner):
    def __init__(self, name: str, classifier: Any) -> None:
        super().__init__(name, lambda: classifier)
        self.classifier = classifier

    def check(self, job: Job) -> None:
        self.classifier.settings()

    def identity(self) -> dict[str, Any]:
        return {
            "native": self.classifier.kind,
            "settings": self.classifier.settings(),
            "wekabridge": version("wekabridge"),
        }

    def run_here(self, job: Job) -> Iterator[Answer]:
        data, settings = job.data.encode(), self.classifier.settings()

        def answer(position: int) -> Answer:
            split, whole = job.splits[position], data.select(job.columns[position]) if job.columns else data
            tree, test = self.classifier.grow(whole.take(split.train), settings), whole.take(split.test).dense()
            if tree.kind == "Id3" and np.isnan(np.delete(test, tree.class_index, axis=1)).any():
                raise LearnerError("Id3 cannot handle missing values. Impute them first.")
            probabilities = tree.distributions(test)
            return Answer(position, most_probable(probabilities), probabilities)

        return on_threads(answer, job)
