"""The lists that the page offers to choose from: rules, boards, patterns and earlier work."""

import base64
import io
import time
from functools import cache
from importlib.util import find_spec
from typing import TypedDict

import numpy as np
from PIL import Image

from lifegame import library
from lifegame.app.hosting import restoring
from lifegame.app.hosting.store import SavedFile
from lifegame.app.session.appearance import THEME_NAMES
from lifegame.app.session.speeds import SPEEDS
from lifegame.cells.bits import States
from lifegame.cells.raster import raster_of
from lifegame.patterns import Pattern
from lifegame.render.diagram import Diagram, row_of
from lifegame.render.tilings import SquareTiling
from lifegame.rules.names import NAMED_RULES
from lifegame.space.boards import Board, Plane
from lifegame.space.boards.registry import BOARDS_WITH_EDGES
from lifegame.space.geometry import Rect
from lifegame.space.order import ORDER_NAMES
from lifegame.util.integers import counted
from lifegame.worlds.world import World

_THUMBNAIL_SIDE, _LARGEST_CELL = 144, 20
_SHOWPIECE_AGE = 31
MAX_LISTED_SAVES = 30
_QUICK_BYTES, _MAX_PREVIEW_BYTES = 1 << 16, 1 << 25


class RuleChoice(TypedDict):
    """A rule in the Rule panel."""

    name: str
    spelling: str
    description: str


class BoardChoice(TypedDict):
    """A shape in the Board panel."""

    kind: str
    label: str
    is_endless: bool
    """Whether it is endless across, and so has no width to give."""
    has_height: bool
    """False if it is endless downwards too, or always as high as it is wide."""


class Choices(TypedDict):
    """What the page's menus offer."""

    rules: list[RuleChoice]
    boards: list[BoardChoice]
    orders: list[str]
    themes: list[str]
    speeds: int
    """How many positions the speed slider has."""
    has_video: bool


class LibraryEntry(TypedDict):
    """A built-in pattern in the Patterns panel."""

    name: str
    heading: str
    """Its kind, and what that means."""
    rule: str
    """The name of its rule, or "" for Life."""
    facts: str
    period: int | None
    description: str
    aliases: str
    thumbnail: str
    """A data URL."""


class SaveEntry(TypedDict):
    """An autosave in the list of earlier work."""

    name: str
    size: str
    """What to call it if it has no name, such as "36 cells"."""
    details: str
    key: str
    """What the `restore` command takes."""
    is_drawn: bool
    age: float
    """In seconds."""
    thumbnail: str | None
    """A data URL. That of a large file must be asked for, and a damaged one has none."""


class SaveListing(TypedDict):
    """Part of the list of earlier work."""

    saves: list[SaveEntry]
    has_more: bool


def choices() -> Choices:
    """What the page's menus offer."""
    boards: list[type[Board]] = [Plane, *BOARDS_WITH_EDGES]
    return {
        "rules": [
            {"name": rule.name, "spelling": rule.spelling, "description": rule.description}
            for rule in NAMED_RULES
        ],
        "boards": [_board_choice(board) for board in boards],
        "orders": list(ORDER_NAMES),
        "themes": list(THEME_NAMES),
        "speeds": len(SPEEDS),
        "has_video": find_spec("av") is not None,
    }


@cache
def patterns() -> list[LibraryEntry]:
    """The built-in patterns, with their thumbnails."""
    return [
        {
            "name": entry.name,
            "heading": f"{entry.kind}: {library.KINDS[entry.kind]}",
            "rule": "" if entry.rule == "Life" else entry.rule,
            "facts": entry.facts,
            "period": entry.period,
            "description": entry.description,
            "aliases": " ".join(entry.aliases),
            "thumbnail": _thumbnail(_shades_of_entry(entry)),
        }
        for entry in library.entries_by_kind()
    ]


def earlier_work(first: int, count: int, only_drawings: bool = False) -> SaveListing:
    """Up to `count` autosaves from number `first` on, and never more than `MAX_LISTED_SAVES`."""
    saves = [each for each in restoring.earlier_work() if each.is_drawn or not only_drawings][
        first:
    ]
    listed = saves[: min(count, MAX_LISTED_SAVES)]
    return {"saves": list(map(_described, listed)), "has_more": len(saves) > len(listed)}


def thumbnail_of(saved: SavedFile) -> str | None:
    """An autosave's picture, unless its file is damaged or very large."""
    preview = restoring.preview_of(saved) if saved.size <= _MAX_PREVIEW_BYTES else None
    return _thumbnail(_shades(preview)) if preview else None


def _board_choice(board: type[Board]) -> BoardChoice:
    is_endless = board.endless_sides > 0
    has_height = board.endless_sides == 1 if is_endless else not board.is_square
    return {
        "kind": board.kind,
        "label": board.label,
        "is_endless": is_endless,
        "has_height": has_height,
    }


def _described(saved: SavedFile) -> SaveEntry:
    summary = restoring.summary_of(saved)
    preview = restoring.preview_of(saved) if saved.size <= _QUICK_BYTES else None
    return {
        "name": summary.name,
        "size": "A world" if preview is None else counted(preview.population, "cell"),
        "details": summary.details,
        "key": saved.key,
        "is_drawn": saved.is_drawn,
        "age": time.time() - saved.time,
        "thumbnail": _thumbnail(_shades(preview)) if preview else None,
    }


def _thumbnail(shades: States) -> str:
    """The data URL of a PNG that is only a mask, so that it takes the page's colour."""
    cell = min(_THUMBNAIL_SIDE // max(shades.shape), _LARGEST_CELL)
    rows, columns = shades.shape
    mask = Image.fromarray(SquareTiling(columns, rows, cell, cell > 5).pixels(shades, 0, (0, 0)))
    image = Image.new("LA", (_THUMBNAIL_SIDE,) * 2)
    image.paste((0, 255), [(_THUMBNAIL_SIDE - side) // 2 for side in mask.size], mask)  # type: ignore[arg-type]
    image.save(file := io.BytesIO(), "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _shades_of_entry(entry: library.Entry) -> States:
    """A pattern's picture. Lines and showpieces start from a few cells, so they are run first."""
    world = World(entry.pattern())
    if world.is_line:
        x, _, width, _ = world.bounds.grown(_SHOWPIECE_AGE)
        diagram = Diagram(Rect(x, world.generation + 1, width, _SHOWPIECE_AGE))
        for _ in range(_SHOWPIECE_AGE):
            diagram.add(row_of(world.advance(), x, width))
        return 255 * diagram.cells
    if entry.kind == "showpiece":
        world.advance(_SHOWPIECE_AGE)
    return _shades(world.snapshot())


def _shades(pattern: Pattern) -> States:
    zoom = (max(pattern.bounds.size) // (_THUMBNAIL_SIDE - 2)).bit_length()
    pixels = raster_of(pattern.cells, pattern.bounds, zoom).pixels
    return np.select([pixels == 0, (pixels == 1) | bool(zoom)], [0, 255], 110).astype(np.uint8)
