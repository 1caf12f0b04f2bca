from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import random_rule, reference, seeds, states_of

import lifegame as lg
from lifegame.search.symmetries import SYMMETRIES

FEWER = settings().max_examples // 3
BILLIARDS = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"


def codes(*box, **options):
    search = lg.discover(*box, **options)
    assert len(list(search)) == len(search.found)
    assert search.is_exhausted
    return set(search.found)


def by_brute_force(width, height, period, displacement, rule):
    """The codes of the objects in a box, from running every pattern in it."""
    states, cells = lg.Rule(rule).states, width * height
    starts = np.arange(1, states**cells)[:, None] // states ** np.arange(cells) % states
    rim = 2 * (period + 1)
    starts = np.pad(starts.reshape(-1, height, width), [(0, 0), (rim, rim), (rim, rim)])
    starts = np.pad(starts, [(0, 0), (0, height % 2), (0, width % 2)]).astype(np.uint8)
    phases = [starts, *(lg.evolve(starts, n + 1, rule=rule) for n in range(period))]
    is_kept = (phases.pop() == np.roll(starts, displacement, (2, 1))).all((1, 2))
    for phase in phases:
        inside = phase[:, rim : rim + height, rim : rim + width]
        is_kept &= np.count_nonzero(inside, (1, 2)) == np.count_nonzero(phase, (1, 2))
    found = set()
    for each in starts[is_kept]:
        identity = lg.identify(each, rule, "plane", generations=4 * period)
        is_one = sum((identity.objects or {}).values()) == 1 and identity.lifespan == 0
        if is_one and (identity.period, identity.displacement) == (period, displacement):
            found |= set(identity.objects)
    return found


def test_the_known_ship_is_found():
    (ship,) = search = lg.discover(16, 5, period=3, displacement=(0, 1))
    assert ship.apgcode == "xq3_16614e8o4aa82cc2"
    assert reference(ship, 3) == ship.shift(0, 1)
    assert str(search) == "1 spaceship of period 3 moving (0, 1) in 16x5; the box holds no more"


def test_the_strict_still_lifes_are_counted():
    found = list(lg.discover(8, 8, max_cells=9))
    assert Counter(each.population for each in found) == {4: 2, 5: 1, 6: 5, 7: 4, 8: 9, 9: 10}
    assert len({each.canonical() for each in found}) == 31
    assert all(
        reference(each, 1) == each and lg.Rect(0, 0, 8, 8).covers(each.bounds) for each in found
    )


@pytest.mark.slow
def test_the_larger_ones_are_counted_too():
    counts = Counter(each.population for each in lg.discover(9, 9, max_cells=11))
    assert [counts[cells] for cells in (10, 11)] == [25, 46]


@settings(max_examples=FEWER)
@given(
    st.sampled_from(
        ["life-like", "hensel", "hexagonal", "map", "triangular", "margolus", "alternating"]
    ),
    seeds,
    st.sampled_from([(1, (0, 0)), (2, (0, 0)), (2, (2, 0)), (3, (0, 0)), (4, (0, 0)), (2, (1, 1))]),
)
def test_brute_force_over_a_box_agrees(family, seed, motion):
    rule = random_rule(family, seed)
    box = (3, 3) if lg.Rule(rule).states == 2 else (2, 2)
    try:
        found = codes(*box, *motion, rule=rule)
    except lg.LifeError:
        assert family in ("triangular", "margolus", "alternating", "map")
        return
    assert found == by_brute_force(*box, *motion, rule)


@pytest.mark.parametrize(
    ("rule", "box", "period", "displacement"),
    [
        ("Life", (4, 4), 2, (0, 0)),
        ("B2/S", (4, 4), 1, (0, 1)),
        ("Brian's Brain", (3, 3), 1, (-1, 0)),
        (BILLIARDS, (2, 3), 1, (1, 1)),
        ("rule 110", (12, 1), 1, (0, 0)),
        ("rule 24", (8, 1), 1, (1, 0)),
        ("B35/S234|B3/S23", (4, 3), 1, (0, 0)),
    ],
)
def test_brute_force_agrees_on_known_rules(rule, box, period, displacement):
    expected = by_brute_force(*box, period, displacement, rule)
    assert codes(*box, period, displacement, rule=rule) == expected
    assert expected or rule == "rule 110"


def test_a_period_is_exact():
    assert codes(4, 4, 4) == set()  # No blinker.
    assert codes(3, 4, 4, (1, 1)) == {"xq4_153"}
    assert codes(5, 5, 8, (2, 2), max_cells=5) == set()  # No glider.


def test_a_small_object_comes_soon_from_a_large_box():
    assert next(lg.discover(40, 40, 4, (-1, 1))).name == "glider"


def test_blinking_space_has_even_periods():
    found = next(lg.discover(4, 4, 2, rule="B017/S01"))
    assert reference(found, 2) == found
    with pytest.raises(lg.LifeError, match="every period is even"):
        lg.discover(4, 4, rule="B017/S01")


def test_trails_and_colours_make_no_new_objects():
    for rule in ("LifeHistory", "QuadLife"):
        found = list(lg.discover(4, 4, 2, rule=rule))
        assert {each.name for each in found} == {"blinker", "toad", "beacon", "clock"}
        assert {each.rule for each in found} == {lg.Rule(rule)}


def has_symmetry(pattern, name):
    transforms, *shared = SYMMETRIES[name]
    changes = {"x": np.fliplr, "y": np.flipud, "d": np.transpose, "h": np.flip, "q": np.rot90}
    return any(
        all(np.array_equal(cells, changes[each](cells)) for each in transforms)
        and all(
            odd in (None, side % 2) for odd, side in zip(shared, cells.shape[::-1], strict=True)
        )
        for cells in (pattern.to_numpy(), np.rot90(pattern.to_numpy()))
    )


@pytest.fixture(scope="module")
def still_lifes():
    search = lg.discover(6, 5)
    list(search)
    return search.found


@pytest.mark.parametrize("name", [*SYMMETRIES, "c2", "D2_+", "D2", "D4_x", "D8"])
def test_a_symmetry_gives_just_the_objects_that_have_it(still_lifes, name):
    members = [each for each in SYMMETRIES if each.lower().startswith(name.lower())]
    expected = {c for c, p in still_lifes.items() if any(has_symmetry(p, each) for each in members)}
    assert codes(6, 5, symmetry=name) == expected


@pytest.mark.parametrize(
    ("rule", "period", "name"),
    [("Single Rotation", 2, "C2"), ("BBM", 4, "C2"), ("Critters", 4, "D2_x")],
)
def test_with_parity_a_larger_box_loses_no_symmetric_object(rule, period, name):
    options = {"rule": rule, "symmetry": name, "max_cells": 4}
    found = [codes(*box, period, **options) for box in [(3, 3), (4, 4), (6, 4)]]
    assert found[0] <= found[1] <= found[2] != set()


@pytest.mark.parametrize("name", ["C2_2", "D2_x", "D2_+1"])
def test_with_a_drawing_the_middle_of_a_symmetry_may_be_anywhere(name):
    options = {"drawing": lg.parse("2o!").shift(2, 2), "max_cells": 8}
    search = lg.discover(7, 6, **options)
    list(search)
    expected = {code for code, each in search.found.items() if has_symmetry(each, name)}
    assert codes(7, 6, symmetry=name, **options) == expected != set()


def test_a_ship_keeps_a_mirror_along_its_way():
    assert next(lg.discover(4, 4, 1, (0, 1), rule="B2/S", symmetry="D2"))
    with pytest.raises(lg.LifeError, match=r"symmetry C2 can move by \(0, 1\)"):
        lg.discover(4, 4, 1, (0, 1), rule="B2/S", symmetry="C2")


def test_a_drawing_gives_just_the_objects_that_hold_it(still_lifes):
    drawing, box = lg.parse("2o$o!").shift(1, 1), lg.Rect(0, 0, 6, 5)

    def can_hold(pattern):
        turned = [each.rotate(n) for each in (pattern, pattern.flip()) for n in (0, 90, 180, 270)]
        moved = (each.shift(1 - x, 1 - y) for each in turned for x, y in each)
        return any(drawing <= each and box.covers(each.bounds) for each in moved)

    search = lg.discover(6, 5, drawing=drawing)
    assert all(drawing <= each for each in search)
    assert set(search.found) == {code for code, each in still_lifes.items() if can_hold(each)}


def test_a_drawing_brings_its_rule_and_states_and_is_centred_if_outside():
    drawing = lg.Pattern.from_cells({(50, 50): 2}).replace(rule="Brian's Brain")
    found = next(lg.discover(5, 5, 1, (1, 0), drawing=drawing))
    assert (states_of(found)[2, 2], found.rule) == (2, drawing.rule)


def test_one_worker_always_gives_the_same_order():
    first, second = (list(islice(lg.discover(9, 9, workers=1), 30)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((0, 5), {}, "width must be at least 1"),
        ((5, 5, 0), {}, "period must be at least 1"),
        ((5, 5, 2, 1), {}, "a pair"),
        ((5, 5, 2, (3, 0)), {}, "more than 2 cells in 2 generations"),
        ((5, 5), {"symmetry": "round"}, "unknown symmetry 'round'"),
        ((5, 5), {"symmetry": "C4", "rule": "B2/S34H"}, "hexagonal lattice"),
        ((5, 5), {"rule": "rule 30"}, "a height of 1"),
        ((5, 5), {"rule": "Bosco"}, "take R5,C0.*range 5"),
        ((5, 5, 2, (1, 0)), {"rule": "B4/S345L"}, "parity"),
        ((2, 2), {"drawing": lg.parse("3o!")}, "3 by 1 cells and does not fit"),
        ((5, 5), {"drawing": "3o!"}, "a drawing is a Pattern"),
        ((5, 5), {"drawing": lg.parse("x=2,y=1,rule=LifeHistory\nAF!")}, "walls"),
        ((10**6, 10**6), {}, "of memory"),
        ((10**30, 1), {}, "of memory"),
        ((5, 5, 10**12), {}, "of memory"),
    ],
)
def test_bad_questions_are_refused_at_once(arguments, options, words):
    with pytest.raises(lg.LifeError, match=words):
        lg.discover(*arguments, **options)
