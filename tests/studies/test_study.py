import json
import tomllib

import numpy as np
import pandas as pd
import pytest

from wekabridge import read_output, run_study, write_arff

from support.explorer import explorer_buffer
from support.helpers import BUFFER, KILNS, LOANS, RANKS, ROOT, STUDENTS, cli, study_file, written


def cell_times(out):
    return {path.name: path.stat().st_mtime_ns for path in (out / "cells").glob("*.parquet")}


def test_a_rerun_does_only_what_is_missing_or_changed(tmp_path):
    out, keys = tmp_path / "out", {"data": STUDENTS, "resampling": {"folds": 3}}
    run_study(study_file(tmp_path, learners=["weka:J48", "weka:OneR"], **keys), out)
    before = cell_times(out)
    (damaged,) = (name for name in before if "OneR" in name)
    written(out / "cells" / damaged, b"PAR1")
    study = run_study(
        study_file(tmp_path, learners=["weka:J48", "weka:OneR", "weka:J48 -M 9"], ranks=RANKS, **keys), out
    )
    after = cell_times(out)
    assert [name for name in before if before[name] != after[name]] == [damaged]
    assert len(after) == 3
    assert study.scores["mcm"].notna().all()
    manifest = json.loads((out / "cells" / damaged).with_suffix(".json").read_text())
    assert (manifest["version"], manifest["versions"]["weka"], manifest["resampling"]["seed"]) == (1, "3.9.7", 1)
    assert manifest["versions"]["java"] and len(manifest["data_sha256"]) == 64


def test_a_failed_cell_is_shown_and_left_out_of_the_ranks(tmp_path):
    file = study_file(tmp_path, data=[LOANS, KILNS], learners=["weka:J48", "weka:Id3", "weka:ZeroR"])
    done = cli("study", file, "--out", tmp_path / "out")
    assert done.code == 1
    assert "weka:Id3 failed on loans" in done.out
    assert "Cannot handle numeric" in (tmp_path / "out/report.html").read_text("utf-8")
    assert json.loads((tmp_path / "out/scores.json").read_text())["statistics"][0]["friedman"]["learners"] == [
        "weka:J48",
        "weka:ZeroR",
    ]


def test_selecting_on_all_rows_leaks_and_says_so(tmp_path):
    random = np.random.default_rng(1)
    write_arff(pd.DataFrame(random.integers(2, size=(60, 400))).astype(str), tmp_path / "noise.arff")
    keys = {"data": "noise.arff", "learners": ["weka:NaiveBayes", "sklearn:NaiveBayes"]}
    honest = run_study(study_file(tmp_path, selection={"methods": "info-gain"}, **keys), tmp_path / "out")
    done = cli(
        "study",
        study_file(tmp_path, selection={"methods": "info-gain", "on_all_rows": True}, **keys),
        "--out",
        tmp_path / "out",
    )
    leaked = pd.read_csv(tmp_path / "out/scores.csv")
    assert (leaked["accuracy"].to_numpy() > honest.scores["accuracy"].to_numpy() + 0.15).all()
    texts = [
        path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.*") if path.suffix in (".html", ".csv", ".tex")
    ]
    assert all("leaking" in text for text in [done.out, *texts])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('lerners = ["weka:J48"]', ["line 2", "Did you mean 'learners'"]),
        ("folds = 5", ["line 2", "[resampling]"]),
        ('[resampling]\nfolds = "ten"', ["line 3", "whole number"]),
        ("[resampling]\nfolds = 5\nsplit = 66", ["only one of `folds`, `split`"]),
        ("cost_scale = 5", ["line 2", "Add `ranks`"]),
        ('ranks = "repaid"', ["line 2", "`ranks` cannot read"]),
        ('filters = ["Remuve"]', ["line 2", "Remove"]),
        ('version = "1"', ["line 2", "whole number"]),
        ('[selection]\nmethods = ["info-gian"]', ["line 3", "info-gain"]),
        ('learners = ["weka:J48 -Z"]', ["line 2", "-Z"]),
        ('measure = "mcm"', ["needs costs"]),
        ('[selection]\nmethods = ["cfs"]\nkeep = 3', ["line 4", "keep applies only to"]),
        ("version = 2", ["Upgrade"]),
        ("learners = [weka:J48]", ["not TOML", "line 2"]),
    ],
)
def test_a_faulty_study_file(text, words, tmp_path):
    cli("study", written(tmp_path / "s.toml", f"data = '{LOANS}'\n{text}\n"), "--out", tmp_path / "out").refused(
        "s.toml", *words
    )
    assert not (tmp_path / "out").exists()


def test_a_selection_without_methods_is_pointed_out(tmp_path):
    file = study_file(tmp_path, data=KILNS, learners=["weka:ZeroR"], selection={"keep": 2})
    done = cli("study", file, "--out", tmp_path / "out")
    assert (done.code, "selects nothing" in done.err) == (0, True)


def test_a_converted_buffer_gives_its_result_again(tmp_path):
    text = explorer_buffer("J48 -M 4", LOANS, filters=("Remove -R 3",), seed=5, cost=[[0, 1], [4, 0]])
    for buffer, data in ((BUFFER, STUDENTS), (written(tmp_path / "b.txt", text), LOANS)):
        assert cli("convert", buffer, tmp_path / "s.toml", "--data", data, "--native", "--overwrite").code == 0
        (saved,) = read_output(buffer)
        weka, native = run_study(tmp_path / "s.toml", tmp_path / "out").comparisons[0].results
        assert native.learner.startswith("native:J48")
        for result in (weka, native):
            assert np.array_equal(result.scores.confusion.counts, saved.scores.confusion.counts)
    assert weka.value("total_cost") == saved.scores.pooled["total_cost"]


def test_converting_refuses_what_replicate_refuses(tmp_path):
    text = BUFFER.read_text().replace("trees.J48", "misc.SerializedClassifier")
    cli("convert", written(tmp_path / "b.txt", text), tmp_path / "s.toml").refused("only WEKA's own learning")


def test_a_set_up_from_another_machine(corpus, tmp_path):
    done = cli("convert", corpus / "weka_outputs/experiment-setup.xml", tmp_path / "s.toml")
    study = tomllib.loads((tmp_path / "s.toml").read_text())
    assert (study["weka"], study["resampling"]) == ("3.8.1", {"folds": 10, "repeats": 3, "seed": 1})
    assert (len(study["learners"]), study["data"][0]) == (4, "get-drink-set.arff")
    assert "beside the study file" in done.out


def test_ramaswamis_study_runs_on_the_sample(tmp_path):
    text = (ROOT / "scripts/studies/ramaswami.toml").read_text().replace("folds = 10", "folds = 2")
    (comparison,) = run_study(written(tmp_path / "s.toml", text), tmp_path / "out", data=STUDENTS).comparisons
    assert (len(comparison.results), comparison.failed) == (30, False)
    assert comparison.cost_matrix[0].round(2).tolist() == [0, 2, 4, 6, 18]


def test_runs_on_different_classes_do_not_become_one_study(tmp_path):
    text = explorer_buffer("J48", LOANS) + explorer_buffer("NaiveBayes", LOANS, class_index=4)
    cli("convert", written(tmp_path / "b.txt", text), tmp_path / "s.toml", "--data", LOANS).refused("different classes")
