"""Running cells on Dask distributed. Data and code travel with each task, so no file system is shared."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import cloudpickle

from wekabridge.errors import LearnerError, SetupError, UsageError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.experiment.predicting import Limits
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.results import Result
from wekabridge.jvm.release import Release
from wekabridge.learners.base import Learner
from wekabridge.learners.user import UserLearner
from wekabridge.utils.extras import missing_extra

_CONNECT_SECONDS = 15


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.worker_count = max(len(client.nthreads()), 1)
        self.width = 2 * self.worker_count
        """How many cells can be under way at once."""

    def call_each(self, step: Callable[..., Any], calls: Sequence[tuple[Any, ...]], limits: Limits) -> list[Any]:
        """Run `step(*arguments, limits)` on the workers for the arguments of each call, and wait for all."""
        from distributed import KilledWorker

        for argument in calls[0]:
            if isinstance(argument, UserLearner):
                for module in argument.own_modules():
                    cloudpickle.register_pickle_by_value(module)
        try:
            works = (cloudpickle.dumps((step, arguments, limits)) for arguments in calls)
            futures = [self.client.submit(_run, work, pure=False) for work in works]
            return [future.result() for future in futures]
        except LearnerError:
            raise
        except KilledWorker:
            raise LearnerError("Several workers died while running it. Give them more memory.") from None
        except Exception as error:  # whatever the connection or a worker's installation raises
            raise SetupError(
                f"The cluster failed ({type(error).__name__}: {str(error)[:200]}). Check that it is up and that its "
                "workers have this version of wekabridge, then run again: finished cells are kept."
            ) from None


def check_reachable(releases: Iterable[Release]) -> None:
    if not all(release.is_examined for release in releases):
        raise UsageError(
            "The workers of a cluster cannot reach your own jar. Name a release by its version, with no `jars`."
        )


def _run(work: bytes) -> Any:
    from distributed import get_worker

    step, arguments, limits = cloudpickle.loads(work)
    return step(*arguments, Limits(limits.jobs or get_worker().state.nthreads, limits.timeout))


@contextmanager
def open_cluster(scheduler: str | None) -> Iterator[Cluster | None]:
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("`scheduler`", "dask") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {scheduler} ({error}). Check the address.") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield Cluster(client)


_LEAST_VALUES = 50_000
"""A part trains on at least this many values over all its splits. Less would not repay sending the data."""

Columns = Sequence[list[int]] | None


def divided(problem: Problem, learner: Learner, columns: Columns, most: int) -> list[tuple[Problem, Learner, Columns]]:
    """Return the arguments of `train_and_test` for each of at most so many parts, in the order of the splits."""
    splits = problem.splits
    worthwhile = problem.data.frame.size * len(splits) // _LEAST_VALUES if learner.has_independent_splits else 1
    size = math.ceil(len(splits) / max(1, min(most, worthwhile)))
    spans = [slice(start, start + size) for start in range(0, len(splits), size)]
    return [(replace(problem, splits=splits[span]), learner, columns and columns[span]) for span in spans]


def joined(parts: Sequence[Result]) -> Result:
    return replace(
        parts[0],
        source=Predictions.joined([part.predictions for part in parts]),
        seconds=sum(part.seconds for part in parts),
        files={path: digest for part in parts for path, digest in part.files.items()},
    )
