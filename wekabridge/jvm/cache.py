"""The cache of fetched jars. A jar is used only while its SHA-256 sum is the pinned one."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from wekabridge.errors import DataError, SetupError
from wekabridge.jvm.artifacts import Artifact
from wekabridge.jvm.process import NO_WINDOW
from wekabridge.utils.files import atomic, cache_folder

MVN_SECONDS = 120

_PROXY_REFUSAL = re.compile(r"Tunnel connection failed: ([\w ]+)")
_log = logging.getLogger("wekabridge")


def cached(artifact: Artifact) -> Path | None:
    path = cache_folder() / artifact.file_name
    return path if os.path.isfile(path) and _sha256(path) == artifact.sha256 else None


def fetch(artifact: Artifact) -> Path:
    """Return the jar, fetching it if it is absent or damaged."""
    path = cache_folder() / artifact.file_name
    if not cached(artifact):
        with writing(), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            if not cached(artifact):  # another process may have fetched it while this one waited
                _log.info("Fetching %s from Maven Central.", artifact.file_name)
                download = _download(artifact, Path(scratch))
                with atomic(path) as temporary:
                    shutil.copyfile(download, temporary)
    return path


def libraries_of(weka_jar: Path) -> Path:
    """Return a jar of the libraries inside the wrapper's weka.jar, without WEKA. Other releases need them too."""
    path = cache_folder() / "weka-libraries.jar"
    if not is_zipfile(path):
        with writing(), atomic(path) as temporary, ZipFile(weka_jar) as source, ZipFile(temporary, "w") as target:
            for name in source.namelist():
                if name.startswith(("java_cup/", "org/", "com/github/", "com/googlecode/", "com/sun/", "javax/")):
                    target.writestr(name, source.read(name))
    return path


def kept_copy(content: bytes) -> Path:
    """Return a jar with this content that is named for its sum."""
    path = cache_folder() / "own-jars" / f"{hashlib.sha256(content).hexdigest()}.jar"
    if not os.path.isfile(path) or _sha256(path) != path.stem:
        with writing():
            path.parent.mkdir(exist_ok=True)
            with atomic(path) as temporary:
                temporary.write_bytes(content)
    return path


@contextmanager
def writing() -> Iterator[None]:
    """Hold the cache against other processes."""
    from filelock import FileLock

    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / "lock"):
            yield
    except (OSError, DataError):
        raise SetupError(
            f"The cache {cache_folder()} cannot be written. Set WEKABRIDGE_CACHE to a writable folder with free space."
        ) from None


def _download(artifact: Artifact, scratch: Path) -> Path:
    cause = "could not be fetched from Maven Central"
    downloaders = (_with_mvn, _directly) if shutil.which("mvn") else (_directly,)
    for downloader in downloaders:
        try:
            path = downloader(artifact, scratch)
            found = _sha256(path)
        except (OSError, RuntimeError, AssertionError, subprocess.SubprocessError) as error:
            _log.debug("Fetching %s failed: %s", artifact.file_name, error)
            if refusal := _PROXY_REFUSAL.search(str(error)):
                cause = f"could not be fetched, since the proxy refused the request ({refusal[1]}). Check HTTPS_PROXY"
            elif "ProxyError" in repr(error):
                cause = "could not be fetched, since the proxy does not answer. Check HTTPS_PROXY"
            continue
        if found == artifact.sha256:
            return path
        cause = f"arrived with the SHA-256 sum {found[:12]}... instead of {artifact.sha256[:12]}..."
    raise SetupError(
        f"{artifact.file_name} {cause}. Run `wekabridge doctor --fetch` when online, "
        f"or copy that jar into {cache_folder()}."
    )


def _with_mvn(artifact: Artifact, scratch: Path) -> Path:
    """Fetch with Maven, which knows the user's mirrors and proxies. Its output is in any encoding, and is not read."""
    coordinates = f"{artifact.group}:{artifact.name}:{artifact.version}"
    command = [str(shutil.which("mvn")), "-B", "dependency:copy", f"-Dartifact={coordinates}", "-DoutputDirectory=."]
    quiet: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    subprocess.run(command, cwd=scratch, timeout=MVN_SECONDS, check=True, creationflags=NO_WINDOW, **quiet)
    return scratch / artifact.file_name


def _directly(artifact: Artifact, scratch: Path) -> Path:
    from jgo.maven import MavenContext, PythonResolver

    context = MavenContext(PythonResolver(), repo_cache=scratch, local_repos=[])
    return context.project(artifact.group, artifact.name).at_version(artifact.version).artifact().resolve()


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
