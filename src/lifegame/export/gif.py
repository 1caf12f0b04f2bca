"""A GIF writer that streams its frames, and compresses them on several cores.

Pillow's own writer keeps every frame in memory. It also holds Python's lock while it compresses,
unless it is writing to a real file. So each frame is saved as a GIF of its own in a temporary file,
and its compressed pixels are taken from there.
"""

import struct
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image
from PIL.GifImagePlugin import getheader

from lifegame.cells.bits import States
from lifegame.render.frame import Frame
from lifegame.util.threads import thread_count

_MAX_THREADS, _BATCH_PIXELS = 4, 1 << 21
_SCREEN_BYTES, _DESCRIPTOR_BYTES = 13, 10


class _Update(NamedTuple):
    """The rectangle of pixels that a frame draws over the one before, and the frame's delay."""

    pixels: States
    left: int
    top: int
    delay: int


def write_gif(
    frames: Iterable[Frame], delays: Iterable[int], file: BinaryIO, comment: str = ""
) -> None:
    """Write a looping GIF of frames that share a palette. Delays are in hundredths of a second."""
    threads, waiting = min(thread_count(None), _MAX_THREADS), deque[Future[bytes]]()
    with ExitStack() as stack:
        scratch_files = [
            stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(threads + 1)
        ]
        pool = stack.enter_context(ThreadPoolExecutor(threads, "lifegame-gif"))
        batches = _batches(_updates(frames, delays, file, comment))
        for batch, scratch in zip(batches, cycle(scratch_files)):
            if len(waiting) == len(scratch_files):
                file.write(waiting.popleft().result())
            waiting.append(pool.submit(_compressed, batch, scratch))
        file.writelines(each.result() for each in waiting)
    file.write(b";")


def _updates(
    frames: Iterable[Frame], delays: Iterable[int], file: BinaryIO, comment: str
) -> Iterator[_Update]:
    """The rectangle that changes in each frame. The file's header is written at the first frame.

    A frame in which nothing changes redraws one pixel, so that its delay is kept.
    """
    before = None
    for frame, delay in zip(frames, delays, strict=True):
        if before is None:
            file.writelines(getheader(frame.image(), info={"loop": 0, "comment": comment})[0])
            yield _Update(frame.pixels, 0, 0, delay)
        else:
            changed = frame.pixels != before
            rows, columns = (np.flatnonzero(changed.any(axis)).tolist() or [0] for axis in (1, 0))
            pixels = frame.pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            yield _Update(pixels, columns[0], rows[0], delay)
        before = frame.pixels


def _batches(updates: Iterable[_Update]) -> Iterator[list[_Update]]:
    batch, pixels = [], 0
    for update in updates:
        batch.append(update)
        pixels += update.pixels.size
        if pixels >= _BATCH_PIXELS or len(batch) == 100:
            yield batch
            batch, pixels = [], 0
    yield batch


def _compressed(updates: list[_Update], scratch: BinaryIO) -> bytes:
    """The GIF blocks of these updates: for each, its control block, its descriptor and its data."""
    pieces = []
    for pixels, left, top, delay in updates:
        scratch.seek(0)
        image = Image.frombuffer(
            "P", pixels.shape[::-1], np.ascontiguousarray(pixels), "raw", "P", 0, 1
        )
        image.putpalette(bytes(3 * 256))
        image.save(scratch, "GIF", optimize=False, interlace=False)
        length = scratch.tell()
        scratch.seek(0)
        single = scratch.read(length)
        palette_bytes = 6 << (single[10] & 7)
        # Disposal method 1 leaves this frame in place, so the next one is drawn over it.
        control = struct.pack("<2sBBHxx", b"!\xf9", 4, 1 << 2, delay)
        descriptor = struct.pack("<c4Hx", b",", left, top, *image.size)
        pieces += [
            control,
            descriptor,
            single[_SCREEN_BYTES + palette_bytes + _DESCRIPTOR_BYTES : -1],
        ]
    return b"".join(pieces)
