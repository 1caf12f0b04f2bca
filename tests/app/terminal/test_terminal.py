import asyncio
import shutil
from pathlib import Path

import pytest
from support import GLIDER, reference
from textual.events import MouseDown, MouseMove

import lifegame as lg
from lifegame.app.hosting.autosave import Saver
from lifegame.app.hosting.host import Host
from lifegame.app.hosting.store import all_saved
from lifegame.app.session.document import Document
from lifegame.app.terminal.screen import Canvas, TerminalApp


class Console:
    def __init__(self, pilot, host):
        self.pilot, self.host = pilot, host

    @property
    def world(self):
        with self.host.session() as session:
            return session.world

    @property
    def lines(self):
        return [strip.text for strip in self.pilot.app.query_one(Canvas).strips]

    @property
    def picture(self):
        """The rows that show anything, without the margin."""
        rows = [line.rstrip() for line in self.lines if line.strip()]
        margin = min((len(row) - len(row.lstrip()) for row in rows), default=0)
        return [row[margin:] for row in rows]

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.02)

    async def answer(self, key, text):
        await self.pilot.press(key)
        self.pilot.app.screen.query_one("Input").value = text
        await self.pilot.press("enter")


def play(world, script):
    async def main():
        with Host(world) as host:
            async with TerminalApp(host).run_test(size=(80, 24)) as pilot:
                await script(Console(pilot, host), pilot)

    asyncio.run(main())


def test_running_stepping_and_going_back():
    async def script(console, pilot):
        await pilot.press("n", "n", "n", "b")
        await console.until(lambda: console.world.generation == 2)
        await pilot.press("right_square_bracket", "space")
        await console.until(lambda: console.world.generation > 9)
        await pilot.press("space")
        stopped = console.world.generation
        status = pilot.app.query_one("#status")
        await console.until(
            lambda: f"stopped  gen {stopped}  cells 5  30 gen/s" in str(status.content)
        )
        assert console.world.snapshot() == reference(GLIDER, stopped)
        await console.answer("g", "1e12")
        await console.until(lambda: console.world.generation == 10**12)

    play(lg.World(GLIDER), script)


def test_zooming_goes_from_blocks_through_half_blocks_to_braille():
    async def script(console, pilot):
        await console.until(lambda: console.picture == ["████  ████"])
        await pilot.press("minus")
        await console.until(lambda: console.picture in (["▀▀ ▀▀"], ["▄▄ ▄▄"]))
        await pilot.press("minus")
        await console.until(lambda: min("".join(console.picture)) >= "\u2801")
        assert sum((ord(c) - 0x2800).bit_count() for c in "".join(console.picture)) == 4
        before = console.lines
        await pilot.press("left")
        await console.until(lambda: console.lines == [" " * 8 + line[:-8] for line in before])

    play(lg.World([[1, 1, 0, 1, 1]]), script)


def test_the_mouse_draws_where_it_points():
    async def script(console, pilot):
        await console.until(lambda: console.lines)
        await pilot.mouse_down(Canvas, (10, 5))
        await pilot.hover(Canvas, (21, 5))
        await pilot.mouse_up(Canvas, (21, 5))
        await console.until(lambda: console.picture == ["█" * 12])
        assert console.lines[5].index("█") == 10
        await pilot.click(Canvas, (10, 5))
        await console.until(lambda: console.world.population == 5)
        await pilot.press("m")
        await console.until(lambda: console.world.population > 100)

    play(lg.World(), script)


def test_the_right_button_drags_the_picture_and_draws_nothing():
    async def script(console, pilot):
        await console.until(lambda: console.picture == ["████"])
        before = console.lines
        # In Textual 6.2, `mouse_down` presses only the left button.
        await pilot._post_mouse_events([MouseMove, MouseDown], Canvas, (10, 5), button=3)
        await pilot.hover(Canvas, (16, 5))
        await pilot.mouse_up(Canvas, (16, 5))
        await pilot.hover(Canvas, (30, 5))
        await console.until(lambda: console.lines == [" " * 6 + line[:-6] for line in before])
        assert console.world.population == 2

    play(lg.World([[1, 1]]), script)


@pytest.mark.slow
def test_earlier_work_goes_back_past_a_damaged_file_and_a_failure_stays_in_view(data_folder):
    for length in (1, 2, 3):
        row = lg.World([[1] * length]).snapshot()
        Saver().save([Document(row, row, is_drawn=True)], None)
    all_saved()[1].path.write_text("x = 2, y")

    async def script(console, pilot):
        for population in (0, 3, 1):  # The damage has made that file the newest.
            await pilot.press("o")
            assert console.world.population == population
        with console.host.session() as session:
            assert session.toast["text"].startswith("Restored your drawing")
            assert "(1 x 1, Life, generation 0)" in session.toast["text"]
        shutil.rmtree(data_folder)
        data_folder.write_text("in the way")
        await pilot.press("m")
        banner = pilot.app.query_one("#unsaved")
        await console.until(lambda: banner.display and "Autosave is failing" in banner.content)
        data_folder.unlink()
        await console.until(lambda: not banner.display)

    play(lg.World(), script)


def test_names_are_listed_as_they_are_typed_and_tab_takes_the_first():
    async def script(console, pilot):
        await pilot.press("p")
        assert pilot.app.screen.query_one("#names").content.startswith("glider, ")
        await pilot.press(*"gosp")
        assert pilot.app.screen.query_one("#names").content == "Gosper glider gun"
        await pilot.press("tab", "enter", "u", *"high", "tab", "enter")
        assert (console.world.population, console.world.rule) == (36, lg.Rule("HighLife"))

    play(lg.World(), script)


def test_saving_asks_before_it_replaces_and_errors_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.rle").write_text("precious")

    async def script(console, pilot):
        for name, problem in [
            ("[b]/x.rle", "no folder [b]"),
            ("a.doc", "rle, mc"),
            ("old.rle", "exists"),
        ]:
            await console.answer("s", name)
            assert problem in str(pilot.app.screen.query_one("#problem").content)
            assert Path("old.rle").read_text() == "precious"
            await pilot.press("enter" if name == "old.rle" else "escape")
        await console.until(lambda: Path("old.rle").read_text() != "precious")
        assert lg.load("old.rle") == GLIDER
        assert "\x1b" not in str(pilot.app.query_one("#status").content)

    play(lg.World(GLIDER.replace(name="\x1b[2J[red]x")), script)


@pytest.mark.parametrize(
    "name", ["hexagonal spinner", "rule 30 cone", "WireWorld clock", "breeder 1"]
)
def test_other_lattices_and_sizes_show(name):
    async def script(console, pilot):
        await pilot.press("n", "question_mark")
        await console.until(lambda: console.world.generation == 1 and console.picture)
        assert len(console.lines) == 22

    play(lg.World(lg.pattern(name)), script)


def test_opening_a_file_and_changing_the_board(tmp_path):
    (path := tmp_path / "row.cells").write_text("OOO")

    async def script(console, pilot):
        await console.answer("O", str(tmp_path / "missing.rle"))
        assert "cannot read" in str(pilot.app.screen.query_one("#problem").content)
        await pilot.press("escape")
        await console.answer("O", str(path))
        assert (console.world.population, str(console.world.rule)) == (3, "B3/S23")
        await console.answer("B", "torus:9x7")
        assert (console.world.population, console.world.board) == (3, lg.Torus(9, 7))

    play(lg.World(GLIDER, "Seeds"), script)


def test_a_pattern_can_name_a_rule_that_was_opened_from_another_folder(tmp_path):
    (tmp_path / "rules").mkdir()
    table = "@RULE Fill\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"
    (tmp_path / "rules" / "Fill.rule").write_text(table)
    (tmp_path / "row.rle").write_text("x = 3, y = 1, rule = Fill\n3o!")

    async def script(console, pilot):
        await console.answer("O", str(tmp_path / "rules" / "Fill.rule"))
        await console.answer("O", str(tmp_path / "row.rle"))
        assert (console.world.population, console.world.rule.label) == (3, "Fill")

    play(lg.World(GLIDER), script)


def test_identify_says_what_it_is():
    async def script(console, pilot):
        await pilot.press("i")
        await console.until(lambda: pilot.app._notifications)
        assert [each.message for each in pilot.app._notifications] == [str(lg.identify(pulsar))]

    play(lg.World(pulsar := lg.pattern("pulsar")), script)
