"""The command line: arguments, progress and exit codes. Commands import their work only when they run."""

import errno
import io
import logging
import os
import sys

import typer

from wekabridge.cli import (
    compare,
    convert,
    crosscheck,
    doctor,
    learners,
    port,
    predict,
    read,
    replicate,
    rules,
    samples,
    study,
    train,
)
from wekabridge.cli.common import MessageHandler, complain
from wekabridge.errors import LearnerError, SetupError, StudyError, WekabridgeError, shortages_named
from wekabridge.report.flags import with_flags
from wekabridge.utils.shell import with_paths_expanded

app = typer.Typer(
    help="Replicate WEKA results, cross-check scikit-learn ports and convert legacy ARFF studies.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in (
    compare.compare,
    read.read,
    replicate.replicate,
    port.port,
    crosscheck.crosscheck,
    rules.rules,
    study.study,
    train.train,
    predict.predict,
    convert.convert,
    learners.learners,
    samples.samples,
    doctor.doctor,
):
    app.command()(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from wekabridge import __version__

        print(f"wekabridge {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", callback=_show_version, is_eager=True, help="Show the version."),
) -> None:
    pass


def _run() -> None:
    try:
        # Given no arguments, Click on Windows would expand %NAME% and $NAME in them, within WEKA's options too.
        app(with_paths_expanded(sys.argv[1:]), prog_name="wekabridge")
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again as it exits
            raise


def _set_up_output() -> None:
    """On Windows, a pipe or a file would get the system's code page, which lacks most letters. It gets UTF-8."""
    is_left_to_us = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if is_left_to_us else None, errors="backslashreplace")


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to a pipe that nobody reads an invalid argument."""
    is_invalid_write = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (is_invalid_write and not sys.stdout.isatty())


def main() -> None:
    """Exit status: 0 done; 1 a check or a learner failed; 2 bad input or usage; 130 interrupted."""
    _set_up_output()
    log = logging.getLogger("wekabridge")
    log.addHandler(MessageHandler())
    log.setLevel(logging.INFO)
    try:
        with shortages_named():
            _run()
    except WekabridgeError as error:
        complain(f"Error: {error if isinstance(error, StudyError) else with_flags(str(error))}")
        sys.unraisablehook = lambda _: None  # a library that was cut short may fail again as it cleans up
        sys.exit(1 if isinstance(error, LearnerError | SetupError) else 2)
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
