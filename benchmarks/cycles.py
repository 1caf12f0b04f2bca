"""Skipping the cycles of finite boards, beside plain stepping."""

from unittest import mock

import numpy as np

import lifegame as lg
from benchmarks.dense import soup
from benchmarks.harness import Row, check_equal, race, stepping, timed
from lifegame.engines.dense import cycles

FAR = 10**12


def without_search(runner):
    """The same runner, with no watch for a cycle ever due."""

    def run():
        with mock.patch.object(cycles, "_CALLS_BEFORE_FIRST_WATCH", FAR):
            return runner()

    return run


def far_ahead(_):
    """Each board starts in its cycle, whose period plain stepping confirms."""
    glider, ring = lg.pattern("glider"), soup(1, 65)
    for title, world, period in [
        ("A glider on `torus:31x29`", lg.World(glider, board="torus:31x29"), 3596),
        ("Rule 60 on `ring:65`", lg.World(ring, "rule 60", "ring:65").advance(), 4095),
        ("A glider on `torus:251x241`", lg.World(glider, board="torus:251x241"), 241_964),
        ("Rule 30 on `ring:35`", lg.World([1], "rule 30", "ring:35").advance(10**7), 18_480_630),
    ]:
        start = world.snapshot()
        seconds, result = stepping(start, FAR)()
        lap, again = without_search(stepping(start, period))()
        _, expected = without_search(stepping(start, FAR % period))()
        check_equal(again.to_numpy(world.board.area), world.to_numpy())
        check_equal(result.to_numpy(world.board.area), expected.to_numpy(world.board.area))
        peer = f"stepping its period, {period:,}"
        yield Row(f"{title} to 10^12", peer, seconds, lap, at_most=8, plus=0.03)

    batch = soup(100, 65)

    def one_by_one():
        return np.vstack(
            [lg.World(row, "rule 60", "ring").advance(FAR).to_numpy() for row in batch]
        )

    times = race(lambda: timed(lambda: lg.evolve(batch, FAR, "rule 60")), lambda: timed(one_by_one))
    yield Row("`evolve` on 100 rings of 65, rule 60, to 10^12", "a World for each", *times, 1)


def cost_of_searching(_):
    """Boards that do not repeat in the time."""
    for title, start, generations, settings in [
        ("Rule 30 on `ring:65`", soup(1, 65), 3 * 10**7, {"rule": "rule 30"}),
        ("A B34/S34 soup on `torus:31x29`", soup(29, 31), 5 * 10**6, {"rule": "B34/S34"}),
        ("A glider on `torus:4096`", np.pad(lg.pattern("glider").to_numpy(), (0, 4093)), 1500, {}),
    ]:
        ours = stepping(start, generations, board="torus", threads=1, **settings)
        times = race(ours, without_search(ours), rounds=3)
        yield Row(f"{title}, {generations:,} generations", "no search", *times, at_most=1.05)


WORKLOADS = [far_ahead, cost_of_searching]
