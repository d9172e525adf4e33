"""Ways to lay a method's many features out on a plane."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from workbench.analysis.one_split import OneSplit, Plotted, study_split
from workbench.experiment.results import Results
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, silent
from workbench.support.shuffling import places
from workbench.support.undefined import PerMethod

MOST_MAPPED = 1000
"""Images in a t-SNE map. Its time grows with them, and it cannot be stopped half way."""
_LEAST_PER_SUBJECT = 10
_PERPLEXITY, _STEPS, _SEED = 15, 500, 0
_DIGITS = 6  # features that agree so far are one point
_FLAT = 1e-9
_NEARLY_COLLAPSED = 0.05  # of the scatter lies within subjects


def plottable(fitted: Plotted) -> Plotted:
    """Raises UndefinedError unless its features can be drawn as points."""
    if fitted.projection.features.shape[1] > fitted.projection.dimensions:
        raise UndefinedError("Each of its axes gives a column of features, not one number to plot.")
    return fitted


def _within_share(features: Floats, subject_ids: Indices) -> float:
    """The share of these rows' scatter that lies within subjects: trace S_w over trace S_t."""
    groups = (features[subject_ids == subject] for subject in np.unique(subject_ids))
    within = sum(len(group) * group.var(axis=0).sum() for group in groups)
    return float(within / (len(features) * features.var(axis=0).sum() or 1.0))


def training_spreads(results: Results, study: OneSplit) -> dict[str, float]:
    """That share in each method's features, where subjects have several training images."""
    ids = results.catalogue.subject_ids[study.split.train]
    if results.generic or len(ids) == len(np.unique(ids)):
        return {}
    return study.fits.map(lambda f: _within_share(plottable(f).gallery_features, ids)).defined


def collapsing(results: Results, study: OneSplit) -> tuple[list[str], list[str]]:
    """The methods that put a subject's training images on one point, and those that nearly do."""
    spreads = training_spreads(results, study)
    wholly = [label for label in spreads if study.fits.require(label).projection.collapsed]
    return wholly, [m for m in spreads if spreads[m] < _NEARLY_COLLAPSED and m not in wholly]


def _leading(rows: Floats) -> Floats:
    """Up to two orthonormal columns along which these rows vary most."""
    _, lengths, directions = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    return directions[:2][lengths[:2] > _FLAT * np.abs(rows).max()].T


def separating_plane(enrolled: Floats, subject_ids: Indices, subjects: Sequence[int]) -> Floats:
    """(d, 2) orthonormal directions that keep these subjects' means farthest apart.

    Nothing is learnt anew or stretched, so what shows is the method's own doing. The plane is
    turned to put the subjects clockwise from the top, so that the methods' panels look alike.
    """
    means = np.array([enrolled[subject_ids == subject].mean(axis=0) for subject in subjects])
    plane = _leading(means)
    if plane.shape[1] < 2:  # two subjects give only a line
        rest = _leading(enrolled - enrolled @ plane @ plane.T)
        plane = np.linalg.qr(np.c_[plane, rest, np.eye(len(plane), 2)])[0][:, :2]
    angles = 2 * np.pi * np.arange(len(means)) / len(means)
    corners = np.c_[np.sin(angles), np.cos(angles)]
    left, _, right = np.linalg.svd(((means - means.mean(axis=0)) @ plane).T @ corners)
    return plane @ left @ right


def tsne(features: Floats) -> Floats:
    """(n, 2) places. Equal rows get one place, where t-SNE would spread them into a ring."""
    from sklearn.manifold import TSNE

    centred = features - features.mean(axis=0)
    scaled = np.round(centred / (np.abs(centred).max() or 1.0), _DIGITS)
    distinct, which = np.unique(scaled, axis=0, return_inverse=True)
    if len(distinct) < 4:
        raise UndefinedError("Has too few different points for a t-SNE map.")
    mapping = TSNE(
        perplexity=min(_PERPLEXITY, (len(distinct) - 1) / 3),
        init="pca" if distinct.shape[1] > 1 else "random",
        max_iter=_STEPS,
        random_state=_SEED,
    )
    with threadpool_limits(1, "openmp"):  # the same map on any number of cores
        return np.asarray(mapping.fit_transform(distinct), float)[which.ravel()]


def map_sample(enrolled: Indices, tested: Indices) -> Indices:
    """The rows to map: all, or else equally many of each subject, for as many subjects as fit.

    It is given the subjects of the enrolled and of the test images, and takes from both in turn.
    """
    subject_ids = np.r_[enrolled, tested]
    if len(subject_ids) <= MOST_MAPPED:
        return np.arange(len(subject_ids))
    each = max(MOST_MAPPED // len(np.unique(subject_ids)), _LEAST_PER_SUBJECT)
    turns = np.r_[places(enrolled, _SEED), places(tested, _SEED)].argsort(kind="stable")
    rows = np.sort(turns[places(subject_ids[turns]) < each])
    fitting = np.bincount(subject_ids[rows]).cumsum() <= MOST_MAPPED
    return rows[fitting[subject_ids[rows]]]


def tsne_maps(
    results: Results, k: int, repeat: int, progress: Progress = silent
) -> PerMethod[Floats]:
    """A place for each enrolled and each test image; NaN for those outside `map_sample`."""
    study = study_split(results, k, repeat, progress)
    ids = results.catalogue.subject_ids
    rows = map_sample(ids[study.split.train], ids[study.split.test])

    def one(fitted: Plotted) -> Floats:
        found = np.full((len(study.split.train) + len(study.split.test), 2), np.nan)
        mapped = plottable(fitted).features_of(rows)
        if getattr(fitted.fit.method, "distance", "") == "cosine":
            mapped /= np.linalg.norm(mapped, axis=1, keepdims=True)
        found[rows] = tsne(mapped)
        return found

    def compute() -> PerMethod[Floats]:
        return study.fits.map(one, "Making the t-SNE maps", progress, study.workers)

    return results.require_workspace().memo("t-SNE", (study.split, results.signature), compute)
