"""Python and a driver agree on each field, and an index out of bounds can be caught."""

import gc
import weakref
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lifelike_rules, patterns, soup_for

import lifegame as lg
from lifegame.engines.native import Array, Constant, Driver, Record, Registers, UInt32, view
from lifegame.search.census import shape_table, worker

DRIVER = Driver("records")


class Point(Record):
    weight: float
    near: Annotated[Array[UInt32], 3]
    x: int


class Inner(Registers):
    total: int


class Outer(Registers):
    step: Constant
    points: Array[Point]
    inner: Inner


@DRIVER.entry_point
def move(state: Outer, index: int, link: int) -> int:
    point = state.points[index]
    point.x, point.weight = point.x + state.step, point.weight / 2
    state.inner.total += point.near[link]
    return len(state.points)


@DRIVER.entry_point
def last_half(words: Array[int], start: int, stop: int) -> int:
    halves = view(words[start:stop], np.uint32)
    return halves[len(halves) - 1]


@pytest.fixture
def bounds_checks(monkeypatch):
    monkeypatch.setattr(Driver, "checks_bounds", True)


def new_state():
    points = np.array([(1, [0, 0, 0], 0), (3, [5, 2**32 - 1, 7], -10)], Point.dtype)
    return Outer(step=4, points=points, inner=Inner(total=1))


def test_both_sides_see_the_same_fields():
    state = new_state()
    assert move(state, 1, 1) == 2
    assert (state.points["x"].tolist(), state.points["weight"].tolist()) == ([0, -6], [1, 1.5])
    assert (state.inner.total, state.inner.counters()) == (2**32, {"total": 2**32})
    assert last_half(np.array([1, 7 << 32, 3]), 0, 2) == 7


def test_registers_keep_their_arrays_alive_and_then_free_them():
    state = new_state()
    points = weakref.ref(state.points)
    gc.collect()
    assert points() is state.points
    state.points = np.zeros(1, Point.dtype)
    assert points() is None


def test_mistakes_are_refused_before_native_code_sees_them():
    with pytest.raises(TypeError, match="needs int64"):
        last_half(np.zeros(4, np.int32), 0, 1)
    with pytest.raises(ValueError, match="contiguous"):
        last_half(np.zeros(4, np.int64)[::2], 0, 1)
    with pytest.raises(TypeError, match="Outer"):
        move(Inner(), 0, 0)
    with pytest.raises(AttributeError, match="totl"):
        Inner(totl=1)


def test_each_kind_of_index_is_checked(bounds_checks):
    words = np.arange(3) << 32
    assert (move(new_state(), 1, 2), last_half(words, 1, 3)) == (2, 2)
    for index, link in (2, 0), (-1, 0), (0, 3):
        with pytest.raises(IndexError, match="move went outside"):
            move(new_state(), index, link)
    for start, stop in (0, 4), (2, 1), (-1, 1), (1, 1):
        with pytest.raises(IndexError):
            last_half(words, start, stop)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["tiled", "hashlife"])
@given(
    patterns(),
    lifelike_rules | st.sampled_from(["345/2/4", "LifeHistory"]),
    st.lists(st.integers(0, 130), max_size=3),
    st.integers(0, 6),
)
def test_the_engines_keep_within_their_arrays(bounds_checks, engine, start, rule, steps, zoom):
    world, dense = (lg.World(start, rule, engine=e, memory="100kB") for e in (engine, "dense"))
    for step in steps:
        assert world.advance(step).snapshot() == dense.advance(step).snapshot()
    assert (world.population, world.bounds) == (dense.population, dense.bounds)
    area = world.bounds.shift(5, -3)
    assert np.array_equal(world.raster(area, zoom).pixels, dense.raster(area, zoom).pixels)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["tiled", "hashlife"])
def test_growing_and_collecting_keep_within_the_arrays(bounds_checks, engine):
    soup = soup_for("Life", 700, 700, seed=1)
    world = lg.World(soup, engine=engine, memory="2MB").advance(3001)
    assert world.snapshot() == lg.World(soup, engine="dense").advance(3001).snapshot()


@pytest.mark.slow
def test_the_checks_reach_into_a_real_drivers_helpers(bounds_checks):
    world = lg.World(soup_for("Life", 40, 40, seed=1), engine="tiled")
    grid = world._engine._state.tiles.grid
    grid.queued = grid.queued[:2]
    with pytest.raises(IndexError, match="run went outside"):
        world.advance(2)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"rule": "HighLife"}, {"size": 70, "symmetry": "D8_1"}])
def test_the_census_keeps_within_its_arrays(monkeypatch, options):
    soups = 20 if "size" in options else 300
    expected = lg.census(soups, 1, workers=1, **options)
    monkeypatch.setattr(Driver, "checks_bounds", True)
    monkeypatch.setattr(shape_table, "_MAX_SHAPES", 400)
    vars(worker._kept).clear()
    assert lg.census(soups, 1, workers=1, **options) == expected
    vars(worker._kept).clear()
