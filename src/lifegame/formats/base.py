"""Helpers that several formats share."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np

from lifegame.cells.bits import Indices
from lifegame.errors import FormatError, TooLargeError
from lifegame.formats.header import Header
from lifegame.patterns import Pattern, updates_of
from lifegame.rules import LIFE
from lifegame.space.geometry import Rect
from lifegame.util import lazy
from lifegame.util.integers import readable

MAX_FILE_BYTES = 10**9
MAX_WRITTEN_CELLS = 4 * 10**8
_MAX_COMMENT = 2000
"""The most characters, of up to four bytes each, in a written comment line.

Golly reads whatever is past a line's first 10,000 bytes as cells.
"""

_LINE = lazy.regex(r"^.*$", re.MULTILINE)
_SEPARATORS_TO_SPACES = str.maketrans(",;\xa0", "   ")


def check_two_states(pattern: Pattern, format: str) -> None:
    """Raise FormatError if the pattern has more states than this two-state format can hold."""
    if pattern.cells.top_state > 1:
        raise FormatError(f"{format} has two states, and this pattern has more: save it as .rle")


def written_frame(pattern: Pattern, format: str) -> Rect:
    """The area to write in a format that lists dead cells too. Raises TooLargeError if too big."""
    frame = pattern.frame if pattern.frame.area else Rect(0, 0, 1, 1)
    if frame.area > MAX_WRITTEN_CELLS:
        size = f"{readable(frame.width)} by {readable(frame.height)}"
        problem = f"{format} of {size} cells is past the limit of {MAX_WRITTEN_CELLS:,}"
        raise TooLargeError(f"{problem}: save it as a macrocell (.mc)")
    return frame


def numbered_lines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The lines with their numbers, found lazily, so that reading a header skips the body."""
    return enumerate(_LINE.finditer(text), start=1)


def chosen_part(text: str, starts: Iterable[int], header: Header) -> str:
    """The text of the pattern that the user picked, given the offsets where later patterns start.

    Blank lines replace the text before it, so that line numbers in errors stay right.
    """
    start, end = header.choose(list(pairwise([0, *starts, len(text)])))
    return "\n" * text.count("\n", 0, start) + text[start:end]


def later_matches(signature: re.Pattern[str], text: str) -> Iterator[int]:
    """The offset of each match of a format's signature after the first."""
    return (match.start() for match in islice(signature.finditer(text), 1, None))


def parse_pairs(text: str) -> tuple[Indices, Indices]:
    """The x and the y coordinates in a text that is known to hold only pairs of integers."""
    numbers = np.array(text.translate(_SEPARATORS_TO_SPACES).split(), np.int64)
    return numbers[::2], numbers[1::2]


def error_at(text: str, offset: int, message: str) -> FormatError:
    """A FormatError that names the line holding this offset in the text."""
    return FormatError(message, line=text.count("\n", 0, offset) + 1)


def rule_with_board(pattern: Pattern) -> str:
    """The rule and the board's suffix, as a file's header gives them.

    A pattern with no rule is written as Life, unless it has more states than Life: then the rule is
    left empty.
    """
    rule = pattern.rule or (LIFE if pattern.cells.top_state < 2 else "")
    return f"{rule}{pattern.board.suffix if pattern.board else ''}"


def update_lines(pattern: Pattern) -> str:
    """The comment lines that record the update order and any chance, or "" if there is neither.

    The formats have no field for these, and other programs ignore a comment.
    """
    lines, updates = "", updates_of(pattern)
    if updates.order != "synchronous":
        seed = "" if updates.as_order.seed is None else f", seed {updates.seed}"
        lines += f"#C Update order: {updates.order}{seed}\n"
    if chance := pattern.dynamics.chance:
        lines += f"#C Chance: {', '.join([*updates.chances_in_words, f'seed {chance.seed}'])}\n"
    return lines


def comment_lines(pattern: Pattern, name: str, author: str, comment: str) -> Iterator[str]:
    """The lines for the pattern's name, author and comments, each after the given prefix.

    Every line has a prefix, even where the text has a line break or has to be wrapped.
    """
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
