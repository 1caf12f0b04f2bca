"""Reading the body of an RLE file, such as `bo$2bo$3o`, with NumPy.

The body is read in batches that fit the CPU's cache. Gaps and long runs are never expanded into
cells.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import algebra, bits, convert
from lifegame.cells.bits import Indices, States
from lifegame.cells.quadtree import EMPTY, LEAF, LEAF_LOG, Cells
from lifegame.cells.runs import from_runs
from lifegame.errors import FormatError, quoted
from lifegame.rules import Rule
from lifegame.space.geometry import Point, Size
from lifegame.util import lazy, memory

MAX_LIVE_RUN = 10**7
_MAX_DIGITS = 18
_BATCH_BYTES = 1 << 16
_LONG_RUN = 4 * LEAF
_BYTES_PER_SEGMENT, _BYTES_PER_LONG_RUN = 100, 700
_BLANKS = b" \t\n\f\v\xa0"

# Each symbol becomes a code: 0 to 9 for the digits, _DEAD + s for the states s from 0 to 24,
# _NEW_ROW for '$', and _PREFIX and up for the letters p to y that start a higher state.
_DEAD, _NEW_ROW, _PREFIX = 10, 35, 36
_SYMBOLS = b"0123456789.ABCDEFGHIJKLMNOPQRSTUVWX$pqrstuvwxy"
_CODES = bytes.maketrans(_SYMBOLS + b"bo", bytes([*range(len(_SYMBOLS)), _DEAD, _DEAD + 1]))
_END_OF_RUN = lazy.regex(rb"[bo.$A-X]")
_OTHER_LIVE = lazy.regex(rb"[xy](?![A-X])|z")
_STRAY = lazy.regex(rb"[^0-9bo.$A-Xp-y]|[p-y](?![A-X])")


class _Runs(NamedTuple):
    """Runs of cells that are not dead: the first cell, the length and the state of each."""

    x: Indices
    y: Indices
    length: Indices
    state: States

    def only(self, chosen: NDArray[np.bool_]) -> "_Runs":
        return _Runs(self.x[chosen], self.y[chosen], self.length[chosen], self.state[chosen])


class _SymbolError(Exception):
    """An error in the body. Its arguments are a message and the index of the faulty symbol."""


def decode(body: str, rule: Rule | None, line: int) -> tuple[Cells, Size]:
    """The cells of a body, and the size that its runs cover, dead runs included.

    `line` is the number of the body's first line, for errors.
    """
    data = body.encode("latin-1", "replace")
    batches, long_runs, needed, position, width, start = [], [], 0, (0, 0), 0, 0
    try:
        symbols = _plain_symbols(data, rule)
        while start < len(symbols):
            last = _END_OF_RUN.search(symbols, start + _BATCH_BYTES)
            stop = last.end() if last else len(symbols)
            codes = np.frombuffer(symbols[start:stop].translate(_CODES), np.uint8)
            runs, position, reach = _read_runs(codes, position, rule)
            if (is_long := runs.length >= _LONG_RUN).any():
                long_runs.append(runs.only(is_long))
                runs = runs.only(~is_long)
            batches.append(_segments(runs))
            needed += len(batches[-1][0]) * _BYTES_PER_SEGMENT
            needed += int(np.count_nonzero(is_long)) * _BYTES_PER_LONG_RUN
            memory.require(needed, "the pattern")
            start, width = stop, max(width, reach)
    except _SymbolError as error:
        message, index = error.args
        is_symbol = ~np.isin(np.frombuffer(data, np.uint8), list(_BLANKS))
        offset = int(np.flatnonzero(is_symbol)[start + index])
        message = message.replace("{symbol}", quoted(body[offset]))
        raise FormatError(message, line + body.count("\n", 0, offset)) from None
    cells = _assemble(batches)
    if long_runs:
        cells = algebra.union(cells, from_runs(*map(np.concatenate, zip(*long_runs, strict=True))))
    return cells, (width, position[1] + (position[0] > 0))


def _plain_symbols(data: bytes, rule: Rule | None) -> bytes:
    """The body without white space, and with other programs' letters changed to the standard."""
    # A count at the very end has no symbol to repeat.
    symbols = data.translate(None, _BLANKS).rstrip(b"0123456789")
    unusual = symbols.translate(None, b"0123456789bo$")
    if not unusual:
        return symbols
    states, letters = rule.states if rule else 2, set(symbols.translate(None, b"0123456789$"))
    # O would be state 15, which the rule lacks, so this is b and o in capitals.
    if letters <= set(b"boBO") and letters & set(b"oO") and states <= 15:
        return symbols.lower()
    if 2 < states <= 25 and symbols.islower() and letters & set(b".a") and ord("o") not in letters:
        return symbols.upper()
    symbols = _OTHER_LIVE.sub(b"o", symbols)
    if stray := _STRAY.search(symbols):
        raise _SymbolError("{symbol} has no meaning in an RLE pattern", stray.start())
    return symbols


def _read_runs(codes: States, position: Point, rule: Rule | None) -> tuple[_Runs, Point, int]:
    """The live runs, the position after them, and the furthest column that any run reached."""
    ends = np.flatnonzero(codes >= _DEAD)
    symbols, counts = codes[ends], _counts(codes, ends)
    breaks = np.flatnonzero(symbols == _NEW_ROW)
    states = _states(symbols, counts)
    states[breaks] = 0
    if (top := int(states.max())) >= (rule.states if rule else 256):
        message = f"{rule or 'a rule'} has no state {top}, which is written with {{symbol}}"
        raise _SymbolError(message, ends[states.argmax()])
    if max(position) + counts.sum(dtype=np.float64) > 4 * convert.MAX_SPAN:
        raise _SymbolError("the pattern is past the limit of 10^18 a side", ends[counts.argmax()])

    rows = np.cumsum(np.concatenate([[position[1]], counts[breaks]]))
    counts[breaks] = 0
    reached = np.cumsum(counts)
    row_starts = np.concatenate([[-position[0]], reached[breaks], reached[-1:]])
    live = np.flatnonzero(states != 0)
    lengths = counts[live]
    if lengths.max(initial=0) > MAX_LIVE_RUN:
        message = f"a run is past the limit of {MAX_LIVE_RUN:,} live cells"
        raise _SymbolError(message, ends[live[lengths.argmax()]])
    per_row = np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live))
    xs = reached[live] - lengths - np.repeat(row_starts[:-1], per_row)
    runs = _Runs(xs, np.repeat(rows, per_row), lengths, states[live].astype(np.uint8))
    widths = np.diff(row_starts)
    return runs, (int(widths[-1]), int(rows[-1])), int(widths.max())


def _counts(codes: States, ends: Indices) -> Indices:
    """The number before each symbol, or 1."""
    # Reading before the first code wraps round to the last one, which is never a digit.
    before = codes[ends - 1]
    counts = ((before - np.uint8(1)) * (before < _DEAD) + np.uint8(1)).astype(np.int64)
    longer = np.flatnonzero(np.diff(ends, prepend=-1) > 2)
    for place in range(1, _MAX_DIGITS + 1):
        if not len(longer):
            break
        if place == _MAX_DIGITS:
            raise _SymbolError("a count is past the limit of 10^18", ends[longer[0]])
        counts[longer] += codes[ends[longer] - 1 - place].astype(np.int64) * 10**place
        longer = longer[codes[ends[longer] - 2 - place] < _DEAD]
    if not counts.all():
        raise _SymbolError("the count before {symbol} is 0", ends[counts.argmin()])
    return counts


def _states(symbols: States, counts: Indices) -> NDArray[np.int16]:
    """Each symbol's state. Of a pair such as `pA`, the second symbol takes over the count."""
    states = symbols.astype(np.int16) - _DEAD
    if len(prefixes := np.flatnonzero(symbols >= _PREFIX)):
        states[prefixes + 1] += 24 * (states[prefixes] + _DEAD - _PREFIX + 1)
        counts[prefixes + 1] = counts[prefixes]
        states[prefixes] = counts[prefixes] = 0
    return states


def _segments(runs: _Runs) -> tuple[Indices, Indices, NDArray[np.uint32]]:
    """The runs cut into rows of leaves, in the form that `convert.from_segments` takes."""
    first, stop = runs.x, runs.x + runs.length
    pieces = (stop - 1 >> LEAF_LOG) - (first >> LEAF_LOG) + 1
    run = np.repeat(np.arange(len(pieces)), pieces)
    columns = ((first >> LEAF_LOG) - np.cumsum(pieces) + pieces)[run] + np.arange(len(run))
    low = np.maximum(first[run] - (columns << LEAF_LOG), 0)
    high = np.minimum(stop[run] - (columns << LEAF_LOG), LEAF)
    masks, rows = ((1 << high) - (1 << low)).astype(np.uint32), runs.y[run]
    is_new = np.ones(len(run), np.bool_)
    is_new[1:] = (columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])
    starts = np.flatnonzero(is_new)
    planes = bits.planes_for(int(runs.state.max(initial=0)) + 1)
    words = [
        np.add.reduceat(masks if planes == 1 else masks * (runs.state[run] >> plane & 1), starts)
        for plane in range(planes)
    ]
    return columns[starts], rows[starts], np.stack(words, axis=1).astype(np.uint32)


def _assemble(batches: list[tuple[Indices, Indices, NDArray[np.uint32]]]) -> Cells:
    if not batches:
        return EMPTY
    columns, rows, words = zip(*batches, strict=True)
    planes = max(each.shape[1] for each in words)
    padded = [np.pad(each, [(0, 0), (0, planes - each.shape[1])]) for each in words]
    return convert.from_segments(*map(np.concatenate, (columns, rows, padded)))
