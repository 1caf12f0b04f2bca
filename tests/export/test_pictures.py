"""Each format is decoded again, and its frames are compared with the engine's cells."""

import copy
import io
import pickle
import sys
import tracemalloc
import xml.etree.ElementTree as ET

import av
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from support import GLIDER, GUN

import lifegame as lg
from lifegame.render.colours import AGES, scheme_for

LIGHT = scheme_for(lg.Rule("Life").transition)


def decoded(recording):
    """The frames as RGB, and how many seconds each is shown."""
    if recording.media_type.startswith("video"):
        with av.open(str(recording.path)) as video:
            frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
            return frames, [video.duration / av.time_base / len(frames)] * len(frames)
    with Image.open(io.BytesIO(recording.data)) as image:
        pairs = [
            (np.array(frame.convert("RGB")), frame.info.get("duration", 0) / 1000)
            for frame in ImageSequence.Iterator(image)
        ]
        assert len(pairs) == 1 or image.info["loop"] == 0
    return [frame for frame, _ in pairs], [seconds for _, seconds in pairs]


def codes(frame, colours, cell):
    """The nearest colour at the middle of each cell."""
    middles = frame[cell // 2 :: cell, cell // 2 :: cell].astype(int)
    return np.abs(middles[:, :, None] - colours).sum(axis=-1).argmin(axis=-1)


def soup(rule="Life", width=31, height=17):
    return lg.World(lg.Pattern.random(width, height, seed=1), rule, "torus")


@pytest.mark.parametrize("ending", ["gif", "png", "apng", "webp", "mp4", "webm"])
def test_each_frame_holds_the_engines_cells(tmp_path, ending):
    world = soup("two-species")
    made = lg.record(
        world, tmp_path / f"a.{ending}", frames=6, step=3, fps=25, cell_size=7, colormap="inferno"
    )
    frames, delays = decoded(made)
    assert world.generation == 0
    assert (len(frames), sum(delays)) == (6, pytest.approx(6 / 25, abs=0.005))
    colours = scheme_for(world.rule.transition, colormap="inferno").states
    for frame in frames:
        if ending not in ("mp4", "webm"):
            assert np.array_equal(frame, colours[world.to_numpy()].repeat(7, 0).repeat(7, 1))
        assert np.array_equal(codes(frame[: 17 * 7, : 31 * 7], colours, 7), world.to_numpy())
        world.advance(3)


def test_svg_holds_the_cells_and_keeps_text_as_text(tmp_path):
    name = '</title><script>&"'
    lg.record(
        GLIDER.replace(name=name),
        path := tmp_path / "a.svg",
        viewport=(0, 0, 3, 3),
        cell_size=2,
        caption=True,
    )
    elements = {each.tag.partition("}")[2]: each for each in ET.parse(path).iter()}
    assert (elements["title"].text, elements["text"].text) == (name, "generation=0")
    assert elements["path"].get("d") == "M2 0H4v2H2zM4 2H6v2H4zM0 4H6v2H0z"


@pytest.mark.parametrize("mode", ["state", "age", "fate"])
@pytest.mark.parametrize(
    ("name", "period"),
    [("pulsar", 3), ("glider", 4), ("copperhead", 10), ("hexagonal spinner", 12)],
)
def test_oscillators_and_ships_loop_without_a_seam(name, period, mode):
    start = lg.pattern(name)
    frames, _ = decoded(lg.record(start, mode=mode))
    later, _ = decoded(lg.record(start, mode=mode, start=period))
    assert len(frames) == period
    assert np.array_equal(frames, later)
    if name == "glider":  # The ground moves on by a quarter of a cell at the seam too.
        lines = [
            np.flatnonzero((frame[1] == LIGHT.lines).all(axis=-1))[-1] % 32 for frame in frames
        ]
        assert {(a - b) % 32 for a, b in zip(lines, lines[1:] + lines[:1], strict=True)} == {8}


@pytest.mark.parametrize("follow", [False, True])
@pytest.mark.parametrize(
    "start", [GUN, GLIDER, lg.pattern("R-pentomino")], ids=["gun", "glider", "r"]
)
def test_the_frame_fits_the_whole_clip(start, follow):
    made = lg.record(start, frames=40, step=4, cell_size=1, follow=follow)
    shown = [int(codes(frame, LIGHT.states, 1).sum()) for frame in decoded(made)[0]]
    assert shown == [start.population] + [
        each.population for each in lg.World(start).generations(39, step=4)
    ]
    assert (max(made.size) < 10) == (follow and start is GLIDER)


@pytest.mark.parametrize("fps", [30, 12.5, 50, 0.5])
@pytest.mark.parametrize("ending", ["gif", "apng", "webp"])
def test_play_time_is_right_when_frames_repeat(tmp_path, ending, fps):
    _, delays = decoded(lg.record(lg.parse("OO\nO."), tmp_path / f"a.{ending}", frames=30, fps=fps))
    assert sum(delays) == pytest.approx(30 / fps)
    assert min(delays) >= 0.02


def test_hexagons_touch_the_six_neighbours():
    def gap(dx, dy):
        pair = lg.Pattern.from_cells([(0, 0), (dx, dy)]).replace(rule="B2/S34H")
        frame = decoded(lg.record(pair, frames=1, cell_size=20, grid=False))[0][0]
        ys, xs = np.nonzero(codes(frame, LIGHT.states, 1))
        assert len(xs) == pytest.approx(2 * 20 * 20 * 3**0.5 / 2, rel=0.03)
        return np.hypot(np.ptp(xs) - 19, np.ptp(ys) - 22) / 20

    assert [round(gap(*offset)) for offset in [(1, 0), (0, 1), (1, 1), (-1, 1)]] == [1, 1, 1, 2]


def test_a_copy_of_a_hexagonal_world_is_drawn_in_hexagons_too():
    world = lg.World(GLIDER, "B2/S34H")
    expected = lg.record(world, frames=2).data
    for twin in copy.deepcopy(world.snapshot()), pickle.loads(pickle.dumps(world)):
        assert lg.record(twin, frames=2).data == expected


def test_a_line_is_a_space_time_diagram(tmp_path):
    world = lg.World(lg.Pattern.random(20, 1, seed=1), "rule 30", "ring")
    frames, _ = decoded(lg.record(world, tmp_path / "a.png", frames=9, cell_size=3))
    rows = [world.to_numpy()[0], *(each.to_numpy()[0] for each in world.generations(8))]
    assert np.array_equal([codes(frame, LIGHT.states, 3) for frame in frames], [rows])


def test_far_out_a_pixel_shows_its_density(tmp_path):
    halves = lg.Pattern.random(2000, 2000, 0.02, seed=1) | lg.Pattern.random(
        1000, 2000, 0.3, seed=2
    )
    frame = decoded(lg.record(halves, tmp_path / "a.png", size=100))[0][0]
    assert 50 < max(frame.shape) <= 100
    dense, sparse = (part[8:-8, 8:-8].mean() for part in np.array_split(frame, 2, axis=1))
    assert dense + 50 < sparse < 230
    vast = lg.World(GUN).advance(10**12)
    assert (decoded(lg.record(vast, tmp_path / "b.png"))[0][0] != 255).any()


def test_ages_and_fates():
    world = lg.World(lg.parse("OO...O\nOO...."), board="box")
    frames, _ = decoded(lg.record(world, frames=3, mode="age", cell_size=1))
    assert codes(frames[2], LIGHT.ages, 1)[0].tolist() == [3, 3, 0, 0, 0, AGES + 2]
    frame = decoded(lg.record(world := soup(width=80), frames=1, mode="fate", cell_size=6))[0][0]
    assert np.array_equal(codes(frame[: 17 * 6], LIGHT.by_code("fate"), 6), world.explain().fates)


def test_panels():
    names = ["inferno", "viridis", "cividis", "gnuplot"]
    frame = decoded(lg.record(world := soup(), frames=1, colormap=names, cell_size=4))[0][0]
    for index, name in enumerate(names):
        top, left = 26 + index // 2 * (68 + 26), 8 + index % 2 * (124 + 8)
        colours = scheme_for(world.rule.transition, colormap=name).states
        assert np.array_equal(
            frame[top : top + 68 : 4, left : left + 124 : 4], colours[world.to_numpy()]
        )
    frame = decoded(lg.record(world, frames=2, order=["synchronous", "in-place"], cell_size=4))[0][
        1
    ]
    in_place = lg.evolve(world.to_numpy(), order="in-place")
    assert np.array_equal(codes(frame[26:94, 140:264], LIGHT.states, 4), in_place)


def test_the_size_is_exact_or_a_limit():
    assert decoded(lg.record(GUN, frames=2, size=(301, 203), caption=True))[0][0].shape == (
        203,
        301,
        3,
    )
    assert lg.record(soup(width=50, height=50), frames=1, size=399).size == (350, 350)
    assert lg.record(soup(width=700, height=700), frames=1).size == (700, 700)
    assert lg.record(soup(width=4096, height=4096), frames=1).size == (512, 512)


def test_a_still_shows_the_ages_of_the_generations_before_it(tmp_path):
    options = {"mode": "age", "viewport": (-20, -20, 50, 50), "cell_size": 1}
    still = lg.record(lg.pattern("R-pentomino"), tmp_path / "a.png", start=40, **options)
    clip = lg.record(lg.pattern("R-pentomino"), frames=41, **options)
    assert np.array_equal(decoded(still)[0][0], decoded(clip)[0][-1])


def test_usual_lengths(tmp_path):
    assert lg.record(lg.World(lg.pattern("blinker"), board="torus:1500")).frames == 2
    assert lg.record(lg.pattern("pulsar"), rule=["Life", "B38/S23"]).frames == 3
    assert lg.record(lg.pattern("moon")).frames > 1
    assert lg.record(GLIDER, tmp_path / "a.mp4").frames == 16
    assert lg.record(lg.pattern("rule 30 cone"), tmp_path / "a.png", frames=1000).size[1] == 1000


def test_memory_does_not_follow_a_gifs_length(tmp_path):
    def peak(frames):
        tracemalloc.start()
        lg.record(soup("two-species", 50, 50), tmp_path / "a.gif", frames=frames, cell_size=6)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(2)
    assert peak(600) < 2 * peak(60)


def test_an_interrupted_render_leaves_the_older_file(tmp_path):
    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    for name in ("a.gif", "a.mp4"):
        (tmp_path / name).write_text("older")
        with pytest.raises(KeyboardInterrupt):
            lg.record(GUN, tmp_path / name, progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"] * 2


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.gif", {"fps": 60}, "faster than 50"),
        ("a.gif", {"fps": 0}, "frames per second"),
        ("a.gif", {"colormap": "infreno"}, "did you mean inferno"),
        ("a.gif", {"colormap": "#ff0000"}, "unknown colormap"),
        ("a.gif", {"theme": "pink"}, "unknown theme"),
        ("a.gif", {"frame": 3}, "unknown option 'frame'"),
        ("a.gif", {"cell_size": 9000}, "16,000 pixels"),
        ("a.gif", {"size": 5, "caption": True}, "no room"),
        ("a.gif", {"rule": ["Life", "Seeds"], "theme": ["dark"] * 3}, "one length"),
        ("a.gif", {"size": 200, "mode": "fate"}, "key needs an image"),
        ("a.bmp", {}, r"\.gif"),
        ("no/a.gif", {"start": 10**900, "rule": "Seeds"}, "no folder"),
    ],
)
def test_mistakes_are_explained_before_the_work(tmp_path, name, options, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.record(GUN, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(lg.LifeError, match=r'pip install "\.\[video\]"'):
        lg.record(GUN, tmp_path / "a.mp4")


def test_notebooks():
    for subject in (
        GLIDER,
        soup(),
        lg.Pattern(),
        lg.Pattern.from_numpy([[5]]),
        lg.pattern("rule 30 cone"),
    ):
        assert subject._repr_png_().startswith(b"\x89PNG")
    assert lg.record(GLIDER)._repr_html_().startswith('<img src="data:image/gif;base64,R0lG')


def test_matplotlib(tmp_path):
    world, ax = soup(), Figure().subplots()
    assert lg.plot(world, ax, cell_size=1) is ax
    assert np.array_equal(codes(ax.images[0].get_array(), LIGHT.states, 1), world.to_numpy())
    assert ax.get_xlim() == (-0.5, 30.5)
    lg.animate(world, ax := Figure().subplots(), frames=4, cell_size=1).save(
        tmp_path / "a.gif", writer="pillow"
    )
    assert np.array_equal(
        codes(ax.images[0].get_array(), LIGHT.states, 1), world.advance(3).to_numpy()
    )


def test_a_chart_has_a_line_for_each_state_and_for_the_total():
    history = lg.populations(soup("two-species"), 5, step=2)
    assert len(lg.plot(history, Figure().subplots()).lines) == 3


def test_naming_a_rule_keeps_the_worlds_seed():
    world = lg.World(lg.Pattern.random(20, 20, seed=1), board="torus", order="random", seed=5)
    assert lg.record(world, frames=4, rule="Life").data == lg.record(world, frames=4).data
