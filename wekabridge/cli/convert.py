"""`wekabridge convert`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from wekabridge.cli import options
from wekabridge.report.terminal import say


@options.with_groups
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="An ARFF, CSV, TSV, xlsx or Parquet file.")],
    target: Annotated[Path | None, typer.Argument(metavar="OUT", help="Its ending picks the format.")] = None,
    *,
    reading: options.Reading,
    check: Annotated[bool, typer.Option("--check", help="Tell whether liac-arff reads the ARFF differently.")] = False,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Convert data between formats."""
    from wekabridge.report.scores import to_json
    from wekabridge.workflows.convert import convert as run

    done = run(source, target, overwrite=overwrite, check=check, **reading)
    if json:
        print(to_json(asdict(done)))
    else:
        if target:
            say(f"Wrote {done.rows} rows of {done.attributes} attributes to {target}.", wrap=False)
        if done.not_kept:
            say(f"Every cell is kept, but the format has no place for {'; '.join(done.not_kept)}. xlsx and Parquet do.")
        for path, differences in done.liac_differences.items():
            say(f"liac-arff reads {path} {'differently:' if differences else 'the same.'}", wrap=False)
            for difference in differences:
                say(f"- {difference}")
    raise typer.Exit(1 if any(done.liac_differences.values()) else 0)
