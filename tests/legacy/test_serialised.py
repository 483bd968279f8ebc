import random
import struct
import sys

import pytest

from wekabridge import DataError, WekabridgeError, WekaClassifier, load_model, read_arff
from wekabridge.legacy.excerpts import Excerpts
from wekabridge.legacy.saved_model import read_saved_model
from wekabridge.legacy.serialised import MAX_DEPTH, read_objects
from wekabridge.utils.files import JAVA_OBJECT

from support.helpers import LOANS, python, written
from support.weka_command import run_weka

AWKWARD = f"""@relation 'gr\u00f6\u00dfe \U0001f600'
@attribute 'a b' {{'\u00e9',{"long" * 100}}}
@attribute when date 'yyyy-MM-dd'
@attribute note string
@attribute c {{p,q}}
@data
'\u00e9',2020-01-02,x,p
'\u00e9',2020-01-03,y,q
"""


@pytest.mark.parametrize("release", ["3.6.14", "3.7.13", "3.9.7"])
def test_a_header_is_read_as_weka_saved_it(release, tmp_path):
    path, model = written(tmp_path / "d.arff", AWKWARD), tmp_path / "m.model"
    flags = ("-Dfile.encoding=UTF-8",)
    run_weka("weka.classifiers.rules.ZeroR", "-t", path, "-no-cv", "-d", model, release=release, flags=flags)
    assert read_saved_model(model.read_bytes()).header == read_arff(path).header


def array_of(name, length):
    described = b"\x72" + struct.pack(">H", len(name)) + name + bytes(8) + b"\x02\x00\x00\x78\x70"
    return JAVA_OBJECT + b"\x75" + described + struct.pack(">I", length)


@pytest.mark.parametrize("name", [b"[D", b"[Ljava.lang.Object;"])
def test_an_array_longer_than_its_file(name):
    with pytest.raises(DataError, match="cut off"):
        read_objects(array_of(name, 2**31 - 1), 1)


def test_nesting_past_the_limit():
    inner = b"\x75\x71\x00\x7e\x00\x00\x00\x00\x00\x01"
    with pytest.raises(DataError, match="limit"):
        read_objects(array_of(b"[Ljava.lang.Object;", 1) + inner * (MAX_DEPTH + 5) + b"\x70", 1)


def test_nesting_up_to_the_limit_needs_no_higher_recursion_limit(monkeypatch):
    """A chain of objects of a class A, whose one field is named a."""
    monkeypatch.delattr(sys, "setrecursionlimit")
    described = b"\x72\x00\x01A" + bytes(8) + b"\x02\x00\x01L\x00\x01a\x74\x00\x03LA;\x78\x70"
    content = JAVA_OBJECT + b"\x73" + described + b"\x73\x71\x00\x7e\x00\x00" * (MAX_DEPTH - 1) + b"\x70"
    (item,), depth = read_objects(content, 1), 0
    while item is not None:
        item, depth = item.a, depth + 1
    assert depth == MAX_DEPTH
    excerpts = Excerpts(content, 1)
    assert excerpts.stream_of(excerpts.objects[0]) == content


@pytest.mark.parametrize("count", [150, 5000])
def test_ancestors_past_the_limit(count):
    described = b"\x72\x00\x01A" + bytes(8) + b"\x02\x00\x00\x78"
    with pytest.raises(DataError, match="100 ancestors"):
        read_objects(JAVA_OBJECT + b"\x73" + described * count + b"\x70", 1)


def test_a_damaged_model_gives_only_our_errors(tmp_path):
    data, draw = read_arff(LOANS), random.Random(1)
    content, rows = WekaClassifier("J48 -M 30").fit(data.X, data.y).model_.content, data.X[:20]
    refused = 0
    for _ in range(300):
        damaged = bytearray(content[: draw.choice([None, None, draw.randrange(5, len(content))])])
        for _ in range(draw.randint(1, 3)):
            damaged[draw.randrange(4, len(damaged))] = draw.randrange(256)
        try:
            load_model(written(tmp_path / "m.model", bytes(damaged)), engine="python").predict(rows)
        except WekabridgeError:
            refused += 1
    assert refused > 100


def test_predicting_loads_no_heavy_library(tmp_path):
    data = read_arff(LOANS)
    real = WekaClassifier("J48").fit(data.X, data.y)
    real.save(tmp_path / "m.model")
    real.save(tmp_path / "m.json")
    code = (
        "import sys; from wekabridge import load_model, read_arff\n"
        "for path in sys.argv[2:]: print(*load_model(path).predict(read_arff(sys.argv[1]).X))\n"
        "print({'sklearn', 'numba', 'jpype'} & set(sys.modules))"
    )
    done = python("-c", code, LOANS, tmp_path / "m.model", tmp_path / "m.json", WEKABRIDGE_JAVA_HOME="nowhere")
    assert done.out.splitlines() == [" ".join(real.predict(data.X))] * 2 + ["set()"], done.err
