"""Java's archive of loaded classes, which halves the time that the JVM takes to start.

It is made once for each Java and each installation. Java ignores one that is damaged or does not fit.
"""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wekabridge.errors import WekabridgeError
from wekabridge.files import atomic, cache_folder
from wekabridge.jvm.cache import writing
from wekabridge.jvm.flags import layout_flags, path_flag
from wekabridge.jvm.release import find_release

_SECONDS = 60


def archive_flags(java: Path) -> list[str]:
    """The flags that make this Java use its archive, if it has one."""
    path = _archive_of(java)
    is_usable = os.path.isfile(path) and os.path.getsize(path) > 0 and os.pathsep not in str(path)
    return [path_flag("-XX:SharedArchiveFile", path), "-XX:+VerifySharedSpaces"] if is_usable else []


def make_archive(java: Path, rehearse: Callable[[str], None]) -> None:
    """Make the archive if there is none. `rehearse` runs some usual work in a JVM that has the flag that it is given.

    A Java that cannot make one leaves an empty file, so that it is not asked again. It only starts more slowly.
    """
    path = _archive_of(java)
    if os.path.isfile(path):
        return
    with suppress(WekabridgeError), writing(), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        if path.is_file():  # another process made it while this one waited
            return
        listing, made = Path(scratch, "classes"), Path(scratch, "archive")
        rehearse(path_flag("-XX:DumpLoadedClassList", listing))
        content = made.read_bytes() if _dumped(java, listing, made) else b""
        with atomic(path) as temporary:
            temporary.write_bytes(content)


def _dumped(java: Path, listing: Path, archive: Path) -> bool:
    classpath = os.pathsep.join(map(str, find_release().jars))
    files = f"-XX:SharedClassListFile={listing}", f"-XX:SharedArchiveFile={archive}"
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_OPTIONS")}
    try:
        command = [str(java), "-Xshare:dump", *layout_flags(java), *files, "-cp", classpath]
        subprocess.run(command, input=b"", capture_output=True, env=environment, timeout=_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return archive.is_file()


def _archive_of(java: Path) -> Path:
    """Java refuses an archive once its own program or a jar has another place, size or date."""
    files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in (java, *find_release().jars)]
    return cache_folder() / f"classes-{hashlib.sha256(repr((files, layout_flags(java))).encode()).hexdigest()[:12]}.jsa"
