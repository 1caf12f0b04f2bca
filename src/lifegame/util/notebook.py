"""How a Pattern or a World shows itself in a notebook.

A notebook asks the object itself for a picture, but the drawing code is in a higher layer, which
the object may not import. So the object calls `picture_of`, and the package's `__init__.py`
registers the function that draws.
"""

from collections.abc import Callable

PictureMaker = Callable[[object], bytes | None]

_picture_maker: PictureMaker


def set_picture_maker(maker: PictureMaker) -> None:
    """Register the function that `picture_of` calls."""
    global _picture_maker
    _picture_maker = maker


def picture_of(subject: object) -> bytes | None:
    """A small PNG of a Pattern or a World, or None if it cannot be drawn."""
    return _picture_maker(subject)
