"""What every format provides, and what they have in common."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from lifegame.boards import Board, split_board
from lifegame.boards.order import Order, as_order
from lifegame.cells.quadtree import Cells
from lifegame.errors import FormatError, LifeError, TooLargeError
from lifegame.geometry import Point, Rect, Size
from lifegame.integers import readable
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule, RuleFinder, rulefile

MAX_FILE_BYTES = 10**9
MAX_WRITTEN_CELLS = 4 * 10**8

Content = TypeVar("Content", str, bytes)
_RULE_IN_PROSE = re.compile(r"\brule *+([=:]) *+(\S++)", re.IGNORECASE)
_ORDER = re.compile(r"Update order: (in-place|random)(?:, seed ([0-9]{1,1001}))?")
_LINE = re.compile(r"^.*$", re.MULTILINE)


@dataclass
class Header:
    """What a file says beside its cells. A reader fills it in as it goes."""

    finder: RuleFinder
    chosen_rule: Rule | None = None
    """The user's choice, which spares the file's own rule from having to be known."""
    rule: Rule | None = None
    board: Board | None = None
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)

    @property
    def final_rule(self) -> Rule | None:
        """A pattern that names no rule and holds one means that one."""
        if not (self.chosen_rule or self.rule) and self.finder.embedded:
            self.rule = Rule(rulefile.parse(self.finder.embedded))
        return self.chosen_rule or self.rule

    @property
    def file_origin(self) -> Point:
        """Where the file's coordinates put the board's top left cell."""
        return self.board.file_origin if self.board else (0, 0)

    def read_rule(self, text: str, line: int) -> None:
        try:
            spelling, self.board = split_board(text.strip())
            if spelling or self.chosen_rule:
                self.rule = self.chosen_rule or self.finder.named(spelling)
        except LifeError as error:
            # A fault inside an embedded rule has its own line.
            raise (
                error if str(error).startswith("line ") else type(error)(f"line {line}: {error}")
            ) from None

    def read_title(self, text: str, line: int) -> None:
        """Take in a line of prose. A rule that it gives is never dropped in silence."""
        self.comments.append(text.strip())
        if given := _RULE_IN_PROSE.search(text):
            with suppress(*(LifeError,) * (given[1] == ":")):  # "The golden rule: be kind"
                self.read_rule(given[2].rstrip(",;.)"), line)

    def read_hash_comment(self, text: str) -> None:
        """Take in a line such as `#N name`, `#O author` or `#C comment`."""
        tag, rest = text[1:2].upper(), text[2:].removeprefix(" ").rstrip()
        is_tagged = tag in ("C", "D") or text[2:3] in ("", " ", "\t")
        if is_tagged and tag == "N" and not self.name:
            self.name = rest.strip()
        elif is_tagged and tag == "O" and not self.author:
            self.author = rest.strip()
        else:
            self.comments.append(rest if is_tagged and tag in "CDNO" else text[1:].strip())

    def pattern(self, cells: Cells, size: Size | None = None) -> Pattern:
        """The pattern of this header and these cells, put on its board."""
        if rule := self.final_rule:
            rule.check_state(cells.top_state)
        order = self._take_order()
        return Pattern(
            cells,
            rule=rule,
            board=self.board,
            order=order.name,
            seed=order.seed,
            size=size,
            generation=self.generation,
            name=self.name,
            author=self.author,
            comments=tuple(self.comments),
        ).placed()

    def _take_order(self) -> Order:
        """The order that a comment gives to a finite board. That comment is then no longer one."""
        if self.board and self.board.area:
            for comment in reversed(self.comments):
                if given := _ORDER.fullmatch(comment):
                    self.comments.remove(comment)
                    return as_order(given[1], int(given[2]) if given[2] else None, self.board)
        return Order()


@dataclass(frozen=True)
class Reader(Generic[Content]):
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
    for prefix, text in ((name, pattern.name), (author, pattern.author)):
        if text:
            yield f"{prefix}{' '.join(text.splitlines())}\n"
    for text in pattern.comments:
        for line in text.splitlines() or [""]:
            yield f"{comment}{line}".rstrip() + "\n"
