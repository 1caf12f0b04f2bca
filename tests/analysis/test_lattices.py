"""`identify` under rules that have parity or two phases, confirmed by plain stepping."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import at_origin, seeds

import lifegame as lg

RULES = ["Single Rotation", "Critters", "B45/S34L", "B456/S45L", "SparklessLife", "B2o/S2m34H"]


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=12)
@given(seed=seeds, x=st.integers(0, 1), generation=st.integers(0, 1))
def test_what_it_says_is_what_happens(rule, seed, x, generation):
    start = lg.Pattern.random(6, 4, seed=seed).shift(x, 0).replace(rule=rule, generation=generation)
    found = lg.identify(start, generations=1500)
    if found.kind == "undecided":
        return
    world = lg.World(start).advance(found.lifespan)
    assert world.population == found.population
    if found.ash:
        assert (
            found.ash.at(world.generation + 777)
            == lg.World(start).advance(found.lifespan + 777).snapshot()
        )
    if found.displacement:
        cells = [world.snapshot(), *world.generations(3 * found.period)]
        for before, after in zip(cells, cells[found.period :], strict=False):
            assert before.shift(*found.displacement) == after


def test_a_shape_that_comes_back_upside_down_has_not_repeated():
    """Each triangle hands on to the one at its left, which points the other way."""
    found = lg.identify([[1]], "R1,C2,S,B1,N@08L")
    assert (found.kind, found.period, found.displacement) == ("spaceship", 2, (-2, 0))


@pytest.mark.parametrize(
    ("cells", "rule", "words"),
    [
        ("2o$2o!", "BBM", "still life of 4 cells"),
        ("o!", "BBM", "spaceship, period 1, c diagonal"),
        ("o!", "Single Rotation", "oscillator, period 4"),
        ("2o$2o!", "Life|HighLife", "block: still life of 4 cells"),
        ("3o!", "Life|HighLife", "blinker: oscillator, period 2"),
    ],
)
def test_the_period_is_the_one_that_the_cells_show(cells, rule, words):
    start = lg.parse(cells, rule).shift(cells == "2o$2o!", 0)
    assert str(lg.identify(start)) == words


@pytest.mark.parametrize(("rule", "cells"), [("B45/S34L", None), ("Single Rotation", "o$b2o!")])
def test_an_object_has_one_code_however_it_is_turned(rule, cells):
    soups = (lg.Pattern.random(6, 4, seed=seed) for seed in range(99))
    starts = [lg.parse(cells)] if cells else soups
    found = next(f for each in starts if len((f := lg.identify(each, rule)).objects or ()) == 1)
    ash = found.ash.at(2 * found.ash.generation)
    shapes = set()
    for turn in lg.Rule(rule).transition.lattice.orientations()[:: 1 if not cells else 2]:
        turned = lg.Pattern.from_cells([turn(*cell) for cell in ash]).shift(6, 2)
        shapes.add(at_origin(turned))
        assert lg.identify(turned, rule).objects == found.objects
    assert len(shapes) > 1


def test_a_census_refuses_parity_and_takes_alternating_rules():
    with pytest.raises(lg.RuleError, match="cannot take a Margolus rule"):
        lg.census(5, rule="BBM")
    found = lg.census(20, rule="Life|HighLife", seed=1, workers=1)
    expected = Counter()
    for number in range(20):
        expected.update(lg.identify(found.soup(number)).objects)
    assert found.objects == expected
