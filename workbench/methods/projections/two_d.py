"""What 2DPCA and 2DLDA share: an image stays a matrix A, and an axis w makes it a column Aw."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.methods.algebra.linalg import irregular, squared_distances, squared_lengths
from workbench.methods.algebra.samples import BATCH_ROWS, Rows
from workbench.methods.algebra.subspace import Projection, Spectrum
from workbench.methods.algebra.training import Training
from workbench.methods.candidates import Among
from workbench.methods.classifiers.matches import FeatureMatch
from workbench.methods.projections.base import ProjectionMethod, shortfall
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError
from workbench.support.lazy import lazy
from workbench.support.options import option
from workbench.support.progress import checkpoint

_VALUES_AT_ONCE = 2**17


def matrix_distance_option(default: str) -> Any:
    help = "how features are compared; columns adds up each axis's Euclidean distance"
    return option(str, default, help, label="Distance", choices=("columns", "euclidean", "cosine"))


def _pieces(rows: Rows) -> Iterator[Rows]:
    """A few images at a time, which stay in the processor's cache."""
    for some in rows.batches(math.ceil(_VALUES_AT_ONCE / rows.samples.matrix.shape[1])):
        checkpoint()
        yield some


def _project(rows: Rows, mean: Floats, axes: Floats) -> Floats:
    """Each image's columns, one axis after another."""
    centre = mean @ axes
    columns = (some.vectors().reshape(-1, *mean.shape) @ axes - centre for some in _pieces(rows))
    return np.vstack([some.mT.reshape(len(some), -1) for some in columns])


def total_scatter(training: Training, mean: Floats) -> Floats:
    """(width, width) the sum of (A − mean)'(A − mean) over the training images."""
    total = np.zeros((mean.shape[1],) * 2)
    for some in _pieces(training.rows):
        lines = (some.vectors() - mean.ravel()).reshape(-1, mean.shape[1])
        total += lines.T @ lines
    return total


@dataclass(frozen=True, kw_only=True)
class MatrixProjection(Projection):
    mean: Floats
    """(height, width) the mean training image, less the samples' origin."""
    axes: Floats
    """(width, d)."""

    @property
    def dimensions(self) -> int:
        return int(self.axes.shape[1])

    def project(self, rows: Rows) -> Floats:
        return _project(rows, self.mean, self.axes)

    def basis(self) -> None:
        return None


class ColumnMatch(FeatureMatch):
    """The distance between two images is the sum of the distances between their columns."""

    @lazy
    def _search(self) -> None:
        """A `Search` knows only Euclidean distances."""

    def _compare(self, probes: Rows) -> Floats:
        assert isinstance(self.projection, MatrixProjection)
        features, height = self.features(probes), len(self.projection.mean)
        total = np.zeros((len(probes), len(self._targets)))
        for start in range(0, self._targets.shape[1], height):
            own, theirs = (each[:, start : start + height] for each in (features, self._targets))
            squares = squared_lengths(own.T), squared_lengths(theirs.T)
            total += np.sqrt(squared_distances(own @ theirs.T, *squares))
        return total**2


@dataclass(kw_only=True, eq=False, repr=False)
class MatrixMethod(ProjectionMethod):
    """Image features have no height and width, so they are folded into the squarest matrix."""

    dimensions: int | str | None = option(
        int,
        10,
        "how many axes to keep; each gives a column of features",
        label="Number of axes",
        minimum=1,
        choices=("c-1",),
        candidates=Among((1, 2, 3, 5, 8, 12, 20)),
    )

    def solve(self, training: Training, mean: Floats) -> tuple[str, Floats, Floats]:
        """The name of a spectrum, its values with the best first, and their (width, d) axes."""
        raise NotImplementedError

    def learn(self, training: Training) -> MatrixProjection:
        self._refuse_unsuited(training)
        training.refuse_wild_values()
        sums = sum(some.vectors().sum(axis=0) for some in _pieces(training.rows))
        mean = np.reshape(sums, self._matrix_shape(training)) / len(training)
        name, values, axes = self.solve(training, mean)
        wanted = self.wanted(training) or len(values)
        axes = axes[:, :wanted]
        axes = axes * np.where(irregular(1, len(axes)) @ axes < 0, -1, 1)  # so that no sign flips
        return MatrixProjection(
            features=_project(training.rows, mean, axes),
            spectrum=Spectrum.first(name, values, wanted),
            note=shortfall(axes.shape[1], wanted),
            mean=mean,
            axes=axes,
        )

    def _matrix_shape(self, training: Training) -> tuple[int, int]:
        if shape := training.rows.samples.shape:
            return shape
        if self.features == "pixels":
            raise UndefinedError("It needs pictures, and these samples have no height and width.")
        length = training.pixel_count
        width = max(side for side in range(1, math.isqrt(length) + 1) if length % side == 0)
        return length // width, width

    @property
    def _matcher(self) -> type[FeatureMatch]:
        return ColumnMatch if self.distance == "columns" else FeatureMatch

    def uses_products(self, rows: int, pixels: int) -> bool:
        return False

    def floats_needed(self, rows: int, images: int, pixels: int) -> int:
        """With all axes kept, an image has as many features as pixels."""
        return pixels * (2 * rows + images + 8) + 4 * rows * min(images, BATCH_ROWS)
