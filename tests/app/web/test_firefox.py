"""The main job in Firefox, through WebDriver BiDi. Playwright would need a build of its own."""

import json
import os
import shutil
import subprocess

import pytest
from session_driver import pixel_of, until
from support import GLIDER, reference
from websockets.sync.client import connect

from lifegame.app.hosting.host import Host
from lifegame.app.web.server import Server


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def open(self, address):
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def value_of(self, expression):
        source, target = f"JSON.stringify({expression} ?? null)", {"context": self._tab}
        answer = self._ask("script.evaluate", expression=source, target=target, awaitPromise=True)
        return json.loads(answer["result"]["value"])

    def shows(self, selector, text):
        until(lambda: self.value_of(f"document.querySelector('{selector}')?.textContent") == text)

    def click(self, selector, x=10, y=10):
        """Click so many pixels from an element's corner."""
        box = self.value_of(f"document.querySelector('{selector}').getBoundingClientRect()")
        move = {"type": "pointerMove", "x": round(box["x"] + x), "y": round(box["y"] + y)}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._ask("input.performActions", context=self._tab, actions=[mouse])

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]


@pytest.fixture
def firefox(needs, tmp_path):
    names = [os.environ.get("FIREFOX", "firefox"), "firefox-esr"]
    needs(program := next(filter(None, map(shutil.which, names)), None), "Firefox is not installed")
    command = [program, "--headless", "--no-remote", "--profile", tmp_path]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--remote-debugging-port=0"], **quiet) as process:
        try:
            file = tmp_path / "WebDriverBiDiServer.json"
            until(lambda: file.exists() and file.stat().st_size)
            server = json.loads(file.read_text())
            with connect(f"ws://127.0.0.1:{server['ws_port']}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_beginner_clears_draws_a_glider_and_runs_it(firefox):
    def session():
        with host.session() as locked:
            return locked

    with Host() as host, Server(host) as server:
        firefox.open(server.address)
        firefox.shows("#run span", "Stop")
        until(lambda: session().world.generation > 1)
        firefox.click("[data-do=clear]")
        firefox.shows("#population", "0")
        glider = GLIDER.shift(20, 10)
        for cell in glider:
            firefox.click("#canvas", *pixel_of(session().viewport, cell))
        firefox.shows("#population", "5")
        x, y = pixel_of(session().viewport, (21, 10))
        colour = f"[...canvas.getContext('2d').getImageData({x}, {y}, 1, 1).data]"
        assert firefox.value_of(colour) == [0x14, 0x30, 0x4F, 255]
        firefox.click("#run")
        until(lambda: session().world.generation > 8)
        firefox.click("#run")
        firefox.shows("#run span", "Run")
        assert session().world.snapshot() == reference(glider, session().world.generation)
        firefox.click("[data-do=reset]")
        firefox.shows("#generation", "0")
        assert session().world.snapshot() == glider
