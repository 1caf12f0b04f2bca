"""Patterns under triangular, Margolus and alternating rules keep their meaning."""

import warnings
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import at_origin, random_rule, reference, seeds, soup_for

import lifegame as lg

RULES = ["BBM", "Critters", "B45/S345L", "R1,C2,S3-5,B4-5,NL"]
places = st.tuples(st.integers(-3, 3), st.integers(-3, 3))


def soup(rule, place=(0, 0), seed=1):
    return lg.Pattern.from_numpy(soup_for("Life", 7, 6, seed), *place).replace(rule=rule)


def outcome(pattern):
    return at_origin(reference(pattern, 3))


@pytest.mark.parametrize("rule", RULES)
@given(place=places, generation=st.integers(0, 1))
def test_a_file_means_the_same_without_its_position(rule, place, generation):
    """LifeViewer ignores Pos, and Golly heeds it, so both must agree on what we write."""
    pattern = soup(rule, place).replace(generation=generation)
    text = lg.dumps(pattern)
    assert lg.parse(text) == pattern
    unplaced = "#CXRLE Gen=1\n" * generation + text.split("\n", 1)[1]
    assert outcome(lg.parse(unplaced)) == outcome(pattern)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "csv", "lif", "npy", "png"])
@pytest.mark.parametrize("board", ["plane", "torus:14x10", "box:18x14"])
def test_every_format_keeps_the_parity(rule, ending, board, tmp_path):
    for place in product((2, 3), repeat=2):
        pattern, path = soup(rule, place).replace(board=board), tmp_path / f"saved.{ending}"
        with warnings.catch_warnings(action="ignore"):  # Some formats drop the rule.
            (lg.record if ending == "png" else lg.save)(pattern, path)
        assert outcome(lg.load(path, rule).replace(board=board)) == outcome(pattern)


def test_lifeviewers_rules_count_from_the_corner_and_gollys_from_the_position():
    body = "#CXRLE Pos=1,0\nx = 1, y = 1, rule = {}\no!"
    assert list(lg.parse(body.format("B1/SL"))) == list(lg.parse(body.format("BBM"))) == [(2, 0)]
    assert list(lg.parse(body.format("R1,C2,S,B1,NL"))) == [(1, 0)]


@pytest.mark.parametrize("board", ["plane", "torus:8x6"])
def test_an_odd_generation_of_bbm_needs_no_generation_in_its_file(board):
    """So it runs rightly in LifeViewer, and we read the files that LifeViewer pads in this way."""
    pattern = (
        lg.World(np.pad(soup_for("Life", 6, 4, 1), 1, constant_values=1), "BBM", board)
        .advance()
        .snapshot()
    )
    bare = lg.parse(lg.dumps(pattern).split("\n", 1)[1])
    assert outcome(bare) == outcome(pattern)


def test_a_reader_moves_an_odd_corner_the_way_that_has_room():
    assert list(lg.parse("x = 2, y = 2, rule = BBM:P4,4\no$bo!")) == [(2, 2), (3, 3)]
    assert lg.parse("x = 3, y = 1, rule = BBM:P4,4\n3o!").bounds.x == 0


@pytest.mark.parametrize("rule", RULES)
@given(place=places, side=st.sampled_from([20, 22]))
def test_centring_on_a_board_keeps_the_parity(rule, place, side):
    pattern = soup(rule, (place[0] - 50, place[1]))
    assert outcome(pattern.replace(board=lg.Torus(side, side)).placed()) == outcome(pattern)


def test_a_board_with_no_room_to_keep_it_says_so():
    with pytest.raises(lg.BoardError, match="odd number of cells"):
        lg.World(lg.Pattern.from_numpy([[1, 1]], x=1), "BBM", "torus:2x2")


@given(place=places, generation=st.integers(0, 1), turns=st.integers(1, 3))
def test_a_symmetric_margolus_rule_commutes_with_rotation(place, generation, turns):
    pattern = soup("BBM", place).replace(generation=generation)
    expected = np.rot90(outcome(pattern).to_numpy(), -turns)
    assert np.array_equal(outcome(pattern.rotate(90 * turns)).to_numpy(), expected)


@given(place=places)
def test_a_half_turn_of_triangles(place):
    pattern = soup("B45/S345L", place)
    assert np.array_equal(
        outcome(pattern.rotate(180)).to_numpy(), np.flip(outcome(pattern).to_numpy())
    )


@pytest.mark.parametrize(
    ("rule", "x", "generation", "cure"),
    [
        ("BBM", 1, 0, r"paste it at \(0, 0\)"),
        ("BBM", 0, 1, r"paste it at \(1, 1\)"),
        ("B4/S3L", 3, 0, r"paste it at \(2, 0\)"),
        ("Life|Seeds", 0, 1, "advance one of the two"),
    ],
)
def test_a_paste_that_would_lose_the_parity_is_refused(rule, x, generation, cure):
    world = lg.World(rule=rule).advance(generation)
    with pytest.raises(lg.LifeError, match=cure):
        world.paste(soup(rule), x, 0)
    assert world.population == 0


@given(seeds, st.sampled_from(["plane", "torus:8x6", "torus:8+2x6", "tube:0x6"]), st.integers(0, 9))
def test_backwards_undoes_forwards(seed, board, generations):
    rule = random_rule("margolus", seed | 1, fills_space=seed % 3 == 0)
    world = lg.World(soup(rule, seed=seed), board=board).advance(seed % 4)
    start = world.snapshot()
    assert world.advance(generations).advance(-generations).snapshot() == start
    earlier = world.advance(-generations).snapshot()
    assert earlier.generation == start.generation - generations
    for ending in ("rle", "mc"):
        assert reference(lg.parse(lg.dumps(earlier, ending)), generations) == start


def test_a_long_way_back():
    world = lg.World([[1]], "BBM").advance(-(10**12))
    assert list(world.snapshot()) == [(-(10**12), -(10**12))]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({}, "only a Margolus rule"), ({"rule": "BBM", "board": "box:4x4"}, "lost at the edges")],
)
def test_what_cannot_run_backwards_says_why(settings, reason):
    with pytest.raises(lg.LifeError, match=reason):
        lg.World([[1]], **settings).advance(-1)


@pytest.mark.parametrize("family", ["triangular", "margolus", "alternating", "weighted-triangular"])
@given(seed=seeds, place=places, generation=st.integers(0, 1))
def test_explain_foretells_the_step(family, seed, place, generation):
    rule = lg.Rule(random_rule(family, seed % 4))
    world = lg.World(soup(rule, place, seed).replace(generation=generation))
    fates, _, area = world.explain()
    lives = np.isin(fates, [lg.Fate.BORN, lg.Fate.SURVIVES])
    assert np.array_equal(lives, world.advance().to_numpy(area) == 1)


def test_a_generation_below_0_does_not_outlive_its_reversible_rule():
    early = lg.World(lg.pattern("glider"), "Critters").advance(-5).snapshot()
    for plain in (early.replace(rule="Life"), lg.parse(lg.dumps(early), rule="Life")):
        assert lg.World(lg.parse(lg.dumps(plain))).snapshot().generation == 1


@pytest.mark.parametrize("rule", ["BBM", "Critters", "Life|Seeds"])
def test_evolve_goes_on_from_any_generation(rule):
    boards = np.random.default_rng(1).random((20, 8, 8)) < 0.3
    first = lg.evolve(boards, 3, rule)
    assert (lg.evolve(first, 4, rule, start=3) == lg.evolve(boards, 7, rule)).all()
    if "|" not in rule:
        assert (lg.evolve(first, -3, rule, start=3) == boards).all()
    with pytest.warns(lg.LifeWarning, match="the generation is odd"):
        lg.dumps(lg.World(boards[0], rule).advance(3).snapshot(), "cells")
