"""What Dynamics says of a world, confirmed by stepping one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAMILIES, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.space.boards import Edges


@given(st.sampled_from(FAMILIES), seeds)
def test_space_fills_just_when_it_says_so(family, seed):
    blank = lg.Pattern().replace(rule=random_rule(family, seed, seed % 2), board="torus:2x2")
    assert blank.dynamics.fills_space == bool(reference(blank, 1))


@given(st.integers(0, 255), st.integers(0, 5))
def test_a_lines_background_is_what_a_blank_ring_becomes(number, generation):
    line = lg.Pattern().replace(rule=f"rule {number}")
    ring = reference(line, generation, board="ring:3")
    assert line.dynamics.background(generation) == ring.get(0, 0)


@pytest.mark.parametrize(("rule", "period"), [("Life", 1), ("B03/S23", 2), ("B03/S238", 1)])
def test_equal_cells_evolve_alike_only_a_whole_schedule_apart(rule, period):
    soup = lg.Pattern.random(8, 8, seed=1).replace(rule=rule)
    now, *later = (reference(soup.replace(generation=n), 1) for n in range(3))
    assert soup.dynamics.schedule.period == later.index(now) + 1 == period


@pytest.mark.parametrize("board", ["torus:7x5", "torus:7+1x5", "box:7x5", "fixed:7x5", "klein:7x5"])
def test_only_plainly_wrapped_edges_let_a_world_be_rolled(board):
    soup, dynamics = soup_for("Life", 7, 5, seed=2), lg.World(board=board).dynamics
    stepped = reference(soup, 2, board=board).to_numpy()
    rolled = reference(np.roll(soup, (2, 3), (0, 1)), 2, board=board).to_numpy()
    is_same = np.array_equal(rolled, np.roll(stepped, (2, 3), (0, 1)))
    assert is_same == (dynamics.edges is Edges.WRAPPED) == (dynamics.torus_size == (7, 5))


@pytest.mark.parametrize("order", ["synchronous", "in-place", "random"])
def test_a_deterministic_world_steps_alike_in_every_generation(order):
    soup = lg.Pattern.random(9, 9, seed=1).replace(board="torus", order=order)
    is_same = reference(soup, 3) == reference(soup.replace(generation=5), 3)
    assert is_same == soup.dynamics.is_deterministic
