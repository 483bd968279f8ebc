"""`wekabridge study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.cli.common import progress_bar, store_report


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
    from wekabridge.report.study import show_study, study_document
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
    document = to_json(study_document(done))
    store_report(done, out, document)
    if json:
        print(document)
    else:
        show_study(done)
    raise Exit(1 if done.failed else 0)
