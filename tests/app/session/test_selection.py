import pytest
from hypothesis import given
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import GLIDER, GUN, at_origin, reference

import lifegame as lg


def selecting(first, last, start=GLIDER, **settings):
    driver = SessionDriver(start, **settings)
    driver.tool(name="select")
    driver.stroke(first, last)
    return driver


def test_moving_a_selection_over_other_cells_harms_none():
    block = lg.pattern("block").shift(6, 0)
    driver = selecting((0, 0), (2, 2), GLIDER | block)
    driver.stroke((1, 1), (7, 1), (12, 1))
    assert driver.cells == GLIDER.shift(11, 0) | block
    driver.undo()
    assert driver.cells == GLIDER | block


def test_cut_and_paste_go_through_rle():
    driver = selecting((-1, -1), (2, 2))
    text = driver.cut()
    assert (at_origin(lg.parse(text)), driver.world.population) == (GLIDER, 0)
    driver.paste(data=text.encode())
    driver.drag(path=[driver.pixel((8, 8))])
    assert not driver.cells
    assert driver.scenes.scene().stamp.codes.tolist() == GLIDER.to_numpy().tolist()
    driver.stroke((8, 8))
    assert driver.cells == GLIDER.shift(7, 7)


@given(st.integers(2, 9), st.integers(2, 9))
def test_turns_keep_the_cells_in_their_selection(right, bottom):
    driver = selecting((-1, 0), (right, bottom))
    for ways in (["right"] * 4, ["left", "right"], ["horizontal"] * 2, ["vertical"] * 2):
        for way in ways:
            driver.turn(way=way)
            assert driver.session.editor.selection.covers(driver.cells.bounds)
        assert driver.cells == GLIDER
    driver.turn(way="right")
    assert at_origin(driver.cells) == GLIDER.rotate(90)


def test_a_stamp_stays_on_the_board_or_is_refused():
    driver = SessionDriver(board="torus:12x12")
    driver.choose(name="glider")
    driver.stroke((0, 11))
    assert driver.cells.bounds == (0, 9, 3, 3)
    with pytest.raises(lg.BoardError, match="36 by 9"):
        driver.choose(name="gosper glider gun")


def test_a_copy_keeps_the_phase_of_a_flashing_rule():
    driver = SessionDriver(GLIDER, rule="B03/S23")
    driver.step()
    driver.select_all()
    assert (
        lg.World(lg.parse(driver.copy())).advance().population
        == reference(GLIDER, 2, rule="B03/S23").population
    )


@given(
    st.lists(st.sampled_from(["right", "left", "horizontal", "move", "undo", "redo"]), max_size=8)
)
def test_a_floating_selection_harms_no_other_cell_and_escape_puts_it_back(moves):
    others = lg.Pattern.random(24, 8, seed=1).shift(-12, 3) | lg.pattern("block").shift(3, -3)
    driver = selecting((-1, 0), (7, 2), GLIDER | others)
    for move in moves:
        if move == "move":
            x, y, _, _ = driver.session.editor.selection
            driver.stroke((x, y), (x + 1, y + 1))
        elif move in ("undo", "redo"):
            getattr(driver, move)()
        else:
            driver.turn(way=move)
        own = driver.session.editor.selected()
        assert (own.population, driver.cells) == (5, others | own)
    driver.cancel()
    assert (driver.cells, driver.session.editor.selection) == (GLIDER | others, None)


def test_a_rotated_selection_stays_on_the_board():
    driver = SessionDriver(GLIDER, board="box:30x10")
    driver.select_all()
    driver.turn(way="right")
    assert driver.session.editor.selection == driver.world.bounds
    assert at_origin(driver.cells) == at_origin(GLIDER.rotate(90))


def test_fit_passes_over_a_selection_that_its_cells_have_left():
    driver = SessionDriver(GLIDER)
    driver.select_all()
    driver.go_to(generation="1e6")
    driver.fit()
    assert driver.session.viewport.area.covers(driver.world.bounds)


def test_what_is_pasted_into_a_running_world_turns_alone():
    driver = SessionDriver(GUN)
    driver.run()
    driver.paste(data=b"3o!")
    driver.stroke((0, -5))
    before = driver.cells
    driver.wait(1)
    driver.turn(way="right")
    assert (driver.cells ^ before).population == 4


def test_a_turn_in_the_middle_of_a_drag_is_kept():
    driver = SessionDriver([[1, 1, 1]])
    driver.select_all()
    driver.press(at=driver.pixel((1, 0)))
    driver.turn(way="right")
    driver.drag(path=[driver.pixel((2, 2))])
    assert driver.world.bounds.size == (1, 3)
