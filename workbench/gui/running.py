"""The job behind the Run button."""

import time
from contextlib import suppress
from pathlib import Path

from workbench.experiment.results import Results
from workbench.experiment.storage.autosave import Autosave
from workbench.experiment.study.running import StudyRun
from workbench.experiment.study.study import Study
from workbench.experiment.workers.cluster import Cluster
from workbench.gui.worker import Job
from workbench.support.errors import Cancelled, ClusterError, InputError

_PUBLISH_SECONDS = 0.15


def run_study(
    job: Job, study: Study, earlier: list[Results], file: Path | None, address: str
) -> tuple[Study, str, str]:
    """The study, whole or stopped, and what went wrong with any cluster and with saving."""
    cluster, failure = Cluster(address) if address else None, ""
    run = StudyRun(study)
    job.publish(run.begin(earlier, job))
    autosave, due = file and Autosave(run, file), time.monotonic() + _PUBLISH_SECONDS

    def report(activity: str, done: int, total: int) -> None:
        nonlocal due
        job(activity, done, total)
        if time.monotonic() > due:
            job.publish(so_far := run.study)
            if autosave:
                autosave.save_if_due()
            due = time.monotonic() + _PUBLISH_SECONDS * (1 + so_far.trials_done / 3000)

    try:
        with suppress(Cancelled):
            run.finish(report, cluster)
    except ClusterError as error:
        failure = str(error)
    try:
        if autosave and run.study.trials_done:
            autosave.save()
    except InputError as error:
        return run.study, failure, f"These results would not survive closing: save them. {error}"
    return run.study, failure, ""
