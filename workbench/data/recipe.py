"""Everything that decides how files become a database."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from workbench.images.geometry import ORIENTATIONS, WORKING_SIDE
from workbench.images.steps import STEPS, Step
from workbench.support.cache import Owner
from workbench.support.options import Options, option, options_of, refuse_unknown, take
from workbench.support.resources import asset

SAMPLE = "sample"
"""The path that means the bundled faces."""


@dataclass(frozen=True)
class Source(Options):
    """One folder or file, and the answers to what it leaves ambiguous. None means: as found."""

    path: str
    subject_rule: str | None = option(
        str, None, "where a file's subject is named: folder, name:1, name:1-2, regex:...", "RULE"
    )
    per_subject: int | None = option(
        int,
        None,
        "images per subject, where only their order tells",
        "N",
        minimum=1,
        label="Images per subject",
    )
    spellings: str | None = option(
        str, None, "whether s1, S1 and s01 are one subject", choices=("join", "apart")
    )
    same_name: str | None = option(
        str,
        None,
        "of files such as 1.pgm and 1.png, use this type, or all",
        "TYPE",
        label="File type",
    )
    images_variable: str | None = option(
        str, None, "the array that holds the images", "NAME", label="Images from"
    )
    labels_variable: str | None = option(
        str,
        None,
        "the array or column that holds the subjects; columns count from 1",
        "NAME|NUMBER",
        label="Labels from",
    )
    labels_file: str | None = option(
        Path, None, "a second file with a label for each row", "FILE", label="Labels in a file"
    )
    ignore_columns: str | None = option(
        str, None, "leave out these columns, by name, number or range", "NAME,..."
    )
    keep_columns: str | None = option(
        str, None, "use these columns as features, though they look like none", "NAME,..."
    )
    augmented: str = option(
        str,
        "skip",
        "what to do with a folder such as train_augmented, beside train and test",
        choices=("skip", "train"),
        label="Augmented images",
    )
    subject_axis: int | None = option(
        int,
        None,
        "the axis of an array that counts the subjects, from 1",
        "N",
        minimum=1,
    )
    tiles: str | None = option(str, None, "how many faces one picture holds", "COLUMNSxROWS")
    shape: str | None = option(
        str, None, "image size of flattened rows, or 'none' for features", "WxH", label="Image size"
    )
    orientation: str | None = option(
        str, None, "how to turn the stored images upright", "TURN", choices=ORIENTATIONS
    )
    eyes: str | None = option(
        Path,
        None,
        "eye coordinates to align faces by: a table, or a folder of .eye files",
        "FILE",
        label="Eye table",
        usual="none",
    )
    image_folder: str | None = option(
        Path, None, "the folder that a list's paths start from", "DIR"
    )
    working_size: int | None = option(
        int,
        None,
        "reduce images to this longest side; 0 keeps their size",
        "PIXELS",
        minimum=0,
        usual=f"{WORKING_SIDE} for large photos",
    )
    proportions: str = option(
        str,
        "keep",
        "what images of very different shapes do with their proportions",
        choices=("keep", "stretch"),
    )
    read_as: str | None = option(
        str,
        None,
        "read as this version of the workbench did, with no check of its guesses",
        "VERSION",
        choices=("0.1",),
        label="Read as version",
    )

    @property
    def name(self) -> str:
        path = Path(self.path).expanduser().resolve()
        own = (
            path.name
            if path.is_dir()
            else Path(path.name.removesuffix(".gz")).stem.removesuffix(".tar")
        )
        return "ORL" if self.path == SAMPLE else own or self.path

    @property
    def cache_owner(self) -> Owner:
        path = asset("orl.npz") if self.path == SAMPLE else Path(self.path).expanduser().resolve()
        return (str(path),)

    def absolute(self) -> Self:
        """This source with paths that mean the same from any working directory."""
        paths = {
            each.name: getattr(self, each.name) for each in self.options() if each.kind is Path
        }
        paths["path"] = self.path
        given = {name: path for name, path in paths.items() if path and path != SAMPLE}
        return self.with_values(
            **{n: str(Path(p).expanduser().resolve()) for n, p in given.items()}
        )


@dataclass(frozen=True)
class Selection(Options):
    """Which subjects and images take part."""

    subjects: tuple[str, ...] = option(
        tuple,
        (),
        "keep these subjects, by name or pattern",
        "PATTERN",
        label="Only subjects",
        sentence="only the subjects {}",
    )
    include: tuple[str, ...] = option(
        tuple,
        (),
        "keep these images, by name or pattern",
        "PATTERN",
        label="Only images",
        sentence="only the images {}",
    )
    exclude: tuple[str, ...] = option(
        tuple,
        (),
        "leave out these images or subjects",
        "PATTERN",
        label="Leave out",
        sentence="all but {}",
    )
    min_images: int | None = option(
        int,
        None,
        "leave out subjects with fewer images",
        "N",
        minimum=0,
        label="Fewest images",
        sentence="only subjects with {} images or more",
    )


STEP_OPTIONS = tuple(each for step in STEPS for each in options_of(step))


@dataclass(frozen=True)
class Recipe:
    """How to make a database: its sources, the images to keep, and the steps done to each."""

    sources: tuple[Source, ...]
    selection: Selection = Selection()
    steps: tuple[Step, ...] = ()

    @classmethod
    def of(cls, sources: Iterable[Source], values: Mapping[str, Any]) -> Self:
        """The recipe for some sources, with `values` for the options of selection and steps."""
        left = {name: value for name, value in values.items() if value != ""}
        selection = Selection(**take(options_of(Selection), left))
        steps = [step(**take(options_of(step), left)) for step in STEPS]
        refuse_unknown(left)
        return cls(tuple(sources), selection, tuple(step for step in steps if step.changed()))

    @property
    def name(self) -> str:
        return " + ".join(source.name for source in self.sources)

    @property
    def cache_owner(self) -> Owner:
        return tuple(path for source in self.sources for path in source.cache_owner)

    def absolute(self) -> Self:
        return replace(self, sources=tuple(source.absolute() for source in self.sources))

    def changed(self) -> dict[str, Any]:
        """The fewest values from which `of` makes this recipe again."""
        return {n: v for part in (self.selection, *self.steps) for n, v in part.changed().items()}
