"""`wekabridge compare` and `study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.cli.common import progress_bar, start_java, store_report
from wekabridge.report.terminal import show


@options.with_groups
def compare(
    data: options.Data,
    learners: Annotated[
        list[str] | None,
        Option(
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
        Option(
            "--selection",
            metavar="METHOD",
            help="Select attributes inside each fold: cfs, consistency, chi-square, gain-ratio, info-gain, or all "
            "to keep them all. Repeat it for more.",
        ),
    ] = None,
    keep: Annotated[
        int | None, Option(metavar="N", help="How many attributes a ranking selection keeps. [default: 10]")
    ] = None,
    select_on_all_rows: Annotated[
        bool, Option("--select-on-all-rows", help="Select before the split, which lets the test rows leak.")
    ] = False,
    resampling: options.ResamplingGroup,
    costs: options.CostsGroup,
    weka: options.Weka = None,
    jars: options.Jars = None,
    limits: options.LimitsGroup,
    out: Annotated[Path | None, Option(metavar="DIR", help="Store predictions, scores and a report here.")] = None,
    details: Annotated[bool, Option("--details", help="Add per-class measures and confusion matrices.")] = False,
    json: options.Json = False,
) -> None:
    """Run learners on the same folds and score them."""
    start_java(learners, data)
    from wekabridge.report.comparison import comparison_document, comparison_json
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
    scores_json = to_json(comparison_json(comparison))
    if out:
        store_report(comparison, out, scores_json)
    if json:
        print(scores_json)
    else:
        show(comparison_document(comparison, details=details))
    raise Exit(1 if comparison.failed else 0)


@options.with_groups
def study(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The study file.")],
    *,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results. A re-run does only what it lacks.")],
    data: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Use this data instead. Repeat it for more.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    native: Annotated[
        bool, Option("--native", help="Run the native learner of each weka: learner, with no Java.")
    ] = False,
    reading: options.ReadingGroup,
    costs: options.CostsGroup,
    weka: options.Weka = None,
    jars: options.Jars = None,
    limits: options.LimitsGroup,
    json: options.Json = False,
) -> None:
    """Run a study file, and write its report. Options override the file."""
    from wekabridge.report.strict_json import to_json
    from wekabridge.report.study import study_document, study_json
    from wekabridge.studies.run_study import run_study

    with progress_bar() as progress:
        done = run_study(
            file,
            out,
            data=data or (),
            scheduler=scheduler,
            weka=weka,
            jars=jars,
            native=native,
            progress=progress,
            **reading,
            **costs,
            **limits,
        )
    scores_json = to_json(study_json(done))
    store_report(done, out, scores_json)
    if json:
        print(scores_json)
    else:
        show(study_document(done))
    raise Exit(1 if done.failed else 0)
