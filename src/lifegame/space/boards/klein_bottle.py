"""The Klein bottle."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from lifegame.errors import BoardError, quoted
from lifegame.space.boards.board import (
    MISPLACED_TWIST,
    Board,
    Coordinate,
    TypedSide,
    reversed_if,
)


@dataclass(frozen=True)
class KleinBottle(Board):
    """A board of `width` by `height` cells with opposite edges joined, one pair with a twist.

    `twisted` names that pair: "vertical" for the left and right edges, or "horizontal" for the top
    and bottom. A pattern that crosses a twisted edge comes back mirrored. `shift=1` also offsets
    the twisted edges by one cell, and needs them to be of even length.

    >>> lg.KleinBottle(10, 10).locate(10, 2)
    (0, 7)
    """

    _: KW_ONLY
    twisted: Literal["horizontal", "vertical"] = "vertical"
    shift: int = 0
    kind, letter, label = "klein", "K", "Klein bottle"
    is_in_golly = True

    @classmethod
    def from_sides(cls, across: TypedSide, down: TypedSide) -> Board:
        """The Klein bottle for a parsed spelling. With no `*`, the vertical edges are twisted."""
        if across.is_twisted and down.is_twisted:
            raise BoardError(MISPLACED_TWIST)
        twisted, straight = (across, down) if across.is_twisted else (down, across)
        if straight.shift:
            raise BoardError("the shift must be on the twisted edges")
        # A non-zero shift is equivalent to 1 on an edge of even length, and to 0 on an odd one.
        shift = 1 if twisted.shift and twisted.length % 2 == 0 else 0
        return cls(
            across.length,
            down.length,
            twisted="horizontal" if across.is_twisted else "vertical",
            shift=shift,
        )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.twisted not in ("horizontal", "vertical"):
            raise BoardError(
                f"the twisted edges are horizontal or vertical, not {quoted(self.twisted)}"
            )
        length = self.width if self.twisted == "horizontal" else self.height
        if self.shift not in (0, 1) or (self.shift and length % 2):
            raise BoardError("a Klein bottle's shift must be +1, on a twisted edge of even length")

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The cell that (x, y) stands for. Crossing a twisted edge mirrors the place along it."""
        if self.twisted == "horizontal":
            return reversed_if(y // self.height, x, self.width, self.shift), y % self.height
        return x % self.width, reversed_if(x // self.width, y, self.height, self.shift)

    def _sides(self) -> tuple[str, ...]:
        marks = "*+1" if self.shift else "*", ""
        width_mark, height_mark = marks if self.twisted == "horizontal" else marks[::-1]
        return f"{self.width}{width_mark}", f"{self.height}{height_mark}"
