import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from session_driver import SessionDriver
from support import FAMILIES, GLIDER, GUN, at_origin, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.app.session import downloads
from lifegame.app.session.selection import Selection
from lifegame.app.session.why import explain_cell
from lifegame.formats.registry import WRITERS
from lifegame.rules.names import NAMED_RULES

cells = st.tuples(st.integers(-12, 12), st.integers(-12, 12))
FILL = b"@RULE Fill\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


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


def selecting(first, last, start=GLIDER, **settings):
    driver = SessionDriver(start, **settings)
    driver.tool(name="select")
    driver.stroke(first, last)
    return driver


def test_moving_a_selection_over_other_cells_harms_none():
    block = lg.pattern("block").shift(6, 0)
    driver = selecting((0, 0), (2, 2), GLIDER | block)
    driver.stroke((1, 1), (7, 1), (12, 1))
    assert driver.cells == GLIDER.shift(11, 0) | block
    driver.undo()
    assert driver.cells == GLIDER | block


def test_cut_and_paste_go_through_rle():
    driver = selecting((-1, -1), (2, 2))
    text = driver.cut()
    assert (at_origin(lg.parse(text)), driver.world.population) == (GLIDER, 0)
    driver.paste(data=text.encode())
    driver.drag(path=[driver.pixel((8, 8))])
    assert not driver.cells
    assert driver.scenes.scene().stamp.codes.tolist() == GLIDER.to_numpy().tolist()
    driver.stroke((8, 8))
    assert driver.cells == GLIDER.shift(7, 7)


@given(st.integers(2, 9), st.integers(2, 9))
def test_turns_keep_the_cells_in_their_selection(right, bottom):
    driver = selecting((-1, 0), (right, bottom))
    for ways in (["right"] * 4, ["left", "right"], ["horizontal"] * 2, ["vertical"] * 2):
        for way in ways:
            driver.turn(way=way)
            assert driver.session.editor.selection.covers(driver.cells.bounds)
        assert driver.cells == GLIDER
    driver.turn(way="right")
    assert at_origin(driver.cells) == GLIDER.rotate(90)


def test_a_stamp_stays_on_the_board_or_is_refused():
    driver = SessionDriver(board="torus:12x12")
    driver.choose(name="glider")
    driver.stroke((0, 11))
    assert driver.cells.bounds == (0, 9, 3, 3)
    with pytest.raises(lg.BoardError, match="36 by 9"):
        driver.choose(name="gosper glider gun")


@pytest.mark.parametrize(("arguments", "density"), [({}, 0.2), ({"density": 0.7}, 0.7)])
def test_random_fills_the_board(arguments, density):
    driver = SessionDriver(board="box:300x200")
    driver.random(seed=1, **arguments)
    assert driver.world.to_numpy().mean() == pytest.approx(density, abs=0.01)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("open_file", {"name": "a.rle", "data": b"x = 3, y = 3\nb?o!"}, "a.rle, line 2"),
        ("open_file", {"name": "a.rle", "data": b"x = 1, y = 1, rule = Nope\no!"}, "unknown rule"),
        ("open_file", {"name": "a.rule", "data": b"nonsense"}, "a.rule: a rule file starts"),
        ("paste", {"data": b"Dear Sir,"}, "not a pattern"),
        ("rule", {"text": "B9/S23"}, "9 is more"),
        ("rule", {"text": "23/03/4"}, "needs a finite board"),
        ("board", {"text": "torus:0x0"}, "no side of 0"),
        ("board", {"text": f"torus:{10**9}"}, "memory"),
        ("board", {"text": "plane", "order": "random"}, "needs a finite board"),
        ("choose", {"name": "glidr"}, "did you mean"),
        ("random", {"density": 2}, "less than or equal to 1"),
        ("go_to", {"generation": "soon"}, "whole number"),
        ("zoom", {"levels": float("nan")}, "levels"),
        ("press", {"at": (1e99, 0)}, "at"),
        ("step", {"by": 3}, "by"),
        ("explode", {}, "unknown command"),
    ],
)
def test_bad_input_says_why_and_leaves_the_world_as_it_was(name, arguments, message):
    driver = SessionDriver(GUN)
    with pytest.raises(lg.LifeError, match=message):
        getattr(driver, name)(**arguments)
    assert not driver.status["can_undo"]
    driver.step()
    assert driver.cells == reference(GUN, 1)


def test_no_command_reads_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Fill.rule").write_bytes(FILL)
    driver = SessionDriver(GLIDER)
    for text in ("Fill", "Fill.rule", str(tmp_path / "Fill.rule")):
        with pytest.raises(lg.RuleError):
            driver.rule(text=text)
        with pytest.raises(lg.LifeError):
            driver.paste(data=f"x = 1, y = 1, rule = {text}\no!".encode())


def test_a_rule_file_serves_the_patterns_that_follow_it():
    driver = SessionDriver()
    driver.open_file(name="Fill.rule", data=FILL)
    driver.open_file(name="dot.rle", data=b"x = 1, y = 1, rule = fill\no!")
    driver.step()
    assert (str(driver.world.rule), driver.world.population, driver.status["name"]) == (
        "Fill",
        5,
        "dot",
    )


def test_a_file_of_two_readings_changes_nothing_until_one_is_chosen():
    driver = SessionDriver(lg.pattern("block"))
    driver.open_file(name="a.csv", data=b"1,0\n2,1\n0,2\n1,2\n2,2")
    assert driver.status["choice"][1:] == ["A table of states", "A list of positions"]
    assert driver.cells == lg.pattern("block")
    driver.choose_reading(label="A list of positions")
    assert (driver.cells, driver.status["choice"]) == (GLIDER, None)


def test_the_patterns_of_a_pasted_post_can_be_gone_through():
    driver = SessionDriver()
    driver.paste(data=b"x = 1, y = 1\no!\nand\nx = 2, y = 1\n2o!\nand\nx = 3, y = 1\n3o!")
    for label, population, options in [
        ("Next", 2, ["Previous", "Next"]),
        ("Next", 3, ["Previous"]),
        ("Previous", 2, ["Previous", "Next"]),
    ]:
        driver.choose_reading(label=label)
        assert (driver.world.population, driver.status["choice"][1:]) == (population, options)
    driver.choose_reading()
    assert (driver.world.population, driver.status["choice"]) == (2, None)


def test_a_new_rule_or_board_keeps_what_it_can_and_says_what_it_cannot():
    driver = SessionDriver([[1, 2, 0, 1]], rule="/2/3")
    driver.rule(text="Life")
    assert driver.world.to_numpy().tolist() == [[1, 0, 0, 1]]
    assert "states that this rule lacks" in driver.status["toast"]["text"]
    driver.board(text="torus:3x3")
    assert driver.status["toast"]["text"].startswith("1 cell did not fit")
    driver.board(text="plane")
    assert driver.world.settings["engine"] == "auto"


@pytest.mark.slow
@pytest.mark.parametrize("board", ["plane", "klein:30x20"])
def test_every_named_rule_runs_and_shows_in_every_mode(board):
    driver = SessionDriver(board=board)
    driver.tool(name="why")
    for rule in NAMED_RULES:
        driver.rule(text=rule.name)
        driver.random(density=0.3, seed=1)
        driver.step()
        driver.drag(path=[(400, 300)])
        for mode in ("state", "age", "fate"):
            driver.appearance(mode=mode)
            scene = driver.scenes.scene()
            assert scene.cells.codes.max(initial=0) < len(scene.cells.palette)
            assert scene.status["why"]["count"], rule.name


def test_a_vast_pattern_fits_the_screen():
    driver = SessionDriver(lg.World(lg.pattern("spacefiller")).advance(10**9).snapshot())
    assert driver.world.population > 10**17
    codes = driver.scenes.scene().cells.codes
    assert 250 < max(codes.shape) <= 800
    assert codes.max() >= 127


@pytest.mark.parametrize(
    ("rule", "cell", "words"),
    [
        (
            "Life",
            (1, 0),
            ("Dies of loneliness", "1 live neighbour", "S23: a live cell survives with 2 or 3."),
        ),
        (
            "Life",
            (0, 1),
            ("Will be born", "3 live neighbours", "B3: a dead cell is born with exactly 3."),
        ),
        (
            "tlife",
            (1, 2),
            ("Survives", "3 live neighbours", "They make the shape 3r, which is in S2-i34q."),
        ),
        (
            "WireWorld",
            (1, 0),
            ("Dies", "1 live neighbour", "With a sum of 1, state 1 becomes state 2."),
        ),
    ],
)
def test_why_names_the_clause(rule, cell, words):
    found = explain_cell(lg.World(GLIDER, rule), cell)
    assert found[:3] == words
    assert sum(found.neighbours.values()) == int(words[1][0])


@given(st.sampled_from(FAMILIES), seeds, st.integers(0, 8), st.integers(0, 8))
def test_why_agrees_with_the_step(family, seed, x, y):
    rule = lg.Rule(random_rule(family, seed))
    world = lg.World(soup_for(rule, 9, 9, seed), rule, "torus")
    verdict, was = explain_cell(world, (x, y)).verdict, rule.transition.is_alive(world.get(x, y))
    will_be = rule.transition.is_alive(world.advance().get(x, y))
    assert verdict.startswith("Dies") == (was and not will_be)
    assert (verdict == "Will be born") == (will_be and not was)


def test_saving():
    driver = SessionDriver(GUN, rule="HighLife")
    for ending in ("rle", "mc"):
        name, data, note = driver.save(ending=ending).run()
        assert (name, lg.parse(data), note) == (f"Gosper-glider-gun.{ending}", GUN, "")
    assert "does not keep the rule" in driver.save(ending="cells").run().note
    assert Image.open(io.BytesIO(driver.save(ending="gif", frames=7).run().data)).n_frames == 7
    assert Image.open(io.BytesIO(driver.save(ending="png", view=True).run().data)).format == "PNG"
    task = driver.save(ending="mp4")
    driver.cancel_task(number=task.number)
    with pytest.raises(lg.LifeError, match="cancelled"):
        task.run()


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


def test_lifes_patterns_can_be_stamped_in_other_rules_and_a_line_starts_with_a_cell():
    driver = SessionDriver(rule="LifeHistory")
    driver.choose(name="glider")
    driver.stroke((1, 1))
    assert (driver.cells, str(driver.world.rule)) == (GLIDER, "LifeHistory")
    driver.clear()
    driver.rule(text="rule 30")
    assert driver.world.population == 1


def test_a_copy_keeps_the_phase_of_a_flashing_rule():
    driver = SessionDriver(GLIDER, rule="B03/S23")
    driver.step()
    driver.select_all()
    assert (
        lg.World(lg.parse(driver.copy())).advance().population
        == reference(GLIDER, 2, rule="B03/S23").population
    )


def test_a_rule_that_came_inside_a_pattern_can_be_named_again():
    driver = SessionDriver()
    driver.open_file(name="dot.rle", data=b"x = 1, y = 1, rule = Fill\no!\n" + FILL)
    driver.rule(text="Life")
    driver.rule(text="Fill:T30,30")
    assert (str(driver.world.rule), driver.world.board) == ("Fill", lg.Torus(30, 30))


@pytest.mark.parametrize("ending", downloads.ENDINGS)
def test_whatever_shows_can_be_saved_in_every_format(ending):
    driver = SessionDriver(GLIDER.replace(author="Guy"), rule="B03/S23")
    driver.appearance(mode="fate")
    name, data, _ = driver.save(ending=ending, frames=3).run()
    assert name == f"pattern.{ending}"
    assert at_origin(lg.parse(data)) == GLIDER if ending in WRITERS else len(data) > 100


@given(
    st.lists(st.sampled_from(["right", "left", "horizontal", "move", "undo", "redo"]), max_size=8)
)
def test_a_floating_selection_harms_no_other_cell_and_escape_puts_it_back(moves):
    others = lg.Pattern.random(24, 8, seed=1).shift(-12, 3) | lg.pattern("block").shift(3, -3)
    driver = selecting((-1, 0), (7, 2), GLIDER | others)
    for move in moves:
        if move == "move":
            x, y, _, _ = driver.session.editor.selection
            driver.stroke((x, y), (x + 1, y + 1))
        elif move in ("undo", "redo"):
            getattr(driver, move)()
        else:
            driver.turn(way=move)
        own = driver.session.editor.selected()
        assert (own.population, driver.cells) == (5, others | own)
    driver.cancel()
    assert (driver.cells, driver.session.editor.selection) == (GLIDER | others, None)


@pytest.mark.parametrize(
    ("rule", "count", "verdict"),
    [
        ("DotLife", 1, "Dies"),
        ("DotLife", 4, "Dies of overcrowding"),
        ("B3/S35", 4, "Dies"),
        ("B3/S35", 2, "Dies of loneliness"),
    ],
)
def test_a_count_between_two_that_survive_is_neither_too_few_nor_too_many(rule, count, verdict):
    cells = [(0, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)][: count + 1]
    assert explain_cell(lg.World(lg.Pattern.from_cells(cells), rule), (0, 0)).verdict == verdict


@pytest.mark.parametrize("change", ["clear", "undo", "random"])
def test_a_large_soup_does_not_land_in_another_world(change):
    driver = SessionDriver(GLIDER, board="torus:3000x3000")
    task = driver.random()
    getattr(driver, change)()
    assert task.is_cancelled


def test_a_rotated_selection_stays_on_the_board():
    driver = SessionDriver(GLIDER, board="box:30x10")
    driver.select_all()
    driver.turn(way="right")
    assert driver.session.editor.selection == driver.world.bounds
    assert at_origin(driver.cells) == at_origin(GLIDER.rotate(90))


def test_fit_passes_over_a_selection_that_its_cells_have_left():
    driver = SessionDriver(GLIDER)
    driver.select_all()
    driver.go_to(generation="1e6")
    driver.fit()
    assert driver.session.viewport.area.covers(driver.world.bounds)


def test_random_fills_the_view_after_a_pattern_was_placed():
    driver = SessionDriver()
    driver.choose(name="glider")
    driver.stroke((0, 0))
    driver.random(seed=1)
    assert min(driver.world.bounds.size) > 10


def test_what_is_pasted_into_a_running_world_turns_alone():
    driver = SessionDriver(GUN)
    driver.run()
    driver.paste(data=b"3o!")
    driver.stroke((0, -5))
    before = driver.cells
    driver.wait(1)
    driver.turn(way="right")
    assert (driver.cells ^ before).population == 4


def test_a_stroke_that_is_taken_back_leaves_redo():
    driver = SessionDriver()
    driver.stroke((1, 1))
    driver.undo()
    driver.press(at=driver.pixel((3, 3)))
    driver.take_back()
    driver.redo()
    assert driver.world.bounds == (1, 1, 1, 1)


def test_a_turn_in_the_middle_of_a_drag_is_kept():
    driver = SessionDriver([[1, 1, 1]])
    driver.select_all()
    driver.press(at=driver.pixel((1, 0)))
    driver.turn(way="right")
    driver.drag(path=[driver.pixel((2, 2))])
    assert driver.world.bounds.size == (1, 3)


@pytest.mark.parametrize("notch", [7, 8, 9])
@pytest.mark.parametrize("name", ["blinker", "pulsar", "pentadecathlon"])
def test_an_oscillator_beside_a_glider_moves_in_a_quick_clip(name, notch):
    driver = SessionDriver(lg.pattern(name) | GLIDER.shift(40, 40))
    driver.speed(notch=notch)
    driver.session.current.selection = Selection(lg.pattern(name).bounds.grown(4))
    with Image.open(io.BytesIO(driver.save(ending="gif", frames=6).run().data)) as image:
        assert len({each.convert("RGB").tobytes() for each in ImageSequence.Iterator(image)}) > 1
