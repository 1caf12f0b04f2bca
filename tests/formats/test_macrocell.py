import gzip

import pytest
from hypothesis import given
from support import GLIDER, GUN, patterns, states_of

import lifegame as lg
from lifegame.formats import archives

HEAD = "[M2] (test)\n#R B3/S23\n"


@pytest.fixture(scope="module")
def vast():
    """4^24 gliders on a grid, in 25 lines."""
    nodes = [f"{level} {level - 3} {level - 3} {level - 3} {level - 3}" for level in range(4, 28)]
    return lg.parse("\n".join([HEAD, ".*$..*$***$", *nodes]))


def test_the_roots_last_quarter_starts_at_0_1():
    assert lg.parse(HEAD + ".*$..*$***$\n4 0 0 0 1\n") == GLIDER.shift(0, 1)


def test_short_and_full_pictures_and_any_spaces():
    lines = ["........$.......*", "$$$$$$$*$", "$$$$$$$********", "$", "4\t1  2\xa03 4 "]
    expected = [(-8 + 7, -7 + 1), (0, -7 + 7), *[(x, 1 + 7) for x in range(-8, 0)]]
    assert list(lg.parse(HEAD + "\n".join(lines))) == expected


def test_many_states():
    assert states_of(lg.parse("[M2]\n1 0 3 255 0\n2 0 0 0 1")) == {(1, 1): 3, (0, 2): 255}


@given(patterns() | patterns(states=256))
def test_round_trip(pattern):
    assert lg.parse(lg.dumps(pattern, "mc")) == pattern


def test_all_that_came_with_the_cells_is_kept():
    details = {"generation": 10**30, "name": "G", "author": "Ann", "comments": ("R one", "G 5")}
    pattern = GLIDER.shift(1, 5).replace(rule="B36/S23:T7,9", **details)
    back = lg.parse(lg.dumps(pattern, "mc"))
    assert (back, back.rule, back.board) == (pattern, pattern.rule, pattern.board)
    assert {name: getattr(back, name) for name in details} == details


def test_a_vast_pattern_is_never_expanded(vast):
    assert vast.population == 5 * 4**24 > 10**15
    moved = vast.shift(4, 3)
    assert (vast | moved).population == 2 * vast.population
    assert (vast | moved) - moved == vast
    assert vast.rotate(90).rotate(270) == vast != vast.rotate(90)
    assert vast.crop(0, 1, 8 * 10**6, 8).population == 5 * 10**6
    assert len(text := lg.dumps(moved, "mc")) < 20_000
    assert lg.parse(text) == moved
    world = lg.World(vast).advance(400)
    world.engine = "hashlife"
    assert world.advance(4 * 10**9).snapshot() == vast.shift(10**9 + 100, 10**9 + 100)
    assert world.raster(world.bounds, 20).pixels[50, 50] == 20  # 5 in 64, in 255ths.


@pytest.mark.parametrize(
    "expand", [lg.dumps, lg.Pattern.to_numpy, list, lambda pattern: lg.dumps(pattern, "cells")]
)
def test_expanding_it_is_refused_with_a_pointer_to_macrocell(vast, expand):
    with pytest.raises(lg.TooLargeError, match="macrocell"):
        expand(vast)


@pytest.mark.parametrize("engine", ["reference", "dense", "tiled"])
def test_engines_that_would_expand_it_refuse(vast, engine):
    world = lg.World(vast)
    with pytest.raises(lg.TooLargeError):
        world.engine = engine
    assert world.advance(4).snapshot() == vast.shift(1, 1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("4 2 0 0 0", "line 3: it refers to node 2"),
        ("4 1 0 0 0", "line 3: it refers to node 1"),
        ("*$\n5 1 0 0 0", "line 4: a node of level 5 has node 1, of level 3"),
        ("*$\n0 0 0 0 0", "line 4: a node's level"),
        ("999999 0 0 0 0", "line 3: a node's level"),
        ("1 0 256 0 0", "line 3: the state 256"),
        ("*$\n#C Between.\n\n4 1 0 3 0", "line 6: it refers to node 3"),
        ("*********$", "line 3: .* neither"),
        ("*$\n4 1 0", "line 4: .* neither"),
        ("*$\n4 1 0 0 0\n**$", "cut short"),
        ("*$\n**$\n4 1 0 0 0\n4 2 0 0 0", "cut short"),
        ("1 2 0 0 0", "no state 2"),
        ("#G soon", "line 3: the generation"),
        ("", "no nodes"),
    ],
)
def test_faults_are_named(body, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.parse(HEAD + body)


@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "txt"])
def test_every_format_can_be_gzipped(tmp_path, ending):
    lg.save(GUN, path := tmp_path / f"gun.{ending}.gz")
    assert gzip.decompress(path.read_bytes()).decode() == lg.dumps(GUN, ending)
    assert lg.load(path.rename(tmp_path / "renamed")) == GUN


def test_bad_gzip_files(tmp_path, monkeypatch):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(b"o!" + b" " * 5000)[:-9])
    with pytest.raises(lg.FormatError, match="cut short"):
        lg.load(path)
    path.write_bytes(gzip.compress(b"o!" + b" " * 5000))
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 1000)
    with pytest.raises(lg.TooLargeError, match="past the limit"):
        lg.load(path)
