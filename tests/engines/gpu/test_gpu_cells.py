"""The GPU's cells are the reference engine's, however the work is cut up."""

from contextlib import contextmanager
from copy import copy
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GLIDER, R_PENTOMINO, numpy_life, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.engines.gpu.device import device
from lifegame.engines.gpu.stepper import Stepper, Tiling

pytestmark = pytest.mark.usefixtures("has_gpu")
FEW = max(1, settings().max_examples // 30)
"""Each example may compile new shaders."""
FAMILIES = [
    *["life-like", "hexagonal", "von-neumann", "hensel", "map", "generations", "line"],
    *["hensel-generations", "isotropic-hexagonal", "triangular", "margolus", "history"],
]
RULES = [random_rule(family, seed) for seed, family in enumerate(FAMILIES, start=1)]
RULES += ["LifeSuper", "LifeInvestigator", "WireWorld", "Immigration", "code 20 k2 r2"]
RULES += ["B017/S01", "Critters", "B3/S23|B2a/S12"]
BOARDS = ["torus:{}x{}", "box:{}x{}", "plane", "tube:{}x0", "channel:0x{1}"]
widths = st.sampled_from([1, 2, 3, 5, 15, 17, 31, 32, 33, 63, 64, 65, 96, 191, 257])


@contextmanager
def cut_up(words, depth, has_subgroups, slab_bytes=None):
    """Every stepper uses this tiling, and a slab holds at most so many bytes."""
    tiling = Tiling(words, depth, has_subgroups and bool(device().subgroup_size), strip_rows=5)
    with (
        patch.object(Stepper, "_tiling_for", lambda *_: tiling),
        patch.object(device(), "max_bytes", slab_bytes or device().max_bytes),
    ):
        yield


def soup(rule, board, width, height, seed):
    rule = lg.Rule(rule)
    if rule.transition.has_parity:
        width, height = width + width % 2, height + height % 2
    cells = lg.Pattern.from_numpy(soup_for(rule, width, height, seed))
    cells = cells.shift(-70, -3) if board == "plane" else cells
    return cells.replace(rule=rule, board=board.format(width, height), generation=seed % 2)


def on_gpu(start, generations):
    return lg.World(start, engine="gpu").advance(generations).snapshot()


@pytest.mark.parametrize("number", range(len(RULES)))
@settings(max_examples=FEW)
@given(st.randoms(use_true_random=False), widths, st.integers(1, 9), seeds)
def test_each_family(number, rng, width, height, seed):
    # Hypothesis starts from the simplest values, so the rule's number varies those.
    board, has_subgroups = BOARDS[(number + rng.randrange(5)) % 5], (number + seed) % 2 == 1
    start = soup(RULES[number], board, width + 7 * number, height + number % 5, seed + number // 2)
    with cut_up(1 if has_subgroups else 3, 2, has_subgroups):
        assert on_gpu(start, 5) == reference(start, 5)


@pytest.mark.parametrize("has_subgroups", [False, True])
@given(st.sampled_from(BOARDS[:3]), widths, st.integers(1, 12), seeds, st.integers(0, 11))
def test_any_size(has_subgroups, board, width, height, seed, generations):
    start = soup("Life", board, width, height, seed)
    with cut_up(2 if has_subgroups else 4, 4, has_subgroups):
        assert on_gpu(start, generations) == reference(start, generations)


@pytest.mark.parametrize(("rule", "has_subgroups"), [("Life", True), ("Critters", False)])
@settings(max_examples=4 * FEW)
@given(st.sampled_from(BOARDS[:3]), st.sampled_from([33, 64]), st.integers(131, 150), seeds)
def test_split_boards(rule, has_subgroups, board, width, height, seed):
    start = soup(rule, board, width, height, seed)
    with cut_up(3, 4, has_subgroups, slab_bytes=2600 if board == "plane" else 520):
        world = lg.World(start, engine="gpu").advance(9)
        assert len(world._engine._state.field.slabs) > 2
        check_reads_alike(world, lg.World(reference(start, 9)))


def check_reads_alike(world, expected):
    assert (world.population, world.bounds) == (expected.population, expected.bounds)
    for zoom in (0, 1, 3, 5, 6, 7, 40):
        for area in [(-75, -9, 190, 170), (21, 35, 9, 70), (10**20, 0, 5, 5)]:
            ours, theirs = world.raster(area, zoom), expected.raster(area, zoom)
            assert (ours[1:], ours.pixels.tolist()) == (theirs[1:], theirs.pixels.tolist())
    assert world.snapshot() == expected.snapshot()


def test_the_deepest_pass_over_a_wide_board():
    cells = soup_for("Life", 9000, 70, seed=1)
    with cut_up(1, 32, has_subgroups=True) if device().subgroup_size else cut_up(3, 32, False):
        assert np.array_equal(lg.evolve(cells, 64, engine="gpu"), numpy_life(cells, 64))


def test_the_window_follows_a_growing_pattern():
    world = lg.World(R_PENTOMINO.shift(10**30, -7), engine="gpu").advance(1103)
    assert (world.population, world.snapshot()) == (
        116,
        R_PENTOMINO.advance(1103).shift(10**30, -7),
    )
    assert lg.World(lg.pattern("diehard"), engine="gpu").advance(10**20).population == 0


@settings(max_examples=8 * FEW)
@given(
    st.sampled_from(BOARDS[:3]),
    seeds,
    st.lists(st.sampled_from(["gpu", "dense", "auto"]), min_size=2, max_size=5),
)
def test_changes_of_engine_edits_and_copies_mid_run(board, seed, engines):
    start = soup("Life", board, 20, 12, seed)
    world, expected = lg.World(start, engine="gpu"), lg.World(start, engine="reference")
    for turn, engine in enumerate(engines):
        twin = copy(world.advance(turn + 1))
        assert twin.advance(2).snapshot() == reference(expected.advance(turn + 1).snapshot(), 2)
        for each in (world, expected):
            each.set(turn, 3, 1)
        world.engine = engine
    check_reads_alike(world.advance(3), expected.advance(3))


def test_a_board_that_comes_round_skips_its_periods():
    start = GLIDER.replace(board="torus:20x20")
    assert on_gpu(start, 10**15 + 4) == GLIDER.shift(1, 1)
    later = lg.evolve([start.to_numpy()] * 2, 10**15 + 4, engine="gpu")
    assert later[1].tolist() == reference(start, 4).to_numpy().tolist()


@pytest.mark.parametrize(
    ("rule", "shape", "board"),
    [
        ("Life", (2, 9, 7, 33), "torus"),
        ("Critters", (9, 6, 10), "box"),
        ("rule 30", (70, 45), "torus"),
    ],
)
def test_a_batch(rule, shape, board):
    cells = np.random.default_rng(1).random(shape) < 0.4
    with cut_up(3, 2, False, slab_bytes=280):
        ours = lg.evolve(cells, 7, rule, board, start=1, engine="gpu")
    assert (ours.dtype, ours.tolist()) == (bool, lg.evolve(cells, 7, rule, board, start=1).tolist())


@pytest.mark.parametrize(("board", "generation"), [("torus:8x6", 0), ("box:8x6", 1)])
def test_a_sweep(board, generation):
    start = lg.Pattern.random(8, 6, seed=3).replace(generation=generation)
    lifelike = [random_rule("life-like", seed, fills_space=True) for seed in range(150)]
    rules = [*lifelike[:70], "BBM", "B3/S23|B36/S23", "Brian's Brain", *lifelike[70:]]
    ours, theirs = (lg.sweep(rules, start, 150, board, engine=each) for each in ("gpu", "auto"))
    assert ours.to_dict() == theirs.to_dict()
    assert ((ours.period > 2) & (ours.transient > 0)).sum() > 5


def test_a_long_sweep_skips_the_cycles():
    start = lg.Pattern.random(6, 6, seed=3)
    rules = ["Life", "HighLife", "Maze", "B0/S8", "BBM", "B3/S23|B36/S23"]
    ours, theirs = (lg.sweep(rules, start, 10**9 - 1, engine=each) for each in ("gpu", "auto"))
    assert ours.to_dict() == theirs.to_dict()
    assert ours.period.max() > 2
