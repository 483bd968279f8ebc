import atexit
import contextlib
import io
import json
import logging
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from unittest import mock

import numpy as np
import psutil
import tomli_w

from wekabridge.cli import main
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.release import find_release
from wekabridge.utils.shell import typed_command

ROOT = Path(__file__).parents[2]
STUDENTS, LOANS, KILNS = (ROOT / "arff_samples" / f"{name}.arff" for name in ("students", "loans", "kilns"))
BUFFER = ROOT / "arff_samples/students-j48.txt"
RANKS = "excellent=0,very-good=0.1,good=0.2,fair=0.3,fail=0.9"
ON_WINDOWS = sys.platform == "win32"
KILLED = signal.SIGTERM if ON_WINDOWS else -signal.SIGKILL
"""The exit status of a process that psutil has killed."""
_PRESS_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1]))
system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Bad input: exit 2, and one line that holds these words."""
        assert (self.code, self.out, self.err.count("\n")) == (2, "", 1), self
        assert all(word in self.err for word in words), self.err


def cli(*arguments):
    """Run the command line in this process, on the worker that the other tests use."""
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["wekabridge", *map(str, arguments)]),
        mock.patch.object(logging.getLogger("wekabridge"), "handlers", []),
        mock.patch.object(sys, "unraisablehook", sys.unraisablehook),
        mock.patch.dict(os.environ, COLUMNS="100"),
        mock.patch.object(runtime, "start_early", lambda data_bytes: None),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            code = end.code or 0
    out.seek(0)
    return Done(code, out.read(), err.getvalue())


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    env = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env, cwd=cwd, timeout=240)
    return Done(done.returncode, done.stdout, done.stderr)


def process(*arguments, **keywords):
    """Run the command line as a user does, in a process of its own."""
    return python("-m", "wekabridge", *arguments, **keywords)


def typed(line, cwd=None):
    """Run a printed command in the system's shell."""
    program = typed_command([sys.executable, "-m", "wekabridge"])
    return in_shell(program + line.removeprefix("wekabridge"), cwd)


def in_shell(line, cwd=None):
    done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8", cwd=cwd, timeout=240)
    return Done(done.returncode, done.stdout, done.stderr)


def ask_weka(function, *arguments, release=None):
    """Call a function of oracle.py inside the JVM."""
    return runtime.worker.call(
        resolve_name(f"support.oracle:{function}"), find_release(release).classpath(" ".join(ADD_ONS)), *arguments
    )


def random_arff(seed, *, rows=90, numeric=2, nominal=3, missing=0.0, unknown=0.0, weights=False, classes=3):
    """A synthetic ARFF text with many ties and an unused label in each nominal attribute."""
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=rows)
    header, columns = ["@relation synthetic"], []
    for index in range(numeric):
        header.append(f"@attribute x{index} numeric")
        columns.append(np.round(random.normal(y * random.random(), 1), index % 3).astype(str))
    for index in range(nominal):
        count = 2 + index % 3
        header.append(f"@attribute n{index} {{{','.join(f'v{label}' for label in range(count, -1, -1))}}}")
        codes = np.where(random.random(rows) < 0.5, y % count, random.integers(count, size=rows))
        columns.append(np.char.add("v", codes.astype(str)))
    columns = [np.where(random.random(rows) < missing, "?", column) for column in columns]
    header.append(f"@attribute class {{{','.join('zyxwvutsrq'[: classes + (seed % 2)])}}}")
    columns.append(np.where(random.random(rows) < unknown, "?", np.array(list("zyxwvutsrq"))[y]))
    if weights:
        columns.append([f"{{{weight}}}" for weight in random.choice([0.3, 1, 1, 2, 2.5], rows)])
    return "\n".join([*header, "@data", *map(",".join, zip(*columns, strict=True))]) + "\n"


def written(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def study_file(folder, name="study.toml", **keys):
    return written(folder / name, tomli_w.dumps(json.loads(json.dumps(keys, default=str))))


def started(*arguments, **environment):
    """A command that runs on while the test acts on it, with a process group or a console of its own."""
    env = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    command = [sys.executable, *map(str, arguments)]
    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if ON_WINDOWS else {"process_group": 0}
        run = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", env=env, **apart)
    finally:
        signal.signal(signal.SIGINT, previous)
    atexit.register(lambda: run.poll() is None and run.kill())
    return run


def press_ctrl_c(run):
    """As in a terminal, it reaches every process that the command has not set apart."""
    if ON_WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(run.pid)], check=True)
    else:
        os.killpg(run.pid, signal.SIGINT)


def wait_until(condition, seconds=90):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.02)
    return found
