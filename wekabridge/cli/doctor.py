"""`wekabridge doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from wekabridge.cli import options
from wekabridge.cli.common import complain


def doctor(
    fetch: Annotated[bool, typer.Option("--fetch", help="Fetch the add-ons and releases, for offline use.")] = False,
    weka: options.Weka = None,
    json: options.Json = False,
) -> None:
    """Show Java, WEKA and the jars."""
    from wekabridge.report.diagnosis import show_diagnosis
    from wekabridge.report.strict_json import to_json
    from wekabridge.workflows.doctor import doctor as examine

    found = examine(fetch=fetch, weka=weka)
    if json:
        print(to_json(asdict(found)))
    else:
        show_diagnosis(found)
    for problem in found.problems:
        complain(f"Error: {problem}")
    raise typer.Exit(1 if found.problems else 0)
