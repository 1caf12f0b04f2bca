"""Boards: the space that cells live in, and what lies past its edges."""

from lifegame.space.boards.board import Board, Edges
from lifegame.space.boards.plane import Plane
from lifegame.space.boards.spelling import as_board, split_board

__all__ = ["Board", "Edges", "Plane", "as_board", "split_board"]
