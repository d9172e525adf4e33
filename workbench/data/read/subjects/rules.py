"""The rules by which a file's path names its subject."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from workbench.data.naming import bare_name, shared_depth
from workbench.data.read.vocabulary import TRAINING, part_named
from workbench.support.errors import UsageError
from workbench.support.lazy import lazy
from workbench.support.options import mention

SUBJECT_RULES = (
    ("folder", "the folder that holds the image: s1/3.pgm"),
    ("folder:1", "the first folder from the top: s1/session2/3.pgm"),
    ("folders", "all its folders together: male/01/3.pgm"),
    ("name:1", "the first word of the file name: KA.AN1.39.tiff"),
    ("name:2", "the second word of the file name: happy_07.png"),
    ("name:1-2", "the first two words of the file name: m-001-01.jpg"),
    ("before-number", "the file name without its last number: Ada_Byron_0001.jpg"),
    ("letters", "the letters that start the file name: ab2-9.png"),
    ("first:5", "the first five characters of the file name: 00001fa010.tif"),
    (r"regex:id(\d+)", "what a regular expression captures in the path: x_id42_b.png"),
)
_WORD = re.compile(r"[^-_.,+\s()]+")
_COUNT = r"([1-9][0-9]{0,3})"


@dataclass(frozen=True)
class Place:
    """An image's path, taken apart."""

    path: str
    folders: tuple[str, ...]
    """Without those that stand for a part of a split, and those on top that all images share."""
    part: str | None

    @lazy
    def stem(self) -> str:
        """The file name without its image suffix."""
        return bare_name(self.path.rpartition("/")[2])

    @lazy
    def words(self) -> list[str]:
        """The pieces of the stem between dots, dashes, underscores and spaces."""
        return _WORD.findall(self.stem)


def places_of(paths: Sequence[str]) -> list[Place]:
    """Take the paths of one database apart."""
    chains = [tuple(path.split("/")[:-1]) for path in paths]
    shared = set.intersection(*map(set, set(chains)))
    part_of = {folder: part_named(folder) for folder in set().union(*set(chains)) - shared}
    marks = [next(filter(part_of.get, chain), "") for chain in chains]
    parts = list(map(part_of.get, marks))
    # A few subjects may be called Dev or Val, but then most images lie outside any part.
    if TRAINING in parts and len(set(parts) - {None}) > 1 and parts.count(None) < len(parts) / 2:
        chains = [
            tuple(f for f in chain if f != mark) for chain, mark in zip(chains, marks, strict=True)
        ]
    else:
        parts = [None] * len(paths)
    top = shared_depth(set(chains))
    return list(map(Place, paths, (chain[top:] for chain in chains), parts, strict=True))


def parse_rule(rule: str) -> Callable[[Place], str]:
    """The function that finds an image's subject, or empty text where the rule does not fit."""
    if rule == "folder":
        return lambda place: "".join(place.folders[-1:])
    if rule == "folders":
        return lambda place: "/".join(place.folders)
    if rule == "before-number":
        return lambda place: re.sub(r"[-_.\s(]*[0-9]+\)?$", "", place.stem)
    if rule == "letters":
        return lambda place: "".join(takewhile(str.isalpha, place.stem))
    if found := re.fullmatch(rf"(folder|first|name):{_COUNT}(?:-{_COUNT})?", rule):
        first, last = int(found[2]), int(found[3] or found[2])
        if found[1] == "first" and not found[3]:
            return lambda place: place.stem[:last]
        if found[1] == "folder" and first <= last:
            return lambda place: "/".join(place.folders[first - 1 : last])
        if found[1] == "name" and first <= last:
            return lambda place: "-".join(place.words[first - 1 : last])
    if rule.startswith("regex:") and rule != "regex:":
        return _regex_rule(rule.removeprefix("regex:"))
    examples = ", ".join(example for example, _ in SUBJECT_RULES)
    raise UsageError(f"{mention('subject_rule')} takes a rule such as {examples}; not '{rule}'.")


def _regex_rule(expression: str) -> Callable[[Place], str]:
    try:
        pattern = re.compile(expression)
    except (re.error, OverflowError) as error:
        raise UsageError(
            f"{mention('subject_rule')}: '{expression}' is no regular expression: {error}."
        ) from None

    def subject(place: Place) -> str:
        found = pattern.search(place.path) or pattern.search(place.path.rpartition("/")[2])
        return "-".join(filter(None, found.groups() or [found[0]])) if found else ""

    return subject
