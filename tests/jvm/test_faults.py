"""Faults, each on the real worker."""

import contextlib
import json
import os
import pkgutil
import shutil
import threading
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.dummy import DummyClassifier

from wekabridge import WekabridgeError, WekaClassifier, compare, read_arff, write_arff
from wekabridge.evaluation.splits import Split
from wekabridge.experiment import predicting
from wekabridge.jvm import java, runtime
from wekabridge.jvm import process as workers
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.cache import fetch
from wekabridge.jvm.java import classify, inspection
from wekabridge.jvm.release import Scheme, find_release

from support import oracle
from support.helpers import (
    BUFFER,
    KILLED,
    KILNS,
    LOANS,
    ON_WINDOWS,
    STUDENTS,
    cli,
    press_ctrl_c,
    process,
    python,
    started,
    wait_until,
    written,
)

pytestmark = pytest.mark.slow

ENDLESS = "weka:MultilayerPerceptron -N 100000000"
BUSY_SECONDS = 6 if ON_WINDOWS else 2.5
ON_A_FULL_DISK = (
    "import sys; sys.dont_write_bytecode = True; "  # Python would keep a cut .pyc, and fail on it ever after
    "from resource import *; setrlimit(RLIMIT_FSIZE, (3000, 3000)); from wekabridge.__main__ import run; run()"
)
needs_a_size_limit = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no limit on the size of a process's files")
SLEEPER = """
import pathlib, time
from sklearn.dummy import DummyClassifier

class Sleeper(DummyClassifier):
    def fit(self, X, y):
        pathlib.Path(__file__).with_name("fitting").touch()
        time.sleep(1000)
"""


def busy_worker(run):
    """The worker of a command, once it is well into its fit."""

    def is_busy(child):
        # Wine gives the time of another process only thread by thread.
        with contextlib.suppress(psutil.Error):
            return sum(thread.user_time + thread.system_time for thread in child.threads()) > BUSY_SECONDS

    return wait_until(lambda: next(filter(is_busy, run.children(recursive=True)), None))


def is_gone(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("stop", "status"), [(press_ctrl_c, 130), (psutil.Popen.kill, KILLED)], ids=["ctrl_c", "kill"])
def test_no_java_outlives_a_stopped_command(stop, status):
    run = started("-m", "wekabridge", "compare", LOANS, "-m", ENDLESS, WEKABRIDGE_JAVA_OPTIONS="-Xss64m")
    worker = busy_worker(run)
    stop(run)
    out, err = run.communicate(timeout=2)
    assert (run.returncode, out) == (status, "")
    # From Python 3.14, its own resource tracker reports what it cleans up after a killed process.
    assert not err.strip() or (status == KILLED and "resource_tracker" in err)
    assert wait_until(lambda: is_gone(worker), 2)


def test_ctrl_c_ends_a_scikit_learn_fit(tmp_path):
    written(tmp_path / "slow.py", SLEEPER)
    run = started("-m", "wekabridge", "compare", LOANS, "-m", "py:slow:Sleeper", PYTHONPATH=tmp_path)
    wait_until((tmp_path / "fitting").exists)
    press_ctrl_c(run)
    assert (run.communicate(timeout=2)[1].strip(), run.returncode) == ("", 130)


def test_after_a_keyboard_interrupt_the_next_call_works():
    code = (
        "import sys; from wekabridge import *\nd = read_arff(sys.argv[1])\n"
        f"try: WekaClassifier({ENDLESS!r}).fit(d.X, d.y)\n"
        "except KeyboardInterrupt: print(WekaClassifier('ZeroR').fit(d.X, d.y).predict(d.X)[0])"
    )
    run = started("-c", code, LOANS)
    busy_worker(run)
    press_ctrl_c(run)
    assert run.communicate(timeout=60) == ("repaid\n", "")


def test_a_killed_worker_fails_one_learner():
    def kill_later(label, share):
        if label == ENDLESS:
            threading.Timer(0.5, psutil.Process(runtime.worker.pid).kill).start()

    killed, finished = compare(LOANS, [ENDLESS, "weka:J48"], progress=kill_later).results
    assert "fewer `jobs`" in killed.error
    assert finished.value("correct") == 467


def test_a_full_heap_fails_one_learner():
    greedy = "weka:RandomCommittee -I 100000"
    done = process("compare", LOANS, "-m", greedy, "-m", "weka:J48", "--json", WEKABRIDGE_JAVA_OPTIONS="-Xmx32m")
    failed, finished = done.json["results"]
    assert (done.code, done.err, finished["correct"]) == (1, "", 467)
    assert "-Xmx" in failed["error"]


def test_a_deep_tree_runs_or_names_the_remedy(tmp_path):
    write_arff(pd.DataFrame({"x": np.arange(4000), "c": ["a", "b"] * 2000}), tmp_path / "d.arff")
    arguments = (
        "compare",
        tmp_path / "d.arff",
        "-m",
        "weka:RandomTree",
        "-m",
        "native:RandomTree",
        "--on-train",
        "--json",
    )
    assert [result["correct"] for result in cli(*arguments).json["results"]] == [4000, 4000]
    failed, finished = process(*arguments, WEKABRIDGE_JAVA_OPTIONS="-Xss400k").json["results"]
    assert "-Xss" in failed["error"]
    assert finished["correct"] == 4000


def test_the_stack_may_be_as_large_as_java_allows():
    assert process("compare", KILNS, "-m", "weka:J48", "--folds", 2, WEKABRIDGE_JAVA_OPTIONS="-Xss1g").code == 0


def test_a_timeout_stops_weka_and_scikit_learn(tmp_path):
    written(tmp_path / "slow.py", SLEEPER)
    learners = "-m", ENDLESS, "-m", "py:slow:Sleeper", "-m", "weka:J48", "-m", "sklearn:RandomTree"
    done = process("compare", LOANS, *learners, "--timeout", 4, "--json", cwd=tmp_path)
    assert [(result["error"] or "")[:23] for result in done.json["results"]] == ["Stopped after 4 seconds"] * 2 + [
        ""
    ] * 2


def test_two_first_runs_at_once_mend_a_damaged_jar(tmp_path):
    cart = fetch(ADD_ONS["weka.classifiers.trees.SimpleCart"])
    written(tmp_path / cart.name, cart.read_bytes()[:5000])
    arguments = "-m", "wekabridge", "compare", KILNS, "-m", "weka:SimpleCart"
    runs = [started(*arguments, WEKABRIDGE_CACHE=tmp_path) for _ in range(2)]
    outputs = [run.communicate(timeout=200) for run in runs]
    assert [out for out, _ in outputs] == [process(*arguments[2:]).out] * 2
    assert sum("Fetching" in err for _, err in outputs) == 1
    assert [path.read_bytes() for path in tmp_path.rglob("*.jar")] == [cart.read_bytes()]


def test_a_home_that_cannot_be_written(tmp_path):
    home = written(tmp_path / "home", "a file, in which not even root can make a folder")
    places = {"HOME": home, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "", "WEKABRIDGE_CACHE": ""}
    if ON_WINDOWS:  # which names the cache's place itself, whatever the variables say
        places["WEKABRIDGE_CACHE"] = home / "cache"
    done = process(
        "compare", LOANS, "-m", "weka:J48", "-m", "weka:SimpleCart", "--json", "--out", tmp_path / "out", **places
    )
    j48, cart = done.json["results"]
    assert (done.code, j48["correct"]) == (1, 467)
    assert "Set WEKABRIDGE_CACHE" in cart["error"]
    assert "weka:J48" in (tmp_path / "out/report.html").read_text("utf-8")


@needs_a_size_limit
@pytest.mark.parametrize("target", ["out.arff", "out.csv", "out.xlsx", "out.parquet", None])
def test_a_full_disk_leaves_nothing_half_written(target, tmp_path):
    arguments = (
        ["convert", LOANS, tmp_path / target] if target else ["compare", LOANS, "-m", "weka:J48", "--out", tmp_path]
    )
    python("-c", ON_A_FULL_DISK, *arguments).refused("cannot be written")
    left = [path for path in tmp_path.rglob("*") if path.is_file() and path.name not in (".lock", "scores.csv")]
    assert all(path.suffix == ".json" and json.loads(path.read_text()) for path in left)


@needs_a_size_limit
def test_on_a_full_disk_a_learner_compiles_without_its_cache(tmp_path):
    learners = "-m", "native:Id3", "-m", "sklearn:RandomTree"
    done = python("-c", ON_A_FULL_DISK, "compare", KILNS, *learners, "--json", WEKABRIDGE_CACHE=tmp_path)
    assert (done.code, [result["error"] for result in done.json["results"]]) == (0, [None, None])
    assert not list(tmp_path.rglob("*.nbc"))


@needs_a_size_limit
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_disk_under_standard_output(options, tmp_path):
    redirected = f"import sys; sys.stdout = open('out', 'w'); print(' ' * 2990); {ON_A_FULL_DISK}"
    done = python("-c", redirected, "read", BUFFER, *options, cwd=tmp_path)
    assert (done.code, done.err.count("\n"), "Free some space" in done.err) == (1, 1, True)


@pytest.mark.parametrize(("locale", "zone"), [("de_DE", "Asia/Kathmandu"), ("tr_TR", "America/St_Johns")])
def test_locale_time_zone_and_paths_change_nothing(locale, zone, tmp_path):
    folder = tmp_path / "Öğrenci verisi é"
    folder.mkdir()
    frame = read_arff(LOANS).frame.rename(columns={"income": "INCOME \u0131İ"})
    frame.insert(0, "day", pd.Timestamp("2021-03-27 23:30") + pd.to_timedelta(np.arange(len(frame)) % 50, "h"))
    write_arff(frame, folder / "veri dosyas\u0131.arff")
    shutil.copy(fetch(ADD_ONS["weka.classifiers.trees.NBTree"]), folder)
    language, country = locale.split("_")
    foreign = {"LC_ALL": f"{locale}.UTF-8", "TZ": zone, "WEKABRIDGE_CACHE": folder}
    foreign["JAVA_TOOL_OPTIONS"] = f"-Duser.language={language} -Duser.country={country}"
    arguments = "compare", folder / "veri dosyas\u0131.arff", "-m", "weka:RandomTree", "-m", "weka:NBTree", "--folds", 2
    assert process(*arguments, COLUMNS=100, **foreign).out == cli(*arguments).out != ""
    assert process("replicate", BUFFER, "--data", STUDENTS, "--weka", "3.9.7", **foreign).code == 0


def test_500_fits_leave_memory_flat():
    code = (
        "import sys, psutil; from wekabridge import *\nd = read_arff(sys.argv[1]); me = psutil.Process()\n"
        "for count in range(1, 501):\n"
        "    WekaClassifier('RandomTree', seed=count).fit(d.X, d.y).predict(d.X)\n"
        "    if count in (150, 500): print(sum(p.memory_info().rss for p in [me, *me.children(True)]))"
    )
    early, late = map(int, python("-c", code, LOANS).out.split())
    assert late < 1.1 * early


def test_javas_garbage_does_not_pile_up():
    code = (
        "import psutil, numpy as np; from wekabridge import WekaClassifier\n"
        "X, y = np.ones((20_000, 400)), np.arange(20_000) % 2\n"
        "for _ in range(25): WekaClassifier('ZeroR').fit(X, y)\n"
        "print(sum(child.memory_info().rss for child in psutil.Process().children(True)) / X.nbytes)"
    )
    assert float(python("-c", code).out) < 15


@pytest.mark.parametrize(("rows", "jobs", "threads"), [(1000, None, 8), (400_000, None, 3), (10**7, 4, 4)])
def test_large_data_gets_fewer_threads_by_default(rows, jobs, threads, monkeypatch):
    monkeypatch.setattr(predicting, "core_count", lambda: 8)
    assert predicting.Limits(jobs).threads((Split(0, 0, np.empty(rows), np.empty(1)),)) == threads


def test_a_worker_that_never_answers_is_given_up(monkeypatch, tmp_path):
    written(tmp_path / "hanging.py", "import time\ndef set_up(): time.sleep(1000)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(workers, "START_SECONDS", 1)
    with pytest.raises(WekabridgeError, match="no answer in 1 seconds"):
        workers.Worker(setup="hanging:set_up").call(os.getpid)


def test_naming_the_functions_of_the_worker_does_not_load_jpype():
    names = [module.name for module in pkgutil.iter_modules(java.__path__)]
    done = python(
        "-c", f"import sys; from wekabridge.jvm.java import {', '.join(names)}; print('jpype' in sys.modules)"
    )
    assert done.out == "False\n"


def test_a_programming_error_in_the_worker_is_no_fault_of_a_learner(monkeypatch):
    monkeypatch.setattr(classify, "run_splits", divmod)  # it does not take these arguments
    with pytest.raises(RuntimeError, match=r"(?s)Traceback.*TypeError: divmod") as raised:
        compare(LOANS, "weka:J48")
    assert not isinstance(raised.value, WekabridgeError)
    assert runtime.call(divmod, 7, 2) == (3, 1)


def test_a_lack_of_memory_in_the_worker_names_the_remedy():
    with pytest.raises(workers.Exhausted, match="Python ran out of memory"):
        workers.Worker().call(bytearray, 2**62)


def test_a_number_that_java_cannot_hold_is_refused_by_name():
    data = read_arff(LOANS)
    with pytest.raises(WekabridgeError, match="min_num_obj takes a value of type int"):
        WekaClassifier("J48", min_num_obj=2**40).fit(data.X, data.y)


def test_a_class_that_cannot_be_made_is_refused_by_name():
    scheme = Scheme("weka.classifiers.trees.j48.NoSplit", (), find_release().classpath())
    with pytest.raises(WekabridgeError, match="NoSplit has no public constructor"):
        runtime.call(inspection.inspect, scheme)


def test_an_estimator_that_cannot_be_unpickled_fails_alone():
    class Unloadable(DummyClassifier):
        def __setstate__(self, state):
            raise KeyError("lost")

    failed, finished = compare(LOANS, {"odd": Unloadable(), "plain": DummyClassifier()}, timeout=60).results
    assert ("Leave out `timeout`" in failed.error, finished.error) == (True, None)


def start_quick_worker(monkeypatch, seconds):
    runtime.worker.stop()
    monkeypatch.setattr(runtime, "_quick_until", time.monotonic() + 60)
    runtime.worker.connect()
    runtime._quick_until = time.monotonic() + seconds
    return runtime.worker.pid


def test_a_job_that_outlasts_the_quick_jvm_gives_the_same_result(monkeypatch):
    (expected,) = compare(LOANS, "weka:RandomForest -I 300").results
    quick = start_quick_worker(monkeypatch, 1)
    (found,) = compare(LOANS, "weka:RandomForest -I 300").results
    assert runtime.worker.pid != quick
    assert np.array_equal(found.predictions.probabilities, expected.predictions.probabilities)


def test_a_time_limit_goes_on_in_the_second_jvm(monkeypatch):
    """Each item takes 1 second. The first JVM does two, and 3 seconds would be enough for the second to end."""
    monkeypatch.setattr(runtime, "core_count", lambda: 2)
    quick = start_quick_worker(monkeypatch, 3)
    answers = runtime.each(3, oracle.slowly, range(4), 1.0)
    assert (len([next(answers), next(answers)]), runtime.worker.pid) == (2, quick)
    with pytest.raises(workers.TimedOut, match="after 3 seconds"):
        list(answers)
