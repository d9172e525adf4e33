"""The kernels. Their scales come from the training images, so grey range does not matter."""

from dataclasses import dataclass

import numpy as np

from workbench.methods.algebra.linalg import Lengths, cosine_distances, squared_distances
from workbench.methods.algebra.samples import Rows
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError

KERNELS = ("cosine", "polynomial", "gaussian", "linear")
LEAST_CONTRAST = 1e-9
"""Of the images' variance to their squared length. Below it, products about zero are rounding."""


@dataclass(frozen=True)
class Kernel:
    kind: str
    degree: int
    offset: float
    """b of eq. 22, where a makes the mean squared length of a training image 1."""
    width: float
    """The Gaussian's σ over the root mean square distance between training images."""

    def between(self, rows: Rows, training: Rows, variance: float) -> Floats:
        """Kernel values, one row for each of `rows`, up to a constant that centring removes.

        `variance` is the training images' mean squared distance from their mean.
        """
        products, left, right = rows.products(training), rows.lengths(), training.lengths()
        if self.kind == "gaussian":
            values = squared_distances(products, left.squares, right.squares)
            values /= -4 * self.width**2 * (variance or 1.0)
            return np.exp(values, out=values)
        scale = float(right.about_zero.mean()) or 1.0
        if self.kind == "cosine":
            lengths = (self._with_offset(some, scale) for some in (rows, training))
            return self._cosine_less_one(cosine_distances(products, *lengths))
        if 0 < variance < LEAST_CONTRAST * scale:
            raise UndefinedError(
                f"The values share an offset so large that the {self.kind} kernel cannot see how "
                "they differ. Subtract it, or try kernel=cosine or kernel=gaussian."
            )
        values = (products + left.along[:, None] + (right.along + right.origin)) / scale
        return values if self.kind == "linear" else (values + self.offset) ** self.degree

    def _with_offset(self, rows: Rows, scale: float) -> Lengths:
        """The lengths after b is added to every product, as one more constant pixel would."""
        lengths = rows.lengths()
        lengths = lengths._replace(origin=lengths.origin + self.offset * scale)
        if not lengths.about_zero.all():
            raise UndefinedError(
                f"{rows.name(int(lengths.about_zero.argmin()))} is all black, so the Cosine kernel "
                "cannot normalise it. Leave that image out, or try kernel=gaussian."
            )
        return lengths

    def _cosine_less_one(self, distances: Floats) -> Floats:
        """cos^d - 1 as (cos - 1)(1 + cos + ...), so that nothing is lost where cos is nearly 1."""
        if self.degree == 1:
            return -distances
        values = distances - 2
        for _ in range(2, self.degree):
            values *= 1 - distances
            values -= 1
        return np.multiply(values, distances, out=values)
