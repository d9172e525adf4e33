"""The health report's findings, grouped by what can be done about them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from workbench.charts.health import ACROSS, BLANK, REPAIRED, RESIZED, WITHIN, health_report
from workbench.data import Database, Finding
from workbench.support.options import mention


@dataclass(frozen=True)
class Case:
    finding: Finding
    images: tuple[int, ...] = ()
    """The positions of the images that it speaks of."""
    surplus: tuple[str, ...] = ()
    """The names of those that its remedy leaves out."""


@dataclass(frozen=True)
class Concern:
    heading: str
    advice: str
    for_one: str = ""
    for_all: str = ""
    """The words on the buttons that apply the remedy to one case and to all, if there are any."""
    cases: tuple[Case, ...] = ()


_KINDS = (
    Concern(
        ACROSS,
        "One photo is filed under two people, so a name is wrong. Correct the files, or leave "
        "the photo out.",
        "Leave it out",
        "Leave all out",
    ),
    Concern(
        WITHIN,
        "A copy of a training image is not scored, but it still counts as an image.",
        "Keep one",
        "Keep one of each",
    ),
    Concern(BLANK, "A blank image shows nobody.", "Leave it out", "Leave all out"),
    Concern(REPAIRED, "They were mended as they were read. Nothing needs doing."),
    Concern(
        RESIZED,
        "They were brought to the most common size. Leave out any that looks wrong.",
        "Leave it out",
    ),
)
_SKIPPED = {  # By words in the reason. The first that fits holds.
    r"listed above|second file": Concern("Listed twice", "Each is used once. Nothing needs doing."),
    r"eye table|eye coordinates|its eyes": Concern(
        "Not aligned", "Correct their rows in the eye table, and open it again."
    ),
    r"no face|^the box": Concern(
        "No face found", "Draw its box, or do without the photo.", "Draw the box"
    ),
    r"no subject": Concern("No subject", "Rename or label these files, or change {subject_rule}."),
    r"it has no (value|label)": Concern(
        "Missing values", "Fill in these rows, or do without them."
    ),
    r"no such file|names no file": Concern("Missing", "Restore the files, or correct the list."),
    r"cannot be (opened|read)": Concern("Locked", "Check that you may read these files."),
    r"damaged|empty|NaN": Concern("Damaged", "Copy or download these files again."),
    r"is not read|pixels": Concern("Unreadable", "Save them as PNG or JPEG, at a usual size."),
    r"not followed": Concern("Links", "Unpack the archive, and open its folder."),
    r"version is used": Concern("Other versions", "To use these, change {same_name}."),
    r"": Concern("Skipped", "None of these is a sample. Nothing needs doing."),
}


@lru_cache(256)
def _why_skipped(reason: str) -> Concern:
    return next(kind for words, kind in _SKIPPED.items() if re.search(words, reason))


def concerns(database: Database) -> list[Concern]:
    """Every finding under its remedy, with those that a click can mend first."""
    place = {name: image for image, name in enumerate(database.names)}
    copies = {group[0]: group for group in database.duplicates}
    kinds = {kind.heading: kind for kind in _KINDS}
    found: dict[Concern, list[Case]] = {}
    for heading, findings in health_report(database).items():
        for finding in findings:
            if heading not in kinds:
                found.setdefault(_why_skipped(finding.reason), []).append(Case(finding))
            elif finding.file in place:  # One that was left out needs no remedy.
                first = place[finding.file]
                images = copies[first] if heading in (ACROSS, WITHIN) else (first,)
                surplus = tuple(database.names[image] for image in images[heading == WITHIN :])
                found.setdefault(kinds[heading], []).append(Case(finding, images, surplus))
    labels = {name: mention(name) for name in ("subject_rule", "same_name")}
    made = [
        replace(kind, advice=kind.advice.format(**labels), cases=tuple(cases))
        for kind, cases in found.items()
    ]
    if database.recipe is None:  # It cannot be opened again.
        return [replace(each, for_one="", for_all="") for each in made]
    return sorted(made, key=lambda each: not each.for_one)
