import json
import os
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.faces import AWKWARD, blobs, rows_of, write_folder
from tests.methods.plugins.test_plugins import PLUGIN
from workbench.experiment.runner import Run, begin
from workbench.experiment.storage.relink import unloaded_plugins
from workbench.export.code import as_command

FORMAT_1 = Path(__file__).parent.parent / "format-1.wbx"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "experiment.wbx"


def everything_in(results, wording=str):
    trials = {
        place: (t.predicted.tolist(), t.correct, t.dimensions, t.chosen, t.note, wording(t.reason))
        for place, t in results.trials.items()
    }
    catalogue, plan = results.catalogue, results.plan
    described = (catalogue.names, catalogue.subjects, catalogue.recipe, catalogue.fingerprint)
    rows = [row | {"reason": wording(row["reason"])} for row in results.rows]
    return rows, results.splits, trials, described, plan.protocol, plan.sweeps, plan.conditions


def test_a_file_of_format_1_opens_whole_and_its_numbers_come_out_again():
    saved = wb.reopen(FORMAT_1, "sample")
    again = wb.compare(
        wb.load("sample", subjects="s[1-6]", resize="23x28", equalize=True),
        ["fisherface", "nlda:distance=cosine", "rlda:ridge=auto"],
        "1,3",
        repeats=3,
        seed=7,
        sweep="pca=4,8",
    )
    assert everything_in(saved, wording=bool) == everything_in(again, wording=bool)


@given(
    st.sets(st.sampled_from(["nlda", "lda", "pixels", "kfda:ridge=auto", "lpp:pca=2"]), min_size=1),
    st.sampled_from(
        [{"k": "1,3,9", "repeats": 2}, {"split": "loo"}, {"folds": 2}, {"train": "*[13579]"}]
    ),
    st.integers(0, 9),
)
def test_saving_and_reopening_changes_nothing(scratch, methods, protocol, seed):
    X, y = blobs((4, 4, 2), 12, seed)
    X[1] = X[0]
    results = wb.compare(wb.from_arrays(X, np.array(AWKWARD)[y]), sorted(methods), **protocol)
    wb.save(results, scratch)
    assert everything_in(wb.reopen(scratch)) == everything_in(results)


@given(st.data())
def test_a_cut_or_altered_file_gives_a_message_or_the_right_numbers(scratch, data):
    content = bytearray(FORMAT_1.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    scratch.write_bytes(content[:place] if data.draw(st.booleans()) else content)
    try:
        assert everything_in(wb.reopen(scratch)) == everything_in(wb.reopen(FORMAT_1))
    except wb.InputError as error:
        assert scratch.name in str(error)


def rewritten(target, **changes):
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(target, "w") as new:
        new.writestr(
            "experiment.json", json.dumps(json.loads(old.read("experiment.json")) | changes)
        )
        for name in ("splits.npy", "predictions.npy"):
            new.writestr(name, old.read(name))
    return target


def test_a_newer_or_inconsistent_file_says_so(tmp_path):
    with pytest.raises(wb.InputError, match="format 4, from a newer workbench"):
        wb.reopen(rewritten(tmp_path / "new.wbx", format=4))
    with pytest.raises(wb.InputError, match="damaged"):
        wb.reopen(rewritten(tmp_path / "odd.wbx", trials=[]))


def test_the_file_holds_no_faces_and_no_pickles(sample, tmp_path):
    wb.save(wb.compare(sample, k=2, repeats=1), file := tmp_path / "orl.wbx")
    with zipfile.ZipFile(file) as zipped:
        assert sum(member.file_size for member in zipped.infolist()) < sample.images[:2].nbytes
        kinds = [np.load(zipped.open(name)).dtype for name in zipped.namelist()[1:]]
    assert kinds == [np.uint8, np.int32, np.float64]


def test_a_full_disk_leaves_the_old_file_whole(results, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "old.wbx").write_bytes(FORMAT_1.read_bytes())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(wb.InputError, match="No space left"):
        wb.save(results, file)
    assert file.read_bytes() == FORMAT_1.read_bytes()
    assert list(tmp_path.iterdir()) == [file]


def test_a_moved_database_is_relinked_and_a_changed_one_noticed(small, tmp_path):
    results = wb.compare(
        write_folder(tmp_path / "here", small.images, small.labels), k=2, repeats=2
    )
    wb.save(results, file := tmp_path / "saved.wbx")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    assert wb.reopen(file).rows == results.rows
    with pytest.raises(wb.UndefinedError, match="Relink"):
        wb.scores(wb.reopen(file))
    assert wb.mistakes(wb.reopen(file, moved), "nlda") == wb.mistakes(results, "nlda")
    write_folder(moved, small.images[:1] // 2, small.labels[:1])
    with pytest.raises(wb.InputError, match="not those of the saved results"):
        wb.reopen(file, moved)


def test_a_named_plugin_runs_only_when_it_is_given(small, tmp_path):
    plugin, ran = tmp_path / "mine.py", tmp_path / "ran"
    plugin.write_text(f"{PLUGIN}\npathlib.Path({str(ran)!r}).touch()")
    results = wb.compare(small, ["Mine", "nlda"], 2, repeats=2, plugins=plugin, sweep="step=2,3")
    wb.save(results, file := tmp_path / "saved.wbx")
    ran.unlink()
    reopened = wb.resume(wb.reopen(file, small))
    assert (reopened.rows, unloaded_plugins(reopened)) == (results.rows, [str(plugin)])
    assert "not loaded" in wb.scores(reopened)["Mine"]
    assert not ran.exists()
    trusted = wb.reopen(file, small, plugins=plugin)
    assert trusted.rows == results.rows
    assert wb.scores(trusted)["Mine"].cmc[0] == pytest.approx(results.cell("Mine", 2).mean)


def test_format_1_keeps_the_meaning_of_its_defaults(capsys):
    """Then, Eigenface kept c - 1 axes, and the default k let the subjects change with k."""
    saved = wb.reopen(FORMAT_1.with_name("format-1-defaults.wbx"), "sample")
    assert saved.shrinking == {2: 8, 3: 8, 4: 8} | dict.fromkeys(range(5, 10), 6)
    assert [row["method"] for row in saved.rows[:9:8]] == ["eigenface", "kpca:distance=cosine"]
    refitted = Run(begin(saved.workspace, saved.plan)).finish()
    assert everything_in(refitted) == everything_in(saved)
    again = rows_of(capsys, *shlex.split(as_command(saved))[1:])
    assert [row["mean"] for row in again] == [row["mean"] for row in saved.rows]
    assert wb.study_split(saved, 3).fits["Eigenface"].projection.dimensions == 7


def test_a_file_of_format_2_opens_whole_and_its_numbers_come_out_again():
    saved = wb.reopen(FORMAT_1.with_name("format-2.wbx"))
    again = wb.run_study(FORMAT_1.with_name("format-2.toml"))
    for one, other in zip(saved, again, strict=True):
        assert everything_in(one, wording=bool) == everything_in(other, wording=bool)
        assert one.plan.testing == other.plan.testing
    assert (saved.style, len(saved.rows)) == (again.style, 60)


def test_a_file_of_format_3_opens_whole_and_its_numbers_come_out_again():
    directory = FORMAT_1.with_name("format-3")
    saved = wb.reopen(directory / "out/experiment.wbx", plugins=directory / "weighted.py")
    again = wb.run_study(directory / "study.toml")
    for one, other in zip(saved, again, strict=True):
        assert everything_in(one, wording=bool) == everything_in(other, wording=bool)
        assert one.catalogue.recipe == other.catalogue.recipe
        assert one.inputs == other.inputs != set()
    assert saved.without_outdated_trials().trials_done == again.trial_count == 16


def test_a_moved_database_is_relinked_with_its_eye_table(small, tmp_path):
    write_folder(tmp_path / "here/faces", small.images, small.labels)
    lines = (f"{label}/{number}.png,7,13,16,13\n" for number, label in enumerate(small.labels))
    (tmp_path / "here/eyes.csv").write_text("".join(lines))
    database = wb.load(tmp_path / "here/faces", eyes=tmp_path / "here/eyes.csv", resize="23x28")
    wb.save(wb.compare(database, "nlda", 2, repeats=1), tmp_path / "saved.wbx")
    (tmp_path / "here").rename(tmp_path / "there")
    (source,) = wb.reopen(tmp_path / "saved.wbx", tmp_path / "there/faces").catalogue.recipe.sources
    assert Path(source.eyes) == tmp_path / "there/eyes.csv"
