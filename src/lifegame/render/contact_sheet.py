"""A sheet of small patterns, each with a few words under it."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from lifegame.cells.bits import States
from lifegame.render.colours import THEMES
from lifegame.render.tilings import SquareTiling

_COLUMNS, _WIDTH, _HEIGHT, _ROOM, _LARGEST_CELL = 8, 168, 172, 100, 12
_MARGIN, _TITLE_HEIGHT = 16, 52
_PAGE, _QUIET = "#eef1f6", "#596577"


class Card(NamedTuple):
    states: States
    title: str
    left: str
    right: str


def contact_sheet(cards: Sequence[Card], title: str) -> Image.Image:
    ground, ink = (f"#{colour}" for colour in THEMES["light"][:2])
    columns = min(max(len(cards), 4), _COLUMNS)
    size = (
        columns * _WIDTH + 2 * _MARGIN,
        -(-len(cards) // columns) * _HEIGHT + _TITLE_HEIGHT + _MARGIN,
    )
    pen = ImageDraw.Draw(page := Image.new("RGB", size, _PAGE))
    large, small = ImageFont.load_default(20), ImageFont.load_default(13)
    pen.text((_MARGIN + 4, _MARGIN), title, ink, large)
    for number, (states, name, left, right) in enumerate(cards):
        x, y = _MARGIN + number % columns * _WIDTH, _TITLE_HEIGHT + number // columns * _HEIGHT
        pen.rounded_rectangle((x + 4, y + 4, x + _WIDTH - 4, y + _HEIGHT - 4), 8, ground)
        if states.size:
            mask = _mask_of(states)
            corner = x + (_WIDTH - mask.width) // 2, y + 14 + (_ROOM - mask.height) // 2
            page.paste(ink, corner, mask)
        while pen.textlength(name, small) > _WIDTH - 20:
            name = name[:-4] + "..."
        pen.text((x + _WIDTH // 2, y + _HEIGHT - 48), name, ink, small, anchor="ma")
        pen.text((x + 14, y + _HEIGHT - 28), left, _QUIET, small)
        pen.text((x + _WIDTH - 14, y + _HEIGHT - 28), right, _QUIET, small, anchor="ra")
    return page


def _mask_of(states: States) -> Image.Image:
    (rows, columns), cell = states.shape, min(max(_ROOM // max(states.shape), 1), _LARGEST_CELL)
    mask = Image.fromarray(
        SquareTiling(columns, rows, cell, cell > 3).pixels(states.clip(max=1) * 255, 0, (0, 0))
    )
    mask.thumbnail((_ROOM, _ROOM))
    return mask
