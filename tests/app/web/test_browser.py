import re
from dataclasses import replace
from fractions import Fraction
from math import log2

import av
import pytest
from PIL import Image
from playwright.sync_api import expect
from session_driver import pixel_of
from support import GLIDER, GUN, at_origin, reference

import lifegame as lg
from lifegame.app.hosting.autosave import Saver
from lifegame.app.session.document import Document
from lifegame.space.boards.registry import BOARDS_WITH_EDGES

LIVE, DEAD = [0x14, 0x30, 0x4F], [255, 255, 255]


def test_a_beginner_clears_draws_a_glider_and_runs_it(open_app):
    tab = open_app()
    tab.until(lambda: tab.world.generation > 3)
    tab.press("Clear")
    tab.shows(run="Run", population="0", generation="0")
    glider = GLIDER.shift(20, 10)
    for cell in glider:
        tab.page.mouse.click(*tab.point(cell))
    tab.shows(population="5")
    tab.press("Run")
    tab.until(lambda: tab.world.generation > 8)
    tab.press("Stop")
    tab.shows(run="Run")
    stopped = tab.world.generation
    assert tab.world.snapshot() == reference(glider, stopped)
    for button, generation in [("Step", stopped + 1), ("Step back", stopped), ("Reset", 0)]:
        tab.press(button)
        tab.shows(generation=str(generation))
    assert tab.world.snapshot() == glider
    tab.press("Random")
    tab.until(lambda: tab.world.population > 100)
    tab.press("Undo")
    tab.shows(population="5")


def test_after_zooming_a_click_flips_the_cell_under_it(open_app):
    tab = open_app(lg.World())
    with tab.host.session() as session:
        view = session.viewport
        x, y = (Fraction(side // 2, 12) - 4 for side in (view.width, view.height))
        session.navigator.viewport = replace(view, x=x, y=y, level=log2(24)).zoomed(-1)
    tab.page.evaluate("document.querySelector('.tools').hidden = true")
    tab.page.locator("#canvas").click(position={"x": 47, "y": 49})
    tab.shows(population="1")
    assert list(tab.world.snapshot()) == [(-1, 0)]
    assert [tab.colour_at(pixel) for pixel in [(41, 53), (53, 53), (41, 41)]] == [LIVE, DEAD, DEAD]


@pytest.mark.parametrize("rule", ["Life", "Hex Life"])
def test_a_fast_drag_draws_every_cell_where_the_pointer_went(open_app, rule):
    tab = open_app(lg.World(rule=rule), device_scale_factor=2)
    tab.drag((-9, 2), (9, 2), (-3, 2))
    tab.shows(population="19")
    assert set(tab.world.snapshot()) == {(x, 2) for x in range(-9, 10)}
    colours = [tab.colour_at(pixel_of(tab.viewport, (9, y))) for y in (1, 2, 3)]
    assert colours == [DEAD, LIVE, DEAD]
    assert tab.page.evaluate("canvas.width / canvas.clientWidth") == 2


def test_wheel_trackpad_drag_and_keys_move_the_view(open_app):
    tab = open_app(lg.World(GUN))
    mouse, start, pixel = tab.page.mouse, tab.viewport, pixel_of(tab.viewport, (30, 4))
    mouse.move(*tab.point((30, 4)))
    mouse.wheel(0, -100)
    tab.until(lambda: tab.viewport.square > start.square)
    assert tab.viewport.cell_at(pixel) == (30, 4)

    def moved_by(move):
        x, y = tab.viewport.pixel_of(30, 4)
        move()
        tab.until(lambda: tab.viewport.pixel_of(30, 4) != (x, y))
        return tab.viewport.pixel_of(30, 4)[0] - x, tab.viewport.pixel_of(30, 4)[1] - y

    scroll = "canvas.dispatchEvent(new WheelEvent('wheel', {deltaX: 7, deltaY: 11}))"
    tab.page.wait_for_timeout(400)
    assert moved_by(lambda: tab.page.evaluate(scroll)) == (-7, -11)
    mouse.move(500, 300)
    mouse.down(button="right")
    assert moved_by(lambda: mouse.move(530, 280)) == (30, -20)
    mouse.up(button="right")
    dx, dy = moved_by(lambda: tab.keys("Control+ArrowLeft"))
    assert (dx, dy) == (pytest.approx(tab.viewport.height / 8, abs=1), 0)
    tab.page.keyboard.press("f")
    tab.until(lambda: tab.viewport.area == start.area)
    assert tab.world.snapshot() == GUN


def test_on_a_phone_all_controls_show_and_two_fingers_pinch(open_app):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    tab = open_app(lg.World(GLIDER), **phone)
    for control in tab.page.locator("button, input").filter(visible=True).all():
        expect(control).to_be_in_viewport(ratio=0.99)
    touch, square = tab.page.context.new_cdp_session(tab.page), tab.viewport.square
    for kind, reach in [("Start", 30), ("Move", 45), ("Move", 60), ("End", None)]:
        points = [{"x": 180 + side * reach, "y": 250, "id": side + 1} for side in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    tab.until(lambda: tab.viewport.square == 2 * square)
    tab.page.touchscreen.tap(*tab.point((0, 0)))
    tab.shows(population="6")


def test_selecting_and_the_system_clipboard(open_app):
    tab = open_app(lg.World(GLIDER))
    keys = tab.page.keyboard
    tab.press("Select")
    tab.drag((0, 0), (2, 2))
    tab.drag((1, 1), (-6, 1))
    tab.press("Rotate")
    tab.until(lambda: tab.world.snapshot() == GLIDER.rotate(90).shift(-7, 0))
    keys.press("Control+x")
    tab.shows(population="0", toast="Copied.")
    copied = tab.page.evaluate("navigator.clipboard.readText()")
    assert at_origin(lg.parse(copied)) == GLIDER.rotate(90)
    keys.press("Control+v")
    expect(tab.page.get_by_text("Choose its place")).to_be_visible()
    tab.page.mouse.click(*tab.point((5, 5)))
    tab.until(lambda: tab.world.snapshot() == GLIDER.rotate(90).shift(4, 4))
    tab.page.evaluate("navigator.clipboard.writeText('x = 2, y = 1, rule = B2/S\\n2o!')")
    keys.press("Control+v")
    tab.until(lambda: str(tab.world.rule) == "B2/S")
    keys.press("Control+z")
    tab.shows(population="5")


def test_the_library_stamps_with_a_preview(open_app):
    tab = open_app(lg.World())
    tab.press("Patterns")
    tab.page.get_by_label("Search the patterns").fill("R pento")
    tab.press("R-pentomino")
    expect(tab.page.get_by_text("Choose its place")).to_be_visible()
    tab.page.mouse.move(*tab.point((4, 4)))
    tab.until(lambda: tab.colour_at(pixel_of(tab.viewport, (4, 4))) not in (LIVE, DEAD))
    tab.page.mouse.click(*tab.point((4, 4)))
    tab.until(lambda: tab.world.snapshot() == lg.pattern("R-pentomino").shift(3, 3))


def test_jumping_far_and_scrubbing_back(open_app):
    tab = open_app(lg.World(GUN))
    tab.page.keyboard.press("g")
    tab.page.keyboard.type("1e12\n")
    tab.shows(generation="1.000e12", population="1.666e11")
    tab.press("Fit")
    tab.until(lambda: tab.viewport.zoom > 25)
    tab.page.get_by_label("Timeline").click()
    tab.until(lambda: 4 * 10**11 < tab.world.generation < 6 * 10**11)
    assert tab.page.locator("#chart-line").get_attribute("d").count("M") >= 2


def test_rule_board_order_state_and_colours(open_app):
    tab = open_app(lg.World(GLIDER))
    page = tab.page
    page.get_by_role("button", name="Rule Life").click()
    page.get_by_label("Any rule").fill("B3/S2x")
    tab.press("Apply")
    expect(page.get_by_role("alert").filter(visible=True)).to_contain_text("B3/S2x")
    page.get_by_role("button", name="WireWorld").click()
    page.get_by_title("Draw state 3").click()
    page.mouse.click(*tab.point((5, 5)))
    tab.until(lambda: tab.world.get(5, 5) == 3)
    page.get_by_role("button", name="Board plane").click()
    page.get_by_label("Shape").select_option("torus")
    page.get_by_label("Width").fill("30")
    page.get_by_label("Update order").select_option("in-place")
    tab.press("Apply")
    tab.until(lambda: (tab.world.board, tab.world.order) == (lg.Torus(30, 48), "in-place"))
    tab.press("Colours")
    tab.press("green")
    tab.until(lambda: tab.colour_at(pixel_of(tab.viewport, (1, 1))) == [0x06, 0x23, 0x0F])
    expect(page.locator(".app")).to_have_class(re.compile("dark"))


def test_the_board_panel_offers_every_board_with_the_fields_that_it_needs(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.press("Board plane")
    shape = tab.page.get_by_label("Shape")
    expect(shape).to_have_value("plane")
    expect(shape.locator("option")).to_have_text([b.label for b in (lg.Plane, *BOARDS_WITH_EDGES)])
    for board, disabled in [
        ("klein:64x48*", []),
        ("sphere:64", ["height"]),
        ("tube:0x64", ["width", "order", "alpha", "noise"]),
        ("plane", ["width", "height", "order", "alpha", "noise"]),
    ]:
        shape.select_option(board.partition(":")[0])
        fields = tab.page.locator("#board-form :is(input, select):disabled").all()
        assert [field.get_attribute("name") for field in fields] == disabled
        tab.press("Apply")
        expect(tab.page.get_by_role("button", name=f"Board {board}")).to_be_visible()


def test_why(open_app):
    tab = open_app(lg.World(GLIDER))
    tab.press("Why?")
    tab.page.mouse.move(*tab.point((0, 1)))
    tab.shows(why=re.compile("Will be born.*3 live neighbours.*B3"))


def test_opening_by_dialog_and_drop_and_names_stay_text(open_app, tmp_path):
    tab = open_app()
    name = "<img src=x onerror='throw 1'>"
    (tmp_path / "odd.rle").write_text(f"#N {name}\n#C <b>bold</b>\nx = 2, y = 2\n2o$2o!")
    tab.press("Open")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Choose a file")
    chooser.value.set_files(tmp_path / "odd.rle")
    tab.shows(population="4", run="Run")
    tab.press("Open")
    expect(tab.page.get_by_role("heading", name=name)).to_be_visible()
    expect(tab.page.locator(".about")).to_have_text("<b>bold</b>")

    tab.drop(**{"<i>_rle": "x = 3, y = 1\n3?!"})
    tab.shows(toast=re.compile("^<i>.rle, line 2"), population="4")
    tab.drop(blinker_cells="OOO")
    tab.shows(population="3")
    tab.drop(either_csv="4,4\n4,5\n5,4\n5,5")
    tab.press("A list of positions")
    tab.shows(population="4")
    expect(tab.page.locator("#choice")).to_be_hidden()


def test_saving_a_pattern_a_picture_a_gif_and_a_video(open_app):
    tab = open_app(lg.World(GUN))
    tab.press("Save")
    tab.page.get_by_label("Frames").fill("12")

    saved = tab.saved
    assert lg.load(saved("RLE")) == GUN
    for kind, frames in [("PNG", 1), ("GIF", 12)]:
        with Image.open(saved(kind)) as image:
            assert (image.format, image.n_frames) == (kind, frames)
    with av.open(saved("Video")) as video:
        assert video.streams.video[0].frames == 12


def test_a_reload_or_a_dropped_connection_returns_to_the_same_world(open_app):
    tab = open_app(lg.World())
    tab.page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(to) { window.last = super(to); } }"
    )
    tab.drag((0, 0), (2, 0))
    tab.shows(population="3")
    tab.page.reload()
    tab.shows(population="3")
    tab.press("Run")
    tab.page.mouse.move(*tab.point((8, 8)))
    tab.page.mouse.down()
    tab.shows(population="4")
    tab.page.evaluate("last.close()")
    tab.shows(population="3", offline="")


@pytest.mark.slow
def test_the_board_panel_keeps_its_order_through_a_dropped_connection(open_app):
    tab = open_app(lg.World(GLIDER, board="torus:9x9", order="in-place"))
    tab.page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(to) { window.last = super(to); } }"
    )
    tab.page.reload()
    tab.press("Board torus:\u200b9x9")
    tab.page.get_by_label("Width").fill("12")
    with tab.page.expect_websocket():
        tab.page.evaluate("last.close()")
    tab.press("Step")
    tab.shows(generation="1")
    tab.press("Apply")
    tab.until(lambda: tab.world.board == lg.Torus(12, 9))
    assert tab.world.order == "in-place"


def test_earlier_work_is_offered(open_app):
    first = open_app(lg.World())
    first.drag((0, 0), (6, 0))
    first.shows(population="7")
    first.host.autosave.close()
    second = open_app()
    second.press("Restore")
    second.shows(population="7", run="Run")


def test_all_earlier_work_can_be_reached(open_app):
    saver = Saver()
    for length in range(1, 36):
        row = lg.World([[1] * length]).snapshot()
        assert saver.save([Document(row, row, is_drawn=True)], None) == ""
    tab = open_app()
    tab.press("Open")
    expect(tab.page.locator("#earlier button")).to_have_count(30)
    tab.page.locator("#earlier button").last.scroll_into_view_if_needed()
    tab.page.locator("aside#open .scroll").evaluate("(list) => (list.scrollTop = 1e6)")
    expect(tab.page.locator("#earlier .thumbnail")).to_have_count(35)
    expect(tab.page.locator("#more-earlier")).to_be_hidden()
    tab.page.locator("#earlier button").last.click()
    tab.shows(population="1")


@pytest.mark.slow
def test_a_paused_page_asks_for_nothing(open_app):
    tab, sent = open_app(lg.World(GLIDER)), []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda m: sent.append(m)))
    tab.page.reload()
    tab.shows(generation="0")
    tab.page.keyboard.press("n")
    tab.shows(generation="1")
    tab.page.wait_for_timeout(600)
    count = len(sent)
    tab.page.wait_for_timeout(1000)
    assert len(sent) == count > 0


def test_every_control_has_a_name_and_the_help_lists_the_keys(open_app):
    tab = open_app()
    for panel in ("Patterns", "Open", "Save", "Rule Life", "Board plane", "Colours"):
        tab.press(panel)
        roles = r"^\s*- (button|slider|textbox|searchbox|spinbutton|combobox|checkbox)(?! \")"
        assert not re.findall(roles, tab.page.locator("body").aria_snapshot(), re.MULTILINE)
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("Tab")
    assert tab.page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    expect(tab.page.get_by_role("button", name="Pan")).to_have_attribute("title", "Pan (H)")
    tab.page.keyboard.press("?")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Run or stop")
    tab.press("Quit lifegame")
    tab.until(tab.host.ended.is_set)


def test_identify(open_app):
    tab = open_app(lg.World(lg.pattern("B-heptomino")))
    tab.press("Identify")
    tab.shows(**{"identify-headline": "Settles at generation 148 with 28 cells."})
    expect(tab.page.locator("#identify-objects tr").first).to_have_text("3block")
    tab.press("Go there")
    tab.shows(generation="148")
    tab.press("Run")
    tab.shows(hint=re.compile("It has settled"))
