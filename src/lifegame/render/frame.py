"""Frame: the pixels that every picture, clip and screen is made from."""

from typing import TYPE_CHECKING, NamedTuple

from lifegame.cells.bits import States
from lifegame.render.colours import Colours

if TYPE_CHECKING:
    from PIL.Image import Image


class Frame(NamedTuple):
    """A picture with a palette of at most 256 colours."""

    pixels: States
    """Indices into the palette, [y, x]."""
    palette: Colours

    def rgb(self) -> Colours:
        """The picture as an array [y, x, channel]."""
        return self.palette.take(self.pixels, axis=0)

    def image(self) -> "Image":
        """The picture as a Pillow image with the same palette."""
        from PIL.Image import fromarray

        image = fromarray(self.pixels)
        image.putpalette(self.palette.tobytes())
        return image
