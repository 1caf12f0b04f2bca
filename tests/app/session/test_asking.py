import pytest
from desk import Desk
from support import GLIDER, R_PENTOMINO

import lifegame as lg


def identified(desk):
    task = desk.identify()
    task.then(task.run())
    return desk.status["identity"]


def names(desk):
    return sorted(name for name, _ in desk.stage.scene().labels)


def test_identify_counts_generations_as_the_screen_does_and_names_the_ash():
    desk = Desk(R_PENTOMINO.replace(generation=50))
    desk.go_to(generation="+100")
    found = identified(desk)
    assert (found["settles_at"], found["objects"][0], names(desk)) == ("1153", ("8", "block"), [])
    desk.go_to(generation="1153")
    desk.zoom(levels=-2)
    assert {"block", "blinker", "beehive"} <= set(names(desk))
    desk.look(has_names=False)
    assert names(desk) == []
    desk.stroke(desk.session.viewport.middle)
    assert desk.status["identity"] is None


def test_identify_takes_the_selection():
    desk = Desk(GLIDER | R_PENTOMINO.shift(12, 0))
    desk.tool(name="select")
    desk.stroke((-1, -1), (3, 3))
    assert identified(desk)["title"] == "glider"
    desk.step()
    assert desk.status["identity"]["scope"] == "The selection of generation 0, alone on the plane."
    desk.stroke((10, -1), (16, 4))
    assert desk.status["identity"] is None


def test_a_world_that_came_settled_is_not_said_to_settle_at_generation_0():
    found = identified(Desk(lg.World(R_PENTOMINO).advance(1103).snapshot()))
    assert found["headline"] == "has settled by generation 1,103, with 116 cells"


@pytest.mark.parametrize("way_back", ["reset", "back", "select_all"])
def test_an_answer_goes_when_its_question_does(way_back):
    desk = Desk(lg.pattern("diehard"))
    desk.go_to(generation="200")
    desk.go_to(generation=identified(desk)["settles_at"])
    assert desk.status["identity"]["headline"] == "dies out at generation 130"
    desk.go_to(generation="100")
    assert identified(desk)
    getattr(desk, way_back)()
    assert desk.status["identity"] is None


@pytest.mark.parametrize(
    ("name", "remark", "labels"),
    [
        ("diehard", "Everything has died", []),
        ("block", "Nothing changes", ["block"]),
        ("pentadecathlon", "repeats every 15", ["pentadecathlon"]),
        ("glider", "at c/4 diagonal", ["glider"]),
        ("Herschel", "has settled", ["block", "block", "glider", "glider", "ship"]),
    ],
)
def test_a_quiet_remark_when_it_has_died_or_begun_to_repeat(name, remark, labels):
    desk = Desk(lg.pattern(name))
    desk.speed(notch=6)
    desk.run()
    assert desk.status["remark"] == "" or name == "block"
    desk.wait(3)
    desk.fit()
    assert remark in desk.status["remark"]
    assert names(desk) == labels
    desk.choose(name="acorn", alone=True)
    desk.wait(1)
    assert desk.status["remark"] == ""


@pytest.mark.parametrize("frames", range(1, 12))
def test_stopping_and_stepping_is_not_taken_for_a_repeat(frames):
    desk = Desk(lg.pattern("acorn"))
    desk.run()
    desk.wait(frames / 15)
    for _ in range(3):
        desk.stop()
        desk.step()
    assert desk.status["remark"] == ""
