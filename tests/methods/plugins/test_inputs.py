"""A plug-in's trials are reused only while every file that it read is unchanged."""

import json
import py_compile
import shutil
from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from tests.faces import call, rows_of
from tests.networks import write_network
from workbench.analysis.training_rates import training_rates
from workbench.methods.plugins.process import retire_hosts
from workbench.support.errors import RefitMismatchError

PLUGIN = """
import functools, os, subprocess, sys, tempfile
from pathlib import Path

HERE = Path(__file__).parent
{preamble}

class Stepped:
    def fit(self, X, y):
        with open(HERE / "fits.log", "a") as log:
            log.write(".")
        self.step = int({expression})

    def transform(self, X):
        return X[:, :: self.step]
"""
READERS = {
    "in fit": ("", "(HERE / 'step.txt').read_text()"),
    "at import": ("STEP = (HERE / 'step.txt').read_text()", "STEP"),
    "once": ("read = functools.cache((HERE / 'step.txt').read_text)", "read()"),
    "from the working directory": ("", "Path('step.txt').read_text()"),
    "as a module in fit": ("", "__import__('step').STEP"),
    "as a module elsewhere": ("sys.path.append(str(HERE / 'lib'))", "__import__('far').STEP"),
    "by listing": ("", "max(os.listdir(HERE / 'steps'), key=int)"),
}
UNSEEN_READER = (
    "@functools.cache\ndef read():\n"
    "    code = f'print(open({str(HERE / \"step.txt\")!r}).read())'\n"
    "    return subprocess.check_output([sys.executable, '-c', code])",
    "read()",
)
DATABASE = ("sample", "--subjects", "s[1-8]", "--resize", "23x28", "-k", 2, "--repeats", 3)


def write_step(directory, step):
    (directory / "steps" / str(step)).mkdir(parents=True)
    (directory / "lib").mkdir(exist_ok=True)
    (directory / "step.txt").write_text(str(step))
    for module in ("step.py", "lib/far.py"):
        (directory / module).write_text(f"STEP = {step}")


def write_plugin(directory, preamble, expression):
    write_step(directory, 1)
    (directory / "mine.py").write_text(PLUGIN.format(preamble=preamble, expression=expression))
    return directory / "mine.py"


def count_fits(directory):
    return len((directory / "fits.log").read_text())


def compute_rate(database, step):
    columns = wb.from_arrays(database.matrix[:, ::step], database.labels)
    return wb.compare(columns, "pixels", 2, repeats=3).rows[0]["mean"]


@pytest.mark.parametrize("reader", READERS)
def test_an_edit_is_noticed_and_nothing_else_is_refitted(small, tmp_path, monkeypatch, reader):
    def compare(reuse):
        return wb.compare(small, "Stepped", 2, repeats=3, plugins=plugin, reuse=reuse)

    monkeypatch.chdir(tmp_path)
    plugin = write_plugin(tmp_path, *READERS[reader])
    wb.save(compare(None), "first.wbx")
    (tmp_path / "unrelated.txt").write_text("not read")
    second = compare(wb.reopen("first.wbx"))
    assert (count_fits(tmp_path), second.rows[0]["mean"]) == (3, compute_rate(small, 1))
    cmc_before = wb.scores(second)["Stepped"].cmc[0]
    write_step(tmp_path, 150)
    third = compare(second)
    assert third.rows[0]["mean"] == compute_rate(small, 150) != compute_rate(small, 1)
    assert wb.scores(third)["Stepped"].cmc[0] == pytest.approx(third.rows[0]["mean"]) != cmc_before


def test_a_copy_of_the_plugin_with_other_data_gets_its_own_rate(small, tmp_path):
    plugin = write_plugin(tmp_path / "first", *READERS["in fit"])
    first = wb.compare(small, "Stepped", 2, repeats=3, plugins=plugin)
    write_step(copy := shutil.copytree(plugin.parent, tmp_path / "second"), 150)
    second = wb.compare(small, "Stepped", 2, repeats=3, plugins=copy / "mine.py", reuse=first)
    assert second.rows[0]["mean"] == compute_rate(small, 150)


def test_scratch_files_are_no_inputs(small, tmp_path):
    preamble = (
        "def read():\n    with tempfile.TemporaryDirectory() as directory:\n"
        "        Path(directory, 'scratch').write_text('1')\n"
        "        return Path(directory, 'scratch').read_text()"
    )
    plugin = write_plugin(tmp_path, preamble, "read()")
    assert wb.compare(small, "Stepped", 2, repeats=3, plugins=plugin).inputs == set()


def test_a_file_that_the_plugin_writes_itself_is_no_input(small, tmp_path):
    preamble = "OWN = HERE / f'own-{os.getpid()}'"
    plugin = write_plugin(tmp_path, preamble, "OWN.write_text('1') and OWN.read_text()")
    assert wb.compare(small, "Stepped", 2, repeats=3, plugins=plugin).inputs == set()


def test_a_module_with_cached_bytecode_is_known_by_its_source(small, tmp_path):
    plugin = write_plugin(tmp_path, *READERS["as a module in fit"])
    py_compile.compile(tmp_path / "step.py")
    inputs = wb.compare(small, "Stepped", 2, repeats=1, plugins=plugin).inputs
    assert [name for name, _ in inputs] == ["<plugin>/step.py"]


def test_a_file_that_a_setting_names_is_an_input_even_if_python_never_opens_it(small, tmp_path):
    plugin = write_plugin(tmp_path, "", "1")
    constructor = "    def __init__(self, weights=''): pass\n    def fit"
    plugin.write_text(plugin.read_text().replace("    def fit", constructor))
    method = f"Stepped:weights={tmp_path / 'step.txt'}"
    inputs = wb.compare(small, method, 2, repeats=1, plugins=plugin).inputs
    assert [name for name, _ in inputs] == ["<plugin>/step.txt"]


def test_an_edit_during_a_run_gives_no_mixed_mean(small, tmp_path):
    def edit_after_two_trials(activity, done, total):
        if activity.startswith("Fitting") and done >= 2:
            (tmp_path / "step.new").write_text("150")
            (tmp_path / "step.new").replace(tmp_path / "step.txt")

    plugin = write_plugin(tmp_path, "import time", "time.sleep(0.05) or " + READERS["in fit"][1])
    mixed = wb.compare(small, "Stepped", 2, plugins=plugin, progress=edit_after_two_trials)
    assert mixed.rows[0]["mean"] is None and "step.txt changed during" in mixed.rows[0]["reason"]
    assert wb.resume(mixed).rows == wb.compare(small, "Stepped", 2, plugins=plugin).rows


def test_a_repeated_export_follows_the_edit_and_needs_overwrite(small, tmp_path, capsys):
    plugin = write_plugin(tmp_path, *READERS["in fit"])
    command = ("run", *DATABASE, "--plugin", plugin, "-m", "Stepped", "--out", tmp_path / "out")
    rows_of(capsys, *command, "--chart", "rates")
    write_step(tmp_path, 150)
    status, _, error = call(capsys, *command, "--chart", "rates")
    assert status == 1 and "--overwrite" in error
    (row,) = rows_of(capsys, *command, "--chart", "rates", "--overwrite")
    assert row["mean"] == compute_rate(small, 150)
    assert f"{row['mean']:.2f}" in (tmp_path / "out/table.md").read_text()


def test_a_refit_that_disagrees_stops_the_export_and_recompute_mends_it(small, tmp_path, capsys):
    plugin, out = write_plugin(tmp_path, *UNSEEN_READER), tmp_path / "out"
    command = ("run", *DATABASE, "--plugin", plugin, "-m", "Stepped", "--out", out, "--overwrite")
    rows_of(capsys, *command, "--chart", "rates")
    before = (out / "table.md").read_text()
    write_step(tmp_path, 150)
    retire_hosts()  # As in a new process.
    status, _, error = call(capsys, *command, "--chart", "cmc")
    assert status == 1 and "no longer gives its stored predictions" in error
    assert (out / "table.md").read_text() == before and not (out / "cmc.pdf").exists()
    saved = wb.reopen(out / "experiment.wbx", "sample", plugin)
    for analyse in (wb.scores, wb.study_split, training_rates):
        with pytest.raises(RefitMismatchError):
            analyse(saved)
    (row,) = rows_of(capsys, *command, "--chart", "rates", "--recompute")
    assert row["mean"] == compute_rate(small, 150)


def test_a_tie_that_rounding_decides_is_no_disagreement(small):
    images = small.images.copy()
    images[10:20] = images[:10]  # Every probe of these two subjects is equally near to both.
    database = wb.from_arrays(images, small.labels)
    results = wb.compare(database, "pixels", 3, split="first")
    (trial,) = results.trials.values()
    swapped = np.where(trial.predicted == 0, 1, trial.predicted)
    assert wb.scores(results.with_trials([replace(trial, predicted=swapped)])).defined
    wrong = np.where(trial.predicted == 0, 5, trial.predicted)
    with pytest.raises(RefitMismatchError):
        wb.study_split(results.with_trials([replace(trial, predicted=wrong)]))


@pytest.mark.parametrize("edit", ["code", "data"])
def test_resume_keeps_the_trials_that_it_replaces(small, tmp_path, capsys, edit):
    plugin, file = write_plugin(tmp_path, *READERS["in fit"]), tmp_path / "saved.wbx"
    wb.save(first := wb.compare(small, "Stepped", 2, repeats=3, plugins=plugin), file)
    assert rows_of(capsys, "resume", file, "--plugin", plugin) == json.loads(json.dumps(first.rows))
    assert not list(tmp_path.glob("saved-before-*"))
    if edit == "code":
        plugin.write_text(PLUGIN.format(preamble="", expression=150))
    else:
        write_step(tmp_path, 150)
    (row,) = rows_of(capsys, "resume", file, "--plugin", plugin)
    (backup,) = tmp_path.glob("saved-before-*.wbx")
    assert row["mean"] == wb.reopen(file).rows[0]["mean"] == compute_rate(small, 150)
    assert wb.reopen(backup).rows == first.rows


def test_a_networks_weights_under_any_name_are_part_of_its_key(small, tmp_path):
    def compare(reuse=None):
        return wb.compare(small, f"pixels:features={tmp_path}/net.onnx", 2, repeats=3, reuse=reuse)

    external = {"save_as_external_data": True, "location": "weights.bin"}
    (tmp_path / "other").mkdir()
    write_network(tmp_path / "net.onnx", **external)
    write_network(tmp_path / "other/net.onnx", seed=1, **external)
    first = compare()
    shutil.copy(tmp_path / "other/weights.bin", tmp_path)
    assert compare(reuse=first).rows == compare().rows != first.rows


def test_a_method_that_crashes_in_every_trial_sets_the_exit_code(tmp_path, capsys):
    plugin = write_plugin(tmp_path, "", "1 / 0")
    status, out, error = call(capsys, "run", *DATABASE, "--plugin", plugin)
    assert status == 1 and "Every trial of Stepped failed" in error and "NLDA" in out
