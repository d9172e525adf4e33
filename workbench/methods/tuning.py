"""Fitting a method, with each `auto` chosen by cross-validation within the training images."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from workbench.methods.algebra.training import Gallery, Training
from workbench.methods.method import Method, sharing_pca
from workbench.methods.model import Model
from workbench.support.arrays import Indices
from workbench.support.errors import UndefinedError
from workbench.support.progress import checkpoint
from workbench.support.shuffling import deal

INNER_FOLDS = 5
MOST_CANDIDATES = 500


@dataclass(frozen=True)
class Fit:
    method: Method
    """With numbers in place of `auto`."""
    chosen: dict[str, Any]
    training: Training
    model: Model


def fit(method: Method, training: Training, gallery: Gallery | None = None) -> Fit:
    """Tune and fit a method. The training images are also the gallery, unless one is given."""
    checkpoint()
    if chosen := choose(method, training):
        method = method.with_values(**chosen)
    return Fit(method, chosen, training, method.train(training, gallery or training))


def choose(method: Method, training: Training) -> dict[str, Any]:
    """Values for the `auto` settings: those with most right answers, then the widest margin.

    An image is held out together with its mirror image, and only the image itself is tested.
    A fold takes images from only some subjects, so that even k=2 leaves pairs.
    """
    if not method.automatic:
        return {}
    _, originals, image_of_row = np.unique(
        training.rows.images, return_index=True, return_inverse=True
    )
    fold = deal(training.classes[originals], INNER_FOLDS, 0)
    if fold.max() < 0:
        raise UndefinedError("auto needs a subject with two training images. Use a larger k.")
    kept = len(originals) - math.ceil((fold >= 0).sum() / INNER_FOLDS)
    sizes, values = (kept * len(training) // len(originals), training.class_count), method.values()
    tried = {each.name: each.to_try(values[each.name], *sizes) for each in method.automatic}
    if math.prod(map(len, tried.values())) > MOST_CANDIDATES:
        raise UndefinedError(f"These auto settings make over {MOST_CANDIDATES} combinations.")
    grid = [dict(zip(tried, each, strict=True)) for each in product(*tried.values())]
    variants = [method.with_values(**values) for values in grid]
    merits = {candidate: np.zeros(2) for candidate in range(len(grid))}
    for held_out in range(fold.max() + 1):
        pca_fits = sharing_pca(variants[candidate] for candidate in merits)
        inner = training.part(np.flatnonzero(fold[image_of_row] != held_out), pca_fits)
        held = training.part(originals[fold == held_out])
        truth = held.subject_ids[held.classes]
        for candidate in list(merits):
            checkpoint()
            try:
                merits[candidate] += _merit(variants[candidate].train(inner, inner), held, truth)
            except UndefinedError as error:
                del merits[candidate]
                if not merits:
                    raise UndefinedError(f"No value that auto tried is defined. {error}") from error
    return grid[max(merits, key=lambda candidate: tuple(merits[candidate]))]


def _merit(model: Model, held: Gallery, truth: Indices) -> tuple[int, float]:
    """How many probes score their own subject best, and the sum of their relative leads."""
    if not model.has_scores:
        return int((model.predict(held.rows) == truth).sum()), 0.0
    scores, own = model.scores(held.rows), truth[:, None] == model.gallery.subject_ids
    genuine, impostor = scores[own], np.where(own, np.inf, scores).min(axis=1)
    lead = (impostor - genuine) / np.maximum(abs(impostor) + abs(genuine), np.finfo(float).tiny)
    return int((lead > 0).sum()), float(lead.sum())
