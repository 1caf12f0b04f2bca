"""A sheet of small patterns, each with a few words under it."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from lifegame.cells.bits import States
from lifegame.render.colours import THEMES
from lifegame.render.tilings import SquareTiling

_COLUMNS, _CARD_WIDTH, _TEXT_HEIGHT, _LARGEST_CELL = 8, 168, 72, 12
_MARGIN, _TITLE_HEIGHT = 16, 52
_PAGE_COLOUR, _NOTE_COLOUR = "#eef1f6", "#596577"


class Card(NamedTuple):
    """A pattern, the title under it, and the notes in the two bottom corners."""

    states: States
    title: str
    left: str
    right: str


def contact_sheet(cards: Sequence[Card], title: str, picture_side: int = 100) -> Image.Image:
    """The cards in rows, under a title."""
    ground, ink = f"#{THEMES['light'].ground}", f"#{THEMES['light'].live}"
    card_height = picture_side + _TEXT_HEIGHT
    columns = min(max(len(cards), 4), _COLUMNS)
    size = (
        columns * _CARD_WIDTH + 2 * _MARGIN,
        -(-len(cards) // columns) * card_height + _TITLE_HEIGHT + _MARGIN,
    )
    page = Image.new("RGB", size, _PAGE_COLOUR)
    pen = ImageDraw.Draw(page)
    large, small = ImageFont.load_default(20), ImageFont.load_default(13)
    pen.text((_MARGIN + 4, _MARGIN), title, ink, large)
    for number, (states, name, left, right) in enumerate(cards):
        row, column = divmod(number, columns)
        x, y = _MARGIN + column * _CARD_WIDTH, _TITLE_HEIGHT + row * card_height
        pen.rounded_rectangle((x + 4, y + 4, x + _CARD_WIDTH - 4, y + card_height - 4), 8, ground)
        if states.size:
            mask = _mask_of(states, picture_side)
            corner = (
                x + (_CARD_WIDTH - mask.width) // 2,
                y + 14 + (picture_side - mask.height) // 2,
            )
            page.paste(ink, corner, mask)
        while pen.textlength(name, small) > _CARD_WIDTH - 20:
            name = name[:-4] + "..."
        pen.text((x + _CARD_WIDTH // 2, y + card_height - 48), name, ink, small, anchor="ma")
        pen.text((x + 14, y + card_height - 28), left, _NOTE_COLOUR, small)
        pen.text(
            (x + _CARD_WIDTH - 14, y + card_height - 28), right, _NOTE_COLOUR, small, anchor="ra"
        )
    return page


def _mask_of(states: States, picture_side: int) -> Image.Image:
    rows, columns = states.shape
    cell = min(max(picture_side // max(rows, columns), 1), _LARGEST_CELL)
    mask = Image.fromarray(
        SquareTiling(columns, rows, cell, cell > 3).pixels(states.clip(max=1) * 255, 0, (0, 0))
    )
    mask.thumbnail((picture_side, picture_side))
    return mask
