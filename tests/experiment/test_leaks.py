import numpy as np
import pandas as pd
import pytest

from wekabridge import compare, read_arff, write_data

from support.helpers import LOANS, cli, study_file, written
from support.weka_command import run_weka


@pytest.mark.parametrize(
    ("step", "leaks"),
    [
        ("RemoveMisclassified -W weka.classifiers.bayes.NaiveBayes", True),
        ("ClusterMembership -W weka.clusterers.EM -- -N 2 -I 3", True),
        ("supervised.attribute.Discretize", True),
        ("unsupervised.instance.Resample", True),
        ("SubsetByExpression -E \"(CLASS is 'late') or (ATT1 > 40)\"", True),
        ("unsupervised.instance.Resample -no-replacement -Z 50", False),
        ("Normalize", False),
        ("Randomize", False),
        ("ClassOrder", False),
        ("RemoveDuplicates", False),
    ],
)
def test_a_filter_leaks_if_the_classes_decide_its_output(step, leaks):
    assert compare(LOANS, "weka:ZeroR", filters=[step], folds=2).leaks is leaks


def test_words_leak_only_if_they_are_chosen_by_class(tmp_path):
    random = np.random.default_rng(3)
    rows = [f"'{' '.join(f'w{n}' for n in random.integers(300, size=8))}',{'ab'[row % 2]}" for row in range(80)]
    path = written(
        tmp_path / "t.arff", "@relation t\n@attribute t string\n@attribute c {a,b}\n@data\n" + "\n".join(rows)
    )
    found = [compare(path, "weka:ZeroR", filters=[f"StringToWordVector {options}"]).leaks for options in ("", "-O")]
    assert found == [True, False]


def test_data_that_was_saved_after_a_leaking_filter(tmp_path):
    run_weka("weka.filters.supervised.attribute.Discretize", "-c", "last", "-i", LOANS, "-o", tmp_path / "d.arff")
    assert compare(tmp_path / "d.arff", "weka:ZeroR").leaks


def test_a_filter_that_is_fitted_on_the_training_set_alone_does_not_leak():
    assert not compare(LOANS, "weka:ZeroR", test=LOANS, filters=["supervised.attribute.Discretize"]).leaks


@pytest.mark.parametrize(
    "command",
    [
        ("compare", LOANS, "-m", "weka:J48"),
        ("rules", LOANS, "-m", "weka:J48"),
        ("crosscheck", LOANS, "weka:J48", "weka:J48"),
    ],
)
def test_every_command_marks_a_leak(command):
    arguments = *command, "--filter", "supervised.attribute.Discretize"
    assert "leak" in cli(*arguments).out
    assert cli(*arguments, "--json").json["leaks"]


def test_id_columns_are_named(tmp_path):
    frame = read_arff(LOANS).frame.sort_values("outcome")
    frame.insert(0, "customer", np.arange(1001, 1001 + 7 * len(frame), 7))
    frame.insert(1, "code", [f"k{number}" for number in range(len(frame))])
    assert "ID columns, with another value in each row: customer, code." in str(compare(frame, "weka:J48").remarks)
    assert "ID columns" not in str(compare(LOANS, "weka:ZeroR").remarks)


def test_a_study_names_the_rows_left_unclassified(tmp_path):
    write_data(pd.DataFrame({"pupil": [f"p{n}" for n in range(30)], "grade": ["a", "b"] * 15}), tmp_path / "d.csv")
    done = cli("study", study_file(tmp_path, data="d.csv", learners=["weka:Id3"]), "--out", tmp_path / "out")
    for text in (" ".join(done.out.split()), (tmp_path / "out/report.html").read_text()):
        assert "weka:Id3 left 30 of 30 test rows unclassified" in text
        assert "ID columns" in text
