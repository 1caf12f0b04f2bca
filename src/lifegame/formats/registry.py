"""The formats that are read and written. A format's module is imported on first use."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.util import lazy

_OPENING = 1 << 16


class Reader(NamedTuple):
    """One kind of file that can be read, from its text or from its bytes."""

    module: str
    """The module in `formats` that has `recognises(content)` and `read(content, header)`."""
    formats: tuple[str, ...]
    """The names by which a user can ask for this reader, with `format=`."""
    clues: tuple[Any, ...] = ()
    """What rules a file out without importing the module. A binary file of this kind starts with
    one of these. A text has one, in upper or lower case, among its first 65,536 characters."""
    memory_per_byte: int = 30
    """About how many bytes of memory reading needs, for each character of a text."""

    def recognises(self, content: str | bytes) -> bool:
        """Whether the content is of this kind."""
        if isinstance(content, bytes):
            has_clue = content.startswith(self.clues)
        else:
            opening = content[:_OPENING].lower()
            has_clue = any(clue in opening for clue in self.clues)
        if self.clues and not has_clue:
            return False
        return bool(lazy.imported(f"formats.{self.module}.recognises")(content))

    def read(self, content: str | bytes, header: Header) -> Pattern:
        """The pattern in the content."""
        pattern: Pattern = lazy.imported(f"formats.{self.module}.read")(content, header)
        return pattern


class Writer(NamedTuple):
    """One kind of file that can be written."""

    name: str
    """What messages call it."""
    function: str
    """The function in `formats` that yields a pattern's file in pieces."""
    keeps_rule: bool = True
    """Whether the format has a place for the rule, the board and the order."""

    def write(self, pattern: Pattern) -> Iterable[str | bytes]:
        """The pieces of the pattern's file."""
        pieces: Iterable[str | bytes] = lazy.imported(f"formats.{self.function}")(pattern)
        return pieces


IMAGE_READER = Reader(
    "image",
    ("image", "pixels", "dark", "light"),
    (b"\x89PNG", b"GIF8", b"\xff\xd8", b"BM", b"II*", b"MM\0", b"RIFF", b"P"),
)
BINARY_READERS = (Reader("npy", ("npy",), (b"\x93NUMPY",)), IMAGE_READER)
CATAGOLUE_READER = Reader("catagolue", ("catagolue",), ("catagolue.",))
PAGE_READER = Reader("page", (), ('<meta name="generator" content="lifegame"',))
# Readers are tried in order, from the most distinctive signature to the least. The grid reader
# needs no signature, so it comes last.
TEXT_READERS = (
    Reader("macrocell", ("macrocell",), ("[m2]",), memory_per_byte=15),
    Reader("life105", ("life105",), ("1.05", "#p")),
    Reader("mcell", ("mcell",), ("#mcell", "#game")),
    Reader("life106", ("life106",), ("1.06",)),
    CATAGOLUE_READER,
    Reader("rle", ("rle",), memory_per_byte=4),
    Reader("apgcode", ("apgcode",)),
    Reader("grids.reader", ("picture", "dblife", "table", "positions")),
)
WRITERS = {
    "rle": Writer("RLE", "rle.write"),
    "mc": Writer("macrocell", "macrocell.write"),
    "cells": Writer("plaintext", "grids.picture.write_plaintext", keeps_rule=False),
    "txt": Writer("a picture", "grids.picture.write_stars", keeps_rule=False),
    "lif": Writer("Life 1.06", "life106.write", keeps_rule=False),
    "life": Writer("Life 1.06", "life106.write", keeps_rule=False),
    "csv": Writer("CSV", "grids.table.write", keeps_rule=False),
    "npy": Writer(".npy", "npy.write", keeps_rule=False),
}
"""The writer for each ending of a file's name."""
