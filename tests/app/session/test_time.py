import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import GLIDER, GUN, R_PENTOMINO, reference

import lifegame as lg
from lifegame.app.session import timeline, undo
from lifegame.app.session.commands import do
from lifegame.app.session.speeds import SPEEDS


@pytest.mark.parametrize(("notch", "per_second"), [(0, 1), (4, 15), (6, 60), (9, 480)])
def test_the_tempo_is_that_of_the_speed(notch, per_second):
    driver = SessionDriver(GLIDER)
    driver.speed(notch=notch)
    driver.run()
    first = driver.world.generation
    driver.wait(3.005)
    assert driver.world.generation - first == 3 * per_second


def test_pressing_run_twice_does_not_double_the_speed():
    once, twice = SessionDriver(GLIDER), SessionDriver(GLIDER)
    once.run()
    for _ in range(4):
        twice.run()
        for driver in (once, twice):
            driver.wait(0.25)
    assert twice.world.generation == once.world.generation > 0


def test_the_next_generation_is_ready_before_it_is_due():
    driver = SessionDriver(GLIDER)
    driver.speed(notch=0)
    driver.run()
    assert (driver.world.generation, driver.session.next_job()) == (1, None)
    driver.now += 1
    driver.session.player.tick()
    assert driver.cells == reference(GLIDER, 2)


def test_the_top_speed_doubles_its_jumps():
    driver = SessionDriver(GUN)
    driver.speed(notch=len(SPEEDS))
    driver.run()
    driver.wait(4)
    assert driver.world.generation > 10**12
    assert driver.cells == lg.World(GUN).advance(driver.world.generation).snapshot()


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_pattern_loaded_while_running_stays(when):
    driver = SessionDriver(R_PENTOMINO)
    do(driver.session, "run")
    job = driver.session.next_job()
    steps = {"before": 0, "during": 1, "after": 2}[when]
    actions = [job.run, lambda: driver.session.finish(job)]
    actions.insert(steps, lambda: do(driver.session, "choose", name="glider", alone=True))
    for action in actions:
        action()
    driver.wait(1)
    assert (driver.world.generation, driver.cells) == (0, lg.pattern("glider"))


def test_stop_keeps_what_shows_and_step_goes_on_from_there():
    driver = SessionDriver(R_PENTOMINO)
    driver.speed(notch=9)
    driver.run()
    shown = driver.world.generation
    driver.stop()
    driver.wait(1)
    driver.step()
    assert driver.cells == reference(R_PENTOMINO, shown + 1)


def test_quick_presses_of_step_all_count():
    driver = SessionDriver(GLIDER)
    for name in ["step"] * 5 + ["back"]:
        do(driver.session, name)
    driver.wait(0.1)
    assert driver.world.generation == 4


def test_going_anywhere_and_back():
    driver = SessionDriver(GUN)
    for typed, generation in [("1e12", 10**12), ("-1", 10**12 - 1), ("30", 30), ("+2^4", 46)]:
        driver.go_to(generation=typed)
        assert driver.cells == lg.World(GUN).advance(generation).snapshot()
    driver.scrub(share=0.5)
    assert driver.world.generation == 5 * 10**11
    with pytest.raises(lg.LifeError, match="earliest generation here is 0"):
        driver.go_to(generation="-1e15")
    driver.reset()
    assert (driver.world.generation, driver.cells) == (0, GUN)


def test_an_edit_belongs_to_the_timeline_until_an_earlier_one_replaces_it():
    driver = SessionDriver(GLIDER)
    driver.go_to(generation="8")
    driver.stroke((-6, -6), (-4, -6))
    driver.go_to(generation="12")
    edited = driver.cells
    driver.scrub(share=0)
    driver.scrub(share=1)
    assert driver.cells == edited != reference(GLIDER, 12)
    assert [driver.reset() or driver.world.generation for _ in range(2)] == [8, 0]
    driver.go_to(generation="12")
    assert driver.cells == edited
    driver.go_to(generation="4")
    driver.stroke((-9, -9))
    driver.go_to(generation="12")
    assert driver.cells == reference(GLIDER, 12)


@given(st.lists(st.sampled_from([1, 1, 2, 15, 17, 40, -1, -3, -20, "draw", "undo", "pan", "run"])))
def test_ages_are_those_of_the_timelines_generations(moves):
    driver, area = SessionDriver(R_PENTOMINO, board="torus:24x24"), (0, 0, 24, 24)
    driver.appearance(mode="age")
    for move in moves[:8]:
        if move == "draw":
            driver.stroke((2, 2), (4, 2))
        elif move == "undo":
            driver.undo()
        elif move == "pan":
            driver.pan(dx=5000, dy=0), driver.scenes.scene(), driver.pan(dx=-5000, dy=0)
        elif move == "run":
            driver.run(), driver.wait(0.2), driver.stop()
        else:
            driver.go_to(generation=str(max(driver.world.generation + move, 0)))
        driver.scenes.scene()
    timeline, now = driver.session.current.timeline, driver.world.generation
    lived, since_life = np.zeros((24, 24), int), np.full((24, 24), 99)
    for generation in range(max(now - 20, 0), now + 1):
        edit = timeline.edit_for(generation)
        is_alive = lg.World(edit).advance(generation - edit.generation).to_numpy(area) > 0
        lived, since_life = (lived + 1) * is_alive, (since_life + 1) * ~is_alive
    expected = np.where(lived, lived.clip(max=16), (since_life <= 16) * (16 + since_life))
    x, y, _, _ = driver.session.viewport.area
    assert np.array_equal(driver.scenes.scene().cells.codes[-y : 24 - y, -x : 24 - x], expected)


def test_a_random_order_is_the_same_on_the_way_back():
    driver = SessionDriver(lg.Pattern.random(20, 20, seed=1), board="torus", order="random")
    driver.go_to(generation="9")
    seen = driver.cells
    driver.step()
    driver.back()
    assert driver.cells == seen


ACTIONS = {
    "step": lambda driver: driver.step(),
    "clear": lambda driver: driver.clear(),
    "random": lambda driver: driver.random(seed=1),
    "jump": lambda driver: driver.go_to(generation="+17"),
    # The player is asked directly, since the command does nothing in an empty world.
    "run": lambda driver: (driver.session.player.run(), driver.wait(0.2), driver.stop()),
    "draw": lambda driver: driver.stroke(driver.session.viewport.middle),
    "load": lambda driver: driver.choose(name="butterfly", alone=True),
    "rule": lambda driver: driver.rule(text="B36/S23" if driver.world.rule.states > 2 else "/2/3"),
    "board": lambda driver: driver.board(text=f"torus:{driver.world.board.width + 30}"),
}


@given(st.lists(st.sampled_from(sorted(ACTIONS)), max_size=7))
def test_undo_and_redo_cover_everything(names):
    def state():
        return driver.cells, driver.world.generation, driver.world.rule, driver.world.board

    driver = SessionDriver(R_PENTOMINO)
    states = [state()]
    for name in names:
        ACTIONS[name](driver)
        states.append(state())
    for expected in states[-2::-1]:
        driver.undo()
        assert state() == expected
    assert not driver.status["can_undo"]
    for expected in states[1:]:
        driver.redo()
        assert state() == expected
    before = driver.cells
    driver.step()
    assert driver.cells == lg.World(before).advance().snapshot()


def test_the_way_back_keeps_within_its_memory(monkeypatch):
    monkeypatch.setattr(undo, "MAX_BYTES", 200_000)
    monkeypatch.setattr(timeline, "MAX_BYTES", 100_000)
    start = lg.Pattern.random(400, 400, seed=1)
    driver = SessionDriver(start, board="torus")
    for _ in range(30):
        driver.step()
        driver.stroke((200, 200))
    current = driver.session.current
    states = driver.session.history.past
    trees = {key.pattern.cells for state in states for key in state.timeline.keyframes}
    assert 1 < len(states) < 30
    assert sum(tree.nbytes for tree in trees | {state.pattern.cells for state in states}) < 200_000
    assert sum(key.pattern.cells.nbytes for key in current.timeline.keyframes) < 100_000
    driver.reset()
    assert driver.cells == start


def test_a_world_that_nobody_watches_rests():
    driver = SessionDriver(GLIDER)
    driver.run()
    driver.now += 1000
    driver.wait(1)
    assert driver.world.generation <= 2
    driver.session.set_screen(800, 600, 1, is_dark=True)
    driver.wait(1)
    assert driver.world.generation > 10


@pytest.mark.parametrize(
    ("rule", "board"), [("rule 30", "plane"), ("rule 1", "plane"), ("rule 110", "ring:41")]
)
def test_a_line_shows_every_generation_that_led_to_it(rule, board):
    driver = SessionDriver([[1]], rule=rule, board=board)
    world = lg.World([[1]], rule, board)
    rows = np.concatenate([world.advance(step > 0).to_numpy((0, 0, 41, 1)) for step in range(1501)])
    for generation, first in [(30, 0), (29, 0), (1500, 500), (1499, 500)]:
        driver.go_to(generation=str(generation))
        shown = driver.session.current.view.picture.to_numpy((0, first, 41, generation + 1 - first))
        assert np.array_equal(shown, rows[first : generation + 1])
        assert driver.session.viewport.area.covers(lg.Rect(0, generation, 1, 1))


def test_the_view_goes_after_a_glider_that_has_flown_off():
    driver = SessionDriver(GLIDER)
    driver.speed(notch=6)
    driver.run()
    driver.wait(5)
    assert driver.session.viewport.area.covers(driver.world.bounds)
    driver.pan(dx=2000, dy=0)
    driver.wait(1)
    assert not driver.status["is_following"]


def test_a_step_that_fails_stops_the_run_and_says_so(monkeypatch):
    driver = SessionDriver(GLIDER)
    with monkeypatch.context() as patch:
        patch.setattr(lg.World, "advance", lambda *_, **__: 1 / 0)
        driver.run()
    assert "ZeroDivisionError" in driver.status["toast"]["text"]
    driver.step()
    assert driver.cells == reference(GLIDER, 1)


@given(
    st.lists(st.tuples(st.sampled_from(["draw", "go", "reset"]), st.integers(0, 1300)), max_size=6)
)
def test_a_diagram_has_every_row_across_edits(actions):
    driver, edits = SessionDriver([[1]], rule="rule 30", board="ring:41"), {}
    for action, number in [("go", 30), ("draw", 7), ("go", 60), *actions]:
        now = driver.world.generation
        if action == "draw":
            driver.stroke((number % 41, now))
            edits = {at: each for at, each in edits.items() if at < now} | {now: driver.cells}
        elif action == "go":
            driver.go_to(generation=str(number))
        else:
            driver.reset()
    now, world, rows = driver.world.generation, lg.World([[1]], "rule 30", "ring:41"), []
    for generation in range(now + 1):
        world = lg.World(edits[generation]) if generation in edits else world
        rows.append(world.to_numpy((0, 0, 41, 1))[0])
        world.advance()
    first = max(now - 1000, 0)
    shown = driver.session.current.view.picture.to_numpy((0, first, 41, now + 1 - first))
    assert np.array_equal(shown, rows[first:])


def test_a_run_never_shows_the_earlier_generations_that_its_ages_need():
    driver = SessionDriver(lg.Pattern.random(200, 200, 0.3, seed=1), board="torus:200x200")
    driver.go_to(generation="3000")
    driver.stroke((5, 5))
    driver.undo()
    do(driver.session, "appearance", mode="age")
    do(driver.session, "run")
    while driver.world.generation < 3002:
        driver.now += 1
        if job := driver.session.next_job():
            job._clock = itertools.count().__next__  # So that each job ends early.
            job.run()
            driver.session.finish(job)
        assert driver.world.generation >= 3000


def test_a_run_fills_the_gap_that_a_jump_left_in_the_chart():
    driver = SessionDriver(R_PENTOMINO)
    driver.go_to(generation="100")
    driver.reset()
    for _ in range(50):
        driver.step()
    expected = [(at, reference(R_PENTOMINO, at).population) for at in [*range(51), 100]]
    assert list(driver.session.current.timeline.samples) == expected


def test_identify_says_that_it_leaves_out_an_edit_ahead():
    driver = SessionDriver(R_PENTOMINO)
    driver.go_to(generation="10")
    driver.cut()
    driver.reset()
    task = driver.identify()
    task.then(task.run())
    assert "Without the edit at generation 10" in driver.status["identity"]["scope"]
    assert driver.status["identity"]["settles_at"] is None


def test_going_back_to_an_edit_that_made_a_line_of_several_rows():
    driver = SessionDriver([[1], [1]], rule="rule 110")
    driver.step()
    driver.cut()
    driver.step()
    driver.back()
    assert (driver.world.generation, driver.world.population) == (1, 0)
