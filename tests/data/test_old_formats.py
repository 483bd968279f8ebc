"""XRFF and C4.5 against WEKA's own loaders, and xls and ods against the same sheet as xlsx."""

import io
import random
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlwt

from wekabridge import DataError, read_data

from support.datasets import described
from support.helpers import LOANS, ask_weka, cli, random_arff, written

XRFF = """<?xml version="1.0" encoding="utf-8"?>
<dataset name="synthetic"><header><attributes>
<attribute name="a" type="numeric"><metadata><property name="weight">0.9</property></metadata></attribute>
<attribute class="yes" name="b c" type="nominal"><labels><label> x y </label><label>?</label></labels></attribute>
<attribute name="s" type="string"/><attribute name="d" type="date" format="yyyy"/>
</attributes></header><body><instances>
<instance weight="0.5"><value>1e-3</value><value>?</value><value>a&lt;&#10;'b</value><value>2001</value></instance>
<instance type="sparse"><value index="1" missing="yes"/><value index="3">k</value></instance>
</instances></body></dataset>"""
BAGS = "@relation r\n@attribute r relational\n@attribute q numeric\n@end r\n@attribute c {a,b}\n@data\n'1\\n2',a\n"
NAMES = "| synthetic\nyes, no.\n\nage: continuous.\nid: ignore.\nwork: a,b-c,d.\n"
ROWS = [["A title"], [], ["group", "mark", "day", "class"]]
ROWS += [["a", 1.5, datetime(2020, 1, 2), 1], [None, 2, datetime(2020, 1, 3), 2], ["b", None, datetime(2021, 5, 6), 1]]


def assert_as_weka(path, source=None):
    expected, class_index = ask_weka("loaded_by_ending", *([source, path] if source else [path]))
    data = read_data(path)
    assert described(data) == expected
    assert data.class_name == data.frame.columns[class_index]


@pytest.mark.parametrize("name", ["a.xrff", "a.xrff.gz"])
def test_xrff_that_weka_saved(tmp_path, name):
    for text in (random_arff(1, missing=0.1, weights=True), BAGS):
        assert_as_weka(tmp_path / name, written(tmp_path / "a.arff", text))


def test_xrff_with_weights_and_sparse_rows(tmp_path):
    assert_as_weka(written(tmp_path / "a.xrff", XRFF))
    assert len(read_data(io.BytesIO(XRFF.encode()))) == 2


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("<dataset", '<!DOCTYPE dataset [<!ENTITY a "aa">]><dataset', "line 2: declares"),
        ("<dataset", '<!DOCTYPE dataset [<!ENTITY a SYSTEM "other.txt">]><dataset', "entities"),
        ("<value>?", "<value>z", "line 7: 'z' is not a declared"),
        ("<value>2001</value>", "", "line 7: expected 4"),
        ('index="3"', 'index="5"', "line 8"),
        ("</dataset>", "", "not whole XML"),
    ],
)
def test_bad_xrff(tmp_path, old, new, words):
    with pytest.raises(DataError, match=words):
        read_data(written(tmp_path / "a.xrff", XRFF.replace(old, new)))


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        (NAMES, "1.5,7,b-c,yes.\n?,8,?,no\n"),
        ("kind.\na: continuous.\nkind: p,q.\nb: continuous.\n", "1,p,2\n3,q,4\n"),
    ],
)
def test_c45_by_either_file(tmp_path, names, rows):
    pair = written(tmp_path / "a.names", names), written(tmp_path / "a.data", rows)
    for path in pair:
        assert_as_weka(path)


def test_c45_without_rows_is_refused(tmp_path):
    written(tmp_path / "a.names", "yes, no.\nage: continuous.\n")
    with pytest.raises(DataError, match="has no rows"):
        read_data(written(tmp_path / "a.data", "| only a comment\n"))


def test_c45_as_people_type_it(tmp_path):
    written(tmp_path / "a.names", NAMES.replace("a,b-c", "a,\n   b\\,c"))
    data = read_data(written(tmp_path / "a.test", "|a comment\n1, 7, b\\,c, yes.\n"))
    assert data.frame.iloc[0].tolist() == [1, "b,c", "yes"]
    with pytest.raises(DataError, match=r"a\.data, line 2: expected 4"):
        read_data(written(tmp_path / "a.data", "1,7,a,yes\n1,a,no\n").with_suffix(".names"))
    written(tmp_path / "a.names", "1. Title: Synthetic data\n\n2. Sources: none\n")
    assert read_data(written(tmp_path / "a.data", "x,y\n1,a\n2,b\n")).class_name == "y"


@pytest.mark.parametrize(("name", "text"), [("a.xrff", XRFF), ("a.names", NAMES)], ids=["XRFF", "C4.5"])
def test_damaged_files_are_read_or_refused(tmp_path, name, text):
    chance = random.Random(1)
    written(tmp_path / "a.data", "1.5,7,a,yes\n")
    for _ in range(100):
        start = chance.randrange(len(text))
        damaged = text[:start] + chance.choice("<>:,.|\\\n") + text[start + chance.randrange(9) :]
        try:
            assert len(read_data(written(tmp_path / name, damaged))) <= 2
        except DataError as error:
            assert error.path


def ods(path, rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="marks">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_cell(value, more=""):
    if value is None:
        return f"<table:table-cell {more}/>"
    kind = "string" if isinstance(value, str) else "date" if isinstance(value, datetime) else "float"
    stored = {"string": "", "date": f'office:date-value="{str(value)[:10]}"', "float": f'office:value="{value}"'}[kind]
    return f'<table:table-cell office:value-type="{kind}" {stored} {more}><text:p>{value}</text:p></table:table-cell>'


def test_old_and_open_workbooks_equal_xlsx(tmp_path):
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    old.add_sheet("notes").write(0, 0, "nothing")
    sheet = old.add_sheet("marks")
    for line, row in enumerate(ROWS):
        new.active.append(row)
        for column, value in enumerate(row):
            style = xlwt.easyxf(num_format_str="yyyy-mm-dd" if isinstance(value, datetime) else "General")
            if value is not None:
                sheet.write(line, column, value, style)
    new.active.merge_cells("A4:A5")
    sheet.merge(3, 4, 0, 0)
    new.save(tmp_path / "a.xlsx")
    old.save(tmp_path / "a.xls")
    cells = [[ods_cell(value, 'table:number-rows-spanned="2"' * (value == "a")) for value in row] for row in ROWS]
    expected = read_data(tmp_path / "a.xlsx")
    assert expected.frame["group"].tolist() == ["a", "a", "b"]
    for path in (tmp_path / "a.xls", ods(tmp_path / "a.ods", ["".join(row) or ods_cell(None) for row in cells])):
        assert described(read_data(path)) == described(read_data(path, sheet="Marks")) == described(expected)
        assert len(read_data(io.BytesIO(path.read_bytes()))) == 3
        with pytest.raises(DataError, match="not a whole workbook"):
            read_data(written(path, path.read_bytes()[:600]))


def test_refusals_of_workbooks(tmp_path):
    with pytest.raises(DataError, match="limit"):
        read_data(ods(tmp_path / "a.ods", [ods_cell(1, 'table:number-columns-repeated="999999999"')]))
    with pytest.raises(DataError, match="line 2: a formula"):
        read_data(ods(tmp_path / "a.ods", [ods_cell("x"), ods_cell(None, 'table:formula="of:=1"')]))
    cli("convert", LOANS, tmp_path / "b.xls").refused("can be written")
