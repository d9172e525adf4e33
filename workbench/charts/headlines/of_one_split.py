"""The headlines of the views that look inside the fits on one split."""

import numpy as np

from workbench.analysis import workings
from workbench.analysis.basis import Basis, basis_faces
from workbench.analysis.layouts import collapsing
from workbench.analysis.one_split import study_split
from workbench.analysis.spectra import kept_directions, method_spectra, scatter_matrices
from workbench.analysis.trust import trusted_parts
from workbench.charts.catalogue import CHARTS
from workbench.charts.focus import Focus
from workbench.charts.headlines.extremes import amounts, extremes, have, named, ranked
from workbench.charts.marks import Math
from workbench.experiment.results import Results
from workbench.support.progress import Progress
from workbench.support.wording import counted

_FIRST_AXES = 5


def projection(results: Results, focus: Focus, progress: Progress) -> str:
    study = study_split(results, *focus.split_in(results), progress)
    drawn = study.fits.map(lambda fitted: fitted.projection).some()  # a classifier has none
    wholly, nearly = collapsing(results, study)
    if wholly:
        others = f" In {named(nearly)} they nearly do." if nearly else ""
        return f"In {named(wholly)}, all training images of a subject fall on one point.{others}"
    if nearly:
        return f"In {named(nearly)}, the training images of a subject nearly fall on one point."
    rates, meaning = CHARTS["projection"].rates(results, focus)
    shown = {label: rate for label, rate in rates.items() if label in drawn}
    return extremes(meaning.removeprefix("recognition "), shown) if shown else ""


def basis(results: Results, focus: Focus, progress: Progress) -> str:
    def roughness(found: Basis) -> float:
        """How much neighbouring pixels differ in the first axes. It is about 4 for pure noise."""
        axes = found.faces[:_FIRST_AXES]
        steps = sum((np.diff(axes, axis=along) ** 2).sum(axis=(1, 2)) for along in (1, 2))
        return float(np.mean(steps / (axes**2).sum(axis=(1, 2))))

    found = basis_faces(results, *focus.split_in(results), progress).some()
    *rest, (smoothest, _) = ranked({n: roughness(each) for n, each in found.items()}, "{:.1f}")
    if not rest:
        return f"Each axis of {named(smoothest)} is itself an image."
    return f"{have(smoothest)} the smoothest first axes, and {named(rest[0][0])} the grainiest."


def reconstruction(results: Results, focus: Focus, progress: Progress) -> str:
    image = focus.face_in(results)
    found = basis_faces(results, *focus.split_in(results), progress).some()
    shares = {label: each.rebuild(image, focus.components)[1] for label, each in found.items()}
    return amounts("explain", "of this face", shares, "{:.0%}")


def spectrum(results: Results, focus: Focus, progress: Progress) -> str:
    found = method_spectra(results, *focus.split_in(results), progress).some()
    counts = {label: int(stages[0].kept.sum()) for label, stages in found.items()}
    return "At the first stage, " + amounts("keep", "directions", counts, "{:,}")


def scatter(results: Results, focus: Focus, progress: Progress) -> str:
    found = scatter_matrices(results, *focus.split_in(results), progress)
    rank, pixels = found.ranks[1], found.pixels
    if rank == pixels:
        return Math(f"S_w has full rank, {rank:,}, so it has an inverse and no null space.")
    why = "N − c = " * (rank == found.images - found.subjects)
    return Math(f"S_w has rank {why}{rank:,} in {pixels:,} dimensions, so it has no inverse.")


def kept(results: Results, focus: Focus, progress: Progress) -> str:
    if not scatter_matrices(results, *focus.split_in(results), progress).null_dimensions:
        return Math("S_w has no null space within the range of S_t, so there is none to keep.")
    found = kept_directions(results, *focus.split_in(results), progress).some()
    shares = {label: each.null_share for label, each in found.items()}
    return amounts("keep", "of the null space", shares, "{:.0%}")


def mistakes(results: Results, focus: Focus, progress: Progress) -> str:
    study, label = (
        study_split(results, *focus.split_in(results), progress),
        focus.method_in(results).label,
    )
    truth = results.catalogue.subject_ids[study.split.test]
    right = study.fits.map(lambda fitted: fitted.predicted == truth)
    missed = ~right.require(label)
    text = f"{label} misses {missed.sum():,} of {counted(len(truth), 'test image')}"
    counts = {label: int((correct & missed).sum()) for label, correct in right.defined.items()}
    rivals, count = ranked(counts, "{:,}")[0]
    rescued = f"; {named(rivals)} {'each get' if rivals[1:] else 'gets'} {count} of those right"
    return f"{text}{rescued * (count != '0')}."


def coefficients(results: Results, focus: Focus, progress: Progress) -> str:
    image, names = focus.probe_in(results), results.catalogue.subjects
    found = workings.coefficients(results, image, *focus.split_in(results), progress).some()
    true = results.catalogue.subject_ids[image]
    given = {label: each.subjects[each.residuals.argmin()] for label, each in found.items()}
    wrong = [label for label in given if given[label] != true]
    if not wrong:
        return f"The face's own subject, {names[true]}, leaves the least residual."
    return f"In {named(wrong)}, somebody else leaves less residual than {names[true]}."


def trust(results: Results, focus: Focus, progress: Progress) -> str:
    found = trusted_parts(results, focus.probe_in(results), *focus.split_in(results), progress)
    label, first = next(iter(found.some().items()))
    look, say = max(first.says.items(), key=lambda item: item[1])
    subject = results.catalogue.subjects[first.subject]
    return f"{label} takes this face for {subject}; its {look} patches have {say:.0%} of the vote."


def convergence(results: Results, focus: Focus, progress: Progress) -> str:
    found = workings.objectives(results, *focus.split_in(results), progress).some()
    label, values = max(found.items(), key=lambda item: len(item[1]))
    steps = counted(len(values), "iteration")
    return f"The objective of {label} goes from {values[0]:.4g} to {values[-1]:.4g} in {steps}."
