"""A `Diagnosis`, for the terminal."""

from wekabridge.report.terminal import say
from wekabridge.workflows.doctor import Diagnosis


def show_diagnosis(found: Diagnosis) -> None:
    say(f"Java   {found.java_version or 'does not start'}, {found.java}", wrap=False)
    say(f"WEKA   {found.weka_version}, {found.classpath[0]}", wrap=False)
    say(f"Cache  {found.cache}", wrap=False)
    for name, present in found.jars.items():
        say(f"       {name}: {'present' if present else 'not fetched yet (wekabridge doctor --fetch)'}", wrap=False)
    say(", ".join(f"{name} {version or 'not installed'}" for name, version in found.libraries.items()))
