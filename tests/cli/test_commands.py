import json
import re
from pathlib import Path

import pytest
from support import GLIDER, GUN

import lifegame as lg
from lifegame.cli.app import COMMANDS

DIAMOND = "___*___ / __*_*__ / _*___*_ / __*_*__ / ___*___"


def test_run_prints_json(command):
    status, out, err = command("run", "b2o$2o$bo!", "-g", "1_103", "--json", "--engine", "dense")
    facts = json.loads(out)
    assert (status, err) == (0, "")
    assert facts.pop("seconds") > 0
    assert facts == {
        "rule": "B3/S23",
        "board": "plane",
        "generation": 1103,
        "population": 116,
        "bounds": {"x": -240, "y": -258, "width": 501, "height": 525},
        "engine": "dense",
    }


def test_run_prints_a_summary_and_a_picture(command):
    _, out, _ = command("run", "-", "-g", "2^2", stdin="!Name: [b]\x1b[2J\n.O\n..O\nOOO")
    assert out.startswith("[b]\\x1b[2J\ngeneration 4: 5 cells in 3 x 3 at (1, 1)\n")
    assert out.endswith("\n_*_\n__*\n***\n")


def test_a_saved_run_goes_on_where_it_stopped(command):
    assert command("run", r".O\n..O\nOOO", "-g", "6", "-o", "a.rle") == (0, "", "")
    command("run", "a.rle", "-g", "34", "-o", "a.rle")
    assert (lg.load("a.rle"), lg.load("a.rle").generation) == (GLIDER.shift(10, 10), 40)


def test_random_fills_the_board(command):
    _, out, _ = command(
        "run", "--random", 0.3, "--seed", 5, "--board", "box:40x9", "-g", 0, "-o", "-"
    )
    assert lg.parse(out) == lg.Pattern.random(40, 9, 0.3, seed=5)


def test_convert(command):
    Path("in.cells").write_text("!Name: Glider\n.O\n..O\nOOO")
    assert command("convert", "in.cells", "out.rle", "--rule", "HighLife")[0] == 0
    assert (lg.load("out.rle"), lg.load("out.rle").name) == (GLIDER, "Glider")


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(
    "line", ["run {} -g 0", "identify {}", "convert {} -", "render {} -o a.png"]
)
def test_a_message_names_the_option_that_settles_a_file(command, line):
    Path("either.csv").write_text("4,4\n4,5\n5,4\n5,5\n")
    Path("two.rle").write_text("x = 1, y = 1\no!\nx = 2, y = 2\n2o$2o!")
    status, _, err = command(*line.format("either.csv").split())
    assert (status, "--format table or --format positions" in err) == (1, True)
    assert command(*line.format("either.csv --format positions").split())[0] == 0
    status, _, err = command(*line.format("two.rle").split())
    assert (status, "holds 2 patterns" in err) == (0, True)
    status, _, err = command(*line.format("two.rle --pick 2").split())
    assert (status, "holds 2 patterns" in err) == (0, False)
    assert "downloads nothing" in command(*line.format("https://example.org/a.rle").split())[2]
    assert "built-in pattern" in command(*line.format("glider --format gif").split())[2]


@pytest.mark.filterwarnings("default")
def test_convert_says_what_it_drops(command):
    status, _, err = command("convert", "bo$2bo$3o!", "out.txt", "--rule", "HighLife")
    assert (status, Path("out.txt").read_text()) == (0, ".*.\n..*\n***\n")
    assert re.fullmatch(r"lifegame: note: .*does not keep the rule B36/S23.*\n", err)


def test_play_steps_on_each_enter_and_ends_with_the_input(command):
    status, out, err = command("play", DIAMOND, "--step", "--board", "torus", stdin="\n\n\n")
    fields = [field.splitlines()[1:] for field in out.split("\n\n")]
    assert (status, err) == (0, "")
    assert fields[0] == DIAMOND.split(" / ")
    assert ["".join(field).count("*") for field in fields] == [8, 16, 6, 0]
    assert fields[3] == ["_______"] * 5


def test_play_on_the_plane_shows_movement(command):
    _, out, _ = command("play", "bo$2bo$3o!", "--step", stdin="\n" * 4 + "q\n\n")
    assert out.endswith("generation 4: 5 cells\n____\n__*_\n___*\n_***\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run glider.rle -g 1", "cannot read glider.rle: No such file"),
        ("run o! -g many", "whole number"),
        ("run o!", "--generations"),
        ("run -g 1", "give a PATTERN"),
        ("run o! --random 0.5 -g 1", "not both"),
        ("run o! --seed 1 -g 1", "--seed goes with"),
        ("run --random 50 -g 1", "from 0 to 1"),
        ("run o! -g 1 --rule B9", "9 is more"),
        ("run o! -g 1 --threads x", "--threads"),
        ("run o! -g 1 --fast", "--fast"),
        ("run 9o! -g 1 --board torus:5x5", "does not fit"),
        ("run o! -g 1 --board torus:9999999x9999999", "of memory"),
        ("run 3o! -g 1e18 --board box:9 -o no/out.rle", "no folder"),
        ("run 3o! -g 1e18 --board box:9 -o out.doc", "which format"),
        ("convert - out.rle", "standard input: there is no pattern"),
        ("walk", "walk"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, message):
    status, out, err = command(*arguments.split())
    assert status != 0
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rnu glider", "no command 'rnu': did you mean run?"),
        ("run glider --generation 1", "no option '--generation': did you mean --generations?"),
        ("run glider -g", "-g needs a value"),
        ("run glider --generations=--", "--generations needs a value"),
        ("run glider --gen 1", "did you mean --generations?"),
        ("run -- glider -g 1", "'-g' is one argument too many"),
        ("run glider gun -g 1", "'gun' is one argument too many"),
        ("run glider -g 1 --pick first", "--pick"),
        ("run glider", "--generations"),
        ("render glider", "--output"),
        ("convert glider", "OUT"),
        ("-x", "no option '-x'"),
    ],
)
def test_a_command_line_that_cannot_be_read_has_status_2(command, arguments, message):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "arguments",
    [
        "identify 3o$$$$2o$2o! -g 9 --area -1,-1,5,3",
        "identify --area=-1,-1,5,3 --generations=9 3o$$$$2o$2o!",
        "identify -g9 3o! --json --seconds 9",
        "identify -g 9 -- ---/OOO/---",
    ],
)
def test_options_come_in_any_order_and_values_may_start_with_a_dash(command, arguments):
    status, out, _ = command(*arguments.split())
    assert (status, "xp2_7" in out) == (0, True)


def test_the_help_lists_every_command(command):
    status, out, _ = command("--help")
    assert (status, re.findall(r"^  (\w+)  ", out, re.MULTILINE)) == (0, list(COMMANDS))
    assert command("--version") == (0, f"lifegame {lg.__version__}\n", "")


def test_play_prints_one_row_a_generation_for_a_line(command):
    assert command("play", "*", "--rule", "rule 90", "-g", 2)[1] == "__*__\n_*_*_\n*___*\n"
    assert (
        command("play", "_*_", "--rule", "rule 1", "--board", "ring", "--step", stdin="\n\n")[1]
        == "_*_\n___\n***\n"
    )
    assert command("play", "*", "--rule", "rule 1", "-g", 2)[1] == "__*__\n*___*\n__*__\n"


def test_play_shows_further_states_as_digits(command):
    assert command("play", "**", "--rule", "brians brain", "-g", 1)[1].endswith("\n**\n22\n**\n")


def test_a_rule_file_and_an_order(command):
    Path("rules").mkdir()
    Path("rules/Fill.rule").write_text(
        "@RULE Fill\n@TABLE\nn_states:2\nneighborhood:oneDimensional\n0101"
    )
    arguments = [
        "run",
        "*___",
        "--rule",
        "Fill",
        "--rules-dir",
        "rules",
        "--board",
        "strip",
        "-g",
        1,
    ]
    assert command(*arguments)[1].endswith("\n**__\n")
    assert command(*arguments, "--order", "in-place")[1].endswith("\n****\n")


def test_rules_lists_and_searches(command):
    assert "two-species" in command("rules")[1]
    assert [line.split("  ")[0] for line in command("rules", "MAZECTRIC")[1].splitlines()] == [
        "Mazectric",
        "Mazectric with Mice",
    ]
    assert "did you mean HighLife" in command("rules", "hihglife")[2]


@pytest.mark.parametrize("name", ["far.rle", "far.cells"])
def test_a_result_that_its_format_cannot_hold_is_saved_beside_it(command, name):
    status, _, err = command("run", lg.dumps(GUN), "-g", "1e12", "-o", name)
    assert (
        status,
        err.splitlines()[-1].endswith("saved it as far.gen1000000000000.mc instead"),
    ) == (1, True)
    assert lg.load("far.gen1000000000000.mc") == lg.World(GUN).advance(10**12).snapshot()


@pytest.mark.parametrize(
    "source", ["Glider", "xq4_153", "010/001/111", "[[0,1,0],[0,0,1],[1,1,1]]"]
)
def test_what_can_stand_for_a_pattern(command, source):
    assert json.loads(command("run", source, "-g", 8, "--json")[1])["population"] == 5


@pytest.mark.parametrize(
    "name", ["glidr.rle", "oo.txt", "./o.mc", "*.rle", "patterns/glider", "O.CELLS"]
)
def test_a_mistyped_file_name_is_a_missing_file(command, name):
    assert "No such file" in command("run", name, "-g", 1)[2]


def test_a_file_comes_before_a_built_in_name_and_a_slip_gets_a_suggestion(command):
    Path("glider").write_text("3o!")
    assert ": 3 cells" in command("run", "glider", "-g", 0)[1]
    assert "did you mean 'acorn'" in command("run", "acron", "-g", 0)[2]


def test_patterns_lists_and_searches(command):
    assert len(command("patterns")[1].splitlines()) > 100
    assert re.search(r"Gosper glider gun +gun, period 30 ", command("patterns", "GUN")[1])
    assert command("patterns", "zzz")[0] == 1


@pytest.mark.parametrize("arguments", [["glider.rle"], ["--rule", "Seeds", "--no-browser"]])
def test_a_file_or_an_option_with_no_command_opens_the_app(command, monkeypatch, arguments):
    opened = []
    monkeypatch.setattr("lifegame.app.launch.launch", lambda host, *_: opened.append(host.close()))
    Path("glider.rle").write_text("bo$2bo$3o!")
    assert (command(*arguments)[0], len(opened)) == (0, 1)


@pytest.mark.parametrize("order", ["in-place", "random"])
def test_a_run_in_two_halves_keeps_its_order(command, order):
    start = ["--random", 0.4, "--seed", 3, "--board", "torus:20x20", "--order", order]
    assert command("run", *start, "-g", 5, "-o", "half.rle") == (0, "", "")
    assert command("run", "half.rle", "-g", 5, "-o", "-") == command(
        "run", *start, "-g", 10, "-o", "-"
    )
    assert f"{order} order" in command("run", "half.rle", "-g", 0)[1]


def test_an_option_that_takes_one_value_is_not_dropped_in_silence(command):
    status, _, err = command("run", "glider", "-g", 1, "-o", "a.rle", "--output", "b.rle")
    assert status == 2
    assert "--output is given twice" in err


def test_an_unknown_option_suggests_one_only_if_that_is_alike(command):
    assert "did you mean --statistics?" in command("identify", "pulsar", "--heat")[2]
    assert "did you mean" not in command("rules", "--alpha")[2]
