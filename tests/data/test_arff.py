import gzip
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wekabridge import DataError, WekabridgeError, compare, read_arff, read_data, write_arff
from wekabridge.data.arff import reader
from wekabridge.data.arff.fast import FastReader
from wekabridge.data.arff.header import MAX_ATTRIBUTES, MAX_NESTING
from wekabridge.data.arff.tokens import MAX_LINE_BYTES
from wekabridge.utils import files

from support.datasets import datasets, described
from support.helpers import ask_weka, written

HEADER = "@relation r\n@attribute x numeric\n@attribute n {a,'b c','d,e',NA,'?'}\n@attribute s string\n@data\n"


@given(datasets(), st.sampled_from(["d.arff", "d.arff.gz"]))
@settings(max_examples=150)
def test_any_dataset_survives_writing_and_reading(tmp_path, data, name):
    write_arff(data, tmp_path / name, overwrite=True)
    back = read_arff(tmp_path / name)
    assert described(back, signed_zero=True) == described(data, signed_zero=True)
    assert np.array_equal(back.sparse_rows, data.sparse_rows)


@given(datasets())
@settings(max_examples=150)
def test_weka_reads_what_we_write(tmp_path, data):
    write_arff(data, tmp_path / "d.arff", overwrite=True)
    assert ask_weka("loaded", tmp_path / "d.arff") == described(data)


def outcome(content):
    try:
        return described(reader._parsed(content, like_weka=False)[0], signed_zero=True)
    except DataError as error:
        return str(error)


fields = [
    st.sampled_from(["1", "-0", " 2.5", "1e3 ", "?", " ?", ".5", "+1"] * 4 + ["nan", "1d", "0x1p3", "", "'1'", "1 2"]),
    st.sampled_from(["a", " a", "'b c'", '"b c"', "'d,e'", "NA", "'?'", "?"] * 4 + ["b c", "a%", "", "{", "'a"]),
    st.sampled_from(["t", "'u v'", "?", "'\\''", "w % note"] * 4 + ["'x,y'", "t,{2}", "t {2}", "t,", "'%'", "'d,e'"]),
]
lines = st.tuples(*fields).map(",".join) | st.sampled_from(["", "% a, b", "  ", "{0 1}"])


@given(st.lists(lines, max_size=6), st.sampled_from([8, 2**21]))
@settings(max_examples=500)
def test_the_fast_and_the_general_path_agree(rows, block):
    content = (HEADER + "\n".join(rows)).encode()
    with mock.patch.object(reader, "_BLOCK_BYTES", block):
        fast = outcome(content)
    with mock.patch.object(FastReader, "split", return_value=None):
        assert outcome(content) == fast


def test_a_sparse_file_stays_sparse_and_can_be_compared(tmp_path):
    header = "".join(f"@attribute w{i} numeric\n" for i in range(500))
    rows = "".join(f"{{{i % 2} 1,{2 + i} 3,500 {'ab'[i % 2]}}}\n" for i in range(200))
    path = written(tmp_path / "s.arff", f"@relation r\n{header}@attribute c {{a,b}}\n@data\n{rows}")
    assert read_arff(path).frame.memory_usage().sum() < 200 * 500
    assert compare(path, ["weka:J48", "sklearn:J48"], folds=2).scores["correct"].tolist() == [200, 200]


@pytest.mark.parametrize("what", ["line", "attributes", "nesting"])
def test_input_past_a_limit_is_refused(what, tmp_path):
    text = {
        "line": lambda: HEADER + "1," * (MAX_LINE_BYTES // 2 + 1),
        "attributes": lambda: "@relation r\n" + "".join(f"@attribute {i} real\n" for i in range(MAX_ATTRIBUTES + 1)),
        "nesting": lambda: "@relation r\n" + "@attribute b relational\n" * (MAX_NESTING + 1),
    }[what]()
    with pytest.raises(DataError, match=r"line \d+: .*limit"):
        read_arff(written(tmp_path / "big.arff", text))


def test_a_file_that_unpacks_too_far_is_refused(tmp_path):
    path = written(tmp_path / "big.arff.gz", gzip.compress(bytes(2**24)) * (files.MAX_UNPACKED_BYTES // 2**24 + 1))
    with pytest.raises(DataError, match="limit"):
        read_arff(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = written(tmp_path / "d.arff", "old")
    frame = pd.DataFrame({"t": pd.to_datetime(["2020-01-01 00:00:00.000001"])})
    with pytest.raises(WekabridgeError, match="exists"):
        write_arff(frame, path)
    with pytest.raises(DataError, match="cannot hold"):
        write_arff(frame, path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("rows", ["@DATA 4,a,up\n5,NA,down\n", "@data {0 4}\n{1 NA,2 down}\n", "@data {0 4}\n"])
def test_a_row_on_the_data_line_and_omitted_strings_as_in_weka(rows, tmp_path):
    path = written(tmp_path / "d.arff", HEADER.removesuffix("@data\n") + rows)
    assert read_arff(path).frame["x"][0] == 4
    if "down" in rows:
        assert described(read_arff(path, like_weka=True)) == ask_weka("loaded", path)
    else:
        assert read_arff(path, like_weka=True).y.isna().all()


def test_keels_header(tmp_path):
    header = "@relation k\n@attribute kind{p,q}\n@attribute w real[0.5,9.0]\n@inputs w\n@outputs Kind\n@data\n"
    data = read_data(written(tmp_path / "k.dat", header + "p, 0.5\nq, <null>\n"))
    assert (data.class_name, described(data)[2]) == ("kind", [["p", "q"], ["0.5", None]])
