import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import WIDE_TABLE, lifelike_rules, numpy_life, reference, seeds, sides, soup_for

import lifegame as lg


@given(seeds, st.sampled_from([1, 3, 16, 65, 130]), sides, sides, st.booleans(), st.integers(0, 9))
def test_every_board_of_a_batch_evolves_alone(seed, count, height, width, wrap, generations):
    batch = np.random.default_rng(seed).integers(0, 2, (count, height, width), np.uint8)
    result = lg.evolve(batch, generations, board="torus" if wrap else "box")
    assert np.array_equal(result, numpy_life(batch, generations, wrap))


@given(lifelike_rules, seeds)
def test_batches_follow_any_rule(rule, seed):
    batch = np.random.default_rng(seed).integers(0, 2, (20, 5, 7))
    expected = [reference(each, 3, rule=rule, board="torus").to_numpy() for each in batch]
    assert np.array_equal(lg.evolve(batch, 3, rule), expected)


@pytest.mark.parametrize("shape", [(300, 32, 32), (3, 400, 300)])
def test_threads_share_out_a_batch(shape):
    batch = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    assert np.array_equal(lg.evolve(batch, 70, threads=2), numpy_life(batch, 70))


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
@pytest.mark.parametrize("generations", [0, 2])
def test_shape_and_type_are_kept_and_the_input_is_left_alone(dtype, generations):
    given = np.random.default_rng(1).integers(0, 2, (9, 8, 3, 2)).astype(dtype).T
    given.flags.writeable = False
    result = lg.evolve(given, generations)
    assert result.dtype == dtype
    assert np.array_equal(result, numpy_life(given.astype(np.uint8), generations))
    assert not np.shares_memory(result, given)


def test_nested_lists_and_empty_batches():
    blinker = [[False] * 3, [True] * 3, [False] * 3]
    assert lg.evolve(blinker, board="box").tolist() == [[False, True, False]] * 3
    assert lg.evolve(np.zeros((0, 4, 4))).shape == (0, 4, 4)


@pytest.mark.parametrize(
    ("array", "settings", "message"),
    [
        ([[1]], {"board": "plane"}, "cannot use the plane"),
        ([[1, 0]], {"board": lg.Torus(1, 2)}, "2 wide and 1 high"),
        ([[255]], {}, "no state 255"),
        (1, {}, "rows and columns"),
        ([[1]], {"generations": -1}, "at least 0"),
    ],
)
def test_mistakes_are_explained(array, settings, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.evolve(array, **settings)


@pytest.mark.parametrize(
    ("dtype", "states", "expected"),
    [
        (np.int8, 128, np.int8),
        (np.int8, 200, np.uint8),
        (bool, 3, np.uint8),
        (np.float16, 256, np.float16),
    ],
)
def test_a_type_that_is_too_small_for_the_states_gives_way(dtype, states, expected):
    result = lg.evolve(np.ones((1, 1), dtype), states - 2, f"//{states}")
    assert (result.tolist(), result.dtype) == ([[states - 1]], expected)


RADIUS_3 = [(dx, 0) for dx in (-3, -2, -1, 1, 2, 3)]
RULES = {
    "a circuit": "B2-a/S12",
    "a circuit of three planes": "345/2/5",
    "a circuit on a line": "rule 110",
    "sums in a square": "R4,C3,S20-50,B25-40",
    "sums in a diamond": "R7,C2,S30-70,B40-60,NN",
    "sums of two bytes": "R9,C2,S100-190,B120-150",
    "sums on a line": lambda: lg.Rule.from_function(
        lambda state, cells: (state + cells[0] * cells[5] + sum(cells[1:4])) % 2, 2, RADIUS_3
    ),
    "look-ups": lambda: lg.parse(WIDE_TABLE).rule,
}


@pytest.mark.parametrize("kind", RULES)
@settings(max_examples=10)
@given(
    seeds,
    st.sampled_from([2, 3, 7, 12, 30, 64, 100, 1100]),
    st.sampled_from(["torus", "box", "fixed", "klein", "cross"]),
    st.sampled_from([1, 2, 5, 9, 33]),
    st.integers(1, 11),
    st.sampled_from(["synchronous"] * 3 + ["in-place", "random"]),
)
def test_a_board_evolves_in_a_batch_as_in_a_world(kind, seed, count, board, width, height, order):
    rule = RULES[kind]() if callable(RULES[kind]) else lg.Rule(RULES[kind])
    shape = (width,) if rule.transition.lattice.is_line else (height, width)
    batch = soup_for(rule, np.prod(shape), count, seed).reshape(count, *shape)
    choices = {"board": board, "order": order, "seed": seed if order == "random" else None}
    result = lg.evolve(batch, 9, rule, **choices)
    for index in {0, seed % count, count - 1}:
        expected = lg.World(batch[index], rule, **choices).advance(9).to_numpy()
        assert np.array_equal(result[index], expected.reshape(shape))
