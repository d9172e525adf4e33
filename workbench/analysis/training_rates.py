"""How well each method recognises its own training images, to set beside its rate on new ones."""

from contextlib import suppress

import numpy as np

from workbench.analysis.verification import verify_refit
from workbench.experiment.budget import prepare_splits
from workbench.experiment.entries import Entry
from workbench.experiment.protocols import Split
from workbench.experiment.results import Results
from workbench.experiment.trials import Place, SplitWork
from workbench.experiment.workspace import Workspace
from workbench.methods import Model
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, silent
from workbench.support.threads import spread

SPLITS_REFITTED = 3


def _rate(workspace: Workspace, model: Model, entry: Entry) -> float:
    """Where a method matches images, none may match itself, or the rate would always be 100%."""
    enrolled, ids = model.gallery.rows.images, workspace.database.subject_ids
    right = []
    for batch in workspace.probes(entry.method.representation, np.unique(enrolled)).batches():
        if model.matches_images:
            itself = batch.images[:, None] == enrolled
            paired = ((ids[batch.images, None] == ids[enrolled]) & ~itself).any(axis=1)
            nearest = np.where(itself, np.inf, model.image_scores(batch)).argmin(axis=1)
            right += (ids[enrolled[nearest]] == ids[batch.images])[paired].tolist()
        else:
            right += (model.predict(batch) == ids[batch.images]).tolist()
    if not right:
        raise UndefinedError("No subject has a second training image to be matched with.")
    return 100 * float(np.mean(right))


def training_rates(results: Results, progress: Progress = silent) -> dict[Place, float]:
    """In per cent, on the first few splits of each k, which are fitted again."""
    workspace, entries = results.require_workspace(), results.plan.entries
    splits = [split for k in results.ks for split in results.splits_at(k)[:SPLITS_REFITTED]]

    def on_split(split: Split) -> dict[Place, float]:
        work, found = SplitWork(workspace, split), {}
        for entry in entries:
            if (place := (entry.key, split, None)) in results.trials:
                with suppress(UndefinedError):
                    fitted = work.fit(entry.method)
                    if not entry.method.slow_to_test:
                        verify_refit(results, work, entry.method, fitted)
                    found[place] = _rate(workspace, fitted.fit.model, entry)
        return dict(found.items())

    workers = prepare_splits(workspace, entries, splits, (), progress)
    by_split = spread(on_split, splits, "Recognising the training images", progress, workers)
    return {place: rate for found in by_split for place, rate in found.items()}
