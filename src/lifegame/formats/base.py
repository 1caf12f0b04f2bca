"""What every format provides, and what they have in common."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lifegame.cells.bits import Indices
from lifegame.errors import FormatError, TooLargeError
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.rules import LIFE
from lifegame.space.geometry import Rect
from lifegame.util.integers import readable

MAX_FILE_BYTES = 10**9
MAX_WRITTEN_CELLS = 4 * 10**8
_MAX_COMMENT = 2000
"""Characters, of up to four bytes. Golly takes whatever is past 10,000 bytes for cells."""

Content = TypeVar("Content", str, bytes)
_LINE = re.compile(r"^.*$", re.MULTILINE)
_SEPARATORS_TO_SPACES = str.maketrans(",;\xa0", "   ")


@dataclass(frozen=True)
class Reader(Generic[Content]):
    formats: tuple[str, ...]
    """The names by which a user can ask for it."""
    recognises: Callable[[Content], bool]
    read: Callable[[Content, Header], Pattern]
    memory_per_byte: int = 30


class Writer(NamedTuple):
    name: str
    write: Callable[[Pattern], Iterable[str | bytes]]
    keeps_rule: bool = True
    """Whether the format has a place for the rule, the board and the order."""


def check_two_states(pattern: Pattern, format: str) -> None:
    if pattern.cells.top_state > 1:
        raise FormatError(f"{format} has two states, and this pattern has more: save it as .rle")


def written_frame(pattern: Pattern, format: str) -> Rect:
    """The area to write in a format that spells out every cell."""
    frame = pattern.frame if pattern.frame.area else Rect(0, 0, 1, 1)
    if frame.area > MAX_WRITTEN_CELLS:
        size = f"{readable(frame.width)} by {readable(frame.height)}"
        problem = f"{format} of {size} cells is past the limit of {MAX_WRITTEN_CELLS:,}"
        raise TooLargeError(f"{problem}: save it as a macrocell (.mc)")
    return frame


def numbered_lines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The lines, one at a time, so that reading a header never splits a long body."""
    return enumerate(_LINE.finditer(text), start=1)


def chosen_part(text: str, starts: Iterable[int], header: Header) -> str:
    """One of a text's patterns, given where the later ones begin. Lines keep their numbers."""
    start, end = header.choose(list(pairwise([0, *starts, len(text)])))
    return "\n" * text.count("\n", 0, start) + text[start:end]


def later_matches(signature: re.Pattern[str], text: str) -> Iterator[int]:
    """Where a format's first line comes again."""
    return (match.start() for match in islice(signature.finditer(text), 1, None))


def parse_pairs(text: str) -> tuple[Indices, Indices]:
    """The x and the y coordinates in a text that is known to hold only pairs of integers."""
    numbers = np.array(text.translate(_SEPARATORS_TO_SPACES).split(), np.int64)
    return numbers[::2], numbers[1::2]


def error_at(text: str, offset: int, message: str) -> FormatError:
    return FormatError(message, line=text.count("\n", 0, offset) + 1)


def rule_with_board(pattern: Pattern) -> str:
    """With no rule, that is Life; but nothing where Life would lack the pattern's states."""
    rule = pattern.rule or (LIFE if pattern.cells.top_state < 2 else "")
    return f"{rule}{pattern.board.suffix if pattern.board else ''}"


def order_line(pattern: Pattern) -> str:
    """No other program has an update order, so it stands in a comment, which they pass over."""
    if pattern.order == "synchronous":
        return ""
    seed = "" if pattern.seed is None else f", seed {pattern.seed}"
    return f"#C Update order: {pattern.order}{seed}\n"


def comment_lines(pattern: Pattern, name: str, author: str, comment: str) -> Iterator[str]:
    """The pattern's notes behind these prefixes. A line break in them never starts a bare line."""
    lines = [
        (name, " ".join(pattern.name.splitlines())),
        (author, " ".join(pattern.author.splitlines())),
    ]
    lines = [(prefix, text) for prefix, text in lines if text]
    lines += [(comment, line) for text in pattern.comments for line in text.splitlines() or [""]]
    for prefix, text in lines:
        first, *rest = (
            textwrap.wrap(text, _MAX_COMMENT) or [""] if len(text) > _MAX_COMMENT else [text]
        )
        yield f"{prefix}{first}".rstrip() + "\n"
        yield from (f"{comment}{more}\n" for more in rest)
