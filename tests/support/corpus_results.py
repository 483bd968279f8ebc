"""The figures that WEKA's command line printed for a corpus, and how a result differs from them."""

import csv
from pathlib import Path

from wekabridge.experiment.results import Result
from wekabridge.report.scores import figure

COLUMNS = {name: name for name in ("total", "correct", "unclassified", "kappa", "mae")} | {"weighted_auc": "weka_auc"}


def expected_rows(corpus: Path) -> list[dict[str, str]]:
    with (corpus / "weka_cli_results.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def quick_rows(corpus: Path) -> dict[str, dict[str, str]]:
    """Those that the tests run."""
    limits = {"J48": 1000, "RandomTree": 1000, "Id3": 2000, "SimpleCart": 310, "NBTree": 160}
    rows = [row for row in expected_rows(corpus) if float(row["total"]) <= limits[row["tree"]]]
    return {f"{row['data']} {row['tree']}": row for row in rows}


def differences(row: dict[str, str], result: Result) -> list[str]:
    if result.error:
        return [result.error]
    printed = {column: figure(measure, result.value(measure)) for column, measure in COLUMNS.items()}
    return [
        f"{column} is {text}, not {row[column]}"
        for column, text in printed.items()
        if text != row[column] and ("?" in (text, row[column]) or float(text) != float(row[column]))
    ]
