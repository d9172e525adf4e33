"""What a first start shows."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QWidget

from workbench.gui.application import NAME
from workbench.gui.commands import Commands
from workbench.gui.session import Session
from workbench.gui.sidebar.run_box import Activity
from workbench.gui.widgets import GAP, STRETCH, Text, boxed, button, column, having, row, tip

_KINDS = "A folder, a zip or tar archive, a table or a list of paths, or a .mat, .npy or .npz file"
_CREDIT = "The ORL faces, by AT&T Laboratories Cambridge: 40 subjects, 400 images"


class Welcome(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        having(self, objectName="surface")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        icon = QLabel(pixmap=QApplication.windowIcon().pixmap(72))
        title = Text(NAME, "heading", centred=True)
        title.setStyleSheet(f"font-size: {self.font().pointSizeF() * 2:.0f}pt")
        self.sample = button("Try the sample", commands.open_sample, "accent")
        self.lesson = button("A ten-minute lesson on Fisherfaces", role="link")
        self.error = Text(role="error", centred=True)
        folder = button("Open a folder…", commands.open_folder)
        file = button("Open a file…", commands.open_file)
        drop = column(
            Text("Drop a face database here", "heading", centred=True),
            Text(_KINDS, "muted", centred=True),
            row(STRETCH, folder, file, STRETCH),
            margin=4 * GAP,
        )
        recent = column(spacing=0)
        for name, path in commands.preferences.offers(unsaved=2, recent=4):
            link = button(name[:70], partial(commands.open_path, path), "link")
            link.setToolTip(tip(str(path)))
            recent.addLayout(row(STRETCH, link, STRETCH))
        middle = column(
            row(STRETCH, icon, STRETCH),
            title,
            Text("Compare subspace methods of face recognition.", "muted", centred=True),
            having(QFrame(), objectName="drop", layout=drop),
            row(STRETCH, self.sample, STRETCH),
            Text(_CREDIT, "muted", centred=True),
            row(STRETCH, self.lesson, STRETCH),
            Activity([session.loader], commands.cancel),
            self.error,
            recent,
            spacing=GAP + 4,
        )
        middle.insertSpacing(3, GAP)
        centre = having(boxed(middle), fixedWidth=600)
        self.setLayout(column(STRETCH, row(STRETCH, centre, STRETCH), STRETCH))
        session.changed.connect(lambda: self.error.say(session.load_error))
