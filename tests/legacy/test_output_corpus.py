import csv
import math
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import auc, roc_auc_score

from wekabridge import DataError, read_arff, read_output

from support.helpers import cli, written

REFUSED = {
    "experiment-setup": "set-up",
    "cost-matrix": "cost matrix",
}
EDITED = ("fragments-several", "naivebayes-roads")


def files(corpus, *kinds):
    with (corpus / "weka_outputs/manifest.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"].startswith(kinds or "")]
    return {row["file"]: corpus / "weka_outputs" / row["file"] for row in rows}


def texts(corpus):
    return files(corpus, "explorer", "cli", "pasted", "markdown")


@pytest.mark.each_in_corpus("path", files)
def test_a_file_is_read_or_refused_for_what_it_is(corpus, path):
    done = cli("read", path)
    reason = next((reason for start, reason in REFUSED.items() if path.name.startswith(start)), None)
    if path.name.startswith("tester"):
        assert cli("read", path, "--table", 1, "--json").json["claims"]
    elif reason:
        done.refused(path.name, reason)
    else:
        assert done.code == 0
        runs = cli("read", path, "--json").json["runs"]
        assert any(run["inconsistencies"] for run in runs) == path.name.startswith(EDITED)


@pytest.mark.each_in_corpus("path", texts)
def test_the_scores_are_the_printed_ones(corpus, path):
    text, results = path.read_text(encoding="latin-1"), read_output(path)
    lines = {"total": "Total Number of Instances", "mae": "Mean absolute error", "kappa": "Kappa statistic"}
    lines["correct"] = "(?<!In)Correctly Classified Instances?"
    for name in ["total", "mae"] if path.name.startswith(EDITED) else lines:
        printed = [float(value) for value in re.findall(rf"{lines[name]}\s+(-?[\d.]+)", text)]
        ours = [r.scores.pooled[name] for r in results if r.scores.pooled["total"] or name == "total"]
        assert ours == pytest.approx(printed, abs=0.000051), name
    cells = [
        int(cell) for row in re.findall(r"^([\d &]+)[|&] +[a-z]+ = ", text, re.M) for cell in re.findall(r"\d+", row)
    ]
    assert cells == [cell for r in results if r.scores.confusion for cell in r.scores.confusion.counts.ravel()]


@pytest.mark.each_in_corpus("path", texts)
def test_a_cut_file_never_gives_a_wrong_figure(corpus, path, tmp_path):
    lines, whole = path.read_bytes().splitlines(keepends=True), read_output(path)
    for count in sorted({*range(0, len(lines), 1 + len(lines) // 60), *range(max(len(lines) - 35, 0), len(lines))}):
        try:
            results = read_output(written(tmp_path / "cut.txt", b"".join(lines[:count])))
        except DataError:
            continue
        for cut, full in zip(results, whole, strict=False):
            known = {name: value for name, value in cut.scores.pooled.items() if not math.isnan(value)}
            if not path.name.startswith(EDITED):
                assert known == pytest.approx({name: full.scores.pooled[name] for name in known}, abs=0.00051), count
            is_whole = known.keys() == {name for name, value in full.scores.pooled.items() if not math.isnan(value)}
            assert cut.partial or is_whole, count


def test_a_two_class_listing(corpus):
    path = corpus / "weka_outputs/predictions-j48-vote.csv"
    rows, (result,) = pd.read_csv(path), read_output(path)
    first = np.where(rows["predicted"] == "1:democrat", rows["prediction"], (1 - rows["prediction"]).round(3))
    assert result.scores.pooled["correct"] == rows["error"].isna().sum()
    assert result.scores.pooled["auc"] == pytest.approx(roc_auc_score(rows["actual"] == "1:democrat", first))


@pytest.mark.each_in_corpus("path", lambda corpus: files(corpus, "threshold"))
def test_a_threshold_curve(corpus, path, tmp_path):
    frame = read_arff(path).frame
    area = auc(frame["False Positive Rate"], frame["True Positive Rate"])
    assert read_output(path)[0].scores.pooled["auc"] == pytest.approx(area, abs=1e-5)
    with pytest.raises(DataError, match="whole"):
        read_output(written(tmp_path / "cut", b"".join(path.read_bytes().splitlines(keepends=True)[:-3])))


@pytest.mark.each_in_corpus("path", lambda corpus: files(corpus, "experimenter-results"))
def test_an_experiment(corpus, path, tmp_path):
    frame = pd.read_csv(path, quotechar="'") if path.suffix == ".csv" else read_arff(path).frame
    groups = frame.groupby(["Key_Dataset", "Key_Scheme", "Key_Scheme_options"], sort=False, observed=True)
    results = read_output(path)
    assert [100 * r.scores.fold_mean("accuracy") for r in results] == pytest.approx(
        list(groups["Percent_correct"].mean())
    )
    assert not any(result.partial for result in results)
    cut = written(tmp_path / "cut", b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    assert read_output(cut)[-1].partial


def test_saved_predictions_without_true_classes_have_no_scores(corpus):
    (run,) = cli("read", corpus / "weka_outputs/saved-predictions-basketball.arff", "--json").json["runs"]
    assert (run["labels"], run["total"], run["accuracy"]) == (["W", "L"], 0, None)
