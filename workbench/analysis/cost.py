"""What each method costs, from the raw image to the answer."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from workbench.experiment.budget import prepare
from workbench.experiment.protocols import Split
from workbench.experiment.results import Results
from workbench.experiment.trials import SplitWork
from workbench.experiment.workspace import Workspace
from workbench.images.features.files import feature_file
from workbench.methods import Method, Representation, Rows, Training, fit
from workbench.methods.tuning import choose
from workbench.support.arrays import Array, Floats
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, silent, work_clock
from workbench.support.undefined import PerMethod

COUNTED = (
    "Each method is timed alone on one core, from the raw images. That includes the features, "
    "inner products and eigen-analyses that a run would share between methods and splits."
)
_SPLITS_TIMED = 3
_STEADY_SECONDS = 0.5
"""A fit that takes this long is timed once."""
_IMAGES_TIMED = 16
"""Features cost the same for every image, so a few are timed. So few stay on one core."""


@dataclass(frozen=True)
class Cost:
    """Medians over a few splits, in seconds."""

    training: float
    query: float
    """Per test image, in a batch."""
    search: float = 0.0
    """For choosing the `auto` settings, which `training` does not include."""


def _feature_seconds(wanted: Representation, images: Array) -> float:
    """Per image."""
    if (file := feature_file(wanted.features)) and not file.is_network:
        raise UndefinedError("Its features were computed elsewhere, so their cost is not known.")
    some, times = images[:_IMAGES_TIMED], []
    for _ in range(2):  # the first also builds the filters
        start = work_clock()
        wanted.samples(some)
        times.append(work_clock() - start)
    return min(times) / len(some)


def _product_seconds(training: Training, probes: Rows) -> Floats:
    """Of the training rows with each other, and per probe with them, without the Gram matrix."""
    start = work_clock()
    training.rows.multiply(training.rows)
    middle = work_clock()
    probes.multiply(training.rows)
    return np.array([middle - start, (work_clock() - middle) / len(probes)])


def _without_gram(
    training: Training, gallery: Training, probes: Rows
) -> tuple[Training, Training, Rows]:
    """Methods need different products of generic and enrolled images, so each takes its own."""
    samples = copy(training.rows.samples)
    samples.gram = None

    def moved(part: Training) -> Training:
        return Training(Rows(samples, part.rows.index), part.subject_ids[part.classes])

    return moved(training), moved(gallery), Rows(samples, probes.index)


def _time(
    workspace: Workspace, method: Method, split: Split, products: dict[Representation, Floats]
) -> Floats:
    """The fields of a `Cost`. `products` keeps the time of each set of inner products."""
    training, gallery, (probes, *_), _ = SplitWork(workspace, split).parts(method)
    wanted, images = method.representation, workspace.database.images
    times = np.zeros(2)
    training.rows.samples.derived.clear()  # What other splits left would make this one look cheap.
    if gallery is not training:
        training, gallery, probes = _without_gram(training, gallery, probes)
    elif method.uses_products(len(training), training.pixel_count):
        if wanted not in products:
            products[wanted] = _product_seconds(training, probes)
        times += products[wanted]
        training.rows.products(training.rows), probes.products(training.rows)
    search_seconds = 0.0
    if method.automatic:
        start = work_clock()
        method = method.with_values(**choose(method, training))
        search_seconds = work_clock() - start
    start = work_clock()
    model = fit(method, training, gallery).model
    fitted, waited = work_clock(), model.overhead
    model.predict(probes)
    answering = work_clock() - fitted - (model.overhead - waited)
    times += fitted - start - waited, answering / len(probes)
    learns = model.projection is not None or bool(method.values().get("pca"))
    times[0] += (split.train_count + learns * len(split.generic)) * _feature_seconds(wanted, images)
    times[1] += _feature_seconds(wanted._replace(mirror=False), images)
    return np.append(times, search_seconds)


def costs(results: Results, k: int | None = None, progress: Progress = silent) -> PerMethod[Cost]:
    """Each method's time to train, and to answer for one image.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        progress: Called with an activity, the steps done and the steps in all.
    """
    workspace, plan = results.require_workspace(), results.plan
    first, *others = splits = results.splits_at(k)[:_SPLITS_TIMED]
    products: dict[Representation, Floats] = {}

    def measure(method: Method) -> Cost:
        times = [_time(workspace, method, first, products)]
        if times[0].sum() < _STEADY_SECONDS:
            times += [_time(workspace, method, split, products) for split in others]
        return Cost(*np.median(times, axis=0).tolist())

    def compute() -> PerMethod[Cost]:
        prepare(workspace, plan.entries, [first.fit_size], progress)
        return plan.methods.map(measure, "Timing the methods", progress, workers=1)

    return workspace.memo("cost", (tuple(splits), plan.signature, results.inputs), compute)
