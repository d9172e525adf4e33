"""S_t, S_w and S_b of a training set: spectra, ranks, and the regimes of section 3.1."""

from dataclasses import dataclass

import numpy as np

from workbench.methods.algebra.linalg import squared_lengths
from workbench.methods.algebra.nullspace import within_rank
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Training
from workbench.support.arrays import Floats

_CLEARLY = 1e4
"""An eigenvalue that is so many times the cut-off is no rounding error."""


@dataclass(frozen=True)
class Scatter:
    """Eigenvalues within the range of S_t, largest first; zeros by the rank rule are exactly 0."""

    total: Floats
    within: Floats
    between: Floats
    cutoff: float
    images: int
    pixels: int
    subjects: int
    null_share: float
    """The share of the trace of S_b that lies in the null space of S_w."""
    _directions: Floats
    """The eigenvectors of S_w, in terms of the principal components."""
    _scores: Floats
    """The training images, in the same terms."""

    @property
    def ranks(self) -> tuple[int, int, int]:
        """Of S_t, S_w and S_b."""
        return len(self.total), int((self.within > 0).sum()), int((self.between > 0).sum())

    @property
    def null_dimensions(self) -> int:
        return self.ranks[0] - self.ranks[1]

    @property
    def regime(self) -> str:
        """'small', 'intermediate' or 'large' sample size."""
        if self.pixels >= self.images - 1:
            return "small"
        return "intermediate" if self.pixels > self.images - self.subjects else "large"

    def kept_by(self, features: Floats) -> Floats:
        """How much of each eigenvector of S_w, 0..1, lies in the span of some linear axes.

        The axes are given by their training features. The null space has no eigenvectors of its
        own, so its directions all get their mean.
        """
        axes = self._scores.T @ features / self.total[:, None]
        basis, _ = np.linalg.qr(self._directions.T @ axes)
        kept = squared_lengths(basis.T)
        if self.null_dimensions:
            kept[self.ranks[1] :] = kept[self.ranks[1] :].mean()
        return kept


def _scatter_of(rows: Floats) -> Floats:
    return rows.T @ rows


def analyse_scatter(training: Training) -> Scatter:
    space = training.space
    values = space.principal.values
    scores = space.principal_scores()
    within, directions = eigen(_scatter_of(training.residuals(scores)))
    rank = min(len(values), len(training) - training.class_count)
    if rank and within[rank - 1] < _CLEARLY * space.cutoff:
        rank = within_rank(training)
    within = np.where(np.arange(len(within)) < rank, np.maximum(within, space.cutoff), 0.0)
    factor = np.sqrt(training.counts)[:, None] * training.means(scores)
    narrow = factor if len(factor) > len(values) else factor.T
    between = np.r_[np.linalg.eigvalsh(_scatter_of(narrow))[::-1], np.zeros(len(values))]
    between = np.where(between > space.cutoff, between, 0.0)[: len(values)]
    in_null_space = squared_lengths(factor @ directions[:, rank:]).sum()
    return Scatter(
        total=values,
        within=within,
        between=between,
        cutoff=space.cutoff,
        images=len(training),
        pixels=training.pixel_count,
        subjects=training.class_count,
        null_share=float(in_null_space / between.sum()) if between.any() else 0.0,
        _directions=directions,
        _scores=scores,
    )


def null_spectra(training: Training, projection: Projection, name: str) -> list[Spectrum]:
    """Both stages of a null-space method: the within-class eigenvalues, then its axes' own."""
    assert isinstance(projection, Subspace)
    space, null_dimensions = projection.space, len(projection.spectrum.values)
    if space.interpolate(training.contrasts) is None:
        rank = len(space.principal.values) - null_dimensions
    else:
        rank = len(training) - training.class_count
    values = space.scatter_values(training.residuals)[:rank]
    values = np.concatenate([np.maximum(values, space.cutoff), np.zeros(null_dimensions)])
    return [Spectrum(name, values, values == 0, space.cutoff), projection.spectrum]
