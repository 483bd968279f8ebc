import gzip
import os
import re
import shutil
import textwrap
import time
import tomllib
from types import SimpleNamespace

import pytest

from wekabridge import read_arff, read_output, replicate, run_study, write_arff, write_report
from wekabridge.replication import trials
from wekabridge.replication.folders import inventory, output_files
from wekabridge.replication.outputs import judging

from support.experimenter import save_experiment
from support.explorer import explorer_buffer
from support.helpers import BUFFER, KILNS, LOANS, STUDENTS, cli, study_file, written
from support.weka_command import run_weka


@pytest.fixture(scope="module")
def loans_buffer():
    return explorer_buffer("J48", LOANS, seed=7)


@pytest.fixture
def project(tmp_path, loans_buffer):
    """Two outputs of two releases, under names that say nothing."""
    folder = tmp_path / "old project"
    (folder / "sets").mkdir(parents=True)
    shutil.copy(BUFFER, folder / "a.log")
    written(folder / "b", loans_buffer)
    for name, data in {"1.arff": STUDENTS, "2.arff": LOANS, "3.arff": KILNS}.items():
        shutil.copy(data, folder / "sets" / name)
    return folder


def rows(audit):
    return [(done.file.name, done.data and done.data.name, done.verdict) for done in audit]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_folder_is_paired_by_content_and_its_study_repeats_it(project):
    before = contents(project)
    done = cli("replicate", project, "--out", project / "audit", "--json")
    found = [(run["file"], run["data"], run["verdict"]) for run in done.json["runs"]]
    pairs = [("a.log", "sets/1.arff"), ("b", "sets/2.arff")]
    assert found == [(str(project / output), str(project / data), "replicated") for output, data in pairs]
    assert (done.code, [entry["file"] for entry in done.json["skipped"]]) == (0, [str(project / "sets/3.arff")])
    assert {path: text for path, text in contents(project).items() if project / "audit" not in path.parents} == before
    for name in ("audit.html", "study.toml"):
        assert str(project.parent) not in (project / "audit" / name).read_text()
    assert [table["weka"] for table in tomllib.loads((project / "audit/study.toml").read_text())["data"]] == [
        run["weka_version"] for run in done.json["runs"]
    ]
    study = run_study(project / "audit/study.toml", project.parent / "results")
    saved = [read_output(project / output)[0].scores.pooled["correct"] for output, _ in pairs]
    assert study.scores["correct"].tolist() == saved
    assert write_report(study, project.parent / "results").is_file()
    again = cli("replicate", project, "--out", project / "audit", "--json")
    assert again.json == done.json
    assert "Reused 2 of 2" in again.err


def test_a_verdict_is_reused_only_while_all_is_unchanged(project, tmp_path):
    def interrupt(label, share):
        if label == "b":
            raise KeyboardInterrupt

    def reused(**options):
        return [done.is_reused for done in replicate(project, out=tmp_path / "out", **options)]

    with pytest.raises(KeyboardInterrupt):
        reused(progress=interrupt)
    assert reused() == [True, False]
    written(project / "sets/2.arff", "% a remark\n" + LOANS.read_text())
    assert reused() == [True, False]
    written(project / "b", (project / "b").read_text() + "\n")
    assert reused() == [True, False]
    assert reused(seed=7, weka="3.9.7") == [False, False]


def test_the_next_candidate_is_tried_and_odd_names_do_not_matter(project):
    data = read_arff(LOANS)
    write_arff(data.take(slice(None, None, -1)), project / "reversed.arff")
    (project / "sets/2.arff").rename(project / "sets/loans.backup")
    assert rows(replicate(project / "b")) == [("b", "loans.backup", "replicated")]
    (project / "sets/loans.backup").unlink()
    write_arff(data.take(slice(50)), project / "reversed.arff", overwrite=True)
    (done,) = replicate(project / "b")
    assert done.verdict == "not-run"
    assert "has 50" in done.causes[0]


def test_a_test_set_is_paired(tmp_path):
    data = read_arff(LOANS)
    for name, part in {"x": slice(120), "y": slice(120, 160), "z": slice(160, 200)}.items():
        write_arff(data.take(part), tmp_path / f"{name}.arff")
    written(tmp_path / "out.txt", explorer_buffer("J48", tmp_path / "x.arff", test=tmp_path / "z.arff"))
    (done,) = replicate(tmp_path)
    assert (done.verdict, done.data.name, done.test.name) == ("replicated", "x.arff", "z.arff")


def test_a_neighbours_seed_is_tried_first_but_proves_nothing_by_chance(project, loans_buffer):
    (project / "a.log").unlink()
    written(project / "c", explorer_buffer("NaiveBayes", LOANS, seed=7))
    header = loans_buffer.partition("=== Classifier model")[0]
    correct = re.search("Correctly Classified.*", loans_buffer)[0]
    written(project / "d", f"{header}=== Stratified cross-validation ===\n=== Summary ===\n\n{correct}\n")
    first, second, bare = replicate(project)
    assert (first.tries, second.tries, second.verdict) == (7, 1, "replicated")
    assert bare.verdict == replicate(project / "d", LOANS)[0].verdict == "inconclusive"


def test_a_script_ties_its_outputs_to_their_scheme_filters_and_seed(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    shutil.copy(LOANS, folder / "loans.arff")
    remove, tree = "weka.filters.unsupervised.attribute.Remove -R 1", "weka.classifiers.trees.J48 -M 5 -x 4 -s 321"
    run_weka(*f"{remove} -i loans.arff -o ../gone.arff".split(), folder=folder)
    printed = run_weka(*f"{tree} -t ../gone.arff".split(), folder=folder)
    written(folder / "tree.txt", printed)
    written(folder / "outside.txt", printed)
    lines = [f"{remove} -i loans.arff -o less.arff", f"{tree} -t less.arff > tree.txt"]
    lines += [f"{tree} -t ../gone.arff > outside.txt", f"{tree} -t loans.arff > lost.txt"]
    pattern = f"for f in ../*.arff; do java {tree} -t $f > $f.txt; done\n"
    script = written(folder / "run", "".join(f"java -cp weka.jar {line}\n" for line in lines) + pattern)
    for audit in (replicate(folder), replicate(script)):
        assert rows(audit) == [("outside.txt", None, "not-run")] * 2 + [("tree.txt", "loans.arff", "replicated")] * 2
        assert (audit[-1].seed, audit[-1].repeat["folds"], audit[-1].script) == (321, 4, script)
        reasons = " ".join(entry.reason for entry in audit.skipped)
        assert "lost.txt" in reasons
        assert "gone.arff" not in reasons
    written(script, "java weka.classifiers.misc.SerializedClassifier -model m -t loans.arff > tree.txt\n")
    written(folder / "tree.txt", re.sub("Options:.*", "", printed))
    assert all("only WEKA's own learning" in done.causes[0] for done in replicate(script))


def test_a_bad_file_costs_only_its_own_row(project, loans_buffer, monkeypatch):
    monkeypatch.setattr(inventory, "MAX_DATA_BYTES", 2**20)
    (project / "a.log").unlink()
    unsafe = re.sub(
        "Scheme:.*", "Scheme: weka.classifiers.misc.SerializedClassifier -model <b>/home/me/m", loans_buffer
    )
    written(project / "a <i>unsafe", unsafe)
    bad = {"empty": b"", "binary": bytes(range(256)), "notes": b"Try J48.", "cut.arff": b"@relation x\n@attrib"}
    bad |= {"huge.txt.gz": gzip.compress(b"x" * 2**21), "broken.gz": b"\x1f\x8b\x08"}
    for name, content in bad.items():
        written(project / name, content)
    (project / "link").symlink_to(BUFFER)
    (project / "elsewhere").symlink_to(BUFFER.parent)
    (project / "loop").symlink_to(project / "loop")
    os.mkfifo(project / "pipe")
    audit = replicate(project)
    assert [done.verdict for done in audit] == ["not-run", "replicated"]
    reasons = {entry.file.name: entry.reason for entry in audit.skipped}
    assert reasons.keys() == {*bad, "link", "elsewhere", "loop", "pipe", "1.arff", "3.arff"}
    assert "limit of 1 MiB" in reasons["huge.txt.gz"]
    assert "out of the folder" in reasons["link"]
    page = write_report(audit, project.parent / "out").read_text()
    assert "<i>" not in page
    assert "<b>/" not in page
    shown = cli("replicate", project)
    assert (shown.code, shown.out.splitlines()[-1]) == (1, "2 runs in 2 files: 1 replicated, 1 not-run.")


def fail_on_the_students(monkeypatch):
    def judge_run(run, request, sources, *others):
        if sources.data.name == "1.arff":
            raise KeyError("lost")
        return judging.judge_run(run, request, sources, *others)

    monkeypatch.setattr(output_files, "judge_run", judge_run)


def test_a_programming_error_gives_no_verdict_and_the_other_files_go_on(project, tmp_path, monkeypatch):
    fail_on_the_students(monkeypatch)
    audit = replicate(project, out=tmp_path / "out")
    assert rows(audit) == [("b", "2.arff", "replicated")]
    (failed,) = [entry for entry in audit.skipped if entry.is_our_fault]
    assert (failed.file.name, "KeyError" in failed.reason) == ("a.log", True)
    for target in (project, project / "a.log"):
        shown = cli("replicate", target)
        assert (shown.code, "KeyError" in shown.out) == (1, True), shown
    monkeypatch.undo()
    again = replicate(project, out=tmp_path / "out")
    assert [(done.verdict, done.is_reused) for done in again] == [("replicated", False), ("replicated", True)]


def test_a_slow_run_is_stopped_and_is_not_said_to_differ(project, monkeypatch):
    clock = iter(range(0, 10**9, 300))
    monkeypatch.setattr(trials, "time", SimpleNamespace(monotonic=lambda: next(clock), perf_counter=time.perf_counter))
    written(project / "b", (project / "b").read_text() * 2)
    first, second = replicate(project / "b")
    assert (first.verdict, first.causes) == ("not-run", [output_files.out_of_time(900)])
    assert "has had its 900 seconds" in second.causes[0]


def test_an_experiment_in_a_folder_leaves_out_what_once_took_long(tmp_path):
    shutil.copy(LOANS, tmp_path / "loans.arff")
    run_weka(*save_experiment(tmp_path / "e.xml", ["OneR", "ZeroR"], [LOANS], runs=1))
    results = read_arff(tmp_path / "e.arff")
    results.frame.loc[:9, "UserCPU_Time_training"] = 60.0
    write_arff(results, tmp_path / "e.arff", overwrite=True)
    dear, cheap = replicate(tmp_path)
    assert (dear.verdict, cheap.verdict) == ("not-run", "replicated")
    assert "took 10 minutes" in dear.causes[0]
    for audit in (replicate(tmp_path / "e.arff"), replicate(tmp_path, timeout=100)):
        assert [done.verdict for done in audit] == ["replicated"] * 2


def test_a_script_that_is_told_its_data_is_paired_by_content(tmp_path):
    for data in (LOANS, KILNS):
        shutil.copy(data, tmp_path)
    written(tmp_path / "tree.txt", run_weka("weka.classifiers.trees.J48", "-t", LOANS, "-s", 321))
    written(tmp_path / "run.sh", "java weka.classifiers.trees.J48 -t $1 -s 321 > $RESULTS/tree.txt\n")
    assert rows(replicate(tmp_path)) == [("tree.txt", LOANS.name, "replicated")] * 2


@pytest.mark.parametrize("width", [30, 72])
def test_a_model_may_be_wrapped_anew_but_not_changed(tmp_path, loans_buffer, width):
    model = re.search(r"J48 pruned tree.*?(?=Time taken)", loans_buffer, re.S)[0]
    paragraphs = [textwrap.fill(part, width, break_on_hyphens=False) for part in model.split("\n\n")]
    wrapped = "\n\n".join(paragraphs)
    for text, verdict in ((wrapped, "replicated"), (wrapped.replace("<=", ">", 1), "differs")):
        output = written(tmp_path / "mail.txt", loans_buffer.replace(model, text))
        assert replicate(output, LOANS, seed=7, weka="3.9.7")[0].verdict == verdict


def test_out_never_changes_the_users_files(project):
    cli("replicate", project, "--out", project).refused("is an input")
    cli("replicate", project, "--out", project / "sets").refused("holds other files")
    cli("replicate", project / "absent").refused("absent", "Check the path")
    cli("replicate", project / "sets/1.arff").refused("it is data")


def test_a_data_table_has_its_own_learners_and_resampling(tmp_path):
    own = {"path": KILNS, "learners": ["weka:OneR"], "resampling": {"split": 50}}
    study = study_file(tmp_path, learners=["weka:ZeroR"], resampling={"folds": 2}, data=[{"path": LOANS}, own])
    first, second = run_study(study, tmp_path / "out").comparisons
    assert ([result.name for result in first.results], first.resampling.folds) == (["weka:ZeroR"], 2)
    assert ([result.name for result in second.results], second.resampling.percent) == (["weka:OneR"], 50)


def test_a_cluster_gives_the_same_verdicts(project, monkeypatch):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        audit = replicate(project, scheduler=cluster.scheduler_address)
        fail_on_the_students(monkeypatch)
        after_bug = replicate(project, scheduler=cluster.scheduler_address)
    assert (rows(after_bug), after_bug.is_replicated) == ([("b", "2.arff", "replicated")], False)
    assert rows(audit) == [("a.log", "1.arff", "replicated"), ("b", "2.arff", "replicated")]
    assert audit[0].repeat["data"] == project / "sets/1.arff"


def test_a_script_ties_the_outputs_of_other_tasks(tmp_path):
    shutil.copy(LOANS, tmp_path / "loans.arff")
    commands = {
        "clusters.txt": "weka.clusterers.SimpleKMeans -N 3 -S 4 -t loans.arff",
        "ranks.txt": "weka.attributeSelection.InfoGainAttributeEval -s weka.attributeSelection.Ranker -i loans.arff",
    }
    for name, command in commands.items():
        written(tmp_path / name, run_weka(*command.split(), folder=tmp_path))
    written(tmp_path / "run.bat", "".join(f"java {command} > {name}\r\n" for name, command in commands.items()))
    audit = replicate(tmp_path)
    assert rows(audit) == [(name, "loans.arff", "replicated") for name in commands]


@pytest.mark.parametrize("text", ["a,b\n'1,5',x\n'2,5',y\n", '"a";"b"\r\n1,5;x\r\n2,5;y\r\n\r\n', "a\tb\n1\tx\n2\ty"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_is_known_however_it_was_saved(tmp_path, text, encoding):
    found = inventory.Inventory({}, None, lambda label, share: None, [tmp_path])
    found.add(written(tmp_path / "table", text.encode(encoding)))
    assert [(file.names, file.rows) for file in found.data.values()] == [(("a", "b"), 2)]
