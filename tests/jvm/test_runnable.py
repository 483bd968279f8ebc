import os
import re

import pytest

from wekabridge import WekabridgeError, WekaClassifier, compare, read_arff
from wekabridge.jvm import cache
from wekabridge.jvm.artifacts import Artifact

from support.helpers import KILNS, LOANS, cli, process, random_arff, written
from support.weka_command import run_weka


def correct_in(text):
    return float(re.findall(r"Correctly Classified Instances +(\S+)", text)[-1])


@pytest.mark.parametrize(
    ("scheme", "release"),
    [
        ("trees.J48 -R", "3.8.6"),
        ("rules.PART -R", "3.8.6"),
        ("meta.Bagging -I 2 -W weka.classifiers.trees.SimpleCart -- -M 9", "3.8.1"),
        ("misc.HyperPipes", "3.6.14"),
    ],
)
def test_a_scheme_runs_on_the_nearest_release_that_can_run_it(scheme, release):
    (result,) = compare(LOANS, f"weka:{scheme}").results
    name, *options = scheme.split()
    assert result.value("correct") == correct_in(
        run_weka(f"weka.classifiers.{name}", "-t", LOANS, *options, release=release)
    )
    assert result.weka_version == release
    assert f"WEKA {release}" in result.note


def test_a_release_that_the_user_names_is_kept():
    (result,) = compare(LOANS, "weka:J48 -R", weka="3.9.7").results
    assert result.error
    assert "3.8.6" in result.note


def test_the_estimator_falls_back_too():
    data = read_arff(LOANS)
    assert WekaClassifier("J48", reduced_error_pruning=True).fit(data.X, data.y).weka_version_ == "3.8.6"


def test_a_filter_from_an_add_on():
    done = cli("compare", LOANS, "-m", "weka:ZeroR", "--filter", "Normalize", "--filter", "SMOTE", "--json").json
    smallest = read_arff(LOANS).y.value_counts().min()
    assert done["rows"] == 600 + smallest
    assert any("SMOTE 1.0.3 added to WEKA 3.9.7" in remark for remark in done["remarks"])


def test_an_option_that_opens_a_window_is_dropped():
    with_window, without = compare(KILNS, [f"weka:MultilayerPerceptron -N 5{flag}" for flag in (" -G", "")]).results
    assert with_window.value("mae") == without.value("mae")
    assert "-G was dropped" in with_window.note


def test_weighted_data_reaches_an_updateable_learner_as_on_the_command_line(tmp_path):
    train, test = (written(tmp_path / f"{seed}.arff", random_arff(seed, weights=True)) for seed in (2, 4))
    (result,) = compare(train, "weka:KStar", test=test).results
    expected = correct_in(run_weka("weka.classifiers.lazy.KStar", "-t", train, "-T", test))
    assert result.value("correct") == pytest.approx(expected, abs=1e-4)


def test_javas_own_variables_do_not_reach_the_worker():
    done = process("compare", KILNS, "-m", "weka:J48", _JAVA_OPTIONS="-XX:+UseG1GC", JDK_JAVA_OPTIONS="-Xmx1m")
    assert done.code == 0, done.err


@pytest.mark.parametrize("script", ["printf '\\377\\376'; exit 1", "exec /bin/sleep 600"])
def test_a_failing_or_endless_mvn_is_given_up(script, tmp_path, monkeypatch):
    def unreachable(artifact, scratch):
        raise OSError("offline")

    written(tmp_path / "mvn", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("WEKABRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "MVN_SECONDS", 0.5)
    monkeypatch.setattr(cache, "_directly", unreachable)
    with pytest.raises(WekabridgeError, match="could not be fetched"):
        cache.fetch(Artifact("simpleCART", "1.0.2", "0" * 64))
