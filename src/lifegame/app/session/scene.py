"""Scene: everything that a screen must draw, in its own pixels, so that it needs no world."""

from fractions import Fraction
from itertools import islice
from typing import Literal, NamedTuple, TypedDict

from lifegame.app.session.identify_result import label_of
from lifegame.app.session.overview import Overview, OverviewMaker
from lifegame.app.session.session import Session
from lifegame.app.session.status import Status, WhyText, status_of
from lifegame.app.session.viewport import Pixel, Viewport
from lifegame.app.session.why import explain_cell
from lifegame.cells.bits import States
from lifegame.errors import LifeError
from lifegame.patterns import moved_to
from lifegame.render.colours import Colours, Scheme
from lifegame.render.far_view import far_raster_of
from lifegame.render.painters import Painter
from lifegame.space.geometry import Rect, with_even_corner

_MAX_COPIES = 2000
_MAX_LABELS, _MAX_LABELLED_CLUSTERS, _SMALLEST_LABELLED_SQUARE = 150, 5000, 5


class Layer(NamedTuple):
    """Squares [row, column], as indices into the palette. The index 0 is transparent."""

    codes: States
    corner: Pixel
    palette: Colours
    starts_odd: bool
    """Whether the x + y of its first cell is odd, which decides which way triangles point."""


MarkKind = Literal[
    "row", "selection", "stamp", "pointer", "cursor", "subject", "neighbour", "counted", "copy"
]
_Areas = list[tuple[MarkKind, Rect]]


class Mark(TypedDict):
    """An outline over the cells.

    "row" is the row of a diagram that edits apply to. With the Why? tool, "subject" is the cell
    that is explained, and its neighbours are "counted" if they are alive. A "copy" is one
    that was found of the selection.
    """

    kind: MarkKind
    corners: list[Pixel]


class Scene(NamedTuple):
    """One frame: the cells, what is drawn over them, and the status."""

    viewport: Viewport
    scheme: Scheme
    grid_corner: Pixel
    """The corner of a cell just out of view that points down, or that starts a Margolus block."""
    board: list[Pixel]
    """The corners of the part of the board that is in view."""
    cells: Layer
    stamp: Layer | None
    marks: list[Mark]
    labels: list[tuple[str, Pixel]]
    """The names of objects, each with the point that it stands above."""
    overview: Overview | None
    status: Status


class SceneBuilder:
    """Makes the scenes for one screen.

    While the cells, the viewport and the appearance stay the same, `Scene.cells` is the same
    object, so a front end need not send or draw it again.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._kept: tuple[object, Layer] | None = None
        self._painter, self._overviews = Painter("state"), OverviewMaker(session)

    def scene(self) -> Scene:
        """The scene that shows the session as it is now."""
        session = self._session
        viewport, rule = session.viewport, session.world.rule.transition
        scheme = session.appearance.scheme(rule)
        board = session.current.view.board_in_picture(viewport.area.grown(4 << viewport.zoom))
        marks, explained = self._marks()
        return Scene(
            viewport,
            scheme,
            self._grid_corner(),
            viewport.outline(board),
            self._cells(scheme),
            self._stamp(scheme),
            marks,
            self._labels(),
            self._overviews.overview(),
            status_of(session, scheme, explained),
        )

    def _grid_corner(self) -> Pixel:
        viewport = self._session.viewport
        offset = viewport.lattice.offset_at(self._session.current.view.generation)
        return viewport.pixel_of(*with_even_corner(viewport.area, offset)[:2])

    def _cells(self, scheme: Scheme) -> Layer:
        session, view, viewport = self._session, self._session.current.view, self._session.viewport
        # Until a job has found the generations before this one, there are no ages to show.
        mode = "state" if session.mode == "age" and view.past is None else session.mode
        key = view, viewport, session.appearance, mode
        if self._kept and self._kept[0] == key:
            return self._kept[1]
        if mode == "state":
            codes, x, y, _ = view.raster(viewport.area, viewport.zoom)
        else:
            self._painter = self._painter if self._painter.mode == mode else Painter(mode)
            x, y, *_ = area = session.near_cells if mode == "fate" else viewport.area
            codes = self._painter.codes(view.world, area, past=view.past or ())
        palette = scheme.by_code("density" if viewport.zoom else mode)
        layer = Layer(
            codes, viewport.pixel_of(x, y) if codes.size else (0, 0), palette, (x + y) % 2 == 1
        )
        self._kept = key, layer
        return layer

    def _stamp(self, scheme: Scheme) -> Layer | None:
        editor, viewport = self._session.editor, self._session.viewport
        if editor.stamp is None:
            return None
        area = self._session.current.view.area_in_picture(editor.stamp_area)
        if not (seen := area.intersection(viewport.area)).area:
            return None
        cells = moved_to(editor.stamp, area.x, area.y).cells
        rule = self._session.world.rule.transition
        codes, x, y, zoom = far_raster_of(cells, rule, seen, viewport.zoom)
        palette = scheme.densities if zoom else scheme.states
        return Layer(codes, viewport.pixel_of(x, y), palette, (x + y) % 2 == 1)

    def _labels(self) -> list[tuple[str, Pixel]]:
        session, viewport = self._session, self._session.viewport
        view, notice = session.current.view, session.notices.applicable
        ash = notice and notice.ash
        is_legible = (
            not viewport.zoom and viewport.square >= _SMALLEST_LABELLED_SQUARE * viewport.dot
        )
        if not (ash and session.appearance.has_names and is_legible) or view.is_diagram:
            return []
        if len(ash.clusters) > _MAX_LABELLED_CLUSTERS:
            return []
        objects = list(ash.objects_in(viewport.area, view.generation))
        return [
            (label_of(code, view.world.rule), viewport.pixel_of(x + Fraction(width, 2), y))
            for code, (x, y, width, _) in (objects if len(objects) <= _MAX_LABELS else [])
        ]

    def _marks(self) -> tuple[list[Mark], WhyText | None]:
        session, explained = self._session, None
        editor, view = session.editor, session.current.view
        areas: _Areas = []
        if row := view.editable_row(session.viewport.area):
            areas.append(("row", row))
        if editor.selection:
            areas.append(("selection", editor.selection))
        if session.outlined and session.outlined[0] is view.pattern:
            seen = session.viewport.area
            in_view = (
                r for r in session.outlined[1] if view.area_in_picture(r).intersection(seen).area
            )
            areas += (("copy", each) for each in islice(in_view, _MAX_COPIES))
        if editor.stamp is not None:
            areas.append(("stamp", editor.stamp_area))
        elif (cell := editor.pointed_cell) and not session.viewport.zoom:
            if editor.tool == "why":
                explained, around = self._why(cell)
                areas += around
            if editor.tool in ("draw", "erase", "why"):
                areas.append(("subject" if explained else "pointer", Rect(*cell, 1, 1)))
        if cursor := session.pointer.cursor:
            areas.append(("cursor", Rect(*view.cell_in_world(cursor), 1, 1)))
        outline = session.viewport.outline
        marks = [
            Mark(kind=kind, corners=outline(view.area_in_picture(area))) for kind, area in areas
        ]
        return [mark for mark in marks if mark["corners"]], explained

    def _why(self, cell: tuple[int, int]) -> tuple[WhyText, _Areas]:
        try:
            verdict, count, clause, neighbours, reach = explain_cell(self._session.world, cell)
        except LifeError as error:
            return self._card("No single reason", "", str(error), Rect(*cell, 1, 1)), []
        around: _Areas = [
            ("counted" if is_alive else "neighbour", Rect(*place, 1, 1))
            for place, is_alive in sorted(neighbours.items(), key=lambda each: each[1])
        ]
        return self._card(verdict, count, clause, reach), around or [("neighbour", reach)]

    def _card(self, verdict: str, count: str, clause: str, reach: Rect) -> WhyText:
        area = self._session.current.view.area_in_picture(reach)
        around = self._session.viewport.outline(area)
        return {"verdict": verdict, "count": count, "clause": clause, "around": around}
