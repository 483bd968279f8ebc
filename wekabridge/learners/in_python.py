"""What the learners that run in Python share: threads for the splits, and a process for a time limit."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from multiprocessing.pool import ThreadPool
from typing import Any

import cloudpickle

from wekabridge.errors import LearnerError
from wekabridge.jvm.process import Worker
from wekabridge.learners.base import FoldPrediction, Job, Learner
from wekabridge.utils.threads import as_finished

_worker = Worker()


class PythonLearner(Learner):
    libraries: tuple[str, ...] = ()
    """Modules to import before the clock of a time limit starts."""

    @abstractmethod
    def run_here(self, job: Job) -> Iterator[FoldPrediction]:
        """Run the job in this process, with no time limit."""

    def run(self, job: Job) -> Iterator[FoldPrediction]:
        if job.timeout is None:
            return self.run_here(job)
        return self.run_with_timeout(job.timeout, self.work_for(replace(job, timeout=None)))

    def run_with_timeout(self, timeout: float, task: Callable[[], Iterable[Any]]) -> Iterator[Any]:
        return run_with_timeout(timeout, task, (type(self).__module__, *self.libraries))

    def work_for(self, job: Job) -> Callable[[], Iterator[FoldPrediction]]:
        """Return what another process must call to run the job."""
        return partial(self.run_here, job)


def run_with_timeout(timeout: float, task: Callable[[], Iterable[Any]], modules: tuple[str, ...]) -> Iterator[Any]:
    """Return what a task yields. It runs in another process, since only that can be stopped in the middle of a fit."""
    work = cloudpickle.dumps(task)
    _worker.call(_load, modules)
    return _worker.stream(partial(_run_pickled, work), timeout=timeout)


def on_threads(answer: Callable[[int], FoldPrediction], job: Job) -> Iterator[FoldPrediction]:
    """Yield each split's answer as it is finished. The calling thread only waits, so that Ctrl-C reaches it."""
    with ThreadPool(min(job.jobs, len(job.splits))) as pool:
        yield from as_finished(pool, answer, len(job.splits))


def _load(libraries: tuple[str, ...]) -> None:
    for name in libraries:
        import_module(name)


def _run_pickled(work: bytes) -> Iterator[FoldPrediction]:
    try:
        task = cloudpickle.loads(work)
    except Exception as error:  # unpickling runs the code of the user's estimator
        raise LearnerError(f"It cannot be copied to another process ({error!r}). Leave out `timeout`.") from None
    return task()
