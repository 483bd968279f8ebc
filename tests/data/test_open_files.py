import gzip
import io

import pytest

from wekabridge import DataError, read_arff, read_data, write_data

from support.datasets import described
from support.helpers import LOANS, written

TEXT = "@relation r\n@attribute größe real\n@attribute c {a,b}\n@data\n1,a\n2,b\n"


@pytest.mark.parametrize("read", [read_arff, read_data])
def test_arff_from_an_open_file(read, tmp_path):
    path = written(tmp_path / "d.arff", TEXT.encode("cp1252"))
    packed = written(tmp_path / "d.arff.gz", gzip.compress(TEXT.encode()))
    with path.open(encoding="cp1252") as text, path.open("rb") as raw, gzip.open(packed) as unpacked:
        for file in (text, raw, unpacked, io.StringIO(TEXT), io.BytesIO(packed.read_bytes())):
            assert read(file, class_name="c").frame.to_dict("list") == {"größe": [1, 2], "c": ["a", "b"]}
            assert not file.closed


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "parquet"])
def test_a_table_without_a_name(ending, tmp_path):
    path = tmp_path / f"d.{ending}"
    write_data(read_arff(LOANS).take(slice(20)), path)
    assert described(read_data(io.BytesIO(path.read_bytes())))[1:] == described(read_data(path))[1:]


def test_a_fault_of_an_open_file_is_named(tmp_path):
    with written(tmp_path / "d.arff", TEXT + "3,z\n").open("rb") as file:
        with pytest.raises(DataError, match=r"d\.arff, line 7"):
            read_arff(file)
        with pytest.raises(DataError, match="Rewind"):
            read_arff(file)
    with pytest.raises(DataError, match="Open it for reading"):
        read_data(file)
