import pytest

from wekabridge import compare

from support.corpus_results import differences, quick_rows


@pytest.mark.each_in_corpus("row", quick_rows)
def test_figures_equal_wekas_command_line(corpus, row):
    assert differences(row, compare(corpus / row["data"], f"weka:{row['tree']}").results[0]) == []


def test_credit_g(corpus):
    trees = ["weka:J48", "weka:NBTree", "weka:SimpleCart", "weka:RandomTree"]
    assert compare(corpus / "datasets/weka/credit-g.arff", trees).scores["correct"].tolist() == [705, 753, 739, 671]
