import importlib
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from itertools import islice

import numpy as np
import psutil
import pytest
from PIL import Image

import workbench as wb
from tests.elsewhere import Hanging, eventually, everything_in, has_ended
from tests.faces import call, rows_of, write_study
from tests.loopback import Loopback, closed_port, silent_server
from tests.networks import write_network
from workbench.cli import running
from workbench.experiment import runner
from workbench.experiment.workers import base, cluster, connection, on_worker
from workbench.experiment.workspace import Workspace
from workbench.support.errors import Cancelled


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 120)


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    loopback = Loopback(tmp_path_factory.mktemp("cluster"))
    try:
        yield loopback.add_workers(2)
    finally:
        loopback.close()


@pytest.fixture
def before_sending(monkeypatch):
    """Does something once the workers are checked and the features are made."""

    def then(act, pack=base.pack):
        monkeypatch.setattr(base, "pack", lambda *given: (act(), pack(*given))[1])

    return then


@pytest.mark.parametrize("splits", [2, 12])
def test_each_worker_gets_the_data_once_and_keeps_none(small, two, splits):
    def history(dask_worker):
        events = [(str(event[0]), event[1]) for event in dask_worker.state.log]
        dask_worker.state.log.clear()
        return [key[2:8] for key, event in events if event == "put-in-memory"]

    two.on_workers(history)
    there = wb.compare(small, "nlda", 3, repeats=splits, cluster=two.address)
    assert everything_in(there) == everything_in(wb.compare(small, "nlda", 3, repeats=splits))
    assert [held.count("parcel") for held in two.on_workers(history)] == [1, 1]

    def keeps(dask_worker):
        parcels = importlib.import_module("workbench.experiment.workers.parcels")
        return len(dask_worker.data) + len(parcels._opened)

    eventually(lambda: two.on_workers(keeps) == [0, 0])


def test_a_trial_that_has_arrived_is_not_held_for_the_next_death(small, results, two):
    def held(dask_worker):
        return sum(key[0].startswith("trials") for key in dask_worker.state.tasks)

    fresh = runner.begin(Workspace(small), results.plan)
    with closing(runner.run(fresh, executor=cluster.Cluster(two.address))) as batches:
        assert len(list(islice(batches, 12))) == len(results.splits)
        eventually(lambda: two.on_workers(held) == [0, 0])


PLUGIN = """
from parts.cut import WIDTH

class Cut:
    def fit(self, X, y): pass
    def transform(self, X): return X[:, :WIDTH]
"""


def test_workers_need_none_of_the_users_files(small, two, tmp_path, monkeypatch, before_sending):
    (own := tmp_path / "own" / "parts").mkdir(parents=True)
    monkeypatch.syspath_prepend(folder := own.parent)
    (own / "cut.py").write_text("WIDTH = 300")
    (folder / "mine.py").write_text(PLUGIN)
    (folder / "imported.py").write_text(PLUGIN.replace("Cut", "Imported"))
    write_network(folder / "net.onnx")
    np.savez(folder / "rows.npz", embeddings=small.matrix[:, ::9], names=small.names)
    Image.fromarray(small.images[0].T).save(folder / "cover.png")

    class InScript:
        def fit(self, X, y):
            self.mean = X.mean(axis=0)

        def transform(self, X):
            return abs(X - self.mean)

    methods = ["Cut", importlib.import_module("imported").Imported(), InScript()]
    methods += [f"nlda:features={folder / name}" for name in ("net.onnx", "rows.npz")]
    options = {"plugins": folder / "mine.py", "occluder": str(folder / "cover.png")}
    options |= {"k": 3, "repeats": 2, "corrupt": "block=0.3"}
    try:
        here = wb.compare(small, methods, **options)
        before_sending(lambda: shutil.rmtree(folder))
        there = wb.compare(small, methods, cluster=two.address, **options)
    finally:
        for name in ("imported", "parts", "parts.cut"):
            del sys.modules[name]
    assert everything_in(there) == everything_in(here)
    assert [row["mean"] is None for row in there.rows] == [False] * 9 + [True]


def test_the_commands_and_studies_give_the_local_numbers(sample, two, tmp_path, capsys):
    study = write_study(tmp_path, sample)
    for command in (("reproduce", "--repeats", 1), ("run", study)):
        two.on_workers(lambda dask_worker: dask_worker.state.log.clear())
        rows = rows_of(capsys, *command, "--cluster", two.address)
        assert any(two.on_workers(lambda dask_worker: len(dask_worker.state.log)))
        assert rows == rows_of(capsys, *command)


def test_cancel_stops_every_worker(small, two, tmp_path):
    plugin = Hanging(tmp_path)

    def cancel_once_both_run(*_):
        if len(plugin.pids) == 2:
            raise Cancelled

    options = {"plugins": plugin.file, "progress": cancel_once_both_run, "repeats": 2}
    try:
        with pytest.raises(Cancelled):
            wb.compare(small, "Hangs", 2, cluster=two.address, **options)
        eventually(lambda: all(map(has_ended, plugin.pids)))
    finally:
        plugin.let_go()


@pytest.mark.parametrize("joins_late", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("setitem(sys.modules, 'workbench', None)", "cannot import the workbench"),
        ("setattr('workbench.__version__', '0.0.7')", "has workbench 0.0.7, and this is"),
        ("setattr('workbench.experiment.workers.on_worker.edition', str)", "code differs"),
        (
            "setitem(sys.modules['workbench.experiment.workers.on_worker'].get_library_versions(),"
            " 'scipy', '0.1')",
            "has scipy 0.1, and this is",
        ),
    ],
)
def test_a_worker_with_other_software_is_refused(
    small, two, before_sending, change, message, joins_late
):
    def alter():
        code = f"import sys, pytest; sys.patch = pytest.MonkeyPatch(); sys.patch.{change}"
        two.on_workers(lambda: exec(code, {}))

    before_sending(alter if joins_late else pytest.fail)
    if not joins_late:
        alter()
    try:
        with pytest.raises(wb.ClusterError, match=f"{message}.*Install the same"):
            wb.compare(small, k=2, repeats=1, cluster=two.address)
    finally:
        two.on_workers(lambda: sys.patch.undo())


@pytest.mark.parametrize(
    ("has", "message"),
    [({"python": "3.1.4"}, "has Python 3.1,"), ({"numpy": None}, "has no workb")],
)
def test_a_scheduler_with_other_software_is_refused(small, two, monkeypatch, has, message):
    with two.client() as client:
        versions = client.get_versions()
    versions["scheduler"]["packages"] |= has
    monkeypatch.setattr(type(client), "get_versions", lambda _: versions)
    with pytest.raises(wb.ClusterError, match=f"The scheduler {message}"):
        wb.compare(small, cluster=two.address)


def test_a_cluster_that_falls_apart_loses_no_trial(small, two, tmp_path, monkeypatch, capsys):
    plugin, frail = Hanging(tmp_path), Loopback(tmp_path)
    command = ["run", "sample", "--resize", "12x14", "-k", 3, "--repeats", 1]
    command += ["-m", "nlda", "-m", "Hangs", "--plugin", plugin.file]
    for name in ("FIRST_WORKER_SECONDS", "NEXT_WORKER_SECONDS"):
        monkeypatch.setattr(connection, name, 0)

    def at_the_first_trial(process):
        def progress(activity, done, total):
            if activity.startswith("Fitting") and done:
                process.kill()

        monkeypatch.setattr(running, "progress", progress)
        status, _, err = call(capsys, *command, "--cluster", frail.address)
        assert status == 1 and "Stopped after 1 of 2 trials" in err
        return err

    try:
        with pytest.raises(wb.ClusterError, match="has no workers"):
            wb.compare(small, cluster=frail.add_workers(0).address)
        # With a thread for each task, so that the one that hangs keeps no other waiting.
        assert "has no workers" in at_the_first_trial(frail.add_workers(1, 2).processes[-1])
        err = at_the_first_trial(frail.add_workers(1, 2).scheduler)
        assert "no longer answers" in err
    finally:
        frail.close()
        plugin.let_go()
    *resume, address = shlex.split(err.partition("To go on: workbench ")[2].splitlines()[0])
    assert address == frail.address
    monkeypatch.undo()
    assert rows_of(capsys, *resume, two.address) == rows_of(capsys, *command)


def test_a_killed_worker_loses_nothing(small, two, tmp_path):
    plugin, killed = Hanging(tmp_path), []

    def kill_a_busy_worker(*_):
        if plugin.pids and not killed:
            killed.append(psutil.Process(plugin.pids[0]).parent())
            assert killed[0].pid in [process.pid for process in two.processes[1:]]
            killed[0].kill()
            plugin.let_go()

    options = {"methods": ["Hangs", "nlda"], "k": "2-4", "repeats": 4, "plugins": plugin.file}
    there = wb.compare(small, cluster=two.address, progress=kill_a_busy_worker, **options)
    assert killed[0].pid not in two.on_workers(os.getpid)
    two.add_workers(1)
    assert everything_in(there) == everything_in(wb.compare(small, **options))


def test_a_wrong_address_fails_the_whole_study_and_leaves_it_to_resume(sample, tmp_path):
    file = write_study(tmp_path, sample)
    with pytest.raises(wb.ClusterError, match="No Dask scheduler answers") as caught:
        wb.run_study(file, cluster=closed_port())
    assert wb.resume(caught.value.results).complete


def test_a_server_that_says_nothing_is_given_up(small, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with silent_server() as address, pytest.raises(wb.ClusterError, match="timed out"):
        wb.compare(small, cluster=address)


@pytest.mark.parametrize(("frozen", "remedy"), [(False, "pip install distr"), (True, "standalone")])
def test_without_dask_the_message_says_how_to_get_it(small, monkeypatch, frozen, remedy):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    with pytest.raises(wb.ClusterError, match=f"needs distributed.*{remedy}"):
        wb.compare(small, cluster=closed_port())


def test_without_dask_the_exit_code_is_that_of_any_missing_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = call(capsys, "run", "sample", "-k2", "--cluster", closed_port())
    assert status == 1 and "needs distributed" in err


@pytest.mark.parametrize("address", ["", "8786", "http://127.0.0.1:1", "127.0.0.1:x", "[", 7])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(wb.UsageError, match="tcp://HOST:PORT"):
        cluster.Cluster(address)


@pytest.mark.parametrize("line", ["{}\n[[database]]", "[[database]]\n{}"])
def test_a_study_file_cannot_name_a_cluster(tmp_path, line):
    text = line.format(f'cluster = "{closed_port()}"') + '\npath = "sample"'
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(wb.WorkbenchError, match="cluster") as caught:
        wb.run_study(tmp_path / "study.toml")
    assert not isinstance(caught.value, wb.ClusterError)


def test_an_adaptive_cluster_with_no_workers_is_waited_for(small, tmp_path, monkeypatch):
    program = """
import sys
from distributed import LocalCluster
cluster = LocalCluster(
    n_workers=0, processes=False, protocol="tcp", host="127.0.0.1", threads_per_worker=1,
    dashboard_address="127.0.0.1:0", worker_dashboard_address="127.0.0.1:0",
)
cluster.adapt(minimum=0, maximum=1)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""
    monkeypatch.setattr(connection, "FIRST_WORKER_SECONDS", 0)
    monkeypatch.setattr(connection, "MANAGED_WORKER_SECONDS", 120)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as manager:
        try:
            results = wb.compare(small, k=2, repeats=2, cluster=manager.stdout.readline().strip())
        finally:
            manager.kill()
    assert results.rows == wb.compare(small, k=2, repeats=2).rows


def test_the_digest_of_the_code_covers_the_image_features(tmp_path, monkeypatch):
    monkeypatch.setattr(wb, "__file__", str(tmp_path / "__init__.py"))
    before = on_worker.edition.__wrapped__()
    (tmp_path / "images").mkdir()
    (tmp_path / "images/lbp.py").write_text("RADIUS = 3")
    assert on_worker.edition.__wrapped__() != before
