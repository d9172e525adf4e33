import pytest
from PySide6.QtCore import Qt

import workbench as wb
from tests.loopback import closed_port, silent_server
from workbench.experiment.workers import connection
from workbench.gui.teaching.manual import Manual


@pytest.fixture
def box(after_run):
    box = after_run.sidebar.cluster
    assert not box.address.isVisible()
    box.fold.toggle.click()
    after_run.sidebar.protocol.usual.enter("repeats", "5")
    return box


def test_a_wrong_address_is_said_beside_run_and_the_trials_stay(after_run, box, small):
    user, running = after_run, after_run.sidebar.running
    for address, message in (("a b", "tcp://HOST:PORT"), (closed_port(), "No Dask scheduler")):
        user.type(box.address, address)
        assert not running.error.text() and running.run.text().endswith("on the cluster")
        assert len(user.run().trials) == 48
        assert message in running.error.text()
    box.address.clear()
    assert user.run().rows == wb.compare(small, k="2-4", repeats=5).rows
    box.manual.click()
    assert user.window.findChild(Manual).page == "cluster.md"


def test_escape_ends_the_wait_for_a_scheduler(after_run, box, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 600)
    user, running = after_run, after_run.sidebar.running
    with silent_server() as address:
        user.type(box.address, address)
        user.click(running.run)
        user.qtbot.waitUntil(lambda: "Waiting" in running.activity.text.text(), timeout=120_000)
        user.qtbot.keyClick(user.window, Qt.Key.Key_Escape)
        user.wait()
    assert running.run.text() == "Resume on the cluster" and not running.error.text()
