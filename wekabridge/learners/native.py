"""A native learner as a `Learner`. It works on the encoded rows, and needs neither Java nor scikit-learn."""

import json
from collections.abc import Iterator
from functools import cached_property
from importlib.metadata import version
from typing import Any

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.inner_schemes import files_of
from wekabridge.algorithms.settings import Settings
from wekabridge.algorithms.trees.compiled_prediction import tested_on
from wekabridge.data.dataset import Dataset
from wekabridge.data.header import Task
from wekabridge.learners.base import FoldPrediction, Job
from wekabridge.learners.in_python import PythonLearner, on_threads
from wekabridge.models.model import Model
from wekabridge.utils.files import read_bytes
from wekabridge.utils.provenance import digest


class NativeLearner(PythonLearner):
    def __init__(self, name: str, algorithm: Algorithm, options: str) -> None:
        self.name, self.algorithm, self.options = name, algorithm, options

    @cached_property
    def settings(self) -> Settings:
        return self.algorithm.settings(self.options)

    def can_do(self, task: Task) -> bool:
        return task in self.algorithm.tasks

    def check(self, job: Job) -> None:
        for path in files_of(self.algorithm, self.settings):
            read_bytes(path)

    def identity(self) -> dict[str, Any]:
        settings = json.loads(json.dumps(self.settings, default=str))
        identity = {"native": self.algorithm.name, "settings": settings, "wekabridge": version("wekabridge")}
        if files := [digest(path) for path in files_of(self.algorithm, self.settings)]:
            identity["files"] = files
        return identity

    def fit(self, data: Dataset, timeout: float | None = None) -> Model:
        encoded, settings = data.encode(), self.settings
        if timeout is None:
            return self.algorithm.train(encoded, settings)
        (model,) = self.run_with_timeout(timeout, lambda: iter([self.algorithm.train(encoded, settings)]))
        return model

    def run_here(self, job: Job) -> Iterator[FoldPrediction]:
        data = job.data.encode()

        def answer(position: int) -> FoldPrediction:
            split = job.splits[position]
            rows = data.select(job.columns[position]) if job.columns else data
            model = self.algorithm.train(rows.take(split.train), self.settings)
            return FoldPrediction.of(position, tested_on(rows.take(split.test), model), data.header.task)

        return on_threads(answer, job)
