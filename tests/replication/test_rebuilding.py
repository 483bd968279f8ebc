"""The data is read, filtered and given to the learner as WEKA did it, and a printed command gives the same numbers."""

import shlex

import numpy as np
import pytest

from wekabridge import read_output, replicate
from wekabridge.jvm.release import find_release
from wekabridge.replication.relation import _option_words, steps_in
from wekabridge.report.flags import command_line

from support.explorer import explorer_buffer
from support.helpers import LOANS, cli, random_arff, written
from support.weka_command import run_weka

UNSUPERVISED = "weka.filters.unsupervised.attribute."


def replicated(tmp_path, text, data, **options):
    """The last run's replication, whose command gives the saved matrix, or is left out with the reason."""
    path = written(tmp_path / "out.txt", text)
    runs = replicate(path, data, **options)
    assert {done.verdict for done in runs} == {"replicated"}, runs
    assert not any("was not used" in note for done in runs for note in done.notes)
    done = runs[-1]
    if done.repeat:
        (result,) = cli(*shlex.split(command_line("compare", **done.repeat))[1:], "--json").json["results"]
        assert result["confusion"] == read_output(path)[-1].scores.confusion.counts.tolist()
    else:
        assert "No command repeats it" in done.notes[-1]
    return done


def table(header, row, rows=60, seed=0):
    random = np.random.default_rng(seed)
    return "\n".join([header, *(row(*random.integers(1, 9, 2)) for _ in range(rows))]) + "\n"


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
def test_a_byte_order_mark_and_numbers_in_the_last_column(release, tmp_path):
    text = table("\ufeffsize,sold,rooms", lambda a, b: f"{a},{'yes' if a + b > 9 else 'no'},{b}")
    data = written(tmp_path / "flats.csv", text)
    buffer = explorer_buffer("J48", data, class_index=1, release=release)
    assert replicated(tmp_path, buffer, data).repeat
    replicated(tmp_path, buffer, written(tmp_path / "flats.tsv", text.replace(",", "\t")))


@pytest.mark.parametrize("cell", ["'{},5'", "{}"])
def test_cells_that_weka_takes_for_labels(cell, tmp_path):
    text = table("x,y,c\nNA,1,up", lambda a, b: f"{'NA' if a == 8 else cell.format(a)},{b},{'up' if a > b else 'down'}")
    data = written(tmp_path / "d.csv", text)
    replicated(tmp_path, explorer_buffer("NaiveBayes", data), data)


def test_a_table_that_weka_read_on_windows(tmp_path):
    text = table("größe,c", lambda a, b: f"{a},{'früh' if a > b else 'spät'}")
    garbled = written(tmp_path / "garbled.csv", text.encode().decode("cp1252"))
    replicated(tmp_path, explorer_buffer("J48", garbled), written(tmp_path / "d.csv", text))


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
def test_a_text_that_a_sparse_row_leaves_out(release, tmp_path):
    rows = ["{0 'fine day',1 y}", *["{1 y}", "{0 rain}", "{0 'rain day',1 y}"] * 7]
    header = "@relation notes\n@attribute note string\n@attribute c {n,y}\n@data\n"
    data = written(tmp_path / "d.arff", header + "\n".join(rows))
    buffer = explorer_buffer(
        "NaiveBayesMultinomial", data, filters=("StringToWordVector",), class_index=0, release=release
    )
    replicated(tmp_path, buffer, data)


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
def test_the_command_line_trains_row_by_row(release, tmp_path):
    train, test = (written(tmp_path / f"{seed}.arff", random_arff(seed)) for seed in (2, 4))
    text = run_weka("weka.classifiers.bayes.NaiveBayesUpdateable", "-t", train, "-T", test, release=release)
    done = replicated(tmp_path, text, train, test=test, scheme="NaiveBayesUpdateable")
    assert "row by row" in done.inferred[-1]
    assert done.repeat is None


def test_a_test_set_that_is_mapped(tmp_path):
    train = written(tmp_path / "a.csv", table("kind,x,c", lambda a, b: f"k{a},{b},{'up' if a > b else 'down'}"))
    text = table("id,X,kind,c", lambda a, b: f"7,{b},k{a + 1},{'up' if a > b else 'down'}", seed=5)
    test = written(tmp_path / "b.csv", text)
    buffer = explorer_buffer("InputMappedClassifier -I -trim -W J48", train, test=test)
    assert "Attribute mappings" in buffer
    replicated(tmp_path, buffer, train, test=test)


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
def test_a_filter_that_ran_with_no_class(release, tmp_path):
    header = "@relation r\n@attribute x numeric\n@attribute y numeric\n@data"
    data = written(tmp_path / "d.arff", table(header, lambda a, b: f"{a},{2 * a + b}"))
    filters = (f"{UNSUPERVISED}Discretize -B 3 -R last",)
    replicated(tmp_path, explorer_buffer("J48", data, filters=filters, filters_have_class=False, release=release), data)


def test_filters_that_ran_with_another_class(tmp_path):
    filters = ("supervised.attribute.Discretize",)
    replicated(tmp_path, explorer_buffer("NaiveBayes", LOANS, filters=filters, class_index=4), LOANS)


@pytest.mark.parametrize(
    "filters",
    [
        ("Remove -R 2", "ClusterMembership -W weka.clusterers.EM -- -N 2 -I 5"),
        ("ReplaceMissingValues", "PartitionMembership -W weka.classifiers.trees.J48 -- -M 8"),
        ("Remove -R 2", "PrincipalComponents"),
    ],
)
def test_filters_that_hold_a_scheme_or_rename_the_relation(filters, tmp_path):
    data = written(tmp_path / "d.arff", random_arff(2))
    assert replicated(tmp_path, explorer_buffer("J48", data, filters=filters), data).repeat


def test_a_java_class_among_a_filters_options():
    buffer = explorer_buffer("ZeroR", LOANS, filters=("NumericTransform -R 1 -M log",))
    ((name, options),) = steps_in(next(line for line in buffer.splitlines() if line.startswith("Relation")))
    assert _option_words(name, options, find_release()) == ["-R", "1", "-C", "java.lang.Math", "-M", "log"]


@pytest.mark.parametrize(
    ("scheme", "filters", "release"),
    [("J48 -R", (), "3.8.6"), ("OneR", ("unsupervised.instance.Normalize",), "3.6.14")],
)
def test_the_search_passes_a_release_that_cannot_run_it(scheme, filters, release, tmp_path):
    buffer = explorer_buffer(scheme, LOANS, filters=filters, release=release)
    buffer = buffer.replace("Scheme:weka", "Scheme: weka").partition("=== Detailed")[0]  # which hides the release
    (done,) = replicate(written(tmp_path / "out.txt", buffer), LOANS)
    assert (done.verdict, done.weka_version) == ("replicated", release), done
