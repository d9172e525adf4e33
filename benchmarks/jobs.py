"""Whole commands, timed in this checkout and, side by side, in an earlier one."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import synthetic
from benchmarks.processes import CHECKOUT, timed

HEADINGS = ("Work", "Seconds", "Peak, GB", "Earlier, s", "Its peak, GB", "Ratio")


class Job(NamedTuple):
    work: str
    arguments: Callable[[Path, Path], Sequence[str | Path]]
    """Made from the checkout that is timed and from an empty folder, outside the timing."""
    runs: int = 3
    again: bool = False
    """Whether it is timed the second time, with the cache that the first has filled."""
    alone: bool = False
    """Whether it is not timed in the earlier checkout, which may lack it or take minutes."""


def _run(work: str, *arguments: str | Path, runs: int = 3) -> Job:
    return Job(work, lambda checkout, empty: ("run", *arguments), runs)


def leave_one_out(folder: Path) -> Iterator[Job]:
    path = Path(os.environ.get("WORKBENCH_TEST_DATA", ""), "yale-b").absolute()
    if path.is_dir():
        yale_b = (path, "--resize", "84x96")
        for method in ("nlda", "texture-lda"):
            work = f"Yale B at 84×96, ten folds, `{method}`"
            yield _run(
                work, *yale_b, "--folds", "10", "-m", method, runs=3 if method == "nlda" else 1
            )
        for method in ("nlda", "rlda", "texture-lda", "crc"):
            work = f"Yale B at 84×96, leave-one-out, `{method}`"
            job = _run(work, *yale_b, "--split", "loo", "-m", method, runs=1)
            yield job._replace(alone=method != "nlda")


def tuning(folder: Path) -> Iterator[Job]:
    for method in ("rlda:ridge=auto", "fisherface:pca=auto"):
        yield _run(f"`{method}` on the sample", "sample", "-m", method)
    for count in (8, 40):
        ridges = ",".join(f"{10 ** (8 * step / count - 5):.3g}" for step in range(count))
        sizes = ",".join(str(40 - step * 40 // count) for step in range(count))
        for what, method, sweep in (
            ("ridges", "rlda", f"ridge={ridges}"),
            ("PCA sizes", "fisherface", f"pca={sizes}"),
        ):
            yield _run(f"A sweep of {count} {what}", "sample", "-m", method, "--sweep", sweep)


def reopening(folder: Path) -> Iterator[Job]:
    data = Path(os.environ.get("WORKBENCH_TEST_DATA", "")).absolute()
    many, once = synthetic.MANY_SUBJECTS.path(folder), ("-k", "5", "--repeats", "1", "-m")
    for work, path, *options in (
        ("Yale B, `pixels`", data / "yale-b", *once, "pixels"),
        ("408 photos, `--find-faces`", data / "photos", "--find-faces", *once, "pixels"),
        ("4,000 images, `texture-lda`", many, *once, "texture-lda"),
    ):
        if Path(path).is_dir():
            job = _run(f"{work}, the first time", path, *options, runs=1)._replace(alone=True)
            yield job
            yield job._replace(work=f"{work}, again", again=True)


def large(folder: Path) -> Iterator[Job]:
    work = "13,000 images of 250×250, four methods, k=2, 4 splits"
    yield _run(work, synthetic.HUGE.path(folder), "-k", "2", "--repeats", "4", runs=1)


def exports(folder: Path) -> Iterator[Job]:
    def export(checkout: Path, empty: Path) -> Sequence[str | Path]:
        timed("run", "sample", "--out", empty / "run", checkout=checkout)
        return "export", empty / "run" / "experiment.wbx", "--out", empty / "export"

    def crowd(checkout: Path, empty: Path) -> Sequence[str | Path]:
        return "run", synthetic.CROWD.path(folder), "-m", "pixels", "--out", empty

    yield Job("`export` of everything, on the sample", export)
    yield Job("`run --out` on 5,000 subjects, `pixels`", crowd, runs=1)


PARTS = (reopening, large, leave_one_out, tuning, exports)


def row(job: Job, earlier: Path | None) -> Sequence[str]:
    """The median of each checkout's runs, which take turns."""
    earlier = None if job.alone else earlier
    checkouts = [CHECKOUT, earlier] if earlier else [CHECKOUT]
    timings = []
    for checkout in checkouts * job.runs:
        with tempfile.TemporaryDirectory() as empty:
            timings.append(
                timed(*job.arguments(checkout, Path(empty)), checkout=checkout, again=job.again)[0]
            )
    medians = [
        sorted(timings[first :: len(checkouts)], key=lambda each: each.seconds)[job.runs // 2]
        for first in range(len(checkouts))
    ]
    cells = [text for t in medians for text in (f"{t.seconds:.3g}", f"{t.peak_bytes / 1e9:.2f}")]
    ratio = [f"{medians[1].seconds / medians[0].seconds:.1f}×"] if earlier else [""] * 3
    return job.work, *cells, *ratio
