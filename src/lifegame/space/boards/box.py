"""Boards with dead edges."""

from lifegame.space.boards.board import Board


class Box(Board):
    """A finite board of `width` by `height` cells. Everything past its edges stays dead.

    >>> str(lg.Box(40, 30))
    'box:40x30'
    """

    kind, letter, label = "box", "P", "Box: dead edges"
    is_in_golly = True


class Channel(Board):
    """A board that is endless in one direction, and has two dead edges in the other.

    Give 0 as the `width` or the `height`, whichever is endless.

    >>> str(lg.Channel(0, 30))
    'channel:0x30'
    """

    kind, letter, label = "channel", "P", "Channel: endless across"
    endless_sides = 1
    is_in_golly = True
