"""Fixtures for Chromium and Firefox. Playwright would need a Firefox of its own, so that is driven
through WebDriver BiDi."""

import json
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright
from session_driver import PATIENCE, until
from websockets.sync.client import connect

QUIET = "--disable-gpu --disable-background-networking --disable-component-update --disable-sync"
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser(needs):
    """For one module only, since Playwright's event loop would get in the way of other tests."""
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    needs(chromium, "Chromium is not installed")
    with sync_playwright() as playwright:
        yield (launched := playwright.chromium.launch(executable_path=chromium, args=QUIET.split()))
        launched.close()


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def open(self, address):
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def value_of(self, expression):
        source, target = (
            f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            {"context": self._tab},
        )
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
