"""Rules with marks, hexagons, triangles or blocks, on one thread and mostly beside Life."""

import random

import numpy as np

import lifegame as lg
from benchmarks.harness import (
    Row,
    bgolly,
    check_equal,
    golly_pattern,
    mean_of,
    prepared,
    race,
    stepping,
)
from lifegame.compiler.plan import plan_for

HASHLIFE_JOBS = [
    ("Life/Methuselahs/acorn.lif", 2**20),
    ("Life/Methuselahs/lidka-predecessor.rle", 2**15),
    ("Life/Guns/Cordership-gun-p784.rle", 2**20),
    ("Life/Breeders/breeder.lif", 2**20),
    (256, 2**15),
]
LAYERS = [("LifeHistory", 3), ("LifeSuper", 8)]


def _seconds_alone(runner):
    """A runner whose cells are left out of `race`, since those of another rule differ."""
    return lambda: (runner()[0], None)


def dense_beside_life(_):
    """The slowest of a family is the one with the largest circuit among 100 random rules."""
    soup, rng = lg.Pattern.random(512, 512, seed=1), random.Random(1)
    every_state = lg.Pattern.from_numpy(np.random.default_rng(1).integers(0, 26, (512, 512)))

    def some(conditions):
        return "".join(each for each in conditions if rng.random() < 0.5)

    def slowest(make):
        def gates(rule):
            return plan_for(soup.replace(rule=rule, board="torus").dynamics).effort

        return max((make() for _ in range(100)), key=gates)

    shapes = ["1", "5", "6", *(count + letter for count in "234" for letter in "omp")]
    counts = "123456789XYZ"
    for title, start, rule, target in [
        *[(rule, soup, rule, target) for rule, target in LAYERS],
        ("LifeSuper, from a soup of all 26 states", every_state, "LifeSuper", 8),
        ("Hexrule b2o", soup, "Hexrule b2o", 2.5),
        (
            "The slowest isotropic hexagonal rule",
            soup,
            slowest(lambda: f"B{some(shapes)}/S{some(shapes)}H"),
            2.5,
        ),
        ("Critters", soup, "Critters", 3),
        (
            "The slowest Margolus rule",
            soup,
            slowest(lambda: f"M0,{','.join(map(str, rng.sample(range(1, 16), 15)))}"),
            3,
        ),
        ("Triangular Life", soup, "Triangular Life", 3),
        (
            "The slowest triangular rule",
            soup,
            slowest(lambda: f"B{some(counts)}/S{some(counts)}L"),
            3,
        ),
    ]:
        corner = start.crop(0, 0, 40, 40)
        ends = (
            lg.World(corner, rule, "torus", engine=e).advance(9) for e in ("dense", "reference")
        )
        check_equal(*(world.snapshot() for world in ends))
        runs = (
            stepping(cells, 2000, rule=each, board="torus", threads=1)
            for cells, each in [(start, rule), (soup, "Life")]
        )
        yield Row(
            f"{title}, 512² torus", "our B3/S23", *race(*map(_seconds_alone, runs)), at_most=target
        )


def hashlife_beside_life(folder):
    def live_cells(start, generations, rule):
        run = stepping(start, generations, rule=rule, engine="hashlife", threads=1)

        def runner():
            seconds, end = run()
            return seconds, end.replace(rule="Life")

        return runner

    for rule, target in LAYERS:
        rows = []
        for title, path, generations in prepared(HASHLIFE_JOBS, folder):
            times = race(*(live_cells(lg.load(path), generations, each) for each in (rule, "Life")))
            rows.append(Row(f"{rule} on HashLife, {title}", "our B3/S23", *times, at_most=target))
            yield rows[-1]
        mean = mean_of(rows, f"{rule} on HashLife, geometric mean", None)
        mean.at_most = target
        yield mean


def billiard_balls(folder):
    """Golly's emulation has a dead and a live state for blocks' corners, and two for the rest."""
    rules, path = golly_pattern("", "Rules"), golly_pattern("Margolus/BBM.rle")
    emulated = lg.load(path, rules_dir=rules)

    def balls(pattern):
        states = pattern.to_numpy()
        y, x = np.argwhere(states % 2)[0]
        return lg.Pattern.from_numpy(states > 2, -x, -y).replace(rule="BBM")

    for power in (10, 14, 19):
        golly = bgolly(path, 2**power, "RuleLoader", folder, "-s", f"{rules}/", rule=emulated.rule)

        def theirs(golly=golly):
            seconds, end = golly()
            return seconds, balls(end)

        for engine in ("auto", "tiled"):
            times = race(stepping(balls(emulated), 2**power, engine=engine), theirs)
            title = f"Golly's BBM pattern to 2^{power}, {engine}"
            yield Row(title, "RuleLoader", *times, at_least=5)


WORKLOADS = [dense_beside_life, hashlife_beside_life, billiard_balls]
