"""WEKA's own command line, which tests, benchmarks and samples use as their reference."""

import os
import subprocess
from pathlib import Path

from wekabridge.jvm.release import find_release
from wekabridge.jvm.runtime import java_program
from wekabridge.utils.files import cache_folder


def weka_command(*arguments: object, release: str | None = None, flags: tuple[str, ...] = ()) -> list[str]:
    classpath = find_release(release).classpath(" ".join(map(str, arguments)))
    opened = "--add-opens=java.base/java.lang=ALL-UNNAMED"  # as WEKA's own launcher does
    return [str(java_program()), opened, *flags, "-cp", os.pathsep.join(classpath), *map(str, arguments)]


def weka_environment() -> dict[str, str]:
    return {**os.environ, "WEKA_HOME": str(cache_folder() / "weka-home"), "TZ": "UTC"}


def run_weka(
    *arguments: object, release: str | None = None, flags: tuple[str, ...] = (), folder: Path | None = None
) -> str:
    """Run a WEKA class and return what it prints."""
    command = weka_command(*arguments, release=release, flags=flags)
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=weka_environment(), cwd=folder)
    if done.returncode or "Exception" in done.stderr or "Weka exception" in done.stderr:
        raise RuntimeError(done.stderr[:2000])
    return done.stdout
