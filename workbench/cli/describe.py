"""Databases, matches and methods, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.analysis.verdict import NOBODY, Ranking, Sighting
from workbench.charts.health import advice, report_text, summary
from workbench.data import Database
from workbench.experiment.entries import Entry
from workbench.methods import COMMON, METHODS, Method
from workbench.support.options import Option, options_of
from workbench.support.undefined import Undefined


def database_document(database: Database) -> dict[str, Any]:
    height, width = database.shape or (None, None)
    report, names = database.report, database.names
    return {
        "name": database.name,
        "subjects": len(database.subjects),
        "images": len(database),
        "height": height,
        "width": width,
        "values": database.matrix.shape[1],
        "own_split": database.given_training is not None,
        "understood": report.understood,
        "columns": [{"number": c.number, "name": c.name, "role": c.role} for c in report.columns],
        "skipped": [asdict(finding) for finding in report.skipped],
        "repaired": [asdict(finding) for finding in report.repaired],
        "resized": [asdict(finding) for finding in report.resized],
        "blank": [names[image] for image in database.blank],
        "looks_uncropped": database.looks_uncropped,
        "faces": {name: str(face) for name, face in database.faces.items()},
        "duplicates": [[names[image] for image in group] for group in database.duplicates],
    }


def database_text(database: Database) -> str:
    lines = [f"{database.name}: {summary(database)}", *database.report.understood]
    lines += filter(None, [advice(database)])
    return "\n".join([*lines, "", report_text(database)]).rstrip()


def sightings_document(
    database: Database, entries: Sequence[Entry], sightings: Sequence[Sighting]
) -> dict[str, Any]:
    """A row for each face and method, and each face's own verdict."""

    def answer(ranking: Ranking | Undefined) -> dict[str, Any]:
        if isinstance(ranking, Undefined):
            return {
                "verdict": None,
                "lead": None,
                "threshold": None,
                "matches": [],
                "reason": ranking,
            }
        threshold = ranking.threshold
        return {
            "verdict": ranking.verdict,
            "lead": ranking.lead,
            "threshold": None if isinstance(threshold, Undefined) else asdict(threshold),
            "matches": [asdict(m) | {"image": database.names[m.image]} for m in ranking],
            "reason": None,
        }

    def face(sighting: Sighting) -> dict[str, Any]:
        if not sighting.rankings.defined:
            return {"box": sighting.box, "verdict": None, "method": None}
        judge = next(entry.text for entry in entries if entry.label == sighting.judge)
        return {"box": sighting.box, "verdict": sighting.verdict, "method": judge}

    rows = [
        {"method": entry.text, "face": number} | answer(sighting.rankings[entry.label])
        for number, sighting in enumerate(sightings)
        for entry in entries
    ]
    return {"faces": [face(sighting) for sighting in sightings], "rows": rows}


def _ranking_text(database: Database, label: str, ranking: Ranking) -> str:
    width = max(len(match.subject) for match in ranking)
    lines = (
        f"  {rank}. {m.subject:{width}}  {m.distance:10.4g}  {database.names[m.image]}"
        for rank, m in enumerate(ranking, 1)
    )
    vote = f"{label}: {ranking.verdict or NOBODY} ({ranking.grounds})"
    return "\n".join([vote, f"  {ranking.promise}", *lines])


def sightings_text(database: Database, sightings: Sequence[Sighting]) -> str:
    """The verdicts, and then each method's vote with its subjects, their scores and images."""
    verdicts, blocks = [], []
    for number, sighting in enumerate(sightings, 1):
        face, found = f"Face {number}, " * (len(sightings) > 1), sighting.rankings
        if found.defined:
            place = "{2}x{3}{0:+}{1:+}: ".format(*sighting.box) if face and sighting.box else ""
            verdicts.append(f"{face}{place}{sighting.verdict or NOBODY}\n  {sighting.support}")
        blocks += [_ranking_text(database, face + label, r) for label, r in found.defined.items()]
        blocks += [f"{face}{label}\n  undefined: {why}" for label, why in found.reasons.items()]
    return "\n\n".join(["\n".join(verdicts), *blocks]).lstrip()


def _setting_line(setting: Option) -> str:
    default = setting.usual or setting.format(setting.default)
    return f"    {setting.name}: {setting.help} ({setting.accepts}; default: {default})"


def methods_text() -> str:
    usual = {setting.name: setting for setting in METHODS["nlda"]().options()}
    lines = []
    for name, kind in METHODS.items():
        lines.append(f"{name}: {kind().summary} {kind().citation}".rstrip())
        lines += [
            _setting_line(s) for s in kind().options() if s.name not in COMMON or s != usual[s.name]
        ]
    of_all = [setting.name for setting in options_of(Method)]
    lines += [
        "",
        "Every method also has these (robust-lda has no features):",
        *(_setting_line(usual[name]) for name in of_all),
    ]
    lines += ["", "All but the classifiers have these too (pixels has no dimensions):"]
    return "\n".join(lines + [_setting_line(usual[name]) for name in COMMON if name not in of_all])
