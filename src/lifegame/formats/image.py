"""Images. A pixel is a cell, unless the image is a picture of a grid: see `lattice.py`."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import FormatError, LifeError, TooLargeError
from lifegame.formats import lattice
from lifegame.formats.base import Reader
from lifegame.formats.header import AmbiguousError, Header
from lifegame.formats.lattice import Mask
from lifegame.patterns import Pattern
from lifegame.util import memory

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 10**8
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "TIFF", "WEBP", "PPM")
_SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[1-6]\s++(?:#[^\n]*+\s++)*+[0-9]++\s++[0-9]++\s",
    re.DOTALL,
)
_SMALL = 25  # So few cells, cropped close, may well be mostly alive.
_MOST = 0.6
_NOISE = 16


def recognises(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


@contextmanager
def opened(data: bytes) -> Iterator["Image"]:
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
    except Exception as error:  # Each of Pillow's decoders has its own.
        raise FormatError(f"the image is damaged or cut short: {str(error)[:100]}") from None


def read(data: bytes, header: Header) -> Pattern:
    brightness, is_opaque, is_grey = _pixels(data)
    shades = brightness[is_opaque]
    darkest, lightest = int(shades.min(initial=255)), int(shades.max(initial=0))
    if darkest >= lightest and is_opaque.all():
        if darkest < 128 and shades.size > _SMALL and header.format not in ("dark", "light"):
            problem = "the image is of one dark colour, which could be no cells or many"
            raise AmbiguousError.between(problem, "dark", "light")
        live = np.full(brightness.shape, (darkest < 128) != (header.format == "light"))
    elif darkest >= lightest:  # One shade stands on a transparent ground.
        live = is_opaque[_cells_in(is_opaque, brightness * 0, False, header)]
    else:
        is_dark = (brightness <= (darkest + lightest) // 2) & is_opaque
        brightness = np.where(is_opaque, brightness, np.uint8(lightest))
        is_blurred = lattice.has_many_shades(brightness)
        cells = _cells_in(is_dark, brightness, is_blurred, header)
        is_dark, is_enlarged = is_dark[cells], cells is not ...
        if is_enlarged and np.ptp(shades := brightness[cells]) > _NOISE:
            is_dark = shades <= (int(shades.min()) + int(shades.max())) // 2  # Lines may be darker.
        is_photograph = is_blurred and not is_enlarged
        may_be_a_screen = is_grey or lightest < 255 or is_photograph
        live = is_dark
        if (darkest, lightest) == (0, 1) or _is_light_alive(
            is_dark, is_enlarged, may_be_a_screen, header
        ):
            live = ~is_dark & is_opaque[cells]
            if is_enlarged and not _rim(is_dark).any():
                live = live[_extent(is_dark)]  # The page round the board is no cells.
    pattern = Pattern.from_numpy(live)
    return header.pattern(pattern.cells, pattern.size)


def _pixels(data: bytes) -> tuple[NDArray[np.uint8], Mask, bool]:
    """The first frame's brightness [y, x], where it is opaque, and whether it has no colour."""
    from PIL import Image

    with opened(data) as image:
        if image.mode.startswith(("I", "F")):  # More than 8 bits, which `convert` would clip.
            deep = np.asarray(image, np.float32)
            image = Image.fromarray(255 * deep / max(deep.max(), 1))
        colours = np.asarray(coloured := image.convert("RGBA"))
        is_grey = bool((colours[..., 0] == colours[..., 2]).all())
        return np.asarray(coloured.convert("L")), colours[..., 3] >= 128, is_grey


def _cells_in(mask: Mask, brightness: NDArray[np.uint8], is_blurred: bool, header: Header) -> Any:
    """An index that takes one pixel for each cell."""
    if header.format != "pixels":
        if cells := lattice.cell_centres(mask, brightness, is_blurred):
            return np.ix_(*cells)
        if lattice.is_drawn_large(mask, brightness, is_blurred):
            raise AmbiguousError.between(
                "this is a drawing or a screenshot, and no even grid of cells in two shades fills "
                "it. Crop it to the cells, with no axes or text; or take each pixel for a cell",
                "pixels",
            )
    return ...


def _is_light_alive(
    is_dark: Mask, is_enlarged: bool, may_be_a_screen: bool, header: Header
) -> bool:
    """The dark cells are alive, unless they are the ground: they frame it, or are most of it."""
    if header.format in ("dark", "light"):
        return header.format == "light"
    rim, share = _rim(is_dark), is_dark.mean()
    if max(is_dark.shape) > 3 and (rim.all() or not rim.any()):
        # A figure's dark board has a white page round it, just as dark cells would.
        inner = is_dark[_extent(is_dark)]
        is_unsure = is_enlarged and not rim.any() and inner.size >= _SMALL and inner.mean() > 0.5
        is_light_alive = bool(rim.all())
    else:
        is_light_alive = bool(share > _MOST and is_dark.size > _SMALL)
        # On white paper, ink of one colour may well be most of it.
        is_unsure = is_light_alive and not may_be_a_screen
        is_unsure |= bool(is_enlarged and is_dark.size > _SMALL and share > 0.5)
    if is_unsure:
        raise AmbiguousError.between(
            "either its dark or its light cells could be alive", "dark", "light"
        )
    return is_light_alive


def _rim(mask: Mask) -> Mask:
    return np.concatenate([mask[[0, -1]].ravel(), mask[:, [0, -1]].ravel()])


def _extent(mask: Mask) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return slice(None), slice(None)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


READER = Reader(("image", "pixels", "dark", "light"), recognises, read)
