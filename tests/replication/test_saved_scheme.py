"""A saved scheme is judged before it runs, and changed only where it cannot run as it stands."""

import tomllib

import pytest

from wekabridge import replicate
from wekabridge.jvm.release import find_release
from wekabridge.replication.schemes import guarded_scheme

from support.explorer import explorer_buffer
from support.helpers import LOANS, cli, random_arff, written

WORDS = "weka.filters.unsupervised.attribute.StringToWordVector"


def with_scheme(scheme):
    lines = explorer_buffer("ZeroR", LOANS).splitlines()
    return "\n".join(f"Scheme: {scheme}" if line.startswith("Scheme:") else line for line in lines)


@pytest.mark.parametrize("illegal", ["", "-no-such-option 3 "])
@pytest.mark.parametrize("command", ["replicate", "convert"])
def test_a_file_option_that_only_weka_sees(command, illegal, tmp_path):
    kept = written(tmp_path / "kept.txt", "mine")
    scheme = f'FilteredClassifier -F "{WORDS} -P -- -dictionary {kept.as_posix()}" {illegal}-W J48'
    path = written(tmp_path / "out.txt", with_scheme(f"weka.classifiers.meta.{scheme}"))
    rest = ["--data", LOANS] if command == "replicate" else [tmp_path / "study.toml"]
    cli(command, path, *rest).refused("only WEKA's own learning")
    assert kept.read_text() == "mine"
    assert not (tmp_path / "study.toml").exists()


def test_an_option_that_opens_a_window_is_dropped_with_a_note(tmp_path):
    text = explorer_buffer("MultilayerPerceptron -N 5 -H 1", LOANS).replace(" -H 1", " -H 1 -G -R")
    path = written(tmp_path / "out.txt", text)
    (done,) = replicate(path, LOANS)
    assert done.verdict == "replicated"
    assert "-G was dropped" in " ".join(done.notes)
    converted = cli("convert", path, tmp_path / "study.toml")
    assert "-G was dropped" in " ".join((converted.out + converted.err).split())
    assert "-G" not in tomllib.loads((tmp_path / "study.toml").read_text())["learners"][0].split()


def test_a_study_gets_no_option_that_was_not_judged(tmp_path):
    path = written(tmp_path / "out.txt", with_scheme("weka.classifiers.trees.J48 -M 4 -no-such-option 3"))
    assert cli("convert", path, tmp_path / "study.toml").code == 0
    assert tomllib.loads((tmp_path / "study.toml").read_text())["learners"] == ["weka:J48 -M 4"]


@pytest.mark.parametrize(
    ("scheme", "filters"),
    [("J48", ("NumericTransform -R 1 -M cbrt",)), ("AttributeSelectedClassifier", ()), ("DecisionTable", ())],
)
def test_honest_schemes_pass(scheme, filters, tmp_path):
    path = written(tmp_path / "out.txt", explorer_buffer(scheme, LOANS, filters=filters))
    assert replicate(path, LOANS)[0].verdict == "replicated"


def test_a_learner_with_static_state_gets_one_thread(tmp_path):
    data = written(tmp_path / "d.arff", random_arff(2))
    path = written(tmp_path / "out.txt", explorer_buffer("BFTree", data, release="3.6.14"))
    (done,) = replicate(path, data, jobs=8)
    assert (done.verdict, done.tries) == ("replicated", 1)
    assert guarded_scheme(done.run.setup.scheme, find_release("3.6.14")).runnable.threads(8) == 1
