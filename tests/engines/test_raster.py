import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CPU_ENGINES, GLIDER, patterns

import lifegame as lg

near = st.integers(-300, 300)


@pytest.mark.parametrize("engine", CPU_ENGINES)
@given(
    patterns(offsets=near), near, near, st.integers(1, 600), st.integers(1, 600), st.integers(0, 9)
)
def test_pixels_are_exact_and_cover_the_area(engine, pattern, x, y, width, height, zoom):
    world = lg.World(pattern | GLIDER.shift(200, -150), engine=engine).advance(1)
    pixels, left, top, _ = world.raster((x, y, width, height), zoom)
    rows, columns, side = *pixels.shape, 1 << zoom
    covered = lg.Rect(left, top, columns * side, rows * side)
    assert covered.in_units(side) == lg.Rect(x, y, width, height).in_units(side)
    assert left % side == top % side == 0
    counts = world.snapshot().to_numpy(covered).reshape(rows, side, columns, side).sum(axis=(1, 3))
    assert np.array_equal(pixels, np.ceil(counts * 255 / side**2) if zoom else counts)


@pytest.mark.parametrize("engine", CPU_ENGINES)
def test_a_glider_shows_from_any_distance(engine):
    reach = 2**1100
    raster = (
        lg.World(GLIDER, engine=engine)
        .advance(4)
        .raster((-reach, -reach, 2 * reach, 2 * reach), 1095)
    )
    assert raster.pixels.max() == 1
    assert not lg.World(GLIDER, engine=engine).advance(4).raster((reach, 0, 99, 99), 1).pixels.any()


def test_too_many_pixels_are_refused():
    with pytest.raises(lg.TooLargeError):
        lg.World(GLIDER).raster((0, 0, 10**9, 10**9), 2)


@pytest.mark.parametrize("engine", CPU_ENGINES)
@pytest.mark.parametrize("zoom", [0, 3, 6, 70])
def test_an_empty_world_is_blank(engine, zoom):
    for world in (lg.World(engine=engine), lg.World([[1]], engine=engine).advance(5)):
        assert not world.raster((0, 0, 512, 512), zoom).pixels.any()


@pytest.mark.parametrize("engine", CPU_ENGINES)
@given(patterns(states=5, offsets=near), st.integers(0, 9))
def test_every_reading_of_many_states_agrees_with_the_snapshot(engine, pattern, generations):
    world = lg.World(pattern, "345/2/5", engine=engine).advance(generations)
    read = world.population, world.bounds, world.to_numpy().tolist()
    kept = world.snapshot()
    assert read == (kept.population, kept.bounds, kept.to_numpy().tolist())
