"""The paths in a saved experiment, which are stored relative to the file's own directory."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.experiment.storage.records import Record
from workbench.experiment.study.study_file import with_paths
from workbench.images.features.files import EMBEDDINGS, NETWORK, feature_file


def _map_typed_value(value: str, convert: Callable[[str], str]) -> str:
    """Convert a file of features. One that was typed from the working directory stays as typed."""
    is_anchored = Path(value).is_absolute() or value.startswith(("./", "../", "~/"))
    is_file = value.lower().endswith((NETWORK, EMBEDDINGS))
    return convert(value) if is_anchored and is_file else value


def map_method_text(text: str, convert: Callable[[str], str]) -> str:
    """Return a method's `text`, with `convert` applied to the path of its features."""
    return with_paths({"methods": text}, partial(_map_typed_value, convert=convert))["methods"][0]


def map_paths(record: Record, convert: Callable[[str], str]) -> Record:
    """Return the `record` of one database, with `convert` applied to each path in it."""
    convert_typed = partial(_map_typed_value, convert=convert)
    convert_method_text = partial(map_method_text, convert=convert)

    def convert_method(method: Record) -> Record:
        converted = method | {"text": convert_method_text(method["text"])}
        if method.get("plugin"):
            converted["plugin"] = convert(method["plugin"])
        if file := feature_file(method.get("settings", {}).get("features")):
            features = f"{convert(str(file.path))}#{file.digest}"
            converted["settings"] = method["settings"] | {"features": features}
        if "at" in method:
            converted["at"] = [value and convert_typed(value) for value in method["at"]]
        return converted

    recipe = record["recipe"]
    if recipe:
        recipe = recipe | {"sources": [with_paths(each, convert) for each in recipe["sources"]]}
    return record | {
        "recipe": recipe,
        "protocol": with_paths(record["protocol"], convert),
        "corruption": with_paths(record["corruption"], convert),
        "testing": {name: convert_method_text(text) for name, text in record["testing"].items()},
        "methods": list(map(convert_method, record["methods"])),
        "swept": [list(map(convert_method, variants)) for variants in record["swept"]],
        "sweeps": [
            sweep | {"values": list(map(convert_typed, sweep["values"]))}
            for sweep in record["sweeps"]
        ],
    }
