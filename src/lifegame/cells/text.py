"""Cells as lines of text."""

import numpy as np

from lifegame.cells.bits import States

_MORE_SYMBOLS = "23456789abcdefghijklmnopqrstuvwxyz"


def draw(states: States, symbols: str) -> str:
    """The array as lines of text, given the symbols for the states 0 and 1."""
    table = np.frombuffer((symbols + _MORE_SYMBOLS).ljust(256, "+").encode(), np.uint8)
    lines = np.full((states.shape[0], states.shape[1] + 1), ord("\n"), np.uint8)
    lines[:, :-1] = table[states]
    return lines.tobytes()[:-1].decode("ascii")
