"""For a paper's experiments section: the protocol in words, and its sources."""

from collections.abc import Mapping
from contextlib import suppress

from workbench.analysis.ranks import Ranking, average_ranks
from workbench.analysis.significance import Standings
from workbench.analysis.student import LEVEL
from workbench.charts.strangers import DETECTION
from workbench.experiment.entries import Entry
from workbench.experiment.results import Results
from workbench.experiment.storage.wbx import versions
from workbench.experiment.study.study import Study
from workbench.methods.classifiers.nearest import Pixels
from workbench.methods.tuning import INNER_FOLDS
from workbench.support.errors import UndefinedError
from workbench.support.wording import listed

_UNSTATED = Pixels().values()
"""The values that go without saying, unless they are not the method's own defaults."""


def _database(results: Results) -> str:
    catalogue = results.catalogue
    size = "×".join(map(str, reversed(catalogue.image_shape)))
    kind = (
        f"images of {size} pixels"
        if len(catalogue.image_shape) == 2
        else f"samples of {size} features"
    )
    images, subjects = len(catalogue.names), len(catalogue.subjects)
    text = f"We used {catalogue.name}: {images:,} {kind}, of {subjects:,} subjects."
    if catalogue.column_roles:
        text += f" {catalogue.column_roles}"
    if catalogue.recipe and (kept := catalogue.recipe.selection.sentences()):
        text += f" We kept {listed(kept)}."
    if catalogue.done_to_images:
        return f"{text} Each was {listed(catalogue.done_to_images)}."
    known = catalogue.recipe and catalogue.done_to_images is not None
    return text + " There was no preprocessing." * bool(known)


def _method(entry: Entry, names: Mapping[str, str]) -> str:
    method = entry.method
    values, changed = method.values(), method.changed()
    if file := method.feature_file:  # A paper has no use for its folder.
        values["features"] = f"{file.path.name}, with the digest {file.digest}"
    parts = [
        f"{s.name}: {s.usual or 'None' if values[s.name] is None else s.format(values[s.name])}"
        for s in method.options()
        if s.name in changed or _UNSTATED.get(s.name, ...) != values[s.name]
    ]
    text = method.heading if method.loaded else entry.label
    if method.loaded and method.revision and not method.file:  # an object in the caller's program
        text = method.summary
    text += f" ({'; '.join(parts)})" if parts else ""
    shown = names.get(entry.label, entry.label)
    return text if shown == entry.label else f"{text}, shown as {shown},"


def _rule(entries: tuple[Entry, ...], names: Mapping[str, str]) -> str:
    """How a test image was given its subject."""
    own = [names.get(entry.label, entry.label) for entry in entries if entry.method.classifies]
    nearest = (
        "a test image was given the subject of the nearest training image by Euclidean distance."
    )
    if not own:
        return f"Unless stated, {nearest}"
    whose = "its own rule" if len(own) == 1 else "their own rules"
    others = f" For the others, unless stated, {nearest}" * (len(own) < len(entries))
    return f"{listed(own)} classified the test images by {whose}.{others}"


def _has_paired_tests(study: Study) -> bool:
    """Return whether any table has a test, for which two methods need all their rates."""
    conditions = (each for results in study for each in results.each_condition)
    standings = (Standings(each, [k]) for each in conditions for k in each.ks)
    return study.plan.tests and any(each.against(each.reference) for each in standings)


def _get_ranking(study: Study) -> Ranking | None:
    with suppress(UndefinedError):
        return average_ranks(study)
    return None


def _describe_paired_tests(study: Study, names: Mapping[str, str]) -> str:
    plan = study.plan
    has_spread = any(r.plan.protocol.has_spread and len(r.splits) > len(r.ks) for r in study)
    variance = " and which adds the variance between splits" if has_spread else ""
    family = "those comparisons" if plan.reference else "all pairs of methods"
    return (
        f"At each k, every method was compared with {plan.tested_against(names)} by a paired "
        f"t-test whose unit is the subject{variance}, two-sided at the {LEVEL:.0%} level and with "
        f"Holm's adjustment over {family}."
    )


def _describe_ranking(ranking: Ranking, is_tested: bool) -> str:
    text = f"We averaged the methods' ranks over {ranking.scope}."
    if not is_tested:
        return text
    if ranking.friedman_p is not None:
        text += f" Friedman's test on the ranks gave p = {ranking.friedman_p:.2g}."
    if ranking.tests_pairs:
        text += " We compared pairs of methods by Wilcoxon's signed-rank test with Holm's"
        text += " adjustment."
    elif ranking.too_few:
        text += " That is too few databases to test pairs of methods over them."
    return text


def sources(study: Study) -> list[str]:
    """The keys in assets/references.bib of the methods, the tests and the workbench itself."""
    keys = [key for entry in study.plan.listed for key in entry.method.cites]
    if _has_paired_tests(study):
        keys.append("holm1979simple")
    if ranking := _get_ranking(study):
        keys.append("demsar2006statistical")
        if study.plan.tests and ranking.tests_pairs:
            keys.append("benavoli2016should")
    return list(dict.fromkeys([*keys, "workbench"]))


def _data(results: Results, damage: str) -> str:
    """What is particular to one database."""
    plan = results.plan
    splits = plan.protocol.describe(results.ks, max(s.repeat for s in results.splits) + 1)
    if results.shrinking:
        splits += f" The numbers of subjects were {listed(results.shrinking.values())}."
    swept = (f"{sweep.setting} at {listed(sweep.values)}" for sweep in plan.sweeps)
    sentences = (
        _database(results),
        splits,
        *(notice for notice in results.notices if notice not in plan.notices),
        DETECTION * bool(results.strangers),
        *plan.protocol.sentences(),
        damage,
        f"On clean images, we also tried {', with '.join(swept)}." * bool(plan.sweeps),
        *plan.notices,
    )
    return results.terms.adapt(" ".join(filter(None, sentences)))


def _comparison(study: Study, names: Mapping[str, str]) -> str:
    """What all the databases share."""
    plan, entries = study.plan, study.plan.listed
    learnt = " or ".join(sorted({"generic" if each.generic else "training" for each in study}))
    methods = listed(_method(entry, names) for entry in entries).replace(",,", ",")
    sentences = [
        f"We compared {methods} on the same splits, fitting each on the {learnt} images alone.",
        _rule(entries, names),
    ]
    if any(entry.method.automatic for entry in entries):
        sentences.append(
            f"Settings marked auto were chosen on each split by {INNER_FOLDS}-fold "
            f"cross-validation within its {learnt} images."
        )
    if _has_paired_tests(study):
        sentences.append(_describe_paired_tests(study, names))
    if ranking := _get_ranking(study):
        sentences.append(_describe_ranking(ranking, plan.tests))
    used = next((results.versions for results in study if results.versions), versions())
    sentences.append(
        f"The results were computed with Nullspace Workbench {used.get('workbench')} and NumPy "
        f"{used.get('numpy')}."
    )
    return study.terms.adapt(" ".join(sentences), names.values())


def protocol_text(results: Results | Study, names: Mapping[str, str] = {}) -> str:
    """One paragraph; for several databases, one for each and then one for the methods."""
    study = Study.of(results)
    damages = [each.plan.corruption.describe(each.plan.protocol.seed) for each in study]
    shared = damages[0] if len(damages) > 1 and len(set(damages)) == 1 else ""
    own = (_data(each, "" if shared else text) for each, text in zip(study, damages, strict=True))
    paragraphs = filter(None, [*own, shared, _comparison(study, names)])
    return (" " if study.is_single else "\n\n").join(paragraphs)
