import pytest
from hypothesis import given
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import GLIDER

import lifegame as lg

cells = st.tuples(st.integers(-12, 12), st.integers(-12, 12))


def test_a_click_toggles():
    driver = SessionDriver()
    driver.stroke((-3, 2))
    assert list(driver.cells) == [(-3, 2)]
    driver.stroke((-3, 2))
    assert not driver.cells


@given(cells, cells)
def test_a_fast_drag_leaves_no_gap_and_doubling_back_erases_nothing(first, last):
    driver = SessionDriver()
    driver.stroke(first, last)
    drawn = set(driver.cells)
    assert {first, last} <= drawn
    assert len(drawn) == max(abs(first[0] - last[0]), abs(first[1] - last[1])) + 1
    assert driver.cells.bounds.size == (abs(first[0] - last[0]) + 1, abs(first[1] - last[1]) + 1)
    driver.undo()
    assert not driver.cells
    driver.stroke(first, last, first, last)
    assert drawn <= set(driver.cells)


def test_what_is_drawn_while_running_comes_alive_whole():
    driver = SessionDriver(lg.pattern("block"))
    driver.run()
    driver.press(at=driver.pixel((5, 5)))
    driver.wait(1)
    driver.drag(path=[driver.pixel((7, 5))])
    driver.release()
    driver.wait(1)
    assert driver.world.generation > 10
    assert driver.world.population == 7


def test_drawing_another_state_and_past_the_edge():
    driver = SessionDriver(rule="WireWorld", board="box:10x4")
    driver.tool(name="draw", state=3)
    driver.press(at=driver.pixel((8, 1)))
    driver.drag(path=[(799, driver.pixel((8, 1))[1])])
    assert driver.world.to_numpy()[1].tolist() == [0] * 8 + [3, 3]
    with pytest.raises(lg.RuleError):
        driver.tool(name="draw", state=4)


@pytest.mark.parametrize(("arguments", "density"), [({}, 0.2), ({"density": 0.7}, 0.7)])
def test_random_fills_the_board(arguments, density):
    driver = SessionDriver(board="box:300x200")
    driver.random(seed=1, **arguments)
    assert driver.world.to_numpy().mean() == pytest.approx(density, abs=0.01)


def test_zooming_far_out_ends_a_stroke_and_random_has_a_limit():
    driver = SessionDriver()
    driver.press(at=(400, 300))
    driver.zoom(levels=-30)
    driver.drag(path=[(700, 300)])
    assert driver.world.population == 1
    driver.tool(name="select")
    driver.press(at=(10, 10))
    driver.drag(path=[(700, 500)])
    with pytest.raises(lg.TooLargeError, match="8192"):
        driver.random()


@pytest.mark.parametrize("change", ["clear", "undo", "random"])
def test_a_large_soup_does_not_land_in_another_world(change):
    driver = SessionDriver(GLIDER, board="torus:3000x3000")
    task = driver.random()
    getattr(driver, change)()
    assert task.is_cancelled


def test_random_fills_the_view_after_a_pattern_was_placed():
    driver = SessionDriver()
    driver.choose(name="glider")
    driver.stroke((0, 0))
    driver.random(seed=1)
    assert min(driver.world.bounds.size) > 10


def test_a_stroke_that_is_taken_back_leaves_redo():
    driver = SessionDriver()
    driver.stroke((1, 1))
    driver.undo()
    driver.press(at=driver.pixel((3, 3)))
    driver.take_back()
    driver.redo()
    assert driver.world.bounds == (1, 1, 1, 1)
