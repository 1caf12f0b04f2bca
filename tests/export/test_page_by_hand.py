"""A page in Chromium, used as a reader would."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from support import GLIDER, GUN, PHONE, WIDE_TABLE

import lifegame as lg

pytestmark = pytest.mark.slow


class Reader:
    def __init__(self, page):
        self.page = page

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def shows(self, **texts):
        for name, text in texts.items():
            expect(self.page.locator(f"#{name}")).to_have_text(text)

    @property
    def cells(self):
        script = "document.getElementById('copy').click(), document.getElementById('text').value"
        return lg.parse(self.page.evaluate(script))

    @property
    def generation(self):
        return int(self.page.locator("#generation").text_content().replace(",", ""))

    def point(self, dx=0, dy=0):
        box = self.page.locator("#canvas").bounding_box()
        return box["x"] + box["width"] // 2 + dx, box["y"] + box["height"] // 2 + dy

    def link(self, what):
        self.page.evaluate("document.getElementById('toast').textContent = ''")
        self.press(f"Copy a link to {what}")
        self.shows(toast=re.compile("Copied the link"))
        return self.page.evaluate("navigator.clipboard.readText()")

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")


@pytest.fixture
def open_page(browser, tmp_path):
    """A test fails if its page throws, or asks for anything but the files that the test made."""
    faults = []

    def opened(subject, settings=(), **options):
        usual = {"permissions": ["clipboard-read", "clipboard-write"]}
        context = browser.new_context(**usual | dict(settings))
        stack.callback(context.close)
        own = tmp_path.as_uri(), "data:"
        context.on("request", lambda each: each.url.startswith(own) or faults.append(each.url))
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        if isinstance(subject, str):
            page.goto(subject)
        else:
            page.goto(lg.record(subject, tmp_path / "life.html", **options).path.as_uri())
            expect(page.locator("#population")).not_to_be_empty()
        return Reader(page)

    with ExitStack() as stack:
        yield opened
    assert faults == []


def test_draw_run_reset_and_undo(open_page):
    reader = open_page(GLIDER, cell_size=20)
    reader.page.mouse.move(*reader.point(100, 0))
    reader.page.mouse.down()
    reader.page.mouse.move(*reader.point(140, 0))
    reader.page.mouse.up()
    drawn = GLIDER | lg.parse("3o!").shift(6, 1)
    assert reader.cells == drawn
    reader.press("Run")
    reader.shows(generation=re.compile(r"\d\d"))
    reader.press("Stop")
    assert (shown := reader.cells) == drawn.advance(shown.generation)
    reader.press("Reset")
    assert reader.cells == drawn
    reader.press("Reset")
    assert reader.cells == GLIDER
    reader.press("Random")
    assert reader.cells.population > 100
    reader.press("Clear")
    reader.shows(population="0")
    for _ in range(3):
        reader.press("Undo")
    assert reader.cells == drawn


def test_an_edit_in_an_odd_generation_by_the_keyboard(open_page):
    reader = open_page(GUN)
    for key in ["n", "ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight", "ArrowUp", "Enter"]:
        reader.page.keyboard.press(key)
    edited = reader.cells
    assert (edited.generation, 0 < (edited ^ GUN.advance()).population <= 4) == (1, True)
    for _ in range(5):
        reader.page.keyboard.press("n")
    assert reader.cells == edited.advance(5)


def test_the_keyboard_draws_only_in_view_and_not_with_the_pan_tool(open_page):
    reader = open_page(GLIDER)
    for key in ["ArrowDown", *["Control+ArrowRight"] * 20, "Shift+ArrowRight"]:
        reader.page.keyboard.press(key)
    assert reader.cells == GLIDER
    for key in ["h", "Enter", "Shift+ArrowRight"]:
        reader.page.keyboard.press(key)
    assert reader.cells == GLIDER


def test_reset_returns_to_the_whole_of_a_stroke_by_keys_in_a_running_world(open_page):
    # The block keeps the world running, out of the stroke's way.
    reader = open_page(lg.pattern("block"), viewport=(10, 10, 30, 30), fps=60)
    for key in ["ArrowDown", "Space"]:
        reader.page.keyboard.press(key)
    reader.page.keyboard.down("Shift")
    for _ in range(4):
        reader.page.keyboard.press("ArrowRight")
        reader.page.wait_for_timeout(100)
    reader.page.keyboard.up("Shift")
    reader.shows(population="16")  # Five in a row become four blinkers.
    reader.press("Reset")
    assert reader.cells.population == 9


def test_zooming_far_out_ends_a_stroke(open_page):
    reader = open_page(GLIDER, cell_size=20)
    reader.page.mouse.move(*reader.point(100, 0))
    reader.page.mouse.down()
    for _ in range(12):
        reader.page.keyboard.press("-")
    reader.page.mouse.move(*reader.point(200, 0))
    reader.page.mouse.up()
    assert reader.cells.population == 6


def test_the_canvas_keeps_its_size_on_a_denser_screen(open_page):
    reader = open_page(GLIDER)
    reader.shows(population="5")  # The canvas has its size once it has been drawn.
    page = reader.page
    before = page.locator("#canvas").bounding_box()
    metrics = page.viewport_size | {"deviceScaleFactor": 2, "mobile": False}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setDeviceMetricsOverride", metrics)
    page.emulate_media(color_scheme="dark")  # Only now does Chromium test its media queries again.
    expect(page.locator("#canvas")).to_have_attribute("width", str(round(2 * before["width"])))
    assert page.locator("#canvas").bounding_box() == pytest.approx(before, abs=1)


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "B4/S345L"])
def test_a_tap_colours_the_cell_under_the_finger(open_page, rule):
    reader = open_page(lg.World(rule=rule), PHONE, theme="light")
    colour = "([x, y]) => canvas.getContext('2d').getImageData(x, y, 1, 1).data[0]"
    for count, (x, y) in enumerate([(103, 205), (251, 310), (70, 417)], start=1):
        reader.page.locator("#canvas").tap(position={"x": x, "y": y})
        reader.shows(population=str(count))
        assert reader.page.evaluate(colour, [x, y]) < 200
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_link_holds_the_drawing_and_a_broken_one_keeps_the_world(open_page):
    reader = open_page(GUN)
    reader.paste("A title\r\n#C A comment!\r\nx = 3, y = 3, rule = b36/s23\r\nbo$2b\r\no$3o! Bye")
    reader.shows(population="5")
    reader.press("Step")
    reader.press("Share")
    link = reader.link("this generation")
    friend = open_page(link)
    friend.shows(generation="1")
    assert (friend.cells, friend.cells.rule) == (GLIDER.advance(), lg.Rule("HighLife"))
    friend.press("Reset")
    assert friend.cells == GUN
    friend.press("Undo")
    friend.page.goto(link[:-5])
    friend.shows(toast=re.compile("damaged or cut short"), population="5")
    open_page(link[:-5]).shows(toast=re.compile("damaged or cut short"), population="36")


def test_share_stops_the_world_and_offers_the_drawing_that_it_ran_from(open_page):
    reader = open_page(GUN, fps=60)
    reader.press("Step")
    reader.press("Share")
    expect(reader.page.locator("#copy-drawing")).to_be_hidden()
    reader.press("Close")
    reader.page.mouse.click(*reader.point(0, 150))
    drawn = reader.cells
    reader.press("Run")
    reader.shows(generation=re.compile(r"\d\d"))
    reader.press("Share")
    reader.shows(run="Run")
    later = lg.parse(reader.link("this generation"))
    assert (later, later.generation) == (drawn.advance(later.generation - 1), reader.generation)
    link = reader.link("my drawing")
    assert (lg.parse(link), lg.parse(link).generation) == (drawn, 1)
    teacher = open_page(link)
    teacher.press("Step")
    teacher.press("Reset")
    assert teacher.cells == drawn != GUN.advance()


def test_a_link_from_a_disk_has_a_warning_and_lifegame_opens_it(open_page):
    for start in (lg.parse(WIDE_TABLE), GLIDER.shift(3, 4).replace(rule="Life:K21*,20")):
        reader = open_page(start)
        reader.press("Share")
        expect(reader.page.get_by_text("will not open in someone else's browser")).to_be_visible()
        read = lg.parse(link := reader.link("this"))
        reader.shows(toast=re.compile("On another computer, open it in lifegame"))
        assert (read, read.rule, read.board) == (start, start.rule, start.board)
        open_page(link).shows(population=str(start.population), toast="")


def test_a_broken_paste_gives_its_cause_and_keeps_the_world(open_page):
    reader = open_page(start := GLIDER.replace(board="torus:20x20"))
    for text, words in [
        ("Hello there", "not RLE"),
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("x = 3, y = 3\nbo$2z!", '"z" has no meaning'),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "state 6, which this page cannot run"),
        ("x = 1, y = 1, rule = <b>Loops\no!", 'the rule "<b>Loops"'),
        ("x = 1, y = 1, rule = B3/S23:K9*,9\no!", "this page's board is torus:20x20"),
        ("21o!", "21 by 1 and does not fit"),
        ("9999999999o!", "limit of 4,194,304 cells"),
        ("x = 0, y = 0\n!", "no cells"),
        ("!Name: Block\nOO\nOO", "not RLE"),
    ]:
        reader.paste(text)
        reader.shows(toast=re.compile(re.escape(words)))
        assert reader.cells == start


def test_a_paste_as_people_copy_it_is_read_as_lifegame_reads_it(open_page):
    reader = open_page(GUN)
    for text in [
        "#r 23/36\nx=3,y=3\nbo$2bo$3o!",
        "x = 4, y = 1, rule = B3/S23 4o!",
        "x = 2, y = 2, rule = B3/S23\n2o$o",
        "x = 4, y = 2, rule = LifeHistory\nABCD$2E!",
    ]:
        expected = lg.parse(text)
        expected = expected.replace(rule="Life") if "History" in text else expected
        reader.paste(text)
        reader.shows(population=str(expected.population))
        assert (reader.cells, reader.cells.rule) == (expected, expected.rule)
        reader.press("Undo")


def test_a_drawing_outlasts_a_large_run_in_the_undo_history(open_page, monkeypatch):
    monkeypatch.setattr("lifegame.export.page.limits.MAX_CELLS", 3000)
    reader = open_page(GLIDER, step=10, fps=60)
    reader.paste("3o!")
    reader.paste(lg.dumps(lg.pattern("spacefiller")))
    reader.shows(population="110")
    reader.press("Run")
    reader.shows(toast=re.compile("outgrown"))
    for name in ("Reset", "Undo", "Undo"):
        reader.press(name)
    assert reader.cells == lg.parse("3o!")


def test_follow_turns_on_when_the_cells_leave_but_not_when_the_reader_does(open_page):
    reader = open_page(GLIDER, cell_size=32, fps=60)
    follow = reader.page.get_by_role("button", name="Follow")
    reader.press("Run")
    expect(follow).to_have_attribute("aria-pressed", "true")
    reader.press("Pan")
    reader.page.mouse.move(*reader.point(-500, 0))
    reader.page.mouse.down()
    reader.page.mouse.move(*reader.point(500, 0))
    reader.page.mouse.up()
    is_past = "(later) => +generation.textContent.replace(',', '') > later"
    reader.page.wait_for_function(is_past, arg=reader.generation + 30)
    expect(follow).to_have_attribute("aria-pressed", "false")


def test_following_does_not_move_a_stopped_world_between_clicks(open_page):
    reader = open_page(GLIDER, follow=True)
    for population in ("6", "5"):
        reader.page.mouse.click(*reader.point(400, 0))
        reader.shows(population=population)
        reader.page.wait_for_timeout(100)


def test_a_world_that_has_died_stops_so_that_clicks_stay(open_page):
    reader = open_page(lg.parse("2o!"))
    reader.press("Run")
    reader.shows(hint=re.compile("No cells are left"), run="Run")
    died_at = reader.generation
    reader.paste("Hello")
    expect(reader.page.locator("#hint")).to_be_hidden()  # The message takes its place.
    reader.press("Run")
    reader.page.mouse.click(*reader.point())
    reader.page.wait_for_timeout(300)
    reader.shows(population="1", generation=str(died_at), hint="")


@pytest.mark.parametrize("is_typed", [False, True])
def test_an_empty_world_runs_if_empty_space_comes_alive(open_page, is_typed):
    reader = open_page(lg.World(rule="Life" if is_typed else "B0/S", board="torus:8x8"))
    if is_typed:
        reader.page.keyboard.press("u")
        reader.page.locator("#rule-text").fill("B0/S")
        reader.press("Use")
    reader.press("Run")
    reader.shows(generation=re.compile(r"\d\d"), run="Stop")


def test_a_line_keeps_its_diagram(open_page):
    reader = open_page(lg.pattern("rule 30 cone"), start=40)
    reader.shows(generation="40")
    before = reader.page.evaluate("canvas.toDataURL()")
    reader.page.mouse.click(*reader.point(300, 0))
    reader.press("Undo")
    reader.page.wait_for_function("(before) => canvas.toDataURL() === before", arg=before)
    assert reader.cells == lg.pattern("rule 30 cone").advance(40)


def test_a_blog_scrolls_past_a_frame_and_a_swipe_does_not_draw(open_page, tmp_path):
    lg.record(GUN, tmp_path / "gun.html")
    blog = '<iframe src="gun.html" height="600"></iframe><div style="height: 9000px"></div>'
    (tmp_path / "blog.html").write_text(
        '<meta name="viewport" content="width=device-width">' + blog
    )
    page = open_page((tmp_path / "blog.html").as_uri(), PHONE).page
    reader = Reader(page.frame_locator("iframe"))
    reader.shows(population="36")
    touch = page.context.new_cdp_session(page)
    for swipes in (1, 2):
        for kind, y in [("Start", 350), *(("Move", y) for y in range(340, 260, -10)), ("End", 0)]:
            points = [{"x": 100, "y": y}] if y else []
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
            page.wait_for_timeout(30)
        page.wait_for_function(f"scrollY > {40 * swipes}")
    reader.shows(population="36", toast="Tap Draw first, to draw here.")


def test_a_patterns_text_stays_text(open_page):
    nasty = "</title></script><img src=x onerror=alert(1)> $boot \N{GRINNING FACE}"
    reader = open_page(GLIDER.replace(name=nasty, author=nasty, comments=nasty))
    reader.shows(name=nasty, author=f"By {nasty}", comments=nasty)
    assert (reader.page.title(), reader.page.locator("img").count()) == (nasty, 0)


def test_about_says_what_the_rule_is(open_page):
    reader = open_page(lg.World(rule="Brian's Brain"))
    reader.shows(explanation=re.compile("in one of 3 states.*cells fire, rest and recover"))
    for rule, words in [
        ("Life", "alive if it has exactly 3 live neighbours, and .* has 2 or 3 live neighbours"),
        ("B1/S", "exactly 1 live neighbour, and no live cell stays alive"),
        ("B/S018", "no cell is born, and .* has 0, 1 or 8 live neighbours"),
    ]:
        reader.paste(f"x = 1, y = 1, rule = {rule}\no!")
        reader.shows(explanation=re.compile(words))


def test_the_playground_has_a_shelf(open_page):
    reader = open_page(lg.World())
    reader.press("pulsar")
    assert reader.cells == lg.pattern("pulsar")
    reader.press("replicator")
    assert reader.cells.rule == lg.Rule("HighLife")


def test_a_pattern_that_outgrows_the_page_stops_with_a_message(open_page, monkeypatch):
    for limit, size in [("MAX_CELLS", 20_000), ("MAX_TILE_BYTES", 100_000)]:
        with monkeypatch.context() as patch:
            patch.setattr(f"lifegame.export.page.limits.{limit}", size)
            reader = open_page(start := lg.pattern("spacefiller"), step=10, fps=60)
        reader.press("Run")
        reader.shows(toast=re.compile("outgrown this page's memory"), run="Run")
        assert (shown := reader.cells) == start.advance(shown.generation)


def test_in_a_notebook_several_play_apart_and_one_out_of_view_rests(open_page, tmp_path):
    frames = [lg.record(each, tmp_path / "a.html")._repr_html_() for each in (GUN, GLIDER)]
    (tmp_path / "a.html").unlink()
    (exported := tmp_path / "notebook.html").write_text(
        '<div style="height: 3000px"></div>'.join(frames), "utf-8"
    )
    page = open_page(exported.as_uri()).page
    first, second = (Reader(page.frame_locator("iframe").nth(n)) for n in range(2))
    first.shows(generation=re.compile(r"[2-9]\d"))
    assert second.page.locator("#generation").text_content() in ("", "0", "1")
    page.evaluate("scrollTo(0, 9999)")
    second.shows(generation=re.compile(r"\d\d"))
    resting = first.generation
    second.press("Clear")
    second.shows(population="0")
    page.wait_for_timeout(300)
    assert first.generation == resting
    page.evaluate("scrollTo(0, 0)")
    expect(first.page.locator("#generation")).not_to_have_text(str(resting))
