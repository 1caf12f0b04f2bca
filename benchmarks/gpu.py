"""The GPU engine, on real hardware only."""

import sys

import lifegame as lg
from benchmarks.harness import Row, check_equal, timed
from lifegame.compiler.plan import plan_for
from lifegame.engines.gpu.device import device
from lifegame.engines.gpu.tuning import tune

SIDE, GENERATIONS, LAPS = 65_536, 1024, 6
TARGETS = {"Life": 12e12, "Brian's Brain": 4e12}
"""Cell updates a second, on an H100."""


def gpu(_):
    if reason := why_not_measured():
        print(f"skipped gpu: {reason}", file=sys.stderr)
        return
    soup, updates = lg.Pattern.random(SIDE, SIDE, seed=1), SIDE**2 * GENERATIONS
    for rule, target in TARGETS.items():
        on_gpu, on_cpu = (lg.World(soup, rule, "torus", engine=name) for name in ("gpu", "dense"))
        tune(device(), plan_for(on_gpu.dynamics).circuits)
        ours, dense = best_lap(on_gpu), best_lap(on_cpu)
        check_equal(on_gpu.snapshot(), on_cpu.snapshot())
        title = f"{rule}, {SIDE}² torus, {GENERATIONS:,} generations, on {device().name}"
        yield Row(title, f"{target / 1e12:g}e12 updates a second", ours, updates / target, 1)
        yield Row(title, "our dense engine", ours, dense)


def why_not_measured():
    try:
        return None if device().is_hardware else f"{device().name} is a software adapter"
    except lg.LifeError as error:
        return str(error)


def best_lap(world):
    return min(timed(lambda: world.advance(GENERATIONS))[0] for _ in range(LAPS))


WORKLOADS = [gpu]
