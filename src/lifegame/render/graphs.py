"""Drawing a graph: its nodes as discs in the colours of their states, over its edges."""

from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lifegame.cells.bits import States
from lifegame.errors import TooLargeError
from lifegame.render.layout import TEXT_SHADES, Page, svg_element
from lifegame.space.geometry import Point, Rect, Size
from lifegame.util.extras import import_extra

MAX_LAID_OUT_NODES = 5000
_MAX_NODES_BY_DISTANCE = 500
_LARGEST_NODE, _LEAST_RINGED_NODE, _SPACING_SAMPLE = 28, 7, 200
_EDGE_SHADE, _RING_SHADE = 2, 4
_FINE, _MAX_FINE_PIXELS = 3, 10**8
"""Edges are drawn so many times as large and then reduced, which smooths them."""
Positions = NDArray[np.float64]


def laid_out(nodes: int, edges: NDArray[Any]) -> Positions:
    """Positions from NetworkX, which are the same each time."""
    if nodes > MAX_LAID_OUT_NODES:
        raise TooLargeError(
            f"a graph of over {MAX_LAID_OUT_NODES:,} nodes needs its positions given"
        )
    networkx, _ = (
        import_extra(name, "graph", "a graph's layout") for name in ("networkx", "scipy")
    )
    graph = networkx.empty_graph(nodes)
    graph.add_edges_from(edges.tolist())
    if 2 < nodes <= _MAX_NODES_BY_DISTANCE and networkx.is_connected(graph):
        positions = networkx.kamada_kawai_layout(graph)
    else:
        positions = networkx.spring_layout(graph, seed=0)
    points = np.array([positions[node] for node in range(nodes)], np.float64).reshape(-1, 2)
    width, height = np.ptp(points, axis=0)
    return points[:, ::-1] if height > width else points  # A page is wider than it is high.


class GraphDrawing:
    """Where the nodes and edges lie, in an image that fits the `room`. y grows down."""

    def __init__(
        self, positions: Positions, edges: NDArray[Any], room: Size, diameter: int | None
    ) -> None:
        points = positions - positions.min(axis=0)
        points /= points.max() or 1
        extent = points.max(axis=0)

        def scale_for(diameter: int) -> float:
            inside = np.maximum(np.array(room) - diameter - 4, 0)
            return float((inside / np.maximum(extent, 1e-9)).min()) if extent.any() else 0

        usual = round(0.75 * _usual_spacing(points) * scale_for(_LARGEST_NODE // 2))
        self.diameter = diameter or min(
            max(usual, 2 if extent.any() else _LARGEST_NODE), _LARGEST_NODE
        )
        margin, scale = self.diameter / 2 + 2, scale_for(self.diameter)
        self.centres = points * scale + margin
        width, height = np.ceil(extent * scale + 2 * margin - 1e-6).astype(int).tolist()
        self.size: Size = width, height
        self.lines = self.centres[np.unique(np.sort(edges, axis=1), axis=0)].reshape(-1, 4)

    @property
    def has_rings(self) -> bool:
        """Whether the nodes are large enough for an outline, by which a dead one shows."""
        return self.diameter >= _LEAST_RINGED_NODE

    @cached_property
    def shades(self) -> States:
        """The edges and the nodes' outlines, as shades of the page's ink."""
        fine = _FINE if self.size[0] * self.size[1] * _FINE**2 <= _MAX_FINE_PIXELS else 1
        image = Image.new("L", (self.size[0] * fine, self.size[1] * fine))
        pen, level = ImageDraw.Draw(image), 255 // (TEXT_SHADES - 1)
        for line in (self.lines * fine).tolist():
            pen.line(line, _EDGE_SHADE * level, fine)
        for box in (self._boxes(0) * fine).tolist() if self.has_rings else ():
            pen.ellipse(box, _RING_SHADE * level)
        return np.asarray((np.asarray(image.reduce(fine)) / level).round(), np.uint8)

    @cached_property
    def nodes(self) -> NDArray[np.int32]:
        """For each pixel, the index of the node that covers it, or -1."""
        image = Image.new("I", self.size, -1)
        pen = ImageDraw.Draw(image)
        for node, box in enumerate((self._boxes(self.has_rings) - [0, 0, 1, 1]).round().tolist()):
            pen.ellipse(box, node)
        return np.asarray(image)

    def _boxes(self, inset: int) -> NDArray[np.float64]:
        radius = self.diameter / 2 - inset
        corners = (self.centres - radius).round()
        return np.hstack([corners, corners + 2 * radius])


class GraphLayout(Page[GraphDrawing]):
    """A page of graphs. A panel's codes are the states of its nodes."""

    def _panel_pixels(
        self, drawing: GraphDrawing, indices: States, codes: np.ndarray, scroll: Point
    ) -> States:
        ground = np.where(drawing.shades, drawing.shades, indices[0])
        return np.where(drawing.nodes < 0, ground, indices.take(codes)[drawing.nodes])

    def _panel_svg(
        self, drawing: GraphDrawing, area: Rect, indices: States, codes: np.ndarray
    ) -> str:
        lines = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*each) for each in drawing.lines)
        ring = self._hex(_RING_SHADE) if drawing.has_rings else "none"
        parts = [
            svg_element(
                "circle",
                cx=f"{x:.1f}",
                cy=f"{y:.1f}",
                r=drawing.diameter / 2,
                fill=self._hex(index),
            )
            for (x, y), index in zip(drawing.centres, indices.take(codes), strict=True)
        ]
        content = self._box(Rect(0, 0, *area.size), indices[0])
        content += svg_element("path", stroke=self._hex(_EDGE_SHADE), d=lines)
        return svg_element(
            "svg", content + svg_element("g", "".join(parts), stroke=ring), **area._asdict()
        )


def _usual_spacing(points: Positions) -> float:
    """The median distance from a node to the nearest other, among a sample of them."""
    nearest = []
    for point in points[:: len(points) // _SPACING_SAMPLE + 1]:
        squares = ((points - point) ** 2).sum(axis=1)
        nearest.append(sqrt(squares[squares > 0].min(initial=1)))
    return float(np.median(nearest))
