"""Analyses that fit every method again on all the splits of one k."""

from collections.abc import Callable

from workbench.analysis.verification import verify_refit
from workbench.experiment.budget import prepare_splits
from workbench.experiment.protocols import Split
from workbench.experiment.results import Results
from workbench.experiment.trials import SplitFit, SplitWork
from workbench.methods import Method
from workbench.support.progress import Progress
from workbench.support.threads import spread
from workbench.support.undefined import PerMethod


def over_splits[Measured, Pooled](
    results: Results,
    k: int | None,
    measure: Callable[[SplitWork, SplitFit], Measured],
    pool: Callable[[list[Measured]], Pooled],
    activity: str,
    progress: Progress,
    methods: PerMethod[Method] | None = None,
) -> PerMethod[Pooled]:
    """Measure each method on every split of one k, and pool its measurements.

    A method that is undefined on any split is undefined. The answer is kept until the same
    `activity` is asked for other splits or methods. `methods` stands in for those of the plan.
    """
    workspace, plan, splits = results.require_workspace(), results.plan, results.splits_at(k)

    def on_split(split: Split) -> PerMethod[Measured]:
        work = SplitWork(workspace, split, results.condition)

        def measure_method(method: Method) -> Measured:
            fitted = work.fit(method)
            verify_refit(results, work, method, fitted)
            return measure(work, fitted)

        return (methods or plan.methods).map(measure_method)

    def compute() -> PerMethod[Pooled]:
        workers = prepare_splits(workspace, plan.entries, splits, [results.condition], progress)
        by_split = spread(on_split, splits, activity, progress, workers)
        labels = PerMethod[str]({label: label for label in plan.methods})
        return labels.map(lambda label: pool([found.require(label) for found in by_split]))

    return workspace.memo(activity, (tuple(splits), results.signature), compute)
