"""Compare subspace methods of face recognition.

Every public name is imported on first use, so that the command line starts at once and
scikit-learn is loaded only by those who want the estimators.
"""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_HOMES = {
    "api": "load compare run_study enrol identify reopen resume",
    "data": "Database Source",
    "data.read.arrays.from_arrays": "from_arrays",
    "support.errors": "WorkbenchError InputError UsageError UndefinedError ClusterError",
    "estimators": (
        "Eigenface Fisherface LDA DirectLDA NLDA Huang Chen RegularizedLDA LPP NKFDA KFDA "
        "KernelPCA TextureLDA TwoDPCA TwoDLDA MMC MFA NPE CRC LRC SRC SVM RobustLDA"
    ),
    "methods.plugins.discovery": "as_projection",
    "experiment.results": "Results",
    "experiment.study.study": "Study",
    "analysis.ranks": "average_ranks",
    "experiment.storage.wbx": "save",
    "analysis.significance": "paired",
    "analysis.basis": "basis_faces",
    "analysis.cost": "costs",
    "analysis.dimensions": "dimension_curves",
    "analysis.mistakes": "confusion subject_rates hardest mistakes",
    "analysis.scores": "scores",
    "analysis.spectra": "method_spectra scatter_matrices kept_directions",
    "analysis.workings": "coefficients objectives",
    "analysis.trust": "trusted_parts",
    "analysis.one_split": "study_split",
    "support.undefined": "Undefined",
    "export.bundle": "export_all",
    "experiment.study.style": "FigureStyle",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
