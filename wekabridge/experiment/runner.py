"""`Runner`: takes each cell from the store or trains it, and then stores and scores it."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import Any, TypeVar

from wekabridge.errors import LearnerError
from wekabridge.experiment.cell import Cell, Group
from wekabridge.experiment.cluster import Cluster, divided, joined
from wekabridge.experiment.predicting import Limits, Progress, part_of, select_columns, silent, train_and_test
from wekabridge.experiment.results import Comparison, Result
from wekabridge.experiment.store import Store
from wekabridge.utils.threads import awaited

Item = TypeVar("Item")
Done = TypeVar("Done")

_CELLS_AHEAD = 4
"""How many cells are queued for each thread that waits on a cluster, so that a slow one leaves no worker idle."""


@dataclass(frozen=True, eq=False)
class Runner:
    limits: Limits
    store: Store | None = None
    progress: Progress = silent
    cluster: Cluster | None = None
    """Without one, cells train in this process, one after another, each on all the threads that it may use."""
    frees_predictions: bool = False
    """Whether stored predictions are dropped from memory once they are scored."""

    def run(self, cells: Iterable[Cell], count: int) -> Iterator[Result]:
        """Yield the result of each cell, in order. A cell that fails has an `error`, and the others go on.

        Cells are drawn only as they are needed, so memory does not grow with their number.
        `count` is that number, for the progress bar.
        """
        return self.each(cells, count, self._predict, self._finish)

    def each(
        self,
        items: Iterable[Item],
        count: int,
        work: Callable[[Item, Progress], Done],
        finish: Callable[[Item, Done], Done] = lambda item, done: done,
    ) -> Iterator[Done]:
        """Yield `finish(item, work(item, progress))` for each item, in order.

        Both run in this process. With a cluster, several items are under way at once, and `work` sends its heavy steps
        there through `call`.
        """

        def work_and_finish(item: Item, progress: Progress) -> Done:
            return finish(item, work(item, progress))

        threads = self.cluster.width if self.cluster else 1
        most_waiting = _CELLS_AHEAD * threads if self.cluster else 1
        waiting: deque[AsyncResult[Done]] = deque()
        with ThreadPool(threads) as pool:
            for number, item in enumerate(items):
                progress = part_of(self.progress, number, count)
                if self.cluster:
                    waiting.append(pool.apply_async(work_and_finish, (item, progress)))
                else:
                    # Training stays on this thread, which Ctrl-C reaches. The pool scores while the next cell trains.
                    unfinished = work(item, progress)
                    waiting.append(pool.apply_async(finish, (item, unfinished)))
                if len(waiting) > most_waiting:
                    yield awaited(waiting.popleft())
            while waiting:
                yield awaited(waiting.popleft())

    def compare(self, group: Group) -> Comparison:
        results = list(self.run(group.cells(), group.cell_count))
        return Comparison.of(group.problem, group.weka_version, results)

    def compare_each(self, groups: Iterable[Group], cell_count: int) -> Iterator[tuple[Group, Comparison]]:
        """Run all groups as one stream of cells, so that a cluster stays busy from one group to the next."""
        begun: deque[Group] = deque()

        def cells() -> Iterator[Cell]:
            for group in groups:
                begun.append(group)
                yield from group.cells()

        results = []
        for result in self.run(cells(), cell_count):
            results.append(result)
            if len(results) == begun[0].cell_count:
                group = begun.popleft()
                yield group, Comparison.of(group.problem, group.weka_version, results)
                results = []

    def _predict(self, cell: Cell, progress: Progress) -> Result:
        """Return the cell's result, without scores. This is the one place where a failure becomes a result."""
        if self.store and (stored := self.store.load(cell)):
            return self._with_kept(cell, stored, progress)
        start = time.perf_counter()
        try:
            columns = self._selected_columns(cell, progress)
            if self.cluster is None:
                return train_and_test(cell.problem, cell.learner, columns, self.limits, progress)
            progress("on the cluster", 0)
            parts = divided(cell.problem, cell.learner, columns, self.cluster.worker_count)
            return joined(self.cluster.call_each(train_and_test, parts, self.limits))
        except LearnerError as error:
            return Result.of(cell.problem, cell.learner, None, error=str(error), seconds=time.perf_counter() - start)

    def _with_kept(self, cell: Cell, stored: Result, progress: Progress) -> Result:
        """Return a stored result with the attributes that were kept. If it lacks them, fit the selection again."""
        if self.store is None or stored.kept is not None:
            return stored
        try:
            columns = self._selected_columns(cell, progress)
        except LearnerError:  # its predictions hold all the same
            return stored
        if columns is None:
            return stored
        kept = _kept(cell, columns)
        self.store.add_kept(cell, kept)
        return replace(stored, kept=kept)

    def _selected_columns(self, cell: Cell, progress: Progress) -> list[list[int]] | None:
        """Return the columns that the selection keeps in each split. The cells that share it fit it only once."""
        selection = cell.selection
        if selection is None:
            return None
        with selection.lock:
            if selection.columns is None and selection.failure is None:
                try:
                    selection.columns = self.call(select_columns, cell.problem, selection.method, progress=progress)
                except LearnerError as error:
                    selection.failure = error
        if selection.failure:
            raise LearnerError(f"The selection failed. {selection.failure}")
        return selection.columns

    def call(self, step: Callable[..., Done], *arguments: Any, progress: Progress) -> Done:
        """Run `step(*arguments, limits)`, such as a step of `predicting`, here or on the cluster."""
        if self.cluster is None:
            return step(*arguments, self.limits, progress)
        progress("on the cluster", 0)
        return self.cluster.call_each(step, [arguments], self.limits)[0]

    def _finish(self, cell: Cell, result: Result) -> Result:
        """Store a new result, and score it."""
        if cell.selection:
            method = cell.selection.method
            version = None if method.is_native else method.version
            result = replace(result, selection=method.name, leaks=method.on_all_rows, selection_version=version)
            if cell.selection.columns is not None:
                result = replace(result, kept=_kept(cell, cell.selection.columns))
        if self.store:
            result = replace(result, stem=cell.stem)
            if not result.is_reused:
                self.store.save(cell, result)
        if result.source is None:
            return result
        result = result.scored(cell.problem)
        if self.store and self.frees_predictions:
            return replace(result, source=partial(self.store.predictions, cell.stem, cell.problem.data.labels))
        return result


def _kept(cell: Cell, columns: list[list[int]]) -> dict[str, int]:
    """Return in how many splits each attribute was kept."""
    counts, names = Counter(column for split in columns for column in split), cell.problem.data.frame.columns
    return {str(names[column]): counts[column] for column in sorted(counts)}
