import contextlib
import random
import time

import pandas as pd
import psutil
import pytest

from wekabridge.experiment.store import open_store

from support.helpers import KILLED, KILNS, LOANS, STUDENTS, process, started, study_file, wait_until, written

pytestmark = pytest.mark.slow

KEYS = {
    "data": [LOANS, STUDENTS, KILNS],
    "learners": ["weka:J48", "weka:RandomTree", "sklearn:RandomTree", "py:own_port:model"],
    "resampling": {"folds": 4, "repeats": 2},
    "selection": {"methods": ["all", "cfs"]},
}
PORT = """
from sklearn.dummy import DummyClassifier

class Mine(DummyClassifier):
    pass

model = Mine(strategy="stratified")
"""


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    written(folder / "own_port.py", PORT)
    assert process("study", study_file(folder, **KEYS), "--out", folder / "out", "--jobs", 1).code == 0
    return folder


def assert_same(out, expected):
    assert (out / "scores.csv").read_text() == (expected / "scores.csv").read_text()
    names = sorted(path.name for path in (expected / "cells").iterdir())
    assert sorted(path.name for path in (out / "cells").iterdir()) == names
    for name in names[1::2]:
        pd.testing.assert_frame_equal(
            *(pd.read_parquet(folder / "cells" / name) for folder in (out, expected)), check_exact=True
        )


def finished_cells(out):
    return len(list(out.glob("cells/*.json")))


def test_killed_five_times_it_resumes_to_the_same_results(unbroken, tmp_path):
    chance, arguments = random.Random(1), ("study", unbroken / "study.toml", "--out", tmp_path, "--jobs", 2)
    for cells in sorted(chance.sample(range(1, 20), 5)):
        run = started("-m", "wekabridge", *arguments)
        wait_until(lambda: finished_cells(tmp_path) >= cells)  # noqa: B023
        time.sleep(chance.random() / 20)
        run.kill()
        assert run.wait() == KILLED
    assert process(*arguments).code == 0
    assert_same(tmp_path, unbroken / "out")


def test_a_second_run_on_one_folder_is_refused(unbroken, tmp_path):
    with open_store(tmp_path):
        process("study", unbroken / "study.toml", "--out", tmp_path).refused("Another run")


def test_a_cluster_that_loses_a_worker_gives_the_same_results(unbroken, tmp_path):
    address_file = tmp_path / "scheduler.json"
    local = "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", address_file
    parts = [
        started(
            "-m",
            "distributed.cli.dask_scheduler",
            *local,
            "--port",
            0,
            "--dashboard-address",
            "127.0.0.1:0",
            DASK_LOGGING__DISTRIBUTED="error",
        )
    ]
    try:
        for number in range(2):  # each with a cache of its own, and with no way to import the port
            worker = "-m", "distributed.cli.dask_worker", *local, "--no-nanny", "--nthreads", 1
            parts.append(
                started(*worker, WEKABRIDGE_CACHE=tmp_path / f"cache{number}", DASK_LOGGING__DISTRIBUTED="error")
            )
        from distributed import Client

        with Client(scheduler_file=str(address_file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        run = started(
            "-m", "wekabridge", "study", unbroken / "study.toml", "--out", tmp_path / "out", "--scheduler", address
        )
        wait_until(lambda: finished_cells(tmp_path / "out") >= 5)
        parts[1].kill()
        assert finished_cells(tmp_path / "out") < 24
        assert (run.communicate(timeout=200)[1][:10], run.returncode) == ("The report", 0)
    finally:
        for part in parts:
            with contextlib.suppress(psutil.NoSuchProcess):
                part.kill()
    assert_same(tmp_path / "out", unbroken / "out")
