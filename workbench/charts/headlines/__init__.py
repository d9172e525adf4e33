"""Each view's point, as one short sentence worked out from the numbers that it shows.

A headline reads only the fields of the focus that its view follows. It says what the numbers are,
and leaves significance to the views that test it.
"""

from collections.abc import Callable

from workbench.charts.focus import Focus
from workbench.charts.headlines import of_fits, of_one_split, of_trials
from workbench.data import Database
from workbench.experiment.results import Results
from workbench.experiment.terms import Terms
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress
from workbench.support.wording import counted

_FROM_TRIALS: dict[str, Callable[[Results, Focus], str]] = {
    "rates": of_trials.rates,
    "damage": of_trials.damage,
    "strangers": of_trials.strangers,
    "difference": of_trials.difference,
    "against-all": of_trials.against_all,
    "confusion": of_trials.confusion,
    "subjects": of_trials.subjects,
    "hardest": of_trials.hardest,
    "sweep": of_trials.sweep,
}
_FROM_FITS: dict[str, Callable[[Results, Focus, Progress], str]] = {
    "cmc": of_fits.cmc,
    "roc": of_fits.equal_error,
    "distances": of_fits.equal_error,
    "cost": of_fits.cost,
    "dimensions": of_fits.dimensions,
    "projection": of_one_split.projection,
    "basis": of_one_split.basis,
    "reconstruction": of_one_split.reconstruction,
    "spectrum": of_one_split.spectrum,
    "scatter-matrices": of_one_split.scatter,
    "kept": of_one_split.kept,
    "mistakes": of_one_split.mistakes,
    "coefficients": of_one_split.coefficients,
    "trust": of_one_split.trust,
    "convergence": of_one_split.convergence,
}
WITH_HEADLINES = (*_FROM_TRIALS, *_FROM_FITS)


def headline(view: str, results: Results, focus: Focus, progress: Progress) -> str:
    """Empty where the numbers make no point yet. `results` are under the damage on show."""
    try:
        if view in _FROM_FITS:
            return results.terms.adapt(_FROM_FITS[view](results, focus, progress))
        text = results.terms.adapt(_FROM_TRIALS[view](results, focus))
    except UndefinedError:
        return ""
    return text if results.complete else f"So far: {text}"


def of_database(database: Database) -> str:
    dimensions = counted(database.images[0].size, "dimension")
    counts = f"{len(database):,} images of {len(database.subjects):,} subjects"
    text = f"{counts}, each a point in {dimensions}."
    return Terms(database.shape is not None).adapt(text)
