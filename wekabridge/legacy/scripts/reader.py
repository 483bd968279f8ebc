"""Recognising a script, and reading it as a shell script or as a batch file."""

import re
from collections.abc import Sequence
from pathlib import Path

from wekabridge.errors import DataError
from wekabridge.legacy.scripts.batch import follow_batch
from wekabridge.legacy.scripts.script import Script
from wekabridge.legacy.scripts.shell import follow_shell
from wekabridge.legacy.scripts.trace import Trace
from wekabridge.utils.files import FilePath, located, read_text

MAX_BYTES = 4 * 2**20

_JAVA = re.compile(
    r"""^(?![ \t]*(?:#|%\s|//|\*|rem\b|::))[^\n]{0,300}?(?<![\w.])java(?:w|\.exe)?["']?\s""", re.I | re.M
)
_WEKA = re.compile(r"weka\.(?:Run\b|classifiers|filters|clusterers|associations|attributeSelection|core\.converters)")
_NOT_A_SCRIPT = re.compile(
    r"^(?:=== .* ===|Correctly Classified Instances +\d|@relation\s|@RELATION\s|(?:import|package) [\w.]+)"
    r"|\A\s*[<{]\s*[?\"\w]",
    re.M,
)
_BATCH = re.compile(r"^[ \t]*(?:@?echo off|rem\s|set \"?\w+=|for .{0,40}%%\w)|%[A-Za-z_]\w+%|\^$| \w:\\", re.I | re.M)


def is_script(text: str) -> bool:
    """Return whether a text starts Java and names a WEKA class, and is not output, data or source code."""
    starts_java = _JAVA.search(text[:MAX_BYTES]) or re.search(r"^[ \t]*(?:export |set )?\w*JAVA\w*=", text, re.I | re.M)
    return bool(_WEKA.search(text) and starts_java and not _NOT_A_SCRIPT.search(text))


def read_script(path: FilePath, encoding: str | None = None, *, within: Sequence[Path] | None = None) -> Script:
    """Find the WEKA commands of a shell script or a batch file. Nothing is run, and no other file is opened.

    Names of files are taken from the script's own folder. Patterns such as `*.arff` are matched there too.
    If `within` is given, they are matched only in those folders.
    """
    with located(path):
        text = read_text(path, encoding).replace("\0", "")
        if len(text) > MAX_BYTES:
            raise DataError(f"passes the limit of {MAX_BYTES // 2**20} MiB for a script. Divide it.")
        trace = Trace(Path(path), within)
        if _is_batch(Path(path), text):
            follow_batch(text, trace)
        else:
            follow_shell(text, trace)
        return trace.script()


def _is_batch(path: Path, text: str) -> bool:
    if text.startswith("#!") or path.suffix.lower() in (".sh", ".bash", ".csh"):
        return False
    return path.suffix.lower() in (".bat", ".cmd") or bool(_BATCH.search(text))
