import json
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import GLIDER, GUN, offsets, patterns, seeds, states_of

import lifegame as lg

BLOCK, EATER = lg.pattern("block"), lg.pattern("eater")


def all_turns(pattern):
    return [
        each.rotate(degrees) for each in (pattern, pattern.flip()) for degrees in range(0, 360, 90)
    ]


def plain_scan(field, part, isolated):
    cells, found = states_of(field), set()
    for shape in map(states_of, all_turns(part)):
        around = {(x + dx, y + dy) for x, y in shape for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        (left, top), wanted = min(shape), around if isolated else shape
        for dx, dy in ((x - left, y - top) for x, y in cells):
            if all(cells.get((x + dx, y + dy), 0) == shape.get((x, y), 0) for x, y in wanted):
                found.add(frozenset((x + dx, y + dy) for x, y in shape))
    return found


@given(seeds, st.sampled_from([1, 2, 3, 31, 32, 33, 70]), st.booleans(), st.integers(2, 5), offsets)
def test_find_equals_a_plain_scan(seed, side, isolated, states, far):
    rng = np.random.default_rng(seed)

    def scatter(side, count):
        places = map(tuple, rng.integers(0, side, (count, 2)).tolist())
        return lg.Pattern.from_cells({place: int(rng.integers(1, states)) for place in places})

    part = scatter(side, 4) | lg.Pattern.from_cells([(side - 1, 0), (0, side - 1)])
    copies = (turned.shift(*rng.integers(0, 150, 2).tolist()) for turned in all_turns(part))
    field = lg.Pattern.join([scatter(150, 400), *copies]).shift(far, -far)
    found = lg.find(field, part, isolated=isolated, phases=False)
    assert {frozenset(each) for each in found} == plain_scan(field, part, isolated)
    assert len(found) == lg.count(field, part, isolated=isolated, phases=False)
    assert lg.substitute(
        field, part, lg.Pattern(), isolated=isolated, phases=False
    ) == field - lg.Pattern.join(found)


def test_phases_and_orientations_can_each_be_left_out():
    field = lg.Pattern.join(
        turned.advance(phase).shift(20 * turn, 20 * phase)
        for turn, turned in enumerate(all_turns(GLIDER))
        for phase in range(4)
    )
    options = [
        {},
        {"phases": False},
        {"orientations": False},
        {"phases": False, "orientations": False},
    ]
    assert [lg.count(field, GLIDER, **each) for each in options] == [32, 16, 8, 2]
    assert lg.count(field.replace(rule="LifeHistory").advance(7), GLIDER) == 32
    assert lg.count(lg.pattern("pentadecathlon").advance(11), lg.pattern("pentadecathlon")) == 1


def test_a_replacement_is_turned_and_advanced_with_its_copy():
    ship = lg.pattern("lightweight spaceship")
    pair = ship | lg.pattern("blinker").shift(3, 40)
    for turned in all_turns(pair):
        for phase in range(2):
            later = turned.advance(phase).shift(100, -7)
            (alone,) = lg.find(later, ship)
            assert lg.substitute(alone, ship, pair) == later


def test_a_vast_pattern_is_counted_and_changed_without_a_list():
    field = (BLOCK | EATER.shift(4, 0)).tile(10**7, 10**6, dx=11, dy=6)
    assert (lg.count(field, EATER), lg.count(field, GLIDER)) == (10**13, 0)
    assert lg.substitute(field, EATER, lg.Pattern()) == BLOCK.tile(10**7, 10**6, dx=11, dy=6)
    with pytest.raises(lg.TooLargeError, match="use count"):
        lg.find(field, BLOCK)


def test_refusals():
    for arguments, problem in [
        ((GUN, lg.Pattern()), "no cells"),
        ((GUN, "block"), "a part is a Pattern"),
        ((BLOCK, BLOCK.tile(100, 100, 3, 3)), "comes after the pattern"),
        ((GUN.replace(rule="BBM"), BLOCK), "Margolus"),
    ]:
        with pytest.raises(lg.LifeError, match=problem):
            lg.find(*arguments)
    with pytest.raises(lg.BoardError, match="outside the board"):
        lg.substitute(BLOCK.replace(board="box:3x3"), BLOCK, EATER)
    assert lg.find(lg.Pattern(), BLOCK) == []


def test_the_command(command):
    assert (
        command("find", "gosper glider gun", "block")[1]
        == "2 copies\n  2 x 2 at (34, 2)\n  2 x 2 at (0, 4)\n"
    )
    command("find", "gosper glider gun", "block", "--replace", "tub", "-o", "new.rle")
    facts = json.loads(command("find", "new.rle", "tub", "--json", "-o", "tubs.rle")[1])
    assert (facts["count"], facts["copies"][0]) == (2, {"x": 34, "y": 2, "width": 3, "height": 3})
    assert lg.load("new.rle") - lg.load(Path("tubs.rle")) == lg.substitute(GUN, BLOCK, lg.Pattern())
    assert "needs -o" in command("find", "new.rle", "tub", "--replace", "boat")[2]


def test_the_app_outlines_copies_until_the_cells_change():
    driver = SessionDriver(
        lg.Pattern.join(each.shift(9 * n, 0) for n, each in enumerate(all_turns(GLIDER)))
    )
    driver.tool(name="select")
    driver.stroke((-1, -1), (4, 4))
    task = driver.find_alike()
    task.then(task.run())

    def outlines():
        return sum(mark["kind"] == "copy" for mark in driver.scenes.scene().marks)

    assert (outlines(), driver.status["toast"]["text"]) == (
        8,
        "Found 8 copies with dead cells all round.",
    )
    driver.step()
    assert outlines() == 0


@given(st.lists(patterns(st.integers(1, 40), states=4), max_size=6))
def test_join_is_repeated_union(parts):
    assert lg.Pattern.join(parts) == reduce(or_, parts, lg.Pattern())


@given(
    patterns(st.integers(1, 9), states=3),
    st.integers(0, 7),
    st.integers(0, 4),
    st.integers(-40, 40),
)
def test_tile_is_a_grid_of_shifts(pattern, columns, rows, dx):
    copies = (pattern.shift(dx * x, 11 * y) for y in range(rows) for x in range(columns))
    assert pattern.tile(columns, rows, dx, 11) == reduce(or_, copies, lg.Pattern())


@given(patterns(st.integers(1, 9), states=3))
def test_transpose_and_canonical(pattern):
    assert np.array_equal(pattern.transpose().to_numpy(), pattern.to_numpy().T)
    assert {each.shift(3, -8).canonical() for each in all_turns(pattern)} == {pattern.canonical()}
    assert any(
        np.array_equal(each.to_numpy(), pattern.canonical().to_numpy())
        for each in all_turns(pattern)
    )


def test_the_verbs_keep_details_and_slips_get_an_answer():
    high = GLIDER.replace(rule="HighLife", board="torus:8x8", name="Ship")
    assert (high.advance(32), high.advance(32).generation, high.advance().name) == (
        high,
        32,
        "Ship",
    )
    assert (lg.Pattern.join([BLOCK.replace(rule="Life"), high]).board, GLIDER.advance().rule) == (
        high.board,
        None,
    )
    assert (high.apgcode, lg.pattern("R-pentomino").apgcode, GUN.apgcode) == ("xq4_153", None, None)
    assert lg.parse("OOO\nO..").apgcode is None
    assert GUN.crop(GUN.bounds) == GUN
    with pytest.raises(lg.LifeError, match=r"lifegame\.find"):
        _ = GLIDER in GUN
    with pytest.raises(lg.LifeError, match="an area is"):
        GUN.crop(3)


@pytest.mark.parametrize("shift", range(8))
def test_a_torus_is_followed_across_its_edges(shift):
    def on_torus(pattern):
        cells = np.roll(pattern.to_numpy((0, 0, 8, 9)), (shift, shift), (0, 1))
        return lg.Pattern.from_numpy(cells).replace(board="torus")

    assert lg.count(on_torus(BLOCK | BLOCK.shift(2, 0)), BLOCK) == 0
    assert lg.find(on_torus(EATER), EATER) == [on_torus(EATER)]
    assert lg.substitute(on_torus(BLOCK), BLOCK, EATER) == on_torus(EATER)
    figures = lg.identify(on_torus(lg.parse("$3o!"))).statistics
    assert (figures.mod, figures.width, figures.height) == (1, 3, 3)


def test_no_copy_is_lost_to_b0_or_to_a_marker_that_dies():
    flashing = BLOCK.replace(rule="B017/S1")
    assert lg.count(flashing.advance(), flashing) == 1
    marked = (lg.substitute(GLIDER.advance(n), GLIDER, lg.parse("o!")) for n in range(4))
    assert [each.population for each in marked] == [1] * 4


@pytest.mark.parametrize("board", ["tube:12x0", "tube:0x9", "torus:12+5x9", "torus:12x9-4"])
@given(st.integers(-30, 30), st.integers(-30, 30))
def test_a_copy_is_found_across_any_edge_that_has_no_twist(board, x, y):
    board = lg.Pattern().replace(board=board).board

    def placed(part):
        cells = [board.locate(x + dx, y + dy) for dx, dy in part]
        return lg.Pattern.from_cells(cells).replace(board=board)

    boat, tub = lg.pattern("boat"), lg.pattern("tub")
    assert lg.find(placed(boat), boat) == [placed(boat)]
    assert lg.substitute(placed(boat), boat, tub) == placed(tub)
    touched = placed(boat | lg.Pattern.from_cells([(-1, -1)]))
    assert (lg.count(touched, boat), lg.count(touched, boat, isolated=False)) == (0, 1)


def test_an_objects_period_is_its_least_where_two_rules_take_turns():
    (block,) = lg.objects(lg.pattern("block").replace(rule="B3/S23|B36/S23"))
    assert (block.apgcode, block.period) == ("xs4_33", 1)


def test_a_graph_has_no_objects_and_no_range_of_rules():
    ring = lg.GraphWorld([(0, 1), (1, 2), (2, 0)], start={0, 1, 2})
    for ask in (lg.objects, lambda graph: lg.identify(graph).rule_range()):
        with pytest.raises(lg.LifeError, match="a graph"):
            ask(ring)


@pytest.mark.parametrize("part", ["B2A$BA.A$3.A$3.2A!", "2C$C.C$2.C$2.2C!"])
def test_a_part_is_found_by_its_live_cells(part):
    field = lg.pattern("eater", with_input=True).replace(rule="LifeHistory").advance(80)
    marked = lg.parse(part, "LifeHistory")
    assert lg.find(field, marked) == lg.find(field.replace(rule="Life"), marked)
    assert lg.find(field, marked) == [lg.pattern("eater")]


@pytest.mark.parametrize("name", ["eater 2", "eater 3", "eater 5"])
def test_the_command_puts_another_eater_on_the_same_lane(name, command):
    fed = lg.pattern("eater", with_input=True).rotate(90)
    _, out, _ = command("find", lg.dumps(fed), "eater", "--replace", name, "-o", "-")
    assert lg.parse(out).advance(200).canonical() == lg.pattern(name).canonical()


def test_the_command_shortens_a_huge_number_of_copies(command):
    lg.save(lg.pattern("block").tile(10**18, 10**18, dx=4, dy=4), "field.mc")
    assert command("find", "field.mc", "block")[1] == "about 10^36 copies\n"
