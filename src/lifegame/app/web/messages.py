"""The messages between the page and the server.

Requests come from a browser, so they are pydantic models, which check them. Replies are sent for
every frame, so they are TypedDicts, which cost nothing at run time. `static/messages.d.ts` is
generated from both.
"""

from typing import Annotated, Any, TypedDict

from pydantic import BaseModel, ConfigDict, Field

from lifegame.app.session.commands import MAX_SCREEN_SIDE
from lifegame.app.session.scene import Mark
from lifegame.app.session.status import Status
from lifegame.app.session.viewport import Pixel

_Side = Annotated[int, Field(ge=1, le=MAX_SCREEN_SIDE)]


class Screen(BaseModel):
    """The page's canvas, in device pixels."""

    width: _Side
    height: _Side
    density: Annotated[float, Field(gt=0, le=16)]
    """Device pixels for each CSS pixel."""
    is_dark: bool
    margins: tuple[_Side, _Side] = (0, 0)
    """How much controls may cover at each side, and at the top and bottom."""


class Command(BaseModel):
    """A command's name, with its arguments as further fields."""

    model_config = ConfigDict(extra="allow")
    do: str
    has_data: bool = False
    """Whether the bytes that came with the request are this command's `data` argument."""


class Request(Screen):
    """What the page sends: its size, and the commands to carry out in order."""

    commands: Annotated[list[Command], Field(max_length=256)]


class Result(TypedDict, total=False):
    """What one command returned, or else why it failed."""

    value: Any
    error: str


class EncodedLayer(TypedDict):
    """A rectangle of squares, each of which is one byte: an index into the palette."""

    rows: int
    columns: int
    corner: Pixel
    starts_odd: bool
    """Whether its first cell is upside down, if the cells are triangles."""
    palette: str
    """Six hexadecimal digits for each colour."""
    block: int
    """Which of the reply's blocks of bytes holds the squares, row by row."""


class LatticeGeometry(TypedDict):
    """The shape and size of cells on the canvas."""

    square: int
    """The width in pixels of a column, or from far out of a square of cells."""
    dot: int
    """The width in pixels of the smallest thing worth drawing."""
    lean: float
    """How far each row lies to the left of the row above it, in cell widths."""
    row_height: float
    """In cell widths."""
    corners: tuple[tuple[float, float], ...]
    """A cell's outline round its centre, in cell widths across and in rows down."""
    has_triangles: bool
    """Whether every other cell is upside down."""
    has_blocks: bool
    """Whether the cells are grouped in blocks of 2x2."""
    origin: Pixel
    """The corner of a cell that is the right way up and starts a block, to align the grid by."""
    is_far: bool
    """Whether a square stands for several cells."""


class SceneColours(TypedDict):
    """The theme's colours, each as six hexadecimal digits."""

    ground: str
    ink: str
    lines: str


class EncodedOverview(TypedDict):
    """A small square picture of all the cells."""

    side: int
    block: int
    """Which of the reply's blocks of bytes holds its densities, row by row."""
    view: tuple[float, float, float, float]
    """The x, y, width and height of the part in view, as shares of the side."""


class EncodedScene(TypedDict):
    """Everything that the page draws, in the canvas's pixels."""

    size: tuple[int, int]
    lattice: LatticeGeometry
    colours: SceneColours
    board: list[Pixel]
    """The corners of the part of the board that is in view."""
    cells: EncodedLayer | None
    """They are not sent while they are the same as in the reply before."""
    stamp: EncodedLayer | None
    marks: list[Mark]
    labels: list[tuple[str, Pixel]]
    """The names of objects, each with the point that it stands above."""
    overview: EncodedOverview | None
    """None while all the cells are in view."""
    status: Status


class EncodedDownload(TypedDict):
    """A file for the browser to save."""

    name: str
    note: str
    block: int
    """Which of the reply's blocks of bytes is the file."""


class Reply(EncodedScene):
    """The answer to a request: a result for each command, and the scene after them all."""

    results: list[Result]
    next_in: float | None
    """The seconds after which to ask again even if no nudge comes."""
    download: EncodedDownload | None


class Refusal(TypedDict):
    """The answer to a request that is not valid. None of its commands was carried out."""

    refused: str
