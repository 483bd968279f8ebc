"""The errors that wekabridge raises on purpose. Each message gives a cause and a remedy."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class WekabridgeError(Exception):
    """Base of all errors that a user can act on.

    Examples
    --------
    >>> from wekabridge import WekabridgeError, read_arff
    >>> try:
    ...     read_arff("absent.arff")
    ... except WekabridgeError as error:
    ...     print(error)
    absent.arff: ...
    """


class UsageError(WekabridgeError, ValueError):
    """An argument or option is wrong."""


class DataError(WekabridgeError, ValueError):
    """A file or frame cannot be used as it is.

    Parameters
    ----------
    message
        The cause and the remedy.
    path
        The file at fault, if there is one.
    line
        The line in that file, counted from 1.

    Examples
    --------
    >>> from wekabridge import DataError
    >>> print(DataError("a value is missing.", "marks.arff", 12))
    marks.arff, line 12: a value is missing.
    """

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.path = path
        self.line = line

    def at(self, path: str | PathLike[str] | None, line: int | None = None) -> "DataError":
        """Return this error with its place filled in, where it has none yet."""
        return DataError(self.message, self.path or path, self.line or line)

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        if self.line:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


class StudyError(DataError):
    """A fault that a study file causes. The options that it names are that file's keys."""


class LearnerError(WekabridgeError, ValueError):
    """A learner refused the data, crashed or ran out of time."""


class SetupError(WekabridgeError):
    """Java, a jar, an optional library, memory or disk space is not available."""


@contextmanager
def shortages_named() -> Iterator[None]:
    """Raise a lack of memory or of disk space, wherever a library meets it, as a `SetupError`."""
    try:
        yield
    except MemoryError:
        raise SetupError("Python ran out of memory. Use fewer `jobs`, or a sample of the data.") from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise SetupError(
            f"A file cannot be written ({error.strerror}). Free some space for the output, TMPDIR and WEKABRIDGE_CACHE."
        ) from None
