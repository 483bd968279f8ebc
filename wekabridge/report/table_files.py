"""The folder tables/ of a report: one workbook with every table, and the main ones as CSV and LaTeX."""

import re
from pathlib import Path

from wekabridge.experiment.study import Study
from wekabridge.report import data_tables, detail_tables
from wekabridge.report.tables import TABLE_FORMATS, Table, ranking_table, significance_table
from wekabridge.report.workbook import write_workbook
from wekabridge.utils.files import write_text

WORKBOOK_NAME = "all.xlsx"
_OWN_STEM = re.compile(r"(ranking|significance|sensitivity|specificity|kept|grid-[a-z]+)-\d+(-[a-z\d-]*)?")


def write_tables(study: Study, folder: Path) -> None:
    """Replace the tables that an earlier report left, and no other file."""
    rankings: dict[str, Table] = {}
    by_class: dict[str, Table] = {}
    by_selection: dict[str, Table] = {}
    for number, comparison in enumerate(study.comparisons, 1):
        ending = f"{number}-{re.sub(r'[^a-z0-9]+', '-', comparison.name.lower())[:40]}"
        rankings[f"ranking-{ending}"] = ranking_table(comparison)
        by_class |= {f"{name}-{ending}": table for name, table in detail_tables.class_tables(comparison).items()}
        for name, table in detail_tables.grid_tables(comparison).items():
            by_selection[f"grid-{name}-{ending}"] = table
        if kept := detail_tables.kept_table(comparison):
            by_selection[f"kept-{ending}"] = kept
    tests = {f"significance-{n}": significance_table(analysis) for n, analysis in enumerate(study.analyses, 1)}
    for old in folder.glob("*"):
        if _OWN_STEM.fullmatch(old.stem) and old.suffix[1:] in TABLE_FORMATS:
            old.unlink()
    for name, table in (rankings | by_class | by_selection | tests).items():
        for suffix, text_of in TABLE_FORMATS.items():
            write_text(folder / f"{name}.{suffix}", text_of(table))
    data, comparisons = data_tables.distinct_data(study), study.comparisons
    sheets: dict[str, list[Table | None]] = {
        "Ranking": [*rankings.values()],
        "Data and baseline": [data_tables.overview_table(study)],
        "Class counts": [*map(data_tables.class_count_table, data)],
        "Attributes": [*map(data_tables.attribute_table, data)],
        "Selections": [*by_selection.values()],
        "By class": [*by_class.values()],
        "Confusion": [table for comparison in comparisons for table in detail_tables.confusion_tables(comparison)],
        "Beside WEKA": [*map(detail_tables.pairs_table, comparisons)],
        "Significance": [*tests.values()],
        "Rules": list(
            {table.caption: table for table in map(detail_tables.rules_table, comparisons) if table}.values()
        ),
    }
    write_workbook({name: list(filter(None, tables)) for name, tables in sheets.items()}, folder / WORKBOOK_NAME)
