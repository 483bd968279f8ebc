"""`doctor`: what is installed, and fetching what is not."""

from dataclasses import dataclass

from wekabridge.errors import WekabridgeError
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ON_JARS, ADD_ONS, RELEASES
from wekabridge.jvm.cache import cached
from wekabridge.jvm.java import machine
from wekabridge.jvm.release import REFERENCE_VERSIONS, find_release
from wekabridge.jvm.runnable import runnable
from wekabridge.utils.files import FilePath, cache_folder
from wekabridge.utils.provenance import library_versions


@dataclass(frozen=True)
class Diagnosis:
    java: str | None
    java_version: str | None
    weka_version: str
    classpath: list[str]
    cache: str
    jars: dict[str, bool]
    """Whether each jar that `fetch` gets is in the cache, undamaged."""
    libraries: dict[str, str | None]
    problems: list[str]


def doctor(*, fetch: bool = False, weka: FilePath | None = None) -> Diagnosis:
    """Start WEKA and look at the cache. `fetch` first gets every jar that a command may need by default."""
    release = find_release(weka)
    problems = []
    if fetch:
        try:
            _fetch_default_jars()
        except WekabridgeError as error:
            problems.append(str(error))
    java = java_version = None
    try:
        java = str(runtime.java_program())
        runnable("J48", release)
        java_version = runtime.call(machine.java_version)
    except WekabridgeError as error:
        problems.append(str(error))
    wanted = [*ADD_ON_JARS, *(RELEASES[name] for name in REFERENCE_VERSIONS if name in RELEASES)]
    jars = {artifact.file_name: cached(artifact) is not None for artifact in wanted}
    classpath = list(release.classpath())
    return Diagnosis(
        java, java_version, release.version, classpath, str(cache_folder()), jars, library_versions(), problems
    )


def _fetch_default_jars() -> None:
    """Ask for a classpath with all add-ons, and for each reference release. That downloads what the cache lacks."""
    find_release().classpath(" ".join(ADD_ONS))
    for version in REFERENCE_VERSIONS:
        find_release(version)
