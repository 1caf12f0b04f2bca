"""In a browser: Find a past, and Make it stable."""

import pytest
from playwright.sync_api import expect

import lifegame as lg

pytestmark = pytest.mark.slow


def test_a_drawing_goes_back_and_appears_and_is_made_stable(open_app):
    tab, stroke = open_app(lg.World()), lg.parse("5o!")
    tab.drag((0, 0), (4, 0))
    tab.holds(stroke)
    tab.press("Solve")
    tab.page.get_by_label("Generations back").fill("2")
    tab.press("Find a past")
    expect(tab.page.locator("#toast")).to_contain_text("Step 2 times")
    tab.go_to(2)
    tab.holds(stroke)
    tab.press("Solve")
    tab.press("Make it stable")
    expect(tab.page.locator("#toast")).to_contain_text("now it stands still")
    assert stroke <= (cells := tab.world.snapshot()) == cells.advance()
    tab.press("Undo")
    tab.holds(stroke)


def test_a_long_search_is_cancelled(open_app):
    soup = lg.Pattern.random(100, 100, seed=1).advance(2)
    tab = open_app(lg.World(soup))
    tab.press("Solve")
    tab.page.get_by_label("Generations back").fill("9")
    tab.press("Find a past")
    tab.page.get_by_role("group", name="Finding a past").get_by_text("Cancel").click()
    expect(tab.page.locator("#tasks")).to_be_empty()
    tab.holds(soup)
