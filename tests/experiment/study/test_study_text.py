"""Saving over a study file changes what has changed, and keeps every comment."""

import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import workbench as wb
from workbench.experiment.study.document import document_of, study_from
from workbench.experiment.study.study_file import read_study
from workbench.experiment.study.study_text import save_study_file

COMMENTED = """\
# Experiments for chapter 3
methods = [
    "nlda",  # ours
    # "svm" is too slow
    "dlda",  # asked for by reviewer 2
]
K = "2,4"  # as in the paper
repeats = 5  # raise before submitting

[names]  # for the tables
nlda = "Ours #1"  # short

# The small one
[[database]]  # first
path = "sample"  # ORL
resize = "23x28"

[[database]]  # second
path = "sample"
name = "Tiny"  # for debugging
resize = "9x11"
# The end
"""


def test_an_unchanged_study_leaves_its_file_as_it_was(tmp_path):
    (file := tmp_path / "study.toml").write_text(COMMENTED)
    save_study_file(read_study(file), file)
    assert file.read_text() == COMMENTED


def test_a_changed_value_keeps_its_line_and_its_comment(tmp_path):
    (file := tmp_path / "study.toml").write_text(COMMENTED)
    save_study_file(read_study(file, {"repeats": 50}), file)
    assert file.read_text() == COMMENTED.replace("repeats = 5 ", "repeats = 50 ")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(
    st.lists(st.sampled_from(["nlda", "dlda", "crc", "svm"]), min_size=1, unique=True),
    st.lists(
        st.fixed_dictionaries(
            {"path": st.just("sample")},
            optional={
                "k": st.sampled_from(["2,4", "3"]),
                "seed": st.just(3),
                "corrupt": st.just(("block=0.2",)),
                "with": st.just([{"path": "sample", "orientation": "mirror"}]),
            },
        ),
        min_size=1,
        max_size=3,
    ),
    st.booleans(),
)
def test_any_other_study_is_saved_whole_with_every_comment(tmp_path, methods, databases, is_named):
    study = study_from({"methods": methods, "database": databases})
    names = {study.plan.entries[0].label: "Mine"} if is_named else {}
    study = replace(study, style=wb.FigureStyle(names=names, title="x" * is_named))
    (file := tmp_path / "study.toml").write_text(COMMENTED)
    save_study_file(study, file)
    assert document_of(read_study(file)) == document_of(study)
    comments = re.findall("# .*", COMMENTED)
    assert [comment for comment in comments if comment not in file.read_text()] == []


def test_deep_nesting_is_refused_with_a_message(tmp_path):
    (file := tmp_path / "study.toml").write_text("methods = " + "[" * 100_000)
    with pytest.raises(wb.InputError, match="nested"):
        read_study(file)
