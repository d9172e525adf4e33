import csv
import json
import shlex
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

import workbench as wb
from tests.faces import call, rows_of, spawn, write_folder
from workbench.charts.catalogue import CHARTS

SMALL = ("sample", "--subjects", "s[1-8]", "--resize", "23x28")
LONG = ("run", "sample", "-k", "9", "--repeats", "250")


def test_run_gives_the_numbers_of_the_python_api(results, capsys):
    assert rows_of(capsys, "run", *SMALL, "-k", "2-4", "--repeats", 4) == results.rows


def test_the_table_says_why_a_cell_is_undefined(capsys):
    status, out, _ = call(capsys, "run", *SMALL, "-m", "NLDA", "-m", "eigenface", "-k", "1,2")
    assert status == 0
    assert "undefined" in out
    assert "NLDA, k=1: One training image" in out


def test_info_reports_what_was_skipped_and_what_is_equal(small, tmp_path, capsys):
    folder = write_folder(tmp_path / "faces", small.images[[0, 0, 1, 10, 11]], "aaabb")
    (folder / "b" / "notes.txt").write_text("no face")
    info = json.loads(call(capsys, "info", folder, "--json")[1])
    assert [info[key] for key in ("subjects", "images", "height", "width")] == [2, 5, 28, 23]
    assert info["duplicates"] == [["a/0.png", "a/1.png"]]
    assert [finding["file"] for finding in info["skipped"]] == ["b/notes.txt"]
    assert "a/0.png: equals a/1.png" in call(capsys, "info", folder)[1]


def test_reproduce_prints_the_papers_figures_and_both_differences(capsys):
    status, out, _ = call(capsys, "reproduce", "--repeats", 1)
    assert status == 0
    assert all(text in out for text in ("(85.47)", "(99.95)", "PCA stage of 40", "k=8 and 9"))


def test_the_mixture_runs_with_the_sources_given_and_says_that_it_differs(real_data, capsys):
    status, out, _ = call(
        capsys, "reproduce", "mixture", "--yale", real_data / "yale", "--repeats", 1
    )
    assert status == 0
    assert all(text in out for text in ("(91.65)", "k=5+6", "differs from the paper's"))


def test_identify(sample, tmp_path, capsys):
    Image.fromarray(sample.images[25]).save(tmp_path / "who.png")
    (row,) = rows_of(capsys, "identify", "sample", tmp_path / "who.png", "-m", "fisherface")
    assert row["matches"][0] == {"subject": "s3", "image": "s3/6.pgm", "distance": 0}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("run", "no-such-folder"), 1, "no-such-folder"),
        (("run", "sample", "-k", "10"), 1, "Too few images"),
        (("run", "sample", "--split", "given"), 1, "no split of its own"),
        (("run", "sample", "--plugin", "absent.py"), 1, "absent.py"),
        (("export", "absent.wbx", "--out", "x"), 1, "absent.wbx"),
        (("identify", "sample", "absent.png"), 1, "absent.png"),
        (("run", "sample", "-m", "nldaa"), 2, "Did you mean nlda"),
        (("run", "sample", "-k", "x"), 2, "Cannot read k"),
        (("run", "sample", "--repeats", "0"), 2, "repeats"),
        (("run", "sample", "--seed", "-1"), 2, "seed"),
        (("run", "sample", "--split", "loo", "-k", "3"), 2, "no meaning"),
        (("run", "sample", "--resize", "big"), 2, "resize"),
        (("run", "sample", "--sweep", "ridge=1,2"), 2, "None of these methods"),
        (("run", "sample", "--baseline", "lda"), 2, "not among"),
        (("run", "sample", "--out", "x", "--chart", "pie"), 2, "no chart"),
        (("reproduce", "feret"), 2, "--feret"),
        (("dance",), 2, "invalid choice"),
    ],
)
def test_a_mistake_gets_a_message_and_its_exit_code(arguments, status, message, capsys):
    code, out, err = call(capsys, *arguments)
    assert (code, out) == (status, "")
    assert message in err


def test_out_and_export_write_everything_and_overwrite_nothing(results, tmp_path, capsys):
    command = (
        "run",
        *SMALL,
        "-k",
        "2-4",
        "--repeats",
        4,
        "--dpi",
        50,
        "--out",
        out := tmp_path / "out",
    )
    assert call(capsys, *command)[0] == 0
    figures = {
        f"{n}.{kind}" for n in ("rates", "projection", "spectrum") for kind in ("pdf", "svg", "png")
    }
    written = {path.name for path in out.iterdir()}
    assert figures | {"table.tex", "trials.csv", "experiment.wbx", "roc.csv", "cost.csv"} <= written
    summary = csv.DictReader((out / "summary.csv").read_text().splitlines())
    assert [float(row["mean"]) for row in summary] == [row["mean"] for row in results.rows]

    (out / "table.tex").write_text("edited by hand")
    status, _, err = call(capsys, *command)
    assert (status, (out / "table.tex").read_text()) == (1, "edited by hand")
    assert "--overwrite" in err

    assert (
        call(
            capsys,
            "export",
            out / "experiment.wbx",
            "--out",
            again := tmp_path / "again",
            "--dpi",
            50,
        )[0]
        == 0
    )
    assert {
        f"{name}.pdf"
        for name, kind in CHARTS.items()
        if kind.suits(wb.reopen(out / "experiment.wbx"))
    } <= {p.name for p in again.iterdir()}
    for name in ("summary.csv", "trials.csv", "rates.svg", "projection.csv", "reproduce.py"):
        assert (again / name).read_bytes() == (out / name).read_bytes()


def test_export_without_the_database_writes_what_the_trials_give(small, tmp_path, capsys):
    folder = write_folder(tmp_path / "faces", small.images, small.labels)
    wb.save(wb.compare(folder, k="2,3", repeats=2), tmp_path / "saved.wbx")
    folder.rename(tmp_path / "moved")
    status, _, err = call(
        capsys, "export", tmp_path / "saved.wbx", "--out", tmp_path / "out", "--dpi", 50
    )
    assert (status, "--database" in err) == (0, True)
    assert (tmp_path / "out/rates.pdf").exists()
    assert not (tmp_path / "out/projection.pdf").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_run_stopped_half_way_resumes_to_the_same_numbers(sample, tmp_path, capsys, how):
    file = tmp_path / "out/experiment.wbx"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    with spawn(*LONG, "--out", file.parent) as process:
        while not file.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(getattr(signal, how))
        _, err = process.communicate()
    if how == "SIGINT":
        assert (process.returncode, "workbench resume" in err, "Traceback" in err) == (
            130,
            True,
            False,
        )
    assert 0 < len(wb.reopen(file).trials) < 1000
    assert rows_of(capsys, "resume", file) == wb.compare(sample, k=9, repeats=250).rows
    assert wb.reopen(file).complete


def test_a_plain_run_imports_no_heavy_library():
    program = (
        "import sys; from workbench.cli import main; main(['run', 'sample', '-k2', '--repeats=2']);"
        "sys.exit(' '.join({'PySide6', 'matplotlib', 'scipy.linalg', 'sklearn', 'PIL',"
        "'workbench.charts.marks', 'workbench.methods.plugins'}"
        " & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_exported_command_writes_the_same_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    looks = (
        "--preset",
        "one-column",
        "--dpi",
        50,
        "--baseline",
        "dlda",
        "--at-k",
        3,
        "--axes",
        2,
        3,
    )
    methods = ("-m", "nlda:dimensions=4", "-m", "dlda", "--name", "nlda", "Zoë's 李")
    status, _, err = call(
        capsys,
        "run",
        *SMALL,
        *methods,
        "-k2,3",
        "--repeats=2",
        *looks,
        "--chart=projection",
        "--out=first",
    )
    assert status == 0, err
    assert (
        call(capsys, *shlex.split((tmp_path / "first/command.txt").read_text("utf-8"))[1:])[0] == 0
    )
    for name in ("projection.svg", "table.tex", "protocol.txt", "captions.txt"):
        assert (tmp_path / "regenerated" / name).read_bytes() == (
            tmp_path / "first" / name
        ).read_bytes()

    call(
        capsys,
        "run",
        *SMALL,
        "-k2",
        "--repeats=2",
        "--chart=rates",
        "--dpi=50",
        "--out=first",
        "--overwrite",
    )
    assert [path.name for path in tmp_path.glob("first/*.svg")] == ["rates.svg"]
    assert not (tmp_path / "first/splits/3Train").exists()
