"""Boards: the space that cells live in, and what lies past its edges."""

from lifegame.space.boards.shapes import (
    Board,
    Box,
    Channel,
    CrossSurface,
    Fixed,
    KleinBottle,
    Plane,
    Sphere,
    Torus,
    Tube,
)
from lifegame.space.boards.spelling import as_board, split_board

__all__ = [
    "Board",
    "Box",
    "Channel",
    "CrossSurface",
    "Fixed",
    "KleinBottle",
    "Plane",
    "Sphere",
    "Torus",
    "Tube",
    "as_board",
    "split_board",
]
