"""Catagolue's apgcodes, such as `xq4_153` for the glider.

After the `_` come strips of five rows, split by `z`. A column is one of `0-9a-v`, with its top cell
as the lowest bit; `w` is two blank columns, `x` three, and `y0` to `yz` are 4 to 39.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from string import ascii_lowercase, digits

import numpy as np

from lifegame.cells import convert
from lifegame.errors import FormatError, quoted
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.space.geometry import Point
from lifegame.util import lazy

_CODE = lazy.regex(
    r"\s*+((x[spq]|yl|ov_[spq]|zz)([0-9]*+)_(\w*+))(?:/(\S++))?\s*+", re.IGNORECASE | re.ASCII
)
_STRIP_ROWS, _LONGEST_BLANK = 5, 39
_DIGITS, _SHORT_BLANKS = digits + ascii_lowercase, ("", "0", "w", "x")


def recognises(text: str) -> bool:
    """Whether the last line of the text is an apgcode."""
    return bool(_CODE.fullmatch(text.rstrip().rpartition("\n")[2]))


def read(text: str, header: Header) -> Pattern:
    """The pattern of an apgcode. A rule may follow the code, after a `/`."""
    codes = []
    for line, each in enumerate(text.rstrip().split("\n"), start=1):
        if found := _CODE.fullmatch(each):
            codes.append(found)
        elif each.strip():
            header.read_title(each, line)
    parts = header.choose(codes, [found[1] for found in codes])
    code, prefix, number, strips = (part.lower() for part in parts.groups()[:4])
    if not prefix.startswith("x"):
        raise FormatError(f"{quoted(code)} names a kind of pattern, and does not hold its cells")
    if not (number and re.fullmatch(r"(?:y[0-9a-z]|[0-9a-xz])++", strips)):
        raise FormatError(f"{quoted(code)} is not an apgcode of two states, such as xq4_153")
    columns, x, y = [], 0, 0
    for symbol in re.findall(r"y.|.", strips):
        if symbol == "z":
            x, y = 0, y + _STRIP_ROWS
        elif symbol[0] in "wxy":
            x += {"w": 2, "x": 3}.get(symbol) or 4 + int(symbol[1], 36)
        else:
            columns.append((x, y, int(symbol, 32)))
            x += 1
    xs, ys, bits = np.array(columns, np.int64).reshape(-1, 3).T
    column, row = np.nonzero(bits[:, None] >> np.arange(_STRIP_ROWS) & 1)
    if prefix == "xs" and number.lstrip("0") != str(len(row)).lstrip("0"):
        raise FormatError(
            f"{quoted(code)} holds {len(row)} cells, which is not what its prefix says"
        )
    if parts[5]:  # The rule, as in Catagolue's web addresses.
        header.read_rule(parts[5], line=1)
    header.name = code
    return header.pattern(convert.from_coordinates(xs[column], ys[column] + row))


def strips_of(cells: Collection[Point]) -> str:
    """The part of an apgcode after the `_`, for these cells in their present orientation."""
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    strips: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for x, y in cells:
        strip, row = divmod(y - top, _STRIP_ROWS)
        strips[strip][x - left] |= 1 << row
    return "z".join(_strip(strips[number]) for number in range(max(strips) + 1))


def _strip(columns: dict[int, int]) -> str:
    text, last = "", -1
    for x in sorted(columns):
        runs, blanks = divmod(x - last - 1, _LONGEST_BLANK)
        text += "yz" * runs + (_SHORT_BLANKS[blanks] if blanks < 4 else f"y{_DIGITS[blanks - 4]}")
        text, last = text + _DIGITS[columns[x]], x
    return text
