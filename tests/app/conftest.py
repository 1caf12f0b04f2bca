import re
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect
from session_driver import pixel_of, until

from lifegame.app.hosting.host import Host
from lifegame.app.web.server import Server


class Tab:
    """A page of the app, with access to the session behind it."""

    def __init__(self, page, host):
        self.page, self.host = page, host

    @property
    def world(self):
        with self.host.session() as session:
            return session.world

    @property
    def viewport(self):
        with self.host.session() as session:
            return session.viewport

    def until(self, condition):
        return until(condition, pause=lambda seconds: self.page.wait_for_timeout(1000 * seconds))

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()

    def shows(self, **texts):
        for name, text in texts.items():
            expect(self.page.locator(f"#{name}")).to_have_text(text)

    def point(self, cell):
        """Where on the page the middle of a cell is."""
        box, density = self.page.locator("#canvas").bounding_box(), self.viewport.dot
        x, y = pixel_of(self.viewport, cell)
        return box["x"] + x / density, box["y"] + y / density

    def drag(self, first, *others):
        self.page.mouse.move(*self.point(first))
        self.page.mouse.down()
        for cell in others:
            self.page.mouse.move(*self.point(cell))
        self.page.mouse.up()

    def keys(self, *names):
        for name in names:
            self.page.keyboard.press(name)

    @contextmanager
    def holding(self, key):
        self.page.keyboard.down(key)
        yield
        self.page.keyboard.up(key)

    def holds(self, pattern):
        """Wait until the world has just these cells."""
        self.until(lambda: set(self.world.snapshot()) == set(pattern))

    def go_to(self, generation):
        self.keys("g")
        self.page.keyboard.type(f"{generation}\n")
        expect(self.page.locator("aside#go")).to_be_hidden()  # Until then, keys go to its field.
        self.until(lambda: self.world.generation == generation)

    def drop(self, **texts):
        """Drop a file for each keyword, in which _ stands for the dot before its ending."""
        script = """(files) => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }"""
        files = [[name.replace("_", "."), text] for name, text in texts.items()]
        transfer = self.page.evaluate_handle(script, files)
        self.page.dispatch_event("#canvas", "drop", {"dataTransfer": transfer})

    def saved(self, kind):
        """The file that a button of the open Save panel gives."""
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=re.compile(f"^{kind}")).click()
        return download.value.path()

    def colour_of(self, cell):
        return self.colour_at(pixel_of(self.viewport, cell))

    def colour_at(self, pixel):
        script = "([x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]"
        return self.page.evaluate(script, list(map(int, pixel)))[:3]


@pytest.fixture
def open_app(browser):
    """A test fails if its page throws, or asks anyone but the app for anything."""
    faults = []

    def opened(world=None, **settings):
        host = stack.enter_context(Host(world))
        server = stack.enter_context(Server(host))
        usual = {
            "viewport": {"width": 1200, "height": 800},
            "permissions": ["clipboard-read", "clipboard-write"],
        }
        context = browser.new_context(**usual | settings)
        stack.callback(context.close)
        own = server.address, "data:", "blob:"
        context.on("request", lambda each: each.url.startswith(own) or faults.append(each.url))
        tab = Tab(context.new_page(), host)
        tab.page.on("pageerror", lambda error: faults.append(error))
        tab.page.goto(server.address)
        expect(tab.page.locator("#population")).not_to_be_empty()
        return tab

    with ExitStack() as stack:
        yield opened
    assert faults == []
