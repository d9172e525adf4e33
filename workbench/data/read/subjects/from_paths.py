"""The ways in which the paths of image files may name their subjects, with the likeliest first."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.data.naming import grouping, natural_key, some
from workbench.data.problems import AmbiguousError
from workbench.data.read.subjects.check import Witness
from workbench.data.read.subjects.labels import Labelling, Trust
from workbench.data.read.subjects.rules import Place, parse_rule, places_of
from workbench.data.read.vocabulary import names_no_people

_CONVENTIONS = (
    r"(?i)^([0-9]{3,5})[a-z]{1,2}[0-9]",  # FERET, FG-NET: 00001fa010_930831, 001A02
    r"^([0-9]{5})_[0-9]{6}_",  # Colour FERET: 00001_930831_fa
    r"(?i)^([mwf][-_][0-9]+)[-_]",  # AR: m-001-01
    r"(?i)((?:subject|person)[-_]?[0-9]{1,4})(?![0-9])",
)
_UP_TO_A_NUMBER = r"regex:^([^0-9/]*[0-9]+)[^/]*$"
_SUBJECT_CODE = re.compile(r"(?i)(s|subj|subject|p|person|id|user|class)?[-_ ]?[0-9]+")


def label_paths(paths: Sequence[str], witness: Witness) -> Labelling:
    """The subjects by the source's options, or else by the likeliest rule if the faces agree."""
    source, places = witness.source, places_of(sorted(paths, key=natural_key))
    if source.subject_rule:
        if (given := _by_rule(source.subject_rule, places)).subjects:
            return witness.checked(given)
        cause = f"The rule '{source.subject_rule}' finds no subject in {paths[0]}. Give another"
        raise AmbiguousError(cause, "subject_rule", _rules(places))
    guesses = [] if source.per_subject else _guesses(places)
    if guesses:
        guess = next((each for each in guesses if each.trust or source.read_as), guesses[0])
        is_checked = guess.answer["subject_rule"] == "folder" and not source.read_as
        if is_checked and (twins := _twin_folders(places)):
            cause = (
                f"has the same names in {some(twins)}. If these are versions of the same photos, "
                "open one of those folders"
            )
            raise witness.question(cause, guesses)
        if is_checked and (levels := _find_rival_levels(guess, guesses)):
            raise witness.question(
                "has two levels of folders that could be people", [guess, *levels]
            )
        return witness.checked(guess, [each for each in guesses if each is not guess])
    cause = (
        f"has {len(places):,} images whose names ({some([p.path for p in places], 2)}) do not tell "
        "two subjects apart. Put each subject in a folder, or give a subject rule"
    )
    parts = dict.fromkeys(place.part for place in places)
    runs = [witness.runs([p.path for p in places if p.part == part], cause) for part in parts]
    subjects = {path: subject for each in runs for path, subject in each.subjects.items()}
    return witness.checked(replace(runs[0], subjects=subjects))


def _find_rival_levels(guess: Labelling, guesses: list[Labelling]) -> list[Labelling]:
    """Return the outer levels of folders that do not merely group those of `guess`.

    In `person/group/file` the inner names recur under several outer ones, as in `session/person`.
    """
    if all(map(_SUBJECT_CODE.fullmatch, set(guess.subjects.values()))):
        return []
    inner_count = len(set(guess.subjects.values()))
    return [
        rival
        for rival in guesses
        if rival.trust
        and rival.answer["subject_rule"].startswith("folder:")
        and len({(guess.subjects.get(p), s) for p, s in rival.subjects.items()}) > inner_count
    ]


def _twin_folders(places: list[Place]) -> list[str]:
    """Folders such as `raw` and `cropped`, with the same subjects and file names in each."""
    parents = sorted({"/".join(place.folders[:-1]) for place in places})
    names = {(place.part, place.folders[-1:], place.stem) for place in places}
    everywhere = {(place.part, place.folders, place.stem) for place in places}
    return parents if len(names) < 0.7 * len(everywhere) and not names_no_people(parents) else []


def _by_rule(rule: str, places: list[Place]) -> Labelling:
    subject_of = parse_rule(rule)
    found = {place.path: subject for place in places if (subject := subject_of(place))}
    path, subject = [*found.items(), ("", "")][len(found) // 2]
    is_own = rule == _UP_TO_A_NUMBER or rule.removeprefix("regex:") in _CONVENTIONS
    way = "the file names" if is_own else f"the rule '{rule}'"
    how = f"Subjects by {way}: {path} is {subject}."
    return Labelling(found, how, {"subject_rule": rule})


def _guesses(places: list[Place]) -> list[Labelling]:
    """One labelling for each grouping into two or more subjects."""
    found: dict[tuple[int, ...], Labelling] = {}
    for rule, trust in _rules(places).items():
        labelling = _by_rule(rule, places)
        counts = Counter(labelling.subjects.values())
        # A folder may hold one image, but a part of a name means little unless it recurs.
        by_folder = rule.startswith("folder")
        covered = sum(count for count in counts.values() if count > 1 or by_folder)
        if len(counts) < 2 or covered < len(places) / 2:
            continue
        if names_no_people([subject.rpartition("/")[2] for subject in counts]):
            trust = Trust.NONE
        elif trust is Trust.FIRM and not by_folder and all(map(str.isdigit, counts)):
            trust = Trust.WEAK  # In 3_7.png, either number may be the subject.
        elif trust is Trust.FIRM and all(map(_SUBJECT_CODE.fullmatch, counts)):
            trust = Trust.STATED
        groups = tuple(grouping(labelling.subjects.get(place.path) for place in places))
        first = found.setdefault(groups, replace(labelling, trust=trust))
        if first.trust is Trust.FIRM and first.answer["subject_rule"] == "folder" and not by_folder:
            found[groups] = replace(first, trust=Trust.STATED)  # The names confirm the folders.
    return list(found.values())


def _rules(places: list[Place]) -> dict[str, Trust]:
    """The rules worth trying: folders first if most images lie in one, and else names first."""
    chains = {place.folders for place in places} - {()}
    levels = [f"folder:{level}" for level in range(1, max(map(len, chains), default=0))]
    by_folder = dict.fromkeys(["folder", *levels], Trust.FIRM) | {"folders": Trust.WEAK}
    if all(len(c) > 1 and re.match(r"(?i)(fe)?male|(wo)?m[ae]n$", c[-2]) for c in chains):
        repeated = len({chain[-1] for chain in chains}) < len(chains)
        by_folder = {"folders" if repeated else "folder": Trust.FIRM}  # male/01 is not female/01
    if len(chains) > 1 and sum(bool(place.folders) for place in places) >= 0.75 * len(places):
        return by_folder | dict.fromkeys(_name_rules(places), Trust.WEAK)
    return _name_rules(places) | dict.fromkeys(by_folder, Trust.WEAK)


def _name_rules(places: list[Place]) -> dict[str, Trust]:
    def most_match(pattern: str) -> bool:
        search = re.compile(pattern).search
        return sum(bool(search(place.stem)) for place in places) >= 0.9 * len(places)

    first = 1
    while len({tuple(p.words[:first]) for p in places}) == 1 and first < len(places[0].words):
        first += 1
    rules = {f"regex:{pattern}": Trust.STATED for pattern in filter(most_match, _CONVENTIONS)}
    if most_match(r"^\D+[0-9]+\)?$"):
        rules["before-number"] = Trust.FIRM
    for rule in (f"name:{first}", f"name:{first}-{first + 1}", "before-number", _UP_TO_A_NUMBER):
        rules.setdefault(rule, Trust.FIRM)
    others = ("letters", f"name:{first + 1}", f"name:{first + 2}")
    return rules | dict.fromkeys(others, Trust.WEAK)
