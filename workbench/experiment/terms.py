"""The terms for data that are not pictures: samples, classes, features and accuracy.

Captions and messages are written once, for faces. `Terms` adapts the finished text.
"""

import re
from collections.abc import Iterable

_REPLACEMENTS = {
    "recognition rates": "accuracies",
    "recognition rate": "accuracy",
    "basis faces": "basis vectors",
    "an image": "a sample",
    "images": "samples",
    "image": "sample",
    "faces": "samples",
    "face": "sample",
    "subjects'": "classes'",
    "subjects": "classes",
    "subject": "class",
    "people": "classes",
    "person": "class",
    "pixels": "features",
}
_TERM = rf"(?i:(?<![\w-])(?:{'|'.join(_REPLACEMENTS)})(?![\w=-]))"


class Terms:
    def __init__(self, has_pictures: bool = True, user_texts: Iterable[str] = ()) -> None:
        """`user_texts` are names that stay as they are, such as a class called `face`."""
        self.has_pictures = has_pictures
        self._kept = set() if has_pictures else set(filter(re.compile(_TERM).search, user_texts))

    def adapt[Text: str](self, text: Text, more_user_texts: Iterable[str] = ()) -> Text:
        """Return `text` in these terms, with its type and its capitals."""
        if self.has_pictures:
            return text
        kept = sorted(filter(None, self._kept.union(more_user_texts)), key=len, reverse=True)
        protected = "|".join(map(re.escape, kept)) or "(?!)"
        pattern = rf"(?P<kept>(?<!\w)(?:{protected})(?!\w))|{_TERM}"
        return type(text)(re.sub(pattern, _replace_term, text))


def _replace_term(found: re.Match[str]) -> str:
    if found["kept"]:
        return found[0]
    replacement = _REPLACEMENTS[found[0].lower()]
    return replacement.capitalize() if found[0][0].isupper() else replacement
