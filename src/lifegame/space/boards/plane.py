"""The board with no edges."""

from lifegame.space.boards.board import Board


class Plane(Board):
    """The board that is endless in every direction. It is a World's default.

    >>> lg.Plane().has_edges
    False
    """

    kind, label, endless_sides = "plane", "Endless plane", 2
    is_in_golly = True

    def __init__(self) -> None:
        super().__init__(0, 0)

    @property
    def suffix(self) -> str:
        """The empty string: a pattern file that names no board is on the plane."""
        return ""

    def __str__(self) -> str:
        return "plane"

    def __repr__(self) -> str:
        return "Plane()"

    @classmethod
    def _of_size(cls, width: int, height: int) -> Board:
        return cls()
