"""The import dialog shows a table's first rows, and a role selector above each column."""

import numpy as np

from tests.data.read.tables.test_features import HEADER, IRIS, IRIS_ROWS, SPECIES, write_table
from tests.gui.test_files import previewed


def test_roles_are_chosen_above_the_columns(user, tmp_path):
    rows = [[n, n % 5, *row] for n, row in enumerate(IRIS_ROWS)]
    user.drop(write_table(tmp_path, [["id", "site", *HEADER, "flower"], *rows]))
    (dialog,) = user.dialogs
    columns = dialog.columns
    assert "several columns" in dialog.question.text() and columns.isVisible()
    assert [columns.item(1, n).text() for n in range(7)] == list(map(str, rows[0]))

    def choose(name, role):
        columns.selectors[name].setCurrentText(role)
        user.qtbot.waitUntil(lambda: not dialog.use.isEnabled())
        return previewed(user)

    assert choose("flower", "label").images.shape == (150, 5)
    np.testing.assert_array_equal(choose("site", "ignored").images, IRIS.data)
    assert choose("id", "feature").images[:, 0].tolist() == list(range(150))
    np.testing.assert_array_equal(choose("id", "ignored").images, IRIS.data)
    roles = [selector.currentText() for selector in columns.selectors.values()]
    assert roles == ["ignored", "ignored", *["feature"] * 4, "label"]
    user.click(dialog.use)
    assert user.session.database.labels.tolist() == SPECIES
    assert all(row["mean"] for row in user.run().rows)
    assert "Samples" in [user.views.groups.tabText(n) for n in range(user.views.groups.count())]
    assert user.view("rates").chart.panels[0].y.label == "Accuracy (%)"
    user.menu("Open the sample")
    assert [entry.text for entry in user.session.draft.entries][2] == "nlda"
