import copy
import pickle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import FAMILIES, GLIDER, random_rule, seeds, soup_for

import lifegame as lg

SOUP = lg.Pattern.random(128, 128, seed=1).to_numpy()
UNCHANGING = "B/S012345678"
probabilities = st.sampled_from([0, 1, 0.5, 1e-12, 1 - 1e-12]) | st.floats(0, 1)
orders = st.sampled_from(["synchronous", "synchronous", "in-place", "random"])


def voter(state, count):
    return {1: count / 8, 0: 1 - count / 8}


def forest_fire(state, around):
    if state == 1:
        return 2 if 2 in around else {1: 0.99, 2: 0.01}
    return 0 if state else {0: 0.7, 1: 0.3}


VOTER, FIRE = lg.Rule.from_function(voter), lg.Rule.from_function(forest_fire, 3, 4)


@pytest.mark.parametrize(
    "family", [*(f for f in FAMILIES if f not in ("margolus", "named")), "voter", "fire"]
)
@settings(max_examples=20)
@given(seeds, probabilities, probabilities, orders, st.sampled_from([2, 6, 16, 18, 34]))
def test_dense_equals_the_reference_however_a_run_is_split(
    family, seed, alpha, noise, order, width
):
    rule = {"voter": VOTER, "fire": FIRE}.get(family) or lg.Rule(random_rule(family, seed))
    assume(not rule.transition.lattice.has_blocks)
    kinds = ["torus", "box", "fixed", "klein"][: 2 if rule.transition.has_parity else 4]
    start = lg.Pattern.from_numpy(soup_for(rule, width, 4, seed))
    start = start.replace(generation=[0, 1, 2**64 - 4][seed % 3])
    chosen = {"board": f"{kinds[seed % len(kinds)]}:{width}x4", "order": order, "seed": seed}
    start = start.replace(rule=rule, alpha=alpha, noise=noise / 4, **chosen)
    expected = lg.World(start, engine="reference").advance(9).snapshot()
    assert lg.World(start, engine="dense").advance(9).snapshot() == expected
    part = lg.World(start, engine="dense").advance(seed % 9).snapshot()
    reopened = lg.parse(lg.dumps(part.replace(comments=()), ["rle", "mc"][seed % 2]))
    assert lg.World(reopened).advance(9 - seed % 9).snapshot() == expected


def test_threads_and_calls_make_no_difference():
    soup, chances = lg.Pattern.random(1100, 1000, seed=1).to_numpy(), {"alpha": 0.7, "noise": 0.01}
    whole = lg.evolve(soup, 4, seed=3, threads=1, **chances)
    half = lg.evolve(soup, 1, seed=3, threads=3, **chances)
    assert (lg.evolve(half, 3, start=1, seed=3, threads=2, **chances) == whole).all()
    assert (lg.evolve(soup, 4, seed=4, **chances) != whole).any()


@pytest.mark.parametrize(
    ("alpha", "least", "most"), [(0.5, 0.36, 0.4), (0.8, 0.19, 0.23), (0.95, 0, 0.03)]
)
def test_the_known_densities_of_asynchronous_life(alpha, least, most):
    soups = np.random.default_rng(1).random((6, 128, 128)) < 0.5
    assert least < lg.evolve(soups, 6000, alpha=alpha, seed=1).mean() < most


def test_draws_are_fair_and_independent():
    frames = lg.trajectory(np.zeros((2, 256, 256), bool), 32, "B/S", noise=0.3, seed=1)[1:]
    centred, limit = (frames - 0.3) / np.sqrt(0.21), 4.5 / np.sqrt(frames.size)
    assert abs(centred.mean()) < limit
    for axis, lag in [(0, 1), (0, 2), (1, 1), (2, 1), (2, 2), *((3, n) for n in range(1, 35))]:
        assert abs((centred * np.roll(centred, lag, axis)).mean()) < limit
    assert frames.sum(axis=(2, 3)).std() == pytest.approx(np.sqrt(0.21 * 256**2), rel=0.3)


def test_noise_strikes_only_a_cell_that_takes_its_turn_and_picks_any_other_state():
    same = lg.Rule.from_function(lambda state, count: state, 4)
    after = lg.evolve(np.full((500, 500), 2), 1, same, alpha=0.5, noise=0.6, seed=1)
    assert np.bincount(after.ravel()) / after.size == pytest.approx([0.1, 0.1, 0.7, 0.1], abs=0.004)
    assert (lg.evolve(SOUP, 1, UNCHANGING, noise=1) == 1 - SOUP).all()
    assert (lg.evolve(SOUP, 9, alpha=0, noise=1) == SOUP).all()


def test_a_mapping_gives_each_state_with_its_probability():
    soup = lg.Pattern.random(700, 700, seed=1).to_numpy()
    counts, after = (
        lg.World(soup, board="torus").explain().counts,
        lg.evolve(soup, 1, voter, seed=1),
    )
    shares = [after[counts == count].mean() for count in range(9)]
    assert shares == pytest.approx(np.arange(9) / 8, abs=0.01)
    assert (shares[0], shares[8]) == (0, 1)


def test_a_random_rule_has_one_spelling_and_a_certain_mapping_is_no_chance():
    assert lg.Rule(str(FIRE)) == FIRE == pickle.loads(pickle.dumps(FIRE))
    coin = lg.Rule.from_function(
        lambda state, count: 1 if state else {False: 0.75, True: 0.25}, takes="count"
    )
    assert coin == lg.Rule("Species/C=2/P=.5,.5_.75,.25/0to3=0..8/1to1=0..8")
    life = lg.Rule.from_function(lambda s, count: {int(count == 3 or (s and count == 2)): 1.0})
    assert life == lg.Rule("Life")


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ({0: 0.5, 1: 0.4}, "add up to 0.9, and not to 1"),
        ({0: 1.5, 1: -0.5}, "state 0 must be a number from 0 to 1, not 1.5"),
        ({0: float("nan")}, "from 0 to 1"),
        ({0: 0.5, 2: 0.5}, "2 is no state"),
        ({}, "add up to 0"),
    ],
)
def test_a_bad_mapping_is_refused_naming_the_case(answer, problem):
    with pytest.raises(lg.RuleError, match=rf"for \(1, 4\) .*{problem}"):
        lg.Rule.from_function(lambda state, count: answer if (state, count) == (1, 4) else 0)


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"alpha": 1.5, "board": "torus"}, "alpha must be a number from 0 to 1, not 1.5"),
        ({"noise": "0.1", "board": "torus"}, "noise must be a number from 0 to 1"),
        ({"alpha": 0.5}, "alpha 0.5 needs a finite board"),
        ({"rule": VOTER}, "needs a finite board"),
        ({"rule": "BBM", "board": "torus:4x4", "noise": 0.1}, "no alpha or noise"),
        ({"rule": f"{VOTER}History"}, "not for a rule with probabilities"),
        ({"rule": "Species/P=0.5,0.5/0to2=1"}, "needs C="),
        ({"rule": "Species/C=2/P=0.5/0to2=1"}, "rows of 2"),
        ({"rule": lambda state, count: np.random.default_rng().integers(2)}, "return a mapping"),
        ({"seed": 1}, "a seed is for"),
    ],
)
def test_refusals(settings, problem):
    with pytest.raises(lg.LifeError, match=problem):
        lg.World(GLIDER, **settings)


def test_too_many_distributions_are_refused():
    with pytest.raises(lg.RuleError, match="at most 254 different sets"):
        lg.Rule.from_function(
            lambda _, n: {0: n / 800, 1: 1 - n / 800}, weights=[[100] * 3] * 2 + [[100, 0, 100]]
        )


def test_a_world_keeps_its_luck_and_has_no_fate():
    world = lg.World(SOUP, board="torus", alpha=0.01)
    twins = copy.copy(world), pickle.loads(pickle.dumps(world)), lg.World(world.snapshot())
    assert {each.advance(50).snapshot() for each in twins} == {world.advance(50).snapshot()}
    for still in (world, lg.World(lg.pattern("block"), VOTER, "torus:8x8")):
        assert lg.identify(still).kind == "random"
        assert "no fixed fate" in str(lg.identify(still))
    assert world.snapshot().replace(board="plane").alpha == 1
    assert lg.World(SOUP, board="torus", alpha=1, seed=1).seed is None
    with pytest.warns(lg.LifeWarning, match="alpha 0.01"):
        lg.dumps(world.snapshot(), "cells")


def test_commands_and_pictures(command):
    chances = "--board", "torus:20x20", "--alpha", 0.8, "--noise", 0.01, "--seed", 5
    world = lg.World(GLIDER, board="torus:20x20", alpha=0.8, noise=0.01, seed=5)
    assert "alpha 0.8, noise 0.01, seed 5" in command("run", "bo$2bo$3o!", "-g", 3, *chances)[1]
    command("run", "bo$2bo$3o!", "-g", 30, "-o", "a.rle", *chances)
    command("render", "a.rle", "-g", 10, "-o", "b.png")
    command("render", "bo$2bo$3o!", "-g", 40, "-o", "c.png", "--alpha", 0.5, *chances)
    assert lg.load("b.png") == lg.load("c.png", pick=2) == world.advance(40).snapshot()
    assert "no fixed fate" in command("identify", "a.rle")[1]
    assert "no fixed fate" in command("run", "a.rle", "--until-stable")[2]
    assert "probabilities" in command("census", "--rule", VOTER)[2]


def test_the_app_replays_chance_and_claims_nothing():
    driver = SessionDriver()
    driver.board(text="torus:12x12", alpha=0.5, noise=0.002)
    seen = []
    for _ in range(40):
        driver.step()
        seen.append(driver.cells)
        assert not driver.status["notice"]
    driver.back()
    assert driver.cells == seen[-2]
    assert len(set(seen)) > 1
    driver.clear()
    driver.rule(text="rule 30")
    driver.rule(text="Life")
    assert (driver.status["alpha"], driver.status["noise"]) == (0.5, 0.002)
    driver.board(text="plane")
    assert driver.status["alpha"] == 1


def test_a_typed_comment_gives_chance_or_a_note():
    body = "x = 1, y = 1, rule = B3/S23{}\no!"
    assert lg.parse("#C Chance: alpha .5\n" + body.format(":T4,4")).alpha == 0.5
    for comment, board in [("alpha 0,5, seed 4", ":T4,4"), ("alpha 0.5, seed 4", "")]:
        with pytest.warns(lg.LifeWarning, match="passed over"):
            lg.parse(f"#C Chance: {comment}\n" + body.format(board))
    assert lg.Rule.from_function(lambda _, n: {1: 1 - 0.1 * n - 0.2, 0: 0.1 * n + 0.2}).states == 2
