import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FAMILIES, GLIDER, numpy_life, random_rule, seeds, soup_for

import lifegame as lg


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=7)
@given(seeds, st.sampled_from([0, 1, 2, 40]), st.sampled_from([1, 1, 3]), st.booleans())
def test_each_frame_is_the_reference_generation(family, seed, generations, step, has_chance):
    rule = lg.Rule(random_rule(family, seed))
    start = lg.Pattern.from_numpy(soup_for(rule, 6, 4, seed)).replace(
        rule=rule, generation=seed % 2
    )
    noise = 0.1 if has_chance and not rule.transition.lattice.has_blocks else None
    world = lg.World(
        start, board=["torus:6x4", "box:6x4"][seed // 2 % 2], noise=noise, engine="reference"
    )
    frames = lg.trajectory(world, generations, step=step)
    expected = [world.advance(step * bool(n)).to_numpy() for n in range(generations // step + 1)]
    assert np.array_equal(frames, expected)


@pytest.mark.parametrize(
    ("shape", "generations"), [((3, 2, 9, 7), 200), ((300, 5, 5), 3), ((0, 4, 4), 2)]
)
def test_a_batch_has_time_first(shape, generations):
    boards = np.random.default_rng(1).random(shape) < 0.4
    frames = lg.trajectory(boards, generations)
    assert (frames.shape, frames.dtype) == ((generations + 1, *shape), bool)
    for board in np.ndindex(shape[:-2]):
        assert (frames[-1][board] == numpy_life(boards[board], generations)).all()
    for chosen in ({"alpha": 0.5}, {"order": "random"}, {"order": "random", "noise": 0.1}):
        last = lg.trajectory(boards, generations, seed=1, **chosen)[-1]
        assert (last == lg.evolve(boards, generations, seed=1, **chosen)).all()


def test_the_plane_is_covered_wherever_anything_happens():
    frames = lg.trajectory(lg.pattern("R-pentomino"), 300)
    assert (frames[-1] == numpy_life(frames[0], 300, wrap=False)).all()
    ever = frames.any(axis=0)
    assert all(edge.any() for edge in (ever[0], ever[-1], ever[:, 0], ever[:, -1]))
    assert lg.trajectory(GLIDER.to_numpy(), 8, board="plane", step=4).shape == (3, 5, 5)
    assert lg.trajectory(lg.Pattern(), 2).shape == (3, 0, 0)


def test_a_line_has_no_y():
    cone = lg.trajectory([1], 2, "rule 30", "line").tolist()
    assert cone == [[0, 0, 1, 0, 0], [0, 1, 1, 1, 0], [1, 1, 0, 0, 1]]
    assert lg.trajectory(np.zeros((4, 9), int), 2, "rule 1").shape == (3, 4, 9)


@pytest.mark.parametrize(
    ("start", "generations"),
    [(np.zeros((64, 64)), 10**9), (GLIDER, 10**12), (GLIDER, 10**7), (lg.Pattern(), 10**30)],
)
def test_one_that_is_too_large_is_refused_at_once(start, generations):
    with pytest.raises(lg.TooLargeError, match="step="):
        lg.trajectory(start, generations)


def test_a_pattern_is_an_array_but_evolve_does_not_ignore_its_rule():
    assert np.asarray(GLIDER).tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert np.array(GLIDER, bool).dtype == bool
    with pytest.raises(lg.LifeError, match="to a World"):
        lg.evolve(GLIDER)


def test_results_are_tables():
    table = pd.DataFrame(lg.populations(lg.parse("2o$2o!", rule="Brian's Brain"), 1))
    assert table.to_dict("list") == {
        "generation": [0, 1],
        "population": [4, 12],
        "state_1": [4, 8],
        "state_2": [0, 4],
    }
    result = lg.census(20, seed=1)
    assert pd.DataFrame(result).set_index("apgcode")["count"].to_dict() == result.objects
