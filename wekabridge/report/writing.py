"""`write_report`: the page that suits a result."""

from pathlib import Path

from wekabridge.errors import UsageError
from wekabridge.experiment.results import Comparison
from wekabridge.experiment.study import Study
from wekabridge.replication.audit import Audit
from wekabridge.report.audit_page import write_audit
from wekabridge.report.html import write_study
from wekabridge.report.marked_table import write_marked_table
from wekabridge.report.result_page import write_result_page
from wekabridge.utils.display import Displayed
from wekabridge.utils.files import FilePath


def write_report(
    results: Displayed, out: FilePath, *, command: str | None = None, scores_json: str | None = None
) -> Path:
    """Write a result as a page into a results folder. `command` is shown as the way to repeat the run.

    Parameters
    ----------
    results
        What any call here returned. A comparison or a study gives report.html and its tables, and a replication
        gives its audit. Any other gives a page that is named for it, such as crosscheck.html or rules.html.
    out
        The results folder.
    command
        The command that repeats the run.
    scores_json
        The text of a scores.json to write beside the report of a comparison or a study.

    Returns
    -------
    Path
        The HTML report.

    Examples
    --------
    >>> from wekabridge import compare, write_report
    >>> write_report(compare("arff_samples/loans.arff", "weka:OneR", folds=2), "results").name
    'report.html'
    """
    if not isinstance(results, Displayed):
        raise UsageError(
            f"write_report takes one result of wekabridge, not a {type(results).__name__}. Give it what compare, "
            "run_study, replicate, crosscheck, read_output, read_data, extract_rules, train, load_model, predict, "
            "port or export_model returned."
        )
    if isinstance(results, Study | Comparison):
        study = results if isinstance(results, Study) else Study(results.name, (results,))
        return write_study(study, out, command, scores_json)
    if isinstance(results, Audit):
        return write_marked_table(results, out) if results.table else write_audit(results, out)
    return write_result_page(results, out, command)
