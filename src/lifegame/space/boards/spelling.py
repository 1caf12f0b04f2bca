"""Boards from text: our names, such as `torus:50x40`, and Golly's suffixes, such as `:T50,40`."""

import re

from lifegame.errors import BoardError, quoted
from lifegame.space.boards.board import Board, TypedSide
from lifegame.space.boards.plane import Plane
from lifegame.space.geometry import Size
from lifegame.util import lazy

_ONE_ROW_LETTERS = {"ring": "T", "strip": "P"}
_SIDE = r"([0-9]{1,30})(\*?)([-+][0-9]{1,30})?"
_SIDES = lazy.regex(rf"{_SIDE}(?:[x,\u00d7]{_SIDE})?")


def as_board(board: Board | str, size: Size | None = None) -> Board:
    """The board with this name or suffix. `size` is used if the text gives no size."""
    if isinstance(board, Board):
        return board
    text = "".join(str(board).lower().split())
    name, _, sides = text.partition(":")
    name = {"klein-bottle": "klein", "cross-surface": "cross"}.get(name, name)
    if text in ("plane", "line"):
        return Plane()
    if re.match(r":?[a-z][0-9]", text):
        return _from_suffix(text.lstrip(":"))
    kinds = {kind.kind: kind for kind in _kinds_with_edges()}
    if name in _ONE_ROW_LETTERS:
        width = sides or _required_size(size, f"{name}:64")[0]
        return _from_letter(_ONE_ROW_LETTERS[name], f"{width}x1", board)
    if name not in kinds:
        names = ", ".join([*kinds, *_ONE_ROW_LETTERS])
        raise BoardError(f"unknown board {quoted(board)}: use plane, {names} or line")
    is_endless = kinds[name].endless_sides > 0
    if not sides:
        example = f"{name}:0x48" if is_endless else f"{name}:64x64"
        sides = "{}x{}".format(*_required_size(None if is_endless else size, example))
    found = _from_letter(kinds[name].letter, sides, board)
    if found.kind != name:
        advice = "has 0 for its endless side" if is_endless else "has no side of 0"
        raise BoardError(f"board {quoted(board)}: a {name} {advice}")
    return found


def split_board(rule: str) -> tuple[str, Board | None]:
    """Split a rule such as `B3/S23:T50,40` into its spelling and its board, which may be None."""
    spelling, colon, suffix = rule.partition(":")
    if not colon or rule.lower().endswith(".rule"):  # Such as C:\rules\My.rule
        return rule, None
    return spelling, _from_suffix("".join(suffix.lower().split()))


def check_same_board(of_rule: Board | None, given: Board | None) -> None:
    """Refuse a board that differs from the one in the rule's suffix, if there are both."""
    if of_rule and given and of_rule != given:
        raise BoardError(f"the rule names the board {of_rule}, but {given} is given")


def _kinds_with_edges() -> list[type[Board]]:
    """They are imported only here, since most patterns are on the plane."""
    from lifegame.space.boards.registry import BOARDS_WITH_EDGES

    return BOARDS_WITH_EDGES


def _required_size(size: Size | None, example: str) -> Size:
    if not (size and all(size)):
        raise BoardError(f"the board needs a size, as in {example}")
    return size


def _from_suffix(suffix: str) -> Board:
    letter, typed = suffix[:1].upper(), f":{suffix.upper()}"
    letters = list(dict.fromkeys(kind.letter for kind in _kinds_with_edges()))
    if letter not in letters:
        listed = f"{', '.join(letters[:-1])} or {letters[-1]}"
        raise BoardError(f"unknown board {quoted(typed)}: it starts with {listed}")
    return _from_letter(letter, suffix[1:], typed)


def _from_letter(letter: str, sides: str, typed: str) -> Board:
    """The board with this letter and these sides. `typed` is the user's text, for an error."""
    try:
        across, down = _typed_sides(sides)
        return _kind_for(letter, (across.length, down.length).count(0)).from_sides(across, down)
    except BoardError as error:
        raise error.within(f"board {quoted(typed)}") from None


def _typed_sides(sides: str) -> tuple[TypedSide, TypedSide]:
    if not (parts := _SIDES.fullmatch(sides)):
        raise BoardError("its size is not like 50x40 or 50,40")
    across = TypedSide(int(parts[1]), bool(parts[2]), int(parts[3] or 0))
    return across, TypedSide(int(parts[4] or parts[1]), bool(parts[5]), int(parts[6] or 0))


def _kind_for(letter: str, endless_sides: int) -> type[Board]:
    """The class for a letter, which can stand for several: T is a torus, a tube or the plane."""
    kinds = {kind.endless_sides: kind for kind in _kinds_with_edges() if kind.letter == letter}
    if 1 in kinds:  # A letter that allows one side of 0 also allows two, for the plane.
        kinds[2] = Plane
    if endless_sides not in kinds:
        raise BoardError("it cannot be endless" if endless_sides else "it needs a side of 0")
    return kinds[endless_sides]
