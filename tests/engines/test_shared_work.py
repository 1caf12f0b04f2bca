"""Threads that share one world must leave it just as a single thread does.

There are more threads than cores here, so the system sets them aside at any point.
"""

import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import soup_for

import lifegame as lg
from lifegame.engines.hashlife import jump
from lifegame.engines.tiled import store
from lifegame.util import threads

engines = pytest.mark.parametrize("engine", ["tiled", "hashlife"])


@pytest.fixture(autouse=True)
def many_cores(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda wanted: wanted or 8)
    monkeypatch.setattr("lifegame.worlds.world.thread_count", threads.thread_count)
    monkeypatch.setattr(jump, "_FIRST_EFFORT", 5)
    monkeypatch.setattr(store, "_LEAST_SHARED_VISITS", 0)
    threads._pool.cache_clear()
    yield
    threads._pool.cache_clear()


@engines
@settings(max_examples=12)
@given(
    st.sampled_from(["Life", "B3/S12345", "B0123478/S34678", "B036/S125", "345/2/4"]),
    st.integers(2, 8),
    st.lists(st.integers(1, 300), min_size=1, max_size=3),
    st.sampled_from([None, "1MB"]),
    st.integers(0, 99),
)
def test_any_number_of_threads_follows_dense(engine, rule, count, steps, memory, seed):
    soup = soup_for(rule, 300, 200, seed=seed)
    world = lg.World(soup, rule, engine=engine, threads=count, memory=memory)
    dense = lg.World(soup, rule, engine="dense", threads=1)
    for step in steps:
        assert world.advance(step).snapshot() == dense.advance(step).snapshot()


def test_threads_that_race_to_make_a_node_make_it_once(monkeypatch):
    monkeypatch.setattr("lifegame.engines.hashlife.engine._QUICK_FACTOR", 1)  # Drop no jump.
    soup = lg.Pattern.random(400, 400, seed=1)
    alone, shared = (lg.World(soup, engine="hashlife", threads=n).advance(2048) for n in (1, 4))
    assert shared.snapshot() == alone.snapshot()
    assert shared._engine._tree.store.records == alone._engine._tree.store.records


@engines
def test_the_work_is_done_even_if_no_helper_ever_starts(engine):
    soup, release = lg.Pattern.random(300, 300, seed=1), threading.Event()
    for _ in range(8):
        threads._pool(threads.os.getpid()).submit(release.wait)
    try:
        result = lg.World(soup, engine=engine, threads=4).advance(500).snapshot()
    finally:
        release.set()
    assert result == lg.World(soup, engine="dense", threads=1).advance(500).snapshot()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer's signal")
@engines
def test_ctrl_c_while_threads_work_leaves_a_valid_world(engine):
    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    soup = lg.Pattern.random(500, 500, seed=1)
    world = lg.World(soup, engine=engine, threads=3).advance(8)
    dense = lg.World(soup, engine="dense", threads=1)
    handlers = {signal.SIGALRM: interrupt, signal.SIGINT: signal.default_int_handler}
    before = {number: signal.signal(number, each) for number, each in handlers.items()}
    try:
        for turn in range(1, 9):
            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                signal.setitimer(signal.ITIMER_REAL, 0.0007 * turn)
                while True:
                    world.advance(512)
            later = world.generation - dense.generation
            assert world.snapshot() == dense.advance(later).snapshot()
    finally:
        for number, each in before.items():
            signal.signal(number, each)


def test_a_thread_can_step_after_the_main_one_has_ended():
    script = """
import threading, lifegame as lg
def job():
    threading.main_thread().join()
    soup = lg.Pattern.random(1200, 1200, seed=1)
    print({lg.World(soup, engine=e).advance(64).population for e in ("dense", "tiled", "hashlife")})
threading.Thread(target=job).start()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    expected = lg.World(lg.Pattern.random(1200, 1200, seed=1), threads=1).advance(64).population
    assert done.stdout == f"{ {expected} }\n"
