"""A page of panels, with their labels, a caption and a key: as a Frame, or as SVG."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import starmap
from math import ceil, sqrt
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lifegame.cells.bits import States
from lifegame.errors import LifeError
from lifegame.render.colours import Colours, Scheme, blend
from lifegame.render.frame import Frame
from lifegame.render.tilings import SquareTiling
from lifegame.space.geometry import Point, Rect, Size

MAX_PANELS = 16
TEXT_HEIGHT, GAP = 26, 8
_FONT_SIZE, TEXT_SHADES, _SWATCH = 15, 8, 11
_BLOCK_LINE_SHADE = 3
Drawing = TypeVar("Drawing")
"""What says where in a panel each cell or node lies."""


class Panel(NamedTuple):
    """The colours and the label of one view on the page."""

    scheme: Scheme
    label: str = ""


class PagePlan(NamedTuple):
    """What a page holds, before the size of its cells is chosen."""

    panels: Sequence[Panel]
    has_caption: bool = False
    key: Sequence[tuple[int, str]] = ()
    """The entries of the colour key: codes and what they mean."""
    scale: int = 1
    """How many times its usual size the text is."""

    @property
    def text_height(self) -> int:
        return TEXT_HEIGHT * self.scale

    @property
    def shape(self) -> Size:
        """The columns and rows of panels."""
        count = len(self.panels)
        columns = count if count <= 3 else ceil(sqrt(count))
        return columns, ceil(count / columns)

    @property
    def gap(self) -> int:
        """The pixels between panels, and round them."""
        return GAP * self.scale if len(self.panels) > 1 else 0

    @property
    def label_height(self) -> int:
        return self.text_height if any(panel.label for panel in self.panels) else 0

    @property
    def caption_height(self) -> int:
        return self.text_height if self.has_caption else 0

    @property
    def key_height(self) -> int:
        return self.text_height if self.key else 0

    @property
    def overhead(self) -> Size:
        """The pixels across and down that gaps, labels, the key and the caption take."""
        columns, rows = self.shape
        above_rows = rows * (self.label_height or self.gap)
        below_rows = self.gap + self.key_height + self.caption_height
        return (columns + 1) * self.gap, above_rows + below_rows

    def room_in(self, size: Size) -> Size:
        """The pixels for each panel's cells, on a page of this size."""
        width, height = (
            (whole - taken) // parts
            for whole, taken, parts in zip(size, self.overhead, self.shape, strict=True)
        )
        if min(width, height) < 2:
            raise LifeError(
                f"an image of {size[0]} by {size[1]} pixels leaves no room for the cells"
            )
        return width, height


class Page(ABC, Generic[Drawing]):
    """A page with everything in its place, which draws each panel's codes as a Frame or as SVG.

    Codes are states, ages, fates or densities, according to `mode`. The code after the last of
    those means "off the board". With no `size`, the page is just large enough for its contents.
    """

    def __init__(
        self,
        plan: PagePlan,
        panel_size: Size,
        mode: str,
        size: Size | None,
        last_caption: str,
        has_edges: bool,
    ) -> None:
        self._plan = plan
        (columns, rows), (width, height) = plan.shape, panel_size
        natural = columns * width + plan.overhead[0], rows * height + plan.overhead[1]
        caption_width = self._width_of(last_caption) if plan.has_caption else 0
        widest_text = max(caption_width, self._key_offsets()[-1] - GAP)
        self.text_width = widest_text + 2 * GAP if plan.has_caption or plan.key else 0
        self.size = size or (max(natural[0], self.text_width), natural[1])
        left, top = ((whole - used) // 2 for whole, used in zip(self.size, natural, strict=True))
        above = plan.label_height or plan.gap
        self._cell_areas = [
            Rect(
                left + plan.gap + i % columns * (width + plan.gap),
                top + above + i // columns * (height + above),
                width,
                height,
            )
            for i in range(len(plan.panels))
        ]
        self._caption_top = top + natural[1] - plan.text_height
        self._key_top = self._caption_top - plan.caption_height
        # Text starts under the cells' left edge, if it then has room.
        self._text_left = max(GAP, min(self._cell_areas[0].x, self.size[0] - self.text_width + GAP))
        # The page is tinted where it could otherwise be mistaken for dead cells.
        is_tinted = len(plan.panels) > 1 or (has_edges and self.size != natural)
        schemes = [panel.scheme for panel in plan.panels]
        self._palette, self._indices = _shared_palette(schemes, mode, is_tinted)
        self._page = self._blank_page()

    def frame(
        self, codes: Sequence[np.ndarray], caption: str, scroll: Point, tiling: Drawing
    ) -> Frame:
        """The page as pixels, given the codes of each panel and the tiling, placed for them."""
        page = self._page.copy()
        for area, indices, each in zip(self._cell_areas, self._indices, codes, strict=True):
            cells = self._panel_pixels(tiling, indices, each, scroll)
            page[area.y : area.bottom, area.x : area.right] = cells
        if self._plan.has_caption:
            self._write(page, caption, self._text_left, self._caption_top)
        return Frame(page, self._palette)

    def svg(
        self,
        codes: Sequence[np.ndarray],
        caption: str,
        tiling: Drawing,
        title: str,
        metadata: str,
    ) -> str:
        """The page as an SVG document, given the codes of each panel."""
        width, height = self.size
        parts = [svg_element("metadata", _xml(metadata)), svg_element("title", _xml(title))]
        parts += [self._box(Rect(0, 0, width, height), 0)]
        panels = zip(self._cell_areas, self._indices, codes, strict=True)
        parts += (self._panel_svg(tiling, *panel) for panel in panels)
        parts += starmap(self._box, self._swatches())
        texts, ink = list(self._texts()), self._hex(TEXT_SHADES - 1)
        if self._plan.has_caption:
            texts.append((caption, self._text_left, self._caption_top))
        for text, x, top in texts:
            parts.append(
                svg_element("text", _xml(text), x=x, y=top + 18 * self._plan.scale, fill=ink)
            )
        page = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        font = {"font_family": "sans-serif", "font_size": (_FONT_SIZE - 1) * self._plan.scale}
        return svg_element(
            "svg", "".join(parts), xmlns="http://www.w3.org/2000/svg", **page, **font
        )

    @abstractmethod
    def _panel_pixels(
        self, drawing: Drawing, indices: States, codes: np.ndarray, scroll: Point
    ) -> States:
        """One panel. `indices` gives each code's place in the palette."""

    @abstractmethod
    def _panel_svg(self, drawing: Drawing, area: Rect, indices: States, codes: np.ndarray) -> str:
        """The same, as an SVG element."""

    def _box(self, box: Rect, index: int) -> str:
        return svg_element("rect", **box._asdict(), fill=self._hex(index))

    def _blank_page(self) -> States:
        page = np.zeros(self.size[::-1], np.uint8)
        for text in self._texts():
            self._write(page, *text)
        for box, index in self._swatches():
            page[box.y : box.bottom, box.x : box.right] = index
        return page

    def _texts(self) -> Iterator[tuple[str, int, int]]:
        """Each label and each word of the key, with the x and y of its top-left corner."""
        for panel, area in zip(self._plan.panels, self._cell_areas, strict=True):
            label = panel.label[:200]
            while len(label) > 4 and self._width_of(label) > area.width:
                label = label[:-4] + "..."
            if label:
                yield label, area.x, area.y - self._plan.text_height
        for (_, meaning), x in zip(self._plan.key, self._key_offsets(), strict=False):
            yield meaning, self._text_left + x + (_SWATCH + 5) * self._plan.scale, self._key_top

    def _swatches(self) -> Iterator[tuple[Rect, int]]:
        """Each coloured square of the key, with its index in the palette."""
        top, side = self._key_top + 8 * self._plan.scale, _SWATCH * self._plan.scale
        for (code, _), x in zip(self._plan.key, self._key_offsets(), strict=False):
            yield Rect(self._text_left + x, top, side, side), self._indices[0][code]

    def _key_offsets(self) -> list[int]:
        """How far from the left each entry of the key starts, and then the key's whole width."""
        widths = [
            (_SWATCH + 17) * self._plan.scale + self._width_of(meaning)
            for _, meaning in self._plan.key
        ]
        return [sum(widths[:count]) for count in range(len(widths) + 1)]

    def _width_of(self, text: str) -> int:
        return sum(_typeset(piece, self._plan.scale).shape[1] for piece in _pieces(text))

    def _write(self, page: States, text: str, x: int, top: int) -> None:
        ink = np.hstack([_typeset(piece, self._plan.scale) for piece in _pieces(text)])
        strip = page[top : top + self._plan.text_height, x : x + ink.shape[1]]
        strip[:] = ink[: len(strip), : strip.shape[1]]

    def _hex(self, index: int) -> str:
        return f"#{self._palette[index].tobytes().hex()}"


class CellLayout(Page[SquareTiling]):
    """A page of cells."""

    def _panel_pixels(
        self, tiling: SquareTiling, indices: States, codes: np.ndarray, scroll: Point
    ) -> States:
        cells = tiling.pixels(indices.take(codes), indices[-1], scroll)
        across, down = tiling.block_lines(scroll)
        cells[:, across] = cells[down, :] = _BLOCK_LINE_SHADE
        return cells

    def _panel_svg(
        self, tiling: SquareTiling, area: Rect, indices: States, codes: np.ndarray
    ) -> str:
        colours = indices.take(codes)
        parts = [self._box(Rect(0, 0, *area.size), indices[0])]
        for index in sorted(set(colours.ravel().tolist()) - {indices[0]}):
            parts.append(
                svg_element("path", fill=self._hex(index), d=tiling.outline(colours == index))
            )
        if tiling.has_lines:
            parts.append(
                svg_element(
                    "path",
                    fill="none",
                    stroke=self._hex(indices[-1]),
                    d=tiling.lines(),
                    stroke_width=tiling.line_width,
                )
            )
        across, down = tiling.block_lines((0, 0))
        if across or down:
            lines = [f"M{x + 0.5} 0v{area.height}" for x in across]
            lines += [f"M0 {y + 0.5}h{area.width}" for y in down]
            parts.append(svg_element("path", stroke=self._hex(_BLOCK_LINE_SHADE), d="".join(lines)))
        edges = "crispEdges" if tiling.lattice.has_squares else "auto"
        return svg_element("svg", "".join(parts), **area._asdict(), shape_rendering=edges)


def _shared_palette(
    schemes: list[Scheme], mode: str, is_tinted: bool
) -> tuple[Colours, list[States]]:
    """The page's palette, and for each panel a table of indices into it.

    A table has an entry for each code, then one for "off the board" and one for grid lines.
    """
    first = schemes[0]
    page = blend(first.ground, first.ink, [0.07 if is_tinted else 0.0])[0]
    palette, indices = [blend(page, first.ink, np.linspace(0, 1, TEXT_SHADES))], []
    room = (256 - TEXT_SHADES) // len(schemes) - 2
    for scheme in schemes:
        colours, start = scheme.by_code(mode), sum(map(len, palette))
        # If there are too many colours, neighbouring codes share one. Code 0 always has its own.
        kept = min(len(colours), room)
        places = np.concatenate(
            [[0], 1 + np.arange(len(colours) - 1) * (kept - 1) // (len(colours) - 1)]
        )
        palette += [colours[np.searchsorted(places, np.arange(kept))], np.array([scheme.lines])]
        indices.append((start + np.concatenate([places, [kept, kept]])).astype(np.uint8))
    return np.concatenate(palette), indices


def _pieces(text: str) -> list[str]:
    """The text split so that each digit is alone: a counter can then reuse typeset digits."""
    return re.findall(r"[0-9]|[^0-9]+", text)


@lru_cache(maxsize=256)
def _typeset(text: str, scale: int) -> States:
    """The text as shades of the page's ink, which are the palette's first colours."""
    font = ImageFont.load_default(_FONT_SIZE * scale)
    ink = Image.new("L", (ceil(font.getlength(text)), TEXT_HEIGHT * scale))
    ImageDraw.Draw(ink).text((0, 4 * scale), text, 255, font)
    return np.asarray(ink.point(lambda level: level * TEXT_SHADES // 256))


def svg_element(name: str, content: str = "", **attributes: object) -> str:
    listed = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{listed}>{content}</{name}>\n"


def _xml(text: str) -> str:
    return escape("".join(c if c.isprintable() else " " for c in text))
