"""Every kind of board that can be named, in the order in which menus list them."""

from lifegame.space.boards.board import Board
from lifegame.space.boards.box import Box, Channel
from lifegame.space.boards.cross_surface import CrossSurface
from lifegame.space.boards.fixed import Fixed
from lifegame.space.boards.klein_bottle import KleinBottle
from lifegame.space.boards.sphere import Sphere
from lifegame.space.boards.torus import Torus, Tube

BOARDS_WITH_EDGES: list[type[Board]] = [
    Torus,
    Box,
    Fixed,
    KleinBottle,
    CrossSurface,
    Sphere,
    Tube,
    Channel,
]
