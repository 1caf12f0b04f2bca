"""Boards with dead edges."""

from lifegame.space.boards.board import Board


class Box(Board):
    """Everything past the edges is dead and stays dead."""

    kind, letter, label = "box", "P", "Box: dead edges"
    is_in_golly = True


class Channel(Board):
    """Endless one way, between two dead edges."""

    kind, letter, label = "channel", "P", "Channel: endless across"
    endless_sides = 1
    is_in_golly = True
