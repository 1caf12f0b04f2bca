import pytest

import lifegame as lg
from lifegame.space.boards import as_board, split_board
from lifegame.space.boards.registry import BOARDS_WITH_EDGES


@pytest.mark.parametrize(
    "board",
    [
        lg.Plane(),
        lg.Torus(7, 5),
        lg.Box(1, 900),
        lg.Torus(7, 5, shift_y=-2),
        lg.Fixed(4, 3),
        lg.Sphere(5),
        lg.CrossSurface(4, 3),
        lg.Tube(0, 3),
        lg.Channel(3, 0),
        lg.KleinBottle(4, 3),
        lg.KleinBottle(4, 3, twisted="horizontal", shift=1),
    ],
)
def test_names_and_suffixes_give_the_board_back(board):
    assert as_board(str(board)) == board
    assert (split_board(f"B3/S23{board.suffix}")[1] or lg.Plane()) == board


def test_kinds_differ():
    assert lg.Torus(3, 3) != lg.Box(3, 3)


def test_short_forms():
    assert as_board("Torus: 8 X 4") == lg.Torus(8, 4)
    assert as_board("box:8") == lg.Box(8, 8)
    assert as_board("torus", (7, 5)) == lg.Torus(7, 5)
    assert split_board("B3/S23:t50") == ("B3/S23", lg.Torus(50, 50))


@pytest.mark.parametrize(
    "text",
    [
        "donut",
        "torus",
        "torus:5x",
        "box:-1x4",
        "plane:3x3",
        "box:0x0",
        "torus:0x5",
        "tube:5x5",
        ":T5+1,5+1",
        ":K5*,5*",
        ":K4*,4+1",
        ":P5+1,5",
        ":S4,5",
        ":C0,5",
        ":T5*,5",
        ":Q5",
    ],
)
def test_wrong_boards_are_refused(text):
    with pytest.raises(lg.LifeError):
        as_board(text)


def test_cells_keep_their_place_or_are_centred_or_are_refused():
    board = lg.Torus(10, 6)
    assert board.fit(lg.Rect(7, 3, 3, 3)) == (0, 0)
    assert lg.Rect(8, 3, 4, 2).shift(*board.fit(lg.Rect(8, 3, 4, 2))) == (3, 2, 4, 2)
    with pytest.raises(lg.BoardError, match="3 by 7 cells and does not fit"):
        board.fit(lg.Rect(0, 0, 3, 7))


@pytest.mark.parametrize(("given", "same"), [("K30*+3,20", "K30*+1,20"), ("K31*+1,20", "K31*,20")])
def test_a_klein_bottles_shift_is_read_as_golly_does(given, same):
    assert lg.World(board=given).board == lg.World(board=same).board


def test_no_two_kinds_share_a_name_or_a_suffix():
    names = {kind.kind for kind in BOARDS_WITH_EDGES}
    suffixes = {(kind.letter, kind.endless_sides) for kind in BOARDS_WITH_EDGES}
    assert len(names) == len(suffixes) == len(BOARDS_WITH_EDGES)
