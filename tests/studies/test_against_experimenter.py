import re

import numpy as np
import pytest

from wekabridge import compare, read_arff, run_study
from wekabridge.learners.selection import METHODS

from support.experimenter import save_experiment
from support.helpers import KILNS, LOANS, STUDENTS, cli, random_arff, study_file, written
from support.weka_command import run_weka

SCHEMES = ["J48", "NaiveBayes", "OneR"]
COLUMNS = {"correct": "Number_correct", "kappa": "Kappa_statistic", "rae": "Relative_absolute_error"}
COLUMNS["weka_auc"] = "Weighted_avg_area_under_ROC"


def marks_in(table):
    """The means and marks in a table of WEKA's tester, by data set."""
    rows = re.findall(r"^\S+ *\(\d+\)(.*\|.*)$", table, re.M)
    return [re.findall(r"(\d+\.\d\d)(?: ([v*]))?", row) for row in rows if re.search(r"\d\.\d\d", row)]


def our_marks(document):
    marks, rows = {"win": "v", "loss": "*"}, {}
    for cell in document["statistics"][0]["cells"]:
        rows.setdefault(cell["data"], []).append((f"{100 * cell['mean']:.2f}", marks.get(cell["outcome"], "")))
    return list(rows.values())


@pytest.mark.parametrize("split", [None, 66.0])
def test_a_converted_experiment_equals_the_experimenter_and_its_tester(split, tmp_path):
    run_weka(*save_experiment(tmp_path / "e.xml", SCHEMES, [LOANS, STUDENTS, KILNS], split=split))
    data = [word for path in (LOANS, STUDENTS, KILNS) for word in ("--data", path)]
    for source in ("e.xml", "e.arff"):
        assert cli("convert", tmp_path / source, tmp_path / f"{source}.toml", *data).code == 0
    assert (tmp_path / "e.xml.toml").read_text().replace("66.0", "66") == (tmp_path / "e.arff.toml").read_text()

    saved = read_arff(tmp_path / "e.arff").frame
    for comparison in run_study(tmp_path / "e.xml.toml", tmp_path / "out").comparisons:
        for scheme, result in zip(SCHEMES, comparison.results, strict=True):
            rows = saved[(saved["Key_Dataset"] == comparison.relation) & saved["Key_Scheme"].str.endswith(scheme)]
            for measure, column in COLUMNS.items():
                np.testing.assert_allclose(result.scores.by_fold[measure], rows[column], atol=1e-6)

    keys = ["-G", "3,4,5"] if split else ["-F", 3, "-G", "4,5,6"]
    column = list(saved).index("Percent_correct") + 1
    table = run_weka(
        "weka.experiment.PairedCorrectedTTester",
        "-t",
        tmp_path / "e.arff",
        "-c",
        column,
        "-b",
        1,
        "-D",
        1,
        "-R",
        2,
        *keys,
    )
    assert any(mark for row in marks_in(table) for _, mark in row)
    assert our_marks(cli("study", tmp_path / "e.xml.toml", "--out", tmp_path / "out", "--json").json) == marks_in(table)
    assert our_marks(cli("read", tmp_path / "e.arff", "--json").json) == marks_in(table)


@pytest.mark.parametrize(("split", "form"), [(66.0, ""), (75.0, "preserved"), (None, "averaged")])
def test_results_on_weights_and_unknown_classes_convert_to_the_same_mean(split, form, tmp_path):
    data = written(tmp_path / "d.arff", random_arff(2, rows=130, weights=True, unknown=0.1))
    run_weka(*save_experiment(tmp_path / "e.xml", ["J48"], [data], runs=3, split=split, form=form))
    if split and not form:
        cli("convert", tmp_path / "e.arff", tmp_path / "s.toml").refused("e.arff", "weights", "--data")
        cli("convert", tmp_path / "e.arff", tmp_path / "s.toml", "--data", KILNS).refused("no split of this data")
    cli("convert", tmp_path / "e.arff", tmp_path / "s.toml", "--data", data, "--test", data).refused("--test")
    assert cli("convert", tmp_path / "e.arff", tmp_path / "s.toml", "--data", data).code == 0
    mean = f"{read_arff(tmp_path / 'e.arff').frame['Percent_correct'].mean():.2f}"
    assert mean in cli("read", tmp_path / "e.arff").out
    study = ["study", tmp_path / "s.toml", "--out", tmp_path / "out"]
    assert our_marks(cli(*study, "--json").json) == [[(mean, "")]]
    assert form == "preserved" or mean in cli(*study).out.split()


def test_a_table_that_a_user_saved_in_2016(corpus, tmp_path):
    data = [corpus / f"datasets/weka/{name}.arff" for name in ("labor", "soybean", "vote")]
    file = study_file(tmp_path, data=data, learners=["weka:J48", "weka:NaiveBayes"], resampling={"repeats": 10})
    document = cli("study", file, "--out", tmp_path / "out", "--json").json
    assert our_marks(document) == marks_in(
        (corpus / "weka_outputs/tester-labor-soybean-vote-corrected.txt").read_text()
    )
    assert document["statistics"][0]["wins_ties_losses"] == {"weka:NaiveBayes": [1, 1, 1]}


@pytest.mark.parametrize("method", METHODS)
def test_selection_in_the_fold_equals_attribute_selected_classifier(method, tmp_path):
    unknown = 0.05 * (METHODS[method][1] != "Ranker")  # WEKA's rankers refuse those
    awkward = written(tmp_path / "d.arff", random_arff(4, rows=150, numeric=4, nominal=5, missing=0.1, unknown=unknown))
    evaluator, search = METHODS[method]
    release, search = "3.6.14" if method == "consistency" else None, search + " -N 3" * (search == "Ranker")
    learners = ["weka:J48", "weka:RandomTree"]
    keys = {
        "learners": [*learners, "native:J48"],
        "selection": {"methods": [method], **({"keep": 3} if "Ranker" in search else {})},
        "resampling": {"folds": 4},
    }
    study = run_study(study_file(tmp_path, data=[STUDENTS, awkward], **keys), tmp_path / "out", weka=release)
    wrapper = (
        f'weka:AttributeSelectedClassifier -E weka.attributeSelection.{evaluator} -S "weka.attributeSelection.{search}"'
    )
    for path, ours in zip([STUDENTS, awkward], study.comparisons, strict=True):
        theirs = compare(path, [f"{wrapper} -W {name[5:]}" for name in learners], folds=4, weka=release).results
        for result, expected in zip(ours.results, [*theirs, theirs[0]], strict=True):
            np.testing.assert_allclose(result.predictions.probabilities, expected.predictions.probabilities, atol=1e-9)
