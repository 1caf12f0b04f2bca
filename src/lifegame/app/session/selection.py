"""Selection: a rectangle of the world, and the cells that float in it."""

from typing import NamedTuple

from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect


class Floating(NamedTuple):
    """Cells that have been lifted off the world. It shows them on top of what lies under them."""

    cells: Pattern
    under: Pattern
    """All the other cells of the world."""
    home: Pattern
    """The lifted cells as they first were, to which Escape puts them back."""


class Selection(NamedTuple):
    """Its cells float from when they are first moved, turned or pasted until they are put down."""

    area: Rect
    floating: Floating | None = None
    is_automatic: bool = False
    """Whether it came with a stamp, under a tool other than Select. It goes when put down."""

    def put_down(self) -> "Selection | None":
        """The selection once its cells are part of the world again."""
        return None if self.is_automatic else Selection(self.area)

    def lifted_from(self, world: Pattern) -> Floating:
        """The cells that float in it, or that would if they were lifted now."""
        if self.floating:
            return self.floating
        cells = world.crop(*self.area)
        return Floating(cells, world - cells, cells)
