"""The axes of the linear methods as pictures, and faces rebuilt from them."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.one_split import Plotted, last_view, study_split
from workbench.experiment.results import Results
from workbench.methods import Subspace
from workbench.support.arrays import Array, Floats
from workbench.support.errors import UndefinedError
from workbench.support.lazy import lazy
from workbench.support.progress import Progress, silent
from workbench.support.undefined import PerMethod

MOST_AXES = 200


@dataclass(frozen=True, eq=False)
class Basis:
    mean: Floats
    """(height, width) the mean training face."""
    faces: Floats
    """(d, height, width) the leading axes."""
    _rows: Array

    @lazy
    def _products(self) -> Floats:
        axes = self.faces.reshape(len(self.faces), -1)
        return axes @ axes.T

    def face(self, image: int) -> Floats:
        """An image of the database, as the method sees it."""
        return self._rows[image].reshape(self.mean.shape).astype(float)

    def rebuild(self, image: int, components: int) -> tuple[Floats, float]:
        """The closest that the mean and so many axes come to an image of the database.

        Also gives the share of the image's squared distance from the mean that they explain.
        """
        offset = self._rows[image] - self.mean.ravel()
        axes = self.faces.reshape(len(self.faces), -1)[:components]
        weights = np.linalg.lstsq(self._products[:components, :components], axes @ offset)[0]
        part = weights @ axes
        share = float(part @ part / (offset @ offset or 1.0))
        return self.mean + part.reshape(self.mean.shape), share


def _basis(fitted: Plotted) -> Basis:
    model, rows = fitted.projection, fitted.fit.training.rows
    shape = rows.samples.shape
    if fitted.stands_in:
        raise UndefinedError("Makes no projection, so it has no axes.")
    if shape is None:
        raise UndefinedError("Works on image features, so its axes are not pictures.")
    if isinstance(model, Subspace):
        model = model.scaled(np.ones(min(model.dimensions, MOST_AXES)))
    axes = model.basis()
    if axes is None:
        raise UndefinedError("Has no axes that can be drawn as faces.")
    mean = rows.combine(np.full((len(rows), 1), 1 / len(rows)))[:, 0] + rows.samples.origin
    faces = np.ascontiguousarray(axes.T[:MOST_AXES]).reshape(-1, *shape)
    return Basis(mean.reshape(shape), faces, rows.samples.matrix)


def basis_faces(
    results: Results, k: int | None = None, repeat: int = 0, progress: Progress = silent
) -> PerMethod[Basis]:
    """Each linear method's axes as pictures.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        repeat: Which split of that k, from 0.
        progress: Called with an activity, the steps done and the steps in all.
    """
    workspace = results.require_workspace()
    if workspace.database.shape is None:
        raise UndefinedError("These samples are features with no image shape, so no pictures.")
    study = study_split(results, k, repeat, progress)

    def compute() -> PerMethod[Basis]:
        return study.fits.map(_basis, "Drawing the axes", progress, study.workers)

    return last_view(
        results, ("basis", study.split, results.plan.signature, results.inputs), compute
    )
