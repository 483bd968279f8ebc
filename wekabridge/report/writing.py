"""`write_report`: the page that suits a result."""

from pathlib import Path

from wekabridge.experiment.results import Comparison
from wekabridge.experiment.study import Study
from wekabridge.files import FilePath
from wekabridge.report.audit_page import write_audit
from wekabridge.report.html import write_study
from wekabridge.workflows.folders.audit import Audit


def write_report(
    results: Study | Comparison | Audit, out: FilePath, *, command: str | None = None, scores_json: str | None = None
) -> Path:
    """Write report.html and tables/ into a results folder. `command` is shown as the way to repeat the run.

    Parameters
    ----------
    results
        What `compare`, `run_study` or `replicate` returned. For the last, the page is audit.html.
    out
        The results folder.
    command
        The command that repeats the run.
    scores_json
        The text of a scores.json to write beside the report.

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
    if isinstance(results, Audit):
        return write_audit(results, out)
    study = results if isinstance(results, Study) else Study(results.name, (results,))
    return write_study(study, out, command, scores_json)
