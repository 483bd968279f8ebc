"""Saved trees and rule lists, on synthetic data, against the WEKA that trained them."""

import json
import struct
from functools import cache

import numpy as np
import pandas as pd
import pytest

from wekabridge import extract_rules, load_model, read_data
from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.algorithms.registry import model_of
from wekabridge.errors import DataError, UsageError
from wekabridge.legacy.packed_trees import PackedTree
from wekabridge.legacy.serialised import Stream, read_objects
from wekabridge.models.condition import Condition
from wekabridge.models.first_match import FirstMatch
from wekabridge.trees import Tree

from support.saved_models import case_of, difference

CLASSES = ["J48 -B -A", "RandomTree -U -N 3", "REPTree", "DecisionStump", "LMT -I 1", "LMT -I 1 -R"]
CLASSES += ["ZeroR", "OneR", "JRip", "PART", "PART -B", "DecisionTable"]
NUMBERS = ["RandomTree", "RandomTree -U -N 3", "REPTree", "DecisionStump", "M5P", "M5P -R", "ZeroR", "DecisionTable"]
SCHEMES = [*((scheme, "grade") for scheme in CLASSES), *((scheme, "mark") for scheme in NUMBERS)]


@cache
def synthetic(target):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(240, 2)).round(2), columns=["x", "z"])
    frame["colour"] = pd.Categorical(random.choice(["red", "green", "blue"], 240), ["red", "unseen", "green", "blue"])
    mark = 2 * frame["x"].abs() + frame["z"] + 2 * (frame["colour"] == "red") + random.normal(size=240) / 3
    frame = frame.mask(random.random(frame.shape) < 0.05)
    grade = pd.cut(mark, [-99, 1.5, 3, 98, 99], labels=["low", "middle", "high", "empty"])
    return read_data(frame.assign(**{target: mark if target == "mark" else grade}))


@cache
def case(scheme, target="grade", release="3.9.7"):
    return case_of(synthetic(target).encode(), scheme, release)


@pytest.mark.parametrize(("scheme", "target"), SCHEMES)
def test_a_saved_model_and_its_json_give_wekas_answers(scheme, target, tmp_path):
    found = case(scheme, target)
    model = found.model.without_java()
    model.save(tmp_path / "model.json")
    for each in (model, load_model(tmp_path / "model.json")):
        assert not difference(each.distributions(found.rows), found.answers)


@pytest.mark.parametrize("scheme", ["RandomTree -U -N 3", "LMT -I 1 -B", "JRip", "PART", "DecisionTable"])
def test_weka_3_6_lays_its_fields_out_differently(scheme):
    found = case(scheme, release="3.6.14")
    assert not difference(found.model.without_java().distributions(found.rows), found.answers)


@pytest.mark.parametrize("scheme", ["RandomTree", "REPTree", "DecisionStump", "OneR"])
def test_with_only_a_class_weka_falls_back_on_zero_r(scheme):
    found = case_of(synthetic("grade").encode().select([]), scheme, "3.9.7")
    model = found.model.without_java()
    assert model.kind == "ZeroR"
    assert not difference(model.distributions(found.rows), found.answers)


@pytest.mark.parametrize(("scheme", "target"), SCHEMES)
def test_the_records_of_rules_are_enough_to_predict_complete_rows(scheme, target):
    model, rows = case(scheme, target).model.without_java(), synthetic(target).X.dropna()
    rules = model.to_rules()
    records = rules.to_records()
    assert len(rules.to_frame()) == len(records) == rules.to_text().count(" THEN ")
    for row, expected in zip(rows.to_dict("records"), model.predict(rows), strict=True):
        record = next((r for r in records if all(_meets(row, c) for c in r["conditions"])), None)
        if record is None:
            assert rules.otherwise == expected
        elif "formulas" in record:
            scores = {
                formula["for"]: formula["intercept"] + sum(w * _cell(row, n) for n, w in formula["weights"].items())
                for formula in record["formulas"]
            }
            assert (max(scores, key=scores.get) if model.labels else pytest.approx(scores["mark"])) == expected
        else:
            assert record.get("value", record["class"]) == pytest.approx(expected, nan_ok=True)


def _cell(row, name):
    """An indicator is named for its attribute and its labels."""
    attribute, _, labels = name.partition("=")
    return float(row[attribute] in labels.split(",")) if labels else row[name]


def _meets(row, condition):
    cell, operator, value = _cell(row, condition["attribute"]), condition["operator"], condition["value"]
    if operator in ("in", "missing"):
        return cell in (value or ())
    return {"<": cell < value, "<=": cell <= value, ">": cell > value, ">=": cell >= value}[operator]


def test_a_stump_shows_its_branch_for_a_missing_value(tmp_path):
    stump = case("DecisionStump", "mark").model.without_java()
    for text in (stump.to_text(), stump.to_dot(), stump.to_rules().to_text()):
        assert text.count("is missing") == 1
    stump.save(tmp_path / "stump.json")
    assert json.loads((tmp_path / "stump.json").read_text())["format"] == "wekabridge-model"
    assert Tree.load(tmp_path / "stump.json").to_text() == stump.to_text()


@pytest.mark.parametrize("scheme", ["LMT -I 1 -B", "DecisionTable -I"])
def test_a_setting_that_is_not_modelled_is_refused(scheme):
    with pytest.raises(NotModelled, match="only in Java"):
        case(scheme).model.without_java()


@pytest.mark.parametrize("scheme", ["ZeroR", "OneR", "JRip", "PART", "DecisionTable", "REPTree", "DecisionStump"])
def test_a_file_with_no_header_takes_its_own_data_and_no_other(scheme, tmp_path):
    found, data, path = case(scheme), synthetic("grade"), tmp_path / "bare.model"
    stream = Stream(found.model.content)
    stream.read(0)
    path.write_bytes(stream.content[: stream.at])
    assert not difference(load_model(path, data=data).distributions(found.rows), found.answers)
    with pytest.raises(DataError, match=r"own data|trained on"):
        load_model(path, data=synthetic("mark"))


@pytest.mark.parametrize("target", ["grade", "mark"])
def test_a_forest_is_read_as_arrays_and_as_objects_alike(target):
    found = case("RandomForest -I 4", target)
    packed, plain = read_objects(found.model.content, 1)[0], Stream(found.model.content).read(0)
    assert [isinstance(tree.m_Tree, PackedTree) for tree in packed.m_Classifiers] == [False, True, True, True]
    models = [model_of(forest, found.model.header) for forest in (packed, plain)]
    for ours, theirs in zip(*(model.members for model in models), strict=True):
        for name in ("nodes", "counts", "probabilities"):
            assert getattr(ours, name).tobytes() == getattr(theirs, name).tobytes()
    assert not difference(models[0].distributions(found.rows), found.answers)


def test_backfitted_trees_whose_leaves_keep_their_children():
    found = case("Bagging -W weka.classifiers.trees.RandomTree -- -N 9", "grade")
    assert not difference(found.model.without_java().distributions(found.rows), found.answers)


def test_a_number_that_looks_like_a_node_of_a_forest_stays_a_number():
    found = case("RandomForest -I 4", "grade")
    content, last = found.model.content, read_objects(found.model.content, 1)[0].m_Classifiers[-1].m_Tree
    threshold = content.rindex(struct.pack(">id", last.numbers("m_Attribute")[0], last.numbers("m_SplitPoint")[0])) + 4
    mark = content[threshold - 10 : threshold - 4]
    forest = read_objects(content[:threshold] + mark + bytes(2) + content[threshold + 8 :], 1)[0]
    tree = model_of(forest, found.model.header).members[-1]
    assert struct.pack(">d", tree.nodes["threshold"][0]) == mark + bytes(2)
    assert tree.nodes["branches"].tolist() == last.branches.tolist()


def test_rules_grows_a_rule_list_but_does_not_simplify_it():
    assert extract_rules(synthetic("grade"), "weka:JRip").rules.to_records()[-1]["if"] == "always"
    assert "mark = " in extract_rules(synthetic("mark"), "weka:M5P").rules.to_text()
    with pytest.raises(UsageError, match="cannot be simplified"):
        extract_rules(synthetic("grade"), "weka:JRip", simplify=True)


def test_the_first_match_is_that_of_trying_each_rule():
    random = np.random.default_rng(1)

    def condition():
        attribute, value = int(random.integers(4)), int(random.integers(12))
        operator = random.choice(["<", "<=", ">", ">=", "missing", *["in"] * 20])
        value = {"in": (value,), "missing": None}.get(operator, value)
        return Condition(attribute, operator, value, float(operator == "missing"))

    rules = [[condition() for _ in range(5)] for _ in range(2500)]
    values = random.choice([*range(12), 2.5, np.nan, np.inf, -np.inf], (500, 4))
    meets = np.array([np.all([c.holds(values) for c in rule], axis=0) for rule in rules])
    expected = np.where(meets.any(axis=0), meets.argmax(axis=0), -1)
    assert expected.min() == -1
    assert expected.max() > 2048
    assert FirstMatch(rules, 0.0).positions(values).tolist() == expected.tolist()
