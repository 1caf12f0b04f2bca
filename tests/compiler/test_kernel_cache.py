"""Kernels come from the cache when they can, and are never those of another rule or version."""

from itertools import count

import numpy as np
import pytest

from lifegame.compiler.kernels.writer import I64, Function
from lifegame.compiler.targets import kernel_cache
from lifegame.compiler.targets.kernel_cache import native_kernel

written = []


def write_lookup(entries):
    written.append(entries)
    code = Function(I64)
    code.finish(code.table(entries).entry(code.arguments[0], I64))
    return code


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LIFEGAME_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernel_cache, "_writes", count())
    written.clear()


def middle_entry(value):
    """The arrays differ only where NumPy would print dots."""
    entries = np.arange(5000)
    entries[2500] = value
    return native_kernel(write_lookup, entries)(2500)


def test_each_kernel_is_written_once_and_keeps_its_own_table():
    assert [middle_entry(each) for each in (7, 8, 7, 8)] == [7, 8, 7, 8]
    assert len(written) == 2


def test_a_new_version_of_the_compiler_starts_afresh(monkeypatch):
    middle_entry(7)
    monkeypatch.setattr(kernel_cache, "_SOURCES", "another")
    assert (middle_entry(7), len(written)) == (7, 2)


def test_nothing_is_kept_by_a_process_that_outlived_an_upgrade(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_digest_of_sources", lambda: "another")
    assert (middle_entry(7), list(tmp_path.iterdir())) == (7, [])


def test_a_sweep_does_not_fill_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_MAX_WRITES", 2)
    assert [middle_entry(each) for each in range(4)] == [0, 1, 2, 3]
    assert len(list(tmp_path.iterdir())) == 2
