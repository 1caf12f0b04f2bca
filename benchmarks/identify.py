"""`identify`, beside merely running the same pattern."""

import lifegame as lg
from benchmarks.harness import Row, check_equal, golly_pattern, timed

CALLS = 50


def side_by_side(first, second, rounds):
    """The best time and the result of each of two jobs, which take turns."""
    laps = [(timed(first), timed(second)) for _ in range(rounds)]
    return [min(column, key=lambda lap: lap[0]) for column in zip(*laps, strict=True)]


def identify_small_patterns(_):
    r_pentomino, glider = lg.pattern("R-pentomino"), lg.pattern("glider")
    lg.World(glider, engine="tiled")  # A script of thousands of calls has this engine loaded.
    peer = "`World(r).advance(1103)`"

    def run():
        return lg.World(r_pentomino).advance(1103)

    (ours, found), (theirs, world) = side_by_side(lambda: lg.identify(r_pentomino), run, CALLS)
    check_equal(found.ash.at(found.lifespan), world.snapshot())
    check_equal(found.lifespan, world.generation)
    yield Row("`identify` of the R-pentomino", peer, ours, theirs, at_most=15)

    (ours, found), (theirs, _) = side_by_side(lambda: lg.identify(glider), run, CALLS)
    later = lg.World(glider).advance(found.period)
    check_equal(later.bounds, glider.bounds.shift(*found.displacement))
    check_equal(later.snapshot(), glider)
    yield Row("`identify` of a glider", peer, ours, theirs, at_most=2)


def long_period(name, start, period, at_most, rounds):
    (ours, found), (theirs, world) = side_by_side(
        lambda: lg.identify(start), lambda: lg.World(start).advance(period), rounds
    )
    check_equal(found.period, period)
    check_equal(world.bounds, start.bounds.shift(*found.displacement))
    check_equal(world.snapshot(), start)
    return Row(f"`identify` of {name}", f"running it to {period:,}", ours, theirs, at_most=at_most)


def identify_on_a_torus(_):
    start = lg.pattern("glider").replace(board="torus:131x127")
    yield long_period("a glider on `torus:131x127`", start, 4 * 131 * 127, at_most=10, rounds=5)


def identify_the_demonoid(_):
    start = lg.load(golly_pattern("HashLife/demonoid-c512-hashlife-friendly.mc.gz"))
    yield long_period("demonoid-c512", start, 2**21, at_most=4, rounds=1)


WORKLOADS = [identify_small_patterns, identify_on_a_torus, identify_the_demonoid]
