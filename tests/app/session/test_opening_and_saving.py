import io
from pathlib import Path

import pytest
from PIL import Image, ImageSequence
from session_driver import SessionDriver
from support import GLIDER, GUN, at_origin

import lifegame as lg
from lifegame.app.session import downloads
from lifegame.app.session.selection import Selection
from lifegame.formats.registry import WRITERS
from lifegame.rules.names import NAMED_RULES

FILL = b"@RULE Fill\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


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
        if board != "plane" and lg.Rule(rule.spelling).transition.has_parity:
            continue  # A twisted edge would upset it.
        driver.rule(text=rule.name)
        driver.random(density=0.3, seed=1)
        driver.step()
        driver.drag(path=[(400, 300)])
        for mode in ("state", "age", "fate"):
            driver.appearance(mode=mode)
            scene = driver.scenes.scene()
            assert scene.cells.codes.max(initial=0) < len(scene.cells.palette)
            assert bool(scene.status["why"]["count"]) != bool(driver.world.why_unexplained), (
                rule.name
            )


def test_a_vast_pattern_fits_the_screen():
    driver = SessionDriver(lg.World(lg.pattern("spacefiller")).advance(10**9).snapshot())
    assert driver.world.population > 10**17
    codes = driver.scenes.scene().cells.codes
    assert 250 < max(codes.shape) <= 800
    assert codes.max() >= 127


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


def test_lifes_patterns_can_be_stamped_in_other_rules_and_a_line_starts_with_a_cell():
    driver = SessionDriver(rule="LifeHistory")
    driver.choose(name="glider")
    driver.stroke((1, 1))
    assert (driver.cells, str(driver.world.rule)) == (GLIDER, "LifeHistory")
    driver.clear()
    driver.rule(text="rule 30")
    assert driver.world.population == 1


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


@pytest.mark.parametrize("notch", [7, 8, 9])
@pytest.mark.parametrize("name", ["blinker", "pulsar", "pentadecathlon"])
def test_an_oscillator_beside_a_glider_moves_in_a_quick_clip(name, notch):
    driver = SessionDriver(lg.pattern(name) | GLIDER.shift(40, 40))
    driver.speed(notch=notch)
    driver.session.current.selection = Selection(lg.pattern(name).bounds.grown(4))
    with Image.open(io.BytesIO(driver.save(ending="gif", frames=6).run().data)) as image:
        assert len({each.convert("RGB").tobytes() for each in ImageSequence.Iterator(image)}) > 1
