"""Finished trials survive signals, full disks and databases that fail."""

import errno
import os
import signal
import subprocess
import sys

import pytest

import workbench as wb
from tests.elsewhere import Hanging, eventually
from tests.faces import call, rows_of, spawn, write_folder
from workbench.experiment.storage import autosave

QUICK = ("sample", "--subjects", "s[1-8]", "--resize", "23x28", "-k", 2, "--repeats", 4)
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and devices")


@pytest.fixture
def default_sighup():
    """Reset SIGHUP, which a child process would ignore if the tests were started by `nohup`."""
    previous_handler = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, previous_handler)


@posix
@pytest.mark.usefixtures("default_sighup")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_keeps_the_trials_of_a_run_without_out(tmp_path, state_folder, name):
    plugin = Hanging(tmp_path)
    methods = ("-m", "nlda", "-m", "Hangs", "--plugin", plugin.file)
    with spawn("run", *QUICK[:-1], 1, *methods) as process:
        try:
            eventually(lambda: list(state_folder.glob("unsaved/*.wbx")))
            process.send_signal(number := getattr(signal, name))
            _, error = process.communicate(timeout=60)
        finally:
            plugin.let_go()
    (file,) = state_folder.glob("unsaved/*")
    assert wb.reopen(file).rows[0]["mean"] > 50
    assert [path.stat().st_mode & 0o777 for path in (file.parent, file)] == [0o700, 0o600]
    if name != "SIGKILL":
        assert process.returncode == 128 + number and f"workbench resume '{file}'" in error


def test_a_finished_run_leaves_no_unsaved_results(state_folder, monkeypatch, capsys):
    monkeypatch.setattr(autosave, "_LEAST_INTERVAL", 0)
    rows_of(capsys, "run", *QUICK)
    assert list((state_folder / "unsaved").iterdir()) == []


@posix
def test_results_that_cannot_be_printed_are_saved(state_folder):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "workbench", "run", *map(str, QUICK)]
        assert subprocess.run(command, stdout=full, stderr=subprocess.DEVNULL).returncode == 1
    (file,) = state_folder.glob("unsaved/*")
    assert wb.reopen(file).complete


@pytest.mark.parametrize(("failure_count", "expected_status"), [(1, 0), (10**6, 1)])
def test_failed_saves_do_not_cost_the_table(
    tmp_path, monkeypatch, capsys, failure_count, expected_status
):
    def fsync(descriptor):
        attempts.append(descriptor)
        if len(attempts) <= failure_count:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    attempts, expected = [], call(capsys, "run", *QUICK)[1]
    monkeypatch.setattr(autosave, "_LEAST_INTERVAL", 0)
    monkeypatch.setattr(os, "fsync", fsync)
    status, out, _ = call(capsys, "run", *QUICK, "--out", tmp_path / "out", "--chart", "rates")
    assert (status, out) == (expected_status, expected) and len(attempts) > 1


def test_an_exported_experiment_is_on_the_disk_before_it_replaces_the_old(
    results, tmp_path, monkeypatch
):
    wb.export_all(results, tmp_path, charts="rates")
    file, synced = tmp_path / "experiment.wbx", {}
    old_inode = file.stat().st_ino

    def fsync(descriptor):
        synced.setdefault(os.fstat(descriptor).st_ino, file.stat().st_ino)

    monkeypatch.setattr(os, "fsync", fsync)
    wb.export_all(results, tmp_path, charts="cmc", overwrite=True)
    assert synced[file.stat().st_ino] == old_inode != file.stat().st_ino


@pytest.mark.parametrize("methods", [("-m", "crc"), ("-m", "nlda", "-m", "crc")])
def test_an_export_is_not_replaced_while_one_of_its_databases_fails(
    sample, tmp_path, capsys, methods
):
    a, b, out = tmp_path / "a", tmp_path / "b", tmp_path / "out"
    write_folder(a, sample.images[:40, ::8, ::8], sample.labels[:40])
    write_folder(b, sample.images[40:80, ::8, ::8], sample.labels[40:80])
    command = ("run", a, b, "-k", 2, "--repeats", 2, "--out", out, "--chart", "rates")
    expected = rows_of(capsys, *command, "-m", "nlda")
    b.rename(tmp_path / "unmounted")
    b.mkdir()
    status, table, error = call(capsys, *command, *methods, "--overwrite")
    assert status == 1 and "CRC" in table and "not replaced" in error
    assert wb.reopen(out / "experiment.wbx").rows == expected and (out / "b/table.md").exists()
    b.rmdir()
    (tmp_path / "unmounted").rename(b)
    status, _, error = call(capsys, *command, *methods, "--overwrite")
    assert status == 0 and f"from the {2 if len(methods) == 2 else 6} trials" in error
    assert wb.reopen(out / "experiment.wbx").complete and not list(out.glob("unfinished-*"))


def test_an_oversized_figure_is_refused_before_the_run(tmp_path, capsys):
    for size in (("--height", 2000, "--dpi", 600), ("--width", 1000, "--dpi", 1200)):
        status, out, error = call(capsys, "run", *QUICK, "--out", tmp_path / "out", *size)
        assert (status, out) == (2, "") and "100,000,000 pixels" in error
    assert not (tmp_path / "out").exists()
