"""The command line: arguments, progress and exit codes. Commands import their work only when they run."""

import errno
import io
import logging
import os
import sys

import typer

from wekabridge.cli import convert, experiments, installation, models, ports, replicate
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
    experiments.compare,
    replicate.read,
    replicate.replicate,
    ports.port,
    ports.crosscheck,
    models.rules,
    experiments.study,
    models.train,
    models.predict,
    convert.convert,
    installation.learners,
    installation.samples,
    installation.doctor,
):
    app.command(short_help=_command.__doc__)(_command)  # without `short_help`, Click cuts a summary to one line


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
    """Make output escape what it cannot encode, and be UTF-8 on Windows, whose code page lacks most letters."""
    is_left_to_us = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if is_left_to_us else None, errors="backslashreplace")


def _is_closed_pipe(error: OSError) -> bool:
    """Return whether the error is of a write to a pipe that nobody reads, which Windows calls an invalid argument."""
    is_invalid_write = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (is_invalid_write and not sys.stdout.isatty())


def main() -> None:
    """Run a command, and exit with 0 if done, 1 if a check or a learner failed, 2 on bad input, 130 if interrupted."""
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
