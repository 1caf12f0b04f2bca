"""Periods that are too long for Python to step through, and searches that are interrupted."""

from itertools import count

import pytest
from support import GLIDER, GUN

import lifegame as lg
from lifegame.analysis import identifying, leaps

BLOCK = lg.pattern("block")


def test_leaps_land_on_every_divisor_of_a_landing():
    landings = [leaps.landing_after(0)]
    while landings[-1] < 5000:
        landings.append(leaps.landing_after(landings[-1]))
    assert landings == [n for n in range(1, landings[-1] + 1) if n // (n & -n) < 32]
    for landing in landings:
        assert {n for n in range(1, landing) if landing % n == 0} <= set(landings)


@pytest.mark.parametrize(
    ("names", "period"),
    [
        (["pentadecathlon", "figure eight"], 120),
        (["twin bees shuttle", "mold"], 92),
        (["twin bees shuttle", "pulsar"], None),  # 138 is 69 x 2.
        (["glider", "block"], None),
    ],
)
def test_leaps_find_the_least_period_or_none(names, period):
    start = lg.pattern(names[0]) | lg.pattern(names[1]).shift(0, 100)
    repeat = leaps.LeapSearch(lg.World(start)).go_on(10**6, 1, start.population, lambda: None)
    assert (repeat and repeat.period) == period
    if period:
        returns = [each == start for each in lg.World(start).generations(period)]
        assert returns == [False] * (period - 1) + [True]


def test_identify_leaps_past_its_generations(monkeypatch):
    start = lg.pattern("pentadecathlon") | lg.pattern("figure eight").shift(0, 100)
    monkeypatch.setattr(identifying.Identifier, "_review", lambda *_: None)
    monkeypatch.setattr(identifying, "_SHORTEST_LAST_LOOK", 1)
    assert lg.identify(start, generations=20).kind == "undecided"
    monkeypatch.setattr(identifying, "_LAST_LEAP_SECONDS", 10**9)
    found = lg.identify(start, generations=20)
    assert (found.kind, found.period, found.generations) == ("oscillator", 120, 120)
    assert {name for _, _, name in found.listed_objects()} == {"pentadecathlon", "figure eight"}


@pytest.mark.slow
def test_the_demonoid(golly):
    start = lg.load(golly / "Patterns/HashLife/demonoid-c512-hashlife-friendly.mc.gz")
    found = lg.identify(start, seconds=None)
    assert (found.kind, found.period, found.speed) == ("spaceship", 2**21, "c/512 diagonal")
    world = lg.World(start, engine="hashlife")
    half = world.advance(2**20).snapshot()
    assert half != start.shift(*(step // 2 for step in found.displacement))
    assert world.advance(2**20).snapshot() == start.shift(*found.displacement)


def test_a_glider_goes_round_a_large_torus():
    found = lg.identify(GLIDER, board="torus:131x127")
    # It moves one cell each way in four generations, and the sides have no common factor.
    assert (found.period, found.lifespan, found.objects) == (4 * 131 * 127, 0, {"xq4_153": 1})


def test_a_long_cycle_after_a_transient():
    side, cells, seen = 17, 0b1011, {}
    start = [[cells >> x & 1 for x in range(side)]]
    for generation in count():
        if seen.setdefault(cells, generation) != generation:
            break
        left, right = cells << 1 | cells >> side - 1, cells >> 1 | cells << side - 1
        cells = (left ^ (cells | right)) % (1 << side)
    found = lg.identify(start, "rule 30", f"ring:{side}")
    assert (found.lifespan, found.period) == (seen[cells], generation - seen[cells])
    assert min(found.lifespan, found.period // 1000) > 0


def interrupt_at(monkeypatch, method):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(method, interrupted)


def test_an_interrupt_says_how_far_the_search_came(monkeypatch):
    interrupt_at(monkeypatch, "lifegame.analysis.identifying.Identifier._review")
    with pytest.raises(KeyboardInterrupt) as caught:
        lg.identify(lg.World(GUN).advance(1000))
    assert caught.value.__notes__ == [
        "identify was interrupted at generation 1,064, still undecided"
    ]


def test_an_interrupt_keeps_what_is_proved(monkeypatch):
    interrupt_at(monkeypatch, "lifegame.analysis.describing.ash_of")
    with pytest.raises(KeyboardInterrupt) as caught:
        lg.identify(lg.pattern("pentadecathlon"))
    assert caught.value.__notes__[0].endswith("still to list: oscillator, period 15")


def test_an_interrupt_says_how_far_the_leaps_came(monkeypatch):
    def interrupt_far_on(search, _):
        if search.world and search.world.generation >= 2**20:
            raise KeyboardInterrupt
        return True

    monkeypatch.setattr(leaps.LeapSearch, "_is_plausible", interrupt_far_on)
    monkeypatch.setattr(identifying, "_LAST_LEAP_SECONDS", 10**9)
    with pytest.raises(KeyboardInterrupt) as caught:
        lg.identify(GLIDER | BLOCK.shift(10**9, 10**9), generations=100)
    assert "at generation 1,100, and 1,048,576 in leaps" in caught.value.__notes__[0]
