"""Which boards suit a lattice on which it matters whether a cell's x and y are odd or even."""

from dataclasses import replace

from lifegame.errors import BoardError
from lifegame.space.boards.board import Board
from lifegame.space.lattices import Lattice


def check_keeps_parity(board: Board, lattice: Lattice) -> None:
    """Raise BoardError, with boards that would do, unless this one is made of whole 2x2 blocks."""
    if not board.has_straight_edges:
        sides = f"{board.width + board.width % 2}x{board.height + board.height % 2}"
        raise BoardError(
            f"a {lattice.name} rule cannot run on {board}, whose edges turn or mirror its cells: "
            f"use torus:{sides} or box:{sides}"
        )
    odd = {name: size for name, size in board.measures.items() if size % 2}
    if odd:
        least = {"width": 2, "height": 2}
        smaller = replace(
            board, **{name: size - 1 or least.get(name, 0) for name, size in odd.items()}
        )
        larger = replace(board, **{name: size + 1 for name, size in odd.items()})
        what = "sides" if odd.keys() <= least.keys() else "sides and shifts"
        choices = " or ".join(dict.fromkeys(map(str, [smaller, larger])))
        raise BoardError(f"a {lattice.name} rule needs even {what}, unlike {board}: use {choices}")
