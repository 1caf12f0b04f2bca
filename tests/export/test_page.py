"""What `record` and `render` do for a web page, short of opening it."""

import base64
import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from session_driver import SessionDriver
from support import GLIDER, GUN

import lifegame as lg


def settings_in(page):
    text = page.decode() if isinstance(page, bytes) else Path(page).read_text("utf-8")
    return json.loads(zlib.decompress(base64.b64decode(re.search('id="settings">(.*?)<', text)[1])))


def test_a_gun_is_a_small_file(tmp_path):
    made = lg.record(GUN, tmp_path / "gun.HTML")
    assert (made.media_type, made.summary) == ("text/html", "a web page")
    assert len(made.data) <= 100_000


def test_the_options_give_the_start_the_view_and_the_speed(tmp_path):
    scripted = GLIDER.replace(comments="[[ ZOOM 2 X 10 GPS 5 STEP 3 AUTOSTART ]]")
    lg.record(scripted, path := tmp_path / "a.html")
    own = settings_in(path)
    assert (own["view"]["middle"], own["view"]["level"]) == ([11.5, 1.5], 1)
    assert (own["speed"], own["starts_running"], own["about"]) == (
        {"step": 3, "per_second": 5},
        True,
        "",
    )
    lg.record(
        scripted, path, start=8, fps=2, cell_size=8, theme="green", grid=False, rule="HighLife"
    )
    given = settings_in(path)
    assert (given["view"]["middle"], given["view"]["level"]) == (None, 3)
    assert (given["speed"]["per_second"], given["is_dark"], given["has_grid"]) == (2, True, False)
    assert (given["start"]["generation"], given["start"]["corner"]) == (8, [2, 2])
    assert given["rule"]["name"] == "HighLife"


@pytest.mark.parametrize(
    ("subject", "options", "words"),
    [
        (GLIDER, {"rule": "Bosco"}, "has range 5"),
        (GLIDER.replace(board="tube:0x9"), {}, "not tube:0x9"),
        (GLIDER.replace(board="torus:9x9"), {"order": "in-place"}, "in-place order"),
        (GLIDER.replace(board="torus:9x9"), {"noise": 0.1}, "noise"),
        (GLIDER.replace(board="torus:3000x3000"), {}, "2048x2048"),
        (GLIDER.shift(10**16, 0), {}, r"10\^15"),
        (GUN, {"start": 10**9}, "4,194,304 cells"),
        (GLIDER.tile(400, 400, 64, 64), {}, "spread too widely"),
        (GLIDER, {"frames": 9}, "takes no frames"),
        (GLIDER, {"mode": "age"}, "takes no mode"),
        (GLIDER, {"theme": ["light", "dark"]}, "no lists"),
        (np.zeros((2, 3, 3), int), {}, "first frame"),
        (lg.GraphWorld([(0, 1)]), {}, "not a graph"),
    ],
)
def test_what_a_page_cannot_do_is_refused_with_the_cause(tmp_path, subject, options, words):
    (path := tmp_path / "a.html").write_text("earlier")
    with pytest.raises(lg.LifeError, match=words):
        lg.record(subject, path, **options)
    assert path.read_text() == "earlier"


def test_with_no_pattern_the_command_makes_a_playground(command):
    assert command("render", "-o", "a.html") == (0, "", "")
    assert "Gosper glider gun" in [each["name"] for each in settings_in("a.html")["shelf"]]
    command("render", "-o", "a.html", "--rule", "Brian's Brain", "--board", "torus:20x20")
    names = [each["name"] for each in settings_in("a.html")["shelf"]]
    assert (names[0], "glider" in names, "Gosper glider gun" in names) == ("butterfly", True, False)
    assert "give a PATTERN" in command("render", "-o", "a.gif")[2]


def test_a_title_names_the_page(command):
    for pattern in (["glider"], []):
        assert command("render", *pattern, "-o", "a.html", "--title", "Week <1>") == (0, "", "")
        assert "<title>Week &lt;1&gt;</title>" in Path("a.html").read_text("utf-8")
        assert settings_in("a.html")["name"] == "Week <1>"
    assert "is for a web page" in command("render", "glider", "-o", "a.png", "--title", "A")[2]


def test_the_app_saves_a_page_at_its_own_speed():
    driver = SessionDriver(GUN)
    driver.step()
    driver.speed(notch=8)
    download = driver.save(ending="html").run()
    settings = settings_in(download.data)
    assert (download.name, settings["start"]["generation"]) == ("Gosper-glider-gun.html", 1)
    assert (settings["speed"], settings["is_dark"]) == ({"step": 4, "per_second": 60}, None)
