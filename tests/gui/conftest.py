import gc
import sys

import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.user import User
from workbench.gui.application import application
from workbench.gui.dialogs import choosers


@pytest.fixture(scope="session")
def qapp():
    interval = sys.getswitchinterval()
    app = application()
    sys.setswitchinterval(interval)
    return app


@pytest.fixture
def user(qtbot, qapp, monkeypatch):
    """Someone at a fresh window. Only the system's file dialogs are stood in for."""
    gc.disable()
    user = User(qtbot)
    for chooser in ("open_file", "folder", "save_file"):
        monkeypatch.setattr(choosers, chooser, lambda *_: user.answers.pop(0))
    yield user
    user.leave()
    user.tidy_up()
    gc.enable()
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []


@pytest.fixture
def after_run(user, small):
    """The same, with the `results` of the other tests on show."""
    user.open(small)
    user.type(user.sidebar.protocol.usual.controls["k"], "2-4")
    user.sidebar.protocol.usual.enter("repeats", "4")
    user.run()
    return user
