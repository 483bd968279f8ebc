"""The libraries that only some jobs need, and the command that installs them."""

import re
import sys
from importlib.metadata import requires

from wekabridge.errors import SetupError
from wekabridge.utils.shell import typed_command


def missing_extra(job: str, extra: str) -> SetupError:
    """Return the error for a job whose extra is not installed.

    The command names the extra's libraries and this Python, so it works however wekabridge was installed.
    """
    entries = (entry.partition(";") for entry in requires("wekabridge") or ())
    libraries = [library.strip() for library, _, marker in entries if re.search(rf"extra == .{extra}\b", marker)]
    return missing_libraries(f"{job} needs the extra [{extra}]", *libraries)


def missing_libraries(need: str, *libraries: str) -> SetupError:
    command = typed_command([sys.executable, "-m", "pip", "install", *libraries])
    return SetupError(f"{need}. Install it with: {command}")
