"""Symmetric matrices: their eigenvectors, and solves and inverses where they are positive."""

from contextlib import suppress

import numpy as np

from workbench.methods.algebra.lapack import call
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError
from workbench.support.progress import checkpoint

_STEPS_PAY_FROM = 64
_MOST_ONE_BY_ONE = 200
_BAND = 128


def eigen(symmetric: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and their eigenvectors as columns."""
    values, vectors = least_eigen(symmetric, len(symmetric))
    return values[::-1], vectors[:, ::-1].copy(order="K")


def least_eigen(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    """So many of the least eigenvalues, rising, and their eigenvectors as columns.

    Reflections make the matrix tridiagonal, and only the wanted vectors are reflected back.
    """
    size = len(symmetric)
    if size < _STEPS_PAY_FROM:
        values, vectors = np.linalg.eigh(symmetric)
        return values[:count], vectors[:, :count]
    matrix, (diagonal, beside, factors) = symmetric.astype(float, order="C").T, np.zeros((3, size))
    work = np.empty(size * (8 if size < 1000 else 32))  # Its length sets the size of a block.
    call("dsytrd", b"L", size, matrix, size, diagonal, beside, factors, work, len(work))
    checkpoint()
    values, vectors = _of_tridiagonal(diagonal, beside, count)
    checkpoint()
    work = np.empty(64 * (count + 65))
    reflections = (matrix, size, factors)
    call("dormtr", b"L", b"L", b"N", size, count, *reflections, vectors, size, work, len(work))
    return values, vectors


def _of_tridiagonal(diagonal: Floats, beside: Floats, count: int) -> tuple[Floats, Floats]:
    """A few vectors are found one by one. Many, or any that resist, are found all together.

    Both arrays are overwritten.
    """
    size, scale = len(diagonal), np.abs(diagonal).max() or 1.0
    work, indices = np.empty(size * (size + 5)), np.empty(6 * size, np.intc)
    if count <= min(size // 3, _MOST_ONE_BY_ONE):
        with suppress(np.linalg.LinAlgError):
            call("dsterf", size, least := diagonal.copy(), beside.copy())
            matrix, wanted = (size, diagonal / scale, beside / scale), (count, least / scale)
            one_block = np.ones(size, np.intc), np.full(size, size, np.intc)
            vectors, failures = np.empty((count, size)).T, np.empty(count, np.intc)
            call("dstein", *matrix, *wanted, *one_block, vectors, size, work, indices, failures)
            if np.isfinite(vectors).all():
                return least[:count], vectors
    vectors, room = np.empty((size, size)).T, (work, len(work), indices, len(indices))
    call("dstedc", b"I", size, diagonal, beside, vectors, size, *room)
    return diagonal[:count], vectors[:, :count]


def _factor(matrix: Floats, ridge: float) -> Floats:
    """Cholesky's, of matrix + ridge I, in LAPACK's order."""
    factor, size = matrix.astype(float, order="C"), len(matrix)
    factor.ravel()[:: size + 1] += ridge
    call("dpotrf", b"L", size, factor.T, size)
    checkpoint()
    return factor.T


def solve_positive(matrix: Floats, targets: Floats, ridge: float = 0.0) -> Floats:
    """(matrix + ridge I)⁻¹ targets. Raises LinAlgError if rounding leaves that sum not positive."""
    solution, (size, count) = targets.astype(float, order="F"), targets.shape
    call("dpotrs", b"L", size, count, _factor(matrix, ridge), size, solution, size)
    return solution


def ridge_inverse(products: Floats, ridge: float) -> Floats:
    """(products + ridge I)⁻¹, for a matrix of inner products."""
    size = len(products)
    try:
        call("dpotri", b"L", size, inverse := _factor(products, ridge), size)
    except np.linalg.LinAlgError:
        raise UndefinedError("The ridge is lost in rounding. Use a larger one.") from None
    return mirrored(inverse).T


def mirrored(matrix: Floats) -> Floats:
    """The matrix itself, once its lower triangle has been copied to the upper."""
    for start in range(0, len(matrix), _BAND):
        band = slice(start, start + _BAND)
        corner = matrix[band, band]
        corner[:] = np.where(np.tri(len(corner), dtype=bool), corner, corner.T)
        matrix[:start, band] = matrix[band, :start].T
    return matrix
