"""Who a new photo shows, if anyone enrolled, by methods trained on the whole database."""

from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from os import PathLike
from typing import Self

import numpy as np

from workbench.analysis.threshold import Caution, Rehearsal, rehearse
from workbench.analysis.verdict import Match, Ranking, Sighting
from workbench.data import Database
from workbench.experiment.budget import prepare
from workbench.experiment.plan import Plan
from workbench.experiment.workspace import Workspace
from workbench.images.geometry import Box
from workbench.methods import Fit, Method, fit
from workbench.support.arrays import Array, Floats, Indices
from workbench.support.errors import Cancelled, UndefinedError
from workbench.support.progress import Progress, silent
from workbench.support.undefined import PerMethod, Undefined
from workbench.support.wording import listed

TOP = 5
_ROUNDING = 1e-6  # what a square root makes of the rounding in a squared distance


def _nearest(database: Database, images: Indices, scores: Floats) -> list[Match]:
    scores[abs(scores) < _ROUNDING * abs(scores).max()] = 0
    order, matches = np.argsort(scores, kind="stable"), dict[str, Match]()
    for image, score in zip(images[order].tolist(), scores[order].tolist(), strict=True):
        subject = str(database.labels[image])
        matches.setdefault(subject, Match(subject, image, score))
    return list(matches.values())[:TOP]


@dataclass(frozen=True)
class _Enrolled:
    fit: Fit
    rehearsal: Rehearsal | Undefined

    @classmethod
    def of(cls, workspace: Workspace, method: Method) -> Self:
        everyone = np.arange(len(workspace.database))
        fitted = fit(method, workspace.training(method.representation, everyone))
        try:
            return cls(fitted, rehearse(fitted.method, fitted.training))
        except UndefinedError as error:
            why = f"Has no threshold, so it names the nearest subject even for a stranger. {error}"
            return cls(fitted, Undefined(why))

    def rank(self, database: Database, faces: Array, false_alarms: float) -> list[Ranking]:
        model, rows, names = self.fit.model, self.fit.training.rows, ["The photo"] * len(faces)
        probes = self.fit.method.representation.probes(faces, rows.samples, names)
        if not model.has_scores:
            answer = listed(database.subjects[subject] for subject in model.predict(probes))
            raise UndefinedError(f"Takes it for {answer}, but gives no scores to rank subjects by.")
        found = self.rehearsal
        threshold = found if isinstance(found, Undefined) else found.threshold(false_alarms)
        answers = zip(model.image_scores(probes), model.leads(probes).tolist(), strict=True)
        return [
            Ranking(_nearest(database, rows.images, scores), lead, threshold)
            for scores, lead in answers
        ]


@dataclass(frozen=True)
class Watchlist:
    """A database's subjects, enrolled by each method. Only the first photo waits for the fits."""

    workspace: Workspace
    plan: Plan
    caution: Caution = field(default_factory=Caution)

    def identify(
        self,
        photo: str | PathLike[str] | Array,
        box: Box | None = None,
        progress: Progress = silent,
    ) -> list[Sighting]:
        """A verdict on each face of a photo, the main face first.

        Args:
            photo: An image file, or its greys.
            box: One face's left, top, width and height in the photo.
            progress: Called with an activity, the steps done and the steps in all.
        """
        from workbench.data.photos import faces_in, read_photo

        pixels = photo if isinstance(photo, np.ndarray) else read_photo(photo)
        progress("Looking for faces", 0, 0)
        find = partial(faces_in, pixels, self.workspace.database, box)
        faces, boxes = self.workspace.memo("photo", (pixels.shape, pixels.tobytes(), box), find)
        ranked = self.rank(faces, progress)
        return [
            Sighting(face, place, ranked.map(itemgetter(number)))
            for number, (face, place) in enumerate(zip(faces, boxes, strict=True))
        ]

    def rank(self, faces: Array, progress: Progress = silent) -> PerMethod[list[Ranking]]:
        """Each method's answers for faces that have been through the database's own steps."""
        database = self.workspace.database
        kept: dict[str, _Enrolled] = self.workspace.memo("enrolled", None, dict)
        # A photo arrives in grey, so a network must see the enrolled faces in grey too.
        entries = [replace(entry, method=entry.method.in_grey()) for entry in self.plan.listed]
        for key in kept.keys() - {entry.key for entry in entries}:
            del kept[key]

        def answer(method: Method) -> list[Ranking]:
            if method.key not in kept or not method.has_inputs(kept[method.key].fit.model.inputs):
                kept[method.key] = _Enrolled.of(self.workspace, method)
            try:
                return kept[method.key].rank(database, faces, self.caution.false_alarms)
            except Cancelled, UndefinedError:
                if method.revision:  # a plug-in's process may have ended, and its fit with it
                    kept.pop(method.key, None)
                raise

        workers = prepare(self.workspace, entries, [len(database)], progress)
        methods = PerMethod({entry.label: entry.method for entry in entries})
        return methods.map(answer, "Enrolling the subjects", progress, workers)
