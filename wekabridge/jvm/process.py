"""A child process that runs calls, and that can be killed at any moment and started again.

A JVM inside the user's process could not restart, survive a fork or Ctrl-C, or be given a time limit.
The child keeps nothing that it cannot rebuild, and it ends as soon as its parent's end of their connection closes.
"""

import atexit
import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from wekabridge.errors import LearnerError, SetupError, WekabridgeError
from wekabridge.utils.files import working_folder

P = ParamSpec("P")
Returned = TypeVar("Returned")

_workers: "weakref.WeakSet[Worker]" = weakref.WeakSet()

START_SECONDS = 120
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""The flag that gives a child on Windows a hidden console of its own, which the user's Ctrl-C does not reach."""
_POLL_SECONDS = 0.05


class _Child:
    """One process of a worker, from its launch until it is stopped."""

    def __init__(self, environment: Mapping[str, str], setup: str | None) -> None:
        key = os.urandom(32)
        self.listener = Listener(authkey=key)
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.connection: Connection | None = None
        self.is_ready = False
        # The script's folder goes last, so that a user's own weka.py cannot hide the wrapper.
        path = os.pathsep.join(
            os.path.normpath(os.path.join(working_folder(), entry)) for entry in [*sys.path[1:], *sys.path[:1]]
        )
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=self.log,
            stderr=self.log,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": path, **environment},
            start_new_session=True,
            creationflags=NO_WINDOW,
        )
        assert self.process.stdin is not None
        with self.process.stdin as orders:
            orders.write(pickle.dumps((self.listener.address, key, setup)))

    def connect(self) -> Connection:
        """Wait until the child has called back and is set up."""
        if not self.is_ready:
            deadline = time.monotonic() + START_SECONDS
            # A listener cannot be given a time limit, so a thread waits on it.
            accepting = threading.Thread(target=self._accept, daemon=True)
            accepting.start()
            while accepting.is_alive() and self.process.poll() is None and time.monotonic() < deadline:
                accepting.join(_POLL_SECONDS)
            with suppress(EOFError, OSError):
                if self.connection and self.connection.poll(max(deadline - time.monotonic(), 0)):
                    self.is_ready = self.connection.recv()
            if not self.is_ready:
                cause = self._last_output() if time.monotonic() < deadline else f"no answer in {START_SECONDS} seconds"
                raise SetupError(
                    f"The worker process did not start ({cause}). "
                    "Check WEKABRIDGE_JAVA_HOME and WEKABRIDGE_JAVA_OPTIONS, then run `wekabridge doctor`."
                )
        assert self.connection is not None
        return self.connection

    def _accept(self) -> None:
        with suppress(EOFError, OSError, AuthenticationError):
            self.connection = self.listener.accept()  # type: ignore[assignment]

    def _last_output(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        self.log.seek(0)
        lines = self.log.read().decode(errors="replace").splitlines()
        return "; ".join(line for line in lines if not line.startswith((" ", "\t", "Picked up", "Traceback")))[-300:]

    def close(self) -> None:
        for end in (self.connection, self.listener, self.log):
            if end is not None:
                end.close()


class Worker:
    """Runs module-level functions in a child process, one call at a time.

    `setup` names a function, as `module:function`, that the child runs first. It is a name so that the child can start
    before this process has imported anything heavy.
    """

    def __init__(self, environment: Callable[[], Mapping[str, str]] = dict, setup: str | None = None) -> None:
        self._environment = environment
        self._setup = setup
        self._child: _Child | None = None
        self._lock = threading.RLock()
        _workers.add(self)

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def start(self) -> _Child:
        """Launch the child if it is not running, without waiting for it."""
        with self._lock:
            if self._child and self._child.process.poll() is not None:
                self.stop()
            try:
                self._child = self._child or _Child(self._environment(), self._setup)
            except OSError as error:
                raise SetupError(f"The worker cannot start ({error}). Set TMPDIR to a short, writable path.") from None
            return self._child

    def connect(self) -> Connection:
        """Launch the child if it is not running, and wait until it is ready."""
        with self._lock:
            try:
                return self.start().connect()
            except BaseException:
                self.stop()
                raise

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.process.kill()
            child.process.wait()
            child.close()

    def call(self, function: Callable[P, Returned], *arguments: P.args, **keywords: P.kwargs) -> Returned:
        """Return what the function returns in the child."""
        return self.call_within(None, function, *arguments, **keywords)

    def call_within(
        self, timeout: float | None, function: Callable[P, Returned], *arguments: P.args, **keywords: P.kwargs
    ) -> Returned:
        """Do as `call`, but raise `TimedOut` after so many seconds."""
        (result,) = self.stream(partial(function, *arguments, **keywords), timeout=timeout)
        return result

    def stream(
        self,
        task: Callable[[], Any],
        *,
        timeout: float | None = None,
        since: float | None = None,
    ) -> Generator[Any, None, None]:
        """Yield what a task yields if it is a generator, and otherwise its one result.

        `timeout` limits the whole call. If the call goes on with earlier work, `since` is the `time.monotonic` at which
        the time limit began. A `WekabridgeError` of the task is raised as it is. Any other exception is a programming
        error, and is raised as a `RuntimeError` that holds the child's traceback.
        """
        folder = working_folder()
        with self._lock:
            finished = False
            try:
                connection = self.connect()
                deadline = None if timeout is None else (since or time.monotonic()) + timeout
                connection.send((task, folder))
                del task
                while True:
                    left = None if deadline is None else max(deadline - time.monotonic(), 0)
                    if not connection.poll(left):
                        raise TimedOut(f"Stopped after {timeout:g} seconds. Raise `timeout` to let it finish.")
                    kind, value = connection.recv()
                    if kind != "item":
                        finished = not isinstance(value, Exhausted)
                        break
                    yield value
            except (EOFError, OSError):
                raise Died(
                    "The worker process died, most likely killed for lack of memory. Run again, with fewer `jobs`."
                ) from None
            finally:
                if not finished:
                    self.stop()
        if value is not None:
            raise value

    def _disown(self) -> None:
        """Let go of the parent's child in a forked process, so that it still ends with the parent."""
        self._lock = threading.RLock()
        child, self._child = self._child, None
        if child:
            child.process.returncode = 0
            child.close()


class TimedOut(LearnerError):
    """The call ran past its time limit."""


class Died(LearnerError):
    """The child ended in the middle of a call."""


class Exhausted(LearnerError):
    """The child ran out of heap or stack, and is not to be trusted with another call."""


def serve() -> None:
    """Answer calls until the parent has gone. This is the child's main function."""
    # Standard input is read to its end first. On Windows, a read that waits on it makes loading NumPy hang.
    address, key, setup = pickle.loads(sys.stdin.buffer.read())
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_receive, args=[address, key, inbox], daemon=True).start()
    if setup:
        pkgutil.resolve_name(setup)()
    _leave_folder()
    connection = inbox.get()
    connection.send(True)
    # Calls run on a thread, whose stack size `setup` can choose.
    answering = threading.Thread(target=_answer, args=[connection, inbox])
    answering.start()
    answering.join()
    os._exit(0)


def _receive(address: Any, key: bytes, inbox: "SimpleQueue[Any]") -> None:
    """Hand on the connection and then each call. End the process when the parent has gone, whatever is running."""
    try:
        connection = Client(address, authkey=key)
        inbox.put(connection)
        while True:
            inbox.put(connection.recv_bytes())
    finally:
        os._exit(0)


def _answer(connection: Connection, inbox: "SimpleQueue[bytes]") -> None:
    while True:
        try:
            task, folder = pickle.loads(inbox.get())
            os.chdir(folder)  # for a relative path among WEKA's options
            result = task()
            del task
            if not isinstance(result, Iterator):
                result = [result]
            for item in result:
                connection.send(("item", item))
            failure: Exception | None = None
        except WekabridgeError as error:
            failure = error
        except MemoryError:
            failure = Exhausted("Python ran out of memory. Use fewer `jobs`, or a sample of the data.")
        except Exception:
            failure = RuntimeError(f"Unexpected error in the worker process:\n{traceback.format_exc()}")
        _leave_folder()
        connection.send(("end", failure))


def _leave_folder() -> None:
    """Leave the user's folder, since Windows lets nobody rename or delete one in which a process stands."""
    os.chdir(sys.prefix)


def _each_worker(action: Callable[[Worker], None]) -> None:
    for worker in list(_workers):
        action(worker)


atexit.register(_each_worker, Worker.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _each_worker(Worker._disown))
