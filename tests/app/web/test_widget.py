"""The widget, in a real JupyterLab."""

import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from session_driver import until

import lifegame as lg
from lifegame.app.hosting.host import Host
from lifegame.app.web import widget

CELLS = [
    'import lifegame as lg\nworld = lg.World(lg.pattern("glider"))\nlg.show(world)',
    'print("python sees", world.generation, world.population, world.rule)',
    "world.advance(10).paste(lg.pattern('block'), -8, -8)",
    "import time\nlooped = lg.World(lg.pattern('glider'))\nlg.show(looped)\n"
    "for _ in range(120):\n    looped.advance()\n    time.sleep(0.05)",
]


@pytest.fixture
def lab(tmp_path):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": kernel},
        "cells": [cell | {"source": source} for source in CELLS],
    }
    (tmp_path / "life.ipynb").write_text(json.dumps(notebook))
    folders = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(tmp_path / f".{name}") for name in folders}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL) as lab:
        try:
            found = until(
                lambda: [p for p in tmp_path.glob("*/jpserver-*.json") if p.stat().st_size]
            )
            server = json.loads(found[0].read_text())
            yield f"{server['url']}lab/tree/life.ipynb?token={server['token']}"
        finally:
            lab.terminate()


@pytest.mark.slow
def test_the_widget_shares_its_world_both_ways(browser, lab):
    def run_cell(index):
        page.locator(".jp-Cell .cm-content").nth(index).click()
        page.keyboard.press("Control+Enter")

    with browser.new_context(viewport={"width": 1280, "height": 1200}) as context:
        page = context.new_page()
        page.goto(lab)
        expect(page.get_by_text("| Idle")).to_be_visible()
        run_cell(0)
        app = page.locator(".app").first
        expect(app.locator("#population")).to_have_text("5")

        app.locator("#canvas").click(position={"x": 200, "y": 100})
        expect(app.locator("#population")).to_have_text("6")
        page.keyboard.press("b")  # JupyterLab would add a cell.
        page.keyboard.press("Control+z")
        page.keyboard.press("n")
        expect(app.locator("#generation")).to_have_text("1")
        run_cell(1)
        expect(page.get_by_text("python sees 1 5 B3/S23")).to_be_visible()

        run_cell(2)
        expect(app.locator("#generation")).to_have_text("11")
        expect(app.locator("#population")).to_have_text("9")

        app.get_by_role("button", name="Run", exact=True).click()
        expect(app.locator("#generation")).to_have_text(re.compile("[3-9][0-9]"))
        app.get_by_role("button", name="Stop").click()
        app.get_by_role("button", name="Rule Life").click()
        app.get_by_role("button", name="HighLife").first.click()
        expect(app.get_by_role("button", name="Rule HighLife")).to_be_visible()
        run_cell(1)
        generation = app.locator("#generation").inner_text()
        expect(page.get_by_text(f"python sees {generation} 9 B36/S23")).to_be_visible()
        expect(page.locator(".jp-Cell")).to_have_count(4)

        run_cell(0)  # It makes a new world; the old widget is let go.
        expect(app.locator("#generation")).to_have_text("0")
        app.locator("#canvas").click(position={"x": 200, "y": 100})
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-Cell").nth(1)).to_have_class(re.compile("jp-mod-active"))

        run_cell(3)  # The kernel takes no requests during this loop.
        looping = page.locator(".jp-Cell").nth(3)
        expect(looping.locator("#generation")).to_have_text(re.compile("^[89][0-9]$"))
        assert not looping.locator("#waiting").is_visible()
        expect(looping.locator("#generation")).to_have_text("120")

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        app.get_by_role("button", name="Step", exact=True).click()
        expect(app.locator("#waiting")).to_contain_text("run the cell again")


def test_a_programs_changes_are_sent_unasked_but_not_too_often(monkeypatch):
    now, sent, world = 0, [], lg.World(lg.pattern("glider"))
    monkeypatch.setattr(widget, "time", SimpleNamespace(monotonic=lambda: now))
    shown = widget.Widget(Host(world, is_shared=True))
    monkeypatch.setattr(shown, "send", lambda message, _: sent.append(message["scene"]))
    for now in [1, 1, 1, 2, 3, 3]:  # noqa: B007
        world.advance()
    shown.close()
    assert [scene["status"]["generation"] for scene in sent] == ["1", "4", "5"]
