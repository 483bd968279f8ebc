"""The cache of fetched jars. A jar is used only while its SHA-256 sum is the pinned one."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from wekabridge.errors import DataError, SetupError
from wekabridge.files import atomic, cache_folder
from wekabridge.jvm.artifacts import Artifact

_log = logging.getLogger("wekabridge")


def cached(artifact: Artifact) -> Path | None:
    path = cache_folder() / artifact.file_name
    return path if os.path.isfile(path) and _sha256(path) == artifact.sha256 else None


def fetch(artifact: Artifact) -> Path:
    """Return the jar, fetching it if it is absent or damaged."""
    path = cache_folder() / artifact.file_name
    if not cached(artifact):
        with _writing(), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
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
        with _writing(), atomic(path) as temporary, ZipFile(weka_jar) as source, ZipFile(temporary, "w") as target:
            for name in source.namelist():
                if name.startswith(("java_cup/", "org/", "com/github/", "com/googlecode/", "com/sun/", "javax/")):
                    target.writestr(name, source.read(name))
    return path


@contextmanager
def _writing() -> Iterator[None]:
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
    from jgo.maven import MavenContext, MvnResolver, PythonResolver

    contexts = [MavenContext(PythonResolver(), repo_cache=scratch, local_repos=[])]
    if mvn := shutil.which("mvn"):
        resolver = MvnResolver(Path(mvn))
        resolver.mvn_flags.append("-Dtransitive=false")
        contexts.insert(0, MavenContext(resolver, remote_repos={}))
    cause = "could not be fetched from Maven Central"
    for context in contexts:
        try:
            path = context.project(artifact.group, artifact.name).at_version(artifact.version).artifact().resolve()
        except (OSError, RuntimeError, AssertionError) as error:
            _log.debug("Fetching %s failed: %s", artifact.file_name, error)
            continue
        if _sha256(path) == artifact.sha256:
            return path
        cause = f"arrived with the SHA-256 sum {_sha256(path)[:12]}... instead of {artifact.sha256[:12]}..."
    raise SetupError(
        f"{artifact.file_name} {cause}. Run `wekabridge doctor --fetch` when online, "
        f"or copy that jar into {cache_folder()}."
    )


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
