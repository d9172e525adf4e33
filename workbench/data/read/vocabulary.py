"""What the names of folders, variables and columns say about their contents."""

import re
from collections.abc import Collection

from workbench.data.naming import words

TRAINING, TEST, VALIDATION = "training", "test", "validation"
_PART_WORDS = {
    **dict.fromkeys(("train", "training", "gallery"), TRAINING),
    **dict.fromkeys(("test", "testing", "probe", "probes", "query"), TEST),
    **dict.fromkeys(("val", "valid", "validation", "dev"), VALIDATION),
}
_FILLER = r"(?:s|sets?|data|dataset|database|db|images?|imgs?|faces?|dir|folder|list)?"
_PART_NAME = re.compile(rf"(?:[a-z0-9]+[ _-])?({'|'.join(_PART_WORDS)})[ _-]?{_FILLER}")
_AUGMENTED = re.compile(
    r"^augmented$|[ _-]aug(mented|mentations?)?[ _-]?[0-9]*$|^aug(mented)?[ _-]"
)
_PART_VARIABLE = re.compile(r"(train)|(test)|(val)(?:id|\b)|\b[xy]?(?:(trn?)|(te|tt|ts|tst))\b")

_IDENTITY = frozenset(
    {"gnd", "subject", "subj", "person", "people", "identity", "identities", "individual", "who"}
)
_LABEL = frozenset({"label", "lab", "lbl", "y", "target", "class", "classe", "id", "truth", "name"})
_ATTRIBUTES = re.compile(
    r"gender|sex|(fe)?male|(wo)?m[ae]n|age|race|pose|view|light(ing)?|illum(ination)?|session|day"
    r"|emotion|expression|happy|sad|angry|neutral|smile|smiling|surprised?|glasses|frontal|profile"
    r"|left|right|cam(era)?|dvd|cd|disc|part|batch|set|fold|width|height"
)
_OCCASIONS = re.compile(
    r"(?i)((img|image|pic|photo|dscn?|pxl|frame|week|roll|take)[-_ ]?[0-9]*"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening|(in|out)doors?"
    r"|spring|summer|autumn|winter)"
)
_DATE = re.compile(r"(19|20)[0-9]{2}[-_]?[01][0-9][-_]?[0-3][0-9]")


def part_named(name: str) -> str | None:
    """The part of a split that a folder or a cell stands for: `Training`, `test_set`."""
    plain = _AUGMENTED.sub("", name.casefold())
    if name and not plain:  # `augmented` alone
        return TRAINING
    found = _PART_NAME.fullmatch(plain)
    return _PART_WORDS[found[1]] if found else None


def names_augmented(name: str) -> bool:
    """Whether a folder such as `train_augmented` or `augmented` holds altered copies."""
    return bool(_AUGMENTED.search(name.casefold()) and part_named(name))


def part_in(name: str) -> str | None:
    """The part of a split that a variable belongs to: `fea_Train`, `testX`, `Xtr`."""
    found = _PART_VARIABLE.search(" ".join(words(name)))
    if not found or not found.lastindex:
        return None
    return (TRAINING, TEST, VALIDATION, TRAINING, TEST)[found.lastindex - 1]


def names_attribute(name: str) -> bool:
    """Whether a name speaks of something else than identity: `gender`, `session1`, `happy`."""
    return any(_ATTRIBUTES.fullmatch(word) for word in words(name))


def names_no_people(names: Collection[str]) -> bool:
    """Whether these are rather dates, camera prefixes, sessions or moods than people."""
    odd = [n for n in names if names_attribute(n) or part_named(n) or _OCCASIONS.fullmatch(n)]
    return all(map(_DATE.fullmatch, names)) or len(names) / 2 < len(odd) <= 12


def label_rank(name: str) -> int:
    """How plainly a variable or a column claims to hold the subjects: 2, 1, 0, or -1 against."""
    said = {form for word in words(name) for form in (word, word.removesuffix("s"))}
    if names_attribute(name):
        return -1
    if said & {"image", "img", "file", "photo"} and said & {"id", "name"}:
        return 0
    return 2 if said & _IDENTITY else 1 if said & _LABEL else 0


def words_in_common(one: str, other: str) -> int:
    """How many words two names share, as `gnd_Train` and `gnd_Test` share one."""
    return len(set(words(one)) & set(words(other)))
