"""Yang, Zhang, Frangi and Yang, "Two-dimensional PCA", 2004."""

from dataclasses import dataclass

from workbench.methods.algebra.linalg import RANK_TOLERANCE
from workbench.methods.algebra.nullspace import all_equal
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Training
from workbench.methods.projections.two_d import MatrixMethod, matrix_distance_option, total_scatter
from workbench.support.arrays import Floats


@dataclass(kw_only=True, eq=False, repr=False)
class TwoDPCA(MatrixMethod):
    """PCA of the images' rows of pixels. It never looks at the subjects.

    Its scatter matrix is only as wide as an image, so a few images estimate it well.
    """

    id = "2dpca"
    title = "2DPCA"
    cites = ("yang2004two",)
    supervised = False
    needs_pairs = False

    distance: str = matrix_distance_option("columns")

    def solve(self, training: Training, mean: Floats) -> tuple[str, Floats, Floats]:
        values, axes = eigen(total_scatter(training, mean))
        kept = values > RANK_TOLERANCE * values.sum()
        if not kept.any():
            raise all_equal()
        return "S_t of the rows", values[kept], axes[:, kept]
