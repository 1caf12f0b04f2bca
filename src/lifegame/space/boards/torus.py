"""Boards whose opposite edges are joined without a twist."""

from dataclasses import KW_ONLY, dataclass

from lifegame.errors import BoardError
from lifegame.space.boards.board import (
    MISPLACED_TWIST,
    Board,
    Coordinate,
    Edges,
    TypedSide,
)
from lifegame.space.geometry import Point
from lifegame.util.integers import as_integer


@dataclass(frozen=True, repr=False)
class Torus(Board):
    """A board of `width` by `height` cells whose opposite edges are joined, so that it wraps round.

    Crossing the bottom edge also moves a cell `shift_x` to the right, and crossing the right edge
    moves it `shift_y` down. Only one of the two shifts can be non-zero.

    >>> lg.Torus(10, 8).locate(10, -1)
    (0, 7)
    """

    _: KW_ONLY
    shift_x: int = 0
    shift_y: int = 0
    kind, letter, label = "torus", "T", "Torus: edges wrap round"
    is_in_golly = True

    @classmethod
    def from_sides(cls, across: TypedSide, down: TypedSide) -> Board:
        """The torus for a parsed spelling, in which either side may have a shift."""
        if across.is_twisted or down.is_twisted:
            raise BoardError(MISPLACED_TWIST)
        return cls(across.length, down.length, shift_x=across.shift, shift_y=down.shift)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, side in (("shift_x", self.width), ("shift_y", self.height)):
            shift = as_integer(getattr(self, name), "a shift") % side
            if 2 * shift > side:  # Keep the equivalent shift that is nearest to 0.
                shift -= side
            object.__setattr__(self, name, shift)
        if self.shift_x and self.shift_y:
            raise BoardError("a torus can have a shift on one pair of edges, not on both")

    @property
    def edges(self) -> Edges:
        """`WRAPPED`, or `FOLDED` if the torus has a shift."""
        return Edges.FOLDED if self.shift_x or self.shift_y else Edges.WRAPPED

    @property
    def has_straight_edges(self) -> bool:
        """True: cells that cross an edge are only moved."""
        return True

    @property
    def periods(self) -> tuple[Point, ...]:
        """The shifts that lead from a cell to itself: once across, and once down."""
        return (self.width, -self.shift_y), (-self.shift_x, self.height)

    @property
    def measures(self) -> dict[str, int]:
        """The sides and the shifts, by the names of their fields."""
        return super().measures | {"shift_x": self.shift_x, "shift_y": self.shift_y}

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The cell that (x, y) stands for, after wrapping round and applying any shift."""
        dx, dy = y // self.height * self.shift_x, x // self.width * self.shift_y
        return (x + dx) % self.width, (y + dy) % self.height

    def __repr__(self) -> str:
        shifts = [f", {name}={n}" for name in ("shift_x", "shift_y") if (n := getattr(self, name))]
        return f"Torus(width={self.width}, height={self.height}{''.join(shifts)})"

    def _sides(self) -> tuple[str, ...]:
        sides = (self.width, self.shift_x), (self.height, self.shift_y)
        return tuple(f"{side}{shift:+}" if shift else str(side) for side, shift in sides)


class Tube(Board):
    """A board that is endless in one direction, and wraps round in the other.

    Give 0 as the `width` or the `height`, whichever is endless.

    >>> lg.Tube(0, 10).locate(-500, 12)
    (-500, 2)
    """

    kind, letter, label = "tube", "T", "Tube: endless across"
    endless_sides = 1
    is_in_golly = True

    @property
    def edges(self) -> Edges:
        """`WRAPPED`: the two edges are joined."""
        return Edges.WRAPPED

    @property
    def periods(self) -> tuple[Point, ...]:
        """The shift that leads from a cell round to itself."""
        return ((self.width, self.height),)

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The cell that (x, y) stands for, after wrapping round in the finite direction."""
        return (x % self.width, y) if self.width else (x, y % self.height)
