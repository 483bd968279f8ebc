"""`wekabridge doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from wekabridge.cli import options
from wekabridge.cli.common import complain
from wekabridge.report.terminal import say


def doctor(
    fetch: Annotated[bool, typer.Option("--fetch", help="Fetch the add-ons and releases, for offline use.")] = False,
    weka: options.Weka = None,
    json: options.Json = False,
) -> None:
    """Show Java, WEKA and the jars."""
    from wekabridge.report.scores import to_json
    from wekabridge.workflows.doctor import doctor as examine

    found = examine(fetch=fetch, weka=weka)
    if json:
        print(to_json(asdict(found)))
    else:
        say(f"Java   {found.java_version or 'does not start'}, {found.java}", wrap=False)
        say(f"WEKA   {found.weka_version}, {found.classpath[0]}", wrap=False)
        say(f"Cache  {found.cache}", wrap=False)
        for name, present in found.jars.items():
            say(f"       {name}: {'present' if present else 'not fetched yet (wekabridge doctor --fetch)'}", wrap=False)
        say(", ".join(f"{name} {version or 'not installed'}" for name, version in found.libraries.items()))
    for problem in found.problems:
        complain(f"Error: {problem}")
    raise typer.Exit(1 if found.problems else 0)
