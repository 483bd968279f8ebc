import re

import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekabridge import DataError, WekaClassifier, compare, extract_rules, read_arff
from wekabridge.models.trees.error_estimate import pessimistic_errors, z_of

from support.helpers import BUFFER, KILNS, LOANS, RANKS, STUDENTS, cli, written


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "SimpleCart", "RandomTree", "NBTree", "Id3"])
def test_rules_predict_as_weka_on_complete_rows(scheme):
    data = read_arff(KILNS if scheme == "Id3" else LOANS)
    rules, X = extract_rules(data, f"weka:{scheme}").rules, data.X.dropna()
    assert (rules.predict(X) == WekaClassifier(scheme).fit(data.X, data.y).predict(X)).all()
    assert rules.to_frame()["coverage"].sum() == pytest.approx(len(data))
    for rule in rules.rules:
        assert len({(condition.attribute, condition.operator) for condition in rule.conditions}) == len(rule.conditions)
    assert ("naive Bayes model decides" in rules.to_text()) == (scheme == "NBTree")


def test_merged_conditions_by_hand(tmp_path):
    rows = "".join(f"{x},{'abc'[x // 10]}\n" for x in range(30))
    path = written(tmp_path / "d.arff", f"@relation r\n@attribute x real\n@attribute c {{a,b,c}}\n@data\n{rows}")
    for learner, (low, high) in {"native:J48": (9, 19), "sklearn:J48": (9.5, 19.5)}.items():
        assert extract_rules(path, learner).rules.to_text().splitlines() == [
            f"1. IF x <= {low} THEN a (covers 10, confidence 100.0%)",
            f"2. IF x > {low} and x <= {high} THEN b (covers 10, confidence 100.0%)",
            f"3. IF x > {high} THEN c (covers 10, confidence 100.0%)",
        ]


def test_pessimistic_errors_are_quinlans():
    """C4.5's book has U(0,6) = 0.206, U(0,9) = 0.143 and U(0,1) = 0.750."""
    assert [round(pessimistic_errors(n, 0.0, 0.25, z_of(0.25)) / n, 3) for n in (6.0, 9.0, 1.0)] == [0.206, 0.143, 0.75]


def test_simplifying_finds_a_disjunction(tmp_path):
    rows = [f"{n:04b}" for n in range(16)] * 8
    text = "".join(f"@attribute {name} {{0,1}}\n" for name in "abcdy")
    text += "@data\n" + "".join(f"{','.join(row)},{int('11' in (row[:2], row[2:]))}\n" for row in rows)
    found = extract_rules(written(tmp_path / "d.arff", f"@relation r\n{text}"), "weka:J48", simplify=True)
    frame = found.rules.to_frame()
    positive = {frozenset(rule.split(" and ")) for rule in frame["if"][frame["class"] == "1"]}
    assert positive <= {frozenset(["a = 1", "b = 1"]), frozenset(["c = 1", "d = 1"])}
    assert len(frame) < 7
    assert found.simplification.scores["accuracy"].tolist() == [1, 1]


def test_the_best_tree_is_chosen_and_simplified_in_each_fold():
    arguments = "--measure", "mcm", "--ranks", RANKS, "--folds", 3, "--simplify"
    document = cli("rules", STUDENTS, *arguments, "--json").json
    assert document["learner"] == min(document["choice"]["results"], key=lambda result: result["mcm"])["learner"]
    tree, rules = document["simplification"]["results"]
    assert tree["correct"] == compare(STUDENTS, document["learner"], folds=3).scores["correct"].item()
    assert rules["accuracy"] > 0.55
    assert "The best tree by MCM is" in cli("rules", STUDENTS, *arguments).out


def test_id3_on_its_bins():
    from wekabridge.jvm.release import find_release
    from wekabridge.learners.lookup import prepared_id3

    found = extract_rules(LOANS, prepared_id3(read_arff(LOANS), find_release()), simplify=True, folds=2)
    assert "debt_ratio = '(" in found.rules.to_text()
    assert not found.simplification.failed


def test_rules_after_a_filter():
    assert "income" not in cli("rules", LOANS, "-m", "weka:J48", "--filter", "Remove -R 1").out


def test_rules_of_a_saved_output():
    document = cli("rules", "--model", BUFFER, "--json").json
    assert document["rounded"]
    assert len(document["rules"]) == int(re.search(r"Number of Leaves\D+(\d+)", BUFFER.read_text())[1])


def test_what_is_no_tree():
    cli("rules", LOANS, "-m", "weka:NaiveBayes").refused("grows no single tree")
    cli("rules", LOANS, "-m", "sklearn:NBTree").refused("not a fitted decision tree")
    cli("rules").refused("--model")


def test_a_threshold_on_scaled_values_is_marked():
    frame = read_arff(LOANS).frame[["debt_ratio", "outcome"]]
    rules = extract_rules(frame, make_pipeline(StandardScaler(), DecisionTreeClassifier(max_depth=1))).rules
    assert "debt_ratio (transformed) <=" in rules.to_text()
    with pytest.raises(DataError):
        rules.predict(frame[["debt_ratio"]])
