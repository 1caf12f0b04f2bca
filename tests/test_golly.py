"""The whole, from file to file, beside bgolly."""

import warnings
import zipfile

import numpy as np
import pytest
from support import GOLLYS_FAMILIES, at_origin, bgolly, random_rule, soup_for

import lifegame as lg

BOARDS = [
    "plane",
    "torus:45x38",
    "box:44x39",
    "klein:45*x38",
    "klein:45x38*+1",
    "klein:44*+1x39",
    "cross:44x39",
    "sphere:41",
    "torus:45+7x38",
    "torus:45x38-2",
    "tube:0x38",
    "tube:45x0",
    "channel:0x38",
]


def algorithm_for(rule):
    if rule.transition.source or str(rule) in ("WireWorld", "LifeHistory"):
        return "RuleLoader"
    if rule.transition.reach > 1:
        return "Larger than Life"
    return "Generations" if rule.states > 2 else "QuickLife"


def assert_matches(path, generations, folder, rules_dir=None, engines=("auto",), algorithm=None):
    pattern = lg.load(path, rules_dir=rules_dir)
    algorithm = algorithm or algorithm_for(pattern.rule or lg.Rule("Life"))
    theirs = bgolly(path, generations, folder / "out.rle", algorithm, rules_dir)
    for engine in engines:
        ours = lg.World(pattern, engine=engine).advance(generations).snapshot()
        assert at_origin(ours) == at_origin(theirs), (
            f"{path.name}: {pattern.rule} on {pattern.board}, {engine}"
        )


@pytest.mark.parametrize("family", GOLLYS_FAMILIES)
def test_random_rules_on_every_board(golly, tmp_path, family):
    # Golly runs wide rules on only three boards, and B0 literally on none.
    for seed, board in enumerate(["plane"] * 3 + (BOARDS[:3] if family == "larger" else BOARDS)):
        rule = random_rule(family, seed, fills_space=board == "plane")
        soup = lg.Pattern.from_numpy(soup_for(rule, 36, 35, seed), seed % 5, seed % 3)
        text = lg.dumps(soup.replace(rule=rule, board=board))
        # Golly must agree with the canonical spelling, and with that of a MAP as it was given.
        for spelling in {str(lg.Rule(rule)), rule} if family == "map" else [str(lg.Rule(rule))]:
            (tmp_path / "in.rle").write_text(text.replace(str(lg.Rule(rule)), spelling))
            assert_matches(tmp_path / "in.rle", 5 + seed, tmp_path)


@pytest.mark.parametrize(
    ("states", "algorithm"),
    [("", "QuickLife"), ("", "HashLife"), ("/2", "Generations"), ("/4", "Generations")],
)
def test_a_map_of_six_neighbours_is_read_as_each_algorithm_does(golly, tmp_path, states, algorithm):
    runs = lg.dumps(lg.Pattern.random(20, 20, seed=1)).partition("B3/S23")[2]
    (tmp_path / "in.rle").write_text(
        f"x = 20, y = 20, rule = MAPO3sVPh44cNAuhQ4U5acPag{states}{runs}"
    )
    assert_matches(tmp_path / "in.rle", 8, tmp_path, algorithm=algorithm)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["Generations", "Larger-than-Life", "Non-Totalistic", "Loops"])
def test_gollys_patterns_in_other_rules(golly, tmp_path, folder):
    paths = sorted((golly / "Patterns" / folder).rglob("*.rle"))
    assert paths
    engines = ["auto"] if folder == "Larger-than-Life" else ["dense", "tiled", "hashlife"]
    for path in paths:
        assert_matches(path, 8 if "R500" in path.name else 64, tmp_path, golly / "Rules", engines)


@pytest.mark.slow
def test_every_rule_file_of_gollys_on_a_soup(golly, tmp_path):
    paths = [path for path in (golly / "Rules").glob("*.rule") if "shared" not in path.name]
    assert len(paths) > 45
    for path in paths:
        rule = lg.Rule(path)
        if rule.transition.in_uniform_space(0):  # Golly lets that fill only some of the plane.
            continue
        soup = np.random.default_rng(1).integers(0, rule.states, (60, 60))
        soup[:30] *= np.random.default_rng(2).random((30, 60)) < 0.4
        lg.save(lg.Pattern.from_numpy(soup).replace(rule=rule), tmp_path / "in.rle")
        assert_matches(tmp_path / "in.rle", 3, tmp_path, golly / "Rules", ["dense", "hashlife"])


@pytest.mark.parametrize("name", ["WireWorld", "LifeHistory"])
def test_the_built_in_rules_are_gollys(golly, name):
    soup = soup_for(name, 300, 300, seed=1)
    assert np.array_equal(
        lg.evolve(soup, 3, name), lg.evolve(soup, 3, golly / "Rules" / f"{name}.rule")
    )


def test_golly_opens_a_macrocell_of_many_states_in_the_same_place(golly, tmp_path):
    soup = lg.Pattern.from_numpy(soup_for("/2/5", 20, 9, 1), -7, 40).replace(rule="/2/5")
    lg.save(soup, tmp_path / "in.mc")
    assert (
        bgolly(tmp_path / "in.mc", 4, tmp_path / "out.mc", "Generations")
        == lg.World(soup).advance(4).snapshot()
    )


def gollys_patterns(golly):
    """Those in rules that we have, which leaves out only von Neumann's."""
    paths = [path for path in sorted((golly / "Patterns").rglob("*.*")) if "JvN" not in path.parts]
    paths = [path for path in paths if {".rle", ".lif", ".mc", ".mcl"} & set(path.suffixes)]
    assert len(paths) > 250
    return paths


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*line-puffer-unstable.rle. it holds 2 patterns")
def test_all_of_gollys_patterns(golly, tmp_path):
    for path in gollys_patterns(golly):
        pattern = lg.load(path, rules_dir=golly / "Rules")
        algorithm = algorithm_for(pattern.rule or lg.Rule("Life"))
        algorithm = "Larger than Life" if "Larger-than-Life" in path.parts else algorithm
        strobes = pattern.rule and pattern.rule.transition.in_uniform_space(0)
        if algorithm == "Larger than Life" or strobes:  # These cannot write a macrocell.
            assert_matches(path, 2, tmp_path, algorithm=algorithm)
            continue
        algorithm = algorithm.replace("QuickLife", "HashLife")
        theirs = bgolly(path, 4, tmp_path / "out.mc", algorithm, golly / "Rules")
        ours = lg.World(pattern).advance(4).snapshot()
        assert (ours, ours.generation) == (theirs, theirs.generation), path.name


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_gollys_hashlife_patterns_with_their_positions(golly, tmp_path, engine):
    paths = list((golly / "Patterns" / "HashLife").iterdir())
    assert len(paths) > 20
    for path in paths:
        ours = lg.World(lg.load(path), engine=engine).advance(4096).snapshot()
        theirs = bgolly(path, 4096, tmp_path / "out.mc", "HashLife")
        assert ours == theirs, path.name


@pytest.mark.parametrize("ending", ["rle", "mc", "mc.gz"])
@pytest.mark.parametrize("board", ["plane", "torus:31x20"])
def test_golly_opens_our_files_in_the_same_place(golly, tmp_path, ending, board):
    soup = lg.Pattern.random(12, 9, seed=1).shift(18, 3).replace(board=board)
    lg.save(soup, path := tmp_path / f"in.{ending}")
    theirs = bgolly(path, 16, tmp_path / "out.mc", "HashLife")
    assert theirs == lg.World(soup).advance(16).snapshot()


@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "txt", "lif"])
def test_golly_opens_every_text_format_whatever_its_comments(golly, tmp_path, ending):
    words = ("3o$ " * 5400, "o" * 21600, "\N{SNOWMAN}" * 9000)
    soup = lg.Pattern.random(20, 15, 0.2, seed=1).replace(name=words[0], comments=words)
    lg.save(soup, path := tmp_path / f"in.{ending}")
    assert at_origin(bgolly(path, 0, tmp_path / "out.rle", "HashLife")) == at_origin(soup)


@pytest.mark.parametrize(
    "text", ["!\n12.O\n13.O2.3O\n\n11.3O\n", "x = 2, y = 2, h = 5, v = 7\n2o$o!"]
)
def test_old_forms_read_as_in_golly(golly, tmp_path, text):
    (path := tmp_path / "in.txt").write_text(text)
    assert_matches(path, 0, tmp_path)


@pytest.mark.parametrize("name", ["Calcyman-primer", "factorize-84", "NoTimeAtAll-demo", "Flow6"])
def test_gollys_zips(golly, tmp_path, name):
    with zipfile.ZipFile(path := next(golly.rglob(f"{name}.zip"))) as archive:
        archive.extractall(tmp_path)
        first = next(each for each in archive.namelist() if each.endswith((".rle", ".mc")))
    theirs = bgolly(tmp_path / first, 64, tmp_path / "out.rle", "RuleLoader", tmp_path)
    ours = lg.World(lg.load(path, pick=1)).advance(64).snapshot()
    assert at_origin(ours) == at_origin(theirs)


def test_an_installed_gollys_rules_are_found(golly):
    assert lg.Rule("Langtons-Loops") == lg.Rule(golly / "Rules" / "Langtons-Loops.rule")


def test_b0_on_a_finite_board_is_said_to_differ_because_it_does(golly, tmp_path):
    glider = lg.pattern("glider").replace(rule="B0123478/S01234678", board="torus:20x20")
    with pytest.warns(lg.LifeWarning, match="Golly runs it differently"):
        lg.save(glider, path := tmp_path / "in.rle")
    with pytest.warns(lg.LifeWarning, match="Golly runs it differently"):
        ours = lg.World(lg.load(path)).advance(4)
    with warnings.catch_warnings(action="ignore"):
        theirs = bgolly(path, 4, tmp_path / "out.rle")
    assert ours.snapshot() == lg.World(glider).advance(4).snapshot()
    assert theirs.population == 5 != ours.population
