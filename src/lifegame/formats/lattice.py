"""Finding the cells in a picture of a grid, whose pitch need not be a whole number of pixels.

Cells either touch, and then every edge in the picture lies on one lattice; or they have thin gaps
between them, and then their middles do. The lattice counts only if it is the one that fits, and if
each of its cells is of one shade inside.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Shades = NDArray[np.uint8]
Places = NDArray[np.float64]
Centres = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The pixel row of each row of cells, and the pixel column of each column."""

_LEAST_SIDE = 3  # Squares of two stay as they are: Life's block is one.
_MAX_PITCHES = 20_000
_FLAT_SHADES, _SHADE_SPREAD = 4, 4


def cell_centres(mask: Mask, brightness: Shades) -> Centres | None:
    """Where the cells are, if the picture is an even grid of them and nothing else."""
    for marks, side in _models(mask):
        if (fit := _fit(marks, side, mask.shape)) and _is_even(mask, brightness, *fit):
            return fit[0]
    return None


def is_drawn_large(mask: Mask, brightness: Shades) -> bool:
    """Whether it is a figure or a screenshot, and so neither a photograph nor a bitmap of cells."""
    counts = np.bincount(brightness.ravel(), minlength=256)
    if np.count_nonzero(counts) <= 2 * _FLAT_SHADES:
        return _is_blocky(mask)
    # A figure has its other shades only along its edges, and a photograph has areas of them.
    is_flat = np.zeros(256, np.bool_)
    for _ in range(_FLAT_SHADES):
        shade = int(np.where(is_flat, 0, counts).argmax())
        is_flat[max(shade - _SHADE_SPREAD, 0) : shade + _SHADE_SPREAD + 1] = True
    is_other = ~is_flat[brightness]
    return bool(
        min(mask.shape) > 32
        and _solid_squares(is_other, 5) < 0.02 * is_other.sum()
        and is_other.mean() < 0.75
    )


def _models(mask: Mask) -> Iterator[tuple[list[Places], float | None]]:
    """For each axis the places that must lie on the lattice; and a cell's side, if it has gaps."""
    for cells in (mask, ~mask):
        spans = [
            _edges(np.pad(cells.any(axis=1 - axis), 1)[:, None], 0).reshape(-1, 2) - 1
            for axis in (0, 1)
        ]
        # One that is cut off by the picture's edge is shorter.
        sides = np.concatenate([np.diff(each).ravel() for each in spans])
        side = float(np.median(sides)) if len(sides) > 2 else 0
        if side >= _LEAST_SIDE and np.abs(sides - side).max() <= 1 + side // 16:
            yield [each.mean(axis=1) for each in spans], side
    edges = [_merged(_edges(mask, axis)) for axis in (0, 1)]
    if all(map(len, edges)) or any(len(each) > 1 for each in edges):
        yield edges, None


def _edges(mask: Mask, axis: int) -> Places:
    """The places along an axis at which the shade changes anywhere."""
    return np.flatnonzero(np.diff(mask, axis=axis).any(axis=1 - axis)).astype(np.float64) + 1


def _merged(edges: Places) -> Places:
    """A blurred edge is found a pixel further on in some rows than in others."""
    groups = np.split(edges, np.flatnonzero(np.diff(edges) > 1) + 1)
    is_sharp = all(len(group) <= 3 for group in groups)
    return np.array([group.mean() for group in groups if len(group)]) if is_sharp else edges


def _fit(
    marks: list[Places], side: float | None, shape: tuple[int, ...]
) -> tuple[Centres, float] | None:
    """The centres, and half the width within which a cell must be even."""
    gaps = np.concatenate([np.diff(each) for each in marks])
    if not len(gaps) or (nearest := float(gaps.min())) < _LEAST_SIDE:
        return None
    if side and nearest - side > max(2, nearest / 4):
        return None
    if not (pitch := _pitch(marks, nearest)):
        return None
    centres = []
    for places, length in zip(marks, shape, strict=True):
        middle = (_phase(places, pitch) if len(places) else 0) + (0 if side else pitch / 2)
        centres.append(np.arange(middle % pitch, length, pitch).astype(np.intp))
    return (centres[0], centres[1]), (side or pitch) / 4


def _pitch(marks: list[Places], nearest: float) -> float | None:
    """About the least gap, such that all places fit. None if two would count cells differently."""
    whole = int(np.gcd.reduce(np.concatenate([2 * np.diff(each) for each in marks]).astype(int)))
    if whole % 2 == 0 and whole // 2 >= _LEAST_SIDE and nearest <= 3 * whole // 2:
        return whole // 2
    extent = max(np.ptp(each) for each in marks if len(each))
    pitches = np.linspace(
        max(nearest - 1.5, _LEAST_SIDE),
        nearest + 1.5,
        min(int(200 + 40 * extent / nearest), _MAX_PITCHES),
    )
    errors = np.array(
        [max(_error(each, pitch) for each in marks if len(each)) for pitch in pitches]
    )
    fitting = pitches[errors <= min(0.75 + nearest / 25, nearest / 5)]
    if not len(fitting) or round(extent / fitting[0]) != round(extent / fitting[-1]):
        return None
    return float(pitches[errors.argmin()])


def _phase(places: Places, pitch: float) -> float:
    return float(np.angle(np.exp(2j * np.pi * places / pitch).sum()) * pitch / (2 * np.pi))


def _error(places: Places, pitch: float) -> float:
    return float(np.abs((places - _phase(places, pitch) + pitch / 2) % pitch - pitch / 2).max())


def _is_even(mask: Mask, brightness: Shades, centres: Centres, reach: float) -> bool:
    """Whether each cell is of one of two shades inside, and they are no enlargement themselves."""
    cells, step = mask[np.ix_(*centres)], int(reach)
    for dy, dx in ((-step, -step), (-step, step), (step, -step), (step, step)):
        rows, columns = (
            (each + d).clip(0, n - 1)
            for each, d, n in zip(centres, (dy, dx), mask.shape, strict=True)
        )
        if not np.array_equal(mask[np.ix_(rows, columns)], cells):
            return False
    shades = brightness[np.ix_(*centres)].astype(int)
    low, high = shades.min(), shades.max()
    has_third_shade = (np.minimum(shades - low, high - shades) > (high - low) / 4).any()
    return bool(cells.any() and not has_third_shade and not _is_blocky(cells))


def _is_blocky(mask: Mask) -> bool:
    """Whether its shapes are three or more pixels thick, with straight sides along the axes."""
    ink = np.pad(mask if mask.mean() <= 0.5 else ~mask, 1)
    across, down = np.diff(ink, axis=1), np.diff(ink, axis=0)
    outline, corners = across.sum() + down.sum(), np.diff(across, axis=0).sum()
    is_thick = _solid_squares(ink, _LEAST_SIDE) > 0.2 * ink.sum()
    return bool(is_thick and 4 < corners < 0.3 * outline)


def _solid_squares(mask: Mask, side: int) -> int:
    for _ in range(side - 1):
        mask = mask[1:] & mask[:-1]
        mask = mask[:, 1:] & mask[:, :-1]
    return int(mask.sum())
