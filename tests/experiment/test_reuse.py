"""Whatever can change a trial is part of its key: reuse never differs from a fresh run."""

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from scipy.io import savemat

import workbench as wb
from workbench.data import STEP_OPTIONS, Selection
from workbench.experiment.protocols import protocol_options
from workbench.methods import METHODS
from workbench.support.options import options_of

NAMES = [f"row {row}" for row in range(1, 37)]
LOADING = {
    "per_subject": [3, 6],
    "images_variable": ["fea", "other"],
    "labels_variable": ["gnd", "thirds"],
    "shape": ["12x14", "14x12", "none"],
    "orientation": ["as-stored", "transpose", "flip"],
    "eyes": ["eyes.csv"],
    "subjects": [["[1-4]", "s[1-4]"]],
    "include": [NAMES[:30]],
    "exclude": [["row 1"], ["row 2"]],
    "min_images": [6],
    "crop": ["10x10+0+0", "10x10+1+1", "5x12+0+0"],
    "resize": ["8x10", "10x8"],
    "resize_filter": ["box", "bicubic"],
    "working_size": [0, 7],
    "read_as": ["0.1"],
    "equalize": [True],
    "unit_length": [True],
}
SPLITTING = {
    "split": ["first", "kfold"],
    "k": ["2", "2,4"],
    "repeats": [1, 2],
    "seed": [1, 2],
    "folds": [2, 3],
    "train": [NAMES[::2], NAMES[1::2]],
    "test": [NAMES[1::6]],
    "splits": ["splits"],
    "strangers": [1, 2],
    "generic": [2],
    "same_subjects": [True],
    "score_duplicates": [True],
}
NOT_FOR_THIS_FILE = {
    "subject_rule",
    "image_folder",
    "spellings",
    "same_name",
    "subject_axis",
    "tiles",
    "proportions",
    "find_faces",
    "face_margin",
    "face_box",
    "labels_file",
    "ignore_columns",
    "keep_columns",
    "augmented",
}
"""These only change how files become images and subjects, which the fingerprint covers."""


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reuse")
    rows = sample.images[np.arange(60) // 6 * 10 + np.arange(60) % 6, ::8, ::8].reshape(60, -1)
    rows[1] = rows[0]
    labels = {"gnd": np.arange(36) // 6 + 1, "thirds": np.arange(36) // 12 + 1}
    savemat(folder / "faces.mat", {"fea": rows[:36], "other": rows[24:], **labels})
    (folder / "eyes.csv").write_text("".join(f"{name},3,6,8,6\n" for name in NAMES))
    (folder / "splits/3Train").mkdir(parents=True)
    halves = {"trainIdx": np.arange(1, 37, 2), "testIdx": np.arange(2, 37, 2)}
    savemat(folder / "splits/3Train/1.mat", halves)
    return folder


def run(folder, values, method, reuse=None):
    usual = {"images_variable": "fea", "shape": "12x14", "orientation": "as-stored"}
    values = usual | ({} if "per_subject" in values else {"labels_variable": "gnd"}) | values
    values |= {name: folder / values[name] for name in ("eyes", "splits") if name in values}
    if values.keys().isdisjoint({"split", "folds", "train", "test", "splits"}):
        values = {"k": "2", "repeats": 2} | values
    database = wb.load(folder / "faces.mat", **{n: v for n, v in values.items() if n in LOADING})
    methods = ["nlda:features=gradients", "pixels:mirror=true", method]
    return wb.compare(
        database, methods, reuse=reuse, **{n: v for n, v in values.items() if n in SPLITTING}
    )


def answers(results):
    return {
        place: (t.predicted.tolist(), t.correct, t.dimensions)
        for place, t in results.trials.items()
    }


def test_every_option_is_tried_here():
    loading = (*options_of(wb.Source), *options_of(Selection), *STEP_OPTIONS)
    assert {option.name for option in loading} == LOADING.keys() | NOT_FOR_THIS_FILE
    assert {option.name for option in protocol_options()} == SPLITTING.keys()


@pytest.mark.parametrize("name", LOADING | SPLITTING)
@settings(max_examples=6)
@given(st.data())
def test_after_a_change_of_any_option_reuse_equals_a_fresh_run(folder, name, data):
    every = LOADING | SPLITTING
    others = data.draw(st.lists(st.sampled_from(list(every)), max_size=2))
    before = {each: data.draw(st.sampled_from(every[each])) for each in others}
    before |= {"train": NAMES[::2]} if name == "test" else {}
    before |= {"resize": "8x10"} if name == "resize_filter" else {}
    after = before | {name: data.draw(st.sampled_from(every[name]))}
    try:
        earlier, fresh = (run(folder, values, "dlda") for values in (before, after))
    except wb.WorkbenchError:  # these options do not go together
        reject()
    assert answers(run(folder, after, "dlda", reuse=earlier)) == answers(fresh)


def test_correcting_the_shape_reuses_nothing(folder):
    wrong = run(folder, {"shape": "14x12"}, "dlda")
    assert (
        answers(run(folder, {}, "dlda", reuse=wrong))
        == answers(run(folder, {}, "dlda"))
        != answers(wrong)
    )


@pytest.mark.parametrize("name", METHODS)
def test_every_setting_of_a_method_is_in_its_key(name):
    if "features" in (method := METHODS[name]()).values():  # so that no setting is idle
        method = method.with_values(features="net.onnx#0123456789abcdef")
    settings = method.values().keys() - method.idle
    keys = {method.key, *(method.with_values(**{each: "other"}).key for each in settings)}
    assert len(keys) == len(settings) + 1
