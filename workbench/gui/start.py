"""Opens the window."""

import gc
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from workbench.data import Recipe
from workbench.gui.display import open_display
from workbench.support.cache import remove_orphaned_entries


def start(recipe: Recipe | None = None, plugins: Sequence[str] = ()) -> int:
    gc.disable()  # speeds up the imports; `application` then collects on a timer
    app = open_display()
    from workbench.gui.window import Window

    window = Window()
    sys.excepthook = window.report_fault
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    gc.freeze()
    threading.Thread(target=remove_orphaned_entries, daemon=True).start()
    if recipe is not None:
        window.commands.open_recipe(recipe)
    for file in plugins:
        window.commands.open_path(Path(file))
    return app.exec()
