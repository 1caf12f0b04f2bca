import itertools
import os
import random
import threading
import types
from functools import partial

import numpy as np
import pytest
from support import soup_for

import lifegame as lg


def life_by_count(alive, neighbours):
    return neighbours == 3 or (alive and neighbours == 2)


def life_by_neighbours(state, neighbours):
    return life_by_count(state, sum(neighbours))


@pytest.mark.parametrize(
    "rule",
    [
        lg.Rule.from_function(life_by_count),
        lg.Rule.from_function(life_by_neighbours),
        lg.Rule.from_function(
            lambda state, total: total == 3 or (state and total == 4), neighbourhood=9
        ),
        lg.Rule.from_function(
            lambda _, total: 5 <= total <= 7, weights=[[2, 2, 2], [2, 1, 2], [2, 2, 2]]
        ),
        lg.World(rule=life_by_count).rule,
    ],
)
def test_any_function_that_behaves_as_life_is_life(rule):
    assert rule == lg.Rule("B3/S23")


def test_functions_find_their_families():
    assert str(lg.Rule.from_function(lambda s, n: np.count_nonzero(n) % 2)) == "B1357/S1357"
    assert str(lg.Rule.from_function(lambda s, n: n == 2, neighbourhood=6)) == "B2/S2H"
    assert str(lg.Rule.from_function(lambda s, n: n[0] ^ n[1], neighbourhood=2)) == "rule 90"
    assert str(lg.Rule.from_function(lambda s, n: n == (1, 0), neighbourhood=2)) == "rule 80"


def rolled(array, offsets):
    return [np.roll(array, (-dy, -dx), (0, 1)).astype(int) for dx, dy in offsets]


@pytest.mark.parametrize(
    "offsets", [[(1, 2), (-2, 1), (0, 0), (3, -3)], [(0, -1), (1, 1), (-1, 0)]]
)
def test_neighbours_come_in_the_order_of_their_offsets(offsets):
    def function(state, cells):
        return (state + 2 * cells[0] + cells[1] * cells[-1]) % 3

    rule, soup = lg.Rule.from_function(function, 3, offsets), soup_for("/2/3", 21, 17, seed=1)
    assert np.array_equal(lg.evolve(soup, 1, str(rule)), function(soup, rolled(soup, offsets)))


def test_weights_may_be_negative_and_count_the_cell():
    weights = {(2, 0): 3, (0, 0): -1, (-1, 1): -2}
    rule = lg.Rule.from_function(lambda state, total: (total + state) % 4, 4, weights)
    soup = soup_for("/2/4", 21, 17, seed=1)
    total = sum(w * cells for w, cells in zip(weights.values(), rolled(soup, weights), strict=True))
    assert np.array_equal(lg.evolve(soup, 1, str(rule)), (total + soup) % 4)


def test_the_function_is_not_called_again():
    calls = []
    rule = lg.Rule.from_function(
        lambda state, count: calls.append(1) or count % 2, neighbourhood="knight"
    )
    calls.clear()
    assert lg.evolve(soup_for("Life", 30, 30, 1), 5, rule).any()
    assert not calls


def test_two_species_both_persist():
    start = lg.Pattern.random(50, 50, seed=1)
    states = lg.World(start, "two-species", "torus").advance(2000).to_numpy()
    assert np.bincount(states.ravel())[1:] == pytest.approx([850, 250], abs=100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((life_by_neighbours, 9), "past the limit.*count"),
        ((lambda state, count: count,), r"gave 2 for \(0, 2\)"),
        ((lambda state, count: None,), "gave None"),
        ((lambda state: 0,), "function of"),
        ((life_by_count, 1), "from 2 to 256"),
        ((life_by_count, 2, "queen"), "unknown neighbourhood"),
        ((life_by_count, 2, [[1, 1, 1], [1, 0, 1], [1, 1, 1]]), "weights="),
        ((life_by_count, 2, {(1, 0): 10**12}), "past the limit"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.Rule.from_function(*arguments)


GENERATOR = np.random.default_rng(1)


def lightning(state, count, generator):
    return state or (count == 8 and generator.random() < 1e-9)


def chance(share):
    return GENERATOR.random() < share


helpers = types.ModuleType("helpers")
helpers.generator = random.Random(3)


class Forest:
    def __init__(self):
        self.generator = random.Random(1)

    def rule(self, state, count):
        return lightning(state, count, self.generator)


@pytest.mark.parametrize(
    "function",
    [
        lambda state, count: count == 3 and random.random() < 0.5,
        lambda state, around: random.choice(around),
        lambda state, count: os.urandom(1)[0] % 2,
        lambda state, count, calls=itertools.count(): next(calls) > 500,  # noqa: B008
        lambda state, count: lightning(state, count, random),
        lambda state, around: lightning(state, sum(around), np.random),
        lambda state, count: lightning(state, count, GENERATOR),
        partial(lightning, generator=np.random.default_rng(2)),
        Forest().rule,
        lambda state, count: state or (count == 8 and chance(1e-9)),
        lambda state, count: lightning(state, count, helpers.generator),
        lambda state, count: random.SystemRandom().random() < 1e-3,
        lambda state, count: np.random.default_rng().random() < 1e-3,
    ],
)
def test_a_function_of_chance_is_refused_however_rare_the_chance(function):
    with pytest.raises(lg.RuleError, match=r"answers vary|draws random numbers"):
        lg.Rule.from_function(function)


def test_one_case_of_chance_among_thousands_is_found():
    def rule(state, around):
        return random.randrange(3) if state == 0 and set(around) == {1} else sum(around) % 3

    with pytest.raises(lg.RuleError, match=r"for \(0, \(1, 1, 1, 1, 1, 1, 1, 1\)\)"):
        lg.Rule.from_function(rule, states=3)


def test_chance_is_refused_on_a_graph_too():
    with pytest.raises(lg.RuleError, match="answers vary"):
        lg.GraphWorld([(0, 1)], rule=lambda state, count: random.random() < 0.5)


def test_another_threads_random_numbers_are_not_held_against_a_function():
    calls = itertools.count()

    def life(state, count):
        if next(calls) % 100 == 0:
            (other := threading.Thread(target=random.random)).start()
            other.join()
        return life_by_count(state, count)

    assert lg.Rule.from_function(life) == lg.Rule("Life")
