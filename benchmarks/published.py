"""LRC and robust SRC on Extended Yale B, beside their papers' rates.

python -m benchmarks.published FOLDER [--picture FILE] [--seeds N]
"""

import argparse
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

import workbench
from workbench.data import Database

NASEEM = {2: 100, 3: 100, 4: 83.27, 5: 33.61}
"""The rate on each subset, after training on subset 1."""
WRIGHT = {"block": {30: 98.5, 40: 90.3, 50: 65.3}, "pixels": {60: 99.3, 70: 90.7}}
"""The rate on subset 3 with so many per cent damaged, after training on subsets 1 and 2."""


def _shrunk(folder: Path, size: str) -> Database:
    """By averaging boxes of pixels. The smoother bilinear filter costs LRC five points at 20x20."""
    return workbench.load(folder, resize=size, resize_filter="box")


def _rates(database: Database, method: str, **options: Any) -> list[float]:
    """On the clean images, and then under each damage. The papers score every test image."""
    results = workbench.compare(database, method, score_duplicates=True, **options)
    return [float(each.cells[0].rates[0]) for each in results.each_condition]


def lrc_rates(folder: Path) -> dict[int, float]:
    faces = _shrunk(folder, "20x20")
    return {n: _rates(faces, "lrc", train="subset1", test=f"subset{n}")[0] for n in NASEEM}


def print_robust_rates(folder: Path, picture: Path, seeds: int) -> None:
    faces, cases = _shrunk(folder, "84x96"), [(kind, n) for kind in WRIGHT for n in WRIGHT[kind]]
    corrupt = [f"{kind}={','.join(str(n / 100) for n in WRIGHT[kind])}" for kind in WRIGHT]
    test = {"train": "subset1-2", "test": "subset3", "corrupt": corrupt, "occluder": str(picture)}
    by_seed = [_rates(faces, "src:robust=true", seed=seed, **test)[1:] for seed in range(seeds)]
    for (kind, level), rates in zip(cases, np.transpose(by_seed), strict=True):
        ours = f"{rates.mean():.1f} ({rates.min():.1f} to {rates.max():.1f})"
        print(f"| Robust SRC, {kind} {level}% | {ours} | {WRIGHT[kind][level]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the cropped images of Extended Yale B")
    parser.add_argument("--picture", type=Path, help="covers the faces; Wright's is a baboon")
    parser.add_argument("--seeds", type=int, default=3, help="how often each damage is drawn")
    given = parser.parse_args()
    flower = Path(str(files("sklearn.datasets.images") / "flower.jpg"))
    print("| Test | Rate, % | Published |\n|---|---|---|")
    for subset, rate in lrc_rates(given.folder).items():
        print(f"| LRC, subset {subset} | {rate:.2f} | {NASEEM[subset]} |", flush=True)
    print_robust_rates(given.folder, given.picture or flower, given.seeds)


if __name__ == "__main__":
    main()
