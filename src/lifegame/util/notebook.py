"""How a Pattern or a World shows itself in a notebook.

A notebook asks the object itself for a picture, but pictures are made many layers further up. So
the objects ask here, and the package's `__init__.py` supplies the function that draws.
"""

from collections.abc import Callable

PictureMaker = Callable[[object], bytes | None]

_picture_maker: PictureMaker


def set_picture_maker(maker: PictureMaker) -> None:
    global _picture_maker
    _picture_maker = maker


def picture_of(subject: object) -> bytes | None:
    """A small PNG of a Pattern or a World, or None if there can be none."""
    return _picture_maker(subject)
