"""In a browser: editing with the mouse, fingers and the keyboard."""

import pytest
from playwright.sync_api import expect
from support import GLIDER, PHONE

import lifegame as lg

pytestmark = pytest.mark.slow
BLOCK = lg.pattern("block")


def test_a_selection_floats_and_escape_puts_it_back(open_app):
    start = GLIDER | BLOCK.shift(4, 4)
    tab = open_app(lg.World(start))
    tab.press("Select")
    tab.drag((0, 0), (8, 2))
    tab.keys(*"rrrr", "n", "b")
    tab.shows(generation="0")
    tab.holds(start)
    tab.drag((1, 1), (5, 5))
    tab.holds(GLIDER.shift(4, 4) | BLOCK.shift(4, 4))
    tab.drag((5, 5), (5, -3))
    tab.holds(GLIDER.shift(4, -4) | BLOCK.shift(4, 4))
    tab.keys("Escape")
    tab.holds(start)


def test_undo_restores_the_selection_and_what_is_pasted_is_selected(open_app):
    block = BLOCK.shift(7, 0)
    tab = open_app(lg.World(GLIDER | block))
    tab.press("Select")
    tab.drag((0, 0), (2, 2))
    tab.keys("Control+c", "Delete")
    tab.shows(population="4", toast="Copied.")
    tab.keys("Control+z", "r")
    tab.holds(GLIDER.rotate(90) | block)
    tab.keys("d", "Control+v")
    expect(tab.page.get_by_text("Choose its place")).to_be_visible()
    tab.page.mouse.click(*tab.point((1, 7)))
    tab.keys("r")
    tab.holds(GLIDER.rotate(90) | block | GLIDER.rotate(90).shift(0, 6))


def test_random_leaves_a_selection_that_is_out_of_view(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.keys("Control+a", *["Control+ArrowLeft"] * 12, "m")
    tab.until(lambda: tab.world.population > 100)
    assert tab.viewport.area.covers(tab.world.bounds)


def test_edits_belong_to_the_timeline_and_reset_returns_to_the_latest(open_app):
    tab, row = open_app(lg.World([[1]])), lg.parse("3o!").shift(3, 3)
    tab.go_to(4)
    tab.drag((3, 3), (5, 3))
    tab.holds(row)
    for key, generation, population in [("b", 3, 0), ("n", 4, 3), ("n", 5, 3), ("Home", 4, 3)]:
        tab.keys(key)
        tab.shows(generation=str(generation), population=str(population))
    tab.holds(row)
    tab.press("Reset")
    tab.shows(generation="0", population="1")


def test_draw_draws_in_a_running_world(open_app):
    tab = open_app(lg.World(BLOCK))
    tab.press("Run")
    tab.page.mouse.move(*tab.point((1, 0)))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.point((5, 0)))
    tab.shows(population="8")


def test_a_late_second_finger_leaves_no_cell(open_app):
    tab = open_app(lg.World(GLIDER), **PHONE)
    touch, square = tab.page.context.new_cdp_session(tab.page), tab.viewport.square

    def fingers(kind, *places):
        points = [{"x": x, "y": 200, "id": index} for index, x in enumerate(places)]
        event = {
            "type": f"touch{kind}",
            "touchPoints": points,
            "timestamp": 1e9 + len(places) * 0.15,
        }
        touch.send("Input.dispatchTouchEvent", event)

    fingers("Start", 150)
    tab.shows(population="6")
    fingers("Start", 150, 210)
    fingers("Move", 120, 240)
    fingers("End")
    tab.until(lambda: tab.viewport.square == 2 * square)
    tab.shows(population="5")
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_every_tool_uses_the_keyboards_cursor(open_app):
    tab = open_app(lg.World())
    tab.keys("ArrowRight", "Enter")
    tab.holds([(1, 0)])
    tab.until(lambda: tab.colour_at(tab.viewport.pixel_of(1, 0)) == [0xF0, 0xA0, 0x20])
    tab.keys("ArrowRight")
    with tab.holding("Shift"):
        tab.keys("ArrowRight", "ArrowRight")
    tab.holds([(x, 0) for x in (1, 2, 3, 4)])
    tab.keys("e", "Enter", "w")
    expect(tab.page.locator("#why")).to_contain_text("Stays dead")
    tab.keys("s", "ArrowLeft")
    with tab.holding("Shift"):
        tab.keys("ArrowLeft")
    with tab.holding("Shift"):
        tab.keys("ArrowDown")
    tab.holds([(1, 0), (2, 1), (3, 1)])
    tab.keys("c", *["ArrowUp"] * 40, "p")
    tab.page.keyboard.type("block")
    expect(tab.page.locator("#pattern-list button").first).to_have_text("block")
    tab.keys("Enter", "ArrowLeft", "Enter")
    tab.holds(BLOCK.shift(0, -40))
    assert tab.viewport.area.covers(tab.world.bounds)


def test_the_timelines_arrows_work_on_a_short_run(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.go_to(6)
    tab.page.get_by_label("Timeline").focus()
    tab.keys("ArrowLeft", "ArrowLeft")
    tab.shows(generation="4")
    tab.keys(*["ArrowRight"] * 5)
    tab.shows(generation="6")
