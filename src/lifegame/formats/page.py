"""The web page that lifegame makes, and the links that it copies. Both are read from their text.

A link ends in `#rle=` and an RLE file. A page holds the JSON that `export/page/settings.py` writes.
Each is compressed by zlib and encoded in base 64.
"""

import base64
import json
import zlib
from contextlib import suppress
from typing import Any

from lifegame.errors import FormatError, TooLargeError
from lifegame.formats import run_reader
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.util import lazy, memory

MAX_LINK_BYTES = 1 << 25
"""Once it is unpacked. The page has the same limit."""
MAX_SETTINGS_BYTES = 1 << 27
# In base 64, zlib's data starts with "e". A link that is copied from prose may end in punctuation.
_LINK = lazy.regex(r"\s*+[^\s#]*+#rle=(e[A-Za-z0-9_-]*+)[.,)>]*+\s*+")
_SETTINGS = lazy.regex(r'<script type="text/plain" id="settings">([^<]*+)')


def is_link(text: str) -> bool:
    """Whether the text is a page's address with a pattern after its '#'."""
    return bool(_LINK.fullmatch(text))


def rle_in(link: str) -> str:
    """The RLE file that a link holds."""
    parts = _LINK.fullmatch(link)
    return _unpacked(parts[1] if parts else "", "the link", MAX_LINK_BYTES)


def recognises(text: str) -> bool:
    """Whether the HTML holds a page's settings."""
    return bool(_SETTINGS.search(text))


def read(text: str, header: Header) -> Pattern:
    """The pattern that the page opens with."""
    packed = _SETTINGS.search(text)
    data = _unpacked(packed[1] if packed else "", "the page", MAX_SETTINGS_BYTES)
    memory.require(30 * len(data), "reading it")
    try:
        settings = json.loads(data)
        start, rule = settings.get("after_steps") or settings["start"], settings["rule"]
        x, y, header.generation = _all_of(int, [*start["corner"], start["generation"]])
        header.name, header.author = _all_of(str, [settings["name"], settings["author"]])
        header.comments = _all_of(str, settings.get("comments", settings["about"].splitlines()))
        body, source, spelling, suffix = _all_of(
            str, [start["body"], rule["source"], rule["spelling"], settings["board"]["suffix"]]
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise FormatError("the page is damaged or cut short") from None
    header.finder = header.finder._replace(embedded=source)
    header.read_rule(spelling + suffix, line=0)
    cells, _ = run_reader.decode(body.removesuffix("!"), header.final_rule, 1)
    return header.pattern(cells.shift(x, y))


def _unpacked(packed: str, what: str, limit: int) -> str:
    """The text in either alphabet of base 64, with or without its padding."""
    unpacker, data = zlib.decompressobj(), b""
    with suppress(ValueError, zlib.error):
        data = unpacker.decompress(base64.urlsafe_b64decode(f"{packed}=="), limit + 1)
    if len(data) > limit:
        raise TooLargeError(f"{what} unpacks to more than the limit of {memory.describe(limit)}")
    if not unpacker.eof:
        raise FormatError(f"{what} is damaged or cut short")
    return data.decode(errors="replace")


def _all_of(kind: type, values: Any) -> list[Any]:
    """The values, if they are a list of this type. Otherwise it raises TypeError."""
    if not (isinstance(values, list) and all(type(each) is kind for each in values)):
        raise TypeError(kind)
    return values
