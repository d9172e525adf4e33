"""The cache gives what was computed for the very same key, or computes it again."""

import errno
import os
import pickle
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from workbench.support import cache
from workbench.support.errors import UsageError

_real_program = cache._program.__wrapped__
posix = pytest.mark.skipif(os.name == "nt", reason="modes and owners are those of POSIX")
one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def remembered(key, compute):
    return cache.remembered(key, compute, (__file__,))


def list_entries(directory):
    return [path for path in directory.iterdir() if path.suffix != ".wbowner"]


def never():
    raise AssertionError("computed again")


def held(key):
    return remembered([key], lambda: "new") != "new"


@one_folder
@given(
    st.lists(arrays(st.sampled_from(["u1", "i4", ">f4", "f8"]), array_shapes(min_side=0))),
    st.text() | st.none(),
)
def test_a_value_comes_back_as_it_was(cache_on, some, text):
    value = [text, *(each.T for each in some)]
    remembered(value, lambda: value)
    again = remembered(value, never)
    assert again[0] == text
    for ours, theirs in zip(again[1:], value[1:], strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_keys_with_the_same_bytes_are_told_apart(cache_on):
    zeros = np.zeros(4, "u1")
    keys = [[zeros], [zeros.view("i1")], [zeros.reshape(2, 2)], [zeros[:1], zeros[1:]], [1], ["1"]]
    keys += [[b"ab", b"c"], [b"a", b"bc"], ["ab", "c"], ["a", "bc"], [12], [1, 2], ["\udc80"]]
    assert [remembered(key, lambda n=n: n) for n, key in enumerate(keys)] == [*range(len(keys))]


def test_any_damage_to_an_entry_is_noticed_and_mended(cache_on):
    remembered(["a"], lambda: np.arange(3))
    (entry,) = list_entries(cache_on)
    whole = entry.read_bytes()
    remembered(["b"], lambda: np.arange(4))
    (other,) = set(list_entries(cache_on)) - {entry}
    flipped = [whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :] for n in range(len(whole))]
    cut = [whole[:n] for n in range(len(whole))]
    for content in (*flipped, *cut, other.read_bytes(), pickle.dumps(np.arange(3))):
        entry.write_bytes(content)
        assert remembered(["a"], lambda: "new") == "new"
    assert remembered(["a"], never) == "new"


def test_other_code_does_not_get_this_codes_entries(cache_on, tmp_path, monkeypatch):
    def digest(text, age=60):
        (tmp_path / "code.py").write_text(text)
        os.utime(tmp_path / "code.py", (cache._STARTED - age,) * 2)
        return program()

    program = _real_program
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path)
    digests = [digest("a = 1"), digest("a = 2")]
    for library in ("numpy", "PIL"):
        monkeypatch.setattr(f"{library}.__version__", "0")
        digests.append(digest("a = 2"))
    assert digest("a = 3", age=-1) is None  # edited while the old code runs
    for each in (*digests, None, None):
        monkeypatch.setattr("workbench.support.cache._program", lambda each=each: each)
        assert not held("key") and remembered([each], lambda: "old") == "old"
    assert len(list_entries(cache_on)) == 2 * len(digests)


def test_those_used_longest_ago_go_first_and_other_files_never(cache_on, monkeypatch):
    monkeypatch.setenv(cache.LIMIT, "0.001")
    remembered(["first"], lambda: np.zeros(10**5, "u1"))
    mine = cache_on / f"{'a' * 64}.jpg"
    mine.write_text("not the cache's")
    for number in range(30):
        for path in list_entries(cache_on):  # Time passes, however coarse the disk's clock.
            os.utime(path, (path.stat().st_mtime - 10,) * 2)
        remembered(["first"], never)
        remembered([number], lambda: np.zeros(10**5, "u1"))
        assert sum(path.stat().st_size for path in list_entries(cache_on)) <= 10**6
    remembered([25], never)
    remembered(["too large"], lambda: np.zeros(6 * 10**5, "u1").tolist())
    assert not held(0) and not held("too large") and mine.exists()


def test_it_leaves_room_on_a_disk_that_is_nearly_full(cache_on, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    remembered(["key"], lambda: np.zeros(4 * 10**5, "u1"))
    assert not list_entries(cache_on)


@pytest.mark.parametrize(("fault", "left"), [(errno.ENOSPC, 0), (errno.EROFS, 1)])
def test_a_write_that_fails_costs_nothing_and_a_full_disk_is_freed(
    cache_on, monkeypatch, fault, left
):
    def fail(*_):
        raise OSError(fault, os.strerror(fault))

    remembered(["earlier"], lambda: 1)
    monkeypatch.setattr(cache.Path, "replace", fail)
    assert remembered(["key"], lambda: 2) == 2 and len(list_entries(cache_on)) == left


def test_it_may_be_deleted_at_any_time_or_be_impossible_to_make(cache_on, monkeypatch):
    def homeless():
        raise RuntimeError("no home folder")

    assert remembered(["key"], lambda: shutil.rmtree(cache_on) or 1) == 1
    assert remembered(["key"], lambda: 2) == remembered(["key"], never) == 2
    shutil.rmtree(cache_on)
    cache_on.write_text("a file is in the way")
    assert remembered(["key"], lambda: 3) == 3
    monkeypatch.setattr(cache, "cache_folder", homeless)
    assert remembered(["key"], lambda: 4) == 4


@posix
def test_only_its_user_can_read_it_and_anothers_is_not_used(cache_on, monkeypatch):
    cache_on.mkdir(parents=True)
    cache_on.chmod(0o777)
    remembered(["key"], lambda: 1)
    assert [p.stat().st_mode & 0o777 for p in (cache_on, *list_entries(cache_on))] == [0o700, 0o600]
    monkeypatch.setattr(os, "getuid", lambda: cache_on.stat().st_uid + 1)
    assert not held("key")


def test_it_can_be_turned_off(cache_on, monkeypatch):
    monkeypatch.setenv(cache.LIMIT, "0")
    assert remembered(["key"], lambda: 1) == 1 and not cache_on.exists()
    for text in ("-1", "nan", "inf", "2 GB"):
        monkeypatch.setenv(cache.LIMIT, text)
        with pytest.raises(UsageError, match="number of gigabytes"):
            held("key")


def test_processes_that_write_and_evict_at_once_all_get_right_values(cache_on, monkeypatch):
    monkeypatch.setenv(cache.LIMIT, "0.001")
    program = """
import numpy as np
from workbench.support import cache
cache._program = lambda: "this code"
for n in np.random.default_rng(0).integers(20, size=400).tolist():
    assert cache.remembered([n], lambda: np.full(9000, n), ("/",)).tolist() == [n] * 9000
"""
    processes = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(2)]
    assert [each.wait() for each in processes] == [0, 0] and list_entries(cache_on)
