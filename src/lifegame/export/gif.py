"""Frames into a GIF, streamed, and compressed on several cores.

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


class _Part(NamedTuple):
    pixels: States
    left: int
    top: int
    delay: int


def write_gif(
    frames: Iterable[Frame], delays: Iterable[int], file: BinaryIO, comment: str = ""
) -> None:
    """The delays are in hundredths of a second."""
    threads, waiting = min(thread_count(None), _MAX_THREADS), deque[Future[bytes]]()
    with ExitStack() as stack:
        scraps = [
            stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(threads + 1)
        ]
        pool = stack.enter_context(ThreadPoolExecutor(threads, "lifegame-gif"))
        for batch, scrap in zip(_batches(_parts(frames, delays, file, comment)), cycle(scraps)):
            if len(waiting) == len(scraps):
                file.write(waiting.popleft().result())
            waiting.append(pool.submit(_compressed, batch, scrap))
        file.writelines(each.result() for each in waiting)
    file.write(b";")


def _parts(
    frames: Iterable[Frame], delays: Iterable[int], file: BinaryIO, comment: str
) -> Iterator[_Part]:
    """Only what has changed; if nothing has, one pixel carries the delay."""
    before = None
    for frame, delay in zip(frames, delays, strict=True):
        if before is None:
            file.writelines(getheader(frame.image(), info={"loop": 0, "comment": comment})[0])
            yield _Part(frame.pixels, 0, 0, delay)
        else:
            changed = frame.pixels != before
            rows, columns = (np.flatnonzero(changed.any(axis)).tolist() or [0] for axis in (1, 0))
            part = frame.pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            yield _Part(part, columns[0], rows[0], delay)
        before = frame.pixels


def _batches(parts: Iterable[_Part]) -> Iterator[list[_Part]]:
    batch, pixels = [], 0
    for part in parts:
        batch.append(part)
        if (pixels := pixels + part.pixels.size) >= _BATCH_PIXELS or len(batch) == 100:
            yield batch
            batch, pixels = [], 0
    yield batch


def _compressed(parts: list[_Part], scrap: BinaryIO) -> bytes:
    pieces = []
    for pixels, left, top, delay in parts:
        scrap.seek(0)
        image = Image.frombuffer(
            "P", pixels.shape[::-1], np.ascontiguousarray(pixels), "raw", "P", 0, 1
        )
        image.putpalette(bytes(3 * 256))
        image.save(scrap, "GIF", optimize=False, interlace=False)
        length = scrap.tell()
        scrap.seek(0)
        alone = scrap.read(length)
        palette_bytes = 6 << (alone[10] & 7)
        control = struct.pack("<2sBBHxx", b"!\xf9", 4, 4, delay)  # The frame stays under the next.
        descriptor = struct.pack("<c4Hx", b",", left, top, *image.size)
        pieces += [
            control,
            descriptor,
            alone[_SCREEN_BYTES + palette_bytes + _DESCRIPTOR_BYTES : -1],
        ]
    return b"".join(pieces)
