"""Life 1.06: the x and y of one live cell on each line."""

import re
from collections.abc import Iterator

import numpy as np

from lifegame.cells import convert
from lifegame.errors import FormatError, quoted
from lifegame.formats.base import (
    check_two_states,
    chosen_part,
    error_at,
    later_matches,
    parse_pairs,
)
from lifegame.formats.grids.lines import is_spreadsheet_error
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.util import lazy

_START = lazy.regex(r"^[^\S\n]*+#[^\S\n]*+Life[^\S\n]*+1\.06.*", re.IGNORECASE | re.MULTILINE)
_PAIR = r"[^\S\n]*+[-+]?[0-9]{1,18}+[ \t,;]++[-+]?[0-9]{1,18}+[^\S\n]*+$"
_OTHER_LINE = lazy.regex(rf"^(?!{_PAIR}|[^\S\n]*+$).+", re.MULTILINE)


def recognises(text: str) -> bool:
    """Whether the text has a `#Life 1.06` line. Without one, `grids/positions.py` reads it."""
    return bool(_START.search(text, 0, 1 << 16))


def read(text: str, header: Header) -> Pattern:
    """The pattern in a Life 1.06 text."""
    text = chosen_part(text, later_matches(_START, text), header)
    above, below = _START.split(text)
    for number, title in enumerate(above.split("\n"), start=1):
        if title.startswith("# "):
            header.read_comment(title[2:].strip(), number)
        elif title.lstrip().startswith("#"):
            _read_hash_line(title.strip(), number, header)
        elif title.strip():
            header.read_title(title, number)
    text = "\n" * above.count("\n") + below

    def take_comment(line: re.Match[str]) -> str:
        """Record a line that is not a pair as a comment, or refuse it, and leave "" for it."""
        if not line[0].lstrip().startswith("#") or is_spreadsheet_error(line[0]):
            problem = f"{quoted(line[0])} is not a cell's x and y, each below 10^18"
            raise error_at(text, line.start(), problem)
        # Counting lines is slow, and only a rule's line can need its number for an error.
        number = text.count("\n", 0, line.start()) + 1 if line[0][:3].upper() == "#R " else 0
        _read_hash_line(line[0].strip(), number, header)
        return ""

    xs, ys = parse_pairs(_OTHER_LINE.sub(take_comment, text))
    return header.pattern(convert.from_coordinates(xs, ys))


def _read_hash_line(line: str, number: int, header: Header) -> None:
    if line.upper().startswith("#R "):
        header.read_rule(line[2:], number)
    else:
        header.read_hash_comment(line)


def write(pattern: Pattern) -> Iterator[str]:
    """Yield the pieces of a Life 1.06 file."""
    check_two_states(pattern, "Life 1.06")
    x, y, _, _ = bounds = pattern.bounds
    if max(-x, -y, bounds.right, bounds.bottom) >= convert.MAX_SPAN:
        raise FormatError("Life 1.06 holds positions below 10^18: save it as a macrocell (.mc)")
    yield "#Life 1.06\n"
    for xs, ys, states in convert.to_segments(pattern.cells):
        segment, offset = np.nonzero(states)
        cells = zip((xs[segment] + offset + x).tolist(), (ys[segment] + y).tolist(), strict=True)
        yield "".join(f"{column} {row}\n" for column, row in cells)
