import csv

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from wekabridge import DataError, compare, read_arff, read_data
from wekabridge.data.tables import excel, parquet

from support.datasets import described
from support.helpers import LOANS, ask_weka, cli, written

CLEAN = "size,town,class\n1.5,West End,no\n1200,Bath,yes\n?,Bath,no\n-3,?,yes\n"
SAME = {
    "semicolons": "size;town;class\n1,5;West End;no\n1.200;Bath;yes\n;Bath;no\n-3;;yes\n",
    "tabs": CLEAN.replace(",", "\t"),
    "quoted": '"size","town","class"\n"1.5" ,"West End",no\n"1,200",Bath,yes\nNA,Bath,no\n\u22123,"",yes\n',
    "weka's quotes": CLEAN.replace("West End", "'West End'"),
    "title": "Survey, spring\n\n" + CLEAN,
    "padded title": "Survey,,\nExported,2020,\n,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";").replace("1.5", "1,5"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", " ,  ").replace("\n", " \n"),
    "index": ",size,town,class\n0,1.5,West End,no\n1,1200,Bath,yes\n2,,Bath,no\n3,-3,,yes\n",
    "margins": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "header again": CLEAN.replace("?,Bath", "size,town,class\nn/a,Bath"),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_table_as_people_save_it(form, tmp_path):
    _, attributes, columns, _ = described(read_data(written(tmp_path / "t.CSV", SAME[form])))
    assert [a[:3] for a in attributes] == [
        ("size", "numeric", []),
        ("town", "nominal", ["West End", "Bath"]),
        ("class", "nominal", ["no", "yes"]),
    ]
    assert columns == [["1.5", "1200.0", None, "-3.0"], ["West End", "Bath", "Bath", None], ["no", "yes", "no", "yes"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1200", "12OO"), "line 3: '12OO' in column 'size' is not a number"),
        ('a,c\n"1,200",x\n"3,400",y\n'.replace(",c", ";c").replace('",', '";'), "line 2: .*`decimal`"),
        (CLEAN.replace("?,yes", "?,Yes"), "line 5: .*letter case"),
        ("a,c\n5%,x\n7%,y\n", "line 2: .*unit"),
        ("1.5,2,x\n2.5,3,y\n3.5,4,x\n", "line 1: .*header row"),
        ("a,b,c\n1,2,x\n3,y\n4,5,x\n", "line 3: expected 3 values"),
        ('a,b,c\n1,"2,x\n3,4,y\n', "line 2: a quoted value"),
        ("a,a,c\n1,2,x\n", "two columns"),
        ("a,,c\n1,2,x\n3,4,y\n5,6,x\n", "line 1: a column has no name"),
        ("n,a,c\nAl,1,x\nBo,2,y\nTotal,3,\n", "line 4: .*total"),
        ("id,c\n12345678901234567891,x\n2,y\n", "too many digits"),
        ("\n\n", "no table"),
    ],
)
def test_an_ambiguous_table_names_its_cause(text, message, tmp_path):
    with pytest.raises(DataError, match=message):
        read_data(written(tmp_path / "t.csv", text))


def test_a_table_equals_wekas_csv_loader(tmp_path):
    frame = read_arff(LOANS).frame.sample(frac=1, random_state=1)
    frame.insert(0, "code", [["more", "NA", "2"][row % 3] for row in range(len(frame))])
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert described(read_data(tmp_path / "t.csv")) == ask_weka("loaded_csv", tmp_path / "t.csv")


def test_options(tmp_path):
    path = written(tmp_path / "t.csv", "id,zip,mark,won\nx1,010,18,1\n7,020,7.9,0\n8,010,8,1\n9,NA,,0\n")
    data = read_data(path, drop="ID", nominal=["zip"])
    assert [(a.name, a.labels) for a in data.attributes] == [("zip", ("010", "020")), ("mark", ()), ("won", ("0", "1"))]
    graded = read_data(path, drop=["id,won"], class_name="mark", grades=20)
    assert graded.labels == ("excellent", "very-good", "good", "fair", "fail")
    assert graded.classes.tolist() == [0, 4, 3, -1]
    assert read_data(path, drop="id", class_name="mark", grades="no=0,yes=8").classes.tolist() == [0, 1, 0, -1]
    with pytest.raises(DataError, match="18 in row 1"):
        read_data(path, drop="id", class_name="mark", grades=10)


def test_a_test_table_is_read_as_its_training_table(tmp_path):
    train = written(tmp_path / "a.csv", "doors,c\n" + "02,x\nmore,y\n" * 6)
    test = written(tmp_path / "b.csv", "doors,c\n02,x\n02,x\n")
    assert compare(train, "weka:J48", test=test).scores["correct"].item() == 2


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    for name, mark in (("2019", 1.234), ("2020", "=1+1")):
        sheet = book.create_sheet(name)
        for row in (["Marks"], [], [None, "mark", "late"], [None, mark, True], [None, "2,5", False]):
            sheet.append(row)
    book.save(tmp_path / "b.xlsx")
    assert described(read_data(tmp_path / "b.xlsx"))[2] == [["1.234", "2.5"], ["TRUE", "FALSE"]]
    with pytest.raises(DataError, match="B4 has no saved result"):
        read_data(tmp_path / "b.xlsx", sheet="2020")
    with pytest.raises(DataError, match="2019, 2020"):
        read_data(tmp_path / "b.xlsx", sheet="2021")


def test_parquet_from_pandas(tmp_path):
    frame = pd.DataFrame({"a.b": [1, 2, 3], "t": ["z", None, "a"], "c": [1, 0, 1]}, index=[7, 3, 5])
    frame.to_parquet(tmp_path / "f.parquet")
    assert described(read_data(tmp_path / "f.parquet"))[2] == [["1.0", "2.0", "3.0"], ["z", None, "a"], ["1", "0", "1"]]


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.xls", "t.csv.gz"])
def test_a_file_that_is_not_what_its_name_says(name, tmp_path):
    cli("compare", written(tmp_path / name, CLEAN)).refused(name)


def test_student_por_as_published(corpus):
    done = cli("compare", corpus / "datasets/student-por.csv", "--grades", 20, "-m", "weka:J48", "--json")
    marks = pd.read_csv(corpus / "datasets/student-por.csv", sep=";")["G3"]
    counts = [marks.between(*span).sum() for span in ((18, 20), (15, 17), (12, 14), (8, 11), (0, 7))]
    assert [sum(row) for row in done.json["results"][0]["confusion"]] == counts


def test_a_sheet_past_the_limit_is_refused(tmp_path):
    book = Workbook()
    book.active.cell(1, 16_384, "class")
    for row in range(1, excel.MAX_CELLS // 16_384 + 2):
        book.active.cell(row, 1, row)
    book.save(tmp_path / "wide.xlsx")
    cli("compare", tmp_path / "wide.xlsx").refused("wide.xlsx", "limit")


def test_parquet_past_the_limit_is_refused(tmp_path):
    columns = 100
    rows = parquet.MAX_CELLS // columns + 1
    pq.write_table(pa.table({f"x{i}": pa.nulls(rows) for i in range(columns)}), tmp_path / "long.parquet")
    cli("compare", tmp_path / "long.parquet").refused("long.parquet", "limit")


def test_numbers_with_a_final_minus_do_not_become_labels(tmp_path):
    table = written(tmp_path / "t.csv", "change,kind\n0.25-,a\n1.5,b\n3.5-,a\n1.25-,b\n0.5,a\n")
    with pytest.raises(DataError, match=r"line 2: '0.25-' in column 'change' is a number with a sign"):
        read_data(table)


def test_a_long_field_is_read_and_the_csv_module_keeps_its_limit(tmp_path):
    limit, text = csv.field_size_limit(), "a" * 200_000
    assert read_data(written(tmp_path / "t.csv", f"n,note\n1,b\n2,{text}\n")).labels == ("b", text)
    assert csv.field_size_limit() == limit < len(text)
