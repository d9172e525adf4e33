"""Uses an installed or frozen `workbench` from outside the checkout, as its users would.

Run it with a Python that has the workbench's dependencies: for a wheel, the one it went into.
The window opens offscreen unless QT_QPA_PLATFORM says otherwise.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.io import savemat

from workbench.methods import METHODS

_PACKAGING = Path(__file__).resolve().parent
_ASSETS = _PACKAGING.parent / "assets"
_QUICK = ("-k", "5", "--repeats", "2")
_SIGNATURES = {"pdf": b"%PDF", "png": b"\x89PNG", "svg": b"<svg"}
_IDENTITY_MODEL = (  # An ONNX model that gives back its grey input of 23x28.
    "08083a4f0a100a017812017922084964656e746974791201675a1b0a017812160a14080112100a0208010a0208"
    "010a02081c0a020817621b0a017912160a14080112100a0208010a0208010a02081c0a02081742040a001011"
)
_PLUGIN_WITH_IMPORTS = """
import scipy.optimize, scipy.sparse.linalg, scipy.spatial, scipy.stats
import sklearn.manifold, sklearn.neighbors, sklearn.svm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from workbench import NLDA

class Own(NLDA): ...
"""


def _output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout.decode()


def _compare(what: str, rows: int, program: Path, *arguments: str | Path) -> None:
    report = json.loads(_output(program, "run", *arguments, *_QUICK, "--json"))["rows"]
    if len(report) != rows or any((row["mean"] or 0) < 80 for row in report):
        sys.exit(f"{what}: expected {rows} rates above 80%, and got {report}")
    print(f"{what}: ok")


def check_plugins(program: Path) -> None:
    template = _ASSETS / "method_template.py"
    _compare("The method template", 1, program, "sample", "--plugin", template, "-m", "MyMethod")
    template = _ASSETS / "classifier_template.py"
    classifiers = ("--plugin", template, "-m", "MyClassifier", "-m", "svm")
    _compare("The classifier template and the SVM", 2, program, "sample", *classifiers)
    Path("imports.py").write_text(_PLUGIN_WITH_IMPORTS)
    methods = ("--plugin", "imports.py", "-m", "LinearDiscriminantAnalysis", "-m", "Own")
    _compare("A plug-in with SciPy and scikit-learn", 2, program, "sample", *methods)


def check_matlab_files(program: Path) -> None:
    with np.load(_ASSETS / "orl.npz") as sample:
        rows = sample["images"][:100, ::4, ::4].reshape(100, -1)
    arrays = {"fea": rows, "gnd": np.repeat(np.arange(1.0, 11), 10)[:, None]}
    savemat("v5.mat", arrays)
    _compare("v5.mat", 1, program, "v5.mat", "--shape", "none", "-m", "nlda")
    header = b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM"
    if sys.version_info >= (3, 15) and not find_spec("h5py"):
        Path("v73.mat").write_bytes(header.ljust(512) + b"\x89HDF")
        message = subprocess.run([program, "info", "v73.mat"], capture_output=True).stderr.decode()
        if "Use Python 3.14" not in message:
            sys.exit(f"v73.mat: expected the Python version that has h5py, and got {message!r}")
        print("v73.mat names the Python version that reads it: ok")
        return
    import h5py

    with h5py.File("v73.mat", "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file[name] = array.T
    with Path("v73.mat").open("r+b") as raw:
        raw.write(header)
    _compare("v73.mat", 1, program, "v73.mat", "--shape", "none", "-m", "nlda")


def check_every_method(program: Path) -> None:
    """Run each built-in method. On Python 3.15 this covers the products without NumKong."""
    methods = [word for name in METHODS if name != "lda" for word in ("-m", name)]
    database = ("sample", "--subjects", "s[1-8]", "--resize")
    _compare(
        "Every built-in method but LDA", len(METHODS) - 1, program, *database, "23x28", *methods
    )
    _compare("LDA, which needs few pixels", 1, program, *database, "3x4", "-m", "lda")


def check_parquet(program: Path) -> None:
    import pyarrow
    import pyarrow.parquet

    labels = np.arange(60) % 3
    columns = {"label": labels, "a": labels + np.linspace(0, 0.1, 60), "b": np.cos(np.arange(60))}
    pyarrow.parquet.write_table(pyarrow.table(columns), "table.parquet")
    _compare("A Parquet table", 1, program, "table.parquet", "-m", "lda")


def check_export(program: Path) -> None:
    _compare("The paper's methods on the sample", 4, program, "sample", "--out", "out")
    for suffix, signature in _SIGNATURES.items():
        if signature not in Path(f"out/rates.{suffix}").read_bytes()[:500]:
            sys.exit(f"rates.{suffix} is not a {suffix.upper()} file")
    print("Charts as PDF, PNG and SVG: ok")


def check_extras(program: Path) -> None:
    """The standalone build cannot install them later, so it has them."""
    found = ("sample", "--subjects", "s[1-4]", "--find-faces")
    _compare("Finding faces", 1, program, *found, "-m", "texture-lda")
    Path("identity.onnx").write_bytes(bytes.fromhex(_IDENTITY_MODEL))
    _compare("An ONNX model", 1, program, "sample", "-m", "nlda:features=identity.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the `workbench` executable")
    parser.add_argument("--frozen", action="store_true", help="it is the standalone build")
    given = parser.parse_args()
    program = given.program.absolute()
    in_wheel = (sys.executable, "-P", _PACKAGING / "window_check.py")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["WORKBENCH_STATE"] = str(Path(folder, "state"))
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        check_export(program)
        check_every_method(program)
        check_plugins(program)
        check_matlab_files(program)
        check_parquet(program)
        if given.frozen:
            check_extras(program)
        print(_output(*((program, "--check-window") if given.frozen else in_wheel)), end="")


if __name__ == "__main__":
    main()
