"""Tables of features: each column gets its right role, or the user is asked."""

import gzip
import json
import zipfile

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from sklearn import datasets

import workbench as wb
from tests.data.fixtures import opened, question, reasons, write_images
from tests.faces import call, rows_of
from workbench.support.errors import InputError

IRIS, WINE, DIGITS = datasets.load_iris(), datasets.load_wine(), datasets.load_digits()
SPECIES = IRIS.target_names[IRIS.target].tolist()
HEADER = ["sepal length", "sepal width", "petal length", "petal width"]
IRIS_ROWS = [[*values, name] for values, name in zip(IRIS.data.tolist(), SPECIES, strict=True)]


def write_table(directory, rows, name="table.csv", delimiter=","):
    (directory / name).write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows))
    return directory / name


def get_roles(database):
    return {column.name: column.role for column in database.report.columns}


def assert_is_iris(database):
    np.testing.assert_array_equal(database.images, IRIS.data)
    assert database.labels.tolist() == SPECIES


def test_the_uci_layouts_of_iris_wine_breast_cancer_and_digits(tmp_path):
    assert_is_iris(opened(write_table(tmp_path, [*IRIS_ROWS, []], "iris.data")))
    wine = np.c_[WINE.target + 1, WINE.data]
    database = opened(write_table(tmp_path, ([f"{v:g}" for v in row] for row in wine), "wine.data"))
    np.testing.assert_allclose(database.images, WINE.data, rtol=1e-6)
    assert database.counts.tolist() == [59, 71, 48]
    cancer = datasets.load_breast_cancer()
    ids = np.random.default_rng(0).permutation(10**6)
    rows = ([ids[n], "MB"[cancer.target[n]], *row] for n, row in enumerate(cancer.data))
    np.testing.assert_array_equal(
        opened(write_table(tmp_path, rows, "wdbc.data")).images, cancer.data
    )
    digits = write_table(tmp_path, np.c_[DIGITS.data, DIGITS.target].astype(int), "optdigits.tra")
    database = opened(digits, shape="none")
    np.testing.assert_array_equal(database.images, DIGITS.data)
    assert database.labels.tolist() == list(map(str, DIGITS.target))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(
    delimiter=st.sampled_from(",;\t| "),
    label_heading=st.sampled_from(["Species", "class", "LABEL", "y", "flower"]),
    label_index=st.integers(0, 4),
    id_heading=st.sampled_from([None, "Id", "", "Unnamed: 0", "sample_id", "serial"]),
    title=st.sampled_from(["", "Iris measurements\n\n", "# exported 2026\n"]),
    is_shuffled=st.booleans(),
    has_decimal_commas=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_ordinary_variant_reads_as_the_clean_table(
    tmp_path,
    delimiter,
    label_heading,
    label_index,
    id_heading,
    title,
    is_shuffled,
    has_decimal_commas,
    encoding,
):
    order = np.random.default_rng(0).permutation(150) if is_shuffled else np.arange(150)
    lines = []
    for number, row in [
        (id_heading, [*HEADER, label_heading]),
        *enumerate(IRIS_ROWS[n] for n in order),
    ]:
        cells = [
            str(cell).replace(".", ",") if has_decimal_commas else str(cell) for cell in row[:4]
        ]
        cells.insert(label_index, row[4])
        cells = cells if id_heading is None else [str(number), *cells]
        lines.append(delimiter.join(f'"{c}"' if delimiter in c or not c else c for c in cells))
    (tmp_path / "iris.csv").write_text(title + "\r\n".join(lines), encoding)
    database = opened(tmp_path / "iris.csv")
    np.testing.assert_array_equal(database.images, IRIS.data[order])
    assert database.labels.tolist() == [SPECIES[n] for n in order]


def write_xlsx(path, rows):
    namespace = "http://schemas.openxmlformats.org"
    relation = f"{namespace}/officeDocument/2006/relationships"
    relations = '<Relationships><Relationship Id="r1" Type="{}/{}" Target="{}"/></Relationships>'
    cell_formats = {str: '<c t="inlineStr"><is><t>{}</t></is></c>', float: "<c><v>{}</v></c>"}
    body = "".join(
        f"<row>{''.join(cell_formats[type(c)].format(c) for c in row)}</row>" for row in rows
    )
    with zipfile.ZipFile(path, "w") as file:
        file.writestr(
            "_rels/.rels", relations.format(relation, "officeDocument", "xl/workbook.xml")
        )
        file.writestr(
            "xl/_rels/workbook.xml.rels",
            relations.format(relation, "worksheet", "worksheets/a.xml"),
        )
        sheet = '<sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets>'
        file.writestr("xl/workbook.xml", f'<workbook xmlns:r="{relation}">{sheet}</workbook>')
        file.writestr(
            "xl/worksheets/a.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
        )


def test_every_format_gives_the_same_table(tmp_path):
    content = write_table(tmp_path, [[*HEADER, "class"], *IRIS_ROWS]).read_bytes()
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(content))
    records = [{"vector": row[:4], "label": row[4]} for row in IRIS_ROWS]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    write_xlsx(tmp_path / "a.xlsx", [["Iris"], [*HEADER, "class"], *IRIS_ROWS])
    attributes = [f"@ATTRIBUTE '{name}' REAL" for name in HEADER] + ["@attribute class {a,b}"]
    body = [f"{','.join(map(str, row[:4]))},'{row[4]}'" for row in IRIS_ROWS]
    (tmp_path / "a.arff").write_text("\n".join(["% a, b", *attributes, "@DATA", *body, "%"]))
    for name in ("a.csv.gz", "a.jsonl", "a.parquet", "a.xlsx", "a.arff"):
        database = opened(tmp_path / name)
        assert_is_iris(database)
        assert database.name == "a"
    datasets.dump_svmlight_file(
        IRIS.data, IRIS.target - 1, str(tmp_path / "iris"), zero_based=False
    )
    database = opened(tmp_path / "iris")
    np.testing.assert_allclose(database.images, IRIS.data)
    assert database.subjects == ("-1", "0", "1")


def test_columns_that_give_the_class_away_are_ignored_and_named(tmp_path):
    header = ["serial", *HEADER, "label_encoded", "note", "set", "species"]
    rows = [
        [1000 + 3 * n, *row[:4], 7 * IRIS.target[n], f"n{n}", ("train", "test")[n % 2], row[4]]
        for n, row in enumerate(IRIS_ROWS)
    ]
    database = opened(path := write_table(tmp_path, [header, *rows]))
    assert_is_iris(database)
    assert [get_roles(database)[name] for name in header[-4:]] == [
        "ignored",
        "ignored",
        "split",
        "label",
    ]
    assert "ignored: serial, label_encoded, note" in database.report.understood[0]
    assert database.given_training.tolist() == [True, False] * 75
    changed = opened(path, keep_columns="serial", ignore_columns="Sepal Length,3-4")
    np.testing.assert_array_equal(changed.images, [[row[0], row[4]] for row in rows])


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (["subject", *HEADER, "label"], ("subject", "label")),
        (["site", *HEADER, "flower"], ("flower", "site")),
        (["id", *HEADER, "flower"], ("id", "flower")),
        (["y", "x", *HEADER[1:], "flower"], ("y", "flower")),
        (None, ("column 6", "column 1")),
    ],
)
def test_two_candidates_for_the_label_are_asked_about(tmp_path, header, expected):
    rows = [[n % 5, *row] for n, row in enumerate(IRIS_ROWS)]
    path = write_table(tmp_path, [header, *rows] if header else rows)
    assert question(path).choices == expected
    assert_is_iris(opened(path, labels_variable="6", ignore_columns="1"))


def test_a_headed_table_with_no_heading_for_its_labels_is_asked_about(tmp_path):
    rows = [[*HEADER, "quality"], *np.c_[IRIS.data, IRIS.target]]
    assert question(path := write_table(tmp_path, rows)).choices == ("quality",)
    assert opened(path, labels_variable="QUALITY").subjects == ("0", "1", "2")


def test_no_row_disappears_unreported(tmp_path):
    rows = [list(row) for row in IRIS_ROWS]
    rows[0][1], rows[60][0], rows[70][4], rows[80] = "?", "NaN", "", rows[80][:2]
    for row, name in zip(rows[100:], ["Null", "None", "NA", "average", "Nan"] * 10, strict=True):
        row[4] = name
    header = [*HEADER, "class"]
    database = opened(
        write_table(tmp_path, [["Title"], header, *rows, header, [1, 2, 3, 4, "Total"]])
    )
    assert database.counts.tolist() == [49, 47, 10, 10, 10, 10, 10]
    assert reasons(database.report.skipped) == {
        "table.csv, line 1": "a title or a note above the table",
        "table.csv, line 3": "it has no value for 'sepal width'",
        "table.csv, line 63": "it has no value for 'sepal length'",
        "table.csv, line 73": "it has no label",
        "table.csv, line 83": "it has no label",
        "table.csv, line 153": "the header again",
        "table.csv, line 154": "it is a summary row, marked 'Total'",
    }


@pytest.mark.parametrize("cell", ['"1,234"', "5 cm", '"1.234,5"'])
def test_a_doubtful_number_is_refused_with_its_line(tmp_path, cell):
    rows = [*IRIS_ROWS[:9], [cell, *IRIS_ROWS[9][1:]], *IRIS_ROWS[10:]]
    with pytest.raises(InputError, match=f"line 10: '{cell.strip('"')}' in 'column 1'"):
        opened(write_table(tmp_path, rows))


def test_no_row_is_taken_for_a_title_or_a_header_by_its_values(tmp_path):
    rows = [[*row[:4], row[4].replace("virginica", "shirt/top")] for row in IRIS_ROWS]
    assert opened(write_table(tmp_path, rows)).counts.tolist() == [50] * 3
    counting = [[1, 2, 3, 40, "a"], *([n, n * n, 9, 7 * n, "ab"[n % 2]] for n in range(1, 4))]
    assert len(opened(write_table(tmp_path, counting))) == 4
    counting[0][3] = 4
    assert len(opened(write_table(tmp_path, counting))) == 4


def test_headings_hold_for_rare_classes_and_not_for_measurements(tmp_path):
    rows = [[*row, n if n < 75 else 75] for n, row in enumerate(IRIS_ROWS)]
    header = ["refractive index", "NO", "c", "d", "flower", "label"]
    database = opened(write_table(tmp_path, [header, *rows]))
    np.testing.assert_array_equal(database.images, IRIS.data)
    assert len(database.subjects) == 76


def test_an_unclosed_quote_swallows_no_rows(tmp_path):
    rows = [*IRIS_ROWS[:9], [*IRIS_ROWS[9][:4], '"setosa'], *IRIS_ROWS[10:]]
    with pytest.raises(InputError, match="quote in line 10"):
        opened(write_table(tmp_path, rows))


def test_a_feature_that_may_give_the_class_away_is_pointed_out(tmp_path):
    rows = [[20 + n, 9 * IRIS.target[n], *row] for n, row in enumerate(IRIS_ROWS)]
    database = opened(write_table(tmp_path, [["time", "dose", *HEADER, "class"], *rows]))
    text = " ".join(database.report.understood)
    assert "Check time: it only rises" in text and "Check dose: it has one value" in text


def test_labels_differ_neither_by_the_form_of_an_accent_nor_silently_by_a_full_stop(tmp_path):
    names = ["Zoë", "Zoe\u0308", "Ada", "Ada"]
    rows = [[*row[:4], names[n % 4]] for n, row in enumerate(IRIS_ROWS)]
    assert opened(write_table(tmp_path, rows)).subjects == ("Zoë", "Ada")
    rows[2][4] = "Ada."
    assert question(write_table(tmp_path, rows)).option == "spellings"


def test_labels_from_a_second_file_or_a_matrixs_column(tmp_path):
    features = write_table(tmp_path, IRIS.data, "measured.txt", " ")
    assert "--labels-variable" in str(question(features))
    kinds = write_table(tmp_path, [["id", "kind"], *enumerate(SPECIES)], "kinds.csv")
    assert_is_iris(opened(features, labels_file=str(kinds)))
    kinds.rename(tmp_path / "measured_labels.csv")
    assert_is_iris(opened(features))
    savemat(tmp_path / "iris.mat", {"data": np.c_[np.arange(150), IRIS.data, IRIS.target]})
    database = opened(tmp_path / "iris.mat", labels_variable="6", ignore_columns="1")
    np.testing.assert_array_equal(database.images, IRIS.data)
    assert database.subject_ids.tolist() == IRIS.target.tolist()


def test_features_beside_paths_are_asked_about_only_if_the_files_exist(tmp_path):
    names, values = [f"{n}.png" for n in range(12)], np.random.default_rng(0).normal(size=(12, 20))
    path = write_table(tmp_path, ([name, *values[n], "ab"[n % 2]] for n, name in enumerate(names)))
    np.testing.assert_array_equal(opened(path).images, values)
    write_images(tmp_path, names)
    as_features, as_list = (rival.answer for rival in question(path).rivals)
    np.testing.assert_array_equal(opened(path, **as_features).images, values)
    assert opened(path, **as_list, labels_variable="22").shape == (12, 10)


def test_a_table_gets_its_own_terms_and_methods_that_are_defined(tmp_path, capsys):
    rows = [[*row[:4], row[4].replace("setosa", "face")] for row in IRIS_ROWS]
    path = write_table(tmp_path, [[*HEADER[:3], "image width", "class"], *rows], "my images.csv")
    out = tmp_path / "out"
    found = rows_of(capsys, "run", path, "-k", 9, "--repeats", 2, "--out", out, "--chart", "rates")
    assert [row["method"] for row in found if row["mean"] > 60] == [
        "fisherface",
        "dlda",
        "rlda",
        "kfda",
    ]
    assert wb.compare(path, k=9, repeats=2).rows == found
    protocol = (out / "protocol.txt").read_text()
    assert "my images: 150 samples of 4 features, of 3 classes" in protocol
    assert "image width); label: class." in protocol
    for name in ("protocol.txt", "captions.txt", "table.md", "table.tex", "rates.svg"):
        text = (
            (out / name)
            .read_text()
            .lower()
            .replace("subjects: ", "")
            .replace("my images", "")
            .replace("image width", "")
        )
        assert not any(word in text for word in ("subject", " image", "recognition rate")), name
    assert "Accuracy (%)" in (out / "rates.svg").read_text()
    columns = json.loads(call(capsys, "info", path, "--json")[1])["columns"]
    assert columns[-1] == {"number": 5, "name": "class", "role": "label"}


def test_a_second_numeric_label_column_is_not_a_feature(tmp_path):
    rows = [[*row, index % 2] for index, row in enumerate(IRIS_ROWS)]
    table = write_table(tmp_path, [[*HEADER, "species", "target"], *rows])
    assert_is_iris(opened(table, labels_variable="species"))


@pytest.mark.parametrize(("heading", "test_flag"), [("is_test", 1), ("is_train", 0)])
def test_a_flag_column_gives_the_split_that_its_heading_names(tmp_path, heading, test_flag):
    is_test = np.arange(len(IRIS_ROWS)) % 5 == 0
    flags = np.where(is_test, test_flag, 1 - test_flag)
    rows = [[*row, flag] for row, flag in zip(IRIS_ROWS, flags, strict=True)]
    database = opened(write_table(tmp_path, [[*HEADER, "species", heading], *rows]))
    assert_is_iris(database)
    np.testing.assert_array_equal(database.given_training, ~is_test)
