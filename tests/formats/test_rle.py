import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GLIDER, patterns, states_of

import lifegame as lg
from lifegame.formats import run_reader

HEADER = "x = 3, y = 3, rule = B3/S23\n"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "bo$2bo$3o!",
        "x=3,y=3\nbo$2bo$3o!",
        "  X = 3, Y = 3, Rule = b3 / s23\r\nbo$\r\n2bo$3o!\r\n",
        "x = 3, y = 3\rbo$2bo$3o!\r",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 0, y = 0, rule = Life,\nbo$2bo$3o!",
        "My glider!\n\n" + HEADER + "bo$2bo$3o!",
        "bo$2bo$3o!",
        "[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]",
        "A title\nbo\n$2bo$3o!",
        HEADER + "bo$2bo$3o",
        HEADER + "b o $ 2\nb o $\xa03 o 2!",
        HEADER + "BO$2BO$3O!",
        HEADER + ".A$2.A$3A!",
        HEADER + "bx$2by$3o!",
        HEADER + "bo$\n#C Halfway!\n2bo$3o! and some prose",
        "#R 5 5\n" + HEADER + "bo$2bo$3o$$!",
    ],
)
def test_dialects(text):
    assert lg.parse(text) == GLIDER


def test_a_header_with_something_before_it_keeps_its_rule():
    assert str(lg.parse("Code: Select all x = 1, y = 1, rule = B36/S23\no!").rule) == "B36/S23"


def test_counts_before_a_new_row_and_across_lines():
    assert list(lg.parse("o4$1\n2bo!")) == [(0, 0), (12, 4)]


def test_a_wide_gap_costs_nothing():
    far = lg.parse("o99999999999999999bo99999999999999999$o!")
    assert list(far) == [(0, 0), (10**17, 0), (0, 10**17 - 1)]
    assert lg.parse(lg.dumps(far)) == far


def test_two_letter_states():
    expected = {(0, 0): 24, (1, 0): 25, (2, 0): 25, (3, 0): 1, (4, 0): 255}
    assert states_of(lg.parse("x = 5, y = 1\nX2pAoyO!")) == expected


def test_what_the_head_says_is_kept():
    text = (
        "#CXRLE Pos=-5,7 Gen=12\n#N Flier\n#O Ann\n#C one\n#C\n#r 23/36\nx = 9, y = 4\nbo$2bo$3o!"
    )
    for pattern in (lg.parse(text), lg.parse(lg.dumps(lg.parse(text)))):
        assert pattern == GLIDER.shift(-5, 7)
        assert (pattern.name, pattern.author, pattern.comments) == ("Flier", "Ann", ("one", ""))
        assert (str(pattern.rule), pattern.generation) == ("B36/S23", 12)
    assert lg.parse(text).size == (9, 4)


@pytest.mark.parametrize(
    ("head", "corner"),
    [
        ("x = 3, y = 3, rule = B3/S23:T10,7", (4, 2)),
        ("x = 0, y = 0, rule = B3/S23:T10,7", (0, 0)),
        ("x = 11, y = 3, rule = B3/S23:P10,7", (0, 0)),
        ("#CXRLE Pos=-4,-3\nx = 3, y = 3, rule = B3/S23:T10,7", (1, 0)),
    ],
)
def test_places_on_a_finite_board_are_gollys(head, corner):
    assert lg.parse(f"{head}\nbo$2bo$3o!") == GLIDER.shift(*corner)


def test_a_chosen_rule_spares_an_unknown_one():
    pattern = lg.parse("x = 3, y = 3, rule = Mystery:T8,8\nbo$2bo$3o!", rule="HighLife")
    assert (str(pattern.rule), pattern.board) == ("B36/S23", lg.Torus(8, 8))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "bo$\n2b?$3o!", r"line 3: '\?'"),
        (HEADER + "bo$2b\u00f6$3o!", "line 2: '\u00f6'"),
        ("bo?$2bo$\n3o$o!", r"line 1: '\?'"),
        (HEADER + "bp$o!", "line 2: 'p'"),
        (HEADER + "bo$2b", "line 2: the pattern is cut short"),
        (HEADER + "bo$2bo$", "cut short"),
        (HEADER + "bo$2bo$3", "cut short"),
        (HEADER, "cut short"),
        (HEADER + "\n\nB$A!", "line 4: B3/S23 has no state 2"),
        (HEADER + "0o!", "count before 'o' is 0"),
        (HEADER + "9" * 30 + "o!", "past the limit"),
        (HEADER + "2000000000o!", "past the limit"),
        (HEADER + "999999999999999999b" * 20 + "o!", "past the limit"),
        ("#C\nx = 3, y = many\no!", "line 2: the header"),
        ("x = 3, y = 3, rule = Hihglife\no!", "line 1: unknown rule"),
        ("x = 8, y = 1, rule = B3/S23:T5,5\n8o!", "line 1: .*does not fit"),
        ("#CXRLE Pos=a,b\n" + HEADER + "o!", "line 1: 'pos=a,b'"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.parse(text)


def test_the_written_form():
    pattern = lg.World(GLIDER.shift(-9, 0)).advance(4).snapshot()
    assert lg.dumps(pattern) == "#CXRLE Pos=-8,1 Gen=4\n" + HEADER + "bo$2bo$3o!\n"


@given(patterns() | patterns(states=256), st.integers(1, 50))
def test_round_trip_in_batches_of_any_size(pattern, batch):
    text = lg.dumps(pattern)
    assert max(map(len, text.splitlines()[2:])) <= 70
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run_reader, "_BATCH_BYTES", batch * 10)
        assert lg.parse(text) == pattern


@given(patterns(), st.sampled_from([lg.Torus(70, 71), lg.Box(99, 70)]))
def test_round_trip_on_a_board(pattern, board):
    pattern = pattern.replace(board=board).placed()
    back = lg.parse(lg.dumps(pattern))
    assert (back, back.board) == (pattern, board)


@given(
    st.lists(
        st.tuples(
            st.sampled_from([1, 2, 31, 32, 127, 128, 129, 256, 700]), st.sampled_from(".AAC$")
        ),
        max_size=40,
    )
)
def test_long_runs_among_short_ones(runs):
    cells, x, y = {}, 0, 0
    for count, symbol in runs:
        cells |= {(x + step, y): ".ABC".find(symbol) for step in range(count) if symbol in "AC"}
        x, y = (0, y + count) if symbol == "$" else (x + count, y)
    text = "x = 0, y = 0, rule = //4\n" + "".join(f"{count}{symbol}" for count, symbol in runs)
    pattern = lg.parse(f"{text}!")
    assert (states_of(pattern), pattern.population) == (cells, len(cells))


@pytest.mark.parametrize("row", ["10000000o$", "10000000o1000$", "5b9999999obo$"])
def test_memory_does_not_follow_the_length_of_runs(row):
    tracemalloc.start()
    pattern = lg.parse(row * 30 + "!")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (pattern.population, peak < 10**6) == (3 * 10**8, True)


def test_a_very_wide_pattern_is_written_a_row_at_a_time():
    pattern = lg.parse("o40$" + "1000000obo$" * 30 + "90$3o!")
    tracemalloc.start()
    text = lg.dumps(pattern)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (lg.parse(text), peak < 30 * 10**6) == (pattern, True)


def test_round_trip_of_a_large_soup():
    soup = lg.Pattern.random(1500, 700, seed=1)
    assert lg.parse(lg.dumps(soup)) == soup


@given(st.text(), st.text())
def test_notes_never_become_cells_or_settings(name, comment):
    noted = GLIDER.replace(name=name + "\nx = 1, y = 1\no!", comments=[comment, "XRLE Gen=5\r3o!"])
    for ending in ("rle", "cells"):
        back = lg.parse(lg.dumps(noted, ending))
        assert (back, back.generation) == (GLIDER, 0)


def test_a_forums_tags_are_not_kept_as_comments():
    post = "Look:\nCode: Select all\n[code]\nx = 3, y = 1\n3o!\n#C [[ ZOOM 8 ]]\n[/code] Thanks"
    assert lg.parse(post).comments == ("Look:", "[[ ZOOM 8 ]]", "Thanks")
