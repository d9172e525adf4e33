import codecs

import pytest

import workbench as wb
from tests.faces import STUDY, call, rows_of
from workbench.experiment.presets import PRESETS
from workbench.experiment.study.document import document_of
from workbench.experiment.study.study_file import read_study
from workbench.experiment.study.study_text import format_study

PLAIN = STUDY.replace('"MyMethod", ', "").replace('plugins = ["mine.py"]\nours = "MyMethod"\n', "")


def read(file, text, encoding="utf-8"):
    file.write_bytes(text.encode(encoding))
    return read_study(file)


def test_keys_at_the_top_hold_wherever_they_have_a_meaning(file):
    first, second = read(file, PLAIN).parts
    assert first.plan.protocol.changed() == {"k": "2,4", "repeats": 2}
    assert second.plan.protocol.changed() == {"folds": 2, "repeats": 2}
    assert (first.name, second.name) == ("first", "AT&T 50%")
    assert (len(first.plan.conditions), second.plan.conditions) == (2, ())
    assert second.recipe.sources[0].path == str(file.parent / "second")


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("", "", "utf-16"),
        ("methods", "# Études de José, à répéter\nmethods", "cp1252"),
        ("[[database]]\npath", "[[Database]]\n\n  Path", "utf-8"),
        ('"2,4"', "[2, 4]", "utf-8"),
        ("repeats = 2", 'REPEATS = "2"', "utf-8"),
        ('"9x11"', "[9, 11]", "utf-8"),
        ('["block=0.3,0.6"]', '"block=0.3,0.6"', "utf-8"),
        ('"second"', "'.\\second\\'", "utf-8"),
    ],
)
def test_a_file_as_people_type_it_means_the_same(file, old, new, encoding):
    clean = document_of(read(file, PLAIN))
    assert document_of(read(file, PLAIN.replace(old, new), encoding)) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("repeats", "repeets", "no key 'repeets'. Did you mean repeats?"),
        ("resize", "rezise", "Database 2: There is no key 'rezise'. Did you mean resize?"),
        ("methods", "method", "Did you mean methods?"),
        ('"second"', '"third"', "There is no file or folder"),
        ('"mine.py"', '"yours.py"', "yours.py"),
        ('"second"', '"C:\\new"', "single quotes"),
        ('"second"', '"C:\\Users"', "single quotes"),
        ('"2,4"', "“2,4”", "straight quotes"),
        ("folds = 2", 'ours = "nlda"', "Put it above the first database"),
        ("repeats = 2", 'path = "first"', "under a [[database]] line"),
        ("repeats = 2", "repeats = true", "repeats cannot be True"),
        ("repeats = 2", "repeats = [1, 2]", "one value"),
        ("repeats = 2", "test = 'x'", "k has no meaning with the split of any database"),
        ("folds = 2", "folds = 2\nk = 3", "Database 2: -k has no meaning"),
        ('path = "second"', "", "Database 2: It has no path"),
        ('"nlda"', '"ndla"', "Did you mean nlda?"),
        ("ridge=", "rigde=", "Database 1: None of these methods has a setting 'rigde'"),
    ],
)
def test_a_mistake_is_named_before_any_database_is_opened(file, capsys, old, new, message):
    file.write_text(STUDY.replace(old, new), "utf-8")
    status, out, err = call(capsys, "run", file, "--out", file.parent / "out")
    assert (status > 0, out, len(err.splitlines())) == (True, "", 1)
    assert message in err and "study.toml" in err
    assert not (file.parent / "out").exists()


def test_a_written_study_reads_back_the_same_after_its_folder_has_moved(file):
    names = """[names]\nnlda = 'A "B"'\n[latex_names]\nrlda = '$\\ell$'"""
    more = f'preset = "slide"\n{names}\n[[database]]'
    mixed = 'folds = 2\nwith = [{path = "first", orientation = "mirror"}, "sample"]'
    study = read(file, STUDY.replace("[[database]]", more, 1).replace("folds = 2", mixed))
    text = format_study(study, file.parent)
    assert str(file.parent) not in text
    moved = file.parent.rename(file.parent.with_name("moved")) / file.name
    again = read(moved, text)
    assert format_study(again, moved.parent) == text
    assert again.style == study.style
    assert (again.style.width, again.style.latex_names) == (254, {"Regularised LDA": "$\\ell$"})
    assert [part.plan.tests_of for part in again.parts] == [p.plan.tests_of for p in study.parts]


def test_flags_hold_over_the_file(file, capsys):
    file.write_bytes(codecs.BOM_UTF8 + b'repeats = 9\n[[database]]\npath = "first"\nk = 2')
    rows = rows_of(capsys, "run", file, "-k", 3, "--repeats", 2, "-m", "pixels")
    assert rows == wb.compare(file.parent / "first", "pixels", 3, repeats=2).rows


@pytest.mark.parametrize("name", PRESETS)
def test_every_bundled_study_is_valid(name):
    preset = PRESETS[name]
    (part,) = preset.build({each: wb.Source(each) for each in preset.sources}).parts
    assert [source.path for source in part.recipe.sources] == list(preset.sources)
    assert part.plan.preset == (name if preset.published else None)


def test_the_yale_b_examples_train_and_test_on_the_published_images(real_data):
    for name, sizes in (("wright", (719, 455)), ("one-image", (38, 2376))):
        (part,) = PRESETS[name].build({"yale_b": wb.Source(str(real_data / "yale-b"))}).parts
        (split,) = part.plan.protocol.make_splits(wb.load(real_data / "yale-b", resize="8x8"))
        assert (split.train_count, len(split.test) + len(split.unscored)) == sizes
