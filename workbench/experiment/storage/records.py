"""One database of a study as JSON and plain arrays, and back."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np

from workbench.data import Recipe, Source
from workbench.data.cropping import found_in, with_found
from workbench.experiment.conditions import Corruption
from workbench.experiment.entries import Entry
from workbench.experiment.plan import Plan
from workbench.experiment.protocols import Split, make_protocol, protocol_values
from workbench.experiment.results import Catalogue, Results
from workbench.experiment.study.study import Part
from workbench.experiment.sweeps import Sweep
from workbench.experiment.testing import Testing
from workbench.experiment.trials import Trial
from workbench.methods import METHODS
from workbench.support.arrays import Array
from workbench.support.file_digest import Inputs
from workbench.support.portable_paths import strip_directories

Record = dict[str, Any]
ARRAYS = ("splits.npy", "predictions.npy", "scores.npy")
_IMAGE_SETS = tuple(each.name for each in fields(Split) if each.name.endswith("_bits"))
_NO_SCORES = np.empty(0)
_VALUES = ("dimensions", "chosen")
_MESSAGES = ("note", "reason", "traceback")


def _tuples(record: Record) -> Record:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}


def _entry_record(entry: Entry) -> Record:
    record = {"text": entry.text, "label": entry.label}
    if not entry.method.revision:
        return record | {"method": entry.name, "settings": entry.method.values()}
    return record | {"key": entry.key, "plugin": entry.method.file}


def _entry(record: Record) -> Entry:
    text, label = str(record["text"]), str(record["label"])
    if "method" not in record:
        from workbench.methods.plugins.plugin import UnloadedPlugin  # slow to import

        key = str(record["key"])
        name = key.partition("@")[0]
        plugin = UnloadedPlugin(class_name=name, code=b"", path=record["plugin"], saved_key=key)
        return Entry(text, label, plugin)
    method = METHODS[record["method"]]().with_values(**record["settings"])
    return Entry(text, label, method.with_values(**method.accepted()))


def _plan_record(plan: Plan) -> Record:
    return {
        "methods": [_entry_record(entry) for entry in plan.entries],
        "protocol": protocol_values(plan.protocol),
        "testing": plan.testing.changed(),
        "corruption": plan.corruption.changed() | {"cover": plan.corruption.cover},
        "preset": plan.preset,
        "sweeps": [asdict(sweep) for sweep in plan.sweeps],
        "swept": [
            [_entry_record(each) | {"at": at} for at, each in plan.swept.get(e.key, {}).items()]
            for e in plan.entries
        ],
    }


def _plan(record: Record) -> Plan:
    entries = tuple(map(_entry, record["methods"]))
    swept = zip(entries, record["swept"], strict=True)
    return Plan(
        entries,
        make_protocol(record["protocol"]),
        sweeps=tuple(Sweep(**_tuples(sweep)) for sweep in record["sweeps"]),
        swept={e.key: {tuple(each["at"]): _entry(each) for each in row} for e, row in swept if row},
        preset=record["preset"],
        testing=Testing(**record["testing"]),
        corruption=Corruption(**record["corruption"]),
    )


def part_record(part: Part) -> tuple[Record, list[Array]]:
    """Its description and, if it has results, the `ARRAYS`."""
    record: Record = {"name": part.name, "problem": strip_directories(part.problem), "recipe": None}
    record |= _plan_record(part.plan)
    if recipe := part.recipe:
        sources = [{"path": source.path} | source.changed() for source in recipe.sources]
        faces = {"faces": dict(found)} if (found := found_in(recipe)) else {}
        record["recipe"] = {"sources": sources, "options": recipe.changed(), **faces}
    if (results := part.results) is None:
        return record, []
    catalogue, trials = results.catalogue, list(results.trials.values())
    methods, splits, conditions = (
        {each: number for number, each in enumerate(listed)}
        for listed in ([e.key for e in part.plan.everything], results.splits, part.plan.conditions)
    )
    record["images"] = {
        "fingerprint": catalogue.fingerprint,
        "image_shape": catalogue.image_shape,
        "done_to_images": catalogue.done_to_images,
        "subjects": catalogue.subjects,
        "subject_ids": catalogue.subject_ids.tolist(),
        "names": catalogue.names,
        "subject_digests": catalogue.subject_digests,
        "column_roles": catalogue.column_roles,
    }
    record["inputs"] = list(dict.fromkeys(trial.inputs for trial in trials if trial.inputs))
    input_indices = {inputs: index for index, inputs in enumerate(record["inputs"])}
    record["splits"] = [[split.k, split.repeat] for split in results.splits]
    record["trials"] = [
        {"method": methods[trial.key], "split": splits[trial.split]}
        | ({"condition": conditions[trial.condition]} if trial.condition else {})
        | ({"scored": True} if len(trial.best_scores) else {})
        | ({"inputs": input_indices[trial.inputs]} if trial.inputs else {})
        | {name: value for name in _VALUES if (value := getattr(trial, name))}
        | {name: strip_directories(text) for name in _MESSAGES if (text := getattr(trial, name))}
        for trial in trials
    ]
    size = len(results.splits[0].train_bits)
    bits = b"".join(getattr(s, name).ljust(size, b"\0") for s in splits for name in _IMAGE_SETS)
    return record, [
        np.frombuffer(bits, np.uint8).reshape(len(splits), len(_IMAGE_SETS), size),
        np.concatenate([np.empty(0, np.int32), *(trial.predicted for trial in trials)]),
        np.concatenate([_NO_SCORES, *(trial.best_scores for trial in trials)]),
    ]


def part_from(record: Record, arrays: list[Array], versions: dict[str, str]) -> Part:
    """Raises ValueError, or any other error of Python's, where the record is not whole."""
    recipe = record["recipe"] and Recipe.of(
        (Source(**source) for source in record["recipe"]["sources"]), record["recipe"]["options"]
    )
    recipe = recipe and with_found(recipe, dict(record["recipe"].get("faces", {})))
    name, plan, results = str(record["name"]), _plan(record), None
    if "images" in record:
        images, (bits, *answers) = record["images"], arrays
        ids = np.array(images["subject_ids"], int)
        if ids.shape != (len(images["names"]),) or len(np.bincount(ids)) != len(images["subjects"]):
            raise ValueError("its subjects do not match its images")
        catalogue = Catalogue(**_tuples(images | {"subject_ids": ids}), name=name, recipe=recipe)
        splits = _splits(record["splits"], bits, len(ids))
        results = Results(catalogue, plan, splits, restored=True, versions=versions)
        inputs = [tuple(map(tuple, files)) for files in record.get("inputs", ())]
        results = results.with_trials(_trials(record["trials"], results, inputs, *answers))
    return Part(name, recipe, plan, results, str(record["problem"]))


def _splits(places: list[list[int]], bits: Array, images: int) -> tuple[Split, ...]:
    if bits.shape[2:] != ((images + 7) // 8,) or not len(bits):
        raise ValueError("its splits do not match its images")
    return tuple(
        Split.of(int(k), int(repeat), *np.unpackbits(rows, axis=1, count=images).astype(bool))
        for (k, repeat), rows in zip(places, bits, strict=True)
    )


def _trials(
    records: list[Record],
    results: Results,
    inputs: list[Inputs],
    predictions: Array,
    scores: Array = _NO_SCORES,
) -> list[Trial]:
    plan, catalogue, trials, start = results.plan, results.catalogue, [], 0
    for record in records:
        key, split = plan.everything[record.pop("method")].key, results.splits[record.pop("split")]
        if "inputs" in record:
            record["inputs"] = inputs[record["inputs"]]
        if "condition" in record:
            record["condition"] = plan.conditions[record["condition"]]
        truth = catalogue.subject_ids[split.test[:0] if "reason" in record else split.test]
        predicted, start = predictions[start : start + len(truth)], start + len(truth)
        if record.pop("scored", False):
            record["best_scores"], scores = np.split(scores, [len(split.probes)])
            if len(record["best_scores"]) < len(split.probes):
                raise ValueError("its scores do not match its trials")
        trials.append(Trial(key, split, predicted, int((predicted == truth).sum()), **record))
    in_range = ((predictions >= 0) & (predictions < len(catalogue.subjects))).all()
    if start != len(predictions) or not in_range:
        raise ValueError("its predictions do not match its trials")
    return trials
