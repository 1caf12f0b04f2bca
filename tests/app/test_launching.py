"""The app as users start it: in a process of its own."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec

import psutil
import pytest
from playwright.sync_api import expect
from session_driver import until

import lifegame as lg
from lifegame.app import beginner

LIFEGAME = [sys.executable, "-m", "lifegame"]


@contextmanager
def running(*command, **environment):
    """The process, and the address on its first line."""
    inherited = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    }
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=inherited | environment, **settings) as process:
        try:
            line = process.stdout.readline()
            yield process, re.search(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", line)[0]
        finally:
            process.kill()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def draw_cells(page, address, count):
    page.goto(address)
    page.get_by_role("button", name="Clear").click()
    for number in range(count):
        page.mouse.click(400 + 40 * number, 300)
    expect(page.locator("#population")).to_have_text(str(count))


@pytest.mark.slow
def test_work_survives_a_kill_and_two_apps_keep_their_own(page, data_folder):
    def saved():
        with suppress(lg.FileError):  # Autosave may replace a file while it is listed.
            return sorted(lg.load(path).population for path in data_folder.glob("drawing-*.rle"))

    with running(*LIFEGAME) as (_, first), running(*LIFEGAME) as (_, second):
        draw_cells(page, first, 3)
        until(lambda: saved() == [3])
        draw_cells(page, second, 4)
        page.get_by_role("button", name="Open").click()
        expect(page.locator("#earlier")).to_contain_text("will be listed here")
        until(lambda: saved() == [3, 4])
    with running(*LIFEGAME) as (_, address):
        page.goto(address)
        page.get_by_role("button", name="Restore").click()
        expect(page.locator("#population")).to_have_text("4")


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_a_paused_app_never_wakes_and_ctrl_c_ends_it(page):
    with running(*LIFEGAME, "open", "glider") as (process, address):
        page.goto(address)
        expect(page.locator("#population")).to_have_text("5")
        time.sleep(1)
        before = sum(psutil.Process(process.pid).cpu_times()[:2])
        time.sleep(2)
        assert sum(psutil.Process(process.pid).cpu_times()[:2]) - before < 0.05
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("", 0)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it sends signals")
@pytest.mark.parametrize(
    ("command", "name"),
    [(LIFEGAME, "SIGTERM"), ([sys.executable, "-c", "import lifegame; lifegame.show()"], "SIGHUP")],
)
def test_a_signal_ends_the_app_with_its_work_saved(page, data_folder, command, name):
    with running(*command) as (process, address):
        draw_cells(page, address, 3)
        process.send_signal(number := getattr(signal, name))
        errors = process.communicate(timeout=30)[1]
        assert re.fullmatch(
            r"lifegame: your work is kept.*\n" if command is LIFEGAME else "", errors
        )
        assert process.returncode == 128 + number
    assert [lg.load(path).population for path in data_folder.iterdir()] == [3]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_ctrl_c_says_that_work_is_kept_and_tells_the_page(page):
    with running(*LIFEGAME) as (process, address):
        draw_cells(page, address, 3)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=30)
        assert (output, errors.count("\n"), process.returncode) == ("", 1, 0)
        assert "your work is kept" in errors
        page.wait_for_timeout(300)  # It has tried to connect again by now.
        expect(page.locator("#offline")).to_contain_text("has ended")


@pytest.mark.slow
def test_work_that_cannot_be_saved_is_said_on_the_page_and_at_the_end(page, data_folder):
    data_folder.write_text("in the way")
    with running(*LIFEGAME) as (process, address):
        draw_cells(page, address, 3)
        expect(page.locator("#unsaved")).to_contain_text("Autosave is failing")
        page.reload()
        expect(page.locator("#unsaved")).to_be_visible()
        page.get_by_role("button", name="Help").click()
        page.get_by_role("button", name="Quit").click()
        assert "your latest work was not saved" in process.communicate(timeout=30)[1]
        assert process.returncode == 1


def test_the_browser_is_given_a_ticket_and_not_the_token(page, tmp_path):
    (script := tmp_path / "browser.py").write_text(
        "import sys; open(sys.argv[1], 'w').write(sys.argv[2])"
    )
    command = shlex.join([sys.executable, str(script), str(tmp_path / "url"), "%s"])
    with running(*LIFEGAME, "open", "--browser", BROWSER=command) as (_, address):
        given = until(lambda: (tmp_path / "url").exists() and (tmp_path / "url").read_text())
        page.goto(given)
        assert given != address == page.url


def test_guilifegame_shares_its_world_and_returns_at_the_end(page):
    script = (
        "from lifegame import GUILifeGame\n"
        "game = GUILifeGame(f_shape=(300, 20), time_step=40)\n"
        "game.set_object('glider')\n"
        "game.run()\n"
        "print(game.world.generation, game.world.board)"
    )
    with running(sys.executable, "-c", script) as (process, address):
        page.goto(address)
        expect(page.locator("output")).to_have_text("25 gen/s")
        expect(page.locator("#population")).to_have_text("4")  # It ends as a block, at the edge.
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("#run")).to_have_text("Run")
        generation = page.locator("#generation").inner_text()
        page.get_by_role("button", name="Help").click()
        page.get_by_role("button", name="Quit").click()
        assert process.communicate(timeout=30) == (f"{generation} box:300x20\n", "")
        expect(page.locator("#offline")).to_contain_text("has ended")


def test_guilifegame_starts_empty_or_random(monkeypatch):
    opened = []
    monkeypatch.setattr(beginner, "launch", lambda host, _: opened.append(host) or host.close())
    empty, soup = lg.GUILifeGame(), lg.GUILifeGame((2000, 300), 10**6)
    empty.run()
    soup.run(init_rand=True, rate=0.5)
    with opened[0].session() as session:
        assert (session.world.board, session.world.population) == (lg.Box(50, 50), 0)
        assert session.player.pace.speed.interval == 1
    with opened[1].session() as session:
        assert session.current.timeline.start.population == pytest.approx(300_000, rel=0.01)


def test_each_random_run_of_guilifegame_starts_afresh(monkeypatch):
    monkeypatch.setattr(beginner, "launch", lambda host, _: host.close())
    game = lg.GUILifeGame((200, 200))
    for _ in range(3):
        game.run(init_rand=True)
        assert game.world.population == pytest.approx(8000, rel=0.1)
    game.set_object("block", 3, 4).run(init_rand=True, rate=0)
    assert game.world.snapshot() == lg.pattern("block").shift(3, 4)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (lambda: lg.GUILifeGame(50), "width, height"),
        (lambda: lg.GUILifeGame((0, 5)), "at least 1"),
        (lambda: lg.GUILifeGame(time_step=0), "milliseconds"),
        (lambda: lg.GUILifeGame((9, 9)).set_object("pulsar"), "does not fit"),
        (lambda: lg.GUILifeGame().set_object("glidre"), "did you mean 'glider'"),
        (lambda: lg.GUILifeGame().run(True, rate=20), "from 0 to 1"),
        (lambda: lg.show(where="moon"), "unknown place"),
    ],
)
def test_bad_arguments(start, message):
    with pytest.raises(lg.LifeError, match=message):
        start()


@pytest.fixture
def display(needs):
    needs(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb or xdotool is not installed")
    needs(find_spec("webview"), "the window extra is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        flags = "--disable-gpu --disable-background-networking"
        if os.geteuid() == 0:
            flags += " --no-sandbox"
        yield {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "QTWEBENGINE_CHROMIUM_FLAGS": flags}
        xvfb.terminate()


@pytest.mark.slow
def test_the_window_draws_and_saves_through_the_systems_dialog(display, tmp_path, data_folder):
    def xdotool(*words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=os.environ | display, capture_output=True, text=True
        ).stdout

    def window(title):
        return until(lambda: xdotool("search", "--onlyvisible", "--name", title).split())[-1]

    def has_stepped():
        xdotool("mousemove", "--window", main, 25, 25, "click", 1, "key", "n")  # On the logo.
        time.sleep(0.5)
        with suppress(lg.FileError):  # Autosave may replace a file while it is listed.
            return any(lg.load(path).generation for path in data_folder.glob("world-*.rle"))

    with running(*LIFEGAME, "open", "block", **display) as (process, _):
        xdotool("windowfocus", main := window("^lifegame$"))
        until(has_stepped)
        xdotool("mousemove", "--window", main, 300, 300, "click", 1, "sleep", 0.5, "key", "ctrl+s")
        xdotool("sleep", 0.5, "key", "Tab", "Tab", "Return")
        xdotool("windowfocus", window("Save"), "sleep", 0.5, "key", "ctrl+a")
        xdotool("type", tmp_path / "mine.rle")
        xdotool("sleep", 0.5, "key", "Return")
        until((tmp_path / "mine.rle").exists)
        assert lg.load(tmp_path / "mine.rle").population == 5
        psutil.Process(process.pid).children()[0].terminate()
        assert process.wait(30) == 0


def test_a_window_that_cannot_open_gives_way_to_the_browser(needs, page):
    needs(find_spec("webview"), "the window extra is not installed")
    broken = {"WAYLAND_DISPLAY": "none", "QT_QPA_PLATFORM": "none", "BROWSER": "true"}
    with running(*LIFEGAME, "open", "glider", **broken) as (process, address):
        assert "so it opens in a browser" in process.stderr.readline()
        page.goto(address)
        expect(page.locator("#population")).to_have_text("5")
