import threading
import time

from session_driver import ask, go_to, until
from support import GLIDER, R_PENTOMINO, reference

import lifegame as lg
from lifegame.app.hosting.host import Host
from lifegame.app.session.commands import do
from lifegame.app.session.jobs import Job
from lifegame.worlds.guard import guard_of


def test_commands_are_answered_while_an_engine_is_stuck(monkeypatch):
    began, may_end, run = threading.Event(), threading.Event(), Job.run
    monkeypatch.setattr(Job, "run", lambda job: (began.set(), may_end.wait(), run(job)))
    with Host(lg.World(R_PENTOMINO), is_running=True) as host:
        with host.session() as session:
            assert session.next_job() is None  # Nobody is looking yet.
            session.set_screen(800, 600, 1, is_dark=True)
        began.wait()
        ask(host, "zoom", levels=1)
        ask(host, "stop")
        assert ask(host, "choose", name="glider", alone=True).population == 5
        may_end.set()
        go_to(host, 4)
        assert ask(host, "leave").snapshot() == lg.pattern("glider").shift(1, 1)


def test_a_shared_world_follows_both_ways():
    world = lg.World(GLIDER)
    with Host(world, is_shared=True) as host:
        go_to(host, 8)
        assert world.snapshot() == reference(GLIDER, 8)
        world.advance(2).set(50, 50)
        assert ask(host, "leave").snapshot() == world.snapshot()
        ask(host, "undo")
        assert (world.generation, world.population) == (8, 5)
        ask(host, "rule", text="Seeds")
    assert (str(world.rule), guard_of(world).watchers) == ("B2/S", ())


def test_the_welcome_scene_goes_on_for_ever_and_is_nobodys_work(data_folder):
    with Host() as host:
        with host.session() as session:
            session.set_screen(800, 600, 1, is_dark=True)
        until(lambda: ask(host, "leave").generation > 2)
        world = lg.World(ask(host, "stop").snapshot()).advance(300)
    assert world.snapshot() == world.advance(120).snapshot()
    assert not data_folder.exists()


def test_a_pattern_that_is_being_saved_is_finished_before_the_app_ends():
    saved = []
    with Host(lg.World(GLIDER)) as host, host.session() as session:
        host.start(
            do(session, "save", ending="rle"), lambda file: (time.sleep(0.3), saved.append(file))
        )
    assert lg.parse(saved[0].data) == GLIDER
