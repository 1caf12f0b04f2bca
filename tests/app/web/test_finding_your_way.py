"""In a browser: something is always in view, and nothing is in the way."""

import re
import threading

import pytest
from playwright.sync_api import expect
from support import GLIDER, GUN, PHONE

import lifegame as lg
from lifegame.app.session.commands import editing

pytestmark = pytest.mark.slow


def far_gun(open_app, **settings):
    tab = open_app(lg.World(GUN), **settings)
    tab.go_to(10**12)
    tab.press("Fit")
    tab.until(lambda: tab.viewport.zoom > 25)
    return tab


def shows_the_gun(tab):
    return not tab.viewport.zoom and tab.viewport.area.covers(lg.Rect(10, 2, 15, 5))


def test_reset_and_clear_come_back_from_far_away(open_app):
    tab = far_gun(open_app)
    tab.press("Reset")
    tab.until(lambda: shows_the_gun(tab))
    tab.go_to(10**12)
    tab.press("Follow")
    tab.press("Clear")
    tab.until(lambda: shows_the_gun(tab) and not tab.world.population)
    expect(tab.page.get_by_role("button", name="Follow")).to_have_attribute("aria-pressed", "false")


def test_a_jump_keeps_a_glider_in_view(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.go_to(10**9)
    tab.until(lambda: tab.viewport.area.covers(tab.world.bounds) and not tab.viewport.zoom)


def test_a_double_click_near_the_gun_returns_to_it_and_the_overview_leads_on(open_app):
    tab = far_gun(open_app)
    overview, (x, y) = tab.page.locator("#overview"), tab.point((0, 0))
    expect(overview).to_be_hidden()
    tab.page.mouse.dblclick(x + 9, y + 5)
    tab.until(lambda: shows_the_gun(tab))
    overview.click(position={"x": 60, "y": 60})
    tab.until(lambda: tab.viewport.middle[0] > 10**12 // 4 - 100)
    assert tab.world.get(*tab.viewport.middle)


def test_a_long_jump_shows_its_destination_and_step_back_ends_it(open_app):
    tab = open_app(lg.World(lg.Pattern.random(200, 200, seed=1), "B34/S34", "torus"))
    tab.keys("g")
    tab.page.keyboard.type("1e15\n")
    tab.shows(hint="On the way to generation 1.000e15…")
    tab.keys("b")
    tab.shows(run="Run")


def test_random_on_a_huge_board_leaves_the_app_free(open_app, monkeypatch):
    may_go, soup = threading.Event(), editing._soup
    monkeypatch.setattr(editing, "_soup", lambda *all: (may_go.wait(), soup(*all))[1])
    tab = open_app(lg.World(GLIDER, board="torus:3000x3000"))
    tab.keys("m", "n")
    tab.shows(generation="1", tasks=re.compile("Making the soup"))
    may_go.set()
    tab.until(lambda: tab.world.population > 10**6)


def test_the_why_card_keeps_clear_of_its_cell_and_shows_only_where_one_points(open_app):
    tab = open_app(lg.World(board="torus:30x20"))
    card = tab.page.locator("#why")
    tab.press("Patterns")
    tab.press("glider")
    tab.press("Why?")
    tab.shows(hint=re.compile("^Point at a cell"))
    expect(card).to_be_hidden()
    for cell in [(15, 0), (15, 19), (29, 10)]:
        tab.page.mouse.move(*(point := tab.point(cell)))
        expect(tab.page.locator(".corner")).to_contain_text(f"{cell[0]}, {cell[1]}")
        box = card.bounding_box()
        assert 30 < min(abs(point[1] - box["y"]), abs(point[1] - box["y"] - box["height"])) < 100
        assert not box["y"] < point[1] < box["y"] + box["height"]


def test_an_object_with_a_long_code_is_called_by_its_period(open_app):
    tab = open_app()
    tab.press("Identify")
    expect(tab.page.locator("#identify-objects")).to_contain_text("period 30")
    expect(tab.page.locator("#identify-objects")).not_to_contain_text("xp30")


def test_on_a_phone_one_toolbar_shows_at_a_time_and_help_begins_with_gestures(open_app):
    tab = open_app(lg.World(GLIDER, "WireWorld"), **PHONE)
    for button in ("Select", "Select all", "Copy", "Paste"):
        tab.press(button)
    expect(tab.page.get_by_text("Choose its place")).to_be_visible()
    expect(tab.page.locator(".above > :visible")).to_have_count(1)
    tab.press("Help")
    expect(tab.page.locator("#shortcuts section").first).to_contain_text("Pinch")
