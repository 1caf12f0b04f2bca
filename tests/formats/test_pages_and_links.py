"""Reading the web page that lifegame makes, and the links that it copies."""

import base64
import re
import zlib
from pathlib import Path

import pytest
from session_driver import SessionDriver
from support import GLIDER, GUN, WIDE_TABLE

import lifegame as lg

DRAWING = GLIDER.shift(4, 5).replace(rule="HighLife", board="torus:21x20", generation=7)


def link_to(text, page="https://example.org/gun.html"):
    return (
        f"{page}#rle={base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip('=')}"
    )


def details_of(pattern):
    rule, board = pattern.rule or lg.Rule("Life"), pattern.board or lg.Plane()
    return pattern, rule, board, pattern.generation, pattern.name, pattern.author, pattern.comments


@pytest.mark.parametrize(
    "page", ["http://example.org/a.html?b=1", "file:///C:/a%20b.html", "a.html"]
)
def test_a_link_opens_wherever_a_pattern_does(command, page):
    link, drawing = link_to(lg.dumps(DRAWING), page), DRAWING
    Path("link.txt").write_text(f"{link}\r\n", "utf-8-sig")
    assert command("run", link, "-g", 0, "-o", "out.rle")[0] == 0
    for read in lg.parse(link), lg.parse(f" {link}."), *map(lg.load, (link, "link.txt", "out.rle")):
        assert details_of(read) == details_of(drawing)


def test_a_link_that_is_damaged_or_too_large_is_refused(monkeypatch):
    link = link_to(lg.dumps(GUN))
    for broken in [*(link[:-cut] for cut in range(1, 9)), link[:-20] + "A" * 20]:
        with pytest.raises(lg.FormatError, match="the link is damaged or cut short"):
            lg.parse(broken)
    monkeypatch.setattr("lifegame.formats.page.MAX_LINK_BYTES", 1000)
    with pytest.raises(lg.TooLargeError, match="the link unpacks to more than"):
        lg.parse(link_to("o" * 1000 + "!"))


def test_a_link_in_a_comment_is_only_a_comment():
    assert lg.parse(f"#C {link_to('3o!')}\nbo$2bo$3o!") == GLIDER


def test_another_address_is_shortened_inside_its_quotes():
    with pytest.raises(lg.FileError, match=r"^'https://example.org/a+\.\.\.' is a web address"):
        lg.parse(f"https://example.org/{'a' * 99}#rle=3o!")


@pytest.mark.parametrize(
    "pattern",
    [
        GUN.shift(-7, 10**12).replace(author="<b>\u00c9", comments=("", " a", "[[ ZOOM 4 ]]")),
        DRAWING,
        lg.parse("x = 3, y = 1, rule = /2/256\nAByO!"),
        lg.parse(WIDE_TABLE),
        GLIDER.shift(1, 0).replace(rule="B4/S345L"),
        GLIDER.shift(1, 2).replace(rule="BBM", generation=-3),
        lg.Pattern().replace(board="klein:9x8", name="Empty"),
    ],
)
def test_a_page_gives_back_its_pattern(tmp_path, pattern):
    page = lg.record(pattern, tmp_path / "a.html")
    assert details_of(lg.load(page.path)) == details_of(pattern)


def test_a_page_of_a_line_gives_the_generation_that_it_opens_at(tmp_path):
    cone = lg.pattern("rule 30 cone")
    page = lg.record(cone, tmp_path / "a.html", start=40)
    assert details_of(lg.load(page.path)) == details_of(cone.advance(40))


def test_a_damaged_page_and_other_html_are_refused(tmp_path):
    page = lg.record(GUN, tmp_path / "a.html").data.decode()
    start = page.index('id="settings">')
    odd = base64.b64encode(zlib.compress(b'{"start": 3}')).decode()
    for broken in page[: start + 99], re.sub('(?<=id="settings">)[^<]*', odd, page):
        with pytest.raises(lg.FormatError, match="the page is damaged or cut short"):
            lg.parse(broken)
    with pytest.raises(lg.FormatError, match="not a pattern but a web page"):
        lg.parse(page.replace('content="lifegame"', 'content="other"'))


def test_the_app_opens_a_page_and_a_link(tmp_path):
    for data in lg.record(DRAWING, tmp_path / "a.html").data, link_to(lg.dumps(DRAWING)).encode():
        driver = SessionDriver(GUN)
        driver.open_file(name="a", data=data)
        assert details_of(driver.cells)[:4] == details_of(DRAWING)[:4]
