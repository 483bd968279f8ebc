"""`wekabridge train`, `predict` and `rules`."""

from pathlib import Path
from typing import Annotated, Any, TypedDict

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.cli.common import complain, print_json, progress_bar, start_java
from wekabridge.report.terminal import show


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
    from wekabridge.report.prediction import cautions, prediction_document, prediction_json
    from wekabridge.workflows.predict import predict as run

    given: dict[str, Any] = {"sheet": sheet, "decimal": decimal, "encoding": encoding, **opening, **costs}
    found = run(model, rows, out=out, overwrite=overwrite, weka=weka, jars=jars, like_weka=like_weka, **given)
    if json:
        for line in cautions(found):
            complain(line)
        print_json(prediction_json(found))
    else:
        show(prediction_document(found, out))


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
    from wekabridge.report.model import training_document, training_json
    from wekabridge.workflows.train import train as run

    model = run(data, learner, out=out, overwrite=overwrite, weka=weka, jars=jars, timeout=timeout, **reading)
    if json:
        print_json(training_json(model, learner, out))
    else:
        show(training_document(model, learner, out))


@options.with_groups
def rules(
    data: Annotated[Path | None, Argument(metavar="DATA", help="The data to grow a tree on.")] = None,
    *,
    learner: Annotated[
        str | None,
        Option(
            "--learner",
            "-m",
            metavar="LEARNER",
            help="A tree or rule learner. [default: the best of WEKA's five trees]",
        ),
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="A .model, a saved tree, or an output with a tree.")
    ] = None,
    simplify: Annotated[
        bool, Option("--simplify", help="Drop conditions and rules, and show what that costs.")
    ] = False,
    measure: Annotated[str, Option(metavar="NAME", help="The measure that picks the best tree.")] = "auc",
    folds: Annotated[int, Option(metavar="N", help="Cross-validation folds.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="The seed of the folds.")] = 1,
    reading: options.ReadingGroup,
    filters: options.Filters = None,
    costs: options.CostsGroup,
    weka: options.Weka = None,
    jars: options.Jars = None,
    limits: options.LimitsGroup,
    json: options.Json = False,
) -> None:
    """Show a tree or a rule list as rules."""
    if not model:
        start_java([learner] if learner else None, data)
    from wekabridge.report.model import coefficients_document, coefficients_json
    from wekabridge.report.rules import extraction_document, extraction_json
    from wekabridge.workflows.extract_rules import extract_rules, saved_coefficients

    is_only_shown = not (learner or simplify or filters or costs.get("cost") or costs.get("ranks"))
    if model and is_only_shown and (frame := saved_coefficients(model, data, **reading)) is not None:
        if json:
            print_json(coefficients_json(frame))
        else:
            show(coefficients_document(frame))
        return

    with progress_bar() as progress:
        found = extract_rules(
            data, learner, model=model, simplify=simplify, measure=measure, folds=folds, seed=seed, weka=weka,
            jars=jars, filters=filters or (), progress=progress, **reading, **costs, **limits,
        )  # fmt: skip
    if json:
        print_json(extraction_json(found))
    else:
        show(extraction_document(found))
    raise Exit(1 if any(part and part.failed for part in (found.choice, found.simplification)) else 0)
