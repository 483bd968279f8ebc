"""`wekabridge compare`."""

from pathlib import Path
from typing import Annotated

import typer

from wekabridge.cli import options
from wekabridge.cli.common import progress_bar, start_java, store_report


@options.with_groups
def compare(
    data: options.Data,
    learners: Annotated[
        list[str] | None,
        typer.Option(
            "--learner",
            "-m",
            metavar="LEARNER",
            help='Such as "weka:J48 -C 0.1", sklearn:J48, native:J48, py:module:name or a prediction listing. '
            "Repeat it for more. [default: five WEKA trees and their scikit-learn equivalents, or five regressors]",
        ),
    ] = None,
    *,
    reading: options.ReadingGroup,
    filters: options.Filters = None,
    selections: Annotated[
        list[str] | None,
        typer.Option(
            "--selection",
            metavar="METHOD",
            help="Select attributes inside each fold: cfs, consistency, chi-square, gain-ratio, info-gain, or all "
            "to keep them all. Repeat it for more.",
        ),
    ] = None,
    keep: Annotated[
        int | None, typer.Option(metavar="N", help="How many attributes a ranking selection keeps. [default: 10]")
    ] = None,
    select_on_all_rows: Annotated[
        bool, typer.Option("--select-on-all-rows", help="Select before the split, which lets the test rows leak.")
    ] = False,
    resampling: options.ResamplingGroup,
    costs: options.CostsGroup,
    weka: options.Weka = None,
    jars: options.Jars = None,
    limits: options.LimitsGroup,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Store predictions, scores and a report here.")
    ] = None,
    details: Annotated[bool, typer.Option("--details", help="Add per-class measures and confusion matrices.")] = False,
    json: options.Json = False,
) -> None:
    """Run learners on the same folds and score them."""
    start_java(learners, data)
    from wekabridge.report.comparison import comparison_document, show_comparison
    from wekabridge.report.strict_json import to_json
    from wekabridge.workflows.compare import compare as run

    with progress_bar() as progress:
        comparison = run(
            data,
            learners,
            filters=filters or (),
            selections=selections or (),
            keep=keep,
            select_on_all_rows=select_on_all_rows,
            weka=weka,
            jars=jars,
            out=out,
            progress=progress,
            **reading,
            **resampling,
            **costs,
            **limits,
        )
    document = to_json(comparison_document(comparison))
    if out:
        store_report(comparison, out, document)
    if json:
        print(document)
    else:
        show_comparison(comparison, details=details)
    raise typer.Exit(1 if comparison.failed else 0)
