"""The scatter matrices of the split on display, and what each method keeps of them."""

from dataclasses import dataclass

from workbench.analysis.one_split import Plotted, last_view, shared_work, study_split
from workbench.experiment.results import Results
from workbench.methods import METHODS, PLAIN, Scatter, Spectrum, Subspace, analyse_scatter
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, silent
from workbench.support.threads import one_blas_thread
from workbench.support.undefined import PerMethod


def method_spectra(
    results: Results, k: int | None = None, repeat: int = 0, progress: Progress = silent
) -> PerMethod[list[Spectrum]]:
    """The eigenvalues of each stage of each method.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        repeat: Which split of that k, from 0.
        progress: Called with an activity, the steps done and the steps in all.
    """
    study = study_split(results, k, repeat, progress)

    def compute() -> PerMethod[list[Spectrum]]:
        return study.fits.map(lambda f: f.spectra, "Computing spectra", progress, study.workers)

    return last_view(results, ("spectra", study.split, results.signature), compute)


def scatter_matrices(
    results: Results, k: int | None = None, repeat: int = 0, progress: Progress = silent
) -> Scatter:
    """S_t, S_w and S_b of the split's training images, in pixels.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        repeat: Which split of that k, from 0.
        progress: Called with an activity, the steps done and the steps in all.
    """
    split = results.split(k, repeat)

    def compute() -> Scatter:
        progress("Analysing the scatter matrices", 0, 0)
        training, *_ = shared_work(results, split).under(None).parts(METHODS["pixels"]())
        with one_blas_thread():
            return analyse_scatter(training)

    return last_view(results, ("scatter", split), compute)


@dataclass(frozen=True)
class Kept:
    """How a method's subspace lies to the eigenvectors of S_w."""

    shares: Floats
    """Of each eigenvector, by falling eigenvalue, the share that is inside the subspace."""
    null_share: float
    """The same of the null space as a whole."""


def kept_directions(
    results: Results, k: int | None = None, repeat: int = 0, progress: Progress = silent
) -> PerMethod[Kept]:
    """How much of each eigenvector of S_w each method keeps, if its axes are in pixels.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        repeat: Which split of that k, from 0.
        progress: Called with an activity, the steps done and the steps in all.
    """
    study = study_split(results, k, repeat, progress)
    scatter = scatter_matrices(results, k, repeat, progress)

    def kept(fitted: Plotted) -> Kept:
        if fitted.stands_in:
            raise UndefinedError("Makes no projection, so it has no axes to keep.")
        found, fit = fitted.projection, fitted.fit
        in_pixels = isinstance(found, Subspace) and found.space is fit.training.space
        if not in_pixels or fit.method.representation != PLAIN:
            raise UndefinedError("Works in a space of its own, not among these directions.")
        shares = scatter.kept_by(fitted.train_features)
        return Kept(shares, float(shares[-1]) if scatter.null_dimensions else 0.0)

    def compute() -> PerMethod[Kept]:
        # One at a time, since the fits and the scatter matrices are both in memory.
        return study.fits.map(kept, "Comparing subspaces", progress, workers=1)

    return results.require_workspace().memo("kept", (study.split, results.signature), compute)
