"""How names are ordered, matched and quoted in messages."""

import fnmatch
import math
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from workbench.support.arrays import Mask

_NUMBER = re.compile(r"([0-9]{1,30})")
_IMAGE_SUFFIX = re.compile(
    r"\.(p[bgnp]m|png|jpe?g?|jfif|jp2|gif|bmp|tiff?|webp|avif|hei[cf]|ras|sgi|pcx|tga)(\.gz|\.bz2)?$",
    re.IGNORECASE,
)
_COMMA = re.compile(r" *,(?![^\[]*\]) *")  # but not one within [1,2]
_LIGHT = re.compile(r"a([+-]\d{3})e([+-]\d\d)")
_SUBSETS = re.compile(r"subset[ _-]?([1-5])(?:-([1-5]))?")
_SUBSET_ANGLES = (12.5, 25.5, 51.5, 77.5)


def natural_key(text: str) -> tuple[tuple[str | int, ...], str]:
    """A sort key that puts s2 before s10, whatever the case."""
    pieces = _NUMBER.split(text.casefold())
    pieces[1::2] = map(int, pieces[1::2])
    return tuple(pieces), text


def folded(name: str) -> str:
    """One form for the names that differ only in case, or in how their accents are composed."""
    return unicodedata.normalize("NFKC", name).casefold()


def tails(name: str) -> list[str]:
    """A path, and what is left of it as its leading folders go one by one."""
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _subset(name: str) -> int | None:
    """Which of Yale B's five subsets an image is in, by the angle of the light in its name."""
    if not (light := _LIGHT.search(name)):
        return None
    azimuth, elevation = (math.radians(int(degrees)) for degrees in light.groups())
    angle = math.degrees(math.acos(math.cos(azimuth) * math.cos(elevation)))
    return 1 + bisect(_SUBSET_ANGLES, angle)


def matches(names: Iterable[str], patterns: Iterable[str]) -> Mask:
    """Which names match any of the patterns.

    A pattern that is exactly one of the names stands for that name alone, even with `[` or `*`
    in it. Any other has the shell's wildcards, ignores case, and must fit the whole name or all
    that follows one of its slashes. `subset3` and `subset1-2` also name Yale B's subsets.
    """
    names = list(names)
    wanted = set(patterns)
    exact = wanted.intersection(names)
    loose = {pattern.casefold().replace("\\", "/") for pattern in wanted - exact}
    wild = [fnmatch.translate(pattern) for pattern in loose if set(pattern) & set("*?[")]
    fits = re.compile("|".join(wild) or "(?!)").match
    spans = filter(None, map(_SUBSETS.fullmatch, loose))
    subsets = {n for span in spans for n in range(int(span[1]), int(span[2] or span[1]) + 1)}

    def fits_loosely(name: str) -> bool:
        if subsets and _subset(name) in subsets:
            return True
        return bool(loose) and any(tail in loose or fits(tail) for tail in tails(name))

    return np.array([name in exact or fits_loosely(name.casefold()) for name in names], dtype=bool)


def unlisted(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """The patterns, with a list such as `s1,s2` taken apart unless it fits a name as it is."""
    lists = {each for each in set(patterns).difference(names) if _COMMA.search(each)}
    parts = {
        each: _COMMA.split(each.strip(",")) for each in lists if not matches(names, [each]).any()
    }
    return [part for each in patterns for part in parts.get(each, [each])]


def shared_depth(chains: Iterable[Sequence[str]]) -> int:
    """How many leading folders these chains of folders have in common."""
    return len(list(takewhile(lambda level: len(set(level)) == 1, zip(*chains, strict=False))))


def words(text: str) -> list[str]:
    """The lower-case words and numbers of a name such as `trainX`, `fea_Train` or `Left eye x`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", text)]


def bare_name(name: str) -> str:
    """A path without its image suffix. Other dots stay: Yale has `subject01.happy`."""
    return _IMAGE_SUFFIX.sub("", name)


def has_image_suffix(name: str) -> bool:
    """Whether the name promises an image."""
    return bool(_IMAGE_SUFFIX.search(name))


def grouping(labels: Iterable[object]) -> list[int]:
    """Labels as numbers in order of first appearance: equal for two that group alike."""
    seen: dict[object, int] = {}
    return [seen.setdefault(label, len(seen)) for label in labels]


def some(names: Sequence[object], most: int = 4) -> str:
    """The first few of a list, for a message."""
    shown = ", ".join(str(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
