"""`write_report`: the page that suits a result, and the files beside it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wekabridge.errors import DataError, UsageError
from wekabridge.experiment.results import Comparison
from wekabridge.experiment.store import open_store
from wekabridge.experiment.study import Study
from wekabridge.replication.audit import Audit, Replication
from wekabridge.report import study_tables
from wekabridge.report.audit_page import rewording, write_audit
from wekabridge.report.displays import display_of, document_of, files_of, plots_of
from wekabridge.report.document import Paragraph, Preformatted, Table, for_command_line
from wekabridge.report.pages import PAGE_MARK, PageBlock, Picture, Section, to_page
from wekabridge.report.plots import images
from wekabridge.report.study_page import WORKBOOK_PATH, study_page
from wekabridge.report.table_files import TABLE_FORMATS
from wekabridge.report.workbook import write_workbook
from wekabridge.utils.display import Displayed
from wekabridge.utils.files import FilePath, read_bytes, write_text

_TABLE_STEM = re.compile(r"(ranking|significance|sensitivity|specificity|kept|grid-[a-z]+)-\d+(-[a-z\d-]*)?")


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
        return _write_study(study, Path(out), command, scores_json)
    if isinstance(results, Audit):
        return write_audit(results, Path(out))
    return _write_page(results, Path(out), command)


def _write_page(result: Displayed, out: Path, command: str | None) -> Path:
    """Write the page, which is named for the kind of result, and the files that go with it."""
    noun, files = display_of(result).noun, files_of(result)
    reword = None
    if isinstance(result, Replication):  # like an audit, it is made to be sent on
        reword = rewording(filter(None, [result.file, result.data, result.test]))
    page = to_page(noun.capitalize(), _page_blocks(result, list(files), command), reword=reword)
    path = out / f"{noun.replace(' ', '-')}.html"
    with open_store(out):
        _check_replaceable(path, [out / name for name in files])
        for name, text in {path.name: page, **files}.items():
            write_text(out / name, text)
    return path


def _page_blocks(result: Displayed, file_names: list[str], command: str | None) -> Iterator[PageBlock]:
    """Yield the result's document, its plots and how to repeat it."""
    document = document_of(result)
    yield from for_command_line(document) if command else document
    pictures = []
    for kind, draw in plots_of(result).items():
        with suppress(UsageError):  # it does not suit this result
            pictures.append(Picture(images.of_result(draw, result), f"A plot of the {kind}"))
    if pictures:
        yield Section("Plots")
        yield from pictures
    if file_names:
        yield Paragraph(f"Beside this page: {', '.join(file_names)}.", "dim")
    if command:
        yield Section("To repeat it")
        yield Preformatted(command)


def _check_replaceable(page: Path, others: list[Path]) -> None:
    """Raise if one of these files exists, unless the page is one that we wrote."""
    if page.is_file() and PAGE_MARK in read_bytes(page):
        return
    for path in (page, *others):
        if path.exists():
            raise DataError("was not written by wekabridge, and would be replaced. Choose another `out`.", path)


def _write_study(study: Study, out: Path, command: str | None, scores_json: str | None) -> Path:
    page = study_page(study, command)
    with open_store(out):
        write_text(out / "report.html", page)
        if scores_json:
            write_text(out / "scores.json", scores_json)
        _write_tables(study, out / WORKBOOK_PATH)
    return out / "report.html"


def _write_tables(study: Study, workbook: Path) -> None:
    """Write a workbook with every table, and the main ones beside it as CSV and LaTeX.

    The tables that an earlier report left are removed, and no other file is.
    """
    main, folder = _main_tables(study), workbook.parent
    for old in folder.glob("*"):
        if _TABLE_STEM.fullmatch(old.stem) and old.suffix[1:] in TABLE_FORMATS:
            old.unlink()
    for tables in main.values():
        for stem, table in tables.items():
            for suffix, render in TABLE_FORMATS.items():
                write_text(folder / f"{stem}.{suffix}", render(table))
    data, comparisons = study_tables.distinct_data(study), study.comparisons
    distinct_rules = {table.caption: table for table in map(study_tables.rules_table, comparisons) if table}
    sheets: dict[str, Iterable[Table | None]] = {
        "Ranking": main["Ranking"].values(),
        "Data and baseline": [study_tables.overview_table(study)],
        "Class counts": map(study_tables.class_count_table, data),
        "Attributes": map(study_tables.attribute_table, data),
        "Selections": main["Selections"].values(),
        "By class": main["By class"].values(),
        "Confusion": [table for comparison in comparisons for table in study_tables.confusion_tables(comparison)],
        "Beside WEKA": map(study_tables.pairs_table, comparisons),
        "Significance": main["Significance"].values(),
        "Rules": distinct_rules.values(),
    }
    write_workbook({name: list(filter(None, tables)) for name, tables in sheets.items()}, workbook)


def _main_tables(study: Study) -> dict[str, dict[str, Table]]:
    """Return the tables that get files of their own, by their sheet and by the stem of their files."""
    tables: dict[str, dict[str, Table]] = {"Ranking": {}, "By class": {}, "Selections": {}, "Significance": {}}
    for number, comparison in enumerate(study.comparisons, 1):
        ending = f"{number}-{re.sub(r'[^a-z0-9]+', '-', comparison.name.lower())[:40]}"
        tables["Ranking"][f"ranking-{ending}"] = study_tables.ranking_table(comparison)
        for measure, table in study_tables.class_tables(comparison).items():
            tables["By class"][f"{measure}-{ending}"] = table
        for measure, table in study_tables.grid_tables(comparison).items():
            tables["Selections"][f"grid-{measure}-{ending}"] = table
        if kept := study_tables.kept_table(comparison):
            tables["Selections"][f"kept-{ending}"] = kept
    for number, analysis in enumerate(study.analyses, 1):
        tables["Significance"][f"significance-{number}"] = study_tables.significance_table(analysis)
    return tables
