"""The sphere."""

from dataclasses import dataclass

from lifegame.errors import BoardError
from lifegame.space.boards.board import Board, Coordinate, reversed_if


@dataclass(frozen=True, init=False, repr=False)
class Sphere(Board):
    """A square board, `size` cells a side, whose adjacent edges are joined.

    The top edge is joined to the left edge, and the right edge to the bottom edge.

    >>> lg.Sphere(10).locate(3, -1)
    (0, 3)
    """

    kind, letter, label = "sphere", "S", "Sphere"
    is_square = is_in_golly = True

    def __init__(self, size: int) -> None:
        super().__init__(size, size)

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The cell that (x, y) stands for. Crossing an edge swaps rows with columns."""
        across, down = x // self.width, y // self.width
        x, y = reversed_if(across, x, self.width), reversed_if(down, y, self.width)
        # Swap x and y after an odd number of crossings, by arithmetic that works on arrays too.
        swap = ((across + down) % 2) * (y - x)
        return x + swap, y - swap

    def __repr__(self) -> str:
        return f"Sphere({self.width})"

    @classmethod
    def _of_size(cls, width: int, height: int) -> Board:
        if width != height:
            raise BoardError("a sphere is as wide as it is high")
        return cls(width)

    def _sides(self) -> tuple[str, ...]:
        return (str(self.width),)
