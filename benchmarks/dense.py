"""The dense engine, on 50% soups."""

import compileall
import json
import random
import subprocess
import sys

import numpy as np

import lifegame as lg
from benchmarks.harness import (
    LIFEGAME,
    Row,
    bgolly,
    check_equal,
    in_new_process,
    peak_memory,
    race,
    stepping,
    timed,
)
from lifegame.compiler.lowering import circuit_for


def numpy_steps(cells, generations, rule=None):
    """Roll and add in uint8, in its fastest form: four rolls, not eight."""
    for _ in range(generations):
        rows = cells + np.roll(cells, 1, -2) + np.roll(cells, -1, -2)
        total = rows + np.roll(rows, 1, -1) + np.roll(rows, -1, -1)
        if rule:
            born = np.isin(total, list(rule.birth)) & (cells == 0)
            alive = born | np.isin(total - 1, list(rule.survival)) & (cells == 1)
        else:
            alive = (total == 3) | (total == 4) & cells.view(np.bool_)
        cells = alive.view(np.uint8)
    return cells


def soup(*shape):
    return np.random.default_rng(1).integers(0, 2, shape, np.uint8)


def torus(_):
    cells, generations = soup(4096, 4096), 200

    def with_numpy():
        seconds, result = timed(lambda: numpy_steps(cells, generations))
        return seconds, lg.Pattern.from_numpy(result)

    ours = [stepping(cells, generations, board="torus", threads=threads) for threads in (1, 2)]
    one, two, theirs = race(*ours, with_numpy)
    yield Row("4096² torus, 200 generations, 1 thread", "NumPy", one, theirs, at_least=50)
    yield Row("4096² torus, 200 generations, 2 threads", "NumPy", two, theirs, at_least=90)


def dense_plane(folder):
    start = lg.Pattern.from_numpy(soup(2048, 2048))
    lg.save(start, folder / "soup.rle")

    one, two, theirs = race(
        *[stepping(start, 1000, engine="dense", threads=threads) for threads in (1, 2)],
        bgolly(folder / "soup.rle", 1000, "QuickLife", folder),
    )
    workload = "2048² soup on the plane, 1,000 generations"
    yield Row(f"{workload}, 1 thread", "QuickLife", one, theirs)
    yield Row(f"{workload}, 2 threads", "QuickLife", two, theirs, at_least=6)


def other_rules(folder):
    """The slowest of the ten largest circuits among 2,000 random rules."""
    rng, cells = random.Random(1), soup(4096, 4096)

    def digits():
        return "".join(str(count) for count in range(9) if rng.random() < 0.5)

    def best(rule):
        return race(stepping(cells, 200, rule=rule, board="torus", threads=1), rounds=3)[0]

    rules = [lg.Rule(f"B{digits()}/S{digits()}") for _ in range(2000)]
    rules.sort(key=lambda rule: circuit_for(rule.transition).gates)
    seconds, slowest = max((best(rule), str(rule)) for rule in rules[-10:])
    check_equal(lg.evolve(cells, 5, slowest), numpy_steps(cells, 5, lg.Rule(slowest).transition))
    yield Row(f"Slowest rule found, {slowest}", "our B3/S23", seconds, best("Life"), at_most=1.6)

    script = (
        "import time; t0 = time.perf_counter(); import numpy; t1 = time.perf_counter()\n"
        "import lifegame as lg; lg.evolve([[1]]); t2 = time.perf_counter()\n"
        f"lg.evolve([[1]], rule={slowest!r}); print([time.perf_counter() - t2, t1 - t0])"
    )
    caches = [f"import os; os.environ['LIFEGAME_CACHE_DIR'] = r'{folder}/{n}'\n" for n in range(5)]
    ours, theirs = np.min([in_new_process(cache + script) for cache in caches], axis=0)
    yield Row("Compiling that rule", "importing NumPy", ours, theirs, at_most=1)


def small_work(_):
    cells = soup(256, 256)

    def step_and_read():
        world = lg.World(cells, board="torus")
        return timed(lambda: [world.advance(1).to_numpy() for _ in range(1000)][-1])

    ours, theirs = race(step_and_read, lambda: timed(lambda: numpy_steps(cells, 1000)))
    yield Row("256² `advance(1)` and `to_numpy()`", "NumPy", ours / 1000, theirs / 1000, 2)

    batch = soup(10_000, 32, 32)
    ours, theirs = race(
        lambda: timed(lambda: lg.evolve(batch, 100, threads=1)),
        lambda: timed(lambda: numpy_steps(batch, 100)),
    )
    yield Row("`evolve` on 10,000 32² boards, 100 generations, 1 thread", "NumPy", ours, theirs, 20)


def batches(_):
    """`evolve` beside one World in which the boards are stacked, which is another job as large."""
    table = np.random.default_rng(1).integers(0, 2, (2,) * 7)
    radius_3 = lg.Rule.from_function(
        lambda state, cells: table[state, *cells], 2, [(dx, 0) for dx in (-3, -2, -1, 1, 2, 3)]
    )
    for title, rule, shape, generations in [
        ("500 lines of 149, a function of radius 3", radius_3, (500, 149), 300),
        ("500 lines of 149, rule 30", "rule 30", (500, 149), 3000),
        ("500 32² boards, Bugs", "Bugs", (500, 32, 32), 100),
        ("5 64² boards, Life", "Life", (5, 64, 64), 1000),
        ("10,000 8² boards, Life", "Life", (10_000, 8, 8), 1),
    ]:
        times = _batch_and_world(soup(*shape), generations, rule)
        yield Row(f"`evolve` on {title}, to {generations:,}", "one World", *times, at_most=1)


def _batch_and_world(batch, generations, rule):
    def in_world(cells):
        return lg.World(cells, rule, "torus").advance(generations).to_numpy()

    result = lg.evolve(batch, generations, rule)
    for index in (0, -1):
        check_equal(result[index], in_world(batch[index]).reshape(batch.shape[1:]))
    stacked = batch.reshape(-1, batch.shape[-1])
    return race(
        lambda: (timed(lambda: lg.evolve(batch, generations, rule))[0], None),
        lambda: (timed(lambda: in_world(stacked))[0], None),
    )


def footprint(folder):
    arguments = ["run", "--random", 0.5, "--board", "torus:32768", "-g", 64, "--json"]
    peak, output = peak_memory([*LIFEGAME, *arguments])
    check_equal(json.loads(output)["generation"], 64)
    bits = peak * 8 / 32768**2
    yield Row("32768² torus, the whole process's peak", "its cells", bits, 1, at_most=4, unit="bit")

    def command(*words):
        return lambda: timed(lambda: subprocess.run(words, capture_output=True).returncode)

    compileall.compile_dir(lg.__path__[0], quiet=2)  # As pip does, and has done for NumPy.
    (folder / "glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!")
    ours, theirs = race(
        command(*LIFEGAME, "run", folder / "glider.rle", "-g", "100"),
        command(sys.executable, "-c", "import numpy"),
        rounds=15,
    )
    yield Row("`lifegame run` on a glider", "importing NumPy", ours, theirs, at_most=2.2)


WORKLOADS = [torus, dense_plane, other_rules, small_work, batches, footprint]
