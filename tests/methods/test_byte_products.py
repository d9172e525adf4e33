"""Products of int8 rows are the exact integers, with NumKong and without it."""

import numpy as np
import pytest

import workbench as wb
from workbench.methods.algebra import byte_products


@pytest.mark.parametrize("has_numkong", [byte_products.HAS_NUMKONG, False])
@pytest.mark.parametrize("column_count", [1, 72, 1024, 1025, 4096])
def test_products_equal_those_of_64_bit_integers(monkeypatch, has_numkong, column_count):
    monkeypatch.setattr(byte_products, "HAS_NUMKONG", has_numkong)
    rows = np.random.default_rng(0).integers(-128, 128, (9, column_count), np.int8)
    rows[:2] = -128  # The largest sums, which are odd after the next line.
    rows[:2, 0] = 1 if column_count > 1025 else -127
    expected = rows.astype(np.int64) @ rows.T.astype(np.int64)
    np.testing.assert_array_equal(byte_products.compute_byte_gram(rows), expected)
    products = byte_products.multiply_packed(rows[:4], byte_products.pack_rows(rows))
    np.testing.assert_array_equal(products, expected[:4])


def test_methods_predict_the_same_without_numkong(small, monkeypatch):
    def predict():
        results = wb.compare(small, ["nlda", "robust-lda"], k=2, repeats=1, corrupt="block=0.5")
        return [trial.predicted.tolist() for trial in results.trials.values()]

    expected = predict()
    monkeypatch.setattr(byte_products, "HAS_NUMKONG", False)
    assert predict() == expected
