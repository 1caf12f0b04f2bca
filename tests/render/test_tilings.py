from itertools import product

import numpy as np
import pytest
from PIL import Image

import lifegame as lg


def picture(pattern, path, **options):
    lg.record(pattern, path, viewport=(-3, -3, 10, 8), cell_size=20, **options)
    return np.asarray(Image.open(path).convert("L"))


@pytest.mark.parametrize("cell", list(product((0, 1), repeat=2)))
def test_a_triangle_points_down_where_x_plus_y_is_even(cell, tmp_path):
    pattern = lg.Pattern.from_cells([cell]).replace(rule="B45/S34L")
    is_dark = picture(pattern, tmp_path / "one.png", grid=False) < 128
    widths = is_dark.sum(axis=1)[is_dark.any(axis=1)]
    assert np.all(np.diff(widths) * (1 if sum(cell) % 2 else -1) >= 0)
    assert is_dark.sum() == pytest.approx(20**2 * 3**0.5 / 4, rel=0.05)
    assert np.flatnonzero(is_dark.any(axis=0)).mean() == pytest.approx((cell[0] + 4) * 10, abs=1)


@pytest.mark.parametrize("generation", [0, 1])
def test_heavier_lines_run_round_the_blocks_of_the_next_step(generation, tmp_path):
    shades = picture(lg.Pattern().replace(rule="BBM", generation=generation), tmp_path / "a.png")
    heavy = np.flatnonzero(shades[10] == shades[10].min())
    assert ((heavy + 1) // 20 - 3).tolist() == [x for x in range(-2, 8) if x % 2 == generation]
