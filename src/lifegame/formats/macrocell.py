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
from lifegame.formats import embedding
from lifegame.formats.base import (
    chosen_part,
    comment_lines,
    later_matches,
    order_line,
    rule_with_board,
)
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.util import lazy
from lifegame.util.integers import MAX_DIGITS

MAX_LEVEL = 4000
_PICTURE_LEVEL = 3
_START = lazy.regex(r"^[^\S\n]*+\[M2\]", re.IGNORECASE | re.MULTILINE)
_PICTURE = lazy.regex(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = lazy.regex(r"([0-9]{1,9})" + r"\s+([0-9]{1,18})" * 4)
_ROW_TEXT = [
    f"{row:08b}"[::-1].rstrip("0").replace("0", ".").replace("1", "*") for row in range(256)
]
_ROW_BITS = {text: row for row, text in enumerate(_ROW_TEXT)}

Blocks = NDArray[np.uint32]
"""Squares of up to 32 cells, indexed [square, plane, y]."""


def recognises(text: str) -> bool:
    """Whether the text has an `[M2]` line near its start."""
    return bool(_START.search(text, 0, 1 << 12))


def read(text: str, header: Header) -> Pattern:
    """The pattern in a macrocell text."""
    nodes = _read_lines(chosen_part(text, later_matches(_START, text), header), header)
    if len(nodes) == 1:
        raise FormatError("the macrocell has no nodes")
    table = np.array(nodes, np.int64)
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
    yield order_line(pattern)
    cells = pattern.cells.shift(*pattern.board.file_origin if pattern.board else (0, 0))
    states = max(pattern.rule.states if pattern.rule else 2, cells.top_state + 1)
    if pattern.rule and pattern.rule.transition.source:
        yield embedding.commented(pattern.rule.transition.source)
        states = max(states, 3)  # Golly runs any rule file as a rule of many states.
    yield from _node_lines(cells, states) if cells else ["$\n" if states == 2 else "1 0 0 0 0\n"]


def _read_lines(text: str, header: Header) -> list[tuple[int, ...]]:
    """A row for each node: its level, 1 if it holds cells, and its four children or its cells.

    Node 0 is the blank node. An 8x8 picture has its cells in two 32-bit numbers.
    """
    nodes: list[tuple[int, ...]] = [(0, 0, 0, 0, 0, 0)]
    has_started = False
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if parts := _NODE.fullmatch(line):
            nodes.append(_checked_node(tuple(map(int, parts.groups())), nodes, number))
        elif not line:
            continue
        elif line.startswith("#"):
            _read_hash_line(line, number, header)
        elif not has_started:
            has_started = bool(_START.match(line))
            if not has_started:
                header.read_title(line, number)
        elif _PICTURE.fullmatch(line):
            rows = bytes(_ROW_BITS[row.rstrip(".")] for row in line.split("$")[:8]).ljust(8, b"\0")
            halves = int.from_bytes(rows[:4], "little"), int.from_bytes(rows[4:], "little")
            nodes.append((_PICTURE_LEVEL, 1, *halves, 0, 0))
        else:
            raise FormatError(f"{quoted(line)} is neither an 8x8 picture nor five numbers", number)
    return nodes


def _read_hash_line(line: str, number: int, header: Header) -> None:
    tag, value = line[:2].upper(), line[2:].strip()
    if line.startswith("#FRAME"):
        raise FormatError("this is a timeline of many frames: save a single frame", number)
    if tag == "#R":
        header.read_rule(value, number)
    elif tag != "#G":
        header.read_hash_comment(line)
    elif re.fullmatch(rf"[0-9][0-9,]{{0,{2 * MAX_DIGITS}}}", value):
        header.generation = int(value.replace(",", ""))
    else:
        raise FormatError(f"the generation {quoted(value)} is not a whole number", number)


def _checked_node(
    fields: tuple[int, ...], nodes: list[tuple[int, ...]], line: int
) -> tuple[int, ...]:
    level, *children = fields
    if not 1 <= level <= MAX_LEVEL:
        raise FormatError(f"a node's level must be from 1 to {MAX_LEVEL}, not {level}", line)
    if level == 1:
        if max(children) > 255:
            raise FormatError(f"the state {max(children)} is past the limit of 255", line)
        return level, 1, *children
    for child in children:
        if child >= len(nodes):
            raise FormatError(f"it refers to node {child}, which is not defined before it", line)
        if child and nodes[child][0] != level - 1:
            problem = (
                f"a node of level {level} has node {child}, of level {nodes[child][0]}, as a child"
            )
            raise FormatError(problem, line)
    return level, 0, *children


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
        if level == _PICTURE_LEVEL:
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
    lowest = _PICTURE_LEVEL if states == 2 else 1
    blocks, root = _distinct_blocks(leaves)
    tables = [root[levels[0]], *levels[1:]] if levels else []
    for _ in range(LEAF_LOG - lowest):
        blocks, children = _distinct_blocks(_quartered(blocks))
        tables.insert(0, children.reshape(-1, 4))

    is_filled = blocks.any(axis=(1, 2))
    yield "".join(_leaf_lines(blocks[is_filled], states))
    numbers, count = np.where(is_filled, np.cumsum(is_filled), 0), int(is_filled.sum())
    for level, children in enumerate(tables, start=lowest + 1):
        rows, places = distinct_rows(numbers[children])
        is_filled = rows.any(axis=1)
        yield "".join(f"{level} {a} {b} {c} {d}\n" for a, b, c, d in rows[is_filled].tolist())
        numbers = ((count + np.cumsum(is_filled)) * is_filled)[places]
        count += int(is_filled.sum())


def _distinct_blocks(blocks: Blocks) -> tuple[Blocks, Indices]:
    whole = np.ascontiguousarray(blocks).reshape(len(blocks), -1).view(f"V{blocks[0].nbytes}")
    _, first, places = np.unique(whole[:, 0], return_index=True, return_inverse=True)
    return blocks[first], places


def _leaf_lines(blocks: Blocks, states: int) -> Iterator[str]:
    if states == 2:
        for rows in blocks[:, 0].tolist():
            yield "$".join([_ROW_TEXT[row] for row in rows]).rstrip("$") + "$\n"
    else:
        weights = 1 << np.arange(blocks.shape[1])[:, None, None]
        corners = ((blocks[..., None] >> np.arange(2) & 1) * weights).sum(axis=1).reshape(-1, 4)
        for a, b, c, d in corners.tolist():
            yield f"1 {a} {b} {c} {d}\n"
