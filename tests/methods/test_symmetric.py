"""The calls to LAPACK, against matrices whose eigenvectors are known."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.methods.algebra import lapack, symmetric
from workbench.methods.algebra.symmetric import eigen, least_eigen, ridge_inverse, solve_positive
from workbench.support.errors import InputError, UndefinedError

SPECTRA = {
    "even": lambda size: np.linspace(-1, 1, size),
    "steep": lambda size: np.logspace(-12, 0, size),
    "repeated": lambda size: (np.arange(size) // 9) / size,
    "zero": np.zeros,
}


def matrix_with(values, turned=True):
    random = np.random.default_rng(len(values))
    axes = np.linalg.qr(random.normal(size=(len(values),) * 2))[0]
    return (axes * values) @ axes.T if turned else np.diag(random.permutation(values))


def assert_least(matrix, values, count, scale=1.0):
    found, vectors = least_eigen(matrix * scale, count)
    np.testing.assert_allclose(found / scale, values[:count], atol=1e-13)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-12)
    np.testing.assert_allclose(matrix @ vectors, vectors * values[:count], atol=1e-12)


@given(
    size=st.integers(1, 160),
    share=st.sampled_from([0.01, 0.2, 0.33, 0.6, 1]),
    spectrum=st.sampled_from(list(SPECTRA)),
    scale=st.sampled_from([1e-200, 1, 1e200]),
    turned=st.booleans(),
)
def test_the_least_eigenvectors_are_found(size, share, spectrum, scale, turned):
    values = SPECTRA[spectrum](size)
    assert_least(matrix_with(values, turned), values, max(1, int(size * share)), scale)


def test_vectors_that_resist_are_found_with_all_the_others(monkeypatch):
    def call(name, *arguments):
        lapack.call(name, *arguments)
        if name == "dstein":
            arguments[7][:] = 0
            raise np.linalg.LinAlgError

    monkeypatch.setattr(symmetric, "call", call)
    assert_least(matrix_with(np.arange(90) / 90), np.arange(90) / 90, 5)


@given(size=st.integers(1, 300), order=st.sampled_from("CF"))
def test_solves_and_inverses_leave_their_arguments_alone(size, order):
    matrix = np.array(matrix_with(np.arange(size) / size), order=order)
    targets = np.array(matrix[:, :3] + 1, order=order)
    matrix.flags.writeable = targets.flags.writeable = False
    before, whole = matrix.copy(), matrix + 0.1 * np.eye(size)
    np.testing.assert_allclose(whole @ solve_positive(matrix, targets, 0.1), targets, atol=1e-12)
    np.testing.assert_allclose(whole @ ridge_inverse(matrix, 0.1), np.eye(size), atol=1e-12)
    np.testing.assert_allclose(eigen(matrix)[0], np.arange(size)[::-1] / size, atol=1e-13)
    np.testing.assert_array_equal(matrix, before)


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_narrower_numbers_are_widened_first(dtype):
    matrix = np.diag(np.arange(1, 81)).astype(dtype)
    np.testing.assert_allclose(eigen(matrix)[0], np.arange(80, 0, -1))
    np.testing.assert_allclose(solve_positive(matrix, matrix), np.eye(80))


def test_a_matrix_that_is_not_positive_is_refused():
    matrix = matrix_with(np.array([-1.0, 1, 2]))
    with pytest.raises(np.linalg.LinAlgError):
        solve_positive(matrix, np.eye(3), 0.5)
    with pytest.raises(UndefinedError, match="ridge is lost"):
        ridge_inverse(matrix, 0.5)


def test_a_matrix_in_row_order_never_reaches_lapack():
    with pytest.raises(TypeError, match="contiguous"):
        lapack.call("dpotrf", b"L", 3, np.eye(3), 3)


def test_scipy_is_spared_but_still_works_and_its_blas_is_limited_too():
    program = """
import sys, numpy, threadpoolctl
from workbench.support.threads import one_blas_thread
with one_blas_thread():
    import workbench.methods
assert "scipy.linalg" not in sys.modules
threadpoolctl.threadpool_limits(3)
with one_blas_thread():
    libraries = threadpoolctl.ThreadpoolController().select(user_api="blas").info()
    assert {each["num_threads"] for each in libraries} == {1}
import scipy.linalg
assert scipy.linalg.cython_lapack and scipy.linalg.det([[2.0]]) == 2
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_routines_with_64_bit_integers_are_never_called(monkeypatch):
    monkeypatch.setattr(lapack, "_name_of", lambda _: b"void (char *, int64_t *, int64_t *)")
    with pytest.raises(InputError, match="ILP64"):
        lapack._routine.__wrapped__("dpotrf")
