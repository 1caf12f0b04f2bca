"""Every field of an Identity, confirmed by plain simulation on inputs that are made to be hard.

Each test also counts its answers, since "undecided" is never wrong.
"""

import json
import re
from collections import Counter
from fractions import Fraction
from math import lcm

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import GLIDER, GUN, reference, seeds

import lifegame as lg
from lifegame import library

EATER = lg.parse("2o$obo$2bo$2b2o!")
SPARKERS = ["pentadecathlon", "figure eight", "blinker", "beacon", "mold", "unix", "eater", "block"]
SHIPS = ["glider", *(f"{weight}weight spaceship" for weight in ("light", "middle", "heavy"))]
AROUND = [complex(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
few = settings(max_examples=max(10, settings().max_examples // 4))


def cells_of(pattern):
    return {complex(x, y) for x, y in pattern}


def life(cells, generations):
    """Each generation up to that one, as a set of complex numbers."""
    history = [cells]
    for _ in range(generations):
        counts = Counter(cell + step for cell in cells for step in AROUND)
        cells = {cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in cells)}
        history.append(cells)
    return history


def corner(cells):
    return complex(min(cell.real for cell in cells), min(cell.imag for cell in cells))


def shape(cells):
    origin = corner(cells)
    return frozenset(cell - origin for cell in cells)


def shapes_in_any_orientation(phases):
    mirrored = [*phases, *({cell.conjugate() for cell in cells} for cells in phases)]
    return {shape({cell * 1j**turn for cell in cells}) for cells in mirrored for turn in range(4)}


def phases_of(code):
    """The phases of the object that a code spells, which must be what its prefix says."""
    kind, number = re.match(r"x([spq])(\d+)_", code).groups()
    period = 1 if kind == "s" else int(number)
    *phases, back = life(cells_of(lg.parse(code)), period)
    assert [shape(cells) for cells in [*phases[1:], back]].index(shape(phases[0])) == period - 1
    assert (back != phases[0]) == (kind == "q")
    return phases


def confirm(pattern, found):
    """All that is said of a pattern that dies, repeats or settles under Life on the plane."""
    lifespan, period = found.lifespan, found.period or 1
    history = life(cells_of(pattern), lifespan + max(2 * period, 60))
    final = history[lifespan]
    assert (found.population, found.growth, found.rate) == (len(final), None, None)
    assert found.generations >= lifespan
    if found.kind == "dies":
        assert (final, found.objects, found.period) == (set(), {}, None)
        assert lifespan == 0 or history[lifespan - 1]
        return

    # From the lifespan on, and not a generation sooner, it is these objects.
    is_ash = [
        cells_of(found.ash.at(time)) == history[time]
        for time in range(len(history))[max(lifespan - 1, 0) :]
    ]
    assert is_ash == [False] * bool(lifespan) + [True] * (len(history) - lifespan)
    objects = {code: phases_of(code) for code in found.objects}
    assert period == lcm(*map(len, objects.values()))
    mean = sum(
        Fraction(sum(map(len, objects[c])), len(objects[c])) * n for c, n in found.objects.items()
    )
    assert mean == Fraction(sum(map(len, history[lifespan : lifespan + period])), period)

    cycle = history[lifespan : lifespan + period + 1]
    returns = [shape(cells) == shape(final) for cells in cycle[1:]]
    if found.displacement is None:
        assert (found.kind, found.apgcode, found.speed, any(returns)) == (
            "settles",
            None,
            None,
            False,
        )
        return
    assert returns == [False] * (period - 1) + [True]
    assert complex(*found.displacement) == corner(cycle[-1]) - corner(final)
    kind = "spaceship" if cycle[-1] != final else "oscillator" if period > 1 else "still life"
    assert found.kind == ("settles" if lifespan else kind)
    assert shape(cells_of(lg.parse(found.apgcode))) in shapes_in_any_orientation(cycle)
    if kind == "spaceship":
        cells, generations = re.match(r"(\d*)c/(\d+)", found.speed).groups()
        distances = sorted(map(abs, found.displacement))
        assert Fraction(int(cells or 1), int(generations)) == Fraction(distances[1], period)
        assert found.speed.endswith("diagonal" if distances[0] else "orthogonal")
    if entry := found.name and library.find(found.name):
        phases = life(cells_of(entry.pattern()), period)
        assert shape(history[0]) in shapes_in_any_orientation(phases)


@st.composite
def placed(draw, names, distance=0):
    """A built-in pattern in any phase and orientation, within a distance of the origin."""
    pattern = lg.World(lg.pattern(draw(st.sampled_from(names)))).advance(draw(st.integers(0, 14)))
    pattern = lg.Pattern(pattern.snapshot().cells).rotate(90 * draw(st.integers(0, 3)))
    x, y = (draw(st.integers(-distance, distance)) - side for side in pattern.bounds[:2])
    return (pattern.flip() if draw(st.booleans()) else pattern).shift(x, y)


def confirm_most(patterns, least_share=0.9, test_settings=few):
    """The kinds of answer that were given, and confirmed."""
    kinds = Counter()

    @test_settings
    @given(patterns)
    def check(pattern):
        found = lg.identify(pattern, generations=700, seconds=None)
        kinds[found.kind] += 1
        if found.kind == "undecided":
            assert (found.generations, found.lifespan, found.objects) == (700, None, None)
            assert found.population == lg.World(pattern, engine="dense").advance(700).population
        else:
            confirm(pattern, found)

    check()
    assert kinds["undecided"] <= (1 - least_share) * kinds.total()
    return kinds


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("still life", ["eater", "block", "boat"]),
        ("oscillator", ["tumbler", "pulsar", "mold", "pentadecathlon"]),
        ("spaceship", [*SHIPS, "loafer"]),
    ],
)
def test_single_objects_in_any_phase(kind, names):
    assert confirm_most(placed(names, 50)).keys() == {kind}


def test_small_soups():
    soups = seeds.map(lambda seed: lg.Pattern.random(5, 5, 0.45, seed))
    assert confirm_most(soups, test_settings=settings()).keys() >= {"dies", "settles"}


@pytest.mark.slow
def test_pairs_of_oscillators_at_near_offsets():
    pairs = st.builds(lambda a, b: a | b, placed(SPARKERS), placed(SPARKERS, 9))
    assert confirm_most(pairs, 0.8, settings()).keys() >= {"oscillator", "settles"}


@pytest.mark.slow
def test_objects_that_disturb_each_other_and_recover():
    """A ship's spark touches an oscillator's, and both go on as they were."""
    touching = lg.parse("8o$ob4obo$8o4$6b2o$4bo4bo$3bo$3bo5bo$3b6o!")
    sparker, ship = touching.crop(0, 0, 10, 3), touching.crop(0, 3, 10, 10)
    disturbed = 0
    for dx in range(0, 30):
        pattern = sparker | ship.shift(dx, 0)
        if (found := lg.identify(pattern, generations=100, seconds=None)).lifespan is None:
            continue
        if found.objects == {"xp15_4r4z4r4": 1, "xq4_27deee6": 1}:
            confirm(pattern, found)
            disturbed += found.lifespan > 0 and found.ash.at(0) == pattern
    assert lg.identify(touching).lifespan > 4
    assert disturbed >= 2


def test_ships_that_pass_close_by_an_oscillator():
    confirm_most(st.builds(lambda a, b: a | b, placed(SPARKERS), placed(SHIPS, 12)), 0.8)


def confirm_growth(pattern, found, source_area):
    """The population, and the gun or puffer in its area, on an engine that skips nothing."""
    period, (dx, dy) = found.period, found.displacement
    world = lg.World(pattern, engine="tiled").advance(2760)
    counts, views = [], []
    for time in range(period + 1):
        counts.append(world.population)
        # It is seen from where its own speed has taken it, in the generations where that is a cell.
        x, y = (Fraction((2760 + time) * step, period) for step in (dx, dy))
        views.append(world.to_numpy(source_area.shift(int(x), int(y))))
        world.advance()
    returns = [np.array_equal(view, views[0]) for view in views[1:]]
    assert (views[0].any(), returns) == (True, [False] * (period - 1) + [True])
    later = world.advance(2760 + 8280 - world.generation).population
    assert (found.kind, found.growth, found.rate) == (
        "grows",
        "linear",
        Fraction(later - counts[0], 8280),
    )
    assert found.generations >= 10**12
    assert (found.lifespan, found.population, found.objects, found.apgcode) == (None,) * 4


@pytest.mark.slow
@pytest.mark.parametrize("distance", range(0, 31, 2))
def test_a_gun_whose_gliders_are_eaten_adds_nothing_to_another(distance):
    other = GUN.flip().shift(-60, 0)
    pattern = GUN | EATER.shift(43 + distance, 29 + distance) | other
    found = lg.identify(pattern, seconds=None)
    assert found.headline == "grows for ever, by 5 cells in 30 generations: a gun of period 30"
    confirm_growth(pattern, found, other.bounds)


@pytest.mark.slow
@few
@given(st.integers(0, 200), st.sampled_from(["pufferfish", "space rake", "backrake"]))
@example(200, "pufferfish")
def test_a_gun_whose_gliders_are_eaten_is_not_taken_for_the_source(distance, name):
    puffer = lg.pattern(name)
    while lg.identify(puffer).displacement[1] >= 0:  # It is to fly up, away from the gun.
        puffer = puffer.rotate(90)
    puffer = puffer.shift(-(10**4), -(10**4))
    pattern = GUN | EATER.shift(43 + distance, 29 + distance) | puffer
    found, alone = lg.identify(pattern, seconds=None), lg.identify(puffer)
    assert found.headline == alone.headline
    assert found.displacement == alone.displacement


@pytest.mark.slow
@few
@given(st.integers(0, 60))
def test_a_gun_with_an_eater_settles(distance):
    pattern = GUN | EATER.shift(43 + distance, 29 + distance)
    confirm(pattern, lg.identify(pattern, seconds=None))


def test_the_motion_of_a_puffer_and_the_square_law():
    puffer = lg.pattern("pufferfish")
    confirm_growth(puffer, lg.identify(puffer), puffer.bounds)
    filler = lg.pattern("spacefiller")
    assert lg.identify(filler).growth == "quadratic"
    counts = [each.population for each in lg.World(filler, engine="dense").generations(5, step=120)]
    (bend,) = set(np.diff(counts, 2).tolist())
    assert bend > 0


@pytest.mark.parametrize("name", ["diehard", "R-pentomino", "B-heptomino", "pi-heptomino"])
@pytest.mark.parametrize("past", [-1, 0, 5, 97])
def test_a_limit_just_past_the_lifespan(command, name, past):
    lifespan = library.find(name).lifespan
    status, out, err = command("run", name, "--until-stable", "-g", lifespan + past, "--json")
    facts = json.loads(out)
    assert (facts["generation"], facts["identity"]["lifespan"]) == (
        lifespan + min(past, 0),
        lifespan,
    )
    assert (status, "did not become stable" in err) == ((3, True) if past < 0 else (0, False))


@few
@given(seeds, st.sampled_from(["plane", "torus:9x8", "box:9x9"]), st.integers(0, 3))
def test_a_soup_is_decided_with_no_generation_to_spare(seed, board, spare):
    soup = lg.Pattern.random(5, 5, 0.5, seed).replace(board=board)
    found = lg.identify(soup, seconds=None)
    limited = lg.identify(soup, generations=found.lifespan + spare, seconds=None)
    assert str(limited) == str(found)


def test_what_is_not_known_is_not_denied(command):
    status, _, err = command("run", "rule 30 cone", "--until-stable", "-g", 50)
    assert (status, "was not found to be stable" in err) == (3, True)


@given(seeds, st.sampled_from(["box:9x8", "klein:9x8", "cross:9x9", "sphere:9", "torus:9+2x8"]))
@example(6799, "sphere:9")  # A block in every other generation, at a pole.
def test_the_objects_of_a_finite_board_are_there_in_every_generation(seed, board):
    soup = lg.Pattern.random(9, 8, 0.3, seed).replace(board=board)
    found = lg.identify(soup, seconds=None)
    world = lg.World(reference(soup, found.lifespan))
    assert world.population == found.population
    for pattern in world.generations(found.period) if found.ash else ():
        assert found.ash.at(pattern.generation) == pattern


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ("torus:20x20", "in 80 generations"),
        ("torus:20+5x20", "in 320 generations"),
        ("klein:20x20", "in 160 generations"),
        ("tube:0x20", "in 80 generations, 20 cells further along"),
    ],
)
def test_a_glider_is_a_glider_on_any_board_that_it_can_go_round(board, words):
    start = lg.World(GLIDER.shift(3, 9), board=board).advance(39).snapshot()  # Across an edge.
    found = lg.identify(start)
    assert (str(found), found.objects) == (f"a glider that comes round {words}", {"xq4_153": 1})
    later = [
        each == start.shift(*found.displacement)
        for each in lg.World(start).generations(found.period)
    ]
    assert later == [False] * (found.period - 1) + [True]


@pytest.mark.parametrize("name", ["tumbler", "figure eight", "twin bees shuttle"])
def test_an_oscillator_far_from_a_gun_is_no_part_of_it(name):
    found = lg.identify(GUN | lg.pattern(name).shift(-500, 500))
    assert found.headline == "grows for ever, by 5 cells in 30 generations: a gun of period 30"


def test_ships_among_other_objects_and_along_a_tube():
    both = lg.identify(GLIDER | lg.pattern("block").shift(10, 0), board="torus:20x20")
    assert both.headline == "repeats every 80 generations, as its spaceships come round"
    along = lg.identify(lg.pattern("lightweight spaceship").shift(0, 9), board="tube:0x30")
    assert str(along) == "lightweight spaceship: spaceship, period 4, c/2 orthogonal"


def test_the_words_count_generations_as_the_world_does():
    world = lg.World(lg.pattern("B-heptomino")).advance(100)
    assert (lg.identify(world).lifespan, lg.identify(world).start) == (48, 100)
    assert lg.identify(world).headline == "settles at generation 148 with 28 cells"
    assert lg.identify(world.advance(60)).headline == "has settled by generation 160, with 28 cells"


def test_a_world_keeps_its_order_under_another_rule_or_board():
    world = lg.World(GLIDER, "HighLife", "torus:8x8", order="in-place")
    for changes in ({"rule": "Life"}, {"board": "torus:9x9"}):
        found = lg.identify(world, **changes)
        settings = {"rule": "HighLife", "board": "torus:8x8", "order": "in-place"} | changes
        first = reference(GLIDER, found.lifespan, **settings)
        assert (found.ship, found.population) == (None, first.population)
        assert reference(first, found.period or 1) == first


@pytest.mark.parametrize("name", ["Gosper glider gun", "space rake", "pufferfish"])
def test_a_source_is_the_same_after_a_long_jump(name):
    start = lg.pattern(name).shift(10**6, 0)
    young, old = lg.identify(start), lg.identify(start.advance(10**12))
    assert old.kind == "grows"
    assert (old.period, old.displacement, old.rate) == (
        young.period,
        young.displacement,
        young.rate,
    )


def test_one_of_two_far_guns_is_not_given_as_the_whole_growth():
    guns = lg.pattern("Gosper glider gun") | lg.pattern("period-22 glider gun").shift(10**5, 0)
    assert lg.identify(guns.advance(10**7), generations=1500).kind == "undecided"
