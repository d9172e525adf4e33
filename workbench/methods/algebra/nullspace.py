"""The null space of S_w inside the range of S_t, with no eigen-analysis of S_w.

An axis lies in it exactly when the training images project to one value per class. So the task
is to find axes whose projections are the class contrasts, or as many mixes of them as can be had.
"""

from dataclasses import replace

import numpy as np

from workbench.methods.algebra.linalg import squared_lengths
from workbench.methods.algebra.spaces import Space
from workbench.methods.algebra.subspace import Subspace, subspace
from workbench.methods.algebra.training import Training
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError


def reachable_contrasts(training: Training) -> tuple[Floats, Floats]:
    """Null-space axes and their orthonormal projections, whatever the ranks."""
    space, principal, contrasts = training.space, training.space.principal, training.contrasts
    coordinates = training.correlations / np.sqrt(principal.values)[:, None]
    axes = principal.axes @ coordinates
    if len(principal.values) == len(training) - 1:
        return axes, contrasts
    misses = space.centred @ axes - contrasts
    _, mixes = np.linalg.eigh(misses.T @ misses)
    missed = squared_lengths(misses @ mixes)
    reached = (missed <= space.cutoff * squared_lengths(coordinates @ mixes)) & (missed < 0.5)
    return axes @ mixes[:, reached], contrasts @ mixes[:, reached]


def within_rank(training: Training) -> int:
    """The measured rank of S_w (eq. 16)."""
    total_rank = len(training.space.principal.values)
    if total_rank == len(training) - 1:
        return len(training) - training.class_count
    return total_rank - int(reachable_contrasts(training)[0].shape[1])


def null_space(training: Training, symbol: str, advice: str) -> Subspace:
    """Orthonormal axes of the null space, by falling between-class scatter (algorithm I)."""
    space, axes, features = training.space, training.interpolation, training.contrasts
    if axes is None:
        axes, features = reachable_contrasts(training)
    if axes.shape[1] == 0:
        raise no_null_space(space, symbol, advice)
    # The between-class scatter of these axes is I, so orthogonalising them also does step 3.
    rotation, squares = space.orthogonalise(axes, features)
    rotation = rotation / np.sqrt(squares)
    name = f"{symbol}_b in null space"
    points = features[training.firsts] @ rotation
    found = subspace(space, axes @ rotation, points[training.classes], name, 1 / squares)
    return replace(found, collapsed=True)


def no_null_space(space: Space, symbol: str, advice: str) -> UndefinedError:
    rank = len(space.principal.values)
    if rank == 0:
        return all_equal()
    return UndefinedError(
        f"No null space: {symbol}_w has the same rank as {symbol}_t, {rank}. {advice}"
    )


def all_equal() -> UndefinedError:
    return UndefinedError("The training images are all equal. Check the database and its crop.")
