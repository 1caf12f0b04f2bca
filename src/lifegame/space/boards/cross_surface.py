"""The cross-surface, which is also called the projective plane."""

from lifegame.space.boards.board import Board, Coordinate, reversed_if


class CrossSurface(Board):
    """Both pairs of opposite edges are reversed and joined."""

    kind, letter, label = "cross", "C", "Cross-surface"
    is_in_golly = True

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        width, height = self.width, self.height
        return reversed_if(y // height, x, width), reversed_if(x // width, y, height)
