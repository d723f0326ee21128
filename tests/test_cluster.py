"""The same results on a real Dask cluster, on loopback, as on one machine."""

import threading
import time

import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

import bnlab
from bnlab.cli import main
from bnlab.common import tasks


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster
        tasks.connect(cluster.scheduler_address).close()


def compare(group):
    models = {"EvolvedTAN": bnlab.EvolvedTAN(n_iter=300, random_state=0)}
    scores = bnlab.compare_models(group.counts, group.y, models, prepare=group.vocabulary)
    return scores[scores["measure"] != "fit_seconds"]


def test_a_worker_killed_on_the_way_changes_nothing(cluster, small_study, monkeypatch):
    group = bnlab.open_study(small_study).groups["left"]
    alone, killed = compare(group), []

    def kill_a_busy_worker():
        deadline = time.monotonic() + 60
        while not killed and time.monotonic() < deadline:
            for worker in list(cluster.scheduler.workers.values()):
                if worker.processing and not killed:
                    psutil.Process(worker.pid).kill()
                    killed.append(worker.pid)
            time.sleep(0.001)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    monkeypatch.setenv(tasks.SCHEDULER_VARIABLE, cluster.scheduler_address)
    together = compare(group)
    killer.join()
    assert killed
    pd.testing.assert_frame_equal(together, alone)


def test_a_report_made_on_the_cluster_has_the_same_tables(cluster, small_study, monkeypatch):
    def tables(name, *options):
        monkeypatch.setenv("BNLAB_CACHE", str(small_study / f"{name} cache"))
        out = small_study / name
        only = ["--only", "1", "--only", "7"]
        assert main(["report", str(small_study), *only, "--out", str(out), *options]) == 0
        return {path.name: path.read_bytes() for path in out.glob("tables/*.csv")}

    monkeypatch.setenv(tasks.SCHEDULER_VARIABLE, "")
    alone, tasks_before = tables("alone"), cluster.scheduler.n_tasks
    assert len(alone) > 5
    assert tables("together", "--scheduler", cluster.scheduler_address) == alone
    assert cluster.scheduler.n_tasks > tasks_before


def test_a_task_starts_no_threads_of_its_own():
    assert tasks.run_tasks(tasks.thread_count, [(), ()], "Counting") == [1, 1]
