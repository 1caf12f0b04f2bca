"""Golly's macrocell format: a quadtree with one node on each line.

Shared nodes are never expanded, in reading or in writing.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import algebra, bits
from lifegame.cells.bits import Indices
from lifegame.cells.quadtree import LEAF_LOG, Cells, distinct, distinct_rows, pruned
from lifegame.errors import FormatError, quoted
from lifegame.formats import embedding, node_reader
from lifegame.formats.base import (
    chosen_part,
    comment_lines,
    later_matches,
    rule_with_board,
    update_lines,
)
from lifegame.formats.header import Header
from lifegame.formats.node_reader import PICTURE_LEVEL
from lifegame.patterns import Pattern
from lifegame.util import lazy
from lifegame.util.integers import MAX_DIGITS

_START = lazy.regex(r"^[^\S\n]*+\[M2\]", re.IGNORECASE | re.MULTILINE)

Blocks = NDArray[np.uint32]
"""Squares of up to 32 cells, indexed [square, plane, y]."""


def recognises(text: str) -> bool:
    """Whether the text has an `[M2]` line near its start."""
    return bool(_START.search(text, 0, 1 << 12))


def read(text: str, header: Header) -> Pattern:
    """The pattern in a macrocell text."""
    table = _read_lines(chosen_part(text, later_matches(_START, text), header), header)
    if len(table) == 1:
        raise FormatError("the macrocell has no nodes")
    level = int(table[-1, 0])
    top_nodes = np.count_nonzero(table[:, 0] >= level)
    if top_nodes > 1:
        problem = f"the root must come last, and {top_nodes} nodes are as large as the last one"
        raise FormatError(f"the macrocell is cut short: {problem}")
    half = 1 << level - 1
    x, y = header.file_origin
    return header.pattern(_tree(table, level).shift(-half - x, -half + 1 - y))


def write(pattern: Pattern) -> Iterator[str]:
    """Yield the pieces of a macrocell file."""
    pattern = pattern.placed()
    yield "[M2] (lifegame)\n"
    yield f"#R {rule_with_board(pattern)}\n"
    if pattern.generation:
        yield f"#G {pattern.generation}\n"
    yield from comment_lines(pattern, "#N ", "#O ", "#C ")
    yield update_lines(pattern)
    cells = pattern.cells.shift(*pattern.board.file_origin if pattern.board else (0, 0))
    states = max(pattern.rule.states if pattern.rule else 2, cells.top_state + 1)
    if pattern.rule and pattern.rule.transition.source:
        yield embedding.commented(pattern.rule.transition.source)
        states = max(states, 3)  # Golly runs any rule file as a rule of many states.
    yield from _node_lines(cells, states) if cells else ["$\n" if states == 2 else "1 0 0 0 0\n"]


def _read_lines(text: str, header: Header) -> Indices:
    """The nodes, as `node_reader.decode` gives them. The other lines go into the header."""
    lines, numbers, has_started = [], [], False
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if not line:
            continue
        if line[0] == "#":
            _read_hash_line(line, number, header)
        elif has_started:
            lines.append(line)
            numbers.append(number)
        elif not (has_started := bool(_START.match(line))):
            header.read_title(line, number)
    return node_reader.decode(lines, numbers)


def _read_hash_line(line: str, number: int, header: Header) -> None:
    tag, value = line[:2].upper(), line[2:].strip()
    if line.startswith("#FRAME"):
        raise FormatError("this is a timeline of many frames: save a single frame", number)
    if tag == "#R":
        header.read_rule(value, number)
    elif tag != "#G":
        header.read_hash_comment(line)
    elif re.fullmatch(rf"-?[0-9][0-9,]{{0,{2 * MAX_DIGITS}}}", value):
        header.generation = int(value.replace(",", ""))
    else:
        raise FormatError(f"the generation {quoted(value)} is not a whole number", number)


def _tree(table: Indices, top: int) -> Cells:
    """The tree of the last node, with its corner at (0, 0)."""
    holds_cells, contents = table[:, 1] == 1, table[:, 2:]
    nodes, tables = np.array([0, len(table) - 1]), []
    for _ in range(top):
        children = contents[nodes] * ~holds_cells[nodes, None]
        below = distinct(np.append(children, 0))
        tables.append((nodes, np.searchsorted(below, children)))
        nodes = below
    tables.reverse()

    pairs = tables[0][0]
    planes = bits.planes_for(int(contents[pairs].max()) + 1)
    states = (contents[pairs][:, None] >> np.arange(planes)[:, None] & 1).astype(np.uint32)
    blocks = states[..., ::2] | states[..., 1::2] << 1
    for level, (nodes, children) in enumerate(tables[1:LEAF_LOG], start=2):
        blocks = _joined(blocks, children)
        if level == PICTURE_LEVEL:
            pictures = np.flatnonzero(holds_cells[nodes])
            blocks[pictures, 0] = contents[nodes[pictures], :2].astype(np.uint32).view(np.uint8)
    leaves = np.pad(blocks, [(0, 0), (0, 0), (0, 32 - blocks.shape[2])])
    return pruned(leaves, [children for _, children in tables[LEAF_LOG:]], 0, 0)


def _joined(blocks: Blocks, children: Indices) -> Blocks:
    """The blocks of twice the side that each row of four children makes."""
    nw, ne, sw, se = blocks[children.T]
    side = np.uint32(blocks.shape[2])
    return np.concatenate([nw | ne << side, sw | se << side], axis=2)


def _quartered(blocks: Blocks) -> Blocks:
    """The four quarters of each block, in the order NW, NE, SW, SE."""
    side = blocks.shape[2] // 2
    halves = blocks[..., :side], blocks[..., side:]
    quarters = [half >> shift & (1 << side) - 1 for half in halves for shift in (0, side)]
    return np.stack(quarters, axis=1).reshape(-1, blocks.shape[1], side).astype(np.uint32)


def _node_lines(cells: Cells, states: int) -> Iterator[str]:
    """The lines of the smallest tree centred on the origin, with equal nodes written once."""
    left, top, _, _ = bounds = cells.bounds.shift(0, -1)
    reach = max(-left, -top, bounds.right, bounds.bottom, 1 << LEAF_LOG - 1)
    level = (reach - 1).bit_length() + 1
    half = 1 << level - 1
    leaves, levels = algebra.reframed(cells, -half, -half + 1, level - LEAF_LOG)

    # Split the 32x32 leaves into the format's smallest nodes, merging equal ones at each level.
    lowest = PICTURE_LEVEL if states == 2 else 1
    blocks, root = _distinct_blocks(leaves)
    tables = [root[levels[0]], *levels[1:]] if levels else []
    for _ in range(LEAF_LOG - lowest):
        blocks, children = _distinct_blocks(_quartered(blocks))
        tables.insert(0, children.reshape(-1, 4))

    is_filled = blocks.any(axis=(1, 2))
    yield _leaf_lines(blocks[is_filled], states)
    numbers, count = np.where(is_filled, np.cumsum(is_filled), 0), int(is_filled.sum())
    for level, children in enumerate(tables, start=lowest + 1):
        rows, places = distinct_rows(numbers[children])
        is_filled = rows.any(axis=1)
        yield _lines_of(level, rows[is_filled])
        numbers = ((count + np.cumsum(is_filled)) * is_filled)[places]
        count += int(is_filled.sum())


def _distinct_blocks(blocks: Blocks) -> tuple[Blocks, Indices]:
    if blocks.shape[1:] == (1, 8):  # A picture fits in one number, and numbers sort faster.
        keys = blocks[:, 0].astype(np.uint8).view(">u8").astype(np.uint64)
    else:
        keys = np.ascontiguousarray(blocks).reshape(len(blocks), -1).view(f"V{blocks[0].nbytes}")
    _, first, places = np.unique(keys[:, 0], return_index=True, return_inverse=True)
    return blocks[first], places


def _leaf_lines(blocks: Blocks, states: int) -> str:
    if states == 2:
        return _picture_lines(blocks[:, 0])
    weights = 1 << np.arange(blocks.shape[1])[:, None, None]
    corners = ((blocks[..., None] >> np.arange(2) & 1) * weights).sum(axis=1).reshape(-1, 4)
    return _lines_of(1, corners)


def _lines_of(level: int, children: Indices) -> str:
    return f"{level} %d %d %d %d\n" * len(children) % tuple(children.ravel().tolist())


def _picture_lines(rows: NDArray[np.uint32]) -> str:
    """A line for each eight rows, without the dead cells and blank rows at their ends."""
    # Each possible row is spelt in nine bytes. Unused bytes are 0, and are deleted at the end.
    rest = np.arange(256)[:, None] >> np.arange(9)
    spellings = np.where(rest & 1, ord("*"), ord(".") * (rest > 0)).astype(np.uint8)
    spellings[:, -1] = ord("$")
    spelt = spellings.take(rows, axis=0)
    spelt[..., -1] *= np.logical_or.accumulate(rows[:, ::-1] != 0, axis=1)[:, ::-1]
    lines = np.insert(spelt.reshape(-1, 8 * 9), 8 * 9, ord("\n"), axis=1)
    return lines.tobytes().translate(None, b"\0").decode("ascii")
