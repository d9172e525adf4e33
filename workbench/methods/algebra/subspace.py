"""Projections: the axes that a method has found, and their eigenvalues."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.spaces import Space
from workbench.support.arrays import Floats, Mask
from workbench.support.file_digest import Inputs


@dataclass(frozen=True)
class Spectrum:
    """Eigenvalues that a method works with. Those that the rank rule calls zero are exactly 0."""

    name: str
    values: Floats
    kept: Mask
    cutoff: float = 0.0

    @classmethod
    def first(cls, name: str, values: Floats, kept: int, cutoff: float = 0.0) -> Self:
        """A spectrum of which the method keeps the first so many."""
        return cls(name, values, np.arange(len(values)) < kept, cutoff)


@dataclass(frozen=True, kw_only=True)
class Projection(ABC):
    features: Floats
    """(N, d) the projected training images."""
    spectrum: Spectrum
    """One value per axis."""
    collapsed: bool = False
    """Whether all training images of a subject fall on one point."""
    note: str = ""

    @property
    def dimensions(self) -> int:
        return int(self.features.shape[1])

    @property
    def overhead(self) -> float:
        """The seconds so far that went on passing data to another process."""
        return 0.0

    @property
    def inputs(self) -> Inputs:
        """The files that the user's code has read so far."""
        return ()

    @abstractmethod
    def project(self, rows: Rows) -> Floats:
        """(rows, d) the features of any images."""

    @abstractmethod
    def basis(self) -> Floats | None:
        """(n, d) the axes as images, or None if the projection is not linear."""


@dataclass(frozen=True, kw_only=True)
class Subspace(Projection):
    space: Space
    axes: Floats
    linear: bool = True

    def project(self, rows: Rows) -> Floats:
        return self.space.project(rows, self.axes)

    def basis(self) -> Floats | None:
        return self.space.in_pixels(self.axes) if self.linear else None

    def scaled(self, factors: Floats, note: str = "") -> Self:
        """The first `len(factors)` axes, each times its factor."""
        count, spectrum = len(factors), self.spectrum
        return replace(
            self,
            axes=self.axes[:, :count] * factors,
            features=self.features[:, :count] * factors,
            spectrum=Spectrum.first(spectrum.name, spectrum.values, count, spectrum.cutoff),
            note=note,
        )


def subspace(space: Space, axes: Floats, features: Floats, name: str, values: Floats) -> Subspace:
    """A subspace whose axes have these eigenvalues."""
    spectrum = Spectrum.first(name, values, axes.shape[1])
    return Subspace(space=space, axes=axes, features=features, spectrum=spectrum)
