import os
import time

import pytest
from session_driver import SessionDriver, ask, go_to, pixel_of, until
from support import GLIDER, R_PENTOMINO

import lifegame as lg
from lifegame.app.hosting import restoring, store
from lifegame.app.hosting.autosave import Saver
from lifegame.app.hosting.host import Host
from lifegame.app.session.document import Document

# As version 0.1.0 wrote them.
FIRST_FORM = {
    "2026-10-01_09-00-00_4194301-8a846c.rle": "#CXRLE Pos=-4,-4 Gen=2\n#C mine\n"
    "#C Update order: random, seed 5\nx = 2, y = 2, rule = B36/S23:K8,8*\n2o$2o!\n",
    "2026-10-01_09-00-00_4194301-8a846c.start.rle": "#CXRLE Pos=-4,-4\n#C mine\n"
    "x = 3, y = 3, rule = B36/S23:K8,8*\nb2o$2o$bo!\n",
    "2026-10-01_09-05-00_4194301-7717a5.mc": "[M2] (lifegame)\n#R B3/S23\n#G 4\n"
    "$.*$..*$***$\n4 1 0 0 0\n5 0 0 0 2\n",
}


def draw(host, first, last):
    with host.session() as session:
        first, last = (pixel_of(session.viewport, cell) for cell in (first, last))
    ask(host, "press", at=first)
    ask(host, "drag", path=[last])
    return ask(host, "release").snapshot()


def restored(saved):
    driver = SessionDriver()
    restoring.restore(saved, driver.session)
    return driver


def restorable():
    return [restored(saved).cells for saved in restoring.earlier_work()]


def keep(pattern, is_drawn=True, start=None):
    pattern = lg.World(pattern).snapshot()
    assert Saver().save([], Document(pattern, start or pattern, is_drawn), is_last=True) == ""


def test_earlier_work_comes_back_with_its_start_rule_board_and_order():
    start = lg.Pattern.random(20, 20, seed=1).replace(comments="mine")
    with Host(lg.World(start, "HighLife", "klein:20x20", order="random")) as host:
        go_to(host, 5)
        left = ask(host, "leave")
    driver = restored(restoring.earlier_work()[0])
    assert lg.dumps(driver.cells) == lg.dumps(left.snapshot())
    driver.reset()
    assert (driver.cells, driver.cells.comments) == (start, ("mine",))
    driver.go_to(generation="5")
    assert driver.cells == left.snapshot()


def test_every_drawing_of_a_run_is_kept():
    with Host() as host:
        ask(host, "clear")
        drawings = [draw(host, (0, 0), (0, 0))]
        go_to(host, 10)
        drawings.append(draw(host, (0, 0), (9, 0)))
        go_to(host, 200)
        drawings.append(draw(host, (-9, -9), (-9, -9)))
    assert restorable() == drawings[::-1]


def test_a_stroke_on_the_running_welcome_scene_is_kept():
    with Host() as host:
        with host.session() as session:
            session.set_screen(800, 600, 1, is_dark=True)
        until(lambda: ask(host, "leave").generation > 2)
        with host.session():  # So that no step comes between the stroke and the look at it.
            drawing = draw(host, (0, 14), (30, 14))
        until(lambda: ask(host, "leave").generation > drawing.generation + 2)
    assert drawing in restorable()


def test_a_world_that_was_not_drawn_outlives_clear_with_its_start():
    with Host(lg.World()) as host:
        soup = ask(host, "random").snapshot()
        go_to(host, 50)
        later = ask(host, "leave").snapshot()
        ask(host, "clear")
    assert restorable() == [later, soup]


def test_a_drawing_that_one_stroke_wipes_out_is_kept():
    with Host(lg.World()) as host:
        drawing = draw(host, (0, 0), (9, 0))
        draw(host, (0, 0), (0, 0))
        corrected = draw(host, (0, 0), (0, 0))
        assert not draw(host, (0, 0), (9, 0))
    assert restorable() == [drawing] == [corrected]


def test_nothing_is_removed_by_count_and_equal_states_are_stored_once(data_folder):
    keep(R_PENTOMINO)
    with Host(lg.World()) as host:
        for number in range(410):
            ask(host, "clear")
            draw(host, (number % 205 % 15, number % 205 // 15), (0, 0))
    assert len(list(data_folder.iterdir())) == 206
    assert restored(restoring.earlier_work()[-1]).cells == R_PENTOMINO


def test_a_large_state_is_stored_once_however_its_cells_lie_in_memory(data_folder):
    soup = lg.Pattern.random(900, 900, seed=1)
    keep(soup)
    keep(lg.Pattern.from_numpy(soup.to_numpy((-7, -9, 910, 910)), -7, -9))
    assert len(list(data_folder.iterdir())) == 1


def test_a_vast_world_is_saved_as_a_macrocell():
    with Host(lg.World(lg.pattern("spacefiller"))) as host:
        go_to(host, 10**6)
        left = ask(host, "leave").snapshot()
    assert [each.path.suffix for each in restoring.earlier_work()] == [".mc", ".rle"]
    assert restorable() == [left, lg.pattern("spacefiller")]


def test_the_byte_limit_takes_the_oldest_large_worlds_first(monkeypatch):
    monkeypatch.setattr(store, "LARGE_BYTES", 20_000)
    monkeypatch.setattr(store, "MAX_BYTES", 110_000)
    soups = [lg.Pattern.random(200, 200, seed=seed) for seed in range(5)]  # 30 kB each.
    keep(GLIDER)
    keep(R_PENTOMINO, is_drawn=False)
    keep(soups[0])
    for soup in soups[1:]:
        keep(soup, is_drawn=False)
    assert restorable() == [soups[4], soups[3], soups[0], R_PENTOMINO, GLIDER]
    monkeypatch.setattr(store, "MAX_BYTES", 9000)
    keep(GLIDER.flip())
    assert restorable() == [GLIDER.flip(), GLIDER]


def test_other_files_and_a_running_apps_are_never_tidied_but_old_drafts_are(
    monkeypatch, data_folder
):
    Saver().save([], Document(GLIDER, GLIDER, is_drawn=True))
    for name in ("notes.rle", ".lifegame-new.tmp", ".lifegame-old.tmp"):
        (data_folder / name).touch()
    os.utime(data_folder / ".lifegame-old.tmp", (time.time() - 10**4,) * 2)
    before = {path.name for path in data_folder.iterdir()}
    monkeypatch.setattr(store, "MAX_BYTES", 0)
    store.tidy(spared=set())
    assert before - {path.name for path in data_folder.iterdir()} == {".lifegame-old.tmp"}


@pytest.mark.parametrize("damaged", [0, 1])
def test_a_state_and_its_start_each_open_if_the_other_is_damaged(damaged):
    start = lg.World(R_PENTOMINO).snapshot()
    keep(later := lg.World(start).advance(9).snapshot(), False, start)
    saves = restoring.earlier_work()
    saves[damaged].path.write_bytes(b"\0" * 50)
    driver = restored(saves[0])
    assert driver.cells == [start, later][damaged]
    assert saves[damaged].path.name in driver.session.toast["text"]


def test_a_damaged_file_is_mended_when_its_state_is_drawn_again():
    keep(GLIDER)
    (saved,) = restoring.earlier_work()
    saved.path.write_text("x = 3, y = 3\nbo$")
    with pytest.raises(lg.FormatError, match="cut short"):
        restored(saved)
    assert (restoring.preview_of(saved), restoring.summary_of(saved).details) == (
        None,
        "3 x 3, generation 0",
    )
    keep(GLIDER)
    assert restorable() == [GLIDER]


def test_the_first_versions_autosaves_open(data_folder):
    data_folder.mkdir()
    for age, (name, text) in enumerate(FIRST_FORM.items()):
        (data_folder / name).write_text(text)
        os.utime(data_folder / name, (1000 - age,) * 2)
    keep(GLIDER.flip())
    _, run, tree = restoring.earlier_work()
    assert (restored(tree).cells, restored(tree).world.generation) == (GLIDER.shift(0, 2), 4)
    assert restoring.summary_of(run).details == "2 x 2, HighLife:K8,8*, generation 2"
    driver = restored(run)
    assert lg.dumps(driver.cells) == FIRST_FORM[run.path.name]
    driver.reset()
    assert (driver.cells, driver.cells.order, driver.cells.seed) == (R_PENTOMINO, "random", 5)


def test_a_programs_steps_are_no_drawings_but_do_not_cost_one():
    world = lg.World()
    with Host(world, is_shared=True) as host:
        drawing = draw(host, (0, 0), (9, 0))
        for _ in range(10):
            world.advance()
            ask(host, "leave")
    assert restorable() == [world.snapshot(), drawing]


@pytest.mark.slow
def test_a_failure_shows_until_a_later_try_works(data_folder, caplog):
    data_folder.write_text("in the way")
    with Host(lg.World()) as host:
        drawing = draw(host, (0, 0), (5, 0))
        ask(host, "clear")
        with host.session() as session:
            pass
        until(lambda: f"cannot write to {data_folder}" in session.save_problem)
        data_folder.unlink()
        until(lambda: not session.save_problem)
        assert restorable() == [drawing]
    assert caplog.text == ""
