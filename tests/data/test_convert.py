import arff
import numpy as np
import pytest
from hypothesis import given, settings
from openpyxl import load_workbook

from wekabridge import DataError, Dataset, read_arff, read_data, write_data
from wekabridge.data.writing import changed_values

from support.datasets import datasets, described, plain_texts
from support.helpers import LOANS, cli, written

FORMULAS = "@relation r\n@attribute =name {=1+1,@x,-1,'+a(1)'}\n@attribute v real\n@data\n=1+1,-1,{2}\n@x,2\n-1,3\n"


@given(datasets())
@settings(max_examples=150)
def test_parquet_loses_nothing(tmp_path, data):
    assert write_data(data, tmp_path / "d.parquet", overwrite=True) == []
    back = read_data(tmp_path / "d.parquet")
    assert described(back, signed_zero=True) == described(data, signed_zero=True)
    assert np.array_equal(back.sparse_rows, data.sparse_rows)


@pytest.mark.parametrize("name", ["d.xlsx", "d.csv", "d.tsv"])
@given(datasets())
def test_a_table_keeps_every_cell_or_is_refused(tmp_path, name, data):
    (tmp_path / name).unlink(missing_ok=True)
    try:
        write_data(data, tmp_path / name)
    except DataError:
        assert not list(tmp_path.iterdir())
    else:
        texts = [a.name for a in data.attributes if a.kind != "numeric" and name != "d.xlsx"]
        assert changed_values(data, read_data(tmp_path / name, nominal=texts)) == []


@given(datasets(plain_texts).filter(lambda data: data.frame.notna().any(axis=1).all()))
def test_xlsx_keeps_the_header_too(tmp_path, data):
    assert write_data(data, tmp_path / "d.xlsx", overwrite=True) == []
    assert described(read_data(tmp_path / "d.xlsx")) == described(data)


def test_formulas_stay_text_and_weights_get_a_column(tmp_path):
    source = written(tmp_path / "f.arff", FORMULAS)
    assert cli("convert", source, tmp_path / "f.xlsx").code == 0
    assert {cell.data_type for cell in load_workbook(tmp_path / "f.xlsx").active["B"]} == {"s"}
    assert "unused labels of =name" in cli("convert", source, tmp_path / "f.csv").out
    assert (tmp_path / "f.csv").read_text() == '_row_weight,"\'=name",v\n2,"\'=1+1",-1\n1,"\'@x",2\n1,-1,3\n'
    back = read_data(tmp_path / "f.csv", nominal="=name")
    assert (back.frame["=name"].tolist(), back.weights.tolist()) == (["=1+1", "@x", "-1"], [2, 1, 1])


def test_an_existing_file_is_replaced_only_on_request(tmp_path):
    target = written(tmp_path / "out.csv", "mine")
    cli("convert", LOANS, target).refused("--overwrite")
    assert target.read_text() == "mine"
    assert cli("convert", LOANS, target, "--overwrite").code == 0
    assert changed_values(read_arff(LOANS), read_data(target)) == []


@pytest.mark.parametrize("encode_nominal", [False, True])
def test_liac_arffs_dictionary(encode_nominal):
    ours = read_arff(LOANS)
    assert ours.to_liac()["data"] == arff.loads(LOANS.read_text())["data"]
    assert described(Dataset.from_liac(arff.loads(LOANS.read_text(), encode_nominal))) == described(ours)


@pytest.mark.parametrize("form", [arff.LOD, arff.COO])
def test_liac_arffs_sparse_forms(form, tmp_path):
    text = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n{0 2}\n{1 b}\n"
    data = Dataset.from_liac(arff.loads(text, return_type=form))
    assert described(data)[2] == [["2.0", "0.0"], ["a", "b"]]
    assert data.to_liac()["data"] == [{0: 2}, {1: "b"}]


def test_check_tells_how_liac_arff_differs(tmp_path):
    assert "the same" in cli("convert", LOANS, "--check").out
    done = cli("convert", written(tmp_path / "i.arff", "@relation r\n@attribute n integer\n@data\n1\n2.5\n"), "--check")
    assert done.code == 1
    assert "'2.5' in row 2 of 'n' is read as '2'" in done.out
    assert "refuses" in cli("convert", written(tmp_path / "w.arff", FORMULAS), "--check").out
