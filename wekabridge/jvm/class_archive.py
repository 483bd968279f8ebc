"""Java's archive of loaded classes, which halves the time that the JVM takes to start.

It is made once for each Java and each installation. Java ignores one that is damaged or does not fit.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wekabridge.errors import SetupError, WekabridgeError
from wekabridge.files import atomic, cache_folder
from wekabridge.jvm.cache import writing
from wekabridge.jvm.flags import layout_flags, path_flag
from wekabridge.jvm.installed_java import Java, run_java
from wekabridge.jvm.release import find_release


def archive_flags(java: Java) -> list[str]:
    """The flags that make this Java use its archive, if it has one."""
    path = _archive_of(java)
    is_usable = os.path.isfile(path) and os.path.getsize(path) > 0 and os.pathsep not in str(path)
    return [path_flag("-XX:SharedArchiveFile", path), "-XX:+VerifySharedSpaces"] if is_usable else []


def make_archive(java: Java, rehearse: Callable[[str], None]) -> None:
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


def _dumped(java: Java, listing: Path, archive: Path) -> bool:
    classpath = os.pathsep.join(map(str, find_release().jars))
    files = f"-XX:SharedClassListFile={listing}", f"-XX:SharedArchiveFile={archive}"
    try:
        run_java(java.program, "-Xshare:dump", *layout_flags(java.version), *files, "-cp", classpath)
    except SetupError:
        return False
    return archive.is_file()


def _archive_of(java: Java) -> Path:
    """Java refuses an archive once its own program or a jar has another place, size or date."""
    paths = java.program, *find_release().jars
    facts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths], layout_flags(java.version)
    return cache_folder() / f"classes-{hashlib.sha256(repr(facts).encode()).hexdigest()[:12]}.jsa"
