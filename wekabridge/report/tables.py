"""A study's tables, which the terminal, the HTML report, CSV and LaTeX all show."""

import re
from dataclasses import dataclass

import pandas as pd

from wekabridge.data.spreadsheet import inert_csv
from wekabridge.evaluation.significance import LEVEL
from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.report.figures import figure, title_of
from wekabridge.utils.rounding import fixed

MARKS = {"win": " v", "loss": " *"}
_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {"[": "{[}", "]": "{]}", "\n": " ", "\r": " "}
_LATEX |= {
    char: f"\\text{name}{{}}"
    for char, name in {
        "\\": "backslash",
        "~": "asciitilde",
        "^": "asciicircum",
        "<": "less",
        ">": "greater",
        "|": "bar",
    }.items()
}


@dataclass(frozen=True)
class Table:
    caption: str
    titles: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    """The first cells of a row are text, and the others are figures."""
    best: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each figure that a page stresses."""

    def to_csv(self) -> str:
        return inert_csv(pd.DataFrame(self.rows, columns=self.titles))

    def to_latex(self) -> str:
        def line(cells: list[str]) -> str:
            return "{}" + " & ".join(map(latex_text, cells)) + r" \\"

        head = [r"\begin{table}", rf"\caption{{{latex_text(self.caption)}}}", r"\centering"]
        head += [
            rf"\begin{{tabular}}{{{('l' * self.text_columns).ljust(len(self.titles), 'r')}}}",
            r"\hline",
            line(self.titles),
            r"\hline",
        ]
        return "\n".join([*head, *map(line, self.rows), r"\hline", r"\end{tabular}", r"\end{table}", ""])


def latex_text(text: str) -> str:
    return re.sub(r"[\x00-\x1f]", " ", text.translate(str.maketrans(_LATEX)))


def _cost_interval(result: Result) -> str:
    interval = result.intervals.get("mcm")
    return f"{fixed(interval.low, 2)} to {fixed(interval.high, 2)}" if interval else "?"


def caption_of(comparison: Comparison, subject: str = "") -> str:
    """A table may be read alone, so each names its data and its splits, and says if they leak."""
    leak = " A filter saw or copied the test rows, which leaks." * comparison.leaks
    return f"{subject} {comparison.name}: {comparison.resampling}; WEKA {comparison.weka_version}.{leak}".lstrip()


def in_rank_order(comparison: Comparison) -> list[Result]:
    """By cost if there are costs, and otherwise by accuracy or RMSE. Those without a rank come last."""
    ranks = comparison.rankings
    places = ranks["mcm" if "mcm" in ranks else ranks.columns[0]].fillna(len(ranks) + 1).to_dict()
    return sorted(comparison.results, key=lambda result: places[result.name])


def ranking_table(comparison: Comparison) -> Table:
    """As Ramaswami's Table 6: each measure beside its dense rank, cost first."""
    ranks = comparison.rankings
    names = sorted(ranks, key=lambda name: name != "mcm")
    titles = ["Learner", *(title for name in names for title in (title_of(name), f"Rank by {RANKED[name].split()[0]}"))]
    has_volume = any(result.volume is not None for result in comparison.results)
    titles += ["MCM, 95% interval"] * ("mcm" in names) + ["VUS"] * has_volume
    rows = []
    places = {name: ranks[name].fillna(0).to_dict() for name in names}
    for result in in_rank_order(comparison):
        pairs = [(figure(n, result.value(n), result.weka_version), str(places[n][result.name] or "?")) for n in names]
        cells = [cell for pair in pairs for cell in pair] + [_cost_interval(result)] * ("mcm" in names)
        cells += ["?" if result.volume is None else figure("auc", result.volume)] * has_volume
        rows.append([result.name, *(["failed"] + [""] * (len(cells) - 1) if result.error else cells)])
    rank_columns = range(2, 2 * len(names) + 1, 2)
    best = frozenset((line, column) for line, row in enumerate(rows) for column in rank_columns if row[column] == "1")
    return Table(caption_of(comparison), titles, rows, best=best)


def significance_table(analysis: Analysis) -> Table:
    """Learners by data sets, with the Experimenter's marks."""

    def cell(dataset: str, learner: str) -> str:
        if not analysis.samples.get((dataset, learner)):
            return "failed" if (dataset, learner) in analysis.samples else ""
        mean = analysis.mean(dataset, learner)
        text = fixed(100 * mean, 2) if analysis.measure == "accuracy" else figure(analysis.measure, mean)
        return text + MARKS.get(analysis.outcome(dataset, learner) or "", "")

    friedman = analysis.friedman
    ranks = dict(zip(analysis.ranked, friedman.mean_ranks, strict=True)) if friedman else {}
    rows = []
    for learner in analysis.learners:
        record = "/".join(map(str, analysis.record(learner))) if any(analysis.record(learner)) else "?"
        record = "base" if learner == analysis.learners[0] else record
        rank = [fixed(ranks[learner], 2) if learner in ranks else "?"] * bool(ranks)
        rows.append([learner, *(cell(dataset, learner) for dataset in analysis.datasets), record, *rank])
    caption = (
        f"{title_of(analysis.measure)}, mean over the folds ({analysis.title}). v is significantly better than "
        f"{analysis.learners[0]} and * worse, by the corrected resampled t-test at {LEVEL:g}."
    )
    return Table(caption, ["Learner", *analysis.datasets, "Wins/ties/losses", *["Mean rank"] * bool(ranks)], rows)


TABLE_FORMATS = {"csv": Table.to_csv, "tex": Table.to_latex}
"""The files that each table is written as, by their endings."""
