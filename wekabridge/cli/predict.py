"""`wekabridge predict`."""

from pathlib import Path
from typing import Annotated, Any, TypedDict

from typer import Argument, Option

from wekabridge.cli import options
from wekabridge.cli.common import complain


class OpeningGroup(TypedDict, total=False):
    engine: Annotated[
        str, Option(metavar="auto|python|java", help="What runs the model. [default: Java only if needed]")
    ]
    data: Annotated[Path, Option(metavar="FILE", help="The training data, for a model that has no header.")]
    class_name: Annotated[str, Option("--class", metavar="NAME", help="The class of --data. [default: the last]")]
    task: Annotated[str, Option(metavar="classification|regression", help="What that class is for.")]


@options.with_groups
def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A .model or .json file, or an output that prints a tree.")],
    rows: options.Data,
    *,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write DATA with the predictions added.")] = None,
    opening: OpeningGroup,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
    like_weka: options.LikeWeka = False,
    costs: options.CostsGroup,
    weka: options.Weka = None,
    jars: options.Jars = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Add a saved model's predictions to a table."""
    from wekabridge.report.prediction import cautions, prediction_document, show_prediction
    from wekabridge.report.strict_json import to_json
    from wekabridge.workflows.predict import predict as run

    given: dict[str, Any] = {"sheet": sheet, "decimal": decimal, "encoding": encoding, **opening, **costs}
    found = run(model, rows, out=out, overwrite=overwrite, weka=weka, jars=jars, like_weka=like_weka, **given)
    if json:
        for line in cautions(found):
            complain(line)
        print(to_json(prediction_document(found)))
    else:
        show_prediction(found, out)
