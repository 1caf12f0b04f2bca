from fractions import Fraction
from math import log2

from hypothesis import given
from hypothesis import strategies as st
from session_driver import pixel_of
from support import offsets

from lifegame import Rect
from lifegame.app.session.viewport import Viewport
from lifegame.space.lattices import HEXAGONAL, SQUARE

pixels = st.tuples(st.integers(0, 799), st.integers(0, 599))
levels = st.floats(-60, 7)
viewports = st.builds(
    Viewport,
    dot=st.integers(1, 3),
    x=offsets.map(Fraction),
    y=offsets.map(Fraction),
    level=levels,
    lattice=st.sampled_from([SQUARE, HEXAGONAL]),
)


def test_a_click_hits_the_cell_under_it_left_of_and_above_the_origin():
    view = Viewport(120, 120, x=Fraction(1), y=Fraction(1), level=log2(12))
    assert (view.square, view.cell_at((0, 0)), view.pixel_of(-4, -4)) == (12, (-4, -4), (0, 0))
    assert view.cell_at((47, 49)) == (-1, 0)


@given(viewports, st.floats(1, 7), pixels)
def test_each_cell_is_hit_where_it_is_drawn(view, level, pixel):
    view = view.zoomed(level - view.level)
    cell = view.cell_at(pixel)
    assert view.area.covers(Rect(*cell, 1, 1))
    assert view.cell_at(pixel_of(view, cell)) == cell
    assert all(abs(a - b) <= view.square for a, b in zip(pixel_of(view, cell), pixel, strict=True))


@given(viewports, st.floats(-60, 0), pixels)
def test_zooming_out_and_in_about_a_pixel_comes_back(view, change, pixel):
    back = view.zoomed(change, pixel)
    back = back.zoomed(view.level - back.level, pixel)
    assert abs(back.x - view.x) * view.scale < 0.01
    assert abs(back.y - view.y) * view.scale < 0.01


@given(viewports, offsets, offsets, st.integers(1, 10**18), st.integers(1, 10**18))
def test_fit_and_follow_show_everything(view, x, y, width, height):
    area = Rect(x, y, width, height)
    assert view.fitted(area).area.covers(area)
    assert view.following(area).area.grown(4 << view.following(area).zoom).covers(area)
