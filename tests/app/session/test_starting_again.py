"""What happens when a world dies, or is given another rule."""

import pytest
from session_driver import SessionDriver
from support import GLIDER, R_PENTOMINO

import lifegame as lg

LONE_CELL = lg.Pattern.from_cells([(0, 0)])


@pytest.mark.parametrize("rule", ["Life", "LifeHistory", "Brian's Brain"])
def test_a_run_stops_when_everything_has_died(rule):
    driver = SessionDriver(LONE_CELL, rule=rule)
    driver.run()
    driver.wait(4)
    assert (driver.status["is_running"], driver.status["notice"][:19]) == (
        False,
        "Everything has died",
    )
    driver.stroke((5, 5))
    driver.wait(1)
    assert driver.world.get(5, 5) == 1


def test_run_says_that_an_empty_world_has_nothing_to_run_but_a_jump_goes_on():
    driver = SessionDriver()
    driver.run_or_stop()
    assert (driver.status["is_running"], driver.status["can_undo"]) == (False, False)
    assert "nothing to run" in driver.status["toast"]["text"]
    driver.go_to(generation="1000")
    assert driver.world.generation == 1000


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "B0/S"},
        {"rule": "Species/C=2/P=0.999999,0.000001/0to2=0..8", "board": "torus:8x8"},
        {"rule": "B0/S", "board": "torus:8x8"},
        {"noise": 1e-9, "board": "torus:8x8"},
    ],
)
def test_an_empty_world_runs_if_cells_can_be_born_in_it(settings):
    driver = SessionDriver(**settings)
    driver.run()
    driver.wait(1)
    assert driver.status["is_running"]


def test_a_run_goes_on_through_death_to_a_later_edit():
    driver = SessionDriver(LONE_CELL)
    driver.go_to(generation="5")
    driver.stroke((0, 0), (2, 0))
    driver.go_to(generation="2")
    driver.run()
    driver.wait(1)
    assert (driver.status["is_running"], driver.world.population) == (True, 3)


def test_a_pattern_brings_its_rule_to_an_empty_world_and_says_so():
    driver = SessionDriver(GLIDER)
    driver.choose(name="fireball")
    assert "needs the rule Day & Night" in driver.status["toast"]["text"]
    driver.choose(name="Gosper glider gun")
    assert driver.status["rule_name"] == "Day & Night"
    assert "is for Life." in driver.status["toast"]["text"]
    driver.clear()
    driver.board(text="torus:60x40")
    driver.choose(name="Gosper glider gun")
    assert "The rule is now Life" in driver.status["toast"]["text"]
    assert (driver.status["rule_name"], driver.status["board"]) == ("Life", "torus:60x40")
    assert driver.status["has_stamp"]


@pytest.mark.parametrize("rules", [["Maze"], ["Maze", "Seeds"], ["B0/S", "LifeHistory"]])
def test_one_more_reset_puts_the_drawing_under_the_present_rule(rules):
    driver = SessionDriver(GLIDER)
    driver.go_to(generation="8")
    driver.stroke((10, 0), (10, 9))
    drawing = set(driver.cells)
    for rule in rules:
        driver.go_to(generation="+10")
        driver.rule(text=rule)
    at_change = driver.cells
    driver.go_to(generation="+10")
    driver.reset()
    assert (driver.cells, driver.status["can_reset"]) == (at_change, True)
    assert "Reset again" in driver.status["toast"]["text"]
    driver.reset()
    assert (set(driver.cells), driver.world.rule) == (drawing, lg.Rule(rules[-1]))
    assert not driver.status["can_reset"]
    driver.undo()
    assert (driver.cells, driver.status["can_reset"]) == (at_change, True)


def test_a_drawing_made_at_the_change_of_rule_is_where_reset_ends():
    driver = SessionDriver(R_PENTOMINO)
    driver.go_to(generation="10")
    driver.rule(text="Maze")
    driver.stroke((9, 9))
    driver.rule(text="Seeds")
    assert not driver.status["can_reset"]
