"""The board whose outermost cells never change."""

from lifegame.space.boards.board import Board, Edges
from lifegame.space.geometry import Rect


class Fixed(Board):
    """A board of `width` by `height` cells whose outermost cells never change.

    Those cells still count as neighbours.

    >>> lg.Fixed(10, 8).interior
    Rect(x=1, y=1, width=8, height=6)
    """

    kind, letter, label = "fixed", "F", "Fixed: the rim never changes"

    @property
    def edges(self) -> Edges:
        """`FROZEN`: the cells outside `interior` never change."""
        return Edges.FROZEN

    @property
    def interior(self) -> Rect:
        """The Rect of the cells that can change. On a board of one row, only the ends are fixed."""
        rim = 1 if self.height > 1 else 0
        return Rect.between(1, rim, self.width - 1, self.height - rim)
