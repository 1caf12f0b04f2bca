import pytest
from session_driver import SessionDriver
from support import GLIDER, R_PENTOMINO

import lifegame as lg


def identified(driver):
    task = driver.identify()
    task.then(task.run())
    return driver.status["identity"]


def names(driver):
    return sorted(name for name, _ in driver.scenes.scene().labels)


def test_identify_counts_generations_as_the_screen_does_and_names_the_ash():
    driver = SessionDriver(R_PENTOMINO.replace(generation=50))
    driver.go_to(generation="+100")
    found = identified(driver)
    assert (found["settles_at"], found["objects"][0], names(driver)) == ("1153", ("8", "block"), [])
    driver.go_to(generation="1153")
    driver.zoom(levels=-2)
    assert {"block", "blinker", "beehive"} <= set(names(driver))
    driver.appearance(has_names=False)
    assert names(driver) == []
    driver.stroke(driver.session.viewport.middle)
    assert driver.status["identity"] is None


def test_identify_takes_the_selection():
    driver = SessionDriver(GLIDER | R_PENTOMINO.shift(12, 0))
    driver.tool(name="select")
    driver.stroke((-1, -1), (3, 3))
    assert identified(driver)["title"] == "glider"
    driver.step()
    assert (
        driver.status["identity"]["scope"] == "The selection of generation 0, alone on the plane."
    )
    driver.stroke((10, -1), (16, 4))
    assert driver.status["identity"] is None


def test_a_world_that_came_settled_is_not_said_to_settle_at_generation_0():
    found = identified(SessionDriver(lg.World(R_PENTOMINO).advance(1103).snapshot()))
    assert found["headline"] == "has settled by generation 1,103, with 116 cells"


@pytest.mark.parametrize("way_back", ["reset", "back", "select_all"])
def test_an_answer_goes_when_its_question_does(way_back):
    driver = SessionDriver(lg.pattern("diehard"))
    driver.go_to(generation="200")
    driver.go_to(generation=identified(driver)["settles_at"])
    assert driver.status["identity"]["headline"] == "dies out at generation 130"
    driver.go_to(generation="100")
    assert identified(driver)
    getattr(driver, way_back)()
    assert driver.status["identity"] is None


@pytest.mark.parametrize(
    ("name", "notice", "labels"),
    [
        ("diehard", "Everything has died", []),
        ("block", "Nothing changes", ["block"]),
        ("pentadecathlon", "repeats every 15", ["pentadecathlon"]),
        ("glider", "at c/4 diagonal", ["glider"]),
        ("Herschel", "has settled", ["block", "block", "glider", "glider", "ship"]),
    ],
)
def test_a_quiet_notice_when_it_has_died_or_begun_to_repeat(name, notice, labels):
    driver = SessionDriver(lg.pattern(name))
    driver.speed(notch=6)
    driver.run()
    assert driver.status["notice"] == "" or name == "block"
    driver.wait(3)
    driver.fit()
    assert notice in driver.status["notice"]
    assert names(driver) == labels
    driver.choose(name="acorn", alone=True)
    driver.wait(1)
    assert driver.status["notice"] == ""


@pytest.mark.parametrize("frames", range(1, 12))
def test_stopping_and_stepping_is_not_taken_for_a_repeat(frames):
    driver = SessionDriver(lg.pattern("acorn"))
    driver.run()
    driver.wait(frames / 15)
    for _ in range(3):
        driver.stop()
        driver.step()
    assert driver.status["notice"] == ""


@pytest.mark.parametrize(
    ("rule", "counter", "figure"),
    [
        ("LifeHistory", "Cells of all states", "live cells"),
        ("QuadLife", "Population", "population"),
    ],
)
def test_the_counter_and_identify_say_whether_they_count_trails(rule, counter, figure):
    driver = SessionDriver(GLIDER, rule=rule)
    driver.go_to(generation="8")
    assert dict(identified(driver)["figures"])[figure] == "5"
    assert driver.status["population_label"] == counter


def test_a_fitted_pattern_keeps_clear_of_the_bar_of_states():
    driver = SessionDriver(GLIDER)
    driver.paste(data=b"x = 1, y = 80, rule = LifeHistory\nA79$A!")
    assert driver.session.viewport.pixel_of(0, driver.world.bounds.y)[1] >= 80
