"""`wekabridge replicate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.cli.common import complain, progress_bar, start_java


@options.with_groups
def replicate(
    outputs: Annotated[
        list[Path],
        Argument(
            metavar="OUTPUT|TABLE|SCRIPT|FOLDER...",
            help="What WEKA wrote, a published table of results, a script, or a folder.",
        ),
    ],
    *,
    data: Annotated[
        list[Path] | None,
        Option(metavar="FILE|FOLDER", help="The data, or where it lies. [default: beside the output]"),
    ] = None,
    test: options.Test = None,
    weka: options.Weka = None,
    jars: options.Jars = None,
    seed: Annotated[int | None, Option(metavar="N", help="The seed. [default: search for it]")] = None,
    scheme: Annotated[str | None, Option(metavar="CLASS", help="The classifier, if the file does not name it.")] = None,
    folds: Annotated[int | None, Option(metavar="N", help="The folds, if the file does not give them.")] = None,
    split: Annotated[float | None, Option(metavar="PERCENT", help="The split, if the file does not give it.")] = None,
    filters: options.Filters = None,
    budget: Annotated[
        float | None, Option(metavar="SECONDS", help="The time for all the runs of a table. [default: 120]")
    ] = None,
    table: Annotated[int | None, Option(metavar="N", help="Which of a document's tables is meant.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A folder for an HTML audit and a study file. A re-run resumes.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    reading: options.ReadingGroup,
    limits: options.LimitsGroup,
    json: options.Json = False,
) -> None:
    """Re-run saved outputs or a published table with real WEKA, and say whether they hold."""
    if scheduler is None:
        start_java(None, *(data or ()))
    from wekabridge.report.audit import audit_document, show_audit
    from wekabridge.report.strict_json import to_json
    from wekabridge.report.table_audit import show_table_audit, table_audit_document
    from wekabridge.workflows.replicate import replicate as run

    with progress_bar() as progress:
        audit = run(
            outputs, data, test=test, weka=weka, jars=jars, seed=seed, scheme=scheme, folds=folds, split=split,
            filters=filters or (), budget=budget, table=table, out=out, scheduler=scheduler, progress=progress,
            **reading, **limits,
        )  # fmt: skip
    if audit.table:
        if json:
            print(to_json(table_audit_document(audit)))
        else:
            show_table_audit(audit)
        if out is not None:
            from wekabridge.report.marked_table import write_marked_table

            study = f" {audit.study} repeats its runs." if audit.study else ""
            complain(f"The marked table is {write_marked_table(audit, out)}, with its LaTeX beside it.{study}")
        raise Exit(0 if audit.is_replicated else 1)
    if json:
        print(to_json(audit_document(audit)))
    else:
        show_audit(audit, is_data_named=len(data or []) == 1 and all(path.is_file() for path in data or []))
    if out is not None:
        from wekabridge.report.audit_page import write_audit

        study = f" {audit.study} repeats what replicated." if audit.study else ""
        complain(f"The audit is {write_audit(audit, out)}.{study}")
    raise Exit(0 if audit.is_replicated else 1)
