"""Pictures in text, one character a cell: plaintext `.cells`, and any usual pair of marks."""

import re
from collections.abc import Iterator

import numpy as np

from lifegame.cells import convert
from lifegame.errors import FormatError, quoted
from lifegame.formats.base import (
    Header,
    Reader,
    Writer,
    check_two_states,
    comment_lines,
    written_frame,
)
from lifegame.patterns import Pattern, draw

_LIVE = "Oo*#Xx@+1\u2588\u2593\u25a0\u25aa\u25cf\u25fc\u2b1b\u2022"
_DEAD = "._-0b\u00b7\u2591\u25a1\u25ab\u25cb\u25fb\u2b1c"
_FURTHER_STATES = "23456789"
_MARKS = re.escape(_LIVE + _DEAD + _FURTHER_STATES)
_STRAY = re.compile(rf"[^{_MARKS} ]")
_MARKED_ROW = re.compile(rf"^[^\S\n]*+[{_MARKS}][{_MARKS} \t\xa0\ufe0f]*+$", re.MULTILINE)
_ROWS_ON_ONE_LINE = re.compile(rf"[{_MARKS} /]++")
_HASH_NOTE = re.compile(r"#+(?: |-*$)")
_TAG = re.compile(r"\s*+(name|author)\s*+:(.*)", re.IGNORECASE)
_STATES = (
    dict.fromkeys(_LIVE, 1) | dict.fromkeys(_DEAD + " ", 0) | {d: int(d) for d in _FURTHER_STATES}
)

Row = tuple[int, str]
"""A line's number and its text."""


def recognises(text: str) -> bool:
    text = text.strip()
    return text.startswith("!") or bool(
        _MARKED_ROW.search(text) or _ROWS_ON_ONE_LINE.fullmatch(text)
    )


def read(text: str, header: Header) -> Pattern:
    numbered = _rows(text, header)
    rows = _without_spacing([row for _, row in numbered])
    codes = "".join(rows).translate(str.maketrans(_states_for(numbered)))
    cells = convert.from_ragged(
        np.frombuffer(codes.encode("ascii"), np.uint8), list(map(len, rows))
    )
    if not cells and header.comments and "!" not in text:
        raise FormatError("not a pattern: it has words, and no live cell")
    return header.pattern(cells, (max(map(len, rows), default=0), len(rows)))


def write_plaintext(pattern: Pattern) -> Iterator[str]:
    yield from comment_lines(pattern, "!Name: ", "!Author: ", "!")
    yield from _drawn(pattern, ".O")


def write_stars(pattern: Pattern) -> Iterator[str]:
    yield from _drawn(pattern, "_*")


def _rows(text: str, header: Header) -> list[Row]:
    """The lines that hold cells. Blank lines count between rows, and not around them."""
    text = text.replace("\xa0", " ").replace("\ufe0f", "")
    if "/" in text and _ROWS_ON_ONE_LINE.fullmatch(text.strip()):
        return [(1, row.strip()) for row in text.strip().split("/")]
    lines = [line.rstrip().lstrip("\t") for line in text.split("\n")]
    clean = [line for line in lines if not _STRAY.search(line)]
    own = set().union(*(line for line in clean if not _HASH_NOTE.match(line))) - {" "}
    hash_is_live = not own & set(_LIVE) - {"#"}
    rows: list[Row] = []
    for number, line in enumerate(lines, start=1):
        stray = _STRAY.search(line)
        if line.startswith("#") and (
            not _is_slip(line, own | {"#"}, clean)
            if stray
            else not hash_is_live and _HASH_NOTE.match(line)
        ):
            header.read_hash_comment(line)
        elif not rows and header.comments and not line.strip("-= ") and own & set("._0"):
            continue  # A title's underline.
        elif not stray:
            rows += [(number, line)] if rows or line else []
        elif line.lstrip().startswith("!"):
            _read_note(line.lstrip()[1:], number, header)
        elif not rows and not _is_slip(line, own, clean):
            header.read_title(line, number)
        else:
            problem = f"{quoted(stray[0])} is no cell: use O or * for live, and . or _ for dead"
            raise FormatError(problem, number)
    while rows and not rows[-1][1]:
        rows.pop()
    return rows


def _is_slip(line: str, marks: set[str], rows: list[str]) -> bool:
    """Whether a line with a stray character is a row gone wrong, rather than words."""
    shared = sum(map(marks.__contains__, line))
    is_as_long = bool(rows) and len(line) == len(rows[0] or rows[-1]) and " " not in line
    return not re.match(r"#+[A-Za-z]? ", line) and (
        2 * shared >= len(line) or (shared > 0 and is_as_long)
    )


def _states_for(rows: list[Row]) -> dict[str, int]:
    """What each mark means here, where that depends on the others."""
    marks = set().union(*(row for _, row in rows)) - {" "}
    if marks == {".", "0"}:  # A zero, typed for the letter.
        return _STATES | {"0": 1}
    # Digits go with digits, or follow '*' or 'O' as further states. Others are likely slips.
    for slip, company in (("0", "._-"), ("b", "._-0")):
        if slip in marks and marks & set(company):
            line = next(number for number, row in rows if slip in row)
            raise FormatError(f"{slip!r} is no cell here: keep to one mark for the dead", line)
    if len(live := sorted(marks & set(_LIVE))) > 1:
        line = max(next(number for number, row in rows if mark in row) for mark in live[:2])
        raise FormatError(f"both {live[0]} and {live[1]} mean a live cell: keep to one", line)
    if len(rows) == 1 and rows[0][1].strip().isdigit() and marks - {"0", "1"}:
        raise FormatError(f"{quoted(rows[0][1])} is a number, not a pattern", rows[0][0])
    return _STATES


def _without_spacing(rows: list[str]) -> list[str]:
    """Spaces are dead cells, unless there is another mark for that: then they are only layout."""
    if any("\u2588" in row for row in rows) and all(row[::2] == row[1::2] for row in rows):
        return [row[::2] for row in rows]  # Blocks are drawn in pairs, to look square.
    if any(mark in row for row in rows for mark in _DEAD):
        indent = min(len(row) - len(row.lstrip()) for row in rows if row)
        rows = [row[indent:] for row in rows]
        if not any(row[1::2].strip() for row in rows):
            return [row[::2] for row in rows]
    return rows


def _read_note(note: str, line: int, header: Header) -> None:
    if tag := _TAG.fullmatch(note):
        setattr(header, tag[1].lower(), tag[2].strip())
    elif note.lower().lstrip().startswith("rule:"):
        header.read_title(note, line)
    else:
        header.comments.append(note.strip())


def _drawn(pattern: Pattern, symbols: str) -> Iterator[str]:
    pattern = pattern.placed()
    check_two_states(pattern, "plain text")
    frame = written_frame(pattern, "plain text")
    for band in frame.bands(max(1, (1 << 22) // frame.width)):
        yield draw(pattern.to_numpy(band), symbols) + "\n"


READER = Reader(recognises, read)
PLAINTEXT_WRITER = Writer("plaintext", write_plaintext, keeps_rule=False)
STARS_WRITER = Writer("a picture", write_stars, keeps_rule=False)
