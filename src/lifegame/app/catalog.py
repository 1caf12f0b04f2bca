"""What the page offers to choose from."""

import base64
import io
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from PIL import Image

from lifegame import library
from lifegame.boards.order import ORDER_NAMES
from lifegame.render.lattices import Squares
from lifegame.rules.names import NAMED_RULES
from lifegame.session.look import THEME_NAMES
from lifegame.session.speeds import SPEEDS
from lifegame.world import World

_THUMBNAIL_SIDE, _LARGEST_CELL = 144, 20
_SHOWPIECE_AGE = 31


def choices() -> dict[str, Any]:
    return {
        "rules": [rule._asdict() for rule in NAMED_RULES],
        "orders": ORDER_NAMES,
        "themes": THEME_NAMES,
        "speeds": len(SPEEDS),
        "has_video": find_spec("av") is not None,
    }


@cache
def patterns() -> list[dict[str, str]]:
    return [
        {
            "name": entry.name,
            "kind": entry.kind,
            "facts": entry.facts,
            "description": entry.description,
            "aliases": " ".join(entry.aliases),
            "thumbnail": _thumbnail(entry),
        }
        for entry in library.entries()
    ]


def _thumbnail(entry: library.Entry) -> str:
    """A PNG that is only a mask, so that it takes the page's colour."""
    shades = _shades(entry)
    cell = min(_THUMBNAIL_SIDE // max(shades.shape), _LARGEST_CELL)
    rows, columns = shades.shape
    mask = Image.fromarray(Squares(columns, rows, cell, cell > 5).pixels(shades, 0, (0, 0)))
    image = Image.new("LA", (_THUMBNAIL_SIDE,) * 2)
    image.paste((0, 255), [(_THUMBNAIL_SIDE - side) // 2 for side in mask.size], mask)  # type: ignore[arg-type]
    image.save(file := io.BytesIO(), "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _shades(entry: library.Entry) -> Any:
    """A showpiece starts from next to nothing, so it shows what it grows into."""
    world = World(entry.pattern())
    if world.is_line:
        row = world.bounds.grown(_SHOWPIECE_AGE)._replace(y=0, height=1)
        return 255 * np.concatenate([world.advance().to_numpy(row) for _ in range(_SHOWPIECE_AGE)])
    bounds = world.advance(_SHOWPIECE_AGE * (entry.kind == "showpiece")).bounds
    zoom = (max(bounds.size) // (_THUMBNAIL_SIDE - 2)).bit_length()
    pixels = world.raster(bounds, zoom).pixels
    return np.select([pixels == 0, (pixels == 1) | bool(zoom)], [0, 255], 110).astype(np.uint8)
