"""The content of every file of an export."""

import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from workbench.analysis.cost import costs
from workbench.analysis.training_rates import training_rates
from workbench.charts.across import as_panels, ranks_chart, study_table
from workbench.charts.catalogue import CHARTS
from workbench.charts.measure_tables import MEASURES
from workbench.charts.result_tables import damage_table, rate_table
from workbench.charts.strangers import strangers_table
from workbench.charts.table import side_by_side
from workbench.data.read.arrays.split_files import write_split
from workbench.experiment.plan import Plan
from workbench.experiment.results import Results
from workbench.experiment.storage import wbx
from workbench.experiment.storage.paths import map_method_text
from workbench.experiment.study.study import Part, Study
from workbench.experiment.study.study_text import format_study
from workbench.export import numbers
from workbench.export.code import as_command, as_python, output_flags, study_python, style_flags
from workbench.export.layout import (
    CHARTS_WITHOUT_FACES,
    EXPERIMENT,
    FACE_CHARTS,
    RANKS,
    REPORT,
    SPLITS,
    STUDY_FILE,
    Layout,
    folders,
)
from workbench.export.numbers import Row
from workbench.export.painters import Orders, without_a_font
from workbench.export.prose import protocol_text, sources
from workbench.export.report import report
from workbench.export.section import Section
from workbench.export.table_formats import csv_bytes
from workbench.methods.citations import bibtex
from workbench.support.errors import InputError, UndefinedError
from workbench.support.options import worded
from workbench.support.portable_paths import strip_directories, to_relative_path
from workbench.support.progress import Progress
from workbench.support.shell import shell_command
from workbench.support.wording import listed


def split_files(results: Results) -> dict[str, bytes]:
    """The splits, in the layout that `--splits` reads."""
    files = {}
    for split in (split for split in results.splits if split.train_count):
        tested = np.union1d(split.test, split.unscored)
        write_split(file := io.BytesIO(), split.train, tested, split.strangers, split.generic)
        files[f"{split.k}Train/{split.repeat + 1}.mat"] = file.getvalue()
    return files


def _steady(progress: Progress, activity: str, done: int, total: int) -> Progress:
    """Report a step now, and again whenever the work inside it reports."""
    progress(activity, done, total)
    return lambda *_: progress(activity, done, total)


def _with_relative_paths(rows: Iterable[Row], plan: Plan, directory: Path) -> Iterable[Row]:
    """Return `rows`, with the file of features in each method's text relative to `directory`."""
    to_relative = partial(to_relative_path, base_directory=directory)
    texts: dict[object, str] = {
        entry.text: map_method_text(entry.text, to_relative)
        for entry in (*plan.entries, *plan.everything)
    }
    return (tuple(texts.get(cell, cell) for cell in row) for row in rows)


def _strip_directories_from_messages(part: Part) -> Part:
    results = part.results
    if results is not None:
        failed = [trial for trial in results.trials.values() if trial.reason]
        results = results.with_trials(
            replace(trial, reason=strip_directories(str(trial.reason))) for trial in failed
        )
    return replace(part, results=results, problem=strip_directories(part.problem))


def _of_database(
    study: Study, part: Part, layout: Layout, directory: Path, orders: Orders, progress: Progress
) -> Section:
    """Its images are in memory only until this returns."""
    assert part.results is not None
    section = Section(part.name, folders(study)[part.name] or part.name, layout, orders)
    try:
        results = study.opened(part, progress).under(None)
    except InputError as error:
        results = part.results.under(None)
        section.notices.append(f"{error} Without the images, only what the trials give is written.")
    (k, repeat), names = layout.focus.split_in(results), layout.style.names
    focus = replace(layout.focus.within(results), k=k, repeat=repeat, condition=None)
    described, training = layout.described(results), {}
    own_directory = directory / folders(study)[part.name]
    with_relative_paths = partial(_with_relative_paths, plan=part.plan, directory=own_directory)
    if results.workspace is not None:
        orders.finish(progress)
        with suppress(UndefinedError):
            costs(results, k, progress)  # timed now, while no figure is being drawn
        mistakes = numbers.mistake_rows(results, focus, progress)
        section.files["mistakes.csv"] = csv_bytes(with_relative_paths(mistakes))
    # Fits on other splits may push out those of the split on display, so their charts come last.
    described.sort(key=lambda name: CHARTS[name].refits and "repeat" not in CHARTS[name].follows)
    for done, name in enumerate(described):
        report = _steady(progress, f"Exporting {name} of {part.name}", done, len(described))
        try:
            section.add_chart(name, chart := CHARTS[name].chart(results, focus, report))
            section.charts |= {name: chart} if CHARTS[name].across else {}
        except UndefinedError as error:
            section.notices += [f"Left out {name}: {error}"] * (name in layout.charts)
    section.add_table("rates", rate_table(results, names))
    if results.plan.conditions:
        section.add_table("damage", damage_table([results], focus, names))
    if results.strangers:
        section.add_table("strangers", strangers_table(results, names))
    if results.workspace is not None:
        training = training_rates(results, progress)
        for topic, tabulate in MEASURES.items():
            with suppress(UndefinedError):
                section.add_table(topic, tabulate(results, k, names, progress).adapt(results.terms))
    section.summary += with_relative_paths(numbers.summary_rows(results, training))
    section.files["trials.csv"] = csv_bytes(
        with_relative_paths(numbers.trial_rows(results, training))
    )
    section.files["comparisons.csv"] = csv_bytes(
        with_relative_paths(numbers.comparison_rows(results))
    )
    section.files["hardest.csv"] = csv_bytes(numbers.hardest_rows(results))
    section.add_text("protocol.txt", protocol_text(results, names))
    with suppress(InputError):  # results made from objects in memory have no command
        more = output_flags(layout.asked, focus, results.catalogue.subjects)
        more += style_flags(results, layout.style)
        section.add_text("command.txt", as_command(results, more, own_directory))
        section.add_text("reproduce.py", as_python(results, own_directory))
    section.files |= {f"{SPLITS}/{name}": file for name, file in split_files(results).items()}
    section.close()
    return section


def _of_study(study: Study, sections: list[Section], layout: Layout, progress: Progress) -> Section:
    """What the databases' sections add up to."""
    whole, names = Section("", "", layout, sections[0].orders), layout.style.names
    whole.add_table("rates", study_table(study, names))
    if any(results.plan.conditions for results in study):
        whole.add_table("damage", damage_table(list(study), layout.focus, names))
    for topic in ("strangers", *MEASURES):
        if tables := {s.name: s.tables[topic] for s in sections if topic in s.tables}:
            whole.add_table(topic, side_by_side(tables))
    for done, name in enumerate(CHARTS):
        progress("Exporting the study", done, len(CHARTS))
        if charts := {s.name: s.charts[name] for s in sections if name in s.charts}:
            whole.add_chart(name, as_panels(charts))
    try:
        whole.add_chart(RANKS, ranks_chart(study))
    except UndefinedError as error:
        whole.notices += [f"Left out {RANKS}: {error}"] * (RANKS in layout.charts)
    whole.summary = [sections[0].summary[0], *(row for s in sections for row in s.summary[1:])]
    whole.add_text("protocol.txt", protocol_text(study, names))
    if all("command.txt" in section.files for section in sections):
        words = ["workbench", "run", STUDY_FILE, *output_flags(layout.asked, layout.focus)]
        whole.add_text("command.txt", shell_command(words))
        whole.add_text("reproduce.py", study_python(STUDY_FILE))
    whole.notices += (f"{s.name}: {notice}" for s in sections for notice in s.notices)
    whole.close()
    return whole


def contents(
    study: Study, layout: Layout, directory: Path, progress: Progress
) -> tuple[dict[str, bytes], list[str]]:
    """The files by name; and notices of charts and text that cannot be drawn."""
    study = replace(study, parts=tuple(map(_strip_directories_from_messages, study.parts)))
    if not (parts := [part for part in study.parts if part.results]):
        raise InputError("There are no results to export.")
    study, places = replace(study, style=layout.style), folders(study)
    with Orders() as orders:
        sections = [
            _of_database(study, part, layout, directory, orders, progress) for part in parts
        ]
        top = sections.pop() if study.is_single else _of_study(study, sections, layout, progress)
        experiment = wbx.pack(study, directory)
        orders.finish(progress)
    top.add_text("references.bib", bibtex(sources(study)))
    top.files[REPORT] = report(study, top, sections).encode(errors="xmlcharrefreplace")
    with suppress(InputError):
        top.add_text(STUDY_FILE, format_study(study, directory))
    possible = {RANKS} if sections else set()
    possible.update(name for results in study for name in layout.described(results))
    if unsuited := [name for name in layout.named if name not in possible]:
        top.notices.append(
            f"Left out {listed(unsuited)}: these results have nothing to show there."
        )
    has_images = any(len(results.catalogue.image_shape) == 2 for results in study)
    if has_images and set(layout.charts) == set(CHARTS_WITHOUT_FACES):
        how = worded("name them with --chart", "use Export chart on their views")
        top.notices.append(f"Left out {listed(FACE_CHARTS)}, which show faces. To get them, {how}.")
    labels = (layout.style.names.get(entry.label, entry.label) for entry in study.plan.entries)
    subjects = (subject for results in study for subject in results.catalogue.subjects)
    if missing := without_a_font(
        [layout.style.title, *labels, *subjects, *(s.name for s in sections)]
    ):
        top.notices.append(
            f"The figures lack a font for {missing[:10]}: install Noto Sans CJK (on Debian or "
            "Ubuntu: sudo apt install fonts-noto-cjk) and export again."
        )
    below = {places[s.name] + name: file for s in sections for name, file in s.files.items()}
    return {EXPERIMENT: experiment} | top.files | below, top.notices
