"""Rules other than Life-like ones. All but Bugs run on one thread."""

import random

import numpy as np

import lifegame as lg
from benchmarks.harness import Row, bgolly, check_equal, golly_pattern, race, stepping, timed
from lifegame.compiler.lowering import circuit_for
from lifegame.rules.families import hensel


def other_families(folder):
    table = golly_pattern("WireWorld.rule", "Rules")
    for title, rule, states, generations, algorithm, target in [
        ("Brian's Brain", lg.Rule("/2/3"), 2, 200, "Generations", 100),
        ("WireWorld's table", lg.Rule(table), 4, 100, "RuleLoader", 20),
    ]:
        cells = np.random.default_rng(1).integers(0, states, (512, 512))
        soup = lg.Pattern.from_numpy(cells).replace(rule=rule, board="torus")
        lg.save(soup, path := folder / "soup.rle")
        theirs = bgolly(path, generations, algorithm, folder, "-s", f"{table.parent}/", rule=rule)
        times = race(stepping(soup, generations, threads=1), theirs, rounds=3)
        yield Row(
            f"{title}, dense soup on a 512² torus, {generations} generations",
            algorithm,
            *times,
            target,
        )


def wide_neighbourhood(folder):
    start = lg.Pattern.random(512, 512, seed=1).replace(rule="Bugs", board="torus")
    lg.save(start, path := folder / "soup.rle")
    times = race(stepping(start, 2000), bgolly(path, 2000, "Larger than Life", folder), rounds=3)
    yield Row("Bugs, 512² torus, 2,000 generations", "Larger than Life", *times, at_least=4)


def beside_life(_):
    """Hensel's slowest is that of the five largest circuits among 200 random rules."""
    soup, rng = lg.Pattern.random(512, 512, seed=1), random.Random(1)

    def best(rule):
        corner = soup.crop(0, 0, 40, 40)
        ends = (
            lg.World(corner, rule, "torus", engine=e).advance(9) for e in ("dense", "reference")
        )
        check_equal(*(world.snapshot() for world in ends))
        return race(stepping(soup, 5000, rule=rule, board="torus", threads=1))[0]

    def conditions():
        shapes = [f"{n}{letter}" for n, each in enumerate(hensel.shapes()) for letter in each]
        return "".join(shape for shape in shapes if rng.random() < 0.5)

    life = best("Life")
    rules = [lg.Rule(f"B{conditions()}/S{conditions()}") for _ in range(200)]
    rules.sort(key=lambda rule: circuit_for(rule.transition).gates)
    function = lg.Rule.from_function(
        lambda state, cells: sum(cells) == 3 or state + sum(cells) == 3
    )
    for title, seconds, target in [
        ("Just Friends", best("Just Friends"), 6),
        ("The slowest Hensel rule found", max(map(best, rules[-5:])), 6),
        ("Life as a Python function", best(function), 2),
    ]:
        yield Row(f"{title}, 512² torus", "our B3/S23", seconds, life, at_most=target)


def graph(_):
    from scipy import sparse

    rng, nodes = np.random.default_rng(1), 10**6
    edges = rng.integers(0, nodes, (2, 4 * nodes), np.int32)
    matrix = sparse.coo_array((np.ones(4 * nodes, bool), edges), (nodes, nodes))
    matrix = sparse.csr_array(matrix + matrix.T).astype(np.uint8)
    states = rng.integers(0, 2, nodes, np.uint8)

    def ours():
        world = lg.GraphWorld(matrix, states, threads=1)
        return timed(world.advance)[0], world.to_numpy()

    def product_alone():
        seconds, counts = timed(lambda: matrix @ states)
        return seconds, ((counts == 3) | (counts == 2) & (states == 1)).view(np.uint8)

    title = "One step of a random graph, 10^6 nodes of 8 neighbours"
    yield Row(title, "SciPy's product alone", *race(ours, product_alone), at_least=1)


WORKLOADS = [other_families, wide_neighbourhood, beside_life, graph]
