"""Pictures of grids, photographs, and our own pictures, which carry their pattern."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.cbook import get_sample_data
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from PIL.PngImagePlugin import PngInfo
from support import GLIDER, GUN, at_origin, seeds

import lifegame as lg


def file_of(image, format="PNG", **settings):
    image.save(file := io.BytesIO(), format, **settings)
    return file.getvalue()


def paper(cells):
    return Image.fromarray(np.where(cells, 0, 255).astype(np.uint8))


def cells_or_none(data):
    try:
        return at_origin(lg.parse(data))
    except lg.FormatError:
        return None


@pytest.mark.parametrize("ending", ["png", "svg", "gif", "webp", "apng"])
@pytest.mark.parametrize(
    "options", [{}, {"caption": True, "theme": "dark"}, {"mode": "fate"}, {"size": 24}]
)
def test_our_pictures_reopen_exactly(tmp_path, ending, options):
    soup = lg.Pattern.random(40, 30, 0.7, seed=1).replace(rule="HighLife", board="torus:40x30")
    frames = {} if ending in ("png", "svg") else {"frames": 3}
    lg.record(soup, path := tmp_path / f"soup.{ending}", start=2, **frames, **options)
    back, right = lg.load(path), lg.World(soup).advance(2).snapshot()
    assert (back, back.rule, back.board, back.generation) == (right, soup.rule, soup.board, 2)


def test_a_picture_carries_every_state_and_a_rule_file(tmp_path):
    table = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002"
    pattern = lg.parse(f"AB$BA!\n{table}")
    lg.record(pattern, path := tmp_path / "a.png")
    assert (lg.load(path), lg.load(path).rule) == (pattern, pattern.rule)


def test_a_picture_gives_away_nothing_that_it_does_not_show(tmp_path):
    pattern = (GLIDER | GUN.shift(500, 0)).replace(author="Me", comments=("private",))
    lg.record(pattern, path := tmp_path / "a.png", viewport=(0, 0, 9, 9))
    back = lg.load(path)
    assert (back, back.author, back.comments) == (GLIDER, "", ())


def test_each_panel_can_be_picked(tmp_path):
    lg.record(GLIDER, path := tmp_path / "a.png", rule=["Life", "Seeds"], start=1)
    assert lg.load(path, pick=2) == lg.World(GLIDER, "Seeds").advance(1).snapshot()


def test_once_our_picture_is_painted_on_its_pixels_count(tmp_path):
    lg.record(GLIDER, path := tmp_path / "a.png", viewport=(0, 0, 9, 9), cell_size=10, grid=False)
    with Image.open(path) as still:
        text, painted = still.info["lifegame"], still.convert("RGB")
    painted.paste(painted.getpixel((15, 5)), (70, 70, 80, 80))
    (chunks := PngInfo()).add_text("lifegame", text)
    assert list(lg.parse(file_of(painted, pnginfo=chunks))) == [*GLIDER, (7, 7)]


@pytest.mark.slow
@pytest.mark.parametrize("resampling", ["NEAREST", "BILINEAR", "LANCZOS"])
def test_a_resized_screenshot_gives_its_cells_or_a_message(resampling):
    rng, read = np.random.default_rng(1), 0
    for _ in range(60):
        cells = np.pad(rng.random(rng.integers(6, 30, 2)) < 0.3, 2)
        screenshot = paper(cells.repeat(20, 0).repeat(20, 1))
        if rng.random() < 0.5:
            for place in range(0, max(screenshot.size), 20):
                ImageDraw.Draw(screenshot).line([place, 0, place, 9999], 200)
                ImageDraw.Draw(screenshot).line([0, place, 9999, place], 200)
        scale = rng.uniform(0.35, 1.3)
        size = [round(scale * side) for side in screenshot.size]
        found = cells_or_none(file_of(screenshot.resize(size, Image.Resampling[resampling])))
        assert found in (None, at_origin(lg.Pattern.from_numpy(cells)))
        read += found is not None
    assert read > 40


@pytest.mark.parametrize("colormap", ["binary", "gray", "viridis"])
@pytest.mark.parametrize("has_axes", [True, False])
@pytest.mark.parametrize("side", [5, 12, 40])
def test_a_matplotlib_figure_gives_its_cells_or_a_message(colormap, has_axes, side):
    axes = (figure := Figure()).subplots()
    axes.imshow(GLIDER.to_numpy((-1, -1, side, side)), colormap)
    axes.axis(has_axes)
    figure.savefig(file := io.BytesIO(), format="png")
    assert cells_or_none(file.getvalue()) in (None, GLIDER)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("options", [{}, {"caption": True}, {"theme": "dark", "caption": True}])
def test_a_copy_of_our_still_gives_its_cells_or_a_message(tmp_path, format, options):
    lg.record(GLIDER, path := tmp_path / "a.png", **options)
    with Image.open(path) as still:
        found = cells_or_none(file_of(still.convert("RGB"), format))
    assert found == GLIDER or (found is None and options)


def test_a_copy_of_a_dense_soup_is_not_inverted(tmp_path):
    soup = lg.Pattern.random(30, 30, 0.7, seed=1).replace(board="torus:30x30")
    lg.record(soup, path := tmp_path / "a.png")
    with Image.open(path) as still:
        copy = file_of(still.convert("RGB"))
    with pytest.raises(lg.FormatError, match="--format dark or --format light"):
        lg.parse(copy)
    assert list(lg.parse(copy, format="dark")) == list(soup)


def test_a_dark_board_on_a_white_page_can_be_read_on_request():
    page = np.pad(~GLIDER.to_numpy((-1, -1, 6, 6)).astype(bool), 2).repeat(9, 0).repeat(9, 1)
    with pytest.raises(lg.FormatError, match="--format dark or --format light"):
        lg.parse(file_of(paper(page)))
    assert lg.parse(file_of(paper(page)), format="light") == GLIDER.shift(1, 1)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@given(seed=seeds, blur=st.floats(0, 12))
def test_a_photograph_stays_a_pixel_a_cell(format, seed, blur):
    noise = np.random.default_rng(seed).integers(0, 256, (90, 120), np.uint8)
    photograph = ImageOps.autocontrast(Image.fromarray(noise).filter(ImageFilter.BoxBlur(blur)))
    assert lg.parse(file_of(photograph, format)).size == (120, 90)


def test_a_dark_portrait_does_too():
    assert lg.load(get_sample_data("grace_hopper.jpg", asfileobj=False)).size == (512, 600)


def test_any_picture_can_be_read_a_pixel_a_cell():
    drawing = paper(GLIDER.to_numpy((-1, -1, 5, 5)).repeat(10, 0).repeat(10, 1))
    assert lg.parse(file_of(drawing), format="pixels").population == 500


@pytest.mark.slow
@pytest.mark.parametrize("is_ground_black", [True, False])
@settings(max_examples=10 * settings().max_examples)
@given(seed=seeds, margin=st.integers(1, 12))
def test_a_bitmap_of_small_objects_is_no_enlargement(is_ground_black, seed, margin):
    rng = np.random.default_rng(seed)
    objects = [lg.pattern(name) for name in ("blinker", "toad", "block", "glider", "tub")]
    objects += [lg.parse("10o!"), lg.parse("o!")]
    pattern = lg.Pattern()
    for x, y in 12 * np.unique(rng.integers(0, 3, (rng.integers(1, 5), 2)), axis=0):
        pattern |= objects[rng.integers(len(objects))].shift(int(x), int(y))
    cells = np.pad(pattern.to_numpy() > 0, margin + 1)
    assert cells_or_none(file_of(paper(cells ^ is_ground_black))) == at_origin(pattern)


@pytest.mark.parametrize(
    ("shape", "colour", "lines", "result"),
    [("rectangle", "yellow", "black", GLIDER), ("ellipse", "black", None, None)],
)
def test_cells_as_a_students_program_draws_them(shape, colour, lines, result):
    pen = ImageDraw.Draw(screen := Image.new("RGB", (201, 201), "white"))
    for x, y in GLIDER.shift(3, 3):
        getattr(pen, shape)([20 * x, 20 * y, 20 * x + 19, 20 * y + 19], colour)
    for place in range(0, 201, 20) if lines else ():
        pen.line([place, 0, place, 200], lines)
        pen.line([0, place, 200, place], lines)
    assert cells_or_none(file_of(screen)) == result


def test_a_dense_grid_in_black_and_white_is_not_inverted_either():
    soup = lg.Pattern.random(30, 30, 0.7, seed=1).to_numpy()
    assert cells_or_none(file_of(paper(soup.repeat(8, 0).repeat(8, 1)))) is None
