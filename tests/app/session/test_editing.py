import io
from pathlib import Path

import pytest
from desk import Desk
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import FAMILIES, GLIDER, GUN, at_origin, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.app.session import downloads
from lifegame.app.session.why import why
from lifegame.formats.writing import WRITERS
from lifegame.rules.names import NAMED_RULES

cells = st.tuples(st.integers(-12, 12), st.integers(-12, 12))
FILL = b"@RULE Fill\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


def test_a_click_toggles():
    desk = Desk()
    desk.stroke((-3, 2))
    assert list(desk.cells) == [(-3, 2)]
    desk.stroke((-3, 2))
    assert not desk.cells


@given(cells, cells)
def test_a_fast_drag_leaves_no_gap_and_doubling_back_erases_nothing(first, last):
    desk = Desk()
    desk.stroke(first, last)
    drawn = set(desk.cells)
    assert {first, last} <= drawn
    assert len(drawn) == max(abs(first[0] - last[0]), abs(first[1] - last[1])) + 1
    assert desk.cells.bounds.size == (abs(first[0] - last[0]) + 1, abs(first[1] - last[1]) + 1)
    desk.undo()
    assert not desk.cells
    desk.stroke(first, last, first, last)
    assert drawn <= set(desk.cells)


def test_what_is_drawn_while_running_comes_alive_whole():
    desk = Desk(lg.pattern("block"))
    desk.run()
    desk.press(at=desk.pixel((5, 5)))
    desk.wait(1)
    desk.drag(path=[desk.pixel((7, 5))])
    desk.release()
    desk.wait(1)
    assert desk.world.generation > 10
    assert desk.world.population == 7


def test_drawing_another_state_and_past_the_edge():
    desk = Desk(rule="WireWorld", board="box:10x4")
    desk.tool(name="draw", state=3)
    desk.press(at=desk.pixel((8, 1)))
    desk.drag(path=[(799, desk.pixel((8, 1))[1])])
    assert desk.world.to_numpy()[1].tolist() == [0] * 8 + [3, 3]
    with pytest.raises(lg.RuleError):
        desk.tool(name="draw", state=4)


def selecting(first, last, start=GLIDER, **settings):
    desk = Desk(start, **settings)
    desk.tool(name="select")
    desk.stroke(first, last)
    return desk


def test_moving_a_selection_over_other_cells_harms_none():
    block = lg.pattern("block").shift(6, 0)
    desk = selecting((0, 0), (2, 2), GLIDER | block)
    desk.stroke((1, 1), (7, 1), (12, 1))
    assert desk.cells == GLIDER.shift(11, 0) | block
    desk.undo()
    assert desk.cells == GLIDER | block


def test_cut_and_paste_go_through_rle():
    desk = selecting((-1, -1), (2, 2))
    text = desk.cut()
    assert (at_origin(lg.parse(text)), desk.world.population) == (GLIDER, 0)
    desk.paste(data=text.encode())
    desk.drag(path=[desk.pixel((8, 8))])
    assert not desk.cells
    assert desk.stage.scene().stamp.codes.tolist() == GLIDER.to_numpy().tolist()
    desk.stroke((8, 8))
    assert desk.cells == GLIDER.shift(7, 7)


@given(st.integers(2, 9), st.integers(2, 9))
def test_turns_keep_the_cells_in_their_selection(right, bottom):
    desk = selecting((-1, 0), (right, bottom))
    for ways in (["right"] * 4, ["left", "right"], ["horizontal"] * 2, ["vertical"] * 2):
        for way in ways:
            desk.turn(way=way)
            assert desk.session.editor.selection.covers(desk.cells.bounds)
        assert desk.cells == GLIDER
    desk.turn(way="right")
    assert at_origin(desk.cells) == GLIDER.rotate(90)


def test_a_stamp_stays_on_the_board_or_is_refused():
    desk = Desk(board="torus:12x12")
    desk.choose(name="glider")
    desk.stroke((0, 11))
    assert desk.cells.bounds == (0, 9, 3, 3)
    with pytest.raises(lg.BoardError, match="36 by 9"):
        desk.choose(name="gosper glider gun")


@pytest.mark.parametrize(("arguments", "density"), [({}, 0.2), ({"density": 0.7}, 0.7)])
def test_random_fills_the_board(arguments, density):
    desk = Desk(board="box:300x200")
    desk.random(seed=1, **arguments)
    assert desk.world.to_numpy().mean() == pytest.approx(density, abs=0.01)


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
    desk = Desk(GUN)
    with pytest.raises(lg.LifeError, match=message):
        getattr(desk, name)(**arguments)
    assert not desk.status["can_undo"]
    desk.step()
    assert desk.cells == reference(GUN, 1)


def test_no_command_reads_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Fill.rule").write_bytes(FILL)
    desk = Desk(GLIDER)
    for text in ("Fill", "Fill.rule", str(tmp_path / "Fill.rule")):
        with pytest.raises(lg.RuleError):
            desk.rule(text=text)
        with pytest.raises(lg.LifeError):
            desk.paste(data=f"x = 1, y = 1, rule = {text}\no!".encode())


def test_a_rule_file_serves_the_patterns_that_follow_it():
    desk = Desk()
    desk.open_file(name="Fill.rule", data=FILL)
    desk.open_file(name="dot.rle", data=b"x = 1, y = 1, rule = fill\no!")
    desk.step()
    assert (str(desk.world.rule), desk.world.population, desk.status["name"]) == ("Fill", 5, "dot")


def test_a_file_of_two_readings_changes_nothing_until_one_is_chosen():
    desk = Desk(lg.pattern("block"))
    desk.open_file(name="a.csv", data=b"1,0\n2,1\n0,2\n1,2\n2,2")
    assert desk.status["choice"][1:] == ["A table of states", "A list of positions"]
    assert desk.cells == lg.pattern("block")
    desk.settle(label="A list of positions")
    assert (desk.cells, desk.status["choice"]) == (GLIDER, None)


def test_the_patterns_of_a_pasted_post_can_be_gone_through():
    desk = Desk()
    desk.paste(data=b"x = 1, y = 1\no!\nand\nx = 2, y = 1\n2o!\nand\nx = 3, y = 1\n3o!")
    for label, population, options in [
        ("Next", 2, ["Previous", "Next"]),
        ("Next", 3, ["Previous"]),
        ("Previous", 2, ["Previous", "Next"]),
    ]:
        desk.settle(label=label)
        assert (desk.world.population, desk.status["choice"][1:]) == (population, options)
    desk.settle()
    assert (desk.world.population, desk.status["choice"]) == (2, None)


def test_a_new_rule_or_board_keeps_what_it_can_and_says_what_it_cannot():
    desk = Desk([[1, 2, 0, 1]], rule="/2/3")
    desk.rule(text="Life")
    assert desk.world.to_numpy().tolist() == [[1, 0, 0, 1]]
    assert "states that this rule lacks" in desk.status["notice"]["text"]
    desk.board(text="torus:3x3")
    assert desk.status["notice"]["text"].startswith("1 cell did not fit")
    desk.board(text="plane")
    assert desk.world.settings["engine"] == "auto"


@pytest.mark.parametrize("board", ["plane", "klein:30x20"])
def test_every_named_rule_runs_and_shows_in_every_mode(board):
    desk = Desk(board=board)
    desk.tool(name="why")
    for rule in NAMED_RULES:
        desk.rule(text=rule.name)
        desk.random(density=0.3, seed=1)
        desk.step()
        desk.drag(path=[(400, 300)])
        for mode in ("state", "age", "fate"):
            desk.look(mode=mode)
            scene = desk.stage.scene()
            assert scene.cells.codes.max(initial=0) < len(scene.cells.palette)
            assert scene.status["why"]["count"], rule.name


def test_a_vast_pattern_fits_the_screen():
    desk = Desk(lg.World(lg.pattern("spacefiller")).advance(10**9).snapshot())
    assert desk.world.population > 10**17
    codes = desk.stage.scene().cells.codes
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
    found = why(lg.World(GLIDER, rule), cell)
    assert found[:3] == words
    assert sum(found.neighbours.values()) == int(words[1][0])


@given(st.sampled_from(FAMILIES), seeds, st.integers(0, 8), st.integers(0, 8))
def test_why_agrees_with_the_step(family, seed, x, y):
    rule = lg.Rule(random_rule(family, seed))
    world = lg.World(soup_for(rule, 9, 9, seed), rule, "torus")
    verdict, was = why(world, (x, y)).verdict, rule.transition.is_alive(world.get(x, y))
    will_be = rule.transition.is_alive(world.advance().get(x, y))
    assert verdict.startswith("Dies") == (was and not will_be)
    assert (verdict == "Will be born") == (will_be and not was)


def test_saving():
    desk = Desk(GUN, rule="HighLife")
    for ending in ("rle", "mc"):
        name, data, note = desk.save(ending=ending).run()
        assert (name, lg.parse(data), note) == (f"Gosper-glider-gun.{ending}", GUN, "")
    assert "does not keep the rule" in desk.save(ending="cells").run().note
    assert Image.open(io.BytesIO(desk.save(ending="gif", frames=7).run().data)).n_frames == 7
    assert Image.open(io.BytesIO(desk.save(ending="png", view=True).run().data)).format == "PNG"
    task = desk.save(ending="mp4")
    desk.cancel()
    with pytest.raises(lg.LifeError, match="cancelled"):
        task.run()


def test_zooming_far_out_ends_a_stroke_and_random_has_a_limit():
    desk = Desk()
    desk.press(at=(400, 300))
    desk.zoom(levels=-30)
    desk.drag(path=[(700, 300)])
    assert desk.world.population == 1
    desk.tool(name="select")
    desk.press(at=(10, 10))
    desk.drag(path=[(700, 500)])
    with pytest.raises(lg.TooLargeError, match="8192"):
        desk.random()


def test_lifes_patterns_can_be_stamped_in_other_rules_and_a_line_starts_with_a_cell():
    desk = Desk(rule="LifeHistory")
    desk.choose(name="glider")
    desk.stroke((1, 1))
    assert (desk.cells, str(desk.world.rule)) == (GLIDER, "LifeHistory")
    desk.clear()
    desk.rule(text="rule 30")
    assert desk.world.population == 1


def test_a_copy_keeps_the_phase_of_a_flashing_rule():
    desk = Desk(GLIDER, rule="B03/S23")
    desk.step()
    desk.select_all()
    assert (
        lg.World(lg.parse(desk.copy())).advance().population
        == reference(GLIDER, 2, rule="B03/S23").population
    )


def test_a_rule_that_came_inside_a_pattern_can_be_named_again():
    desk = Desk()
    desk.open_file(name="dot.rle", data=b"x = 1, y = 1, rule = Fill\no!\n" + FILL)
    desk.rule(text="Life")
    desk.rule(text="Fill:T30,30")
    assert (str(desk.world.rule), desk.world.board) == ("Fill", lg.Torus(30, 30))


@pytest.mark.parametrize("ending", downloads.ENDINGS)
def test_whatever_shows_can_be_saved_in_every_format(ending):
    desk = Desk(GLIDER.replace(author="Guy"), rule="B03/S23")
    desk.look(mode="fate")
    name, data, _ = desk.save(ending=ending, frames=3).run()
    assert name == f"pattern.{ending}"
    assert at_origin(lg.parse(data)) == GLIDER if ending in WRITERS else len(data) > 100
