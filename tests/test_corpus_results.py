import pytest
from check_corpus import differences, expected_rows

from wekabridge import compare


def quick_rows(corpus):
    """scripts/check_corpus.py runs the slow ones too."""
    limits = {"J48": 1000, "RandomTree": 1000, "Id3": 2000, "SimpleCart": 310, "NBTree": 160}
    rows = [row for row in expected_rows(corpus) if float(row["total"]) <= limits[row["tree"]]]
    return {f"{row['data']} {row['tree']}": row for row in rows}


@pytest.mark.each_in_corpus("row", quick_rows)
def test_figures_equal_wekas_command_line(corpus, row):
    assert differences(row, compare(corpus / row["data"], f"weka:{row['tree']}").results[0]) == []


def test_credit_g(corpus):
    trees = ["weka:J48", "weka:NBTree", "weka:SimpleCart", "weka:RandomTree"]
    assert compare(corpus / "datasets/weka/credit-g.arff", trees).scores["correct"].tolist() == [705, 753, 739, 671]
