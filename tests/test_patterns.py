import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GLIDER, arrays, offsets, patterns, states_of

import lifegame as lg

near = st.integers(-80, 80)


@given(arrays(states=256) | arrays(), offsets, offsets)
def test_an_array_becomes_its_cells_and_comes_back(array, x, y):
    pattern = lg.Pattern.from_numpy(array, x, y)
    expected = {(x + int(i), y + int(j)): array[j, i] for j, i in np.argwhere(array)}
    assert list(states_of(pattern).items()) == list(expected.items())
    assert pattern.population == len(expected)
    assert pattern.cells.top_state == array.max()
    assert pattern.get(x, y) == array[0, 0]
    assert pattern == lg.Pattern.from_cells(expected)
    assert np.array_equal(pattern.to_numpy((x, y, *pattern.size)), array)
    if expected:
        xs, ys = zip(*expected, strict=True)
        assert pattern.bounds == lg.Rect.between(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


@given(patterns(offsets=near) | patterns(), patterns(offsets=near))
@pytest.mark.parametrize("operation", [operator.or_, operator.and_, operator.sub, operator.xor])
def test_set_algebra_is_that_of_sets(operation, a, b):
    expected = operation(set(a), set(b))
    result = operation(a, b)
    assert result.population == len(expected)
    assert all(cell in result for cell in list(expected)[:200])
    assert result == lg.Pattern.from_cells(expected)


@given(patterns(states=5, offsets=near), patterns(states=3, offsets=near))
def test_in_a_union_the_right_hand_state_wins(a, b):
    assert states_of(a | b) == states_of(a) | states_of(b)


@given(patterns(states=4, offsets=near), near, near, st.integers(0, 150), st.integers(0, 150))
def test_crop_keeps_what_is_inside(pattern, x, y, width, height):
    inside = {
        (i, j): state
        for (i, j), state in states_of(pattern).items()
        if x <= i < x + width and y <= j < y + height
    }
    assert states_of(pattern.crop(x, y, width, height)) == inside
    window = pattern.to_numpy((x, y, width, height))
    assert states_of(lg.Pattern.from_numpy(window, x, y)) == inside


@given(patterns(states=4), st.integers(-4, 4))
def test_turns_and_flips_are_numpys_and_keep_the_corner(pattern, turns):
    array = pattern.to_numpy()
    for moved, expected in [
        (pattern.rotate(90 * turns), np.rot90(array, -turns)),
        (pattern.flip(), array[:, ::-1]),
        (pattern.flip("vertical"), array[::-1]),
    ]:
        assert np.array_equal(moved.to_numpy(), expected)
        assert moved.bounds[:2] == pattern.bounds[:2]


@given(patterns(), st.integers(1, 40))
def test_equality_and_hash_do_not_depend_on_the_storage(pattern, margin):
    x, y, width, height = pattern.bounds
    area = (x - margin, y - margin, width + margin, height + margin)
    same = lg.Pattern.from_numpy(pattern.to_numpy(area), *area[:2]).replace(name="other")
    assert {same, pickle.loads(pickle.dumps(pattern))} == {pattern}
    assert (pattern.shift(1, 0) == pattern) == (not pattern)


def test_equal_bounds_and_population_are_not_enough():
    assert GLIDER.flip() != GLIDER
    assert lg.Pattern.from_numpy([[2]]) != lg.Pattern.from_numpy([[1]])


def test_far_apart_cells_cost_nothing():
    pair = GLIDER | GLIDER.shift(10**40, -(10**35))
    assert (pair.population, pair.bounds.width) == (10, 10**40 + 3)
    assert pair - GLIDER == GLIDER.shift(10**40, -(10**35))
    with pytest.raises(lg.TooLargeError):
        pair.to_numpy()


def test_soups_follow_their_density_and_seed():
    soup = lg.Pattern.random(300, 200, density=0.35, seed=1)
    assert soup.size == (300, 200)
    assert soup.population / 60000 == pytest.approx(0.35, abs=0.01)
    assert soup == lg.Pattern.random(300, 200, 0.35, seed=1) != lg.Pattern.random(300, 200, 0.35)
    assert [lg.Pattern.random(5, 3, density).population for density in (0, 1)] == [0, 15]


def test_repr_shows_facts_and_a_picture():
    named = GLIDER.shift(2, -1).replace(name="Glider", rule="Life")
    assert repr(named) == "<Pattern 'Glider': 5 cells, 3x3 at (2, -1), B3/S23>\n.O.\n..O\nOOO"
    assert repr(lg.Pattern()) == "<Pattern: 0 cells, 0x0 at (0, 0)>"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: lg.Pattern([[1]]),
        lambda: lg.Pattern.from_numpy([[1, 0], [1]]),
        lambda: lg.Pattern.from_numpy([[0.5]]),
        lambda: lg.Pattern.from_numpy([[256]]),
        lambda: lg.Pattern.from_numpy([[-1]]),
        lambda: lg.Pattern.from_numpy([[float("nan")]]),
        lambda: lg.Pattern.from_numpy([["O"]]),
        lambda: lg.Pattern.from_numpy(np.ones((2, 2, 2))),
        lambda: lg.Pattern.from_cells([(1, 2, 3)]),
        lambda: lg.Pattern.random(4, 4, density=35),
        lambda: lg.Pattern.random(4, 4, seed=-1),
        lambda: lg.Pattern.random(10**9, 10**9),
        lambda: GLIDER.rotate(45),
        lambda: GLIDER.flip("diagonal"),
        lambda: GLIDER.shift(0.5, 0),
        lambda: GLIDER.crop(0, 0, -1, 1),
    ],
)
def test_mistakes_are_life_errors(mistake):
    with pytest.raises(lg.LifeError):
        mistake()


def test_equal_patterns_hash_alike_whatever_their_background():
    plain = lg.parse("O.O")
    inverted = plain.replace(rule="rule 255", generation=1)
    assert (inverted.background, inverted, hash(inverted)) == (1, plain, hash(plain))
