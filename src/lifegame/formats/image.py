"""Reading images. Each pixel is a cell, unless `grid_detection.py` finds a grid in the image."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import FormatError, LifeError, TooLargeError
from lifegame.formats import grid_detection
from lifegame.formats.grid_detection import Mask
from lifegame.formats.header import AmbiguousError, Header
from lifegame.patterns import Pattern
from lifegame.util import lazy, memory

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 10**8
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "TIFF", "WEBP", "PPM")
_SIGNATURE = lazy.regex(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[1-6]\s++(?:#[^\n]*+\s++)*+[0-9]++\s++[0-9]++\s",
    re.DOTALL,
)
_FEW_CELLS = 25  # A pattern of so few cells, cropped closely, may well be mostly alive.
_BACKGROUND_SHARE = 0.6
_BRIGHTNESS_NOISE = 16


def recognises(data: bytes) -> bool:
    """Whether the data starts with the signature of an image format that lifegame reads."""
    return bool(_SIGNATURE.match(data))


@contextmanager
def opened(data: bytes) -> Iterator["Image"]:
    """Open the image with Pillow. Any failure in the block becomes a LifeError."""
    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            memory.require(20 * image.width * image.height, "the image")
            yield image
    except Image.DecompressionBombError:
        raise TooLargeError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
    except LifeError:
        raise
    except Exception as error:  # Each of Pillow's decoders raises its own errors.
        raise FormatError(f"the image is damaged or cut short: {str(error)[:100]}") from None


def read(data: bytes, header: Header) -> Pattern:
    """The two-state pattern that an image shows."""
    brightness, is_opaque, is_grey = _pixels(data)
    shades = brightness[is_opaque]
    darkest, lightest = int(shades.min(initial=255)), int(shades.max(initial=0))
    if darkest >= lightest and is_opaque.all():
        if darkest < 128 and shades.size > _FEW_CELLS and header.format not in ("dark", "light"):
            problem = "the image is of one dark colour, which could be no cells or many"
            raise AmbiguousError.between(problem, "dark", "light")
        live = np.full(brightness.shape, (darkest < 128) != (header.format == "light"))
    elif darkest >= lightest:  # There is one shade on a transparent background.
        live = is_opaque[_cell_index(is_opaque, brightness * 0, False, header)]
    else:
        is_dark = (brightness <= (darkest + lightest) // 2) & is_opaque
        brightness = np.where(is_opaque, brightness, np.uint8(lightest))
        is_blurred = grid_detection.has_many_shades(brightness)
        cells = _cell_index(is_dark, brightness, is_blurred, header)
        is_dark, is_enlarged = is_dark[cells], cells is not ...
        shades = brightness[cells]
        if is_enlarged and np.ptp(shades) > _BRIGHTNESS_NOISE:
            # Grid lines may be darker than any cell, so find the threshold from the cells alone.
            is_dark = shades <= (int(shades.min()) + int(shades.max())) // 2
        is_photograph = is_blurred and not is_enlarged
        may_be_a_screen = is_grey or lightest < 255 or is_photograph
        live = is_dark
        if (darkest, lightest) == (0, 1) or _is_light_alive(
            is_dark, is_enlarged, may_be_a_screen, header
        ):
            live = ~is_dark & is_opaque[cells]
            if is_enlarged and not _rim(is_dark).any():
                live = live[_extent(is_dark)]  # Crop off the white page around the board.
    pattern = Pattern.from_numpy(live)
    return header.pattern(pattern.cells, pattern.size)


def _pixels(data: bytes) -> tuple[NDArray[np.uint8], Mask, bool]:
    """The first frame's brightness [y, x], where it is opaque, and whether it has no colour."""
    from PIL import Image

    with opened(data) as image:
        if image.mode.startswith(("I", "F")):  # More than 8 bits, which `convert` would clip.
            deep = np.asarray(image, np.float32)
            image = Image.fromarray(255 * deep / max(deep.max(), 1))
        coloured = image.convert("RGBA")
        colours = np.asarray(coloured)
        is_grey = bool((colours[..., 0] == colours[..., 2]).all())
        return np.asarray(coloured.convert("L")), colours[..., 3] >= 128, is_grey


def _cell_index(mask: Mask, brightness: NDArray[np.uint8], is_blurred: bool, header: Header) -> Any:
    """A NumPy index that selects one pixel for each cell; `...` if every pixel is a cell."""
    if header.format != "pixels":
        if cells := grid_detection.cell_centres(mask, brightness, is_blurred):
            return np.ix_(*cells)
        if grid_detection.is_drawn_large(mask, brightness, is_blurred):
            raise AmbiguousError.between(
                "this is a drawing or a screenshot, and no even grid of cells in two shades fills "
                "it. Crop it to the cells, with no axes or text; or take each pixel for a cell",
                "pixels",
            )
    return ...


def _is_light_alive(
    is_dark: Mask, is_enlarged: bool, may_be_a_screen: bool, header: Header
) -> bool:
    """Whether the light cells are the live ones. Raises AmbiguousError if that is unclear.

    The dark cells are alive unless they are the background: they frame the image, or are most of
    it.
    """
    if header.format in ("dark", "light"):
        return header.format == "light"
    rim, share = _rim(is_dark), is_dark.mean()
    if max(is_dark.shape) > 3 and (rim.all() or not rim.any()):
        # A white rim may be the page around a dark board, or the dead cells around dark live ones.
        inner = is_dark[_extent(is_dark)]
        is_unsure = (
            is_enlarged and not rim.any() and inner.size >= _FEW_CELLS and inner.mean() > 0.5
        )
        is_light_alive = bool(rim.all())
    else:
        is_light_alive = bool(share > _BACKGROUND_SHARE and is_dark.size > _FEW_CELLS)
        # Coloured ink on white paper may well cover most of the image.
        is_unsure = is_light_alive and not may_be_a_screen
        is_unsure |= bool(is_enlarged and is_dark.size > _FEW_CELLS and share > 0.5)
    if is_unsure:
        raise AmbiguousError.between(
            "either its dark or its light cells could be alive", "dark", "light"
        )
    return is_light_alive


def _rim(mask: Mask) -> Mask:
    return np.concatenate([mask[[0, -1]].ravel(), mask[:, [0, -1]].ravel()])


def _extent(mask: Mask) -> tuple[slice, slice]:
    """The slices of the smallest rectangle around the true pixels; everything if there are none."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return slice(None), slice(None)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
