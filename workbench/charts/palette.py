"""A colour means one thing. A method keeps one colour, marker and dash everywhere.

A style is a slot of the palette. Methods have those from 0 up. Those below 0 are for mistakes,
scatter matrices and subjects, whose colours no method has.
"""

from collections.abc import Collection, Iterable
from itertools import count

from workbench.experiment.entries import Entry
from workbench.methods import METHODS

# The first six hues are Okabe and Ito's, which colour-blind readers can tell apart.
# There is one colour for each built-in method, in the order of the registry.
ON_LIGHT = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#4A4A4A"),
    *("#7B52AB", "#999933", "#882255", "#44AA99", "#332288", "#9808A8", "#117733"),
    *("#00A5B8", "#E7298A", "#66A61E", "#708090", "#B8860B", "#5E3A12"),
    *("#A3123A", "#111111", "#7F8C00", "#8C6239"),
)
ON_DARK = (
    *("#4DA3E8", "#F0B429", "#2FC79A", "#F5793A", "#E394C0", "#9AD6F7", "#D5D5D5"),
    *("#B18CE0", "#C9C95A", "#E06C9F", "#6FD6C4", "#8C8CF5", "#D0C0F8", "#6CC070"),
    *("#3FD9EB", "#FF7AC2", "#9BDB4D", "#9FB1C4", "#E0C878", "#CC9F6E"),
    *("#FF5470", "#FFFFFF", "#C6E03A", "#B08968"),
)
MARKERS = (
    *("circle", "square", "triangle", "diamond", "star", "down", "plus"),
    *("cross", "pentagon", "left", "right", "hexagon"),
)
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.5), (1, 1.5), (5, 1.5, 1, 1.5), (8, 2))
COLOURED_SUBJECTS = 8

MISSED, TOTAL, WITHIN, BETWEEN = -1, -2, -3, -4
OTHER_MARKERS = ("wide", "bowtie", "dome", "tall", "hourglass", "bowl", "slant")
_FIXED = (("#F5142D", "circle"), ("#7A28FF", "tall"), ("#F818B0", "wide"), ("#009820", "bowtie"))
# These are of middle lightness, to suit both themes, and far from the methods' and red.
_SUBJECT_COLOURS = (
    *("#2458FF", "#00C800", "#C800F8", "#C0B000"),
    *("#008080", "#F880F8", "#00C0C8", "#987810"),
)
_PALER = {"#C800F8": "#F880F8", "#008080": "#00C0C8", "#987810": "#C0B000"}


def of_subject(subject: int) -> int:
    """A subject's own style. Colour and marker repeat together after 56."""
    return -1 - len(_FIXED) - int(subject)


def of_subjects(subjects: Collection[int]) -> dict[int, int]:
    """Styles for subjects on show together. One whose colour is taken keeps only its marker.

    Among a few subjects, two shades of one hue count as one colour.
    """
    same = _PALER if len(subjects) <= COLOURED_SUBJECTS - len(_PALER) else {}

    def hue(style: int) -> str:
        return same.get(colour(style), colour(style))

    found: dict[int, int] = {}
    for subject in subjects:
        alike = (of_subject(subject + n * len(OTHER_MARKERS)) for n in range(COLOURED_SUBJECTS))
        found[subject] = min(alike, key=lambda style: hue(style) in map(hue, found.values()))
    return found


def _other_look(style: int) -> tuple[str, str]:
    if (subject := of_subject(0) - style) < 0:
        return _FIXED[-1 - style]
    colours, markers = _SUBJECT_COLOURS, OTHER_MARKERS
    return colours[subject % len(colours)], markers[subject % len(markers)]


def colour(style: int, dark: bool = False) -> str:
    if style < 0:
        return _other_look(style)[0]
    return (ON_DARK if dark else ON_LIGHT)[style % len(ON_LIGHT)]


def marker(style: int | None, shape: str = "") -> str:
    slot = style or 0
    return shape or (_other_look(slot)[1] if slot < 0 else MARKERS[slot % len(MARKERS)])


def dash(style: int | None, weight: float = 1.0) -> tuple[float, ...]:
    """A line that is heavier than the rest is solid."""
    return DASHES[max(style or 0, 0) % len(DASHES)] if weight <= 1 else ()


def styles(entries: Iterable[Entry]) -> dict[str, int]:
    """Each label's slot in the palette. A built-in method has its own; others take spare ones."""
    homes = {name: slot for slot, name in enumerate(METHODS)}
    listed = list(entries)
    owners = {homes[entry.name]: entry for entry in reversed(listed) if entry.name in homes}
    slots = {entry.label: slot for slot, entry in owners.items()}
    spare = (slot for slot in count(7) if slot not in owners)
    return {e.label: slots[e.label] if e.label in slots else next(spare) for e in listed}
