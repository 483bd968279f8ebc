import shutil

from wekabridge import compare, read_arff, write_data

from support.helpers import LOANS, cli, process, written

LEARNER = """
from sklearn.dummy import DummyClassifier

class Constant(DummyClassifier):
    def fit(self, X, y):
        {body}
        self.strategy, self.constant = "constant", label
        return super().fit(X, y)

model = Constant()
"""
counts = read_arff(LOANS).y.value_counts()


def test_an_edited_cost_file_is_not_taken_for_the_old_one(tmp_path):
    found = []
    for matrix in ("0 1\n1 0", "0 1\n1 0", "0 1\n50 0"):
        file = written(tmp_path / "m.cost", f"2 2\n{matrix}\n")
        done = compare(LOANS, f"weka:CostSensitiveClassifier -C {file} -W ZeroR", out=tmp_path / "out")
        found.append((done.results[0].value("correct"), done.results[0].is_reused))
    assert found == [(counts.max(), False), (counts.max(), True), (counts.min(), False)]


def runs_with(tmp_path, file, text):
    found = []
    for label in ("late", "late", "repaid"):
        written(tmp_path / file, text.format(label))
        done = process("compare", LOANS, "-m", "py:mine:model", "--out", "out", "--json", cwd=tmp_path)
        found.append((done.json["results"][0]["correct"], "Reused 1 of 1" in done.err))
    return found


EXPECTED = [(counts["late"], False), (counts["late"], True), (counts["repaid"], False)]


def test_a_helper_that_is_imported_inside_a_function(tmp_path):
    written(tmp_path / "mine.py", LEARNER.format(body="from helper import label"))
    assert runs_with(tmp_path, "helper.py", "label = '{}'") == EXPECTED


def test_a_file_that_the_learner_reads(tmp_path):
    written(tmp_path / "mine.py", LEARNER.format(body="label = open('label.txt').read()"))
    assert runs_with(tmp_path, "label.txt", "{}") == EXPECTED


def test_an_input_in_the_results_folder_is_not_replaced(tmp_path):
    compare(LOANS, "weka:ZeroR", out=tmp_path / "out")
    write_data(read_arff(LOANS), tmp_path / "mine.csv")
    shutil.copy(tmp_path / "mine.csv", tmp_path / "out/scores.csv")
    cli("compare", tmp_path / "out/scores.csv", "-m", "weka:ZeroR", "--out", tmp_path / "out").refused("is an input")
    assert (tmp_path / "out/scores.csv").read_bytes() == (tmp_path / "mine.csv").read_bytes()
