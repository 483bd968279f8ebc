import json

import pandas as pd
import pytest

from wekabridge import DataError, read_arff
from wekabridge.data.header import DEFAULT_DATE_PATTERN

from support.datasets import described
from support.helpers import ask_weka


def cases(corpus):
    return {path.stem: path for path in sorted((corpus / "arff_cases").glob("*.arff"))}


def real_files(corpus):
    return {f"{path.parent.name}/{path.name}": path for path in sorted((corpus / "datasets").rglob("*.arff"))}


def declaration(attribute):
    extras = {"labels": list(attribute.labels)} if attribute.kind == "nominal" else {}
    extras |= {"format": attribute.date_pattern} if attribute.kind == "date" else {}
    extras |= {"weight": attribute.weight} if attribute.weight != 1 else {}
    extras |= {"attributes": list(map(declaration, attribute.children))} if attribute.children else {}
    return {"name": attribute.name, "type": attribute.kind, **extras}


def cell(value):
    if isinstance(value, pd.DataFrame):
        return [list(map(cell, row)) for row in value.itertuples(index=False)]
    if isinstance(value, pd.Timestamp):
        return value.isoformat(timespec="milliseconds").removesuffix(".000")
    return None if pd.isna(value) else {float("inf"): "Infinity", float("-inf"): "-Infinity"}.get(value, value)


def as_json(data):
    attributes = list(map(declaration, data.attributes))
    return {
        "relation": data.relation,
        "attributes": attributes,
        "rows": cell(data.frame),
        "weights": list(data.weights),
    }


def with_patterns(want):
    for attribute in want["attributes"]:
        if attribute["type"] == "date":
            attribute.setdefault("format", DEFAULT_DATE_PATTERN)
    return want


@pytest.mark.each_in_corpus("path", cases)
def test_case(corpus, path):
    case = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    if case["want"] != "refuse":
        assert as_json(read_arff(path)) == with_patterns(case["want"])
    else:
        with pytest.raises(DataError, match=rf"{path.name}, line \d+: "):
            read_arff(path)
    if "rows" in case.get("weka", {}) and "latin1" not in path.name:
        assert as_json(read_arff(path, like_weka=True)) == case["weka"]


@pytest.mark.each_in_corpus("path", real_files)
def test_a_real_file_equals_wekas_loader(corpus, path):
    if path.stem in ("chscase_rock", "chscase_foot"):
        with pytest.raises(DataError, match=r"line \d+: .*values"):
            read_arff(path)
    if path.stem != "chscase_rock":
        assert described(read_arff(path, like_weka=path.stem == "chscase_foot")) == ask_weka("loaded", path)
