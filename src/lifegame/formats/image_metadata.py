"""Storing a pattern in the metadata of its picture, so that the picture opens again exactly.

The stored text is `lifegame CHECKSUM DATA`. The data is a JSON list of pattern files, one for each
world shown, compressed by zlib and encoded in base 64. The checksum is of the first frame's pixels:
if a paint program has changed them, the pixels are read instead of the data. The text goes in a
PNG's text chunk, a GIF's comment, a WebP's description or an SVG's metadata.
"""

import base64
import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from lifegame.errors import FormatError
from lifegame.formats import image
from lifegame.formats.header import AmbiguousError
from lifegame.formats.writing import encoded, lossless_format
from lifegame.patterns import Pattern
from lifegame.util import lazy

if TYPE_CHECKING:
    from PIL.Image import Image

PNG_KEY, EXIF_DESCRIPTION = "lifegame", 270
MAX_LEAVES = 4096
"""Four million cells, which is more than a picture of the usual size shows one by one."""
_MAX_BYTES = 10**8
_CARRIED = lazy.regex(r"lifegame ([0-9a-f]{8}) ([A-Za-z0-9+/=]*+)")
_IN_SVG = lazy.regex(rb"<svg[^>]*+>\s*+<metadata>(lifegame [^<]*+)</metadata>")


def carried_form(patterns: Sequence[Pattern], picture: "Image | None") -> str:
    """The text to store in a picture of these patterns. Its data is empty if they are too large."""
    if not patterns:
        return ""
    data = b""
    if sum(len(each.cells.leaves) for each in patterns) <= MAX_LEAVES:
        data = zlib.compress(json.dumps(list(map(_as_file, patterns))).encode(), 1)
    return f"lifegame {_checksum(picture):08x} {base64.b64encode(data).decode()}"


def files_in(data: bytes) -> list[str]:
    """The pattern files that a picture carries, if any."""
    if in_svg := _IN_SVG.match(data):
        carried = _CARRIED.fullmatch(in_svg[1].decode("latin-1"))
    else:
        carried = _in_image(data) if image.recognises(data) and b"lifegame" in data else None
    if not carried:
        return []
    if not carried[2]:
        problem = "its world was too large to carry, so only what its pixels show can be read"
        raise FormatError(problem) if in_svg else AmbiguousError.between(problem, "image")
    with suppress(ValueError, zlib.error, RecursionError):
        files = json.loads(
            zlib.decompressobj().decompress(base64.b64decode(carried[2]), _MAX_BYTES)
        )
        if files and isinstance(files, list) and all(isinstance(file, str) for file in files):
            return files
    raise FormatError("the pattern that this picture carries is damaged")


def _as_file(pattern: Pattern) -> str:
    """The pattern's file without its author and comments, since pictures are often shared."""
    ending = "mc" if pattern.cells.leaf_count > MAX_LEAVES else lossless_format(pattern)
    return encoded(pattern.replace(author="", comments=()), ending)[0].decode()


def _in_image(data: bytes) -> re.Match[str] | None:
    with image.opened(data) as picture:
        description = picture.getexif().get(EXIF_DESCRIPTION)
        for text in (picture.info.get(PNG_KEY), picture.info.get("comment"), description):
            text = text.decode("latin-1") if isinstance(text, bytes) else str(text)
            if carried := _CARRIED.fullmatch(text):
                return carried if int(carried[1], 16) == _checksum(picture) else None
    return None


def _checksum(picture: "Image | None") -> int:
    return zlib.crc32(picture.convert("RGB").tobytes()) if picture else 0
