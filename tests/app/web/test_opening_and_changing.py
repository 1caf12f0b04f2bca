"""In a browser: opening files, and changing the rule and the board."""

import re

import pytest
from playwright.sync_api import expect
from support import GLIDER, GUN

import lifegame as lg
from lifegame.app.hosting.autosave import Saver
from lifegame.app.session.document import Document

pytestmark = pytest.mark.slow
FILL = "@RULE Fill\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


def change_rule(tab, text):
    tab.page.locator("[data-panel=rule]").click()
    tab.page.keyboard.type(f"{text}\n")
    tab.until(lambda: tab.world.rule == lg.Rule(text))
    tab.keys("Escape")


def test_a_file_opens_stopped_and_with_no_rule_as_life(open_app):
    tab = open_app()
    change_rule(tab, "WireWorld")
    tab.shows(run="Stop")
    tab.drop(gun_cells=lg.dumps(lg.Pattern(GUN.cells), "cells"))
    tab.shows(population="36", run="Run", generation="0")
    assert str(tab.world.rule) == "B3/S23"


def test_work_on_the_welcome_scene_has_neither_its_name_nor_its_text(open_app):
    tab = open_app()
    expect(tab.page).to_have_title(re.compile("Welcome"))
    tab.press("Stop")
    tab.drag((10, 14), (14, 14))
    expect(tab.page).to_have_title("lifegame")
    tab.press("Save")
    saved = lg.load(tab.saved("RLE"))
    assert (saved.name, saved.comments) == ("", ())


def test_a_line_keeps_the_kind_of_board_and_says_what_changes(open_app):
    tab = open_app(lg.World(GLIDER, board="box:40x30"))
    change_rule(tab, "rule 30")
    tab.shows(toast=re.compile("the board is box:40x1"))
    change_rule(tab, "Life")
    tab.shows(toast=re.compile("the board is box:40x30"), population="1")
    assert tab.world.board == lg.Box(40, 30)


def test_a_new_board_keeps_a_lines_diagram(open_app):
    tab = open_app(lg.World([[1]], "rule 30"))
    tab.go_to(10)
    tab.press("Board plane")
    tab.page.get_by_label("Shape").select_option("torus")
    expect(tab.page.get_by_label("Height")).to_be_disabled()
    tab.press("Apply")
    tab.until(lambda: tab.world.board == lg.Torus(64, 1))
    with tab.host.session() as session:
        diagram = session.current.view.picture
    assert diagram.population == sum(
        lg.World([[1]], "rule 30").advance(n).population for n in range(11)
    )


def test_a_rule_file_can_be_pasted_and_a_broken_one_shows_its_own_error(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.page.evaluate("(text) => navigator.clipboard.writeText(text)", f"{FILL}@NAMES\n2 stone\n")
    tab.keys("Control+v")
    expect(tab.page.locator("#states button")).to_have_text(["1", "stone"])
    tab.page.evaluate("(text) => navigator.clipboard.writeText(text)", f"{FILL}@NAMES\n2 rock\n")
    tab.keys("u", "Control+v")  # Into the Rule field, which could not hold its lines.
    expect(tab.page.locator("#states button")).to_have_text(["1", "rock"])
    tab.keys("Escape")
    broken = FILL.replace("Fill", "Bad").replace("010001", "0100")
    tab.drop(Bad_rule=broken, dot_rle="x = 1, y = 1, rule = Bad\no!")
    tab.shows(toast=re.compile("^Bad.rule, line 6"))
    tab.keys("n")
    tab.shows(generation="1", toast=re.compile("^Bad.rule, line 6"))


@pytest.mark.parametrize("settings", [{"rule": "HighLife"}, {"board": "torus:12x12"}])
def test_a_double_click_on_a_pattern_leaves_no_message(open_app, settings):
    tab = open_app(lg.World(**settings))
    tab.press("Patterns")
    tab.page.get_by_role("button", name="Gosper glider gun", exact=True).dblclick(delay=50)
    tab.shows(population="36")
    expect(tab.page.locator("#toast")).to_be_hidden(timeout=500)


def test_earlier_work_has_a_picture_a_generation_and_a_time(open_app):
    large, saver = lg.Pattern.random(600, 600, seed=1), Saver()
    for each in (
        lg.World(large).snapshot(),
        lg.World(lg.Pattern(GLIDER.cells)).advance(8).snapshot(),
    ):
        assert saver.save([Document(each, each, is_drawn=False)], None) == ""
    tab = open_app()
    tab.press("Open")
    expect(tab.page.locator("#earlier .thumbnail")).to_have_count(2)
    texts = [
        re.compile(rf"^{title}.*Life, generation {n}.*\d:\d\d")
        for title, n in [("5 cells", 8), ("A world", 0)]
    ]
    expect(tab.page.locator("#earlier button")).to_have_text(texts)


def test_earlier_work_can_list_only_drawings_and_points_from_a_run_to_its_start(open_app):
    drawing = lg.World(lg.Pattern(GLIDER.cells)).snapshot()
    documents = [Document(drawing, drawing, True), Document(drawing.advance(8), drawing, False)]
    assert Saver().save(documents, None) == ""
    tab = open_app()
    tab.press("Restore")
    expect(tab.page.locator("#toast")).to_contain_text("This is generation 8. Reset goes back")
    tab.press("Open")
    expect(tab.page.locator("#earlier button")).to_have_count(2)
    tab.page.get_by_label("Only my drawings").check()
    expect(tab.page.locator("#earlier b")).to_have_text([re.compile("^Drawing")])


def test_search_goes_by_the_exact_period(open_app):
    from lifegame import library

    tab = open_app()
    tab.press("Patterns")
    for text, period in [("p3", 3), ("period 3", 3), ("P30", 30)]:
        tab.page.get_by_label("Search the patterns").fill(text)
        names = [entry.name for entry in library.entries() if entry.period == period]
        cards = tab.page.locator("#pattern-list button")
        script = "(cards) => cards.map((card) => card.childNodes[1].textContent)"
        tab.until(lambda: sorted(cards.evaluate_all(script)) == sorted(names) != [])  # noqa: B023


def test_the_patterns_open_on_what_moves_and_show_a_rule_that_is_not_life(open_app):
    tab = open_app()
    tab.press("Patterns")
    expect(tab.page.locator("#pattern-list h3").first).to_contain_text("spaceship: travels")
    cards = tab.page.locator("#pattern-list button")
    expect(cards.first).to_have_text("glider")
    expect(cards.filter(has_text="fireball")).to_contain_text("in Day & Night")


def test_wireworlds_states_have_names(open_app):
    tab = open_app(lg.World(rule="WireWorld"))
    expect(tab.page.locator("#states button")).to_have_text(["head", "tail", "wire"])


def test_typing_narrows_the_rules_and_a_reversible_one_runs_backwards(open_app):
    tab = open_app(lg.World([[1]]))
    backwards = tab.page.get_by_role("button", name="Backwards", exact=True)
    expect(backwards).to_be_hidden()
    tab.keys("u")
    tab.page.keyboard.type("billiard")
    listed = tab.page.locator("#rule-list button:visible")
    expect(listed).to_have_count(1)
    listed.click()
    backwards.click()
    tab.until(lambda: tab.world.generation < -2)
    run, counters = (tab.page.locator(each).bounding_box() for each in ("#run", ".counters"))
    assert counters["y"] < run["y"] + run["height"]  # The bar still has one row.
    world = tab.world
    assert list(world.snapshot()) == [(world.generation, world.generation)]


@pytest.mark.parametrize("cell", [(0, 0), (1, 0), (1, 1)])
def test_a_triangle_is_drawn_the_way_it_points(open_app, cell):
    tab = open_app(lg.World(lg.Pattern.from_cells([(-3, -2), (6, 5)]), "B45/S34L"))
    tab.drag(cell)
    tab.holds([(-3, -2), (6, 5), cell])
    tab.page.mouse.move(0, 0)
    beside = cell[0] + 1, cell[1]
    tab.until(lambda: tab.colour_of(cell) == tab.colour_of((6, 5)) != tab.colour_of(beside))
    (x, y), down = tab.viewport.pixel_of(cell[0] + 0.5, cell[1] + 0.5), sum(cell) % 2 == 0
    near_base = x + 0.6 * tab.viewport.square, y + (-0.7 if down else 0.7) * tab.viewport.square
    assert tab.colour_at(near_base) == tab.colour_of(cell)


def test_a_form_stays_open_if_the_connection_drops_as_it_is_sent(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.keys("g")
    tab.page.keyboard.type("100")
    tab.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (bytes) {
            if (new TextDecoder().decode(bytes).includes("go_to")) this.close();
            else send.call(this, bytes);
        };
    }""")
    tab.keys("Enter")
    expect(tab.page.locator("#go-form .problem")).to_contain_text("The connection was lost")
    expect(tab.page.locator("#go-form input")).to_be_visible()
