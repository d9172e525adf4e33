"""What users share holds no face that they did not ask for, and no path of their machine."""

import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

import workbench as wb
from tests.faces import call, rows_of, write_folder
from workbench.support.portable_paths import strip_directories, to_absolute_path, to_relative_path

FACE_CHARTS = {"basis", "reconstruction", "trust"}
CRASHES_AT_K_3 = """
class Mine:
    def fit(self, X, y):
        open(__file__ + ".missing" * (len(X) == 24)).close()

    def transform(self, X):
        return X
"""
STUDY = """
methods = ["Mine", "nlda", "nlda:features=rows.npz"]
plugins = ["code/mine.py"]
baseline = "nlda:features=rows.npz"
k = "2,3"
repeats = 1
names = { "nlda:features=rows.npz" = "Deep" }

[[database]]
path = "faces"
corrupt = "block=0.2"
occluder = "cover.png"
"""


def list_charts(directory):
    return {file.stem for file in directory.iterdir()}


def test_faces_are_exported_only_when_asked_for(small, tmp_path, capsys):
    faces = write_folder(tmp_path / "faces", small.images[:40], small.labels[:40])
    results = wb.compare(faces, ["nlda", "robust-lda"], 2, repeats=1)
    wb.save(results, file := tmp_path / "saved.wbx")
    _, _, error = call(capsys, "export", file, "--out", tmp_path / "default", "--dpi", 50)
    assert "which show faces" in error and "roc" in list_charts(tmp_path / "default")
    assert not FACE_CHARTS & list_charts(tmp_path / "default")
    assert "--chart all" not in (tmp_path / "default/command.txt").read_text()
    wb.export_all(results, tmp_path / "python", style=wb.FigureStyle(dpi=50))
    assert not FACE_CHARTS & list_charts(tmp_path / "python")
    call(capsys, "export", file, "--out", tmp_path / "asked", "--chart", "reconstruction")
    assert FACE_CHARTS & list_charts(tmp_path / "asked") == {"reconstruction"}


@pytest.mark.parametrize("more", ["", '[[database]]\npath = "faces"\nresize = "9x11"\n'])
def test_an_export_names_no_directory_above_it_and_works_after_a_move(
    small, tmp_path, capsys, monkeypatch, more
):
    project = tmp_path / "private-name/project"
    database = wb.load(write_folder(project / "faces", small.images, small.labels))
    (project / "code").mkdir()
    (project / "code/mine.py").write_text(CRASHES_AT_K_3)
    np.savez(project / "rows.npz", rows=database.matrix[:, ::3], names=database.names)
    Image.fromarray(small.images[0].T).save(project / "cover.png")
    (project / "study.toml").write_text(STUDY + more)
    command = ("run", project / "study.toml", "--out", project / "out", "--chart", "rates")
    expected = [row["mean"] for row in rows_of(capsys, *command)]
    for file in filter(os.path.isfile, (project / "out").rglob("*")):
        content = file.read_bytes()
        if file.suffix == ".wbx":
            content = zipfile.Path(file, "experiment.json").read_bytes()
        assert b"private-name" not in content and os.fsencode(sys.prefix) not in content, file

    out = shutil.move(project, tmp_path / "moved") / "out"
    saved = wb.Study.of(wb.reopen(out / "experiment.wbx"))
    assert wb.scores(saved["faces"], 2).defined.keys() == {"NLDA", "NLDA (features=rows.npz)"}
    assert [row["mean"] for row in wb.run_study(out / "reproduce.toml").rows] == expected
    script = subprocess.check_output([sys.executable, out / "reproduce.py"], text=True)
    assert [eval(line)["mean"] for line in script.splitlines()] == expected
    monkeypatch.chdir(out)
    words = shlex.split((out / "command.txt").read_text())[1:]
    assert [row["mean"] for row in rows_of(capsys, *words)] == expected


def test_a_path_into_the_home_directory_does_not_spell_the_users_name(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "alice"))
    path = str(tmp_path / "alice/faces")
    for base, expected in (("scratch/out", "~/faces"), ("alice/out", "../faces")):
        assert to_relative_path(path, tmp_path / base) == expected
        assert to_absolute_path(expected, tmp_path / base) == path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('File "/home/al ice/m.py", line 3', 'File "m.py", line 3'),
        (r"No such file: 'C:\\Users\\al\\w.npy'", "No such file: 'w.npy'"),
        ("/mnt/b holds no images (see /a/b/c.txt)", "b holds no images (see c.txt)"),
        ("s1/1.pgm, 3/0/1 and a / b", "s1/1.pgm, 3/0/1 and a / b"),
    ],
)
def test_messages_lose_only_their_directories(text, expected):
    assert strip_directories(text) == expected


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_replacing_a_private_file_keeps_it_private(results, tmp_path):
    wb.export_all(results, tmp_path, charts="rates")
    files = [tmp_path / "experiment.wbx", tmp_path / "hardest.csv"]
    for file in files:
        file.chmod(0o640)
    wb.export_all(results, tmp_path, charts="cmc", overwrite=True)
    wb.save(results, files[0])
    assert [file.stat().st_mode & 0o777 for file in files] == [0o640, 0o640]
