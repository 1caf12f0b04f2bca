"""The app in headless Chromium.

Each figure is compared with lifegame itself: on a small world, with no screen, or at rest.
"""

import os
import re
import statistics
import subprocess
import time
from contextlib import contextmanager

import lifegame as lg
from benchmarks.harness import LIFEGAME, Row, check_equal, chromium, golly_pattern, timed

SECONDS = 5
# From a key to the end of the frame that shows the host's answer to it.
STOPWATCH = """
WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      if (typeof data === "string") return;
      const start = new TextDecoder().decode(new Uint8Array(data, 4, 13));
      const done = window.onAnswer;
      if (start !== '{"results":[]') requestAnimationFrame(() => setTimeout(() => done?.()));
    });
  }
};
window.delayOf = (key) => new Promise((resolve) => {
  const began = performance.now();
  window.onAnswer = () => resolve((performance.now() - began) / 1000);
  canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
});
"""
COUNT_FRAMES = """(seconds) => new Promise((resolve) => {
  let frames = 0;
  new MutationObserver(() => frames++).observe(generation, { childList: true });
  setTimeout(() => resolve(frames / seconds), 1000 * seconds);
})"""


@contextmanager
def opened(folder, *arguments, **environment):
    """A page of `lifegame open`, 1280 by 800."""
    command = [*LIFEGAME, "open", "--no-browser", *map(str, arguments)]
    environment = os.environ | {"LIFEGAME_DATA_DIR": str(folder)} | environment
    with (
        chromium() as browser,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as app,
    ):
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.add_init_script(STOPWATCH)
            page.goto(re.search(r"http\S+", app.stdout.readline())[0])
            page.locator("#population:not(:empty)").wait_for()
            yield page
        finally:
            app.kill()


def generation_of(page):
    return int(page.locator("#exact-generation").text_content().replace(",", ""))


def check_shown(page, world):
    """Stop the app, and compare what it shows with the world at the same generation."""
    page.evaluate("delayOf(' ')")
    world.advance(generation_of(page) - world.generation)
    check_equal(page.locator("#exact-population").text_content(), f"{world.population:,}")


def frame_rate(folder, side, board):
    world = lg.World(lg.Pattern.random(side, side, 0.35, 1), board=board)
    lg.save(world.snapshot(), folder / "soup.rle")
    with opened(folder, folder / "soup.rle") as page:
        for key in "]] ":
            page.keyboard.press(key)
        time.sleep(2)
        rate = page.evaluate(COUNT_FRAMES, SECONDS)
        check_shown(page, world)
    return rate


def app_frame_rate(folder):
    small = frame_rate(folder, 50, "torus")
    for board in ("torus", "plane"):
        large = frame_rate(folder, 4096, board)
        name = f"App: a frame of a running 4096² soup, {board}"
        yield Row(name, "50x50", 1 / large, 1 / small, at_most=1.25)


def app_top_speed(folder):
    square = lg.Pattern.random(4096, 4096, 0.35, 1).replace(rule="34 Life", board="torus")
    novelty = lg.load(golly_pattern("HashLife/unlimited-novelty.mc"))
    for name, start in [("34 Life on a 4096² torus", square), ("unlimited-novelty", novelty)]:
        lg.save(start, folder / "start.mc")
        lg.World(start).advance(2**16 if start is novelty else 1)  # It loads the engines.
        with opened(folder, folder / "start.mc") as page:
            page.get_by_label("Speed").fill(page.get_by_label("Speed").get_attribute("max"))
            seconds = timed(lambda: (page.keyboard.press("Space"), time.sleep(4 * SECONDS)))[0]
            page.evaluate("delayOf(' ')")
            generation, population = (
                generation_of(page),
                page.locator("#exact-population").text_content(),
            )
        alone, world = timed(lambda: lg.World(start).advance(generation))  # noqa: B023
        check_equal(population, f"{world.population:,}")
        yield Row(f"App: {name} at top speed", "no screen", seconds, alone, at_most=2)


def delays(page, target, turns=10):
    """The median delay of Stop, pan and zoom; with a target, on the way to that generation."""
    page.keyboard.press("h")  # With the Pan tool, the arrow keys pan.
    found = {"Stop": [], "pan": [], "zoom": []}
    for turn in range(turns):
        if target:
            page.keyboard.press("g")
            page.get_by_label("Generation", exact=True).fill(target)
            page.keyboard.press("Enter")
            page.locator("#run.running").wait_for()
        else:
            page.keyboard.press("Escape")
        keys = {"pan": ["ArrowLeft", "ArrowRight"][turn % 2], "zoom": "-+"[turn % 2]}
        for name, key in (keys | {"Stop": " " if target else "Escape"}).items():
            time.sleep(0.05 + turn / 600)  # At every phase of the screen's refresh.
            found[name].append(page.evaluate("key => delayOf(key)", key))
    return {name: statistics.median(each) for name, each in found.items()}


def app_answers(folder):
    heavy = golly_pattern("HashLife/catacryst.mc"), "--engine", "hashlife"
    cold = {"LIFEGAME_CACHE_DIR": str(folder / "cache")}
    for name, arguments, environment in [
        ("a heavy HashLife jump", heavy, {}),
        ("a first compile", ["gosper glider gun"], cold),
    ]:
        with opened(folder, *arguments, **environment) as page:
            busy = delays(page, "1e14", turns=3 if environment else 10)  # A compile is soon over.
            if environment and generation_of(page) > 10**9:
                raise SystemExit("the compile ended before the measurements did")
            time.sleep(3 * SECONDS if environment else 1)
            idle = delays(page, None)
        for command, seconds in busy.items():
            yield Row(f"App: {command} during {name}", "at rest", seconds, idle[command], at_most=3)


WORKLOADS = [app_frame_rate, app_top_speed, app_answers]
