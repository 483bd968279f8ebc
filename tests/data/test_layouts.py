"""Tables as people lay them out. Each is tried as CSV and as a workbook."""

import io

import pytest
from openpyxl import Workbook

from wekabridge import DataError, read_data, write_data

from support.datasets import described
from support.helpers import ask_weka, written

HEADER = "stand,age,height,state\n"
ROWS = "A1,31,12.5,sound\nA2,44,17,sick\nB1,27,9.25,sound\nB2,58,21,sick\nC1,36,14,sound\nC2,40,16,sick\n"
FIRST, REST = ROWS[: ROWS.index("B2")], ROWS[ROWS.index("B2") :]
PUPILS = "1,Ann,14,70\n2,Bo,17,52\n3,Cy,14,80\n4,Di,16,43\n"
LABELS = "oak,clay,sound\nash,sand,sick\n" * 3


def cell(text):
    try:
        return float(text)
    except ValueError:
        return text or None


def workbook(path, text, merged=()):
    book = Workbook()
    for line in text.splitlines():
        book.active.append([cell(part) for part in line.split(",")])
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


@pytest.fixture(params=["csv", "xlsx"])
def table(request, tmp_path):
    return lambda text: (written if request.param == "csv" else workbook)(tmp_path / f"t.{request.param}", text)


@pytest.mark.parametrize(
    ("above", "clean"),
    [
        ("Forst,Nord\nJahr,2021\n\n", "age,state\n31,sound\n44,sick\n27,sound\n"),
        ("Forst,Nord\nSaison,2021/22\n\n", "age,state\n31,sound\n44,sick\n27,sound\n"),
        ("Forest,North,east\nBy,Kim,Lee\n,,\n", "tree,soil,state\n" + LABELS),
        ("Forest,North,2021,\n", HEADER + ROWS),
        (",measured,,\n", HEADER + ROWS),
    ],
)
def test_notes_above_the_header_are_passed_over(table, above, clean):
    assert described(read_data(table(above + clean))) == described(read_data(table(clean)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + ROWS + ",236,89.75,Gesamt\n", "line 8: .*total"),
        (HEADER + ROWS + "合計,236,89.75,\n", "line 8: .*total"),
        (HEADER + ROWS + "Moyenne,39.33,14.96,\n", "line 8: .*total"),
        (HEADER + "Alle,236,89.75,\n" + ROWS, "line 2: .*total"),
        (HEADER + FIRST + "Zwischensumme,102,38.75,\n" + REST, "line 5: .*total"),
        (HEADER + FIRST + "Suma,102,38.75,todo\n" + REST + "Suma,134,51,todo\n", "line 5: .*total"),
        (HEADER + FIRST + "Subtotal north,3,,\n" + REST, "line 5: .*total"),
        ("age,state\n31,sound\n44,sick\n27,sound\n58,sick\n160,Totaal\n", "line 6: .*total"),
        ("no,name,age,mark\n" + PUPILS + ",Average,15,61\n", "line 6: .*total"),
        ("no,name,age,mark\n" + PUPILS + ",Class average:,15,61\n,Highest,17,80\n", "line 6: .*total"),
        ("tree,soil,state\n" + LABELS + "Southern plots,,\n" + LABELS, "line 8: .*note"),
        (HEADER + ",años,m,\n" + ROWS, "line 2: .*units"),
        ("tree,soil,state\n[Art],[Boden],[Zustand]\n" + LABELS, "line 2: .*units"),
        ("tree,soil,state\nArt,Boden,Zustand\n" + LABELS, "line 2: .*names"),
        ("stand,measured,,state\n,age,height,\n" + ROWS, "line 2: .*one header row"),
        ("tree,,state\nelm,loam,dead\n" + LABELS, "line 1: a column has no name"),
        ("stand,tree,soil,\nA1,elm,loam,dead\nA2,oak,clay,sick\nA3,ash,sand,sound\n", "line 1: a column has no name"),
        (",height,state\n31,12.5,sound\n44,17,sick\n27,9,sound\n", "line 1: a column has no name"),
        ("age,state\n31,sound\n44,\n27,\n58,sick\n36,\n40,\n", "line 3: .*merged"),
    ],
)
def test_a_row_that_is_not_data_is_named(table, text, message):
    with pytest.raises(DataError, match=message):
        read_data(table(text))


@pytest.mark.parametrize(
    "text",
    [
        "id,twin,state\n1,1,a\n2,2,b\n3,3,\n4,4,a\n5,5,b\n",
        "mark,grade\n15,good\n4,poor\n16,good\n5,poor\n11,average\n",
        "skill,age,state\ngood,31,a\ngood,44,b\npoor,27,a\npoor,58,b\ngood,36,a\naverage,40,b\n",
        "no,name,age,mark\n" + PUPILS + ",Eve,15,61\n",
        "no,skill,mark\n1,good,70\n2,average,52\n3,good,80\n4,poor,43\n,average,55\n",
        "tree,soil,state\n" + LABELS,
        "day,wind\n" + "".join(f"d{day},{'' if day % 3 else 50 - day}\n" for day in range(21)),
        "doors,state\nmore,a\n2,b\n3,a\nmore,b\n2,a\nmore,b\n",
    ],
)
def test_data_that_resembles_a_total_or_a_header_is_kept(table, text):
    assert len(read_data(table(text))) == text.count("\n") - 1


@pytest.mark.parametrize("numbers", [[4, 0, 7, 2], [0, 1, 2, 0, 1, 2], range(900, 0, -25)])
def test_row_numbers_of_a_sampled_or_joined_frame_are_left_out(table, numbers):
    text = ",height,state\n" + "".join(f"{number},{row}.5,{'ab'[row % 2]}\n" for row, number in enumerate(numbers))
    assert list(read_data(table(text)).frame) == ["height", "state"]


def test_like_weka_keeps_a_row_of_totals(table):
    assert len(read_data(table(HEADER + ROWS + "Total,236,89.75,\n"), like_weka=True)) == 7


def test_merged_cells_hold_for_all_they_cover(tmp_path):
    text = "Survey\nstand,measured,,state\n,age,height,\nA,31,12,sound\n,44,17,\nB,27,9,\n,58,21,sick\n"
    merged = ["A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:A5", "A6:A7", "D4:D6"]
    assert read_data(workbook(tmp_path / "t.xlsx", text, merged)).frame.to_dict("list") == {
        "stand": ["A", "A", "B", "B"],
        "age": [31, 44, 27, 58],
        "height": [12, 17, 9, 21],
        "state": ["sound", "sound", "sound", "sick"],
    }


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("2 null 1 null", ("2", "null", "1")),
        ("7 007 07 3", ("3", "7", "007", "07")),
        ("+1 -1 +1 -1", ("-1", "+1")),
        ("2.0 1.0 2.0 1.0", ("1", "2")),
    ],
)
def test_a_class_keeps_its_labels(typed, labels):
    text = "c,x\n" + "".join(f"{label},{row}.5\n" for row, label in enumerate(typed.split()))
    data = read_data(io.StringIO(text), class_name="c")
    assert (data.labels, data.y.isna().sum()) == (labels, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,c\n5,1\n6,1.0\n9,2\n", "line 3: .*spelling"),
        ("month,c\n3.2021,a\n11.2021,b\n", "line 2: .*date"),
        ("month,c\n2021.10,a\n2021.01,b\n", "line 2: .*date"),
        ("day,c\n24.12,a\n01.05,b\n", "line 2: .*date"),
        ("mass|c\n12|a\n-4,250|b\n7|a\n", "line 3: .*`decimal`"),
    ],
)
def test_a_number_that_may_be_something_else_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        read_data(io.StringIO(text))


@pytest.mark.parametrize(
    "rows",
    [
        "'fir, tall',a\n\"oak\",b\n'oak',a\n\"elm, low\",b\n",
        "spruce,a\nlarch,b\n" * 2500 + "'spruce',a\n'stone pine',b\n",
        r"""'a\nb',a|"c\td",b|e\nf,a|'it\'s',b|"say \"so\", then",a|'5\%',b|"g\\h",a|"'i'",b|""".replace("|", "\n"),
    ],
    ids=["mixed", "late", "escapes"],
)
def test_quotes_are_read_as_by_wekas_loader(rows, tmp_path):
    path = written(tmp_path / "t.csv", "name,c\n" + rows)
    data = read_data(path)
    assert described(data) == ask_weka("loaded_csv", path)
    write_data(data, tmp_path / "again.csv")
    assert described(read_data(tmp_path / "again.csv"))[2] == described(data)[2]


def test_quotes_that_wekas_loader_breaks_on_follow_the_standard():
    text = 'name,c\nO\'Neil,a\n\'90s,b\n"6"" nail",a\n"two\n\'lines\',here",b\n"dir\\",a\n'
    assert read_data(io.StringIO(text)).X["name"].tolist() == [
        "O'Neil",
        "'90s",
        '6" nail',
        "two\n'lines',here",
        "dir\\",
    ]


def test_an_escaped_line_feed_does_not_shift_line_numbers():
    with pytest.raises(DataError, match="line 4: expected 2"):
        read_data(io.StringIO("name,c\n'a\\nb',x\nd,y\ne\nf,x\n"))
