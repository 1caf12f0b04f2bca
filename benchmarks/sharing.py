"""The web page for sharing, beside the native engine."""

import time

import lifegame as lg
from benchmarks.harness import Row, check_equal, chromium, race, stepping

SECONDS, STOPS, NATIVE_GENERATIONS = 3, 10, 4000
WATCH_STOP = """() => new Promise((resolve) => {
    const run = document.querySelector("#run");
    run.addEventListener("pointerup", ({ timeStamp }) => {
        new MutationObserver(() => resolve(performance.now() - timeStamp))
            .observe(run, { attributeFilter: ["class"] });
    }, { once: true });
})"""


def web_page(folder):
    with chromium() as browser:
        page = browser.new_page()
        for rule in ("B3/S23", "B34/S34"):
            start = lg.Pattern.random(1024, 1024, seed=1).replace(rule=rule, board="torus")
            page.goto(lg.record(start, folder / "soup.html").path.as_uri())
            seconds, shown = at_top_speed(page)
            check_equal(start.advance(shown.generation), shown)
            (native,) = race(stepping(start, NATIVE_GENERATIONS, engine="dense", threads=1))
            times = seconds / shown.generation, native / NATIVE_GENERATIONS
            yield Row(
                f"A generation of {rule}, 1024² torus", "one native thread", *times, at_most=2
            )
        waits = [stopping(page) for _ in range(STOPS)]
    yield Row(f"Stop, the slowest of {STOPS}", "100 ms", max(waits), 0.1, at_most=1)
    size = len(lg.record(lg.pattern("gosper glider gun"), folder / "gun.html").data) / 1000
    yield Row("The page of a glider gun", "100 kB", size, 100, at_most=1, unit="kB")


def at_top_speed(page):
    """The seconds that the page has run for, and the cells that it then shows."""
    page.locator("#speed").press("End")
    page.locator("#canvas").press("Space")
    began = time.perf_counter()
    time.sleep(SECONDS)
    page.keyboard.press("Space")
    seconds = time.perf_counter() - began
    page.evaluate("document.querySelector('#copy').click()")
    return seconds, lg.parse(page.locator("#text").input_value())


def stopping(page):
    """The seconds from a click on Stop until the page shows that it has stopped."""
    page.click("#run")
    time.sleep(0.3)
    page.evaluate(f"void (window.stopped = ({WATCH_STOP})())")
    page.mouse.down()
    page.mouse.up()
    return page.evaluate("window.stopped") / 1000


WORKLOADS = [web_page]
