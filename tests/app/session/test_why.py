import pytest
from hypothesis import given
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import FAMILIES, GLIDER, GUN, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.app.session.why import explain_cell


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("open_file", {"name": "a.rle", "data": b"x = 3, y = 3\nb?o!"}, "a.rle, line 2"),
        ("open_file", {"name": "a.rle", "data": b"x = 1, y = 1, rule = Nope\no!"}, "unknown rule"),
        ("open_file", {"name": "a.rule", "data": b"nonsense"}, "a.rule: a rule file starts"),
        ("paste", {"data": b"Dear Sir,"}, "not a pattern"),
        ("rule", {"text": "B9/S23"}, "9 is more"),
        ("rule", {"text": "23/03/4"}, "needs a finite board"),
        ("board", {"text": "torus:0x0"}, "no side of 0"),
        ("board", {"text": f"torus:{10**9}"}, "memory"),
        ("board", {"text": "plane", "order": "random"}, "needs a finite board"),
        ("choose", {"name": "glidr"}, "did you mean"),
        ("random", {"density": 2}, "less than or equal to 1"),
        ("go_to", {"generation": "soon"}, "whole number"),
        ("zoom", {"levels": float("nan")}, "levels"),
        ("press", {"at": (1e99, 0)}, "at"),
        ("step", {"by": 3}, "by"),
        ("explode", {}, "unknown command"),
    ],
)
def test_bad_input_says_why_and_leaves_the_world_as_it_was(name, arguments, message):
    driver = SessionDriver(GUN)
    with pytest.raises(lg.LifeError, match=message):
        getattr(driver, name)(**arguments)
    assert not driver.status["can_undo"]
    driver.step()
    assert driver.cells == reference(GUN, 1)


@pytest.mark.parametrize(
    ("rule", "cell", "words"),
    [
        (
            "Life",
            (1, 0),
            ("Dies of loneliness", "1 live neighbour", "S23: a live cell survives with 2 or 3."),
        ),
        (
            "Life",
            (0, 1),
            ("Will be born", "3 live neighbours", "B3: a dead cell is born with exactly 3."),
        ),
        (
            "tlife",
            (1, 2),
            ("Survives", "3 live neighbours", "They make the shape 3r, which is in S2-i34q."),
        ),
        (
            "WireWorld",
            (1, 0),
            ("Dies", "1 live neighbour", "With a sum of 1, state 1 becomes state 2."),
        ),
    ],
)
def test_why_names_the_clause(rule, cell, words):
    found = explain_cell(lg.World(GLIDER, rule), cell)
    assert found[:3] == words
    assert sum(found.neighbours.values()) == int(words[1][0])


@given(st.sampled_from(FAMILIES), seeds, st.integers(0, 8), st.integers(0, 8))
def test_why_agrees_with_the_step(family, seed, x, y):
    rule = lg.Rule(random_rule(family, seed))
    world = lg.World(soup_for(rule, 10, 10, seed), rule, "torus")
    verdict, was = explain_cell(world, (x, y)).verdict, rule.transition.is_alive(world.get(x, y))
    will_be = rule.transition.is_alive(world.advance().get(x, y))
    assert verdict.startswith("Dies") == (was and not will_be)
    assert (verdict == "Will be born") == (will_be and not was)


@pytest.mark.parametrize(
    ("rule", "count", "verdict"),
    [
        ("DotLife", 1, "Dies"),
        ("DotLife", 4, "Dies of overcrowding"),
        ("B3/S35", 4, "Dies"),
        ("B3/S35", 2, "Dies of loneliness"),
    ],
)
def test_a_count_between_two_that_survive_is_neither_too_few_nor_too_many(rule, count, verdict):
    cells = [(0, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)][: count + 1]
    assert explain_cell(lg.World(lg.Pattern.from_cells(cells), rule), (0, 0)).verdict == verdict
