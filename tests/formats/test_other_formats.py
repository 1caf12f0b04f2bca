"""Life 1.06, MCell, apgcodes, tables, arrays and images."""

import gzip
import io

import numpy as np
import pytest
from PIL import Image
from support import GLIDER, at_origin, states_of

import lifegame as lg

CELLS = GLIDER.to_numpy()


@pytest.mark.parametrize(
    "text",
    [
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "My glider\n#life 1.06\r\n#D note\r\n+1\t0\r\n\r\n 2  1\r\n0,2\r\n1 2\r\n2 2\r\n2 2",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "0,1,0\n0,0,1\n1,1,1",
        "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        "sep=;\n;1;\n;;1\n1;1;1\n",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        '"0","1","0"\n"0","0","1"\n"1","1","1"',
        "0, 1\n0, 0, 1\n\n1, 1, 1",
        "# saved by NumPy\n0.0e+00 1.0e+00 0.0e+00\n0 0 1\n1. 1. 1.",
        "Glider,,\n0,1,0\n0,0,1\n1,1,1",
        "Glider, found in 1970\n\n0,1,0\n0,0,1\n1,1,1",
        "A glider\n0 1 0\n0 0 1\n1 1 1",
        "a,b,c\n0,1,0\n0,0,1\n1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        ",a,b,c\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        ",x,\n,,X\nx,x,x",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "array([[False, True, False], [False, False, True], [True, True, True]])",
        "LWSS\nbo$2bo$3o!",
        "Box\nbo$2bo$3o!",
        "1970\nbo$2bo$3o!",
        "x = 3, y = 3\nBo$2Bo$3O!",
        "# 3 3\n0 1 0\n0 0 1\n1 1 1",
        "Glider,,\n.O.\n..O\nOOO",
        "Glider\n------\n.O.\n..O\nOOO",
        "Glider\n======\n0,1,0\n0,0,1\n1,1,1",
        "p46\n.O.\n..O\nOOO",
        "#Game of Life glider\nbo$2bo$3o!",
        "P3 1970\nx = 3, y = 3\nbo$2bo$3o!",
        "░░██░░\n░░░░██\n██████",
        "x = 3, y = 3, rule = /2/3\n.a$2.a$3a!",
        "010\n001\n111",
        "```csv\n0,1,0\n0,0,1\n1,1,1\n```",
        ".0.\n..0\n000",
        "bob\nbbo\nooo",
        "\u25a1\u25a0\u25a1\n\u25a1\u25a1\u25a0\n\u25a0\u25a0\u25a0",
        "\u2b1c\ufe0f\u2b1b\u2b1c\n\u2b1c\u2b1c\u2b1b\n\u2b1b\u2b1b\u2b1b",
        "-+-\n--+\n+++",
        " @\n  @\n@@@",
    ],
)
def test_more_ways_to_write_a_glider(text):
    assert lg.parse(text) == GLIDER
    assert lg.parse(gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))) == GLIDER


def test_life_106_keeps_its_coordinates():
    assert (
        list(lg.parse("#Life 1.06\n40 -7\n41 -7"))
        == list(lg.parse("40 -7\n41 -7"))
        == [(40, -7), (41, -7)]
    )


def test_an_empty_row_of_a_table_counts():
    pattern = lg.parse("2;0\n;\n0;255\n;\n", rule="/2/256")
    assert (states_of(pattern), pattern.size) == ({(0, 0): 2, (1, 2): 255}, (2, 4))


def test_apgcodes():
    assert at_origin(lg.parse("xq4_153")) == lg.parse("OOO\n..O\n.O.")
    assert lg.parse(" XS4_33\n") == lg.pattern("block")
    assert lg.parse("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401").population == 72
    assert list(lg.parse("xs4_1w1x1yz1")) == [(0, 0), (3, 0), (7, 0), (47, 0)]
    assert lg.parse("xp2_7/b36s23").rule == lg.Rule("HighLife")


def test_mcell():
    text = (
        "#MCell 4.20\n#GAME Generations\n#RULE /2/40\n#BOARD "
        "8x6\n#WRAP 1\n#D Hello\n#L ..A$\n#L ..2aA"
    )
    pattern = lg.parse(text)
    assert states_of(pattern) == {(3, 2): 1, (3, 3): 25, (4, 3): 25}
    assert (str(pattern.rule), pattern.board, pattern.comments) == (
        "/2/40",
        lg.Torus(8, 6),
        ("Hello",),
    )


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def image(pixels, format="PNG", **options):
    return saved(lambda file: Image.fromarray(pixels).save(file, format, **options))


FRAMED = np.pad(CELLS, 1)
ENLARGED = np.kron(FRAMED, np.ones((8, 8), np.uint8))


@pytest.mark.parametrize(
    "data",
    [
        *[
            saved(lambda file, kind=kind: np.save(file, CELLS.astype(kind)))
            for kind in ("?", ">i4", "f")
        ],
        saved(lambda file: np.save(file, np.asfortranarray(CELLS))),
        *[image(255 - 255 * CELLS, format) for format in ("PNG", "GIF", "BMP", "TIFF", "PPM")],
        image(255 - 255 * CELLS, "WEBP", lossless=True),
        image(255 - 255 * ENLARGED, "JPEG"),
        image(255 * FRAMED),
        image(CELLS),
        image(40 * FRAMED),
        image(255 - 255 * np.kron(CELLS, np.ones((10, 10), np.uint8))),
        image(np.dstack([255 - 255 * FRAMED, 255 * (np.arange(25).reshape(5, 5) > 0)]).astype("B")),
        *[lg.record(GLIDER, frames=1, theme=theme).data for theme in ("light", "dark")],
        image(60000 * FRAMED.astype(np.uint16)),
        image(np.array([[10, 60, 20], [120, 255, 120]], np.uint8)[ENLARGED]),
        image(np.array([[0, 0, 0, 0], [255, 255, 255, 255]], np.uint8)[CELLS]),
        b"P1\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
    ],
    ids=lambda data: repr(data[:6]),
)
def test_arrays_and_images(data):
    assert at_origin(lg.parse(data)) == at_origin(lg.parse(gzip.compress(data))) == GLIDER


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("#Life 1.06\n1 2\n3\n", "line 3: '3' is not a cell's x and y"),
        ("1 0\n2 1\n0 2", "states or positions"),
        ("0,1\n0,0.5", "line 2: '0.5' is not a state"),
        ("0,1,0,0\n0,256,0,0", "line 2: '256'"),
        ("0,1,0\n0,-1,0", "line 2: '-1'"),
        ("0,1,0\nthe end", "line 2: 'the end'"),
        ("0,?,0\n0,0,1", "line 1: '\\?'"),
        ("?,1,0\n0,0,1", "line 1: '\\?'"),
        ("0 1 0\n0 0\n1 1 1", "line 2: this row's length"),
        ("#DIV/0!,1,0\n0,0,1", "line 1: '#DIV/0!'"),
        ("OO.\n#.O\n.O.", "line 2: both # and O"),
        ("oOo\nooO", "both O and o"),
        ("AA.\n.O.", "line 1: 'A'"),
        ("NA,1,NA\n1,1,1", "line 1: 'NA'"),
        ("X,O,X\nO,O,X", "both o and x"),
        ("[[0,1,0],[1,1", "cut short"),
        ("Notes\n-----", "not a pattern"),
        ("404", "not a pattern"),
        ("1,0\n2,1\n0,2", "states or positions"),
        ("0,1,2\n2,0,0", "states or column numbers"),
        ("xs5_33", "holds 4 cells"),
        ("xq4_15y", "not an apgcode"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "does not hold its cells"),
        ("#MCell 4.0\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "line 2: MCell's game"),
        ("#MCell 4.0\n#L A\n#L A?", "line 3: '\\?'"),
        (saved(lambda file: np.save(file, np.array([{}]))), "cannot read"),
        (saved(lambda file: np.save(file, CELLS))[:-2], "cannot read"),
        (saved(lambda file: np.save(file, np.ones((2, 2, 2)))), "2-D"),
        (image(ENLARGED)[:60], "damaged or cut short"),
        (b"PK\x03\x04....", "zip archive"),
        ("<!DOCTYPE html>\n<pre>\nx = 1, y = 1\no!</pre>", "not a pattern"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_faults_are_named(content, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.parse(content)


@pytest.mark.parametrize(
    "text",
    [
        "rule = B36/S23, x = 3, y = 3\nbo$2bo$3o!",
        "x: 3, y: 3, rule: B36/S23\nbo$2bo$3o!",
        "rule = B36/S23\nx = 3, y = 3\nbo$2bo$3o!",
        "#Life 1.06\n#R 23/36\n0 0",
        "!Rule: HighLife\nOOO",
        "Rule: B36/S23\nxp2_7",
    ],
)
def test_a_rule_is_never_dropped(text):
    assert lg.parse(text).rule == lg.Rule("HighLife")


def test_a_title_does_not_make_the_first_column_an_index():
    assert lg.parse("Wire\n0,1,1\n1,3,3\n2,3,3", rule="WireWorld").size == (3, 3)
    assert lg.parse(",a,b\n0,1,1\n1,1,1") == lg.pattern("block")


@pytest.mark.parametrize("text", ["#Life 1.05\n#P 0 0\n***", "#MCell 4.20\n#L 3A", "[M2]\n***$"])
def test_a_rule_in_a_title_holds_unless_the_file_has_its_own(text):
    assert lg.parse(f"A row, rule = B36/S23\n{text}").rule == lg.Rule("HighLife")
    own = "#RULE 23/3" if "MCell" in text else "#R 23/3"
    assert lg.parse(f"A row, rule = B36/S23\n{text}\n{own}").rule == lg.Rule("Life")
