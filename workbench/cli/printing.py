"""A study's results on standard output, as tables or as JSON."""

import shutil
from collections.abc import Mapping
from typing import Any

from workbench.charts.conclusion import conclusion
from workbench.charts.focus import Focus
from workbench.charts.result_tables import damage_table, rate_table, sweep_table
from workbench.charts.table import Table
from workbench.cli.console import notice, progress, say, say_json
from workbench.experiment.presets import preset_notes, published
from workbench.experiment.results import Results
from workbench.experiment.study.study import Study
from workbench.export.table_formats import plain_text


def _rows(results: Results) -> list[dict[str, Any]]:
    if not results.plan.preset:
        return results.rows
    figures = (published(r, c.entry, c.k) for r in results.each_condition for c in r.cells)
    return [row | {"published": each} for row, each in zip(results.rows, figures, strict=True)]


def _main_table(study: Study, names: Mapping[str, str]) -> Table:
    if study.is_single:
        return rate_table(next(iter(study)), names)
    from workbench.charts.across import study_table  # Modules with charts are slow to import.

    return study_table(study, names)


def _strangers_table(study: Study, results: Results) -> Table:
    from workbench.charts.strangers import strangers_table

    name = "" if study.is_single else results.catalogue.name
    return strangers_table(results, study.style.names, name)


def _document(study: Study) -> dict[str, Any]:
    notices = [f"{name} failed: {problem}" for name, problem in study.problems.items()]
    for results in study:
        name = "" if study.is_single else f"{results.catalogue.name}: "
        notices += (name + text for text in (*results.notices, *preset_notes(results)))
    overall = conclusion(*study) if study.is_single else _main_table(study, {}).conclusion
    rows = [row for results in study for row in _rows(results)]
    return {"rows": rows, "notices": notices, "conclusion": overall or None}


def print_study(study: Study, as_json: bool) -> bool:
    """Print the tables, and return whether standard output had a reader."""
    progress.clear()
    trials = (trial for results in study for trial in results.trials.values() if trial.traceback)
    labels = {entry.key: entry.label for results in study for entry in results.plan.everything}
    for key, details in {trial.key: trial.traceback for trial in trials}.items():
        notice(f"{labels[key]} failed:\n{details.rstrip()}")
    if as_json:
        document = _document(study)
        for text in document["notices"]:
            notice(text)
        return say_json(document)
    names, several = study.style.names, list(study)
    tables = [_main_table(study, names)]
    if any(results.plan.conditions for results in several):
        tables.append(damage_table(several, Focus(), names))
    tables += (_strangers_table(study, r) for r in several if r.strangers)
    tables += (
        sweep_table(r, "" if study.is_single else r.catalogue.name)
        for r in several
        if r.plan.sweeps
    )
    room = shutil.get_terminal_size((100, 0)).columns
    return say(
        "\n".join(
            plain_text(table.turned(study.style.transpose), room) for table in tables
        ).rstrip()
    )
