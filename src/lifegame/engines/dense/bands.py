"""Stepping a large bitmap in bands that fit the cache, on several threads.

Each band is copied out with `depth` extra rows above and below, stepped `depth` generations, and
copied back without them: the errors from its cut edges spread inwards by only one row a
generation. So memory is touched once in many generations, and threads meet only once in a pass.
The bitmap that is passed in never changes, so an interrupted pass loses nothing.
"""

from collections.abc import Iterator

import numpy as np

from lifegame.cells.bits import Words, clear_tail
from lifegame.compiler.targets.native_kernels import RowKernel
from lifegame.engines.dense.comparison import Comparison
from lifegame.engines.dense.sliced_buffer import Watched, buffer_for
from lifegame.engines.dense.stitches import Seams
from lifegame.util.threads import in_parallel

_BAND_BYTES = 550_000  # Two buffers of this size stay in the second-level cache.
_MIN_BAND_ROWS, _MAX_BAND_BYTES = 512, 1 << 23
# Each generation of a pass needs 2 extra rows at a cut, so there are this many rows for each.
_ROWS_PER_DEPTH = 25
_MAX_DEPTH = 64
_THREAD_BYTES = 1 << 21  # Less work than this does not pay for waking a thread.


def advance(
    kernel: RowKernel,
    field: Words,
    width: int,
    seams: Seams,
    phase: int,
    limit: int,
    threads: int,
    comparison: Comparison | None = None,
) -> tuple[Words, int]:
    """The field after one pass of at most `limit` generations, and how many that was."""
    height, result = len(field), np.empty_like(field)

    def run_band(index: int) -> None:
        top, bottom = height * index // count, height * (index + 1) // count
        first, last = top - depth, bottom + depth
        if not seams.wrap_y:
            first, last = max(first, 0), min(last, height)
        own, watched = range(top - first, bottom - first), None
        if comparison and not comparison.is_decided:
            watched = Watched(comparison, list(_rows(comparison.landmark, first, last)), own)
        cut = seams._replace(wrap_y=False, is_cut=seams.wrap_y, starts_odd=first % 2 == 1)
        buffer = buffer_for(kernel, width, last - first, cut)
        stepped = buffer.step(list(_rows(field, first, last)), phase, depth, watched)
        result[top:bottom] = stepped[own.start : own.stop]

    threads = min(threads, max(1, field.nbytes * limit // _THREAD_BYTES))
    count, depth = _plan(field, limit, threads, seams.wrap_y)
    while threads > 1 and field.nbytes * depth < _THREAD_BYTES * threads:
        threads -= 1
        count, depth = _plan(field, limit, threads, seams.wrap_y)
    if count == 1 or seams.folded or seams.interior is not None:
        buffer, watched = buffer_for(kernel, width, height, seams), None
        depth = min(limit, buffer.generations_per_call)
        if comparison:
            comparison.begin(depth)
            watched = Watched(comparison, [comparison.landmark], range(height))
        result[:] = buffer.step([field], phase, depth, watched)
    else:
        first = 0
        if comparison:
            comparison.begin(depth)
            # A band that differs from the landmark goes first, and usually spares the rest a look.
            first = int((field != comparison.landmark).argmax()) * count // field.size
        in_parallel(run_band, [*range(first, count), *range(first)], threads)
    clear_tail(result, width)
    return result, depth


def _plan(field: Words, limit: int, threads: int, is_ring: bool) -> tuple[int, int]:
    """The number of bands, which is a multiple of the threads, and the depth of a pass."""
    height, row_bytes = len(field), field.nbytes // len(field) + 16
    rows = max(_BAND_BYTES // row_bytes, min(_MIN_BAND_ROWS, _MAX_BAND_BYTES // row_bytes), 8)
    count = min(height, -(-height // (rows * threads)) * threads)
    cuts = count if is_ring else max(1, count - 1)
    deepest = min(_MAX_DEPTH, max(1, height // cuts // _ROWS_PER_DEPTH))
    passes = -(-limit // deepest)
    return count, -(-limit // passes)


def _rows(field: Words, first: int, last: int) -> Iterator[Words]:
    """The rows from first to last, which may lie past either end, as pieces of a ring."""
    while first < last:
        piece = field[first % len(field) :][: last - first]
        yield piece
        first += len(piece)
