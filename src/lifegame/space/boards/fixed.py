"""The board whose rim never changes."""

from lifegame.space.boards.board import Board, Edges
from lifegame.space.geometry import Rect


class Fixed(Board):
    """The outermost cells keep their states, and still count as neighbours."""

    kind, letter, label = "fixed", "F", "Fixed: the rim never changes"

    @property
    def edges(self) -> Edges:
        return Edges.FROZEN

    @property
    def interior(self) -> Rect:
        """The cells that change. A board of one row is a line, with only its two ends fixed."""
        rim = int(self.height > 1)
        return Rect.between(1, rim, self.width - 1, self.height - rim)
