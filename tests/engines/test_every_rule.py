"""Each family of rules, on each board and engine, against the reference."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FAMILIES, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.engines.registry import profiles_for

few = settings(max_examples=max(5, settings().max_examples // 12))
sides = st.integers(1, 24) | st.sampled_from([1, 64, 66])


@st.composite
def boards(draw):
    width, height, shift = draw(sides), draw(st.integers(1, 20)), draw(st.integers(-5, 5))
    twisted = draw(st.sampled_from(["horizontal", "vertical"]))
    plain = [kind(width, height) for kind in (lg.Torus, lg.Box, lg.Fixed, lg.CrossSurface)]
    joined = [
        lg.Torus(width, height, shift_x=shift),
        lg.Torus(width, height, shift_y=shift),
        lg.Sphere(height),
    ]
    joined += [
        lg.KleinBottle(width, height, twisted=twisted),
        lg.KleinBottle(2 * width, 2 * height, twisted=twisted, shift=1),
    ]
    endless = [kind(*size) for kind in (lg.Tube, lg.Channel) for size in ((width, 0), (0, height))]
    return draw(st.sampled_from(plain + joined + endless))


def suited(board, rule):
    """The board, or if the rule has parity and that would upset it, a like one with even sides."""
    if not lg.Rule(rule).transition.has_parity:
        return board
    if not board.has_straight_edges:
        return lg.Torus(2 * board.width, 2 * board.height, shift_x=2)
    return replace(board, **{name: size + size % 2 for name, size in board.measures.items()})


@pytest.mark.parametrize("family", FAMILIES)
@few
@given(seeds, st.lists(boards(), min_size=3, max_size=3), st.integers(1, 4))
def test_dense_on_any_board(family, seed, boards, generations):
    rule = random_rule(family, seed, fills_space=seed % 3 == 0)
    for board in (suited(each, rule) for each in boards):
        soup = soup_for(rule, board.width or 9, board.height or 9, seed)
        world = lg.World(soup, rule, board, engine="dense").advance(1).advance(generations - 1)
        assert world.snapshot() == reference(soup, generations, rule=rule, board=board)


# Each example compiles four kernels, and with many states those are large.
MANY_STATES = ("generations", "hensel-generations", "species", "super", "investigator")


@pytest.mark.parametrize(
    "family",
    [pytest.param(f, marks=pytest.mark.slow) if f in MANY_STATES else f for f in FAMILIES],
)
@few
@given(seeds, st.integers(1, 11), st.integers(-3, 3), st.integers(0, 1))
def test_every_engine_on_the_plane(family, seed, generations, place, start):
    """Each run is saved and loaded on the way, so positions and odd generations must be kept."""
    rule = lg.Rule(random_rule(family, seed, fills_space=seed % 3 == 0))
    soup = lg.Pattern.from_numpy(soup_for(rule, 18, 16, seed), 20 + place, -7 + place // 2)
    soup = soup.replace(rule=rule, generation=start)
    engines = [
        "auto",
        *(name for name in profiles_for(soup.dynamics) if name not in ("reference", "gpu")),
    ]
    assert len(engines) == 4 or rule.transition.reach > 1
    generations = generations if len(engines) == 4 else generations % 4
    expected = reference(soup, generations)
    for engine, ending in zip(engines, cycle(["rle", "mc"])):
        halfway = lg.World(soup, engine=engine).advance(generations // 2).snapshot()
        resumed = lg.World(lg.parse(lg.dumps(halfway, ending)), engine=engine)
        assert resumed.advance(generations - generations // 2).snapshot() == expected


@pytest.mark.parametrize("family", sorted(set(FAMILIES) - {"margolus"}))
@few
@given(seeds, boards().filter(lambda board: board.area), st.sampled_from(["in-place", "random"]))
def test_cells_taken_in_turn(family, seed, board, order):
    rule = random_rule(family, seed)
    assume(not lg.Rule(rule).transition.lattice.has_blocks)
    board = suited(board, rule)
    soup = soup_for(rule, board.width, board.height, seed)
    choices = {
        "rule": rule,
        "board": board,
        "order": order,
        "seed": seed if order == "random" else None,
    }
    assert lg.World(soup, **choices).advance(1).advance(2).snapshot() == reference(
        soup, 3, **choices
    )


@pytest.mark.parametrize("rule", ["/2/5", "Bugs", "two-species", "B2-a/S12", "Life|Seeds"])
@pytest.mark.parametrize("board", ["klein", "sphere", "fixed", "torus:12+5x12"])
def test_batches(rule, board):
    batch = soup_for(rule, 12, 12 * 20, seed=1).reshape(20, 12, 12)
    expected = [reference(each, 3, rule=rule, board=board).to_numpy() for each in batch]
    assert np.array_equal(lg.evolve(batch, 3, rule, board), expected)


@pytest.mark.parametrize("rule", ["Critters", "Sand", "B45/S34L", "R2,C3,S6-17,B9-16,NL"])
@pytest.mark.parametrize("count", [2, 7, 20, 70, 512])
def test_batches_with_parity(rule, count):
    """These counts take each way of grouping boards. Ten rows make layers of an odd height."""
    batch = soup_for(rule, 12, 10 * count, seed=1).reshape(count, 10, 12)
    expected = [reference(each, 3, rule=rule, board="torus").to_numpy() for each in batch[-3:]]
    assert np.array_equal(lg.evolve(batch, 3, rule)[-3:], expected)


@pytest.mark.parametrize(
    "rule", ["Critters", "Sand", "B45/S345L", "B4/S345L|B456/S34L", "LifeSuper"]
)
def test_a_large_world_in_bands_and_tiles_and_long_jumps(rule):
    soup = lg.Pattern.from_numpy(soup_for(rule, 40, 30, seed=2), -21, 3).replace(rule=rule)
    ends = [
        lg.World(soup, engine=e).advance(301).snapshot() for e in ("dense", "tiled", "hashlife")
    ]
    assert ends[0] == ends[1] == ends[2]
    small = soup_for(rule, 14, 6, seed=2)
    expected = reference(small, 37, rule=rule, board="torus").to_numpy()
    assert np.array_equal(
        lg.evolve(np.tile(small, (343, 300)), 37, rule), np.tile(expected, (343, 300))
    )


@pytest.mark.parametrize("rule", ["LifeSuper", "LifeInvestigator", "B45/S345LSuper"])
def test_a_rare_state_among_common_ones(rule):
    """Kernels take a shortcut where all states are low, so each of these lies at another offset."""
    rng, top = np.random.default_rng(1), lg.Rule(rule).states - 1
    cells = (rng.random((160, 70)) < 0.4).astype(np.uint8)
    for number in range(16):
        cells[10 * number + number % 7, (17 * number + 14) % 70] = (
            top - 2 * (number % 6) - number // 8
        )
    assert np.array_equal(
        lg.evolve(cells, 3, rule), reference(cells, 3, rule=rule, board="torus").to_numpy()
    )
    expected = reference(cells, 3, rule=rule)
    for engine in ("tiled", "hashlife"):
        assert lg.World(cells, rule, engine=engine).advance(3).snapshot() == expected


@pytest.mark.parametrize("rule", ["Single Rotation", "B3/S23|B/S12345678", "B2/S|B/S012345678"])
@pytest.mark.parametrize("count", [1, 5])
def test_a_cycle_is_skipped_only_by_whole_turns_of_both_phases(rule, count):
    boards = np.zeros((count, 6, 6), np.uint8)
    boards[:, 2, 2:5] = boards[1:, 3, 2] = 1
    for board, end in zip(boards, lg.evolve(boards, 10**12 + 1, rule), strict=True):
        world, seen = lg.World(board, rule, "torus", engine="reference"), {}
        while (key := (world.generation % 2, world.to_numpy().tobytes())) not in seen:
            seen[key] = world.advance().generation - 1
        left = (10**12 + 1 - world.generation) % (world.generation - seen[key])
        assert np.array_equal(end, world.advance(left).to_numpy())


def test_life_in_place_grows_mazes():
    world = lg.World(lg.Pattern.random(100, 100, seed=1), board="torus", order="in-place")
    assert world.advance(300).population / 100**2 == pytest.approx(0.4, abs=0.04)


def test_the_random_order_follows_its_seed():
    soup = soup_for("Life", 30, 30, 1)
    first, again, other = (lg.evolve(soup, 3, order="random", seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_fixed_rim_stays_and_counts():
    field = [[1, 1, 1], [0, 0, 0], [0, 0, 0]]
    assert lg.evolve(field, 5, board="fixed").tolist() == [[1, 1, 1], [0, 1, 0], [0, 0, 0]]


def naive_line(row, number, generations):
    for _ in range(generations):
        row = number >> 4 * np.roll(row, 1) + 2 * row + np.roll(row, -1) & 1
    return row


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [range(start, start + 64) for start in range(0, 256, 64)])
def test_all_elementary_rules_on_a_ring_and_on_an_endless_line(numbers):
    start = np.pad(soup_for("Life", 11, 1, seed=3)[0].astype(int), 20)
    for number in numbers:
        rule = f"rule {number}"
        assert np.array_equal(lg.evolve(start, 30, rule), naive_line(start, number, 30))
        world = lg.World(start, rule, engine="dense")
        for step in (1, 2, 5):
            expected = naive_line(start, number, world.advance(step).generation)
            assert np.array_equal(world.to_numpy((0, 0, 51, 1))[0], expected)
            assert world.background == world.get(-(10**9), 0) == expected[0]
            world = lg.World(lg.parse(lg.dumps(world.snapshot())), engine="dense")


def test_rule_90_far_ahead():
    assert list(lg.World([1], "rule 90").advance(2**50).snapshot()) == [(-(2**50), 0), (2**50, 0)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rule": "Bugs", "engine": "hashlife"}, "range 5: use 'dense'"),
        ({"board": "tube:0x9", "engine": "tiled"}, "only on the plane"),
        ({"rule": "/02/3"}, "needs a finite board"),
        ({"order": "in-place"}, "needs a finite board"),
        ({"rule": "BBM", "board": "torus:15x20"}, "even sides.*use torus:14x20 or torus:16x20"),
        ({"rule": "B4/S3L", "board": "box:1x3"}, "use box:2x2 or box:2x4"),
        ({"rule": "BBM", "board": "torus:8+1x8"}, r"shifts.*use torus:8x8 or torus:8\+2x8"),
        ({"rule": "B4/S3L", "board": "klein:9x8"}, "use torus:10x8 or box:10x8"),
        ({"rule": "BBM", "board": "torus:8x8", "order": "random"}, "whole blocks"),
        ({"order": "backwards"}, "unknown order"),
        ({"seed": 1}, "for the order 'random'"),
    ],
)
def test_what_cannot_run_says_why(settings, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.World([[1]], **settings)


def test_threads_share_one_map_of_the_board(monkeypatch):
    """From Python 3.12 on, nothing keeps two threads from both computing a cached property."""
    from lifegame.engines.dense import byte_map, bytewise

    make, made = byte_map.ByteMap.where.func, []
    monkeypatch.setattr(bytewise, "_PART_WORK", 500)
    monkeypatch.setattr(
        byte_map.ByteMap, "where", property(lambda m: made.append(make(m)) or made[-1])
    )
    lg.World(lg.Pattern.random(40, 40, seed=1), board="torus", order="in-place").advance()
    assert len(made) == 1
