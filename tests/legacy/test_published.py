"""Reading published tables. All tables here are synthetic, but for those of the corpus."""

import csv
import random

import pytest

from wekabridge import DataError
from wekabridge.legacy.published.claims_file import claims_text, record_of
from wekabridge.legacy.published.learner_names import schemes_of
from wekabridge.legacy.published.reader import is_table, read_table

from support.helpers import cli, written

ROWS = [["Classifier", "Accuracy", "Kappa"], ["Naive Bayes", "95.30", "0.93"], ["C4.5", "96.00", "0.94"]]
CLAIMS = {
    ("NaiveBayes", "accuracy", "95.30"),
    ("NaiveBayes", "kappa", "0.93"),
    ("J48", "accuracy", "96.00"),
    ("J48", "kappa", "0.94"),
}


def joined(rows, between, start="", end=""):
    return "".join(start + between.join(cells) + end + "\n" for cells in rows)


WRITERS = {
    "t.csv": lambda rows: joined(rows, ","),
    "semicolons.csv": lambda rows: joined(rows, ";"),
    "t.tsv": lambda rows: joined(rows, "\t"),
    "t.md": lambda rows: joined([rows[0], ["---"] * len(rows[0]), *rows[1:]], " | ", "| ", " |"),
    "t.tex": lambda rows: "\\begin{tabular}{lrr}\n" + joined(rows, " & ", end=r" \\ \hline") + "\\end{tabular}",
    "t.html": lambda rows: "<table>" + joined(rows, "</td><td>", "<tr><td>", "</td></tr>") + "</table>",
    "aligned.txt": lambda rows: joined(rows, "    "),
    "pasted.txt": lambda rows: joined(rows, " "),
}


@pytest.fixture
def read(tmp_path):
    return lambda text, name="t.csv": read_table(written(tmp_path / name, text))


def claims(table):
    return {(entry.schemes[0], entry.measure, entry.claim.text) for entry in table.entries}


def fields(table, *names):
    return [tuple(record_of(entry)[name] for name in names) for entry in table.entries]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(6))
def test_any_format_and_direction_give_the_figures_that_were_written(read, name, seed):
    draw = random.Random(seed)
    names = {"C4.5": "J48", "Naïve Bayes": "NaiveBayes", "Random Forest": "RandomForest", "5-NN": "IBk -K 5"}
    measures = {"Accuracy": "accuracy", "Kappa": "kappa", "ROC Area": "auc", "Mean absolute error": "mae"}
    learners, titles = draw.sample(list(names), draw.randint(2, 4)), draw.sample(list(measures), draw.randint(2, 4))
    figures = {(learner, title): f"{draw.random():.3f}" for learner in learners for title in titles}
    mark = "." if name == "t.csv" else draw.choice(".,")
    rows = [["Method", *titles], *([n, *(figures[n, t].replace(".", mark) for t in titles)] for n in learners)]
    if seed % 2:
        rows = [list(column) for column in zip(["Measure", *titles], *rows[1:], strict=True)]
    table = read(WRITERS[name](rows), name)
    assert claims(table) == {(names[n], measures[t], text) for (n, t), text in figures.items()}
    assert not table.not_understood
    assert list(map(record_of, read(claims_text(table)).entries)) == list(map(record_of, table.entries))


@pytest.mark.parametrize(
    ("label", "first"),
    [
        ("CART", "SimpleCart"),
        ("RIPPER", "JRip"),
        ("SVM (SMO)", "SMO"),
        ("Decision tree (C4.5)", "J48"),
        ("Decision Table", "DecisionTable"),
        ("IBk (k = 3)", "IBk -K 3"),
        ("IBk5", "IBk -K 5"),
        ("IB1", "IB1"),
        ("kNN, k=7", "IBk -K 7"),
        ("K*", "KStar"),
        ("J48 (unpruned)", "J48 -U"),
        ("J48 -C 0.1 -M 5", "J48 -C 0.1 -M 5"),
        ("Random Forest (50 trees)", "RandomForest -I 50"),
        ("RandomForest (depth = 5)", "RandomForest"),
        ("Bagging + J48", "Bagging -W weka.classifiers.trees.J48"),
        ("weka.classifiers.trees.J48 -U", "J48 -U"),
        ("Improved J48", None),
        ("J48 + NB", None),
        ("XGBoost", None),
    ],
)
def test_learners_are_named_as_papers_name_them(label, first):
    assert next(iter(schemes_of(label)), None) == first


def test_spreads_marks_and_counts(read):
    table = read("Data set;J48;NB;OneR\niris;94,7 ± 5,3 %;95.53(5.02) v;138 (92%)\n")
    assert fields(table, "measure", "claimed", "spread", "mark") == [
        ("accuracy", "94.7", "5.3", None),
        ("accuracy", "95.53", "5.02", "v"),
        ("correct", "138", None, None),
        ("accuracy", "92", None, None),
    ]


def test_merged_labels_and_the_caption_reach_each_figure(read):
    text = r"""\begin{table}\caption{Error rate with 5-fold cross-validation, seed 7}
    \begin{tabular}{ll|rr} \toprule
    & & \multicolumn{2}{c}{Test mode} \\
    Data set & Method & CV & 80\% split \\ \midrule
    \multirow{2}{*}{iris} & J48 & \textbf{4.0} & $3.3 \pm 1.0$ \\ % a comment & more
    & Na\"ive Bayes & 4.7 & -- \\
    \end{tabular}\end{table}"""
    assert fields(read(text, "t.tex"), "data", "scheme", "measure", "claimed", "folds", "percent", "seed") == [
        ("iris", ("J48",), "error", "4.0", 5, None, 7),
        ("iris", ("J48",), "error", "3.3", None, 80, 7),
        ("iris", ("NaiveBayes",), "error", "4.7", 5, None, 7),
    ]


def test_numbers_that_are_labels(read):
    table = read("Folds,5,10\nJ48,95.3,96.0\n")
    assert fields(table, "claimed", "folds") == [("95.3", 5), ("96.0", 10)]
    table = read("Accuracy of IBk\nk,Accuracy\n1,95.3\n3,96.0\n")
    assert fields(table, "scheme") == [(("IBk -K 1",),), (("IBk -K 3",),)]
    table = read("Results of J48,,,\nSeed,Accuracy,Seed,Accuracy\n1,95.3,3,94.0\n2,96.0,4,94.7\n")
    assert sorted(fields(table, "seed", "claimed")) == [(1, "95.3"), (2, "96.0"), (3, "94.0"), (4, "94.7")]


def test_what_is_not_understood_is_listed_and_claims_nothing(read):
    table = read('Model,Accuracy,Lift,Time (s),Correct\nJ48,96,1.2,0.1,"7,785"\nOurs,97,1.3,0.2,\nMean,96.5,,,\n')
    assert fields(table, "learner", "scheme", "claimed") == [("J48", ("J48",), "96"), ("Ours", (), "97")]
    assert {item.text for item in table.not_understood} == {"Lift", "Time (s)", "7,785", "Ours", "Mean"}


def test_one_odd_label_does_not_change_what_its_neighbours_are(read):
    table = read(",J48,NB\niris,96.0,95.3\nsegment-test,94.1,77.0\nAverage rank,1,2\n")
    assert {(entry.data, entry.claim.origin.mode) for entry in table.entries} == {
        ("iris", None),
        ("segment-test", None),
    }


def test_spaces_that_do_not_break_are_spaces(read):
    text = "Dataset  (1) trees.J48 | (2) rules.OneR\niris (100) 94.73 | 92.53\n".replace(" ", "\xa0")
    assert claims(read(text, "t.txt")) == {("J48", "accuracy", "94.73"), ("OneR", "accuracy", "92.53")}


def test_ditto_marks_and_a_held_out_share(read):
    table = read("Holdout (10%),J48\nSeed: 1,74.0\n-- 2,77.0\n")
    assert fields(table, "percent", "seed", "condition") == [(90, 1, None), (90, 2, None)]


def test_columns_without_labels_are_not_taken_for_accuracies(read):
    assert not read("J48,0.96,0.94\nNB,0.95,0.93\n").entries


def test_a_pasted_row_with_a_gap_is_not_shifted(read):
    table = read("Method Accuracy Kappa\nJ48 96.0 0.94\nOneR 0.88\nNaive 95.3 0.93\nBayes\n", "t.txt")
    assert {entry.learner for entry in table.entries} == {"J48", "Naive Bayes"}
    assert [item.text for item in table.not_understood] == ["OneR 0.88"]


def test_the_tester_takes_its_learners_from_the_key(read):
    text = r"""Analysing:  Percent_incorrect
Dataset                   (2) trees.J4 | (1) meta.
--------------------------------------------------
iris                      (50)   5.27(5.30) |   6.00(4.10) *
--------------------------------------------------
                               (v/ /*) |   (0/0/1)
Key:
(1) meta.Bagging '-P 100 -W trees.REPTree -- -M 2' -115879962237199703
(2) trees.J48 '-C 0.25 -M 2' -217733168393644444
"""
    assert fields(read(text, "t.txt"), "scheme", "measure", "claimed", "mark", "results", "mean_of_folds") == [
        (("J48 -C 0.25 -M 2",), "error", "5.27", None, 50, True),
        (("Bagging -P 100 -W weka.classifiers.trees.REPTree -- -M 2",), "error", "6.00", "*", 50, True),
    ]


def test_a_workbook_gives_its_numbers_as_it_shows_them(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for cells in (ROWS[0], ["Naive Bayes", 0.953, 0.93], ["C4.5", 0.96, 0.94]):
        book.active.append(cells)
    book.active["B2"].number_format = book.active["B3"].number_format = "0.00%"
    book.save(tmp_path / "t.xlsx")
    assert claims(read_table(tmp_path / "t.xlsx")) == CLAIMS


def test_a_word_file_lists_its_tables(tmp_path):
    import docx

    document = docx.Document()
    for folds in (5, 10):
        document.add_paragraph(f"Table {folds}. Results with {folds} folds")
        for row, texts in zip(document.add_table(3, 3).rows, ROWS, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document.save(tmp_path / "t.docx")
    done = cli("read", tmp_path / "t.docx")
    assert done.code == 2
    assert "--table:\n1. 'Table 5. Results with 5 folds'\n2. 'Table 10." in done.err
    table = read_table(tmp_path / "t.docx", 2)
    assert claims(table) == CLAIMS
    assert table.entries[0].claim.origin.folds == 10


@pytest.mark.parametrize("edges", ["closed", "open"])
def test_a_pdf_with_and_without_lines(tmp_path, edges):
    from matplotlib.figure import Figure

    figure = Figure()
    axes = figure.subplots()
    axes.axis("off")
    axes.table(ROWS, loc="center", edges=edges)
    figure.savefig(tmp_path / "t.pdf")
    assert claims(read_table(tmp_path / "t.pdf")) == CLAIMS


@pytest.mark.parametrize("name", ["t.pdf", "t.docx", "t.xlsx", "t.tex"])
def test_a_broken_file_is_refused(read, name):
    with pytest.raises(DataError, match=name):
        read("nothing of the kind", name)


@pytest.mark.parametrize(
    "text",
    [
        ",yes,no\nyes,40,10\nno,5,45\n",
        "age,LR,weight,height,class\n30,1.5,70,180,a\n40,1.6,80,170,b\n",
        "@relation r\n@attribute J48 numeric\n@data\n1\n",
        "J48\nCorrectly Classified Instances    144    96 %\nNB\nCorrectly Classified Instances    144    96 %\n",
        "=== Summary ===\nJ48 Accuracy\nJ48 96.0\n",
        "",
    ],
)
def test_other_files_are_no_tables(tmp_path, text):
    assert not is_table(written(tmp_path / "t.csv", text))


def test_a_claims_file_is_corrected_and_read_back(tmp_path):
    source = written(tmp_path / "t.md", WRITERS["t.md"]([["Verfahren", "Treffer"], ["J48", "96,0"], ["NB", "95,3"]]))
    target = tmp_path / "claims.csv"
    assert cli("convert", source, target).code == 0
    cli("convert", source, target).refused("--overwrite")
    assert target.read_text().startswith("data,learner,measure,claimed,")
    assert not read_table(target).entries
    written(target, target.read_text().replace(",,9", ",accuracy,9"))
    assert [claim["claimed"] for claim in cli("read", target, "--json").json["claims"]] == ["96.0", "95.3"]
    written(target, target.read_text().replace("accuracy", "acuracy"))
    cli("read", target).refused("line 2", "Did you mean 'accuracy'")


def test_the_corpus_tables_give_their_accuracy_cells(corpus):
    with (corpus / "tables/manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        path = corpus / "tables" / row["table"]
        entries = read_table(path).entries
        measure = "accuracy" if any(entry.measure == "accuracy" for entry in entries) else "error"
        assert is_table(path)
        assert all(entry.schemes for entry in entries)
        assert sum(entry.measure == measure for entry in entries) == int(row["accuracy_cells"])


def test_a_row_of_units_belongs_to_the_labels_above_it(read):
    table = read("Classifier,Accuracy,Kappa\n,(%),-\nJ48,73.83,0.4164\nOneR,0.5,0.3226\n")
    expected = [("accuracy", "percent"), ("kappa", "fraction")] * 2
    assert (fields(table, "measure", "scale"), table.not_understood) == (expected, ())
    table = read("Data,J48,OneR\n,%,%\niris,96.0,92.0\n")
    assert claims(table) == {("J48", "accuracy", "96.0"), ("OneR", "accuracy", "92.0")}


def test_claims_that_have_lost_their_measures_are_not_taken_for_accuracies(read):
    table = read("data,learner,claimed,folds\niris,J48,0.93,10\niris,OneR,0.88,10\n")
    assert (table.entries, {item.reason for item in table.not_understood}) == ((), {"Its measure is not filled in."})


def test_a_claims_file_of_a_later_version_is_refused(read):
    with pytest.raises(DataError, match=r"line 2: .*format version 2\. Upgrade"):
        read("learner,measure,claimed,format_version\nJ48,kappa,0.93,2\n")


def test_one_learner_among_rows_of_conditions_does_not_make_them_learners(read):
    rows = "Raw data,70.1,71.2\nAfter SMOTE,72.3,73.4\nJ48 reduced error pruning,,74.5\n"
    table = read(",Naive Bayes,J48\n" + rows)
    assert [(entry.schemes[0], entry.measure, entry.condition) for entry in table.entries] == [
        ("NaiveBayes", "accuracy", "Raw data"),
        ("J48", "accuracy", "Raw data"),
        ("NaiveBayes", "accuracy", "After SMOTE"),
        ("J48", "accuracy", "After SMOTE"),
        ("J48 -R", "accuracy", None),
    ]


@pytest.mark.parametrize(
    ("name", "scheme"), [("Reduced Error Pruning Tree", "REPTree"), ("C4.5 (reduced-error pruning)", "J48 -R")]
)
def test_the_word_error_in_a_method_is_no_measure(read, name, scheme):
    table = read(f"Classifier,Accuracy\nOneR,70.1\n{name},74.5\n")
    assert claims(table) == {("OneR", "accuracy", "70.1"), (scheme, "accuracy", "74.5")}
