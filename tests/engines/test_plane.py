"""What every engine on the plane must do alike."""

import itertools
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CPU_ENGINES, GLIDER, GUN, R_PENTOMINO, lifelike_rules, patterns, reference

import lifegame as lg
from lifegame.engines.hashlife import jump
from lifegame.engines.hashlife.engine import HashLifeEngine
from lifegame.engines.profile import Setup
from lifegame.engines.tiled import store as tiles

FAST = [name for name in CPU_ENGINES if name != "reference"]
fast_engines = pytest.mark.parametrize("engine", FAST)
small = patterns(st.integers(1, 40))


@fast_engines
@given(small, lifelike_rules, st.lists(st.integers(0, 9), max_size=2), st.integers(0, 1))
def test_each_engine_follows_the_reference(engine, pattern, rule, steps, generation):
    pattern = pattern.replace(rule=rule, generation=generation)
    world = lg.World(pattern, engine=engine)
    for step in steps:
        world.advance(step)
    expected = reference(pattern, sum(steps))
    assert (world.generation, world.snapshot()) == (expected.generation, expected)
    assert (world.population, world.bounds) == (expected.population, expected.bounds)
    assert np.array_equal(world.to_numpy(), expected.to_numpy())


@given(
    small,
    lifelike_rules,
    st.lists(st.tuples(st.sampled_from(CPU_ENGINES), st.integers(0, 4)), max_size=5),
)
def test_changes_of_engine_follow_the_reference(pattern, rule, legs):
    world = lg.World(pattern, rule)
    for engine, step in legs:
        world.engine = engine
        world.advance(step)
    assert world.snapshot() == reference(pattern, world.generation, rule=rule)


@given(
    patterns(),
    lifelike_rules,
    st.lists(st.tuples(st.sampled_from([*FAST, None, None]), st.integers(0, 130)), max_size=4),
    st.sampled_from([None, "100kB"]),
)
def test_longer_runs_follow_dense_whatever_the_budget(pattern, rule, legs, memory):
    world = lg.World(pattern, rule, engine="hashlife", memory=memory)
    for engine, step in legs:
        if engine:
            world.engine = engine
        world.advance(step)
    assert (
        world.snapshot()
        == lg.World(pattern, rule, engine="dense").advance(world.generation).snapshot()
    )


def test_the_r_pentomino_in_uneven_steps():
    expected = reference(R_PENTOMINO, 1103)
    for engine in FAST:
        world = lg.World(R_PENTOMINO, engine=engine)
        for step in itertools.islice(itertools.cycle([1, 1, 2, 7, 64, 25]), 66):
            world.advance(step)
        assert world.advance(3).snapshot() == expected, engine


@pytest.mark.parametrize("engine", ["hashlife", "auto"])
def test_the_gun_far_ahead(engine):
    assert lg.World(GUN, engine=engine).advance(2**40).population == 183_251_938_004
    # The gun repeats every 30 generations, with five more cells.
    periods, rest = divmod(10**12, 30)
    expected = reference(GUN, 30 + rest).population + 5 * (periods - 1)
    assert lg.World(GUN, engine=engine).advance(10**12).population == expected


def test_positions_past_64_bits():
    assert lg.World(GLIDER).advance(4 * 10**40).snapshot() == GLIDER.shift(10**40, 10**40)


@pytest.mark.parametrize("engine", ["tiled", "hashlife"])
def test_ash_costs_nothing_and_keeps_its_phase(engine):
    blinker = lg.parse("OOO")
    world = lg.World(blinker, engine=engine).advance(10**30 + 1)
    assert world.snapshot() == reference(blinker, 1)
    assert world.advance(10**30 + 1).snapshot() == blinker


def test_tiles_that_a_glider_leaves_are_freed():
    world = lg.World(GLIDER, engine="tiled").advance(400_000)
    assert world.snapshot() == GLIDER.shift(100_000, 100_000)
    assert world._engine.workload().tiles < 2500


@pytest.mark.parametrize("memory", [100_000, 250_000])
def test_hashlife_keeps_to_its_budget(memory):
    soup = lg.Pattern.random(96, 96, seed=1)
    world, sizes = lg.World(soup, engine="hashlife", memory=memory), []
    world.advance(5000, progress=lambda _: sizes.append(world._engine._tree.store.used_bytes))
    assert world.snapshot() == lg.World(soup, engine="dense").advance(5000).snapshot()
    assert any(later < earlier for earlier, later in itertools.pairwise(sizes))
    assert max(sizes) < memory


def test_a_pattern_larger_than_the_budget_still_runs():
    soup = lg.Pattern.random(1200, 1200, seed=1)
    world = lg.World(soup, engine="hashlife", memory="100kB").advance(37)
    assert world.snapshot() == lg.World(soup, engine="dense").advance(37).snapshot()


def interrupt_after(lines):
    """A tracer that does what Ctrl-C can do: raise between any two lines of the library."""

    def trace(frame, event, _):
        nonlocal lines
        if (
            "/engines/" not in frame.f_code.co_filename.replace("\\", "/")
            or frame.f_code.co_flags & 0x20
        ):
            return None  # Not in generators, which may be running only because they are collected.
        lines -= event == "line"
        if lines == 0:
            raise KeyboardInterrupt
        return trace

    return trace


@fast_engines
def test_an_interruption_anywhere_leaves_a_valid_world(engine, monkeypatch):
    monkeypatch.setattr(jump, "_FIRST_EFFORT", 100)
    monkeypatch.setattr(jump, "_EFFORT", 300)
    monkeypatch.setattr(tiles, "_EFFORT", 1200)
    for module in ("engine", "store"):
        monkeypatch.setattr(f"lifegame.engines.tiled.{module}.MIN_CAPACITY", 20)
    soup, rng = lg.Pattern.random(64, 64, seed=2), np.random.default_rng(1)
    world, twin = lg.World(soup, engine=engine, memory="100kB"), lg.World(soup, engine="dense")
    world.advance(1)
    interruptions = 0
    for _ in range(150):
        sys.settrace(interrupt_after(int(2 ** rng.uniform(0, 11))))
        try:
            world.advance(int(rng.integers(1, 100)))
        except KeyboardInterrupt:
            interruptions += 1
        finally:
            sys.settrace(None)
        assert world.snapshot() == twin.advance(world.generation - twin.generation).snapshot()
    assert interruptions > 20
    assert world.generation > 300


@pytest.mark.parametrize("engine", ["tiled", "hashlife"])
def test_finite_boards_are_refused_with_advice(engine):
    with pytest.raises(lg.EngineError, match=r"only on the plane.*dense"):
        lg.World(GLIDER, board=lg.Torus(9, 9), engine=engine)


@pytest.mark.parametrize(("rule", "stride"), [("Life", 37), ("B3/S", 2), ("/2/3", 8), ("B0/S", 3)])
def test_hashlife_counts_several_generations_at_once(rule, stride):
    world = lg.World(GUN, rule, engine="tiled")
    engine = HashLifeEngine(Setup(world.dynamics, threads=1))
    engine.load(world.snapshot().cells, 0)
    expected = [world.advance(stride).population for _ in range(12)]
    assert engine.populations(stride, 12, max_records=10**6) == expected


def test_hashlife_stops_counting_at_a_limit_of_records():
    world = lg.World(R_PENTOMINO)
    engine = HashLifeEngine(Setup(world.dynamics, threads=1))
    engine.load(world.snapshot().cells, 0)
    assert engine.populations(100, 10, max_records=500) is None
    assert engine.generation < 1000


def test_hashlife_takes_an_easy_jump_at_once_and_a_hard_one_in_parts():
    easy, hard = [], []
    lg.World(lg.pattern("block"), engine="hashlife").advance(2**30, progress=easy.append)
    soup = lg.Pattern.random(64, 64, seed=1)
    world = lg.World(soup, engine="hashlife").advance(2**12, progress=hard.append)
    assert easy == [2**30]
    assert hard[0] == 0 < hard[1] < 100
    assert world.snapshot() == lg.World(soup, engine="tiled").advance(2**12).snapshot()
