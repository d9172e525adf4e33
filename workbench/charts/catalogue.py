"""Every chart by name. One that is listed here can be exported, and shown by a `ChartPage`."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.charts import (
    damage,
    faces,
    inside,
    matching,
    projection,
    rates,
    spectra,
    strangers,
    subjects,
    sweeps,
    trust,
)
from workbench.charts.focus import Focus
from workbench.charts.marks import Chart
from workbench.charts.parts import with_ours, with_rates
from workbench.charts.renaming import adapt_chart
from workbench.experiment.results import Results
from workbench.support.progress import Progress


@dataclass(frozen=True)
class ChartKind:
    title: str
    describe: Callable[[Results, Focus, Progress], Chart]
    follows: str
    """The fields of `Focus` that change it."""
    refits: bool = True
    """Whether it needs the database, and not only the trials."""
    pictures: bool = False
    suits: Callable[[Results], object] = lambda results: True
    """Whether a plan has anything for it. An export passes over it otherwise."""
    main: bool = False
    """Whether a plain `run --out` draws it."""
    across: bool = False
    """Whether a study also draws it as one figure, with panels for each database."""

    @property
    def rated(self) -> bool:
        """Whether its panels may be methods at one k. Those across databases plot rates."""
        return "k" in self.follows.split() and not self.across

    def rates(self, results: Results, focus: Focus) -> tuple[dict[str, float], str]:
        """Each method's rate on the splits in the chart, once they are all run; and its name."""
        results = focus.condition_in(results) if "condition" in self.follows else results
        if not self.rated:
            return {}, ""
        k, repeat = focus.split_in(results)
        cells = [results.cell(entry, k) for entry in results.plan.entries]
        if "repeat" in self.follows and results.plan.protocol.has_spread:
            split = results.split(k, repeat)
            found = {c.entry.label: t.rate for c in cells for t in c.trials if t.split == split}
            meaning = "recognition rate on this split"
        else:
            found = {cell.entry.label: cell.mean for cell in cells if cell.whole}
            meaning = "recognition rate over all splits"
        return {label: rate for label, rate in found.items() if rate is not None}, meaning

    def chart(self, results: Results, focus: Focus, progress: Progress) -> Chart:
        if "condition" in self.follows:
            results = focus.condition_in(results)
        chart = with_ours(self.describe(results, focus, progress), results.plan)
        return adapt_chart(with_rates(chart, *self.rates(results, focus)), results.terms)


CHARTS = {
    "rates": ChartKind(
        "Recognition rates",
        rates.rates_chart,
        "condition pinned",
        refits=False,
        main=True,
        across=True,
    ),
    "damage": ChartKind(
        "Under damage",
        damage.damage_chart,
        "k",
        refits=False,
        suits=lambda r: r.plan.conditions,
        main=True,
        across=True,
    ),
    "strangers": ChartKind(
        "Strangers",
        strangers.strangers_chart,
        "k condition",
        refits=False,
        suits=lambda r: r.strangers,
        main=True,
        across=True,
    ),
    "against-all": ChartKind(
        "Against all",
        rates.against_all_chart,
        "condition",
        refits=False,
        suits=lambda r: r.plan.tests and r.plan.reference,
        main=True,
        across=True,
    ),
    "projection": ChartKind(
        "Scatter plots",
        projection.projection_chart,
        "k repeat layout axes faces subjects condition",
        main=True,
    ),
    "spectrum": ChartKind("Each method", spectra.spectrum_chart, "k repeat", main=True),
    "scatter-matrices": ChartKind("Scatter matrices", spectra.scatter_chart, "k repeat"),
    "kept": ChartKind("What is kept", spectra.kept_chart, "k repeat"),
    "difference": ChartKind(
        "Paired test", rates.difference_chart, "method baseline condition", refits=False
    ),
    "cmc": ChartKind("Ranks (CMC)", matching.cmc_chart, "k condition", across=True),
    "roc": ChartKind("Verification (ROC)", matching.roc_chart, "k condition"),
    "distances": ChartKind("Distances", matching.distances_chart, "k condition"),
    "cost": ChartKind("Cost", matching.cost_chart, "k"),
    "confusion": ChartKind(
        "Confusion", subjects.confusion_chart, "k method subjects condition", refits=False
    ),
    "subjects": ChartKind(
        "By subject", subjects.subject_chart, "k subjects condition", refits=False
    ),
    "basis": ChartKind("Basis faces", faces.basis_chart, "k repeat", pictures=True),
    "reconstruction": ChartKind(
        "Reconstruction", faces.reconstruction_chart, "k repeat image components", pictures=True
    ),
    "dimensions": ChartKind(
        "Number of features", rates.dimensions_chart, "k condition", across=True
    ),
    "sweep": ChartKind(
        "Sweep a setting",
        sweeps.sweep_chart,
        "k",
        refits=False,
        suits=lambda r: r.plan.sweeps,
        main=True,
        across=True,
    ),
    "coefficients": ChartKind(
        "Coefficients", inside.coefficients_chart, "k repeat image", suits=inside.has_coefficients
    ),
    "trust": ChartKind(
        "Trusted parts",
        trust.trust_chart,
        "k repeat image condition",
        pictures=True,
        suits=trust.has_trust,
    ),
    "convergence": ChartKind(
        "Convergence", inside.convergence_chart, "k repeat", suits=inside.has_plugins
    ),
}
