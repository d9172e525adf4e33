"""Null-space LDA: section 3.2 of the paper."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.methods.algebra.nullspace import null_space
from workbench.methods.algebra.scatter import null_spectra
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace, subspace
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.options import option

ADVICE = "It takes more pixels than N − c. Use a smaller k or larger images, or try nkfda or rlda."


@dataclass(kw_only=True, eq=False, repr=False)
class NLDA(SubspaceMethod):
    """Keeps the directions in which each subject's training images do not differ at all.

    Choose it when there are far more pixels than training images. The axes are an orthonormal
    basis of the null space of S_w inside the range of S_t.
    """

    id = "nlda"
    title = "NLDA"
    cites = ("liu2004null",)

    step3: bool = option(
        bool, True, "order the axes by between-class scatter", label="Order the axes"
    )

    def solve(self, training: Training) -> Subspace:
        found = null_space(training.for_ridge(0.0), "S", ADVICE)
        if self.step3:
            return found
        # The paper's basis is then whichever its eigensolver returns. This one can be repeated:
        # Gram-Schmidt on the subjects' means.
        rotation, _ = np.linalg.qr(training.means(found.features).T)
        axes, features = found.axes @ rotation, found.features @ rotation
        name = "Between-class scatter of each axis"
        unordered = subspace(found.space, axes, features, name, training.between(features))
        return replace(unordered, collapsed=True)

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        return null_spectra(training, projection, "S_w")
