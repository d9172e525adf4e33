"""The ways in which reading stops: a question for the user, a limit, or a damaged file."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Self
from zipfile import BadZipFile

from workbench.data.columns import Column
from workbench.data.naming import some
from workbench.support.arrays import Array
from workbench.support.errors import Cancelled, InputError, WorkbenchError
from workbench.support.options import flag, mention, worded
from workbench.support.shell import shell_command

MAX_FILES = 500_000
MAX_IMAGES = 200_000
MAX_BYTES = 8 * 10**9
"""Of a database in memory, and of any one array."""
MAX_MEMBER_BYTES = 10**9
"""Of one file in an archive, which is unpacked in memory."""
_DAMAGE = (EOFError, BadZipFile, zlib.error)


@dataclass(frozen=True)
class Rival:
    """One of several readings of a source."""

    answer: dict[str, Any]
    """The options of `Source` that choose it."""
    words: str
    faces: dict[str, list[Array]]
    """A few images as it reads them, in rows under a name such as their subject's."""
    MOST_FACES: ClassVar[int] = 6
    """In one row."""

    @classmethod
    def few(cls, images: Array | Sequence[Array]) -> list[Array]:
        """As many of the images as a row shows, spread evenly."""
        count = min(len(images), cls.MOST_FACES)
        return [images[place * len(images) // count] for place in range(count)]


class AmbiguousError(InputError):
    """The input can be read in several ways. The `Source` option named `option` settles it."""

    applicable: tuple[str, ...] = ()
    """All the options that apply to this kind of source, where that is known."""
    columns: tuple[Column, ...] = ()
    """Those of the table in question, with their roles so far."""

    def __init__(
        self,
        cause: str,
        option: str,
        choices: Iterable[str | int] = (),
        rivals: Iterable[Rival] = (),
    ) -> None:
        self.cause, self.option = cause, option
        self.choices, self.rivals = tuple(choices), tuple(rivals)
        examples = f" (for example {some(self.choices, 8)})" if self.choices else ""
        super().__init__(f"{cause} with {mention(option)}{examples}.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets the question cross from one process to another."""
        return type(self), (self.cause, self.option), vars(self) | {"args": self.args}

    @classmethod
    def between(cls, cause: str, rivals: Sequence[Rival]) -> Self:
        """The question that lists these rivals, each with the options that choose it."""
        option = next(iter(rivals[0].answer))
        choices = dict.fromkeys(rival.answer[option] for rival in rivals if option in rival.answer)
        error = cls(f"{cause}. Say how to read it", option, choices, rivals)
        lines = [f"{cause}. Choose a reading:" if rivals[1:] else f"{cause}. To confirm it, add:"]
        for rival in rivals:
            words = (word for name, v in rival.answer.items() for word in (flag(name), str(v)))
            lines.append(f"  {shell_command(words)}    {rival.words}")
        error.args = (worded("\n".join(lines), str(error)),)
        return error


def check_limit(name: str, amount: int, limit: int, what: str) -> None:
    """Refuse an amount past its limit."""
    if amount > limit:
        raise InputError(
            f"{name} is too large: {amount:,} {what}, and the limit is {limit:,}. "
            "Use a part of it, or smaller images."
        )


def check_size(name: str, images: int, size: int) -> None:
    """Refuse too many images, or too many bytes of them, before they are allocated."""
    check_limit(name, images, MAX_IMAGES, "images")
    check_limit(name, size, MAX_BYTES, "bytes in memory")


@contextmanager
def reading(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a file format's library raises on a bad file into a message."""
    try:
        yield
    except WorkbenchError, Cancelled:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from error
    except MemoryError as error:
        raise InputError(f"{name} does not fit in memory. Use a part of it.") from error
    except Exception as error:  # These libraries raise a dozen unrelated types.
        if isinstance(error, _DAMAGE) or re.search(
            "truncated|unexpected end|could not read|failed to read all|EOF", str(error), re.I
        ):
            problem = f"is cut off or damaged ({error}). Download or copy it again"
        else:
            problem = f"cannot be read as a {kind} ({error}). Check that it is one, and is complete"
        raise InputError(f"{name} {problem}.") from error
