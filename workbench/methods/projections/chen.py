"""Chen, Liao, Ko, Lin and Yu, "A new LDA-based face recognition system", 2000."""

import math
from dataclasses import dataclass, fields

import numpy as np

from workbench.methods.algebra.nullspace import null_space
from workbench.methods.algebra.samples import Rows, Samples
from workbench.methods.algebra.scatter import null_spectra
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.candidates import Among
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.arrays import Array, Floats
from workbench.support.options import option

_USUAL_BLOCKS = (4, 3, 2, 1)


@dataclass(frozen=True)
class Grouping:
    """Sums square blocks of pixels, scaled so that the blocks are orthonormal directions."""

    shape: tuple[int, int]
    block: int

    @property
    def size(self) -> int:
        return math.prod(math.ceil(side / self.block) for side in self.shape)

    def _sums(self, matrix: Array) -> Floats:
        images = matrix.reshape(-1, *self.shape)
        for _ in self.shape:  # down, then across: each pass turns the images
            sums = images[:, :: self.block].astype(float)
            for offset in range(1, min(self.block, images.shape[1])):
                lines = images[:, offset :: self.block]
                sums[:, : lines.shape[1]] += lines
            images = sums.swapaxes(1, 2)
        return images

    def _weights(self) -> Floats:
        return self._sums(np.ones(self.shape)) ** -0.5

    def _group(self, matrix: Array) -> Floats:
        weights = self._weights()
        batches = np.array_split(matrix, math.ceil(len(matrix) / 64))
        return np.vstack([self._sums(batch) * weights for batch in batches]).reshape(
            len(matrix), -1
        )

    def apply(self, rows: Rows) -> Rows:
        samples = rows.samples
        if self.block == 1:
            return rows
        if self not in samples.derived:
            matrix, origin = self._group(samples.matrix), self._group(samples.origin[None])[0]
            samples.derived.setdefault(
                self, Samples(matrix, None, samples.names, origin, samples.images)
            )
        return Rows(samples.derived[self], rows.index)

    def expand(self, axes: Floats) -> Floats:
        """Axes on the groups as axes on the pixels."""
        weights = self._weights()
        blocks = axes.T.reshape(-1, *weights.shape[1:]) * weights
        down, across = (np.arange(side) // self.block for side in self.shape)
        return blocks[:, down[:, None], across].reshape(len(blocks), -1).T


@dataclass(frozen=True, kw_only=True)
class GroupedSubspace(Subspace):
    grouping: Grouping

    def project(self, rows: Rows) -> Floats:
        return super().project(self.grouping.apply(rows))

    def basis(self) -> Floats:
        return self.grouping.expand(self.space.in_pixels(self.axes))


@dataclass(kw_only=True, eq=False, repr=False)
class Chen(SubspaceMethod):
    """Groups pixels into blocks, then maximises S_b in the null space of S_w.

    The grouping made the n x n eigenproblem affordable in 2000; what it costs in detail shows
    against NLDA. Features with no image shape are grouped in runs.
    """

    id = "chen"
    title = "Chen"
    cites = ("chen2000new",)

    block: int | None = option(
        int,
        None,
        "side of a group of pixels",
        label="Block size",
        minimum=1,
        maximum=1000,
        usual="4, or less if fewer than 2N groups were left",
        candidates=Among((1, 2, 3, 4, 6, 8)),
    )

    def solve(self, training: Training) -> Subspace:
        shape = training.rows.samples.shape or (1, training.pixel_count)
        options = [
            Grouping(shape, block) for block in ([self.block] if self.block else _USUAL_BLOCKS)
        ]
        grouping = next((each for each in options if each.size >= 2 * len(training)), options[-1])
        grouped = Training(grouping.apply(training.rows), training.classes)
        found = null_space(grouped, "S", "Use a smaller block or k, or try nkfda.")
        parts = {field.name: getattr(found, field.name) for field in fields(found)}
        return GroupedSubspace(grouping=grouping, **parts)

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        assert isinstance(projection, GroupedSubspace)
        name = f"S_w of {projection.grouping.block}×{projection.grouping.block} groups"
        return null_spectra(training, projection, name)
