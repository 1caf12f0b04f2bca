import numpy as np
import pytest
from desk import Desk
from hypothesis import given
from hypothesis import strategies as st
from support import GLIDER, GUN, R_PENTOMINO, reference

import lifegame as lg
from lifegame.app.session import timeline, undo
from lifegame.app.session.commands import do
from lifegame.app.session.speeds import SPEEDS


@pytest.mark.parametrize(("notch", "per_second"), [(0, 1), (4, 15), (6, 60), (9, 480)])
def test_the_tempo_is_that_of_the_speed(notch, per_second):
    desk = Desk(GLIDER)
    desk.speed(notch=notch)
    desk.run()
    first = desk.world.generation
    desk.wait(3.005)
    assert desk.world.generation - first == 3 * per_second


def test_pressing_run_twice_does_not_double_the_speed():
    once, twice = Desk(GLIDER), Desk(GLIDER)
    once.run()
    for _ in range(4):
        twice.run()
        for desk in (once, twice):
            desk.wait(0.25)
    assert twice.world.generation == once.world.generation > 0


def test_the_next_generation_is_ready_before_it_is_due():
    desk = Desk(GLIDER)
    desk.speed(notch=0)
    desk.run()
    assert (desk.world.generation, desk.session.next_job()) == (1, None)
    desk.now += 1
    desk.session.player.tick()
    assert desk.cells == reference(GLIDER, 2)


def test_the_top_speed_doubles_its_jumps():
    desk = Desk(GUN)
    desk.speed(notch=len(SPEEDS))
    desk.run()
    desk.wait(4)
    assert desk.world.generation > 10**12
    assert desk.cells == lg.World(GUN).advance(desk.world.generation).snapshot()


@pytest.mark.parametrize("moment", ["before", "during", "after"])
def test_a_pattern_loaded_while_running_stays(moment):
    desk = Desk(R_PENTOMINO)
    do(desk.session, "run")
    job = desk.session.next_job()
    steps = {"before": 0, "during": 1, "after": 2}[moment]
    actions = [job.run, lambda: desk.session.finish(job)]
    actions.insert(steps, lambda: do(desk.session, "choose", name="glider", alone=True))
    for action in actions:
        action()
    desk.wait(1)
    assert desk.world.generation > 10
    assert desk.cells == reference(lg.pattern("glider"), desk.world.generation)


def test_stop_keeps_what_shows_and_step_goes_on_from_there():
    desk = Desk(R_PENTOMINO)
    desk.speed(notch=9)
    desk.run()
    shown = desk.world.generation
    desk.stop()
    desk.wait(1)
    desk.step()
    assert desk.cells == reference(R_PENTOMINO, shown + 1)


def test_quick_presses_of_step_all_count():
    desk = Desk(GLIDER)
    for name in ["step"] * 5 + ["back"]:
        do(desk.session, name)
    desk.wait(0.1)
    assert desk.world.generation == 4


def test_going_anywhere_and_back():
    desk = Desk(GUN)
    for typed, generation in [("1e12", 10**12), ("-1", 10**12 - 1), ("30", 30), ("+2^4", 46)]:
        desk.go_to(generation=typed)
        assert desk.cells == lg.World(GUN).advance(generation).snapshot()
    desk.scrub(share=0.5)
    assert desk.world.generation == 5 * 10**11
    with pytest.raises(lg.LifeError, match="earliest generation here is 0"):
        desk.go_to(generation="-1e15")
    desk.reset()
    assert (desk.world.generation, desk.cells) == (0, GUN)


def test_the_timeline_replays_an_edit_and_a_new_run_does_not():
    desk = Desk(GLIDER)
    desk.go_to(generation="8")
    desk.stroke((-6, -6), (-4, -6))
    desk.go_to(generation="12")
    edited = desk.cells
    desk.scrub(share=0)
    desk.scrub(share=1)
    assert desk.cells == edited != reference(GLIDER, 12)
    desk.reset()
    desk.go_to(generation="12")
    assert desk.cells == reference(GLIDER, 12)


def test_a_random_order_is_the_same_on_the_way_back():
    desk = Desk(lg.Pattern.random(20, 20, seed=1), board="torus", order="random")
    desk.go_to(generation="9")
    seen = desk.cells
    desk.step()
    desk.back()
    assert desk.cells == seen


ACTIONS = {
    "step": lambda desk: desk.step(),
    "clear": lambda desk: desk.clear(),
    "random": lambda desk: desk.random(seed=1),
    "jump": lambda desk: desk.go_to(generation="+17"),
    "run": lambda desk: (desk.run(), desk.wait(0.2), desk.stop()),
    "draw": lambda desk: desk.stroke(desk.session.viewport.middle),
    "load": lambda desk: desk.choose(name="butterfly", alone=True),
    "rule": lambda desk: desk.rule(text="B36/S23" if desk.world.rule.states > 2 else "/2/3"),
    "board": lambda desk: desk.board(text=f"torus:{desk.world.board.width + 30}"),
}


@given(st.lists(st.sampled_from(sorted(ACTIONS)), max_size=7))
def test_undo_and_redo_cover_everything(names):
    def state():
        return desk.cells, desk.world.generation, desk.world.rule, desk.world.board

    desk = Desk(R_PENTOMINO)
    states = [state()]
    for name in names:
        ACTIONS[name](desk)
        states.append(state())
    for expected in states[-2::-1]:
        desk.undo()
        assert state() == expected
    assert not desk.status["can_undo"]
    for expected in states[1:]:
        desk.redo()
        assert state() == expected
    before = desk.cells
    desk.step()
    assert desk.cells == lg.World(before).advance().snapshot()


def test_the_way_back_keeps_within_its_memory(monkeypatch):
    monkeypatch.setattr(undo, "MAX_BYTES", 200_000)
    monkeypatch.setattr(timeline, "MAX_BYTES", 100_000)
    start = lg.Pattern.random(400, 400, seed=1)
    desk = Desk(start, board="torus")
    for _ in range(30):
        desk.step()
        desk.stroke((200, 200))
    player = desk.session.player
    states = player.history.past
    trees = {key.pattern.cells for state in states for key in state.timeline.keys}
    assert 1 < len(states) < 30
    assert sum(tree.nbytes for tree in trees | {state.pattern.cells for state in states}) < 200_000
    assert sum(key.pattern.cells.nbytes for key in player.timeline.keys) < 100_000
    desk.reset()
    assert desk.cells == start


def test_a_world_that_nobody_watches_rests():
    desk = Desk(GLIDER)
    desk.run()
    desk.now += 1000
    desk.wait(1)
    assert desk.world.generation <= 2
    desk.session.meet_screen(800, 600, 1, is_dark=True)
    desk.wait(1)
    assert desk.world.generation > 10


@pytest.mark.parametrize(
    ("rule", "board"), [("rule 30", "plane"), ("rule 1", "plane"), ("rule 110", "ring:41")]
)
def test_a_line_shows_every_generation_that_led_to_it(rule, board):
    desk = Desk([[1]], rule=rule, board=board)
    world = lg.World([[1]], rule, board)
    rows = np.concatenate([world.advance(step > 0).to_numpy((0, 0, 41, 1)) for step in range(1501)])
    for generation, first in [(30, 0), (29, 0), (1500, 500), (1499, 500)]:
        desk.go_to(generation=str(generation))
        shown = desk.session.player.moment.picture.to_numpy((0, first, 41, generation + 1 - first))
        assert np.array_equal(shown, rows[first : generation + 1])
        assert desk.session.viewport.area.covers(lg.Rect(0, generation, 1, 1))


def test_the_view_goes_after_a_glider_that_has_flown_off():
    desk = Desk(GLIDER)
    desk.speed(notch=6)
    desk.run()
    desk.wait(5)
    assert desk.session.viewport.area.covers(desk.world.bounds)
    desk.pan(dx=2000, dy=0)
    desk.wait(1)
    assert not desk.status["is_following"]


def test_a_step_that_fails_stops_the_run_and_says_so(monkeypatch):
    desk = Desk(GLIDER)
    with monkeypatch.context() as patch:
        patch.setattr(lg.World, "advance", lambda *_, **__: 1 / 0)
        desk.run()
    assert "ZeroDivisionError" in desk.status["notice"]["text"]
    desk.step()
    assert desk.cells == reference(GLIDER, 1)
