"""Gallery images of unit length, from which CRC, LRC and SRC rebuild a probe.

X has these images as columns, and y is a probe of unit length. Probes are columns too.
"""

from typing import NamedTuple

import numpy as np

from workbench.methods.algebra.linalg import RANK_TOLERANCE, squared_lengths
from workbench.methods.algebra.pca import principal_axes
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.spaces import ProductSpace
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Gallery, Training, works_on_products
from workbench.support.arrays import Floats, Indices
from workbench.support.lazy import lazy


class Group(NamedTuple):
    """The g subjects that have k images each, so that one matrix product serves them all."""

    classes: Indices
    members: Indices
    """(g, k) their rows of the gallery."""
    products: Floats
    """(g, k, k) X_s'X_s of each subject s."""


def _inverse(lengths: Floats) -> Floats:
    """A black image stays at zero, where it adds nothing to any sum."""
    return np.divide(1, lengths, out=np.zeros(len(lengths)), where=lengths > 0)


class Dictionary:
    def __init__(self, training: Training, gallery: Gallery, pca: int | None) -> None:
        """With `pca`, images are projected on so many principal axes of `training` first."""
        self.gallery = gallery
        self._stage = principal_axes(training.space, pca) if pca else None
        self.length = self._stage.dimensions if self._stage else training.pixel_count
        """How many values describe an image."""
        self.on_products = not pca and works_on_products(len(gallery), self.length)
        short = pca and self.length < pca
        self.note = f"Only {self.length} of {pca} principal axes exist." if short else ""

    def vectors(self, rows: Rows) -> Floats:
        """(length, rows) any images at unit length. They are not centred, even by the PCA stage."""
        lengths = rows.lengths()
        if self._stage is None:
            vectors = rows.samples.matrix[rows.index].astype(float, copy=False)
        else:
            space = self._stage.space
            on_images = isinstance(space, ProductSpace)
            origin = space.training.lengths().along if on_images else rows.samples.origin
            vectors = (space.describe(rows) + origin) @ self._stage.axes
        vectors *= _inverse(np.sqrt(squared_lengths(vectors.T)) * (lengths.about_zero > 0))[:, None]
        return vectors.T

    @lazy
    def atoms(self) -> Floats:
        """X itself."""
        return self.vectors(self.gallery.rows)

    def products(self, rows: Rows) -> Floats:
        """(N, rows) X'y for each of `rows`."""
        if not self.on_products:
            return self.atoms.T @ self.vectors(rows)
        own, theirs = self.gallery.rows.lengths(), rows.lengths()
        products = np.add(rows.products(self.gallery.rows).T, theirs.along, order="C")
        products += (own.along + own.origin)[:, None]
        products *= _inverse(np.sqrt(own.about_zero))[:, None]
        products *= _inverse(np.sqrt(theirs.about_zero))
        return products

    @lazy
    def gram(self) -> Floats:
        """X'X."""
        return self.products(self.gallery.rows) if self.on_products else self.atoms.T @ self.atoms

    @property
    def overcomplete(self) -> bool:
        """Whether XX' is a smaller matrix than X'X."""
        return not works_on_products(len(self.gallery), self.length)

    @lazy
    def eigen(self) -> tuple[Floats, Floats]:
        """The r non-zero eigenvalues of X'X, and (N, r) their eigenvectors."""
        if self.overcomplete:
            vectors, singular, _ = np.linalg.svd(self.atoms.T, full_matrices=False)
            values = singular**2
        else:
            values, vectors = eigen(self.gram)
        kept = values > RANK_TOLERANCE * values.sum()
        return values[kept], vectors[:, kept]

    @lazy
    def groups(self) -> list[Group]:
        (order, starts), counts, groups = self.gallery.by_class, self.gallery.counts, []
        for count in set(counts.tolist()):
            classes = np.flatnonzero(counts == count)
            members = order[starts[classes, None] + np.arange(count)]
            if self.on_products:
                products = self.gram[members[:, :, None], members[:, None]]
            else:
                images = self.atoms.T[members]
                products = images @ images.mT
            groups.append(Group(classes, members, products))
        return groups

    def residuals(self, coefficients: Floats, products: Floats, squares: Floats | float) -> Floats:
        """(c, probes) the length of t − X_s a_s for each subject s.

        The targets t are given by their `products` X't and their squared lengths.
        """
        change = np.empty((self.gallery.class_count, products.shape[1]))
        for classes, members, own in self.groups:
            part = coefficients[members]
            change[classes] = np.einsum("gkm,gkm->gm", part, own @ part - 2 * products[members])
        return np.sqrt(np.maximum(squares + change, 0))
