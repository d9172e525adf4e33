"""The window follows a plug-in's files, and never wipes what another window has saved."""

import pytest
from PySide6.QtWidgets import QMessageBox

import workbench as wb
from tests.faces import write_folder
from tests.methods.plugins.test_inputs import (
    READERS,
    UNSEEN_READER,
    compute_rate,
    write_plugin,
    write_step,
)
from workbench.support import cache


@pytest.mark.parametrize(
    ("reader", "action"),
    [(READERS["as a module in fit"], "Reload my methods"), (UNSEEN_READER, "Recompute all")],
)
def test_rates_and_views_follow_an_edit(user, small, tmp_path, reader, action):
    def get_rates():
        curve = user.view("cmc").chart.panels[0].series[-1]
        return user.session.results.cell("Stepped", 2).mean, curve.y[0]

    user.open(small)
    user.type(user.sidebar.protocol.usual.controls["k"], "2")
    user.sidebar.protocol.usual.enter("repeats", "3")
    user.drop(write_plugin(tmp_path, *reader))
    user.run()
    assert get_rates() == pytest.approx([compute_rate(small, 1)] * 2)
    write_step(tmp_path, 150)
    user.menu(action)
    assert get_rates() == pytest.approx([compute_rate(small, 150)] * 2)


def test_save_asks_before_it_replaces_what_was_saved_elsewhere(user, small, results, tmp_path):
    wb.save(older := wb.compare(small, "nlda", 2, repeats=1), file := tmp_path / "shared.wbx")
    user.drop(file)
    user.menu("Save")
    assert not user.dialogs
    wb.save(results, file)
    user.menu("Save")
    (question,) = user.dialogs
    assert "another window" in question.text() and wb.reopen(file).rows == results.rows
    user.click(next(b for b in question.buttons() if b.text() == "Overwrite"))
    user.wait()
    assert isinstance(question, QMessageBox) and wb.reopen(file).rows == older.rows


def test_export_everything_writes_no_faces(user, small, tmp_path):
    database = wb.load(write_folder(tmp_path / "faces", small.images[:30], small.labels[:30]))
    user.open(database)
    user.show(wb.compare(database, "nlda", 2, repeats=1))
    user.session.set_focus(faces=True)
    user.menu("Export everything", tmp_path / "out")
    names = {file.stem for file in (tmp_path / "out").iterdir()}
    assert "projection" in names and not names & {"basis", "reconstruction"}
    assert "<image" not in (tmp_path / "out/projection.svg").read_text()


def test_the_cache_can_be_cleared(user, cache_on):
    cache.remembered(["key"], lambda: 1, (__file__,))
    assert list(cache_on.iterdir())
    user.menu("Clear the cache")
    assert not list(cache_on.iterdir())
