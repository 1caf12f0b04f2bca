"""`lifegame render`, and the tables and charts of `lifegame run --population`."""

from pathlib import Path

from support import GUN

import lifegame as lg


def test_render_makes_the_same_file_as_record(command):
    assert command("render", "gosper glider gun", "-o", "gun.gif") == (0, "", "")
    assert Path("gun.gif").read_bytes() == lg.record(GUN).data


def test_render_labels_a_panel_for_each_rule(command):
    rules = ["--rule", "Life", "--rule", "Seeds"]
    assert command("render", "acorn", "-o", "a.svg", *rules, "-g", 5, "--size", "400x200")[0] == 0
    assert ">Seeds</text>" in Path("a.svg").read_text()


def test_render_finds_the_panels_rules_beside_the_pattern(command):
    world = lg.World(lg.Pattern.random(20, 20, seed=1), board="torus", order="random", seed=5)
    lg.save(world.snapshot(), "soup.rle")
    Path("Side.rule").write_text(
        "@RULE Side\n@TABLE\nn_states:2\nneighborhood:vonNeumann\n010001\n"
    )
    rules = ["--rule", "Life:T20,20", "--rule", "Side:T20,20"]
    assert command("render", "soup.rle", *rules, "--frames", 2, "-o", "a.gif")[0] == 0


def test_run_saves_populations_as_a_table_and_a_chart(command):
    outputs = ["--population", "p.csv", "--population", "p.png"]
    command("run", "**", "--rule", "/2/3", "-g", 1, *outputs)
    assert Path("p.csv").read_text() == "generation,population,state_1,state_2\n0,2,2,0\n1,6,4,2\n"
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_populations_in_an_unknown_users_home_are_refused_clearly(command):
    status, _, errors = command("run", "glider", "-g", 4, "--population", "~no-such-user/p.csv")
    assert status == 1
    assert "there is no folder ~no-such-user" in errors
