"""The views that are grids of faces: the gallery, one split's mistakes, and the hardest images."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel

from workbench.analysis.mistakes import hardest, mistakes
from workbench.charts.headlines import of_database
from workbench.gui.drawing.face_grid import Face, FaceGrid, Faces, by_subject
from workbench.gui.pages.page import Page, Request, results_key
from workbench.gui.session import Session
from workbench.gui.theme import Theme
from workbench.gui.widgets import STRETCH, Text, button, column, combo_box, refill, row
from workbench.gui.worker import Job
from workbench.support.errors import UndefinedError
from workbench.support.wording import counted

Content = tuple[Faces, str, list[int]]
"""The faces, a caption, and the subject of each row."""
_MOST_DAMAGED = 200  # faces that are kept, so that scrolling does not damage them again


class FacePage(Page):
    seeks = True
    """Whether it scrolls to the picked subject."""

    def __init__(self, session: Session, theme: Theme, grid: FaceGrid) -> None:
        super().__init__(session, theme)
        self.grid = grid
        self.caption = Text(role="muted")
        self._row_subjects: list[int] = []
        self.body = column(grid, self.caption)
        self.body.setStretch(0, 1)
        self.content.setLayout(self.body)
        grid.picked.connect(self._picked)

    @property
    def linked(self) -> bool:
        """Whether these faces are of the database that the picked subjects refer to."""
        return True

    def present(self, content: Any) -> None:
        faces, caption, self._row_subjects = content
        terms = self.session.terms
        self.grid.show_faces(replace(faces, columns=tuple(map(terms.adapt, faces.columns))))
        self.caption.say(caption if self.view_name == "gallery" else terms.adapt(caption))

    def follow(self) -> None:
        focus = self.session.focus
        self.grid.mark(*((focus.subjects, focus.image) if self.linked else ((), None)))
        if (
            self.seeks
            and self.grid.subjects
            and not self.grid.hasFocus()
            and focus.subjects[-1] in self._row_subjects
        ):
            self.grid.reveal(self._row_subjects.index(focus.subjects[-1]))

    def _picked(self, image: int, add: bool) -> None:
        if self.linked and self.grid.faces is not None:
            self.session.pick(int(self.grid.faces.database.subject_ids[image]), image, add)


class GalleryPage(FacePage):
    follows = "subjects"
    correction_wanted = Signal()

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme, FaceGrid("Faces by subject", theme, height=96))
        self.grid.horizontalHeader().hide()
        self.correct = button("Not right? Correct the import…", self.correction_wanted.emit, "link")
        self.body.addLayout(row(self.correct, STRETCH))
        self.body.setSpacing(4)

    @property
    def linked(self) -> bool:
        return self.session.same_database

    def request(self) -> Request:
        database = self.session.database
        if database is None:
            raise UndefinedError("Open a database (Ctrl+O), or drop one here.")
        caption, subjects = " ".join(database.report.understood), len(database.subjects)
        return database, lambda job: (by_subject(database), caption, list(range(subjects)))

    def sum_up(self) -> Callable[[Job], str]:
        database = self.session.database
        return lambda job: of_database(database) if database is not None else ""


class MistakesPage(FacePage):
    follows = "k repeat method subjects condition"
    _ANY = "(no filter)"

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme, FaceGrid("Mistakes", theme, wide=True))
        self.rival = combo_box("Only the mistakes that this method gets right", letters=18)
        self.frame.insertLayout(
            0, row(QLabel("Only the faces that this method gets right:"), self.rival, STRETCH)
        )
        self.rival.currentTextChanged.connect(self.refresh)

    def request(self) -> Request:
        focus = self.session.focus
        results = focus.condition_in(self.results)
        method, (k, repeat) = focus.method_in(results), focus.split_in(results)
        refill(self.rival, [self._ANY, *(e.label for e in results.plan.entries if e is not method)])
        rival = self.rival.currentText() if self.rival.currentIndex() > 0 else None

        def work(job: Job) -> Content:
            found = mistakes(results, method, k, repeat, rival, job)
            database, split = results.require_workspace().database, results.split(k, repeat)
            caption = (
                f"{focus.where(results, True)}: {method.label} misses {len(found)} of the "
                f"{len(split.test)} test images"
                + (f", which {rival} gets right." if rival else ".")
            )
            if not found:
                raise UndefinedError(caption)

            @lru_cache(_MOST_DAMAGED)
            def at(row: int, column: int) -> Face:
                m = found[row]
                image = (m.image, m.wrong, m.right)[column]
                score = (None, m.wrong_distance, m.right_distance)[column]
                figure = "" if score is None else f"{m.score_name} {score:.4g}"
                text = f"{database.labels[image]}\n{database.names[image]}\n{figure}"
                return Face(
                    image, text, results.image_in(split, image) if results.condition else None
                )

            headings = ("Test image", "Taken for", "Nearest right match")
            if found[0].to_means:
                headings = (*headings[:2], "Its subject")
                caption += " It judges whole subjects, so each is shown by one training image."
            if found[0].wrong_distance is None:
                caption += " It gives no scores."
            numbers = [str(number + 1) for number in range(len(found))]
            subjects = [int(database.subject_ids[mistake.image]) for mistake in found]
            return Faces(database, numbers, headings, at), caption, subjects

        return (results_key(results, focus, "k repeat condition", True), method.label, rival), work


class HardestPage(FacePage):
    follows = "subjects"
    live = True
    seeks = False  # a ranking is read from the top

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme, FaceGrid("Hardest images", theme, wide=True))

    def request(self) -> Request:
        results = self.results

        def work(job: Job) -> Content:
            database, found = results.require_workspace().database, hardest(results)
            if not found:
                raise UndefinedError("No method has missed any test image.")

            def at(row: int, column: int) -> Face:
                hard = found[row]
                if column == 0:
                    missed = f"missed in {hard.misses:,}\nof {counted(hard.tests, 'test')}"
                    return Face(hard.image, f"{database.names[hard.image]}\n{missed}")
                subject = (database.subject_ids[hard.image], hard.taken_for)[column - 1]
                others = (database.subject_ids == subject).nonzero()[0].tolist()
                return Face(
                    next((i for i in others if i != hard.image), hard.image),
                    database.subjects[subject],
                )

            headings = ("Image", "Its subject", "Most often taken for")
            numbers = [str(number + 1) for number in range(len(found))]
            caption = (
                "Ranked by the share of their tests that failed, over every method, k and split."
            )
            subjects = [int(database.subject_ids[hard.image]) for hard in found]
            return Faces(database, numbers, headings, at), caption, subjects

        return results, work
