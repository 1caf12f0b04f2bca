"""What every kind of board has in common. Each says where a position past its edge leads."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from lifegame.errors import BoardError
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import readable, whole

Coordinate = Any
"""An integer or an array of them: `fold` uses only arithmetic, so that it serves both."""

MISPLACED_TWIST = "a * marks the one twisted pair of edges of a Klein bottle"


class Edges(Enum):
    """What lies past a board's edges. Engines have quick ways for all but `FOLDED`."""

    DEAD = auto()
    """Nothing: every position off the board is dead."""
    WRAPPED = auto()
    """The opposite edge, neither reversed nor shifted."""
    FOLDED = auto()
    """Whatever the board's `fold` says."""
    FROZEN = auto()
    """Nothing, and the cells outside the board's `interior` never change."""


class TypedSide(NamedTuple):
    """One side of a board as it is typed, as in `30*+1`."""

    length: int
    is_twisted: bool = False
    shift: int = 0


@dataclass(frozen=True)
class Board:
    """An immutable space that starts at (0, 0). A width or height of 0 is endless.

    `str(board)` is what `board=` and `--board` take.
    """

    width: int
    height: int
    kind: ClassVar[str]
    """Its name, as in `torus:64x48`."""
    letter: ClassVar[str]
    """Its letter in a pattern file, as in `B3/S23:T64,48`."""
    label: ClassVar[str]
    """What a menu calls it."""
    endless_sides: ClassVar[int] = 0
    is_in_golly: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        # A new `fold` is obeyed even where the parent class has declared simpler edges.
        if "fold" in vars(cls) and "edges" not in vars(cls):
            cls.edges = property(lambda _: Edges.FOLDED)  # type: ignore[assignment, method-assign]

    @classmethod
    def from_sides(cls, across: TypedSide, down: TypedSide) -> "Board":
        """The board of this kind with the width and the height that were typed."""
        if across.is_twisted or down.is_twisted:
            raise BoardError(MISPLACED_TWIST)
        if across.shift or down.shift:
            raise BoardError("only a finite torus or a Klein bottle can have a shift")
        return cls._of_size(across.length, down.length)

    def __post_init__(self) -> None:
        for side in ("width", "height"):
            size = whole(getattr(self, side), f"a board's {side}", 0 if self.endless_sides else 1)
            object.__setattr__(self, side, size)
        if (self.width, self.height).count(0) != self.endless_sides:
            raise BoardError(f"a {self.kind} is endless one way: give 0 as its width or its height")

    @cached_property
    def area(self) -> Rect | None:
        """All the cells of a finite board."""
        return None if self.endless_sides else Rect(0, 0, self.width, self.height)

    @property
    def has_edges(self) -> bool:
        """False only for the plane."""
        return self.endless_sides < 2

    @property
    def edges(self) -> Edges:
        """What lies past the edges."""
        return Edges.DEAD

    @property
    def interior(self) -> Rect | None:
        """The cells of a finite board that can change."""
        return self.area

    @property
    def suffix(self) -> str:
        """What follows the rule in a pattern file."""
        return f":{self.letter}{','.join(self._sides())}"

    @property
    def file_origin(self) -> Point:
        """Where pattern files put the cell (0, 0): they centre a board."""
        return -(self.width // 2), -(self.height // 2)

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Where a position leads. If that is off the board, it is always dead."""
        return x, y

    def locate(self, x: int, y: int) -> Point | None:
        """The cell that a neighbour finds at this position, if there is one."""
        x, y = self.fold(x, y)
        is_inside = (not self.width or 0 <= x < self.width) and (
            not self.height or 0 <= y < self.height
        )
        return (x, y) if is_inside else None

    def span(self, bounds: Rect) -> Rect:
        """The rectangle stretched, or cut, from edge to edge wherever the board has edges."""
        x, width = (0, self.width) if self.width else (bounds.x, bounds.width)
        y, height = (0, self.height) if self.height else (bounds.y, bounds.height)
        return Rect.between(x, y, x + width, y + height)

    def covers(self, bounds: Rect) -> bool:
        """Whether the whole rectangle lies on the board."""
        return self.span(bounds).covers(bounds)

    def fit(self, bounds: Rect) -> Point:
        """The shift that puts cells on the board: none if they are on it, else to its centre."""
        area = self.span(bounds)
        if area.covers(bounds):
            return 0, 0
        if bounds.width > area.width or bounds.height > area.height:
            size = f"{readable(bounds.width)} by {readable(bounds.height)}"
            raise BoardError(f"the pattern is {size} cells and does not fit the board {self}")
        left, top = (area.width - bounds.width) // 2, (area.height - bounds.height) // 2
        return area.x + left - bounds.x, area.y + top - bounds.y

    def __str__(self) -> str:
        return f"{self.kind}:{'x'.join(self._sides())}"

    @classmethod
    def _of_size(cls, width: int, height: int) -> "Board":
        return cls(width, height)

    def _sides(self) -> tuple[str, ...]:
        return str(self.width), str(self.height)


def reversed_if(
    crossings: Coordinate, place: Coordinate, length: int, shift: int = 0
) -> Coordinate:
    """The place along an edge, which each crossing reverses."""
    return (place + crossings % 2 * (-1 - shift - 2 * place)) % length
