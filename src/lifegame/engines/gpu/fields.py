"""Field: the cells of one board, or of a batch, in the GPU's memory.

They lie as a bitmap's words do, with 32 cells in a word. One buffer can hold only so much, so a
large board is split into *slabs* of rows. The boards of a batch always share one slab.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.bits import Words
from lifegame.compiler.targets.wgsl.step import WORD_CELLS
from lifegame.engines.gpu.device import MAX_GROUPS, Buffer, Device, Dispatch
from lifegame.errors import TooLargeError
from lifegame.space.geometry import Rect
from lifegame.util.integers import readable

_MAX_SIDE = 1 << 30
_THREADS = 256
_SURVEYED_ROWS = 32
_LEAST_SLAB_ROWS = WORD_CELLS
"""No pass is deeper than this, so a slab needs rows only from the two beside it."""


class Slab(NamedTuple):
    top: int
    rows: int
    buffer: Buffer


class Field:
    """The cells of an area, whose x is a multiple of 64, for each of some boards.

    With no `words` it is blank. Once it has been filled, nothing changes it.
    """

    def __init__(
        self, device: Device, area: Rect, planes: int, boards: int = 1, words: Words | None = None
    ) -> None:
        self.device, self.area, self.planes, self.boards = device, area, planes, boards
        self.words = 2 * bits.words_for(area.width)
        """In one plane of a row."""
        self.slabs = [
            Slab(top, bottom - top, self._buffer_for(top, bottom, words))
            for top, bottom in pairwise(self._slab_edges())
        ]

    @staticmethod
    def most_boards(device: Device, area: Rect, planes: int) -> int:
        """How many a field can have."""
        return max(1, device.max_bytes // (8 * bits.words_for(area.width) * planes * area.height))

    @property
    def cells(self) -> int:
        """The cells in all its boards, padding included."""
        return self.boards * self.area.height * self.words * WORD_CELLS

    def blank_copy(self) -> "Field":
        return Field(self.device, self.area, self.planes, self.boards)

    def download(self) -> Words:
        """The cells as a bitmap, in which the boards lie one under another."""
        shape = -1, self.planes, self.words // 2
        parts = [self.device.download(each.buffer).view(np.uint64) for each in self.slabs]
        return (np.concatenate(parts) if parts[1:] else parts[0]).reshape(shape)

    def moved_to(self, area: Rect) -> "Field":
        """The same cells in another area, as far as it holds them."""
        moved = Field(self.device, area, self.planes)
        for source, here in self._placed_slabs():
            for target, there in moved._placed_slabs():
                if (shared := here.intersection(there)).area:
                    across = -(-shared.width // WORD_CELLS)
                    copying = self._operation(
                        "copy",
                        [target.buffer, source.buffer],
                        shared.height * self.planes * across,
                        across=across,
                        first=self._index_of(shared, here),
                        to_first=moved._index_of(shared, there),
                        to_words=moved.words,
                    )
                    self.device.run([copying])
        return moved

    def survey(self) -> tuple[int, Rect]:
        """The population and the bounds."""
        population, bounds = 0, Rect()
        for slab, place in self._placed_slabs():
            result = self.device.new_buffer(5 * 4)
            threads = -(-slab.rows // _SURVEYED_ROWS) * self.words
            self.device.run(
                [self._operation("survey", [result, slab.buffer], threads, rows=slab.rows)]
            )
            found = self.device.download(result)
            if found[0]:
                left, top = (~found[1:3]).tolist()
                right, bottom = (found[3:] + 1).tolist()
                population += int(found[0])
                bounds = bounds.union(Rect.between(left, top, right, bottom).shift(*place[:2]))
        return population, bounds

    def counts(self, pixels: Rect, zoom: int) -> NDArray[np.uint32]:
        """The population of each square of side 2^zoom, up to 64. All must touch its area."""
        bands = pixels.bands(max(1, self.device.max_bytes // (4 * pixels.width)))
        return np.concatenate([self._counts(band, 1 << zoom) for band in bands])

    def comparing(self, other: "Field", result: Buffer, first: int = 0) -> list[Dispatch]:
        """What marks each board that differs, in the result's entries from `first` on."""
        return [
            self._for_each_word("compare", [result, own.buffer, others.buffer], own, first=first)
            for own, others in zip(self.slabs, other.slabs, strict=True)
        ]

    def selecting(self, target: "Field", labels: Buffer, wanted: int) -> list[Dispatch]:
        """What copies each board that has this label to another field."""
        return [
            self._for_each_word("select", [to.buffer, own.buffer, labels], own, wanted=wanted)
            for own, to in zip(self.slabs, target.slabs, strict=True)
        ]

    def equals(self, other: "Field") -> bool:
        result = self.device.new_buffer(4 * self.boards)
        for each in self.comparing(other, result):
            self.device.run([each])
        return not self.device.download(result).any()

    def _slab_edges(self) -> list[int]:
        width, height = self.area.size
        most_rows = self.device.max_bytes // (4 * self.words * self.planes * self.boards)
        count = -(-height // max(most_rows, 1))
        is_too_wide = not most_rows or (count > 1 and height // count < _LEAST_SLAB_ROWS)
        if is_too_wide or max(width, height) > _MAX_SIDE:
            size = f"{readable(width)} by {readable(height)} cells"
            raise TooLargeError(
                f"the rows or columns of {size} are too long for the GPU: use 'auto'"
            )
        return [height * each // count for each in range(count + 1)]

    def _buffer_for(self, top: int, bottom: int, words: Words | None) -> Buffer:
        if words is None:
            return self.device.new_buffer(
                4 * self.boards * (bottom - top) * self.planes * self.words
            )
        return self.device.upload(words[top : bottom * self.boards])

    def _placed_slabs(self) -> Iterator[tuple[Slab, Rect]]:
        for slab in self.slabs:
            yield slab, self.area._replace(y=self.area.y + slab.top, height=slab.rows)

    def _index_of(self, part: Rect, slab: Rect) -> int:
        """The word of a slab at which a part of it starts."""
        return (part.y - slab.y) * self.planes * self.words + (part.x - slab.x) // WORD_CELLS

    def _counts(self, pixels: Rect, side: int) -> NDArray[np.uint32]:
        result = self.device.new_buffer(4 * pixels.area)
        left = pixels.x * side - self.area.x
        end = min(-(-(left + pixels.width * side) // WORD_CELLS), self.words)
        for slab, place in self._placed_slabs():
            if (touched := pixels.intersection(place.in_units(side))).area:
                counting = self._operation(
                    "count",
                    [result, slab.buffer],
                    touched.height * (end - left // WORD_CELLS),
                    rows=slab.rows,
                    side=side,
                    left=left,
                    top=pixels.y * side - place.y,
                    pixels_across=pixels.width,
                    first_pixel_row=touched.y - pixels.y,
                    across=end - left // WORD_CELLS,
                )
                self.device.run([counting])
        return self.device.download(result).reshape(pixels.height, pixels.width)

    def _for_each_word(
        self, name: str, buffers: Sequence[Buffer], slab: Slab, **arguments: int
    ) -> Dispatch:
        words = slab.rows * self.planes * self.words
        return self._operation(name, buffers, self.boards * words, board_words=words, **arguments)

    def _operation(
        self, name: str, buffers: Sequence[Buffer], threads: int, **arguments: int
    ) -> Dispatch:
        groups = -(-threads // _THREADS)
        shape = min(groups, MAX_GROUPS), -(-groups // MAX_GROUPS)
        own = {"threads": threads, "planes": self.planes, "words": self.words}
        return Dispatch(self.device.shader(_operations()[name]), buffers, shape, own | arguments)


@cache
def _operations() -> dict[str, str]:
    """The source of each shader in operations.wgsl, by its name."""
    common, *parts = (files(__package__) / "operations.wgsl").read_text("utf-8").split("\n---- ")
    return {name: common + source for name, source in (part.split("\n", 1) for part in parts)}
