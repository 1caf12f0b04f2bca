"""A scene in the form that is sent to the page."""

from lifegame.app.session.scene import Layer, Scene
from lifegame.app.web.messages import EncodedLayer, EncodedOverview, EncodedScene


def encoded_scene(scene: Scene, blocks: list[bytes], has_cells: bool = True) -> EncodedScene:
    """Describe a scene, and add its pixels to the blocks."""
    viewport, scheme = scene.viewport, scene.scheme
    return {
        "size": (viewport.width, viewport.height),
        "lattice": {
            "square": viewport.square,
            "dot": viewport.dot,
            "lean": viewport.lattice.lean,
            "row_height": viewport.lattice.row_height,
            "corners": viewport.lattice.corners,
            "has_triangles": viewport.lattice.has_triangles,
            "has_blocks": viewport.lattice.has_blocks,
            "origin": scene.grid_corner,
            "is_far": bool(viewport.zoom),
        },
        "colours": {
            "ground": scheme.ground.tobytes().hex(),
            "ink": scheme.ink.tobytes().hex(),
            "lines": scheme.lines.tobytes().hex(),
        },
        "board": scene.board,
        "cells": _encoded_layer(scene.cells, blocks) if has_cells else None,
        "stamp": _encoded_layer(scene.stamp, blocks) if scene.stamp else None,
        "marks": scene.marks,
        "labels": scene.labels,
        "overview": _encoded_overview(scene, blocks),
        "status": scene.status,
    }


def _encoded_layer(layer: Layer, blocks: list[bytes]) -> EncodedLayer:
    """Add the layer's squares to the blocks, and describe them."""
    blocks.append(layer.codes.tobytes())
    rows, columns = layer.codes.shape
    return {
        "rows": rows,
        "columns": columns,
        "corner": layer.corner,
        "starts_odd": layer.starts_odd,
        "palette": layer.palette.tobytes().hex(),
        "block": len(blocks) - 1,
    }


def _encoded_overview(scene: Scene, blocks: list[bytes]) -> EncodedOverview | None:
    if not (overview := scene.overview):
        return None
    blocks.append(overview.pixels.tobytes())
    view = overview.box_of(scene.viewport.area)
    return {"side": len(overview.pixels), "block": len(blocks) - 1, "view": view}
