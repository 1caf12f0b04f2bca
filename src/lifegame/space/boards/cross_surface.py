"""The cross-surface, which is also called the projective plane."""

from lifegame.space.boards.board import Board, Coordinate, reversed_if


class CrossSurface(Board):
    """A board of `width` by `height` cells whose opposite edges are both joined with a twist.

    A pattern that crosses an edge comes back mirrored at the opposite edge.

    >>> lg.CrossSurface(10, 10).locate(10, 2)
    (0, 7)
    """

    kind, letter, label = "cross", "C", "Cross-surface"
    is_in_golly = True

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The cell that (x, y) stands for. Crossing an edge mirrors the other coordinate."""
        width, height = self.width, self.height
        return reversed_if(y // height, x, width), reversed_if(x // width, y, height)
