"""Boards from text: our names, such as `torus:50x40`, and Golly's suffixes, such as `:T50,40`."""

import re

from lifegame.errors import BoardError, quoted
from lifegame.space.boards.shapes import (
    Board,
    Box,
    Channel,
    CrossSurface,
    Fixed,
    KleinBottle,
    Plane,
    Sphere,
    Torus,
    Tube,
)
from lifegame.space.geometry import Size

_LETTERS = {
    kind.kind: kind.letter
    for kind in (Torus, Box, Fixed, KleinBottle, CrossSurface, Sphere, Tube, Channel)
}
_ONE_ROW = {"ring": "T", "strip": "P"}
_SIDE = r"([0-9]{1,30})(\*?)([-+][0-9]{1,30})?"
_SIDES = re.compile(rf"{_SIDE}(?:[x,\u00d7]{_SIDE})?")


def as_board(board: Board | str, size: Size | None = None) -> Board:
    """The board of this name or suffix. `size` stands in where the name gives none."""
    if isinstance(board, Board):
        return board
    text = "".join(str(board).lower().split())
    name, _, sides = text.partition(":")
    name = {"klein-bottle": "klein", "cross-surface": "cross"}.get(name, name)
    if text in ("plane", "line"):
        return Plane()
    if re.match(r":?[a-z][0-9]", text):
        return _from_suffix(text.lstrip(":"))
    if name not in _LETTERS | _ONE_ROW:
        raise BoardError(
            f"unknown board {quoted(board)}: use plane, {', '.join(_LETTERS | _ONE_ROW)} or line"
        )
    if not sides:
        sides = _declared(name, size)
    if name in _ONE_ROW:
        return _finite(_ONE_ROW[name], f"{sides}x1", board)
    found = _finite(_LETTERS[name], sides, board)
    if found.kind != name:
        advice = "has 0 for its endless side" if name in ("tube", "channel") else "has no side of 0"
        raise BoardError(f"board {quoted(board)}: a {name} {advice}")
    return found


def split_board(rule: str) -> tuple[str, Board | None]:
    """A rule's spelling without its suffix, as in `B3/S23:T50,40`, and the suffix's board."""
    spelling, colon, suffix = rule.partition(":")
    if not colon or rule.lower().endswith(".rule"):  # Such as C:\rules\My.rule
        return rule, None
    return spelling, _from_suffix("".join(suffix.lower().split()))


def _declared(name: str, size: Size | None) -> str:
    if not (size and all(size)) or name in ("tube", "channel"):
        example = "0x48" if name in ("tube", "channel") else "64" if name in _ONE_ROW else "64x64"
        raise BoardError(f"the board needs a size, as in {name}:{example}")
    return str(size[0]) if name in _ONE_ROW else f"{size[0]}x{size[1]}"


def _from_suffix(suffix: str) -> Board:
    letter, typed = suffix[:1].upper(), f":{suffix.upper()}"
    if letter not in _LETTERS.values():
        raise BoardError(f"unknown board {quoted(typed)}: it starts with T, P, K, C, S or F")
    return _finite(letter, suffix[1:], typed)


def _finite(letter: str, sides: str, typed: str) -> Board:
    def wrong(problem: str) -> BoardError:
        return BoardError(f"board {quoted(typed)}: {problem}")

    if not (parts := _SIDES.fullmatch(sides)):
        raise wrong("its size is not like 50x40 or 50,40")
    width, height = int(parts[1]), int(parts[4] or parts[1])
    twist_x, shift_x, twist_y, shift_y = parts[2], int(parts[3] or 0), parts[5], int(parts[6] or 0)
    if (twist_x or twist_y) and (letter != "K" or twist_x == twist_y):
        raise wrong("a * marks the one twisted pair of edges of a Klein bottle")
    if (shift_x or shift_y) and not (letter in "TK" and width and height):
        raise wrong("only a finite torus or a Klein bottle can have a shift")
    if not (width and height):
        if letter not in "TP":
            raise wrong("it cannot be endless")
        return (Tube if letter == "T" else Channel)(width, height) if width or height else Plane()
    if letter == "T":
        return Torus(width, height, shift_x=shift_x, shift_y=shift_y)
    if letter == "K":
        if shift_y if twist_x else shift_x:
            raise wrong("the shift must be on the twisted edges")
        twisted = "horizontal" if twist_x else "vertical"
        # Any other shift is the same as 1 on an edge of even length, and as none on an odd one.
        shift = int(bool(shift_x or shift_y) and (width if twist_x else height) % 2 == 0)
        return KleinBottle(width, height, twisted=twisted, shift=shift)  # type: ignore[arg-type]
    if letter == "S":
        if width != height:
            raise wrong("a sphere is as wide as it is high")
        return Sphere(width)
    return {"P": Box, "F": Fixed, "C": CrossSurface}[letter](width, height)
