"""The workbench as a whole process, against peers that are spared their imports and loading."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from benchmarks import peers, synthetic
from benchmarks.peers import Peer, Timing
from benchmarks.processes import timed
from workbench.experiment.protocols.per_subject import RandomK
from workbench.support.resources import asset

HEADINGS = ("Work", "Ours, s", "Rate, %", "Peak, GB", "Peer", "Its time, s", "Its rate, %", "Ratio")
Row = tuple[str, ...]
_LDA = "scikit-learn LDA"
_STUDY = """
methods = ["MyMethod", "eigenface", "fisherface", "nlda", "nkfda", "rlda", "crc", "lrc"]
plugins = ['{plugin}']
ours = "MyMethod"
repeats = 10
corrupt = ["block=0.1,0.3,0.5", "pixels=0.2,0.4,0.6"]

[[database]]
path = "sample"
k = "2,5"
sweep = ["n_components=10,20,40,60", "shrink=0,0.5,1,2"]

[[database]]
path = '{data}/yale'
resize = "80x60"
k = "3,6"

[[database]]
path = '{data}/yale-b'
resize = "42x48"
k = "5,10,20"
"""


def whole_process(*arguments: str | Path, runs: int = 1) -> Timing:
    """The median time of `workbench run`, with its best method's rate averaged over k."""
    outcomes = [timed("run", *arguments, "--json") for _ in range(runs)]
    timing, document = sorted(outcomes, key=lambda each: each[0].seconds)[runs // 2]
    by_method: dict[str, list[float]] = {}
    for row in json.loads(document)["rows"]:
        by_method.setdefault(row["method"], []).append(row["mean"] or 0.0)
    return replace(timing, rate=max(map(mean, by_method.values())))


def _row(work: str, ours: Timing, peer_name: str = "", theirs: Timing | None = None) -> Row:
    def figures(timing: Timing) -> Row:
        return f"{timing.seconds:.3g}", "" if timing.rate is None else f"{timing.rate:.1f}"

    memory = f"{ours.peak_bytes / 1e9:.2f}" if ours.peak_bytes else ""
    if theirs is None:
        return work, *figures(ours), memory, "", "", "", ""
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    return work, *figures(ours), memory, peer_name, *figures(theirs), ratio


def _peer(peer: Peer, path: str | Path, k: str, repeats: int, first: int) -> Timing:
    database = workbench.load(path)
    splits = RandomK(k=k, repeats=repeats).make_splits(database)
    return peers.time_peer(peer, database, splits, first)


def table_one(folder: Path) -> Iterator[Row]:
    """A machine's pace drifts, so the two take turns, and the round of the median ratio counts."""
    for name, peer, first in (
        (_LDA, peers.sklearn_lda, 2),
        ("scikit-learn, hand-tuned", peers.sklearn_tuned, 3),
        ("OpenCV Fisherface", peers.opencv_fisherface, 1),
    ):
        rounds = [
            (whole_process("sample", runs=3), _peer(peer, "sample", "2-9", 20, first))
            for _ in range(5)
        ]
        ours, theirs = sorted(rounds, key=lambda pair: pair[1].seconds / pair[0].seconds)[2]
        yield _row("Table 1: four methods, 160 splits", ours, name, theirs)


def texture(folder: Path) -> Iterator[Row]:
    ours = whole_process("sample", "-m", "texture-lda", runs=3)
    theirs = _peer(peers.opencv_lbph, "sample", "2-9", 20, first=1)
    yield _row("`texture-lda`, 160 splits", ours, "OpenCV LBPH", theirs)


def one_fit(folder: Path) -> Iterator[Row]:
    database = workbench.load("sample")
    train = RandomK(k="5", repeats=1).make_splits(database)[0].train
    X, y = database.matrix[train].astype(float), database.labels[train]
    times = []
    for _ in range(9):
        start = time.perf_counter()
        workbench.NLDA().fit(X, y)
        times.append(time.perf_counter() - start)
    fits = (
        peers.at_better_thread_count(lambda: LinearDiscriminantAnalysis().fit(X, y))
        for _ in range(3)
    )
    theirs = Timing(median(fits))
    yield _row("One `NLDA().fit`, 200 images", Timing(median(times)), _LDA, theirs)


def many_subjects(folder: Path) -> Iterator[Row]:
    path = synthetic.MANY_SUBJECTS.path(folder)
    ours = whole_process(path, "-m", "nlda", "-k", "5", "--repeats", "10", runs=3)
    theirs = _peer(peers.sklearn_lda, path, "5", 10, first=1)
    yield _row("4,000 images of 92×112, NLDA, k=5, 10 splits", ours, _LDA, theirs)
    tenth = whole_process(synthetic.TENTH.path(folder), "-m", "nlda", "-k", "5", "--repeats", "10")
    yield _row("A tenth of those images and subjects", tenth)


def yale_b(folder: Path) -> Iterator[Row]:
    path = Path(os.environ.get("WORKBENCH_TEST_DATA", ""), "yale-b")
    if path.is_dir():
        ours = whole_process(path, "-k", "5,10,20,40", "--repeats", "10", runs=3)
        theirs = _peer(peers.sklearn_lda, path, "5,10,20,40", 10, first=1)
        yield _row("Extended Yale B, four methods, k=5,10,20,40, 10 splits", ours, _LDA, theirs)


def study(folder: Path) -> Iterator[Row]:
    """A whole experiments section: its trials alone, and then with the folder for the paper."""
    data, file = Path(os.environ.get("WORKBENCH_TEST_DATA", "")).absolute(), folder / "study.toml"
    if (data / "yale-b").is_dir():
        file.write_text(_STUDY.format(plugin=asset("method_template.py"), data=data))
        yield _row("A study of three databases, 4,220 trials", whole_process(file))
        out = tempfile.mkdtemp(dir=folder)
        yield _row("The same with `--out`", whole_process(file, "--out", out))


def many_images(folder: Path) -> Iterator[Row]:
    path = synthetic.MANY_IMAGES.path(folder)
    theirs = _peer(peers.sklearn_lda, path, "100", 10, first=2)
    for method in ("fisherface", "dlda"):
        ours = whole_process(path, "-m", method, "-k", "100", "--repeats", "10")
        yield _row(f"12,000 images of 32×32, `{method}`, k=100, 10 splits", ours, _LDA, theirs)


PARTS = (table_one, texture, one_fit, many_subjects, yale_b, study, many_images)
