"""A board that defines nothing but its `fold`, as docs/contributing.md says, works everywhere."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GLIDER, reference, seeds, soup_for

import lifegame as lg
from lifegame.space.boards import registry


class Cylinder(lg.Board):
    kind, letter, label = "cylinder", "Y", "Cylinder"

    def fold(self, x, y):
        return x % self.width, y


class Leaky(lg.Torus):
    """Its parent wraps plainly, and its own fold leads on and off the board in turns."""

    def fold(self, x, y):
        is_off = (x < 0) | (x >= self.width) | (y < 0) | (y >= self.height)
        return x + is_off * (3 * y - 2 * x + 1), y + is_off * (x % 5 - 2)


def cylinder_life(array, generations):
    height, width = array.shape
    for _ in range(generations):
        padded = np.pad(np.pad(array, [(0, 0), (1, 1)], "wrap"), [(1, 1), (0, 0)])
        total = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        array = ((total == 3) | (total == 4) & (array == 1)).astype(np.uint8)
    return array


@pytest.mark.parametrize("engine", ["auto", "dense", "reference"])
def test_a_fold_that_leads_off_the_board_finds_dead_cells(engine):
    soup = soup_for("Life", 37, 21, seed=1)
    world = lg.World(soup, board=Cylinder(37, 21), engine=engine).advance(20)
    assert np.array_equal(world.to_numpy(), cylinder_life(soup, 20))


@given(
    st.sampled_from([Cylinder, Leaky]),
    st.integers(1, 70),
    st.integers(1, 20),
    st.sampled_from(["Life", "B0235/S014", "345/2/4", "R2,C2,S3-9,B4-6"]),
    seeds,
)
def test_any_fold_follows_the_reference(kind, width, height, rule, seed):
    board, soup = kind(width, height), soup_for(rule, width, height, seed)
    expected = reference(soup, 3, rule=rule, board=board).to_numpy()
    assert np.array_equal(lg.World(soup, rule, board).advance(3).to_numpy(), expected)
    assert (lg.evolve([soup] * 16, 3, rule, board) == expected).all()


def test_an_endless_board_with_a_fold_of_its_own_is_left_to_the_reference():
    class Twisted(lg.Tube):
        def fold(self, x, y):
            return x + 2 * (y // self.height), y % self.height

    world = lg.World(GLIDER, board=Twisted(0, 8))
    assert (world.engine, world.advance(32).snapshot()) == ("reference", GLIDER.shift(10, 0))
    with pytest.raises(lg.EngineError, match="dense engine"):
        lg.World(GLIDER, board=Twisted(0, 8), engine="dense")


def test_one_line_in_the_registry_gives_a_board_its_name_and_its_files(request):
    registry.BOARDS_WITH_EDGES.append(Cylinder)
    request.addfinalizer(registry.BOARDS_WITH_EDGES.pop)
    pattern = GLIDER.replace(board="cylinder:9x7")
    assert pattern.board == lg.parse(lg.dumps(pattern)).board == Cylinder(9, 7)
