"""Decoded files as a source's images: labelled, and in natural order subject by subject."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from workbench.data.columns import describe_roles
from workbench.data.database import Finding, Report
from workbench.data.naming import grouping, natural_key, some
from workbench.data.problems import AmbiguousError
from workbench.data.read.files import versions
from workbench.data.read.files.decoded_files import DecodedFiles
from workbench.data.read.source_images import Photo, SourceImages
from workbench.data.read.subjects.check import Witness
from workbench.data.read.subjects.from_paths import label_paths
from workbench.data.read.subjects.labels import Labelling
from workbench.data.read.subjects.rules import places_of
from workbench.data.read.tables.lists import label_by_lists
from workbench.data.read.unsupported import validate_not_yolo
from workbench.data.read.vocabulary import TRAINING, label_rank, names_augmented
from workbench.data.recipe import Source
from workbench.support.errors import InputError
from workbench.support.options import mention
from workbench.support.progress import Progress


def labelled_files(
    decoded: DecodedFiles, source: Source, listed: list[Labelling] | None = None
) -> SourceImages:
    """The images, labelled from their paths unless the labellings of a list are given."""
    if not decoded.images:
        raise no_images(decoded, source.path)
    for name in versions.unwanted_versions(decoded.images, source):
        decoded.skip(name, f"its .{source.same_name} version is used")
    _skip_augmented(decoded, source)
    groups = versions.versions_in(decoded.images, source)
    are_copies = versions.mark_as_copies(groups, decoded.thumbnails)
    names = sorted(decoded.images, key=natural_key)
    thumbnails = decoded.stacked_thumbnails(names)
    witness = Witness(source, names, [decoded.images[name] for name in names], thumbnails)
    if listed:
        labelling = witness.checked(listed[0], listed[1:])
    else:
        labelling = _find_labels(decoded, witness, groups)
    for name in set(names).difference(labelling.subjects):
        decoded.skip(name, "no subject is named for it")
    if not (names := list(decoded.images)):
        raise InputError(f"No image of {source.path} has a subject. {labelling.how} Check that.")
    parts = labelling.parts or {place.path: place.part for place in places_of(names) if place.part}
    names = _in_order(names, labelling.subjects, parts)
    images = [decoded.images[name] for name in names]
    understood = [labelling.how]
    if labelling.columns:
        understood.append(describe_roles(labelling.columns))
    if 0 < (deep := sum(image.dtype.kind == "f" for image in images)) < len(images):
        understood.append(
            f"Depths are mixed: {deep:,} images have over 8 bits, and are scaled by their files' "
            "full range. If they use only 10 or 12 bits they come out dark: equalise them."
        )
    skipped = _by_file(decoded.skipped + decoded.lost)
    repaired = _by_file(
        [Finding(name, repair) for name in names if (repair := decoded.repairs[name])]
    )
    row_of = {name: row for row, name in enumerate(names)}

    def again(rows: Collection[int], use: Callable[[int, Photo], None], progress: Progress) -> None:
        wanted = {names[row] for row in rows}
        decoded.at_full_size(wanted, lambda name, photo: use(row_of[name], photo), progress)

    def check_kept(rows: Collection[int]) -> None:
        kept = ({n: images[row_of[n]] for n in group if row_of.get(n) in rows} for group in groups)
        if not are_copies and (doubled := [group for group in kept if len(group) > 1]):
            raise versions.which_version(doubled, source)

    return SourceImages(
        source.path,
        images,
        [labelling.subjects[name] for name in names],
        names,
        decoded.stacked_thumbnails(names),
        Report(skipped, repaired, understood=tuple(understood), columns=labelling.columns),
        [parts.get(name) for name in names],
        answers=labelling.answer,
        full_shapes=[decoded.full_shapes[name] for name in names],
        at_full_size=again,
        check_kept=check_kept,
    )


def no_images(decoded: DecodedFiles, label: str) -> InputError:
    """The error for a source without one usable image, with the likeliest causes."""
    findings = _by_file(decoded.lost or decoded.skipped)
    causes = some([f"{finding.file} ({finding.reason})" for finding in findings], 2)
    found = f"has no usable images: {causes}" if findings else "is empty"
    return InputError(f"{label} {found}. Open a folder with one subfolder of images per subject.")


def _find_labels(decoded: DecodedFiles, witness: Witness, groups: list[list[str]]) -> Labelling:
    """The subjects from the paths, or from a list that lies among the images."""
    source, names = witness.source, [*witness.names, *(finding.file for finding in decoded.lost)]
    if source.per_subject:  # The versions of one photo share one place in the order.
        first = {name: group[0] for group in groups for name in group}
        runs = label_paths([name for name in names if first.get(name, name) == name], witness)
        return replace(
            runs, subjects={name: runs.subjects[first.get(name, name)] for name in names}
        )
    if source.subject_rule:
        return label_paths(names, witness)
    if source.labels_variable or source.ignore_columns:
        if listed := label_by_lists(names, decoded.others, source):
            return witness.checked(listed[0], listed[1:])
        raise InputError(
            f"{source.path} has no list of its images. Leave out {mention('labels_variable')}."
        )
    by_paths: Labelling | AmbiguousError
    try:
        by_paths = label_paths(names, witness)
    except AmbiguousError as question:
        by_paths = question
    rule = by_paths.answer.get("subject_rule", "") if isinstance(by_paths, Labelling) else ""
    if isinstance(by_paths, Labelling) and (rule.startswith("folder") or source.read_as):
        return _compare_with_list(by_paths, names, decoded, witness)
    # A list that names the images outranks any guess from their file names.
    validate_not_yolo(names, decoded.others, source.path)
    listed = label_by_lists(names, decoded.others, source)
    has_no_guess = isinstance(by_paths, AmbiguousError) and by_paths.option == "per_subject"
    if listed and (has_no_guess or _names_subjects(listed[0])):
        return witness.checked(listed[0], listed[1:])
    if isinstance(by_paths, AmbiguousError):
        raise by_paths
    return by_paths


def _names_subjects(listed: Labelling) -> bool:
    """Return whether a list has labels, and not something else such as eyes or ages."""
    is_headed = label_rank(listed.answer.get("labels_variable", "")) > 0
    has_groups = 1 < len(set(listed.subjects.values())) < len(listed.subjects)
    return has_groups and bool(listed.trust or is_headed)


def _compare_with_list(
    by_paths: Labelling, names: list[str], decoded: DecodedFiles, witness: Witness
) -> Labelling:
    """Return the subjects by their folders, or ask if a list among the images names others."""
    listed = []
    with suppress(InputError):  # a table of something else
        listed = label_by_lists(names, decoded.others, witness.source)
    if not (listed and listed[0].trust and _names_subjects(listed[0])):
        return by_paths
    both = by_paths.subjects.keys() & listed[0].subjects.keys()
    ours, theirs = (grouping(map(each.subjects.get, both)) for each in (by_paths, listed[0]))
    if ours == theirs:
        return replace(by_paths, parts=listed[0].parts)
    if witness.source.read_as:
        return listed[0]
    raise witness.question(
        "has a list that names other subjects than its paths", [by_paths, listed[0]]
    )


def _skip_augmented(decoded: DecodedFiles, source: Source) -> None:
    """Leave out altered copies, which a random split would part from their originals."""
    parts = {place.path: place.part for place in places_of(list(decoded.images))}
    augmented = [name for name in parts if any(map(names_augmented, name.split("/")[:-1]))]
    has_originals = TRAINING in (parts[name] for name in parts.keys() - set(augmented))
    for name in augmented if has_originals and not source.read_as else ():
        if parts[name] != TRAINING:
            decoded.skip(name, "an augmented image, which is never tested on")
        elif source.augmented == "skip":
            decoded.skip(name, f"an augmented image; to train on it, set {mention('augmented')}")


def _in_order(names: list[str], subjects: dict[str, str], parts: dict[str, str]) -> list[str]:
    """Subjects as their paths sort, and within each the training images first."""
    keys = {
        place.path: natural_key("/".join((*place.folders, place.path.rpartition("/")[2])))
        for place in places_of(names)
    }
    names = sorted(names, key=lambda name: (keys[name], name))
    order = dict.fromkeys(subjects[name] for name in names)
    rank = {subject: position for position, subject in enumerate(order)}
    return sorted(names, key=lambda name: (rank[subjects[name]], parts.get(name) != TRAINING))


def _by_file(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: natural_key(finding.file)))
