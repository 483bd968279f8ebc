"""`wekabridge read`."""

from typing import Annotated

from typer import Option

from wekabridge.cli import options
from wekabridge.cli.common import print_json
from wekabridge.errors import UsageError
from wekabridge.report.terminal import show


@options.with_groups
def read(
    output: options.Output,
    *,
    costs: options.CostsGroup,
    measure: Annotated[
        str | None, Option(metavar="NAME", help="The measure to test an experiment by. [default: accuracy, or rmse]")
    ] = None,
    table: options.TableChoice = None,
    encoding: options.Encoding = None,
    json: options.Json = False,
) -> None:
    """Score and audit what WEKA wrote, without Java, or show how a published table is understood."""
    from wekabridge.evaluation.measures import find_measure
    from wekabridge.legacy.published.reader import is_table, read_table
    from wekabridge.report.saved import saved_document, saved_json
    from wekabridge.report.understanding import understanding_document, understanding_json
    from wekabridge.workflows.read import read_output

    if table is not None or is_table(output, encoding):
        if measure or costs.get("cost") or costs.get("ranks"):
            raise UsageError("A published table is read without `measure`, `cost` and `ranks`. Leave that out.")
        published = read_table(output, table, encoding)
        if json:
            print_json(understanding_json(published))
        else:
            show(understanding_document(published, each_figure=True))
        return
    if measure:
        find_measure(measure)
    results = read_output(output, encoding=encoding, **costs)
    if json:
        print_json(saved_json(results, measure))
    else:
        show(saved_document(results, measure))
