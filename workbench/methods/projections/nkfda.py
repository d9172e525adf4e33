"""Null-space kernel Fisher discriminant analysis: section 4.2 of the paper."""

from dataclasses import dataclass, replace

from workbench.methods.algebra.kernel_space import KernelSampleSpace
from workbench.methods.algebra.nullspace import null_space
from workbench.methods.algebra.scatter import null_spectra
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import KernelMethod


@dataclass(kw_only=True, eq=False, repr=False)
class NKFDA(KernelMethod):
    """NLDA on kernel samples, which have a null space however many images there are.

    Choose it for large training sets. The kernel takes the pixels uncentred, and the basis is
    every training image but the last (eq. 28), so the result depends a little on their order.
    """

    id = "nkfda"
    title = "NKFDA"
    cites = ("liu2004null",)

    def solve(self, training: Training) -> Subspace:
        space = KernelSampleSpace(training.rows, training.kernel(self.kernel_function))
        advice = "This kernel has too few dimensions. Try a higher degree, or kernel=gaussian."
        return replace(null_space(training.described_by(space), "K", advice), linear=False)

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        return null_spectra(training, projection, "K_w")
