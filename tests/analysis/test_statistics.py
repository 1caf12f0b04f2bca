import json
import random

import numpy as np
import pytest
from PIL import Image
from session_driver import SessionDriver
from support import GLIDER, GUN

import lifegame as lg

PULSAR = lg.pattern("pulsar")


@pytest.mark.parametrize(
    "start",
    [
        *map(lg.pattern, ["block", "pulsar", "pentadecathlon", "queen bee shuttle"]),
        lg.pattern("pulsar") | lg.pattern("blinker").shift(30, 0),
        lg.parse("OOO\n.O."),
        GLIDER.replace(board="torus:7x6"),
        lg.pattern("WireWorld clock"),
    ],
)
def test_the_figures_equal_those_of_an_array(start):
    found = lg.identify(start)
    frames = lg.trajectory(start.advance(found.lifespan), found.period)
    figures, active = found.statistics, frames.any(axis=0)
    heats, cycle = (frames[1:] != frames[:-1]).sum(axis=(1, 2)), frames[:-1]
    is_whole = [(np.roll(cycle, n, 0) != cycle).any(axis=0) for n in range(1, found.period)]
    assert (figures.heat, figures.min_heat, figures.max_heat) == (
        heats.mean(),
        min(heats),
        max(heats),
    )
    assert figures.rotor == (cycle != cycle[0]).any(axis=0).sum() == active.sum() - figures.stator
    assert figures.strict_volatility == (
        np.all(is_whole, axis=0).sum() / active.sum() if is_whole else 0
    )


def test_what_has_no_statistics_and_what_has_few():
    for start in (GUN, lg.pattern("diehard"), lg.pattern("R-pentomino")):
        assert lg.identify(start).statistics is None
    figures = lg.identify(GLIDER).statistics
    assert (figures.mod, figures.heat, figures.width, figures.rotor) == (2, 4, 3, None)
    assert lg.identify(lg.pattern("hexagonal spinner")).statistics.mod is None
    with pytest.raises(lg.LifeError, match="no periods of their own"):
        lg.record(figures)


@pytest.mark.parametrize("isotropic", [False, True])
@pytest.mark.parametrize(
    "start",
    [
        GLIDER,
        PULSAR,
        lg.pattern("diehard"),
        lg.pattern("B-heptomino"),
        GLIDER.replace(board="box:9x9"),
    ],
)
def test_a_range_holds_exactly_the_rules_that_evolve_alike(start, isotropic):
    expected = lg.trajectory(start, 200)

    def table_of(rule):
        blocks = np.arange(512)[:, None] >> np.arange(9) & 1
        return lg.evolve(blocks.reshape(-1, 3, 3), 1, rule, "box")[:, 1, 1]

    def evolves_alike(table):
        frames = np.pad(expected, [(0, 0), *[(0, 0) if start.board else (1, 1)] * 2])
        rimmed = np.pad(frames[:-1], [(0, 0), (1, 1), (1, 1)])
        views = np.lib.stride_tricks.sliding_window_view(rimmed, (3, 3), (1, 2))
        blocks = np.einsum("tyxji,ji->tyx", views, (1 << np.arange(9)).reshape(3, 3))
        return np.array_equal(table[blocks], frames[1:])

    lowest, highest = map(table_of, lg.identify(start).rule_range(isotropic))
    assert evolves_alike(lowest)
    assert evolves_alike(highest)
    for block in random.Random(1).sample(np.flatnonzero(lowest == highest).tolist(), 8):
        cells = (block >> np.arange(9) & 1).reshape(3, 3)
        turns = [
            np.rot90(each, n).ravel() @ (1 << np.arange(9))
            for each in (cells, cells.T)
            for n in range(4)
        ]
        same_count = [
            b for b in range(512) if (b.bit_count(), b & 16) == (block.bit_count(), block & 16)
        ]
        changed = lowest.copy()
        changed[turns if isotropic else same_count] ^= 1
        assert not evolves_alike(changed)


def test_ranges_that_do_not_exist():
    for start, problem in [
        (GUN, "dies, repeats or settles"),
        (lg.pattern("WireWorld clock"), "two states"),
        (lg.pattern("T-ship"), "isotropic=True"),
    ]:
        with pytest.raises(lg.LifeError, match=problem):
            lg.identify(start).rule_range()


def test_objects_lie_where_the_cells_are():
    for start in (lg.pattern("R-pentomino"), GLIDER.replace(board="torus:6x6").advance(17)):
        found, identity = lg.objects(start), lg.identify(start)
        assert lg.Pattern.join(each.pattern for each in found) == start.advance(identity.lifespan)
        for each in found:
            assert each.pattern.generation == start.generation + identity.lifespan
            assert start.board or each.pattern.advance(each.period) == each.pattern.shift(
                *each.displacement
            )
    assert [lg.objects(GLIDER.rotate(n))[0].heading for n in (0, 90, 180, 270)] == [
        "SE",
        "SW",
        "NW",
        "NE",
    ]
    assert len(lg.objects(lg.pattern("Sir Robin"))[0].heading) == 3
    assert lg.objects(lg.pattern("diehard")) == []
    with pytest.raises(lg.LifeError, match="grows for ever"):
        lg.objects(GUN)


def test_the_command_and_the_app(command):
    text = command("identify", "pulsar", "--statistics", "--rule-range", "-o", "map.png")[1]
    assert "heat                 42.7, from 32 to 56\n" in text
    assert "rule range           B3/S23 to B3578/S023678\n" in text
    with Image.open("map.png") as image:
        counts = {colour: n for n, colour in image.convert("RGB").getcolors()}
    assert counts[0xE6, 0x9F, 0] / counts[0x14, 0x30, 0x4F] == pytest.approx(64 / 24, rel=0.02)
    assert json.loads(command("identify", "pulsar", "--json")[1])["statistics"]["stator"] == 24
    assert "no statistics" in command("identify", "acorn", "--statistics")[2]
    driver = SessionDriver(PULSAR)
    task = driver.identify()
    task.then(task.run())
    assert dict(driver.status["identity"]["figures"])["volatility"] == "0.73"
    assert driver.status["identity"]["period_map"].startswith("data:image/png")


def test_catagolues_soups_and_addresses(command):
    soup, site = lg.catagolue_soup("n_GcpqZ62YqD3310086454"), "https://catagolue.hatsya.com"
    assert lg.identify(soup).apgcode == "xp46_033y133zzzckgsxsgkczydciczy4ccy0222"
    assert lg.identify(lg.catagolue_soup("l_xsQF3KKe8cgm3386587")).lifespan == 29_300
    assert lg.load(f"{site}/hashsoup/C1/n_GcpqZ62YqD3310086454/b3s23") == soup
    assert lg.parse(f" {site}/object/xq4_153/b36s23#comments\n").rule == lg.Rule("HighLife")
    assert command("identify", "catagolue.hatsya.com/object/xq4_153/b3s23")[1].startswith("glider")
    assert "knows only /hashsoup/C1" in command("identify", f"{site}/hashsoup/D8_1/abc/b3s23")[2]
    assert "downloads nothing" in command("identify", f"{site}/census/b3s23")[2]


def test_a_census_of_a_generations_rule():
    result = lg.census(20, seed=1, rule="23/3/3")
    found = [lg.identify(result.soup(n)) for n in range(20)]
    assert sum(result.objects.values()) == sum(sum(each.objects.values()) for each in found)
    assert max(result.longest.values()) == max(each.lifespan for each in found)
    assert result._repr_png_().startswith(b"\x89PNG")
