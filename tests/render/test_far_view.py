"""From far away, a pixel has the colour of the state that weighs most in it."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import lifegame as lg
from lifegame.render.colours import scheme_for
from lifegame.render.far_view import SHADES, far_raster, shown_states


@given(
    st.sampled_from(["WireWorld", "LifeHistory", "/2/3", "345/2/40"]), st.integers(1, 6), st.data()
)
def test_a_pixel_of_one_state_shows_that_state(rule, zoom, data):
    transition, side = lg.Rule(rule).transition, 1 << zoom
    shown = shown_states(transition.states)
    states = np.array(data.draw(st.lists(st.sampled_from([0, *shown]), min_size=6, max_size=6)))
    cells = states.reshape(2, 3).repeat(side, axis=0).repeat(side, axis=1)
    world = lg.World(lg.Pattern.from_numpy(cells, -side, side), rule)
    codes = far_raster(world, lg.Rect(-side, side, 3 * side, 2 * side), zoom).pixels
    scheme = scheme_for(transition)
    assert np.array_equal(scheme.densities[codes.ravel()], scheme.states[states])


def test_an_electron_shows_on_its_wire():
    codes = far_raster(lg.World([[3, 3, 3, 1, 2, 3, 3, 3]], "WireWorld"), lg.Rect(0, 0, 8, 4), 2)
    assert ((codes.pixels[0] - 1) // SHADES + 1).tolist() == [1, 3]
