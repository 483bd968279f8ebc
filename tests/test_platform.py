"""What differs between systems: shells, paths, encodings and open files. scripts/check_windows.py runs these too."""

import shutil
import sys

import pytest

from wekabridge import DataError, compare
from wekabridge.jvm import runtime
from wekabridge.report.flags import command_line
from wekabridge.utils.files import write_text
from wekabridge.utils.options import join_options, split_options
from wekabridge.utils.shell import typed_command

from support.helpers import BUFFER, KILNS, LOANS, ON_WINDOWS, STUDENTS, cli, in_shell, process, started, typed, written

COSTS = "2 2\n0 1\n9 0\n"
AWKWARD_WORDS = [
    "",
    "a & echo b | more > c",
    "^(x)^ <y> !z! 'q' a,b;c",
    "%PATH% 100% %%",
    "$HOME * ~",
    r'weka:Vote -B "J48 -x \"a & b\"" -B "c | d"',
    '"',
    '"%PATH%"',
    "C:\\new folder\\",
    "C:\\%OS%\\Öğrenci é",
]


def cost_sensitive(costs):
    return f"weka:CostSensitiveClassifier {costs} -W weka.classifiers.trees.J48"


def test_the_shell_hands_on_every_word_as_it_is(tmp_path):
    written(tmp_path / "words.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    assert in_shell(typed_command([sys.executable, "words.py", *AWKWARD_WORDS]), tmp_path).json == AWKWARD_WORDS
    assert [path.name for path in tmp_path.iterdir()] == ["words.py"]


def test_the_printed_command_repeats_a_run(tmp_path):
    data = shutil.copy(STUDENTS, tmp_path / "R&D 100% $PATH é.arff")
    printed = process("replicate", BUFFER, "--data", data, "--weka", "3.9.7").out
    line = printed.split("Repeat it with:\n")[1].splitlines()[0].strip()
    (result,) = typed(f"{line} --json").json["results"]
    assert result["correct"] == int(BUFFER.read_text().split("Correctly Classified Instances")[1].split()[0])


def test_a_printed_command_keeps_nested_quotes():
    removal = join_options(["weka.filters.MultiFilter", "-F", "weka.filters.unsupervised.attribute.Remove -R 1,2"])
    learner = join_options(["weka:FilteredClassifier", "-F", removal, "-W", "weka.classifiers.trees.J48"])
    (result,) = typed(command_line("compare", LOANS, learners=learner, json=True)).json["results"]
    (expected,) = compare(LOANS, learner).results
    assert (result["learner"], result["correct"]) == (expected.learner, expected.value("correct"))


def test_the_shell_or_the_program_fills_in_a_star(tmp_path):
    for name in ("a.txt", "b.txt"):
        shutil.copy(BUFFER, tmp_path / name)
    shutil.copy(STUDENTS, tmp_path)
    assert typed("wekabridge replicate *.txt --weka 3.9.7", tmp_path).code == 0


def test_paths_with_spaces_and_accents_work_in_options_data_and_out(tmp_path):
    folder = tmp_path / "new Öğrenci é"
    folder.mkdir()
    costs, data = written(folder / "the costs.cost", COSTS), shutil.copy(LOANS, folder / "données.arff")
    learners = cost_sensitive(f'-C "{costs}"'), cost_sensitive(join_options(["-C", str(costs), "-S", "2"]))
    done = process("compare", data, "-m", learners[0], "-m", learners[1], "--json", "--out", folder / "résumé 1")
    (expected,) = compare(LOANS, cost_sensitive('-cost-matrix "[0 1; 9 0]"')).results
    assert [result["correct"] for result in done.json["results"]] == [expected.value("correct")] * 2, done
    assert "données" in (folder / "résumé 1/report.html").read_text("utf-8")


def test_a_windows_path_reads_the_same_as_typed_and_as_weka_writes_it():
    assert split_options(r'-C "C:\new folder\test\r.cost"') == ["-C", r"C:\new folder\test\r.cost"]
    assert split_options(r'-C "C:\\new folder\\test\\r.cost"') == ["-C", r"C:\new folder\test\r.cost"]
    assert split_options(r'-delimiters " \r\n\t.,;:\""') == ["-delimiters", ' \r\n\t.,;:"']


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
def test_a_table_prints_in_any_code_page(encoding):
    run = started("-m", "wekabridge", "compare", KILNS, "-m", "weka:J48", PYTHONIOENCODING=encoding)
    run.stdout.reconfigure(encoding=encoding)
    out, err = run.communicate(timeout=240)
    assert (run.returncode, err) == (0, "")
    assert "88.3333" in out
    assert "±" in out


def test_piped_output_keeps_every_letter(tmp_path):
    data = written(tmp_path / "Öğrenci.csv", "x,sınıf\n" + "1,başarılı\n2,zayıf\n" * 5)  # noqa: RUF001
    assert "başarılı" in process("rules", data, "-m", "weka:J48").out  # noqa: RUF001
    assert "ğ" in process("read", tmp_path / "ğ.txt").err


def test_a_closed_pipe_ends_quietly():
    run = started("-m", "wekabridge", "learners")
    run.stdout.close()
    assert (run.stderr.read(), run.wait()) == ("", 1)


def test_the_worker_does_not_hold_the_users_folder(tmp_path, monkeypatch):
    runtime.worker.start()  # elsewhere, since the console that Wine gives it stays in the folder of its start
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    written(tmp_path / "c.cost", COSTS)
    assert cli("compare", LOANS, "-m", cost_sensitive("-C ../c.cost"), "--folds", 2).code == 0
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").rmdir()


@pytest.mark.skipif(not ON_WINDOWS, reason="Other systems replace an open file")
def test_a_file_that_is_open_elsewhere_is_kept_and_named(tmp_path):
    path = written(tmp_path / "scores.csv", "old")
    with path.open(), pytest.raises(DataError, match="Close it"):
        write_text(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
