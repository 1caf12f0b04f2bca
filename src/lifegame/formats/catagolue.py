"""Catagolue's soups and web addresses. Both are decoded from their text, with no network."""

import re
from hashlib import sha256
from urllib.parse import unquote

import numpy as np

from lifegame.errors import FormatError, quoted
from lifegame.formats import apgcode
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.util import lazy

_ADDRESS = lazy.regex(
    r"\s*+(?:https?://)?catagolue\.[\w.]++/(object|hashsoup)/([^\s?#]++)(?:[?#]\S*+)?\s*+",
    re.IGNORECASE,
)


def catagolue_soup(seed: str) -> Pattern:
    """The soup of 16 by 16 cells that Catagolue makes from this seed, in the symmetry C1.

    >>> lg.catagolue_soup("n_GcpqZ62YqD3310086454").size
    (16, 16)
    """
    if not isinstance(seed, str):
        raise FormatError(f"a seed of Catagolue's is text, not {quoted(seed)}")
    rows = np.frombuffer(sha256(seed.encode("utf-8", "replace")).digest(), ">u2")
    return Pattern.from_numpy(rows[:, None] >> np.arange(16) & 1).replace(name=f"soup {seed}")


def recognises(text: str) -> bool:
    """Whether the text is the address of one of Catagolue's objects or soups."""
    return bool(_ADDRESS.fullmatch(text))


def read(text: str, header: Header) -> Pattern:
    """The pattern of `.../object/CODE/RULE` or `.../hashsoup/C1/SEED/RULE`."""
    if not (address := _ADDRESS.fullmatch(text)):
        raise FormatError("it is not the address of an object or a soup in Catagolue")
    parts = [unquote(each) for each in address[2].rstrip("/").split("/")]
    if address[1].lower() == "object":
        return apgcode.read("/".join(parts[:2]), header)
    if parts[0] != "C1" or len(parts) not in (2, 3):
        raise FormatError("of Catagolue's soups, lifegame knows only /hashsoup/C1/SEED/RULE")
    if parts[2:]:
        header.read_rule(parts[2], line=0)
    soup = catagolue_soup(parts[1])
    header.name = soup.name
    return header.pattern(soup.cells, soup.size)
