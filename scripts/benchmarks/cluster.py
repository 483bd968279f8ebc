"""A study on two Dask workers against one. Each worker is held to a core of its own."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from distributed import Client, LocalCluster

from benchmarks import medians, processes, target
from benchmarks.study import SCHEMES, SETS, study_command


def _seconds(folder: Path, files: list[Path], workers: int) -> float:
    keys = {"n_workers": workers, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**keys) as cluster, Client(cluster) as client:
        for address, core in zip(client.nthreads(), sorted(os.sched_getaffinity(0)), strict=False):
            client.run(_hold_to, core, workers=[address])
        command = study_command(folder, f"on-{workers}", files, SCHEMES, 10)
        return medians(processes([*command, "--scheduler", cluster.scheduler_address]), rounds=1)[0]


def _hold_to(core: int) -> None:
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), {core})


def run(corpus: Path) -> Iterator[bool]:
    files = [corpus / f"datasets/uci/{name}.arff" for name in SETS.split()]
    with tempfile.TemporaryDirectory() as folder:
        two, one = (_seconds(Path(folder), files, workers) for workers in (2, 1))
    yield target("10 x 10 folds on two workers, against one", two, one, at_most=0.6)
