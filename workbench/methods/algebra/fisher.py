"""Fisher's criterion where S_w can be inverted: after PCA, or with a ridge."""

from contextlib import suppress

import numpy as np

from workbench.methods.algebra.linalg import RANK_TOLERANCE, squared_lengths
from workbench.methods.algebra.nullspace import all_equal
from workbench.methods.algebra.spaces import Space
from workbench.methods.algebra.subspace import Subspace, subspace
from workbench.methods.algebra.symmetric import eigen, least_eigen
from workbench.methods.algebra.training import Training
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError

_SAFE_SHARE = 1e-5
"""Below it, a solve that misses the contrasts has met singular data, and gives only rounding."""
_LEAST_COMPONENT, _LEAST_SHARE = 1e-9, 1e-6
"""Of the scatter. Taking out components is right to seven digits or more above these."""
_RATIOS = "Fisher ratios"


def same_means() -> UndefinedError:
    return UndefinedError("All subjects have the same mean image, so no axis separates them.")


def _separating(explained: Floats) -> tuple[Floats, Floats]:
    """Mixes of the contrasts that have any between-class scatter, and their falling Fisher ratios.

    The eigenvalues of `explained` are the shares of the scatter that lie between the classes.
    """
    shares, mixes = eigen(explained)
    if shares[0] <= RANK_TOLERANCE:
        raise same_means()
    shares = shares[shares > RANK_TOLERANCE]
    return mixes[:, : len(shares)], shares / np.maximum(1 - shares, RANK_TOLERANCE)


def _on_principal_axes(training: Training, weights: Floats, name: str, unit: bool) -> Subspace:
    """Fisher's axes, where the first principal components count by these weights.

    Whitened, S_t is I, and the axes are the eigenvectors of S_b: a problem of size c-1 or less.
    """
    space, count = training.space, len(weights)
    roots = np.sqrt(weights)[:, None]
    factor = training.correlations[:count] * roots
    if count < factor.shape[1]:
        coordinates, ratios = _separating(factor @ factor.T)
        coordinates = coordinates * np.sqrt(ratios / (1 + ratios))
    else:
        mixes, ratios = _separating(factor.T @ factor)
        coordinates = factor @ mixes
    coordinates *= roots / np.sqrt(space.principal.values[:count, None])
    if unit:
        coordinates *= squared_lengths(coordinates) ** -0.5
    if training.pca_fits * factor.shape[1] >= len(space.principal.values):
        space = training.principal_space
        return subspace(space, coordinates, space.centred[:, :count] @ coordinates, name, ratios)
    axes = space.principal.axes[:, :count] @ coordinates
    return subspace(space, axes, space.centred @ axes, name, ratios)


def fisher_axes_from_null_space(training: Training, components: int) -> Subspace | None:
    """`fisher_axes`, as the null-space solve less the few principal components that are left out.

    None where that would be slower or less precise.
    """
    count = len(training) - 1 - components
    if training.pca_fits or not training.class_count - 1 <= count < len(training) / 3:
        return None
    space, contrasts, axes = training.space, training.contrasts, training.interpolation
    if axes is None:
        return None
    values, last = least_eigen(space.centred, count + 1)  # The very least is the constant's zero.
    correlations = last.T @ contrasts
    mixes, ratios = _separating(np.eye(contrasts.shape[1]) - correlations.T @ correlations)
    few = len(ratios) < contrasts.shape[1] or ratios[-1] < _LEAST_SHARE
    if few or values[1] < _LEAST_COMPONENT * space.total:
        return None
    axes, features = axes - last @ (last.T @ axes), contrasts - last @ correlations
    return _mixed(space, axes, features, mixes, _RATIOS, ratios, unit=True)


def _mixed(
    space: Space,
    axes: Floats,
    features: Floats,
    mixes: Floats,
    name: str,
    ratios: Floats,
    unit: bool,
) -> Subspace:
    axes, features = axes @ mixes, features @ mixes
    if unit:
        factors = 1 / space.lengths(axes, features)
        axes *= factors
        features *= factors
    return subspace(space, axes, features, name, ratios)


def fisher_axes(training: Training, components: int) -> Subspace:
    """Unit-length Fisher axes within the first principal components."""
    return _on_principal_axes(training, np.ones(components), _RATIOS, unit=True)


def ridge_axes(training: Training, share: float, unit: bool = True) -> Subspace:
    """Axes that solve S_b w = λ (S_w + ridge I) w, largest λ first.

    They have `unit` length, or else the length that regression on the contrasts gives them.
    """
    training, name = training.for_ridge(share), f"Regularised {_RATIOS}"
    space, contrasts = training.space, training.contrasts
    if space.total <= 0:
        raise all_equal()
    if not training.pca_fits:
        with suppress(np.linalg.LinAlgError):
            axes, features = space.regress(contrasts, share)
            if share >= _SAFE_SHARE or _SAFE_SHARE * np.linalg.norm(contrasts - features) < share:
                mixes, ratios = _separating(contrasts.T @ features)
                return _mixed(space, axes, features, mixes, name, ratios, unit)
    values = space.principal.values
    return _on_principal_axes(training, values / (values + space.ridge(share)), name, unit)
