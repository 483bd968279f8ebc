"""`wekabridge port`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli import options
from wekabridge.cli.common import progress_bar, start_java


@options.with_groups
def port(
    data: options.Data,
    learner: Annotated[str, Argument(metavar="LEARNER", help='Such as "weka:SMO -C 2", or a saved output.')],
    *,
    out: Annotated[Path, Option(metavar="FILE", help="The .py file to write.")] = Path("port.py"),
    overwrite: options.Overwrite = False,
    reading: options.ReadingGroup,
    folds: Annotated[
        int | None, Option(metavar="N", help="Cross-validation folds. [default: the saved output's, or 10]")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the folds.")] = 1,
    weka: options.Weka = None,
    limits: options.LimitsGroup,
    json: options.Json = False,
) -> None:
    """Write a WEKA learner as a scikit-learn module, and run it beside WEKA."""
    start_java(None, data)
    from wekabridge.report.port import port_document, show_port
    from wekabridge.report.strict_json import to_json
    from wekabridge.workflows.port import port as run

    with progress_bar() as progress:
        found = run(
            data, learner, out=out, overwrite=overwrite, folds=folds, seed=seed, weka=weka, progress=progress,
            **reading, **limits,
        )  # fmt: skip
    if json:
        print(to_json(port_document(found)))
    else:
        show_port(found)
