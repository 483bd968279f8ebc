"""`wekabridge train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wekabridge.cli import options
from wekabridge.cli.common import start_java


@options.with_groups
def train(
    data: options.Data,
    *,
    learner: Annotated[
        str, Option("--learner", "-m", metavar="LEARNER", help='Such as "weka:RandomForest -I 50" or native:J48.')
    ],
    out: Annotated[Path, Option(metavar="MODEL", help="A .model file for WEKA, or a .json file that needs no Java.")],
    reading: options.ReadingGroup,
    weka: options.Weka = None,
    jars: options.Jars = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="Stop a training that takes longer.")] = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Train one learner on all the rows, and save its model."""
    start_java([learner], data)
    from wekabridge.report.strict_json import to_json
    from wekabridge.report.training import show_training, training_document
    from wekabridge.workflows.train import train as run

    model = run(data, learner, out=out, overwrite=overwrite, weka=weka, jars=jars, timeout=timeout, **reading)
    if json:
        print(to_json(training_document(model, learner, out)))
    else:
        show_training(model, learner, out)
