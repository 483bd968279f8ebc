"""Cells of a workbook whose stored value is not what their owner meant."""

import re
import zipfile

import pytest
import xlwt
from openpyxl import Workbook

from wekabridge import DataError, predict, read_data, train

from support.helpers import cli, written


def workbook(path, rows, formats=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for line, shape in enumerate(formats, 2):
        book.active.cell(line, 1).number_format = shape
    book.save(path)
    return path


def with_results(path, result, is_calculated):
    """The workbook with a result saved for each formula, by a spreadsheet or by a program that calculates nothing."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(changed := path.with_stem("changed"), "w") as target:
        for name in source.namelist():
            text = re.sub(r"</f><v\s*(/>|></v>)", f"</f><v>{result}</v>", source.read(name).decode())
            target.writestr(name, text.replace('fullCalcOnLoad="1"', "") if is_calculated else text)
    return changed


def test_a_formula_with_0_in_place_of_its_result(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["x", "z", "y"], [1, 5, "p"], [2, "=A3-2", "q"]])
    cli("convert", with_results(path, 0, is_calculated=False), tmp_path / "a.csv").refused("line 3", "B3")
    assert read_data(with_results(path, 0, is_calculated=True)).X["z"].tolist() == [5, 0]
    assert read_data(with_results(path, 7, is_calculated=False)).X["z"].tolist() == [5, 7]


def test_a_formula_of_an_old_workbook_that_was_never_calculated(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("notes")
    sheet = book.add_sheet("data")
    for line, row in enumerate([["x", "y"], [1, "p"], [xlwt.Formula("A2+1"), "q"]]):
        for column, value in enumerate(row):
            sheet.write(line, column, value)
    book.save(tmp_path / "a.xls")
    cli("convert", tmp_path / "a.xls", tmp_path / "a.csv").refused("line 3", "A3")


def test_a_number_becomes_the_label_that_its_cell_shows(tmp_path):
    text = "@relation r\n@attribute release {1.1,1.10,2.50}\n@attribute y {p,q,r}\n@data\n1.1,p\n1.10,q\n2.50,r\n"
    model, rows = train(written(tmp_path / "a.arff", text), "weka:J48 -U -M 1"), [["release"], [1.1], [1.1], [2.5]]
    assert predict(model, workbook(tmp_path / "a.xlsx", rows, ["0.00", "General"])).predicted.tolist() == list("qpr")
    with pytest.raises(DataError, match=r"line 3: .* 1\.1, 1\.10\. Type .* as text"):
        predict(model, workbook(tmp_path / "b.xlsx", rows, ["0.0", "0.000"]))


def test_convert_never_replaces_its_input(tmp_path):
    path = written(tmp_path / "a.csv", "x;y\n1,5;p\n2,5;q\n")
    cli("convert", path, tmp_path / "." / "a.csv", "--overwrite").refused("also an input")
    assert path.read_text() == "x;y\n1,5;p\n2,5;q\n"


@pytest.mark.parametrize("target", ["/xl/worksheets/marks.xml", "worksheets/marks.xml"])
def test_merged_cells_are_those_of_the_chosen_sheet_wherever_it_is_stored(target, tmp_path):
    book = Workbook()
    sheet = book.create_sheet("R&D")
    for row in (["x", "y"], [1, "p"], [2, None], [3, "q"]):
        sheet.append(row)
    sheet.merge_cells("B2:B3")
    book.save(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as source, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as moved:
        for name in source.namelist():
            text = source.read(name).decode().replace('Target="/xl/worksheets/sheet2.xml"', f'Target="{target}"')
            moved.writestr(name.replace("sheet2", "marks"), text.replace("sheet2", "marks"))
    assert read_data(tmp_path / "b.xlsx", sheet="R&D").y.tolist() == ["p", "p", "q"]


def test_predict_names_a_misspelt_column_below_a_title(tmp_path):
    model = train(written(tmp_path / "a.csv", "height,y\n1,p\n2,q\n"), "native:ZeroR")
    with pytest.raises(DataError, match="Did you mean 'heigth'"):
        predict(model, workbook(tmp_path / "a.xlsx", [["Survey"], ["id", "heigth"], [1, 5], [2, 6]]))
