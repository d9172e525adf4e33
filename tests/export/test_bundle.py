"""An export destroys nothing, and the same command always finishes it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.faces import call, write_folder
from workbench.analysis import one_split
from workbench.analysis.one_split import OneSplit
from workbench.export.folder import ExportFolder
from workbench.support.export_record import HIDDEN

SMALL = ("sample", "--subjects", "s[1-8]", "--resize", "23x28")
QUICK = ("-m", "nlda", "--chart", "rates", "--dpi", 50)
RUN = ("run", *SMALL, *QUICK, "-k", 2, "--repeats", 3)
OTHER = ("run", *SMALL, *QUICK, "-k", 3, "--repeats", 1)
POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files_in(folder):
    files = (
        path for path in Path(folder).rglob("*") if path.is_file() and HIDDEN not in path.parts
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def succeed(capsys, *arguments):
    status, _, err = call(capsys, *arguments)
    assert status == 0, err
    return err


def in_process_of_its_own(*arguments, before="", **streams):
    program = f"{before}\nimport sys; from workbench.cli import main; sys.exit(main())"
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
    return subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], text=True, **streams
    )


def test_overwriting_removes_the_earlier_export_and_nothing_else(capsys):
    succeed(capsys, *RUN, "--chart", "cmc", "--out", "o")
    mine = {"roc.png": b"my roc", "notes.txt": b"my notes", "cmc.svg": b"retouched"}
    for name, content in mine.items():
        Path("o", name).write_bytes(content)
    before = files_in("o")
    assert call(capsys, *OTHER, "--out", "o")[0] == 1
    assert files_in("o") == before
    succeed(capsys, *OTHER, "--out", "o", "--overwrite")
    succeed(capsys, *OTHER, "--out", "fresh")
    assert files_in("o").keys() == files_in("fresh").keys() | mine.keys()
    assert mine.items() <= files_in("o").items()


def test_a_file_of_the_users_in_the_way_is_refused_or_set_aside(capsys):
    Path("o").mkdir()
    Path("o/rates.png").write_bytes(b"mine")
    status, _, err = call(capsys, *RUN, "--out", "o")
    assert (status, "rates.png would be overwritten" in err, files_in("o")) == (
        1,
        True,
        {"rates.png": b"mine"},
    )
    err = succeed(capsys, *RUN, "--out", "o", "--overwrite")
    (kept,) = Path("o", HIDDEN).rglob("rates.png")
    assert (kept.read_bytes(), str(kept.parent) in err) == (b"mine", True)


@pytest.mark.parametrize("whose", ["the user's", "an input"])
def test_a_folder_of_splits_is_left_whole(capsys, whose):
    succeed(capsys, *RUN, "--out", "o" if whose == "an input" else "first")
    if whose == "the user's":
        shutil.copytree("first/splits", "o/splits")
    splits = files_in("o/splits")
    again = (
        ("run", *SMALL, *QUICK, "--splits", "o/splits", "--repeats", 1)
        if whose == "an input"
        else OTHER
    )
    assert "has your own files" in succeed(capsys, *again, "--out", "o", "--overwrite")
    assert (len(splits), files_in("o/splits")) == (3, splits)


@pytest.mark.parametrize("database", ["subjects.csv", "."])
def test_an_input_is_never_written_over(small, capsys, database):
    write_folder(Path(), small.images, small.labels)
    Path("subjects.csv").write_text(
        "".join(f"{s}/{n}.png,{s}\n" for n, s in enumerate(small.labels))
    )
    before = files_in(".")
    status, _, err = call(capsys, "run", database, "--out", ".", "--overwrite")
    assert (status, "subjects.csv is an input" in err, files_in(".")) == (1, True, before)


def test_a_second_run_into_a_folder_in_use_is_refused():
    with ExportFolder(Path("o")).locked():
        second = in_process_of_its_own(*RUN, "--out", "o", "--overwrite")
    assert (second.returncode, "Another run" in second.stderr, files_in("o")) == (1, True, {})


def test_the_same_command_again_changes_nothing(capsys):
    succeed(capsys, *RUN, "--out", "o")
    before = files_in("o")
    assert "already holds" in succeed(capsys, *RUN, "--out", "o")
    assert files_in("o") == before


KILL = """
import os, pathlib
real, count = pathlib.Path.replace, []
def replace(source, target):
    count.extend(["{}" in str(target)])
    if sum(count) == {}:
        os._exit(9)
    return real(source, target)
pathlib.Path.replace = replace
"""


@pytest.mark.parametrize(
    ("overwrite", "target", "nth"),
    [
        (False, "files.json", 1),
        (False, "o/table.md", 1),
        (True, "/old/", 5),
        (True, "files.json", 2),
    ],
)
def test_after_a_kill_in_mid_export_the_same_command_finishes(capsys, overwrite, target, nth):
    if overwrite:
        succeed(capsys, *OTHER, "--out", "o")
    command = (*RUN, "--out", "o", *["--overwrite"] * overwrite)
    assert in_process_of_its_own(*command, before=KILL.format(target, nth)).returncode == 9
    err = succeed(capsys, *command)
    assert "Going on from the 3 trials" in err
    assert "of yours" not in err
    succeed(capsys, *RUN, "--out", "fresh")
    assert files_in("o").keys() == files_in("fresh").keys()
    assert files_in("o")["trials.csv"] == files_in("fresh")["trials.csv"]


def test_a_run_that_is_stopped_leaves_the_finished_export_whole(capsys, monkeypatch):
    def stop(activity, done, total):
        if activity.startswith("Fitting") and done == 2:
            raise KeyboardInterrupt

    succeed(capsys, *OTHER, "--out", "o")
    before = files_in("o")
    with monkeypatch.context() as patch:
        patch.setattr("workbench.cli.running.progress", stop)
        assert call(capsys, *RUN, "--out", "o", "--overwrite")[0] == 130
    assert before.items() < files_in("o").items()
    assert "Going on from the 2 trials" in succeed(capsys, *RUN, "--out", "o", "--overwrite")
    assert [file.name for file in Path("o").glob("*.wbx")] == ["experiment.wbx"]


@pytest.mark.parametrize("locked", ["o/table.csv", f"o/{HIDDEN}/new/rates.png"])
def test_a_locked_file_leaves_the_old_export_whole(capsys, monkeypatch, locked):
    def replace(source, target, real=Path.replace):
        if source == Path(locked):
            raise PermissionError(13, "It is open in another program", locked)
        return real(source, target)

    succeed(capsys, *OTHER, "--out", "o")
    before = files_in("o")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        status, out, err = call(capsys, *RUN, "--out", "o", "--overwrite")
    assert (status, "open in another program" in err, "NLDA" in out) == (1, True, True)
    assert before == {n: c for n, c in files_in("o").items() if not n.startswith("unfinished")}
    assert "of yours" not in succeed(capsys, *RUN, "--out", "o", "--overwrite")


@POSIX
@pytest.mark.parametrize(("how", "status"), [("closed", 0), ("unread", 0), ("full", 1)])
def test_standard_output_of_no_use_costs_no_file(how, status, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    if how == "full" and not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    reader, writer = os.pipe()
    os.close(reader)
    with Path("/dev/full").open("w") if how == "full" else os.fdopen(writer, "w") as stdout:
        closing = {"preexec_fn": lambda: os.close(1)} if how == "closed" else {}
        done = in_process_of_its_own(*RUN, "--out", "o", stdout=stdout, **closing)
    assert (done.returncode, "Traceback" in done.stderr, "Exception" in done.stderr) == (
        status,
        False,
        False,
    )
    assert ExportFolder(Path("o")).is_whole()
    assert {"table.tex", "rates.pdf", "splits/2Train/3.mat"} < files_in("o").keys()


def test_the_baseline_is_saved_and_can_be_changed(capsys):
    succeed(capsys, *RUN, "-m", "dlda", "--baseline", "dlda", "--out", "o")
    export = ("export", "o/experiment.wbx", "--chart", "rates", "--dpi", 50, "--out")
    succeed(capsys, *export, "same")
    succeed(capsys, *export, "changed", "--ours", "nlda")
    assert files_in("same")["table.tex"] == files_in("o")["table.tex"]
    assert b"worse than Direct LDA" in files_in("same")["table.tex"]
    assert b"worse than NLDA" in files_in("changed")["table.tex"]


def test_an_unknown_chart_is_named(results):
    with pytest.raises(wb.UsageError, match="no chart 'rate'"):
        wb.export_all(results, "o", charts=["rate"])
    assert "roc.pdf" in (file.name for file in wb.export_all(results, "o", charts="roc").files)


def test_the_split_on_display_is_fitted_once_even_where_other_fits_push_it_out(small, monkeypatch):
    made = []
    monkeypatch.setattr("workbench.experiment.budget._ALWAYS_FITS", 0)
    monkeypatch.setattr(one_split, "OneSplit", lambda *a: made.append(a) or OneSplit(*a))
    results = wb.compare(small, ["nlda", "crc"], k=2, repeats=2)
    wb.export_all(results, "out", charts=["rates"])
    assert Path("out/coefficients.csv").exists()
    assert len(made) == 1
