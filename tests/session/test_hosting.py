import threading

import pytest
from desk import until
from support import GLIDER, R_PENTOMINO, reference

import lifegame as lg
from lifegame.hosting import autosave
from lifegame.hosting.host import Host
from lifegame.session.commands import do
from lifegame.session.jobs import Job


def ask(host, name, /, **arguments):
    with host.session() as session:
        do(session, name, **arguments)
        host.share(session)
        return session.world


def go_to(host, generation):
    ask(host, "go_to", generation=str(generation))
    until(lambda: ask(host, "leave").generation == generation)


def test_commands_are_answered_while_an_engine_is_stuck(monkeypatch):
    began, may_end, run = threading.Event(), threading.Event(), Job.run
    monkeypatch.setattr(Job, "run", lambda job: (began.set(), may_end.wait(), run(job)))
    with Host(lg.World(R_PENTOMINO), is_running=True) as host:
        with host.session() as session:
            assert session.next_job() is None  # Nobody is looking yet.
            session.meet_screen(800, 600, 1, is_dark=True)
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
    assert (str(world.rule), world.watchers) == ("B2/S", ())


def test_the_welcome_scene_goes_on_for_ever_and_is_nobodys_work(data_folder):
    with Host() as host:
        with host.session() as session:
            session.meet_screen(800, 600, 1, is_dark=True)
        until(lambda: ask(host, "leave").generation > 2)
        world = lg.World(ask(host, "stop").snapshot()).advance(300)
    assert world.snapshot() == world.advance(120).snapshot()
    assert not data_folder.exists()


def test_earlier_work_comes_back_with_its_start_rule_board_and_order():
    start = lg.Pattern.random(20, 20, seed=1).replace(comments="mine")
    with Host(lg.World(start, "HighLife", "klein:20x20", order="random")) as host:
        go_to(host, 5)
        left = ask(host, "leave")
    with Host() as host:
        (saved,) = host.autosave.earlier_work()
        with host.session() as session:
            saved.restore(session)
        found = ask(host, "leave")
        assert (found.rule, found.board, found.settings) == (left.rule, left.board, left.settings)
        assert (found.snapshot(), found.generation) == (left.snapshot(), 5)
        assert found.snapshot().comments == ("mine",)
        assert ask(host, "reset").snapshot() == start


def test_a_drawing_is_kept_when_another_world_takes_its_place():
    with Host(lg.World()) as host:
        ask(host, "press", at=(5, 5))
        ask(host, "release")
        until(autosave.all_saved)
        ask(host, "choose", name="glider", alone=True)
    assert sorted(lg.load(each.path).population for each in autosave.all_saved()) == [1, 5]


def test_a_vast_world_is_saved_as_a_macrocell_and_old_work_is_tidied(monkeypatch, data_folder):
    monkeypatch.setattr(autosave, "MAX_KEPT", 2)
    for _ in range(3):
        with Host(lg.World(lg.pattern("spacefiller"))) as host:
            go_to(host, 10**6)
    assert sorted("".join(path.suffixes) for path in data_folder.iterdir()) == [
        *[".mc"] * 2,
        *[".start.rle"] * 2,
    ]


def test_an_autosave_that_fails_says_so(data_folder):
    data_folder.write_text("in the way")
    with Host(lg.World(GLIDER)) as host:
        go_to(host, 1)
    with host.session() as session:
        assert "cannot be autosaved" in session.notice.text


def draw(host, first, last):
    ask(host, "press", at=first)
    ask(host, "drag", path=[last])
    return ask(host, "release").snapshot()


@pytest.mark.parametrize("way_out", ["clear", "reset", "random"])
def test_a_drawing_made_during_a_run_is_kept_however_soon_it_is_left(way_out):
    with Host(lg.World(lg.pattern("block"))) as host:
        go_to(host, 3)
        drawing = draw(host, (5, 5), (700, 5))
        ask(host, "run")
        ask(host, way_out)
    assert drawing in [lg.load(each.path) for each in autosave.all_saved()]


def test_a_start_is_never_another_patterns(data_folder):
    with Host(lg.World(lg.pattern("acorn"))) as host:
        go_to(host, 10)
        until(lambda: list(data_folder.glob("*.start.*")))
        ask(host, "open_file", name="a.rle", data=lg.dumps(GLIDER.replace(generation=30)).encode())
    assert not list(data_folder.glob("*.start.*"))
    assert autosave.all_saved()[0].details == "3 x 3, B3/S23"


def test_a_save_that_failed_is_tried_again(data_folder):
    data_folder.write_text("in the way")
    with Host(lg.World()) as host:
        drawing = draw(host, (5, 5), (300, 5))
        ask(host, "clear")
        with host.session() as session:
            pass
        until(lambda: session.notice)
        data_folder.unlink()
    assert [lg.load(each.path) for each in autosave.all_saved()] == [drawing]
