"""A study of several databases in the real window."""

import pytest
from PySide6.QtCore import Qt

import workbench as wb
from tests.faces import write_study
from workbench.gui.drawing.pictures import grey_image


@pytest.fixture
def file(sample, tmp_path):
    return write_study(tmp_path / "work", sample)


def click_in(user, view, rectangle):
    user.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=rectangle.center())
    user.wait()


def choose(user, row):
    listed = user.sidebar.database.list
    click_in(user, listed, listed.visualItemRect(listed.item(row)))


def open_trusting(user, file):
    user.drop(file)
    (question,) = user.dialogs
    assert "mine.py" in question.text() and not user.session.draft.listed
    user.click(next(each for each in question.buttons() if "Trust" in each.text()))
    user.wait()


def test_one_database_looks_simple_and_another_keeps_k_and_repeats(user, file):
    user.drop(file.parent / "first")
    assert not user.sidebar.database.list.isVisible()
    assert not user.views.groups.isTabVisible(0)
    user.type(user.sidebar.protocol.usual.controls["k"], "3")
    user.type(user.sidebar.protocol.usual.controls["repeats"], "2")
    user.drop(file.parent / "second")
    assert user.run().rows == wb.compare(file.parent / "second", k=3, repeats=2).rows
    assert not user.views.choices.isVisible()


def test_a_study_is_built_by_hand_run_once_and_written_as_a_file(user, file):
    user.drop(file.parent / "first")
    user.type(user.sidebar.protocol.usual.controls["k"], "2,3")
    user.type(user.sidebar.protocol.usual.controls["repeats"], "2")
    alone = user.run()
    user.menu("Add a folder", file.parent / "second")
    user.type(user.sidebar.protocol.usual.controls["k"], "50%")
    user.click(user.sidebar.damage.fold.toggle)
    user.type(user.sidebar.damage.form.controls["noise"], "20%, 0.4")
    assert "stale" in user.notices
    user.run()
    study = user.session.study
    assert (user.views.current, user.notices) == ("overview", {})
    assert [(r.ks, len(r.plan.conditions)) for r in study] == [((2, 3), 0), ((5,), 2)]
    assert list(study["first"].trials.values()) == list(alone.trials.values())
    user.menu("Save as study file", written := file.with_name("written.toml"))
    assert wb.run_study(written).rows == study.rows
    choose(user, 0)
    assert user.sidebar.protocol.usual.controls["k"].text() == "2,3"
    assert user.sidebar.damage.form.controls["noise"].text() == ""
    user.click(user.sidebar.database.remove)
    user.wait()
    assert (user.session.database.name, user.session.results.ks) == ("second", (5,))


def test_a_study_file_runs_with_one_press_and_a_cell_leads_to_its_database(user, file):
    open_trusting(user, file)
    user.run()
    assert user.session.study.rows == wb.run_study(file).rows
    page = user.views.page
    assert [panel.title for panel in page.chart.panels] == ["first", "AT&T 50%"]
    click_in(user, page.table, page.table.visualRect(page.table.model().index(1, 2)))
    assert (user.views.current, user.session.database.name) == ("rates", "second")
    assert user.session.focus.method == "Regularised LDA"
    assert user.view("projection").filled and user.view("ranks").filled
    choose(user, 0)
    sweep = user.view("sweep")
    assert [box.currentText().split()[-1] for box in sweep.settings] == ["ridge", "dimensions"]
    assert sweep.chart.panels[-1].grid.shape == (2, 2)


def test_mistakes_show_the_damaged_probe(user, small):
    user.show(results := wb.compare(small, "nlda", 3, repeats=1, corrupt="block=0.6"))
    page = user.view("mistakes")
    user.qtbot.keyClick(user.views.focus_bar.condition, Qt.Key.Key_Down)
    user.wait()
    found = wb.mistakes(results.under("block=0.6"), "nlda")
    assert f"block 60%, split 1: NLDA misses {len(found)} of" in page.caption.text()
    cell = page.grid.visualRect(page.grid.model().index(0, 0)).translated(3, 3)
    cell.setSize(page.grid.picture)
    drawn = page.grid.viewport().grab(cell).toImage()

    def gap(image):
        other = grey_image(image).scaled(drawn.size())
        places = [(x, y) for x in range(0, 60, 3) for y in range(0, 80, 3)]
        return sum(abs(drawn.pixelColor(*at).red() - other.pixelColor(*at).red()) for at in places)

    damaged = results.plan.conditions[0].apply(small, [found[0].image])[0]
    assert gap(damaged) < gap(small.images[found[0].image]) / 2


def test_a_saved_study_reopens_with_a_database_missing_and_is_relinked(user, file, tmp_path):
    file.write_text('k = 2\nrepeats = 2\ndatabase = ["first", "second"]\n[names]\nnlda = "Ours"')
    user.drop(file)
    user.run()
    rows = user.session.study.rows
    assert wb.reopen(user.session.recovery_file).rows == rows
    user.menu("Save", saved := tmp_path / "saved.wbx")
    moved = (file.parent / "second").rename(tmp_path / "elsewhere")
    user.leave()
    user.arrive()
    user.drop(saved)
    assert (user.views.current, user.session.style.names) == ("overview", {"NLDA": "Ours"})
    user.run()
    assert user.session.study.rows == rows
    assert "second failed" in user.sidebar.running.error.text()
    choose(user, 1)
    user.answers.append(moved)
    user.notices["relink"].act()
    user.wait()
    assert user.view("projection").filled
    user.menu("Save")
    again = wb.reopen(saved)
    assert (again.rows, again.problems) == (rows, {})
    assert again["second"].workspace is not None


def test_a_long_table_leaves_the_chart_its_room_and_grows_with_the_window(user, file):
    crowded = file.with_name("crowded.toml")
    crowded.write_text(
        'methods = ["pixels", "eigenface", "fisherface", "nlda", "nkfda", "rlda", "crc", "lrc"]\n'
        'k = 2\nrepeats = 2\ncorrupt = ["block=0.3", "pixels=0.4"]\n[[database]]\npath = "first"\n'
    )
    user.drop(crowded)
    user.run()
    user.views.show_view("damage")
    page = user.views.page
    user.window.resize(1024, 680)
    user.wait()
    assert page.view._area.geometry().bottom() < page.view.legend.geometry().top()
    user.window.resize(1440, 900)
    user.wait()
    assert page.table.verticalScrollBar().maximum() == 0
    user.window.theme.set_zoom(1.5)
    user.wait()
    assert page.table.verticalScrollBar().maximum() > 0
    assert page.view.panels[1].height() > 1.3 * page.view.panels[1].minimumHeight()
