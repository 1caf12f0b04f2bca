import contextlib
import gc
import multiprocessing
import os
import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GLIDER, arrays, lifelike_rules, numpy_life, patterns, reference, seeds, soup_for

import lifegame as lg
from lifegame.compiler.targets import native, native_kernels
from lifegame.engines.dense import bands, byte_map, calls, sliced_buffer, stitches
from lifegame.engines.dense.steppers import working_bytes

steps = st.lists(st.integers(0, 5), min_size=1, max_size=3)


def assert_follows_reference(start, steps, **settings):
    world = lg.World(start, engine="dense", **settings)
    for step in steps:
        world.advance(step)
    expected = reference(start, sum(steps), **settings)
    assert world.snapshot() == expected
    assert (world.population, world.bounds) == (expected.population, expected.bounds)
    assert np.array_equal(world.to_numpy(), expected.to_numpy())


@given(arrays(), lifelike_rules, st.sampled_from(["torus", "box"]), steps)
def test_finite_boards_follow_the_reference(array, rule, board, steps):
    assert_follows_reference(array, steps, rule=rule, board=board)


@given(patterns(), lifelike_rules, steps, st.integers(0, 1))
def test_the_plane_follows_the_reference(pattern, rule, steps, generation):
    assert_follows_reference(pattern.replace(generation=generation), steps, rule=rule)


@pytest.mark.parametrize("turns", range(4))
def test_the_window_follows_a_glider(turns):
    dx, dy = [(1, 1), (-1, 1), (-1, -1), (1, -1)][turns]
    glider = GLIDER.rotate(90 * turns)
    assert lg.World(glider, engine="dense").advance(4000).snapshot() == glider.shift(
        1000 * dx, 1000 * dy
    )


@given(
    st.sampled_from(["B1/S1", "B0/S", "R2,C2,S1-9,B1-2", "rule 30"]),
    st.sampled_from(["plane", "tube:0x9", "channel:70x0"]),
    st.lists(st.sampled_from([1, 2, 13, 14, 15, 29, 57]), min_size=2, max_size=4),
)
def test_margins_last_for_any_steps_and_edits(rule, board, steps):
    """These rules spread at the speed of light, and a new world has no margins to use again."""
    world = lg.World([[1]], rule, board, engine="dense")
    for step in steps:
        expected = lg.World(world.snapshot(), engine="dense").advance(step).snapshot()
        for part in (1, step - 1):
            world.advance(part)
        assert (world.snapshot(), world.bounds) == (expected, expected.bounds)
        if step % 2 and (window := world._engine._window.area).area:
            world.set(window.right - 1, window.bottom - 1)


@given(patterns(st.integers(1, 150)))
def test_the_workload_counts_cells_that_differ_from_two_generations_ago(pattern):
    world = lg.World(pattern, engine="dense")
    workload, later = world._engine.workload(), lg.World(pattern).advance(2).snapshot()
    changed = set(pattern) ^ set(later)
    assert (workload.width, workload.height) == pattern.bounds.size
    assert workload.changes == len(changed)
    for count, cells in (workload.tiles, pattern), (workload.busy_tiles, changed):
        tiles = len({(x // 32, y // 32) for x, y in cells})  # The engine's may be offset.
        assert tiles / 2 <= count <= 2 * tiles
    assert world.snapshot() == pattern


def test_the_window_keeps_up_with_the_speed_of_light():
    world = lg.World([[1]], rule="B12345678/S012345678", engine="dense").advance(300)
    assert (world.population, world.bounds) == (601**2, (-300, -300, 601, 601))


@given(arrays(st.integers(1, 150)), st.booleans(), st.integers(1, 40), st.integers(1, 2))
def test_bands_and_threads_change_nothing(array, wrap, generations, threads):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_BAND_BYTES", "_MIN_BAND_ROWS", "_THREAD_BYTES", "_ROWS_PER_DEPTH"):
            patch.setattr(bands, name, 2)
        world = lg.World(array, board="torus" if wrap else "box", engine="dense", threads=threads)
        result = world.advance(generations).to_numpy()
    assert np.array_equal(result, numpy_life(array, generations, wrap))


def test_a_large_board_with_the_real_bands():
    array = lg.Pattern.random(2500, 2100, seed=1).to_numpy()
    world = lg.World(array, board="torus", threads=2).advance(45)
    assert np.array_equal(world.to_numpy(), numpy_life(array, 45))


@pytest.mark.parametrize("vector_bytes", [16, 32, 64])
def test_every_vector_width(vector_bytes, monkeypatch, request):
    for cached in (
        native_kernels.row_kernel,
        native_kernels.slicing_kernels,
        native_kernels.tile_kernel,
        native_kernels.leaf_kernel,
    ):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    monkeypatch.setattr(native.Target, "vector_bytes", vector_bytes)
    for shape in [(5, 1), (70, 511), (19, 512), (8, 513), (20, 9, 9)]:
        array = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
        assert np.array_equal(lg.evolve(array, 5), numpy_life(array, 5))
    soup = lg.Pattern.random(70, 70, seed=1)
    for engine in ("tiled", "hashlife"):
        assert lg.World(soup, engine=engine).advance(19).snapshot() == reference(soup, 19)


def test_stepping_holds_two_bits_a_cell():
    tracemalloc.start()
    world = lg.World(lg.Pattern.random(8192, 8192, seed=1), board="torus")
    tracemalloc.reset_peak()
    world.advance(40)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak * 8 / 8192**2 < 3


SEAMS = ["cross:{}x{}", "klein:{}*x{}", "klein:{}x{}*", "torus:{}+3x{}", "torus:{}x{}-1"]


@given(
    st.sampled_from(SEAMS),
    st.sampled_from([1, 3, 31, 32, 33, 64, 65]),
    st.integers(1, 40),
    st.sampled_from(["B2-a/S12", "345/2/4", "W30", "R2,C2,S3-9,B4-6"]),
    seeds,
)
def test_long_seams_and_narrow_boards_follow_the_reference(board, width, height, rule, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sliced_buffer, "_TALL_ROWS", 20)
        patch.setattr(stitches, "_SEAM_CELLS", 7)
        patch.setattr(byte_map, "_FOLDED_AT_ONCE", 50)
        # No other test may get these from the cache.
        patch.setattr(bands, "buffer_for", sliced_buffer.buffer_for.__wrapped__)
        start = soup_for(rule, width, height, seed)
        assert_follows_reference(start, [1, 2], rule=rule, board=board.format(width, height))


@pytest.mark.parametrize("size", [(200_000, 3), (3, 200_000)])
@pytest.mark.parametrize("order", ["synchronous", "in-place"])
def test_a_thin_board_keeps_to_its_estimate_and_near_a_plain_torus(size, order, monkeypatch):
    def peak_and_estimate(board):
        monkeypatch.setattr(sliced_buffer, "_scratch", sliced_buffer._Scratch())
        tracemalloc.start()
        world = lg.World(GLIDER, board=board.format(*size), order=order, threads=1).advance(2)
        assert world.bounds.area
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, working_bytes(world._engine.setup, *size)

    lg.World(GLIDER, board="torus:9x9", order=order).advance()  # The compile is not measured.
    plain, _ = peak_and_estimate("torus:{}x{}")
    for board in SEAMS[:3] if order == "synchronous" else SEAMS[:1]:
        peak, estimate = peak_and_estimate(board)
        assert peak < min(2 * plain, 1.2 * estimate), board


def _large_job():
    return lg.World(lg.Pattern.random(2048, 2048, seed=1), board="torus").advance(64).population


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_work_in_a_forked_child():
    expected = _large_job()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_large_job).get(timeout=60) == expected


@pytest.mark.parametrize("rule", ["Life", "Bugs"])
def test_a_thread_that_outlives_ctrl_c_still_owns_its_memory(rule, monkeypatch):
    stragglers = []

    def interrupted(work, items, _):
        stragglers.append(partial(work, items[0]))
        raise KeyboardInterrupt

    for module in (bands, calls):
        monkeypatch.setattr(module, "in_parallel", interrupted)
    # So large that freed memory goes back to the system, and reading it would crash.
    world = lg.World(GLIDER, rule, lg.Torus(6000, 6000))
    with contextlib.suppress(KeyboardInterrupt):
        world.advance()
    assert (world.generation, world.snapshot()) == (0, GLIDER)
    del world
    gc.collect()
    stragglers.pop()()
