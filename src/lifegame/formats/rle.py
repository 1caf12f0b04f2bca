"""Run-length encoding, with Golly's `#CXRLE` line for the position and the generation."""

import re
from collections.abc import Iterator
from itertools import product

from lifegame.cells import convert
from lifegame.cells.convert import MAX_SPAN
from lifegame.cells.quadtree import Cells
from lifegame.errors import BoardError, FormatError, quoted
from lifegame.formats import run_reader
from lifegame.formats.base import (
    chosen_part,
    comment_lines,
    error_at,
    numbered_lines,
    rule_with_board,
    update_lines,
)
from lifegame.formats.header import Header, Note
from lifegame.patterns import Pattern, padded_for_parity
from lifegame.rules import LIFE
from lifegame.space.boards import Plane
from lifegame.space.geometry import Point, Rect, Size
from lifegame.util import lazy
from lifegame.util.integers import MAX_DIGITS

_NUMBER = rf"[0-9]{{1,{2 * MAX_DIGITS}}}"
# A pasted header may have something before it, such as a forum's [code].
_HEADER_START = lazy.regex(
    r"^(?:[^\S\n]*+(?=x[^\S\n]*+=)|(?![^\S\n]*+[#!])[^\n]{1,200}?\b(?=x ?= ?[0-9]+, ?y ?=))",
    re.IGNORECASE | re.MULTILINE,
)
# Other keys in a header, such as h = -1 and v = 0, by which old programs placed the pattern. Golly
# ignores them.
_OTHER_KEY = r"(?!r(?:ule)?\s*+=(?!\s*+-?[0-9]++\s*+(?:[,;]|$)))[a-z]++\s*+=\s*+[^\s,;]++"
_HEADER = lazy.regex(
    rf"\s*+x\s*+=\s*+(?P<width>{_NUMBER})[\s,;]*+y\s*+=\s*+(?P<height>{_NUMBER})[\s,;]*+"
    rf"(?:{_OTHER_KEY}[\s,;]*+)*+(?:(?P<key>r(?:ule)?)\s*+=\s*+(?P<rule>.*)|(?P<body>[0-9bo$\s]*+!.*))?",
    re.IGNORECASE,
)
# Without a header, a body is recognised by a line of only runs that has a '$' or ends in '!'.
_BARE_BODY = lazy.regex(
    r"^(?:[0-9bo.A-Xp-z \t]*+\$[0-9bo.A-Xp-z$ \t]*+(?:!.*)?"
    r"|(?:[0-9bo.A-D \t]++|[0-9BO]++)![^\S\n]*+)$",
    re.MULTILINE,
)
_NEXT_PATTERN = lazy.regex(
    r"^(?![^\S\n]*+#)[^\n]{0,200}?\b(?=x *+= *+[0-9]++ *+, *+y *+=)|(?<=\])(?=x *+= *+[0-9])"
    r"|^(?=(?:[0-9bo$]++\n)*+[0-9bo$]*+!)(?=[0-9bo]*+\$)",
    re.IGNORECASE | re.MULTILINE,
)
_END = lazy.regex(r"^[^\S\n]*+#.*|!", re.MULTILINE)
_FORUM_TAG = lazy.regex(r"\[/?code\]|Code: Select all", re.IGNORECASE)
_POSITION = lazy.regex(rf"(-?{_NUMBER}),(-?{_NUMBER})")
_RUN_SYMBOLS = "0123456789$ \t.boABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy"


def recognises(text: str) -> bool:
    """Whether the text has an RLE header, or a line that can only be RLE's runs."""
    if "$" in text or "!" in text:
        return _has_header(text) or bool(_BARE_BODY.search(text))
    # A header above rows of dots or digits gives the size of a typed grid, and is not RLE.
    start = _HEADER_START.search(text) if "=" in text else None
    below = text[start.end() :].split()[-2:] if start else []
    return bool(start) and not (
        len(below) == 2 and all(re.fullmatch(r"[01.*O_#,]++", row) for row in below)
    )


def _has_header(text: str) -> bool:
    return "=" in text and bool(_HEADER_START.search(text))


def read(text: str, header: Header) -> Pattern:
    """The pattern in an RLE text, which may lack its header or have prose around it."""
    text = chosen_part(text, _later_starts(text), header)
    declared, position, start = _read_head(text, header)
    line = text.count("\n", 0, start) + 1
    body, end = _body(text, start, header)
    cells, (width, height) = run_reader.decode(body, header.final_rule, line)
    size = (max(width, declared[0]), max(height, declared[1])) if declared else (width, height)
    if end is not None:
        _read_tail(text[end + 1 :], header)
    elif size != (width, height) or body.rstrip()[-1:].isdigit():
        problem = (
            "the pattern is cut short: it has no '!', and fills "
            f"{width}x{height} of {size[0]}x{size[1]}"
        )
        raise error_at(text, len(text.rstrip()), problem)
    try:
        corner = _keeping_parity(_corner(header, declared, position), cells, header)
        return header.pattern(cells.shift(*corner), size)
    except BoardError as error:
        raise BoardError(f"line {line}: {error}") from None


def write(pattern: Pattern) -> Iterator[str]:
    """Yield the pieces of an RLE file. If a rule file defines the rule, that comes last."""
    from lifegame.formats import run_writer

    pattern = pattern.placed()
    convert.check_listable(pattern.cells)
    board = pattern.board or Plane()
    frame = (
        pattern.bounds if board.has_edges or max(pattern.frame.size) > MAX_SPAN else pattern.frame
    )
    frame = padded_for_parity(pattern, frame)
    x, y = frame.shift(*board.file_origin)[:2]
    generation = f" Gen={pattern.generation}" if pattern.generation else ""
    yield f"#CXRLE Pos={x},{y}{generation}\n"  # Golly reads it only as the first line.
    yield from comment_lines(pattern, "#N ", "#O ", "#C ")
    yield update_lines(pattern)
    rule = rule_with_board(pattern)
    rule_field = f", rule = {rule}" if rule else ""
    yield f"x = {frame.width}, y = {frame.height}{rule_field}\n"
    yield from run_writer.encode(pattern.cells, frame, pattern.rule.states if pattern.rule else 2)
    if pattern.rule and pattern.rule.transition.source:
        yield f"\n{pattern.rule.transition.source}"


def _later_starts(text: str) -> Iterator[int]:
    """The offset at which each pattern after the first begins, with the comments above it."""
    start = _HEADER_START.search(text) if "=" in text else None
    while start := start or _BARE_BODY.search(text):
        is_bare = start.re.pattern == _BARE_BODY.pattern
        end = text.find("!", start.start() if is_bare else start.end())
        # A '!' in a comment line does not end the pattern.
        while end >= 0 and text[text.rfind("\n", 0, end) + 1 : end].lstrip().startswith("#"):
            line_end = text.find("\n", end)
            end = text.find("!", line_end) if line_end >= 0 else -1
        start = _NEXT_PATTERN.search(text, end + 1) if end >= 0 else None
        if not start:
            return
        first = start.start()
        while (above := text.rfind("\n", end, first - 1) + 1) and text.startswith("#", above):
            first = above
        yield first


def _read_head(text: str, header: Header) -> tuple[Size | None, Point | None, int]:
    """The declared size, the position, and the offset at which the body starts."""
    has_header, position = _has_header(text), None
    body_line = "" if has_header else next(iter(_BARE_BODY.findall(text, 0, 1 << 20)), "")
    for number, match in numbered_lines(text):
        line = match[0].strip()
        if line[:6].upper() == "#CXRLE":
            position = _read_extension(line[6:], number, header) or position
        elif line.startswith("#r "):
            header.read_rule(line[2:], number)
        elif line.startswith("#"):
            header.read_hash_comment(line)
        elif start := _HEADER_START.match(match[0]):
            if "rule" in start[0].lower():
                header.read_title(start[0], number)
            size, length = _read_header_line(match[0][start.end() :], number, header)
            return size, position, match.start() + start.end() + length
        elif line and not has_header and _looks_like_runs(line, body_line):
            return None, position, match.start()
        elif title := _without_tags(line):  # As in a forum post.
            header.read_title(title, number)
    raise FormatError("there are no cells")


def _looks_like_runs(line: str, body_line: str) -> bool:
    """Whether a line is mostly made of the same symbols as `body_line`, which is known to be runs.

    A few other characters are allowed. A line of runs with a typo in it must be reported as an
    error, and not taken for a title.
    """
    is_in_capitals = re.search("[.A-X]", body_line.partition("!")[0])
    runs = len(re.findall("[0-9.A-Xp-y]" if is_in_capitals else "[0-9bo]", line))
    is_mostly_runs = runs == len(line) or runs > max(0.6 * len(line), 4)
    return "$" in line or line == body_line.strip() or (is_mostly_runs and not line.isdigit())


def _read_header_line(line: str, number: int, header: Header) -> tuple[Size, int]:
    """The declared size, and the header's length: the body may follow on the same line."""
    parts = _HEADER.fullmatch(line.rstrip())
    if not parts:
        problem = f"the header {quoted(line.strip())} is not like 'x = 3, y = 3, rule = B3/S23'"
        raise FormatError(problem, number)
    length = parts.start("body") if parts["body"] else len(line)
    if parts["rule"] is not None:
        if "!" in parts["rule"]:  # The body was pasted on the same line, after a space.
            runs = line[: line.index("!", parts.start("rule"))].rstrip(_RUN_SYMBOLS)
            length = len(runs) + len(re.split(r"\s", line[len(runs) :], maxsplit=1)[0])
        rule = re.split(
            r"[\s,;]++(?![kr]\s*+=)[a-z]++\s*+=",  # As in "code 20, k=2", k and r are the rule's.
            line[parts.start("rule") : length],
            maxsplit=1,
            flags=re.IGNORECASE,
        )[0]
        header.read_rule(rule.strip().rstrip(",;"), number)
        if len(parts["key"]) == 1 and not header.chosen_rule and header.rule not in (None, LIFE):
            header.notes.append(Note("its rule is given as 'r =', which Golly passes over"))
    return (int(parts["width"]), int(parts["height"])), length


def _read_extension(line: str, number: int, header: Header) -> Point | None:
    """The position on a #CXRLE line, if it has one. Its generation goes into the header."""
    position = None
    for entry in re.sub(r" ?([=,]) ?", r"\1", " ".join(line.lower().split())).split():
        key, _, value = entry.partition("=")
        if key == "pos" and (parts := _POSITION.fullmatch(value)):
            position = int(parts[1]), int(parts[2])
        elif key == "gen" and re.fullmatch(f"-?{_NUMBER}", digits := value.replace(",", "")):
            header.generation = int(digits)
        elif key in ("pos", "gen"):
            raise FormatError(f"{quoted(entry)} is not like Pos=-1,2 or Gen=100", number)
    return position


def _body(text: str, start: int, header: Header) -> tuple[str, int | None]:
    """The runs without the comments among them, and the offset of the '!' that ends them."""
    end = text.find("!", start)
    if text.find("#", start, end if end >= 0 else len(text)) < 0:
        pieces = [text[start:end] if end >= 0 else text[start:]]
    else:
        pieces, end = [], -1
        for match in _END.finditer(text, start):
            pieces.append(text[start : match.start()])
            if match[0] == "!":
                end = match.start()
                break
            header.read_hash_comment(match[0].strip())
            start = match.end()
        else:
            pieces.append(text[start:])
    return "".join(pieces), end if end >= 0 else None


def _read_tail(tail: str, header: Header) -> None:
    """Record the text after the '!' as comments."""
    for line in filter(None, map(_without_tags, tail.split("\n"))):
        header.read_hash_comment(line if line.startswith("#") else f"#C {line}")


def _without_tags(line: str) -> str:
    """A line without a forum's code tags. As comments, they would break the next post."""
    return _FORUM_TAG.sub("", line).strip()


def _corner(header: Header, size: Size | None, position: Point | None) -> Point:
    """Where Golly puts the body's top-left cell, in our coordinates."""
    board = header.board
    if not (board and board.has_edges):
        return position or (0, 0)
    if position is None and size and all(size) and board.covers(Rect(0, 0, *size)):
        position = -(size[0] // 2), -(size[1] // 2)
    x, y = board.file_origin
    return (position[0] - x, position[1] - y) if position else (0, 0)


def _keeping_parity(corner: Point, cells: Cells, header: Header) -> Point:
    """The corner, moved by a cell if the rule needs it to point down, or to start a block.

    It moves right and down, as in LifeViewer, unless cells would then overhang the board.
    """
    rule, board = (header.final_rule or LIFE).transition, header.board or Plane()
    if not rule.counts_parity_from_corner:
        return corner
    if rule.lattice.has_triangles and rule.is_same_after(*corner) and not board.has_edges:
        return corner
    # LifeViewer pads a full board that is in an odd generation, and does not say which that is.
    for later in range(1 + (rule.lattice.has_blocks and rule.is_same_after(1, 1, 1))):
        offset = rule.lattice.offset_at(header.generation + later)
        choices = ((at + (at + offset) % 2, at - (at + offset) % 2) for at in corner)
        for place in product(*choices):
            if board.covers(cells.bounds.shift(*place)):
                header.generation += later
                return place[0], place[1]
    offset = rule.lattice.offset_at(header.generation)
    return offset, offset  # `Pattern.placed` finds it a place, or says why there is none.


def body_of(pattern: Pattern, size: Size | None = None) -> str:
    """The pattern's runs on one line, without a header. With a `size`, they start from (0, 0)."""
    bare = Pattern(pattern.cells, size=size)
    lines = "".join(p if isinstance(p, str) else p.decode() for p in write(bare))
    return "".join(line for line in lines.splitlines() if not line.startswith(("#", "x = ")))
