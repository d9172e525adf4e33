"""Where no window can open, gives the cause. Qt would abort, and always blame libxcb-cursor0."""

import os
import re
import sys
from typing import TYPE_CHECKING

from workbench.support.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

APT_LINE = (
    "sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-randr0 libxcb-shape0 "
    "libxcb-sync1 libxcb-xfixes0 libwayland-cursor0 fonts-dejavu-core"
)
_HINT = (
    "The window cannot open: {cause}\n"
    "It needs a display (log in with `ssh -X`, or start it with `xvfb-run`) and, on Debian or "
    f"Ubuntu, these libraries:\n    {APT_LINE}\n"
    "`workbench run DATABASE --out DIR` needs no window."
)
_CAUSES = "Cannot load library .*|could not connect to .*|Failed to create wl_.*|Could not find .*"
"""Those of Qt's messages that tell why it cannot start."""


def open_display() -> QApplication:
    """The application, connected to the display. If that fails, the program exits with code 1."""
    try:
        from PySide6.QtCore import QLoggingCategory, QtMsgType, qInstallMessageHandler

        from workbench.gui.application import application
    except ImportError as error:
        raise InputError(_HINT.format(cause=error)) from None
    causes: list[str] = []

    def listen(kind: QtMsgType, _: object, text: str) -> None:
        if text == "could not connect to display ":
            causes.append("there is no display, since DISPLAY is not set.")
        else:
            causes.extend(re.findall(_CAUSES, text))
        if kind == QtMsgType.QtFatalMsg:
            cause = "\n".join(causes or [text])
            print("workbench:", _HINT.format(cause=cause), file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts as soon as this function returns

    QLoggingCategory.setFilterRules("qt.core.library.debug=true")  # names a missing library
    qInstallMessageHandler(listen)
    app = application()
    QLoggingCategory.setFilterRules("")
    qInstallMessageHandler(None)
    return app
