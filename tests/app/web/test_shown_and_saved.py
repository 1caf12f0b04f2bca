"""In a browser: what is shown, and what is saved, is right."""

import re
import threading

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import GLIDER, GUN, R_PENTOMINO

import lifegame as lg
from lifegame.app.session import downloads
from lifegame.render.colours import AGES, scheme_for

pytestmark = pytest.mark.slow
BLOCK, BLINKER = lg.pattern("block"), lg.pattern("blinker")
AGE_COLOURS = scheme_for(lg.Rule("Life").transition).ages.tolist()


def colours_in(path):
    with Image.open(path) as image:
        return [list(colour) for _, colour in image.convert("RGB").getcolors()]


def test_counters_rule_and_board_are_whole_at_every_width(open_app):
    start = GLIDER.replace(rule="Brian's Brain", board="torus:64x48", generation=999_999_999)
    tab = open_app(lg.World(start))
    cut = """[...document.querySelectorAll('.bar b, .bar small')].filter(
        (each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth
            || each.getBoundingClientRect().right > innerWidth).map((each) => each.textContent)"""
    for width in [390, *range(421, 1400, 20), 1920]:
        tab.page.set_viewport_size({"width": width, "height": 800})
        assert tab.page.evaluate(cut) == [], width


def test_a_huge_number_is_short_and_its_digits_are_a_click_away(open_app):
    tab = open_app(lg.World(GUN))
    tab.go_to(10**12)
    tab.shows(generation="1.000e12", population="1.666e11")
    tab.page.locator("#population").click()
    expect(tab.page.get_by_text("166,666,666,713", exact=True)).to_be_visible()
    expect(tab.page.get_by_text("1,000,000,000,000", exact=True)).to_be_visible()


def test_a_field_opens_with_its_text_selected_and_no_old_error(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.go_to(100)
    tab.go_to(200)
    for key, form in [("g", "#go-form"), ("u", "#rule-form")]:
        tab.keys(key)
        tab.page.keyboard.type("nonsense\n")
        expect(tab.page.locator(f"{form} .problem")).to_be_visible()
        tab.keys("Escape", key)
        expect(tab.page.locator(f"{form} .problem")).to_be_hidden()
        tab.keys("Escape")
    tab.keys("u")
    tab.page.keyboard.type("Seeds\n")
    tab.until(lambda: str(tab.world.rule) == "B2/S")


def test_age_follows_generations_has_a_key_and_is_saved_as_shown(open_app):
    tab = open_app(lg.World(BLOCK | GLIDER.shift(6, -6)))
    tab.go_to(20)
    tab.press("Colours")
    tab.page.get_by_role("button", name=re.compile("^Age")).click()
    expect(tab.page.locator("#legend")).to_contain_text("newborn")
    tab.until(lambda: tab.colour_of((0, 0)) == AGE_COLOURS[AGES])
    tab.keys("Escape", *["Control+ArrowLeft"] * 12, *["Control+ArrowRight"] * 12)
    tab.go_to(3)
    tab.until(lambda: tab.colour_of((0, 0)) == AGE_COLOURS[4])
    tab.press("Save")
    colours = colours_in(tab.saved("PNG"))
    assert AGE_COLOURS[4] in colours
    assert AGE_COLOURS[AGES + 1] in colours
    assert AGE_COLOURS[4] in colours_in(tab.saved("GIF"))


def test_a_lines_picture_has_the_screens_rows_and_heeds_the_selection(open_app):
    tab = open_app(lg.World([[1]], "rule 90"))
    rows = np.array(
        [lg.World([[1]], "rule 90").advance(n).to_numpy((-6, 0, 13, 1))[0] for n in range(7)]
    )
    tab.go_to(6)
    tab.press("Save")
    assert np.array_equal(lg.load(tab.saved("PNG")).to_numpy(), rows)
    tab.press("Select")
    tab.drag((0, 6), (6, 6))
    assert np.array_equal(lg.load(tab.saved("PNG")).to_numpy(), rows[:, 6:])


def test_saves_and_identify_queue_and_each_can_be_cancelled(open_app, monkeypatch):
    may_go, recorded = threading.Event(), downloads.recorded
    monkeypatch.setattr(downloads, "recorded", lambda *all: (may_go.wait(), recorded(*all))[1])
    tab, names = open_app(lg.World(GUN)), []
    tab.page.on("download", lambda download: names.append(download.suggested_filename))
    tab.press("Save")
    for kind in ("GIF", "PNG", "RLE"):
        tab.page.get_by_role("button", name=re.compile(f"^{kind}")).click()
    tab.press("Identify")
    tab.shows(**{"identify-headline": "Waiting for its turn…"})
    for label in ("Identify", "Making the PNG"):
        tab.page.get_by_role("group", name=label).get_by_role("button").click()
    tab.shows(**{"identify-headline": "It was cancelled."})
    may_go.set()
    tab.until(lambda: names == ["Gosper-glider-gun.gif", "Gosper-glider-gun.rle"])
    expect(tab.page.locator("#tasks > *")).to_have_count(0)


def test_a_blinker_moves_in_its_gif_and_bad_frames_block_only_clips(open_app):
    tab = open_app(lg.World(BLINKER))
    tab.keys("]", "]", "]")
    expect(tab.page.get_by_text("120 gen/s")).to_be_visible()
    tab.press("Save")
    with Image.open(tab.saved("GIF")) as image:
        assert image.n_frames == 2
    tab.page.get_by_label("Frames").fill("0")
    assert lg.load(tab.saved("RLE")) == BLINKER


def test_states_keep_their_colours_from_far_away(open_app):
    cells = np.repeat([[1, 2, 3]], 64, axis=1).repeat(64, axis=0)
    tab = open_app(lg.World(cells, "WireWorld"))
    tab.keys(*["-"] * 4)
    tab.until(lambda: tab.viewport.zoom >= 1)
    colours = scheme_for(tab.world.rule.transition).states.tolist()
    tab.until(lambda: [tab.colour_of((x, 32)) for x in (32, 96, 160)] == colours[1:])


def test_the_chart_draws_no_line_across_a_jump(open_app):
    tab = open_app(lg.World(R_PENTOMINO))
    tab.keys("n")
    tab.shows(generation="1")
    tab.go_to(1000)
    chart = re.compile(r"^M0 [\d.]+L0.001 [\d.]+h0M1 0h0$")
    expect(tab.page.locator("#chart-line")).to_have_attribute("d", chart)


def test_why_and_help_speak_of_the_rule_in_use(open_app):
    tab = open_app(lg.World([[1, 1]], "DotLife"))
    tab.press("Why?")
    tab.page.mouse.move(*tab.point((0, 0)))
    tab.shows(why=re.compile("^Dies1 live neighbour"))
    tab.keys("u")
    tab.page.keyboard.type("Hex Life\n")
    tab.press("Help")
    tab.shows(**{"help-title": "Hex Life", "rule-help": re.compile("has 6 neighbours.* 3 or 4")})


def test_save_says_where_a_clip_starts_and_a_low_screen_shows_gif_and_quit(open_app):
    tab = open_app(lg.World(lg.pattern("glider")), viewport={"width": 1280, "height": 720})
    tab.go_to(54)
    tab.press("Save")
    gif = tab.page.locator("button[value=gif]")
    expect(gif).to_contain_text("From generation 54")
    expect(gif).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_text("press Reset first")).to_be_visible()
    tab.press("Help")
    expect(tab.page.locator("#quit")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator("#quit")).not_to_be_focused()
