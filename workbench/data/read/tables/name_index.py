"""Matches the file names in a table with those of a database."""

from collections.abc import Iterable

from workbench.data.naming import bare_name, folded, tails


class NameIndex:
    """Finds a file among names that may have more or fewer leading folders, or no suffix."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: dict[str, int] = {}
        self._whole: dict[str, set[int]] = {}
        self._tails: dict[str, set[int]] = {}
        for position, name in enumerate(names):
            self._exact.setdefault(name, position)
            whole, *shorter = tails(folded(bare_name(name)))
            self._whole.setdefault(whole, set()).add(position)
            for tail in shorter:
                self._tails.setdefault(tail, set()).add(position)

    def find(self, name: str) -> int | None:
        """The position of the one name that fits, if there is just one."""
        if name in self._exact:
            return self._exact[name]
        whole, *shorter = tails(folded(bare_name(name)))
        tries = [self._whole.get(whole), self._tails.get(whole), *map(self._whole.get, shorter)]
        found = next(filter(None, tries), set())
        return min(found) if len(found) == 1 else None
