import json

import pytest
from support import GLIDER

import lifegame as lg

NO_PARENT = ["o!", "--rule", "B/S"]


def test_predecessor_prints_a_pattern_file(command):
    status, out, err = command("predecessor", "glider", "-g", 2)
    assert (status, lg.parse(out).advance(2)) == (0, lg.pattern("glider"))
    assert "become it in 2 generations" in err


def test_predecessor_saves_and_reports(command):
    _, out, _ = command("predecessor", lg.dumps(GLIDER), "--small", "-o", "a.rle", "--json")
    facts = json.loads(out)
    assert (facts["kind"], facts["population"], facts["is_smallest"]) == ("found", 5, True)
    assert lg.parse(facts["rle"]).advance() == lg.load("a.rle").advance() == GLIDER


def test_predecessor_says_when_it_has_nothing_to_save(command, tmp_path):
    _, out, _ = command("predecessor", *NO_PARENT, "-o", "a.rle")
    assert out == "none: it is proved that nothing becomes it in 1 generation\n"
    _, out, err = command("predecessor", "o!", "--rule", "rule 90", "--margin", 5, "-o", "a.rle")
    assert out.startswith("undecided: ")
    assert "--margin" in err
    assert command("predecessor", *NO_PARENT, "-o", "-")[1] == ""
    assert not list(tmp_path.iterdir())


def test_discover_lists_and_says_that_the_box_is_exhausted(command):
    assert command("discover", "4x4", "--period", 4, "--move", "-1,1") == (
        0,
        "   5 cells  xq4_153  glider\n"
        "1 spaceship of period 4 moving (-1, 1) in 4x4; the box holds no more\n",
        "",
    )


def test_discover_saves_all_apart(command):
    _, out, _ = command("discover", "6x6", "--period", 2, "--json", "-o", "all.rle")
    facts = json.loads(out)
    assert facts["is_exhausted"]
    assert [lg.parse(each["rle"]).apgcode for each in facts["found"]] == [
        each["code"] for each in facts["found"]
    ]
    assert lg.identify(lg.load("all.rle")).objects == {each["code"]: 1 for each in facts["found"]}


def test_discover_stops_at_a_count_and_centres_a_drawing(command):
    _, out, _ = command("discover", "8x8", "--drawing", "2o$o!", "--count", 3, "--json")
    facts = json.loads(out)
    assert (len(facts["found"]), facts["is_exhausted"]) == (3, False)
    assert all(lg.parse("2o$o!").shift(3, 3) <= lg.parse(each["rle"]) for each in facts["found"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["discover", "8"], "a box is like 8x8"),
        (["discover", "8x8", "--move", "1"], "--move is like 0,1"),
        (["discover", "8x8", "--rule", "B3/S23:T8,8"], "not on torus:8x8"),
        (["discover", "8x8", "-o", "no/such/folder.rle"], "folder"),
        (["predecessor", "glider", "-o", "-", "--json"], "not both"),
        (["predecessor", "glider", "-g", "1e12"], "of memory"),
    ],
)
def test_bad_arguments_get_one_line(command, arguments, words):
    status, out, err = command(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert words in err
