"""Trajectories, chance and sweeps, each beside the NumPy that a researcher would write."""

import numpy as np

import lifegame as lg
from benchmarks.dense import numpy_steps, soup
from benchmarks.harness import Row, check_equal, race, timed


def trajectories(_):
    start = soup(64, 64)

    def loop(generations):
        frames = np.empty((generations + 1, *start.shape), np.uint8)
        frames[0] = start
        for now in range(generations):
            frames[now + 1] = numpy_steps(frames[now], 1)
        return frames

    for count in (100, 10_000):
        runs = [lambda n=count: lg.trajectory(start, n), lambda n=count: loop(n)]
        times = race(*(lambda run=run: timed(run) for run in runs), rounds=9)
        yield Row(f"A trajectory of {count:,} generations, 64²", "NumPy", *times, at_least=3)


def chance(_):
    rng = np.random.default_rng(1)

    def numpy_run(cells, generations, noise):
        for _ in range(generations):
            new = numpy_steps(cells, 1)
            if noise:
                new = new ^ (rng.random(cells.shape) < noise)
            cells = np.where(rng.random(cells.shape) < 0.5, new, cells)
        return cells

    for side, generations, noise in [(128, 6000, 0), (1024, 100, 0), (128, 6000, 0.01)]:
        start, settings, densities = soup(side, side), {"alpha": 0.5, "noise": noise, "seed": 1}, []
        corners = (
            lg.World(start[:20, :20], board="torus", engine=each, **settings)
            for each in ("dense", "reference")
        )
        check_equal(*(world.advance(9).snapshot() for world in corners))

        def runner(step, *arguments, seen=densities, **options):
            def run():
                seconds, cells = timed(lambda: step(*arguments, **options))
                seen.append(cells.mean())
                check_equal(np.ptp(seen) < 0.03, True)
                return seconds, None

            return run

        times = race(
            runner(lg.evolve, start, generations, threads=1, **settings),
            runner(numpy_run, start, generations, noise),
        )
        what = f"Alpha 0.5{f' and noise {noise}' if noise else ''}"
        yield Row(f"{what}, {side}² torus, one thread", "NumPy", *times, at_least=8)


def sweeps(_):
    start = soup(64, 64)
    rules = lg.sweep("all", start, 0, sample=512, seed=1).rules

    def looked_up(rule):
        birth, survival = ([str(n) in part for n in range(9)] for part in str(rule).split("/"))
        table, cells = np.array(birth + survival, np.uint8), start
        for _ in range(2000):
            rows = cells + np.roll(cells, 1, 0) + np.roll(cells, -1, 0)
            cells = table[rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1) + 8 * cells]
        return np.count_nonzero(cells)

    times = race(
        lambda: timed(lambda: lg.sweep(rules, start, 2000, workers=1).population.tolist()),
        lambda: timed(lambda: list(map(looked_up, rules))),
        rounds=2,
    )
    title = "A sweep of 512 random rules, 64², 2,000 generations, one core"
    yield Row(title, "NumPy's table look-up", *times, at_least=80)


WORKLOADS = [trajectories, chance, sweeps]
