"""Find a past, and Make it stable."""

import pytest
from session_driver import SessionDriver
from support import GLIDER, reference

import lifegame as lg

HI = lg.parse("o3bo2b3o$o3bo3bo$5o3bo$o3bo3bo$o3bo2b3o!")
HOOK = lg.parse("2o$obo$2bo!")


def finish(driver, task):
    task.then(task.run())
    driver.session.end_task(task)
    return driver.status["toast"]["text"]


def select(driver, first, last):
    driver.tool(name="select")
    driver.stroke(first, last)


def test_a_word_appears_from_its_past_and_undo_brings_it_back():
    driver = SessionDriver(HI)
    assert "Step 2 times" in finish(driver, driver.find_past(generations=2))
    past = driver.cells
    assert past != HI
    assert driver.session.has_work
    driver.undo()
    assert driver.cells == HI
    driver.redo()
    for _ in range(2):
        driver.step()
    assert driver.cells == HI


def test_the_past_of_a_selection_keeps_clear_of_the_rest():
    beside = lg.parse("3o!").shift(14, 2)
    driver = SessionDriver(HI | beside)
    select(driver, (0, 0), (9, 4))
    finish(driver, driver.find_past(generations=2))
    assert beside <= driver.cells
    assert driver.session.editor.selected() == driver.cells - beside
    assert reference(driver.cells, 2) == HI | beside


def test_a_selection_with_no_room_is_left_alone():
    driver = SessionDriver(HI)
    select(driver, (0, 0), (2, 4))
    assert "select them too" in finish(driver, driver.find_past())
    assert driver.cells == HI


@pytest.mark.parametrize("rule", ["Critters", "B017/S01"])
def test_the_past_is_of_the_phase_that_the_world_is_in(rule):
    driver = SessionDriver(GLIDER, rule=rule)
    driver.step()
    wanted = driver.cells
    finish(driver, driver.find_past(generations=2))
    assert (driver.world.generation, reference(driver.cells, 2)) == (1, wanted)


def test_a_part_that_needs_its_neighbours_is_not_said_to_have_no_past():
    driver = SessionDriver(lg.parse("x=5,y=1,rule=WireWorld\nBA3C!"))
    select(driver, (1, 0), (4, 0))
    assert finish(driver, driver.find_past()).startswith("On their own")


def test_a_new_search_takes_the_place_of_one_under_way():
    driver = SessionDriver(HI)
    driver.find_past()
    second = driver.make_stable()
    assert driver.session.tasks == [second]


def test_no_past_is_said_and_changes_nothing():
    driver = SessionDriver(GLIDER, rule="B/S")
    assert "it is proved" in finish(driver, driver.find_past())
    assert not driver.status["can_undo"]


@pytest.mark.parametrize("change", ["step", "clear", "select_all"])
def test_a_search_is_given_up_when_its_cells_go(change):
    driver = SessionDriver(HI)
    task = driver.find_past()
    result = task.run()
    getattr(driver, change)()
    cells = driver.cells
    with pytest.raises(lg.LifeError, match="has changed"):
        task.then(result)
    assert driver.cells == cells


def test_a_search_can_be_cancelled():
    driver = SessionDriver(lg.Pattern.random(100, 100, seed=1).advance(2))
    task, shares = driver.find_past(generations=5), []

    def report(share):
        shares.append(share)
        if len(shares) == 10:
            driver.cancel_task(number=task.number)
        task._report(share)

    with pytest.raises(lg.LifeError, match="cancelled"):
        task.work(report)
    assert len(shares) == 10


def test_a_drawing_is_completed_with_few_cells():
    driver = SessionDriver(HOOK)
    assert finish(driver, driver.make_stable()).startswith("Added 1 cell,")
    assert HOOK <= driver.cells == reference(driver.cells, 1)
    assert finish(driver, driver.make_stable()) == "It is stable already."
    driver.undo()
    assert driver.cells == HOOK


def test_marks_stay_when_a_drawing_is_made_stable():
    marked = lg.parse("x=6,y=3,rule=LifeHistory\nCA3.D$A.A$2.A2.B!")
    driver = SessionDriver(marked)
    finish(driver, driver.make_stable())
    assert [driver.cells.get(*cell) for cell in [(0, 0), (5, 0), (5, 2)]] == [3, 4, 2]
    assert reference(driver.cells, 1) == driver.cells


def test_cells_that_cannot_be_stable_are_outlined():
    driver = SessionDriver(lg.parse("bo$3o$bo!"))
    assert "outlined ones have too many neighbours" in finish(driver, driver.make_stable())
    assert driver.session.outlined[1] == [lg.Rect(1, 1, 1, 1)]


def test_there_must_be_cells():
    with pytest.raises(lg.LifeError, match="draw some"):
        SessionDriver().make_stable()
