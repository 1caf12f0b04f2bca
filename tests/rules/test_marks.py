"""History, Super, Investigator and the coloured Lifes: their live cells, and their conversions."""

import numpy as np
import pytest
from hypothesis import given, settings
from support import GLIDER, random_rule, seeds, soup_for

import lifegame as lg


def row(states, rule):
    return lg.Pattern.from_numpy([list(states)]).replace(rule=rule)


def states_in(pattern):
    return pattern.to_numpy(pattern.frame)[0].tolist()


@pytest.mark.parametrize("base", ["Bugs", "BBM", "B45/S34L", "B2o/S2m34H", "B0123478/S01234678"])
@pytest.mark.parametrize("suffix", ["History", "Super"])
def test_without_walls_the_live_cells_follow_the_base(base, suffix):
    cells = soup_for(base + suffix, 20, 20, seed=1)
    cells[cells == 6] = 0
    marked = lg.World(cells, base + suffix).advance(4).snapshot()
    assert marked.replace(rule=base) == lg.World(cells % 2, base).advance(4).snapshot()


@pytest.mark.parametrize("rule", ["Immigration", "QuadLife"])
def test_colours_live_and_die_as_in_life(rule):
    cells = soup_for(rule, 30, 30, seed=1)
    assert np.array_equal(lg.evolve(cells, 20, rule) > 0, lg.evolve(cells > 0, 20))


@pytest.mark.parametrize(("parents", "child"), [([1, 2, 1], 1), ([4, 4, 2], 4), ([1, 2, 4], 3)])
def test_a_newborn_takes_most_parents_colour_or_the_fourth(parents, child):
    assert lg.World([parents], "QuadLife").advance().get(1, 1) == child


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("LifeHistory", "Life", [0, 1, 0, 1, 0, 1, 0]),
        ("LifeHistory", "HighLifeSuper", [0, 1, 2, 3, 4, 5, 6]),
        ("LifeSuper", "Seeds", [0, 1] * 13),
        ("LifeSuper", "LifeHistory", [0, 1, 2, 3, 4, 5, 6, 3, 4, 1, 2, 1, 2, 1, *[0, 1] * 6]),
        ("LifeInvestigator", "Life", [0, 1, *[0] * 19]),
        ("QuadLife", "Life", [0, 1, 1, 1, 1]),
        ("Life", "LifeInvestigator", [0, 1]),
    ],
)
def test_conversions(command, old, new, expected):
    pattern = row(range(len(expected)), old)
    lg.save(pattern, "old.rle")
    lg.save(pattern.shift(0, 0), "old.mc")
    assert states_in(pattern.replace(rule=new)) == expected
    for source in ("old.rle", "old.mc"):
        assert command("convert", source, "new.rle", "--rule", new)[0] == 0
        converted = lg.load("new.rle")
        assert (converted, converted.rule) == (row(expected, new), lg.Rule(new))


@pytest.mark.parametrize(
    "rules", [("LifeSuper", "LifeInvestigator"), ("LifeInvestigator", "LifeHistory")]
)
def test_investigator_and_history_do_not_convert(rules):
    with pytest.raises(lg.RuleError, match="share no marks"):
        lg.parse(lg.dumps(row([1, 2], rules[0])), rules[1])


def test_extended_lifes_states_are_renumbered():
    pattern = lg.parse("x = 6, y = 1, rule = ExtendedLife\nABCDEF!")
    assert (states_in(pattern), str(pattern.rule)) == ([1, 9, 3, 14, 5, 4], "LifeInvestigator")


def test_a_rule_file_beside_the_pattern_still_comes_first(tmp_path):
    table = "@RULE HighLifeHistory\n@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:none\n"
    (tmp_path / "HighLifeHistory.rule").write_text(table)
    assert lg.Rule("HighLifeHistory", tmp_path).states == 9


@pytest.mark.parametrize("title", ["Sand", "Worms", "Maze history"])
def test_an_ordinary_word_as_a_title_is_no_rule(title):
    assert lg.parse(f"{title}\n.O.\n..O\nOOO").rule is None


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "LifeInvestigator", "QuadLife"])
def test_identify_looks_at_the_live_cells(rule):
    start = lg.World(lg.pattern("lwss"), rule).advance(40).snapshot()
    found, plain = lg.identify(start), lg.identify(lg.pattern("lwss"))
    assert (str(found), found.apgcode, found.rule) == (str(plain), plain.apgcode, lg.Rule(rule))


def test_identify_heeds_walls():
    wall = lg.Pattern.from_cells({(30, 0): 6})
    assert str(lg.identify((GLIDER | wall).replace(rule="LifeHistory"))).endswith(
        "1 x wall, 1 x glider"
    )
    in_the_way = (GLIDER | lg.Pattern.from_cells({(9, 9): 6})).replace(rule="LifeHistory")
    assert "glider" not in str(lg.identify(in_the_way))


@settings(max_examples=15)
@given(seeds)
def test_the_live_cells_that_identify_follows_are_the_true_ones(seed):
    from lifegame.analysis.live_cells import live_world

    rule = "LifeSuper" if seed % 4 else random_rule("history", seed)
    world = lg.World(soup_for(rule, 16, 16, seed), rule, "torus")
    live = live_world(world)
    for _ in range(3):
        assert np.array_equal(live.advance().to_numpy() % 2, world.advance().to_numpy() % 2)


@pytest.mark.parametrize(
    ("old", "cells", "new", "expected"),
    [
        ("QuadLife", "ABCD", "LifeHistory", "AAAA"),
        ("Immigration", "AB", "LifeInvestigator", "AA"),
        ("LifeSuper", "ABCDE", "QuadLife", "A.A.A"),
        ("LifeInvestigator", "ABA", "Immigration", "A.A"),
        ("LifeHistory", "A.A", "LifeInvestigator", "A.A"),
    ],
)
def test_live_cells_stay_alive_between_marks_and_colours(old, cells, new, expected):
    one_line = f"x = 5, y = 1, rule = {old} {cells}!"
    wanted = lg.parse(f"x = 5, y = 1, rule = {new}\n{expected}!")
    assert lg.parse(one_line, rule=new) == lg.parse(one_line).replace(rule=new) == wanted


def test_no_count_is_blamed_for_what_a_fixed_cell_or_a_label_does():
    assert lg.World([[6]], "LifeInvestigator").explain().fates[1, 1] == lg.Fate.DIES
    assert "vanishing label" in lg.Rule("LifeSuper").transition.reason_for(14, [0] * 8, 0)
