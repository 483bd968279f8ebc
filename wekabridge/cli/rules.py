"""`wekabridge rules`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.cli.common import progress_bar, start_java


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
    from wekabridge.report.coefficients import coefficients_document, show_coefficients
    from wekabridge.report.extraction import rules_document, show_rules
    from wekabridge.report.strict_json import to_json
    from wekabridge.workflows.extract_rules import extract_rules, saved_coefficients

    is_only_shown = not (learner or simplify or filters or costs.get("cost") or costs.get("ranks"))
    if model and is_only_shown and (frame := saved_coefficients(model, data, **reading)) is not None:
        if json:
            print(to_json(coefficients_document(frame)))
        else:
            show_coefficients(frame)
        return

    with progress_bar() as progress:
        found = extract_rules(
            data, learner, model=model, simplify=simplify, measure=measure, folds=folds, seed=seed, weka=weka,
            jars=jars, filters=filters or (), progress=progress, **reading, **costs, **limits,
        )  # fmt: skip
    if json:
        print(to_json(rules_document(found)))
    else:
        show_rules(found)
    raise Exit(1 if any(part and part.failed for part in (found.choice, found.simplification)) else 0)
