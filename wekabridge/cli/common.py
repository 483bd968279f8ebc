"""What commands share: their output, and the messages and progress that go to standard error."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from wekabridge.errors import StudyError
from wekabridge.report.flags import with_flags
from wekabridge.report.terminal import console, printable
from wekabridge.utils.display import Displayed
from wekabridge.utils.shell import typed_command


def print_json(content: object) -> None:
    from wekabridge.report.strict_json import to_json  # it loads NumPy, for which the start of Java must not wait

    print(to_json(content))


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


class MessageHandler(logging.Handler):
    """Looks up standard error for each message, so that a progress bar can place it above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage() if isinstance(record.msg, StudyError) else with_flags(record.getMessage()))


def start_java(learners: Sequence[str] | None, *data: Path | None) -> None:
    """Start the JVM while this process loads its libraries, unless the named learners need none."""
    if not learners or any(name.lower().startswith("weka:") for name in learners):
        from wekabridge.jvm import runtime

        runtime.start_early(sum(os.path.getsize(path) for path in data if path and os.path.isfile(path)))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yield a progress function. It draws only on a terminal. What a user's estimator prints goes beside it."""
    if not sys.stderr.isatty():
        with redirect_stdout(sys.stderr):
            yield lambda label, share: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console(stderr=True), transient=True) as bar, redirect_stdout(sys.stderr):
        task = bar.add_task("starting", total=1)
        yield lambda label, share: bar.update(task, description=printable(label)[:40], completed=share)


def store_report(results: Displayed, out: Path, scores_json: str | None = None) -> None:
    from wekabridge.report.writing import write_report

    path = write_report(results, out, command=typed_command(["wekabridge", *sys.argv[1:]]), scores_json=scores_json)
    complain(f"The report is {path}.")
