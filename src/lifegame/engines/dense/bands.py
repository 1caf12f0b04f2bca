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
from lifegame.engines.dense.sliced_buffer import Seams, buffer_for
from lifegame.util.threads import in_parallel

_BAND_BYTES = 550_000  # Two buffers of this size stay in the second-level cache.
_MIN_BAND_ROWS, _MAX_BAND_BYTES = 512, 1 << 23
# Each generation of a pass needs 2 extra rows, so a band has this many rows for each of them.
_ROWS_PER_DEPTH = 25
_MAX_DEPTH = 64
_THREAD_BYTES = 1 << 21  # Less work than this does not pay for waking a thread.


def advance(
    kernel: RowKernel, field: Words, width: int, seams: Seams, phase: int, limit: int, threads: int
) -> tuple[Words, int]:
    """The field after one pass of at most `limit` generations, and how many that was."""
    height, result = len(field), np.empty_like(field)

    def run_band(index: int) -> None:
        top, bottom = height * index // count, height * (index + 1) // count
        first, last = top - depth, bottom + depth
        if not seams.wrap_y:
            first, last = max(first, 0), min(last, height)
        buffer = buffer_for(kernel, width, last - first, Seams(seams.wrap_x, is_cut=seams.wrap_y))
        stepped = buffer.step_bitmap(list(_rows(field, first, last)), phase, depth)
        result[top:bottom] = stepped[top - first : bottom - first]

    threads = min(threads, max(1, field.nbytes * limit // _THREAD_BYTES))
    count, depth = _plan(field, limit, threads)
    while threads > 1 and field.nbytes * depth < _THREAD_BYTES * threads:
        threads -= 1
        count, depth = _plan(field, limit, threads)
    if count == 1 or seams.folded:
        buffer = buffer_for(kernel, width, height, seams)
        depth = min(limit, buffer.generations_per_call)
        result[:] = buffer.step_bitmap([field], phase, depth)
    else:
        in_parallel(run_band, range(count), threads)
    clear_tail(result, width)
    return result, depth


def _plan(field: Words, limit: int, threads: int) -> tuple[int, int]:
    """The number of bands, which is a multiple of the threads, and the depth of a pass."""
    height, row_bytes = len(field), field.nbytes // len(field) + 16
    rows = max(_BAND_BYTES // row_bytes, min(_MIN_BAND_ROWS, _MAX_BAND_BYTES // row_bytes), 8)
    count = min(height, -(-height // (rows * threads)) * threads)
    deepest = min(_MAX_DEPTH, max(1, height // count // _ROWS_PER_DEPTH))
    passes = -(-limit // deepest)
    return count, -(-limit // passes)


def _rows(field: Words, first: int, last: int) -> Iterator[Words]:
    """The rows from first to last, which may lie past either end, as pieces of a ring."""
    while first < last:
        piece = field[first % len(field) :][: last - first]
        yield piece
        first += len(piece)
