"""A database in words: its size, and all that is amiss with it."""

from collections.abc import Iterable

from workbench.data import Database, Finding
from workbench.support.options import mention

ACROSS, WITHIN = "Copies across subjects", "Copies within a subject"
BLANK, REPAIRED, RESIZED = "Blank", "Repaired", "Resized"
UNCROPPED = "These look like uncropped photos, in which the background outweighs the face."


def summary(database: Database, joint: str = "; ") -> str:
    fewest, most = int(database.counts.min()), int(database.counts.max())
    each = str(most) if fewest == most else f"{fewest:,} to {most:,}"
    if database.shape is None:
        what, groups = f"samples of {database.matrix.shape[1]:,} features", "classes"
    else:
        what, groups = f"images of {database.shape[1]}×{database.shape[0]}", "subjects"
    return f"{len(database):,} {what}{joint}{len(database.subjects):,} {groups} with {each} each"


def advice(database: Database) -> str:
    """For the command line."""
    return f"{UNCROPPED} Add {mention('find_faces')}." if database.looks_uncropped else ""


def health_report(database: Database) -> dict[str, list[Finding]]:
    """The findings under their headings. A heading with none is left out."""
    names, report = database.names, database.report
    within: list[Finding] = []
    across: list[Finding] = []
    for first, *others in database.duplicates:
        equal = (database.images[others] == database.images[first]).all()
        verb = "equals" if equal else "is the same photo, saved again, rescaled or mirrored, as"
        finding = Finding(names[first], f"{verb} {', '.join(names[image] for image in others)}")
        one_subject = (database.subject_ids[others] == database.subject_ids[first]).all()
        (within if one_subject else across).append(finding)
    sections = {
        ACROSS: across,
        WITHIN: within,
        BLANK: [Finding(names[image], "one grey value all over") for image in database.blank],
        REPAIRED: list(report.repaired),
        RESIZED: list(report.resized),
        "Skipped": list(report.skipped),
    }
    return {heading: findings for heading, findings in sections.items() if findings}


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    return [f"  {finding.file}: {finding.reason}" for finding in findings]


def report_text(database: Database) -> str:
    sections = (
        "\n".join([f"{heading} ({len(found):,})", *finding_lines(found)])
        for heading, found in health_report(database).items()
    )
    return "\n\n".join(sections)
