"""Scripts are parsed, never run. Bash itself, with a `java` that only prints its arguments, is the reference."""

import random
import shutil
import subprocess

import pytest

from wekabridge.errors import DataError
from wekabridge.legacy.scripts.reader import is_script, read_script

from support.helpers import BUFFER, LOANS, written

SHELL = r"""#!/bin/bash
# java weka.classifiers.rules.ZeroR -t comment.arff
CP="$CLASSPATH:/opt/weka.jar"; TREE=weka.classifiers.trees.J48
learners="rules.ZeroR bayes.NaiveBayes"
run() { local name=$1; shift; java -cp $CP weka.classifiers.$name "$@" -t a.arff; }
for f in *.arff; do
  for c in 0.1 0.25; do
    java -Xmx1g -cp "$CP" $TREE -C $c \
       -A ${f%.arff}-$(basename $f .arff) -t "$f"
  done
done
for l in $learners; do run $l; done; run rules.OneR -B 3
for i in 1 2 3; do
  if [ $i -eq 2 ]; then java $TREE -M $i -t a.arff; break; else continue; fi
done
for m in {1..2} $(seq 0.5 0.25 1); do java $TREE -M $m -t a.arff; done
[ $i = 1 ] && echo never && java $TREE -t never.arff
o=-U; (o=-R; exit); java $TREE $o -t a.arff
java weka.classifiers.lazy.IBk -A "weka.core.X -A \"weka.core.Y -R 1\"" -B 'it''s $x' -t a.arff
cat <<END >/dev/null
java $TREE -t never.arff
END
"""
BATCH = r"""@echo off
rem java weka.classifiers.rules.ZeroR -t comment.arff
set CP="C:\Program Files (x86)\Weka-3-6\weka.jar"
set "Tree=weka.classifiers.trees.J48"
cd data
for %%f in (*.arff) do (
  for /L %%s in (1,1,2) do (
    java -cp %CP% %TREE% -s %%s ^
      -t %%f >> ..\out\%%~nf.txt 2>&1
  )
)
call :one "my file.arff"
goto :eof
:one
if "%~1"=="other" (echo no) else (
  java weka.Run .IBk -A "weka.core.X -A \"weka.core.Y -R 1\"" -t %1 -x 5 > knn.txt
)
"""


def script(folder, text, name="run.sh"):
    return read_script(written(folder / name, text))


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_words_are_those_that_bash_gives(tmp_path):
    for name in ("a.arff", "b.arff"):
        written(tmp_path / name, "")
    fake_java = 'java() { while [[ $1 != weka.* ]]; do shift; done; printf "%s|" "$@"; echo; }\n'
    printed = subprocess.run(["bash", "-c", fake_java + SHELL], cwd=tmp_path, capture_output=True, text=True).stdout
    found = script(tmp_path, SHELL)
    lines = ["|".join([c.class_name, *c.options, "-t", c.train.path.name, ""]) for c in found.commands]
    assert (lines, found.skipped) == (printed.splitlines(), ())
    assert len(lines) == 15 and found.commands[0].line == 8


def test_batch_file(tmp_path):
    (tmp_path / "data").mkdir()
    written(tmp_path / "data/a.arff", "")
    found = script(tmp_path, BATCH.replace("\n", "\r\n"), "run.bat")
    first, second, third = found.commands
    assert (first.seed, second.seed, first.line, first.train.path) == (1, 2, 8, tmp_path / "data/a.arff")
    assert found.commands_by_output()[tmp_path / "out/a.txt"] == [first, second]
    assert (third.class_name, third.options) == ("IBk", ("-A", 'weka.core.X -A "weka.core.Y -R 1"'))
    assert (third.train.path.name, third.folds, third.line, found.skipped) == ("my file.arff", 5, 16, ())


def test_filters_and_redirections(tmp_path):
    found = script(
        tmp_path,
        """F=weka.filters.unsupervised.attribute
        java $F.Remove -R 1 < raw.arff | java $F.Normalize > a.arff
        java $F.Discretize -b -i a.arff -o train.arff -r b.arff -s test.arff -c last
        java weka.classifiers.meta.Bagging -t train.arff -T test.arff -m c.cost -d m.model -o -W J48 -- -x | tee -a log
        for s in 1 2; do java weka.classifiers.trees.J48 -t a.arff -s $s -split-percentage 70; done > both.txt
        """,
    )
    command = found.commands[0]
    assert [step.class_name.rpartition(".")[2] for step in command.train.steps] == ["Remove", "Normalize", "Discretize"]
    assert (command.train.source.name, command.test.source.name) == ("raw.arff", "b.arff")
    assert command.test.steps[0].fitted_on.path.name == "a.arff"
    assert (command.options, command.printing) == (("-W", "J48", "--", "-x"), ("-o",))
    assert (command.cost.name, command.output.name) == ("c.cost", "log")
    assert [(c.seed, c.split) for c in found.commands_by_output()[tmp_path / "both.txt"]] == [(1, 70), (2, 70)]


def test_lines_that_cannot_be_followed_are_listed_and_nothing_runs(tmp_path):
    found = script(
        tmp_path,
        f"""J=weka.classifiers.trees.J48
        java $J -t a.arff $1
        java $J -t a.arff -C $(touch {tmp_path}/ran)
        for f in absent/*.arff; do java $J -t a.arff -s $f; done
        if grep -q x y; then java $J -t a.arff; fi
        java -cp weka.jar Mine a.arff
        """,
    )
    assert not found.commands and not (tmp_path / "ran").exists()
    assert [skipped.line for skipped in found.skipped] == [2, 3, 4, 5, 6]
    assert "$1" in found.skipped[0].reason and "absent/*.arff" in found.skipped[2].reason


TREE = "java weka.classifiers.trees.J48"
NOT_FOLLOWED = {
    "eval sets a variable": ("o=-U", "eval o=-R", f"{TREE} $o -t /a.arff"),
    "eval sets the folder": ("", "eval cd other", f"{TREE} -t a.arff"),
    "eval sets the program": (f"J='{TREE}'", "eval $1", "$J -t /a.arff"),
    "another script": ("o=-U", ". ./settings", f"{TREE} $o -t /a.arff"),
    "alias": ("", f"alias tree='{TREE}'", "tree -t a.arff"),
    "array": ("o=-U", "o=(-R -B)", f"{TREE} $o -t a.arff"),
    "item of an array": ("o=-U", "o[0]=-R", f"{TREE} $o -t a.arff"),
    "array of files": ("", "f=(a.arff b.arff)", f"{TREE} -t ${{f[1]}}"),
    "array of folders": ("", "d=${folders[1]}", f"{TREE} -t $d/a.arff"),
    "array in a loop": ("", "all=(1 2)", f'for i in "${{all[@]}}"; do {TREE} -t a.arff; done'),
    "array as arguments": ("run() { o=$2; }", "all=(1 2)", f"run $all -U; {TREE} $o -t a.arff"),
    "case sets a variable": ("o=-U", "case x in x) o=-R;; esac", f"{TREE} $o -t a.arff"),
    "case may set it back": ("o=-U", "case x in x) o=-R;; y) o=-U;; esac", f"{TREE} $o -t a.arff"),
    "while may set it back": ("o=-U", "while :; do o=-R; break; o=-U; done", f"{TREE} $o -t a.arff"),
    "case sets the folder": ("", "case x in x) cd other;; esac", f"{TREE} -t a.arff"),
    "case ends a round": ("for i in 1 2; do", "case $i in 1) continue;; esac", f"{TREE} -t a.arff; done"),
    "case ends the script": ("", "case x in x) exit;; esac", f"{TREE} -t a.arff"),
    "case defines a function": ("", "case x in x) f() { :; };; esac", "f"),
    "arithmetic": ("n=1", "n=$((n + 1))", f"{TREE} -M $n -t a.arff"),
    "arithmetic in a word": ("n=1", "echo $((n++))", f"{TREE} -M $n -t a.arff"),
    "arithmetic as a command": ("n=1", "((n += 1))", f"{TREE} -M $n -t a.arff"),
    "arithmetic in a condition": ("n=1", "n=$((n + 1))", f"if [ $n = 1 ]; then {TREE} -t a.arff; fi"),
    "arithmetic before an exit": ("n=1", "n=$((n + 1))", f"[ $n = 2 ] && exit; {TREE} -t a.arff"),
    "arithmetic in a name": ("n=1", "n=`expr $n + 1`", f"{TREE} -t $(basename fold$n.arff)"),
    "arithmetic in a range": ("n=1", "let n=n+1", f"for i in $(seq $n); do {TREE} -t a.arff; done"),
    "for with arithmetic": ("i=0", "for ((i=1; i<3; i++)); do :; done", f"{TREE} -M $i -t a.arff"),
    "while": ("n=1", "while [ $n = 1 ]; do", f"{TREE} -t a.arff; n=2; done"),
    "a later round": ("n=1 o=-U", "while :; do [ $n = 2 ] && o=-R; n=2; done", f"{TREE} $o -t a.arff"),
    "getopts": ("o=-U", "getopts ab o", f"{TREE} $o -t a.arff"),
    "IFS": ("o=-U,-B", "IFS=,", f"{TREE} $o -t a.arff"),
    "captured output": ("", f"n=$({TREE} -t a.arff | wc -l)", f"{TREE} -M $n -t a.arff"),
    "csh": ("#!/bin/csh", "foreach i (1 2)", f"{TREE} -t a.arff"),
    "arithmetic.bat": ("set n=1", "set /a n+=1", f"{TREE} -M %n% -t a.arff"),
    "lines of a file.bat": ("", "for /f %%f in (list) do (", f"{TREE} -t %%f )"),
    "part of a variable.bat": ("set f=a.csv", "set f=%f:csv=arff%", f"{TREE} -t %f%"),
    "another script.bat": ("set o=-U", "call settings.bat", f"{TREE} %o% -t /a.arff"),
    "goto.bat": ("set o=-U", "if %1==a goto run", f"{TREE} -t a.arff\n:run\ncd .."),
}


@pytest.mark.parametrize("case", NOT_FOLLOWED)
def test_a_line_that_is_not_followed_is_listed_with_what_depends_on_it(tmp_path, case):
    found = script(tmp_path, "\n".join(NOT_FOLLOWED[case]), "run.bat" if case.endswith(".bat") else "run.sh")
    assert not found.commands
    assert {skipped.line for skipped in found.skipped} == {2, 3}


def test_commands_that_do_not_depend_on_a_skipped_line_are_followed(tmp_path):
    found = script(
        tmp_path,
        f"""o=-U; n=$((1 + 1))
        for i in 1 2; do case $i in 1) continue;; esac; done
        if [ -z "$1" ]; then echo usage; exit 1; fi
        {TREE} $o -t a.arff > $n.txt
        eval $2
        cd "$(dirname "$0")" || exit; o=-R
        {TREE} $o -t b.arff
        """,
    )
    assert [(c.options, c.train.path, c.output) for c in found.commands] == [
        (("-U",), tmp_path / "a.arff", None),
        (("-R",), tmp_path / "b.arff", None),
    ]
    assert {skipped.line for skipped in found.skipped} == {1, 2, 4, 5}


def test_a_batch_file_may_check_its_arguments(tmp_path):
    found = script(tmp_path, f'if "%1"=="" goto usage\n{TREE} -t %1\ngoto :eof\n:usage\necho Give a file\n', "run.bat")
    assert (len(found.commands), found.skipped) == (1, ())


def test_what_is_unknown_stops_a_command_only_if_it_bears_on_the_result(tmp_path):
    found = script(
        tmp_path,
        """J=weka.classifiers.trees.J48
        $JDK/bin/java -Xmx$1 $FLAGS -cp $2:$WEKA/weka.jar $J -t $DATA/a.arff -d $3 > $OUT/a.txt
        cd $PROJECT
        java weka.filters.unsupervised.attribute.Normalize -i $4 -o b.arff
        java $J -t b.arff > b.txt
        """,
    )
    first, second = found.commands
    assert (first.train.path.name, first.train.is_named, first.output.name) == ("a.arff", True, "a.txt")
    assert (second.train.source.name, second.train.is_named, len(second.train.steps)) == ("$4", False, 1)
    assert not found.skipped


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", "for i in {1..999999999}; do :; done"),
        ("a.sh", "x=a; for i in {1..99}; do x=$x$x; done"),
        ("a.sh", "{ " * 500),
        ("a.bat", ":a\ngoto a"),
        ("a.bat", ":a\ncall :a"),
    ],
)
def test_limits(tmp_path, name, text):
    with pytest.raises(DataError, match="limit"):
        script(tmp_path, text, name)


@pytest.mark.parametrize(("name", "text"), [("a.sh", SHELL), ("a.bat", BATCH)], ids=["shell", "batch"])
def test_damaged_scripts_are_read_or_refused(tmp_path, name, text):
    chance = random.Random(1)
    for _ in range(150):
        start = chance.randrange(len(text))
        damaged = text[:start] + chance.choice("\"'`$(){}|&;<>%\\\n") + text[start + chance.randrange(20) :]
        try:
            assert all(command.line > 0 for command in script(tmp_path, damaged, name).commands)
        except DataError as error:
            assert error.path


def test_is_script():
    assert is_script(SHELL) and is_script(BATCH)
    assert not is_script(BUFFER.read_text()) and not is_script(LOANS.read_text())
    assert not is_script("$ java weka.classifiers.trees.J48 -t a.arff\n\n=== Confusion Matrix ===\n")
