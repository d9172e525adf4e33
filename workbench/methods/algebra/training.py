"""Rows with their subjects: the training images of a split, and the gallery."""

from functools import partial

import numpy as np

from workbench.methods.algebra.kernels import Kernel
from workbench.methods.algebra.linalg import squared_lengths
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.spaces import (
    Describe,
    PrincipalSpace,
    ProductSpace,
    Space,
    VectorSpace,
)
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.lazy import lazy

_WILD = 1e9  # one image's squared distance from the others, over the usual
_FEW_CLASSES = 100  # up to here a matrix product averages faster than a sum by groups


def works_on_products(images: int, pixels: int) -> bool:
    """Whether the N x N side of a training set is the smaller one."""
    return images <= pixels + 1


class Gallery:
    """Rows whose subjects are known. The subjects that occur are its classes, counted from 0."""

    def __init__(self, rows: Rows, subject_ids: Indices) -> None:
        self.rows = rows
        places = np.arange(len(subject_ids))
        first = np.full(subject_ids.max() + 1, len(places))
        np.minimum.at(first, subject_ids, places)
        # Classes are numbered as they appear, so that no result depends on the subjects' names.
        self.firsts: Indices = np.sort(first[first < len(places)])
        """The first row of each class."""
        self.subject_ids: Indices = subject_ids[self.firsts]
        self.classes: Indices = np.searchsorted(self.firsts, first)[subject_ids]
        self.counts: Indices = np.bincount(self.classes)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def class_count(self) -> int:
        return len(self.counts)

    @lazy
    def by_class(self) -> tuple[Indices, Indices]:
        """The order that puts the images class by class, and where each class then starts."""
        return np.argsort(self.classes, kind="stable"), np.cumsum(self.counts) - self.counts

    @lazy
    def _averaging(self) -> Floats:
        return (np.arange(self.class_count)[:, None] == self.classes) / self.counts[:, None]

    def means(self, features: Floats) -> Floats:
        """(c, d) the class means of the rows' (N, d) features."""
        if self.class_count <= _FEW_CLASSES:
            return self._averaging @ features
        order, starts = self.by_class
        return np.add.reduceat(features[order], starts) / self.counts[:, None]

    def sums(self, features: Floats) -> Floats:
        """(c, d) the same added up, which is the indicators' product with them."""
        return self.means(features) * self.counts[:, None]

    @lazy
    def _members(self) -> Indices | None:
        """(most, c) each class's rows, with its last repeated; None if they are very unequal."""
        (order, starts), most = self.by_class, self.counts.max()
        if most * self.class_count > 2 * len(self):
            return None
        return order[starts + np.minimum(np.arange(most)[:, None], self.counts - 1)]

    def least(self, scores: Floats) -> Floats:
        """(probes, c) the least in each class of the (probes, N) scores."""
        if self._members is not None:
            return scores.take(self._members, axis=1).min(axis=1)
        order, starts = self.by_class
        return np.minimum.reduceat(scores.take(order, axis=1), starts, axis=1)


class Training(Gallery):
    """The images that a method learns from, with the work that methods on them can share."""

    def __init__(self, rows: Rows, subject_ids: Indices, pca_fits: int = 0) -> None:
        """`pca_fits` is how many fits are to share its principal axes, where those pay."""
        super().__init__(rows, subject_ids)
        self.pca_fits = pca_fits

    def part(self, rows: Indices, pca_fits: int = 0) -> Training:
        """Some of these rows, with their subjects."""
        chosen = Rows(self.rows.samples, self.rows.index[rows])
        return Training(chosen, self.subject_ids[self.classes[rows]], pca_fits)

    def described_by(self, space: Space) -> Training:
        """The same rows and subjects in another space, such as that of a kernel."""
        other = Training(self.rows, self.subject_ids[self.classes])
        vars(other)["space"] = space
        return other

    @property
    def pixel_count(self) -> int:
        return int(self.rows.samples.matrix.shape[1])

    @lazy
    def space(self) -> Space:
        self.refuse_wild_values()
        if works_on_products(len(self), self.pixel_count):
            return ProductSpace(self.rows, partial(Rows.products, other=self.rows))
        return VectorSpace(self.rows, Rows.vectors)

    def for_ridge(self, share: float) -> Training:
        """For a method that only solves with this ridge, or with none. Folds can share that."""
        return self

    def refuse_wild_values(self) -> None:
        """Beside one huge value, the scatter of all the rest would be taken for rounding."""
        if self.rows.samples.exact:
            return
        squares = self.rows.lengths().squares
        if squares.any() and squares.max() > _WILD * np.median(squares[squares > 0]):
            raise UndefinedError(
                f"{self.rows.name(int(squares.argmax()))} has a value so far from all others, "
                "perhaps a code for missing data, that their differences are lost in rounding. "
                "Mend that value, or leave the image out."
            )

    def kernel(self, kernel: Kernel) -> Describe:
        """The function that gives any rows' kernel values with these training images."""
        self.refuse_wild_values()
        variance = 0.0 if kernel.kind == "cosine" else self.space.total / len(self)
        return partial(kernel.between, training=self.rows, variance=variance)

    @lazy
    def contrasts(self) -> Floats:
        """(N, c-1) orthonormal columns T, constant within each class and of mean zero.

        With X the centred images, S_b is X'TT'X.
        """
        sizes = np.sqrt(self.counts)
        normal = sizes / np.sqrt(len(self))
        normal[0] += 1  # the Householder reflection that takes the first axis to the constant
        reflection = np.eye(self.class_count)[:, 1:] - np.outer(normal, normal[1:] / normal[0])
        return (reflection / sizes[:, None])[self.classes]

    @lazy
    def correlations(self) -> Floats:
        """(rank, c-1) the products of the principal components with the contrasts."""
        return self.space.correlate(self.contrasts)

    @lazy
    def principal_space(self) -> PrincipalSpace:
        return PrincipalSpace(self.space)

    @lazy
    def interpolation(self) -> Floats | None:
        """Axes on which the images take the contrasts, if they are independent and it is safe."""
        return self.space.interpolate(self.contrasts)

    def residuals(self, features: Floats) -> Floats:
        """The features less their class means."""
        return features - self.means(features)[self.classes]

    def within(self, features: Floats) -> Floats:
        """The within-class scatter along each feature."""
        return squared_lengths(self.residuals(features))

    def between(self, features: Floats) -> Floats:
        """The between-class scatter along each centred feature."""
        return self.counts @ self.means(features) ** 2


def refuse_unseen(training: Training, gallery: Gallery) -> None:
    """For a method that learns the subjects themselves, and nothing that carries over to others."""
    if gallery is not training:
        raise UndefinedError(
            "Learns to tell its training subjects apart, so it cannot enrol people that it has "
            "never seen. Run it without generic subjects."
        )
