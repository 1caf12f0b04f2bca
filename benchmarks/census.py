"""The census: beside Golly merely running the soups, in HighLife, on two workers, and at length."""

import json
import os

import numpy as np

import lifegame as lg
from benchmarks.harness import LIFEGAME, Row, bgolly, check_equal, peak_memory, timed
from lifegame.search.census.running import settings_of

SOUPS, FIELD_SIDE, SPACING, GENERATIONS = 40_000, 50, 1100, 2000


def run(soups, workers, folder, *options):
    """The whole command's time, its result, and the memory of its largest process."""
    os.environ["LIFEGAME_DATA_DIR"] = str(folder)
    command = [*LIFEGAME, "census", "--soups", soups, "--seed", 1, "--workers", workers, "--json"]
    seconds, (peak, output) = timed(lambda: peak_memory([*command, *options]))
    return seconds, json.loads(output), peak


def field(first):
    """So many soups on a grid, too far apart to meet."""
    soups = settings_of(None, 1, 16, "C1", 1).arrays(range(first, first + FIELD_SIDE**2))
    number, ys, xs = np.nonzero(soups)
    rows, columns = np.divmod(number, FIELD_SIDE)
    cells = zip((xs + SPACING * columns).tolist(), (ys + SPACING * rows).tolist(), strict=True)
    return lg.Pattern.from_cells(cells)


def census_against_golly(folder):
    theirs = 0
    for first in range(0, SOUPS, FIELD_SIDE**2):
        lg.save(start := field(first), folder / "field.rle")
        seconds, end = bgolly(folder / "field.rle", GENERATIONS, "QuickLife", folder)()
        check_equal(lg.World(start, engine="tiled").advance(GENERATIONS).snapshot(), end)
        theirs += seconds
    run(1, 1, folder)  # So that the cache of machine code is warm.
    ours = run(SOUPS, 1, folder)[0]
    name = f"Census of {SOUPS:,} soups, one core, {SOUPS / ours:,.0f} a second"
    yield Row(name, f"QuickLife to {GENERATIONS:,}", ours, theirs, at_least=4)
    run(1000, 1, folder, "--rule", "HighLife")  # Its first replicator also needs HashLife.
    high_life = run(SOUPS, 1, folder, "--rule", "HighLife")[0]
    name = f"Census of {SOUPS:,} HighLife soups, one core, {SOUPS / high_life:,.0f} a second"
    yield Row(name, "the same in Life", high_life, ours, at_most=2)


def census_scaling(folder):
    small, one, two = (run(n, w, folder) for n, w in [(SOUPS, 1), (10 * SOUPS, 1), (10 * SOUPS, 2)])
    check_equal(one[1], two[1])
    name = f"Census of {10 * SOUPS:,} soups"
    rate = f"{10 * SOUPS / two[0]:,.0f} a second"
    yield Row(f"{name}, two workers, {rate}", "one worker", two[0], one[0], at_least=1.8)
    yield Row(f"{name}: memory", f"{SOUPS:,}", one[2] / 1e6, small[2] / 1e6, at_most=1.2, unit="MB")


WORKLOADS = [census_against_golly, census_scaling]
