"""Zips, rule files and spellings as Golly's users pass them round."""

import io
import zipfile

import pytest
from support import GLIDER, at_origin

import lifegame as lg
from lifegame.formats import archives

PUSH = "@RULE Push\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n{}\n"
BLOCK, SEED = "x = 2, y = 2\n2o$2o!", "x = 1, y = 1, rule = Push\nA!"


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def test_a_zip_brings_its_rule_and_nothing_in_it_is_run_or_unpacked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"init.py": "open('ran', 'w')", "README.txt": "Hello", "../a/seed.rle": SEED}
    files |= {"Rules/Push.rule": PUSH.format("100002"), "__MACOSX/._seed.rle": "\0"}
    with pytest.warns(lg.LifeWarning, match="scripts are not run"):
        seed = lg.parse(zipped(files))
    assert lg.World(seed).advance().get(0, 0) == 2
    assert not any(tmp_path.iterdir())


def test_one_of_a_zips_patterns_can_be_picked():
    data = zipped({"block.rle": BLOCK, "glider.cells": ".O\n..O\nOOO"})
    with pytest.warns(lg.LifeWarning, match=r"1 'block.rle', 2 'glider.cells'"):
        assert lg.parse(data).population == 4
    assert lg.parse(data, pick=2) == GLIDER


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"make.lua": ""}, "holds no pattern file"),
        ({"[Content_Types].xml": ""}, "export it as CSV"),
        ({"a.rle": SEED, "Push.rule": PUSH.format("1,0")}, r"Push.rule, line 6: a transition"),
        ({"a.rle": BLOCK + " " * 5000}, "past the limit"),
    ],
)
def test_a_zips_faults_are_named(monkeypatch, files, message):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 1000)
    with pytest.raises(lg.LifeError, match=message):
        lg.parse(zipped(files))


@pytest.mark.parametrize(
    "line", ["1,0,0,0,0,2 decay", "100002 it ages", "1 0 0 0 0 2 -- why", "var a{1}\na,0,0,0,0,2"]
)
def test_transitions_as_people_write_them(line):
    assert lg.parse(f"A!\n{PUSH.format(line)}").rule == lg.parse(f"A!\n{PUSH.format(100002)}").rule


@pytest.mark.parametrize(("name", "rule"), [("B36_S23", "B36/S23"), ("WireWorld", "WireWorld")])
def test_a_rule_file_of_colours_alone_colours_its_rule(tmp_path, name, rule):
    (tmp_path / f"{name}.rule").write_text(f"@RULE {name}\n@COLORS\n1 10 20 30\n")
    (path := tmp_path / "a.rle").write_text(f"x = 1, y = 1, rule = {rule}\no!")
    for found in (lg.load(path).rule, lg.Rule(tmp_path / f"{name}.rule")):
        assert (found, found.colours[1]) == (lg.Rule(rule), (10, 20, 30))
    assert lg.Rule(rule).colours.get(1) != (10, 20, 30)


def test_the_rules_in_gollys_user_folder_are_found(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (folder := tmp_path / ".golly" / "Rules").mkdir(parents=True)
    (folder / "Push.rule").write_text(PUSH.format("100002"))
    assert lg.parse(SEED).rule.states == 3


def test_mcells_colours_in_life_are_all_alive():
    text = "#MCell 4.00\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L .A$..C$BHA"
    assert at_origin(lg.parse(text)) == GLIDER


@pytest.mark.parametrize("spelling", ["R2,C2,S,B5", "R2,C2,S5-9,B0-3"])
def test_hrot_is_not_respelt_where_golly_would_take_m1_otherwise(spelling):
    assert str(lg.Rule(spelling)) == f"{spelling},NM"


@pytest.mark.parametrize(
    ("first_saved", "spelling"),
    [("R2,C0,M1,S0..0,B5..5,NM", "R2,C2,S,B5"), ("R2,C0,M1,S6..10,B0..3,NM", "R2,C2,S5-9,B0-3")],
)
def test_what_the_first_version_saved_for_those_means_the_same(first_saved, spelling):
    assert lg.Rule(first_saved) == lg.Rule(spelling)


def test_a_web_address_is_not_fetched():
    with pytest.raises(lg.FileError, match="downloads nothing"):
        lg.load("https://example.org/patterns/glider.rle")
