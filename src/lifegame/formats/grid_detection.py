"""Finding the cells in a picture of a grid.

The *pitch* is the distance from one cell to the next, and need not be a whole number of pixels. If
the cells touch, every edge in the picture lies on one evenly spaced lattice. If they have thin gaps
between them, their centres do. A lattice is accepted only if no other one fits, and if each of its
cells has a single shade inside.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Shades = NDArray[np.uint8]
Places = NDArray[np.float64]
Centres = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The pixel row of each row of cells, and the pixel column of each column."""

_MIN_CELL_SIDE = 3  # A 2x2 square is not an enlarged cell, since it may be Life's block.
_MAX_PITCHES = 20_000
_FLAT_SHADES = 4


def cell_centres(mask: Mask, brightness: Shades, is_blurred: bool) -> Centres | None:
    """The pixels at the cells' centres, or None unless the picture is just a regular grid."""
    for marks, side in _candidate_marks(mask, is_blurred):
        fit = _fit(marks, side, mask.shape)
        if not (fit and _has_uniform_cells(mask, brightness, *fit)):
            continue
        centres = fit[0]
        cells = mask[np.ix_(*centres)]
        if not side and np.ptp(cells.view(np.uint8)) == 0:
            continue  # All centres have one shade, so the shapes lie between them.
        is_exact = not is_blurred and len(set(np.concatenate([*map(np.diff, centres)]))) < 2
        return centres if is_exact or not _is_stretched(cells) else None
    return None


def has_many_shades(brightness: Shades) -> bool:
    """Whether the image has more shades than flat drawing gives, as after blurring or JPEG."""
    return bool(np.count_nonzero(np.bincount(brightness.ravel())) > 2 * _FLAT_SHADES)


def is_drawn_large(mask: Mask, brightness: Shades, is_blurred: bool) -> bool:
    """Whether the image is a figure or a screenshot, and not a photograph or a bitmap of cells."""
    if not is_blurred:
        return _is_blocky(mask) or _is_dotted(mask)
    if min(mask.shape) <= 32:
        return False
    corners, outline = _corners_and_outline(mask)
    plain = max((np.diff(brightness, axis=axis) == 0).mean() for axis in (0, 1))
    if 20 < corners < 0.2 * outline or plain > 0.75:
        return True
    # A figure has a plain background and a few flat colours, with other shades only at edges.
    counts = np.bincount(brightness.ravel(), minlength=256)
    is_flat, shares = np.zeros(256, np.bool_), []
    spread = 1 + int(np.ptp(brightness)) // 64
    for _ in range(_FLAT_SHADES):
        shade = int(np.where(is_flat, 0, counts).argmax())
        is_flat[max(shade - spread, 0) : shade + spread + 1] = True
        shares.append(counts[is_flat].sum() / brightness.size)
    if shares[0] < 0.2:
        return False
    is_other = ~is_flat[brightness]
    return bool(shares[-1] > 0.95 or _count_solid_squares(is_other, 5) < 0.02 * is_other.sum())


def _candidate_marks(mask: Mask, is_blurred: bool) -> Iterator[tuple[list[Places], float | None]]:
    """Yield each way to see the picture as a grid: with gaps between cells, or without.

    Each is a pair. First come the places on each axis that must lie on the lattice: the cells'
    centres if there are gaps, and otherwise their edges. Second is a cell's side, or None if there
    are no gaps.
    """
    for cells in (mask, ~mask):
        spans = [
            _edges(np.pad(cells.any(axis=1 - axis), 1)[:, None], 0).reshape(-1, 2) - 1
            for axis in (0, 1)
        ]
        # Use the median, since a cell that the picture's edge cuts off is shorter.
        sides = np.concatenate([np.diff(each).ravel() for each in spans])
        side = float(np.median(sides)) if len(sides) > 2 else 0
        if side < _MIN_CELL_SIDE or np.abs(sides - side).max() > 1 + side // 16:
            continue
        # Small objects in a bitmap line up like this too, but they are not solid.
        if _count_solid_squares(cells, _MIN_CELL_SIDE) >= 0.7 * cells.sum() * (1 - 2 / side) ** 2:
            yield [each.mean(axis=1) for each in spans], side
    # In a bitmap with a pixel for each cell, edges one pixel apart must not be merged.
    if is_blurred:
        widest = 5
    elif _is_thick(mask, 5):
        widest = 3
    else:
        widest = 1
    edges = [_merged_edges(mask, axis, widest) for axis in (0, 1)]
    if all(map(len, edges)) or any(len(each) > 1 for each in edges):
        yield edges, None


def _edges(mask: Mask, axis: int) -> Places:
    """The places along an axis at which the shade changes anywhere."""
    return np.flatnonzero(np.diff(mask, axis=axis).any(axis=1 - axis)).astype(np.float64) + 1


def _merged_edges(mask: Mask, axis: int, widest: int) -> Places:
    """The edges along an axis, with each group of up to `widest` adjacent ones averaged.

    A blurred edge is found a pixel or two further on in some rows, such as near its corners.
    """
    edges, counts = _edges(mask, axis), np.diff(mask, axis=axis).sum(axis=1 - axis)
    groups = np.split(edges, np.flatnonzero(np.diff(edges) > 1) + 1) if len(edges) else []
    if any(len(group) > widest for group in groups):
        return edges
    return np.array([np.average(each, weights=counts[each.astype(int) - 1]) for each in groups])


def _fit(
    marks: list[Places], side: float | None, shape: tuple[int, ...]
) -> tuple[Centres, float] | None:
    """The centres of the lattice that fits the marks, or None if none does.

    With them comes the distance from a centre within which a cell must have one shade.
    """
    gaps = np.concatenate([np.diff(each) for each in marks])
    if not len(gaps):
        return None
    nearest = float(gaps.min())
    if nearest < _MIN_CELL_SIDE:
        return None
    if side and nearest - side > max(2, nearest / 4):
        return None
    if not (pitch := _pitch(marks, nearest)):
        return None
    centres = []
    for places, length in zip(marks, shape, strict=True):
        middle = (_phase(places, pitch) if len(places) else 0) + (0 if side else pitch / 2)
        centres.append(np.arange(middle % pitch, length, pitch).astype(np.intp))
    return ((centres[0], centres[1]), (side or pitch) / 4) if all(map(len, centres)) else None


def _pitch(marks: list[Places], nearest: float) -> float | None:
    """The pitch at which all marks fit a lattice, given the smallest gap between two marks.

    It is None if no pitch fits, or if two that fit would give different numbers of cells.
    """
    whole = int(np.gcd.reduce(np.concatenate([2 * np.diff(each) for each in marks]).astype(int)))
    if whole % 2 == 0 and whole // 2 >= _MIN_CELL_SIDE and nearest <= 3 * whole // 2:
        return whole // 2
    extent = max(np.ptp(each) for each in marks if len(each))
    pitches = np.linspace(
        max(nearest - 1.5, _MIN_CELL_SIDE),
        nearest + 1.5,
        min(int(200 + 40 * extent / nearest), _MAX_PITCHES),
    )
    errors = np.array(
        [max(_worst_offset(each, pitch) for each in marks if len(each)) for pitch in pitches]
    )
    fitting = pitches[errors <= min(0.75 + nearest / 25, nearest / 5)]
    if not len(fitting) or round(extent / fitting[0]) != round(extent / fitting[-1]):
        return None
    return float(pitches[errors.argmin()])


def _phase(places: Places, pitch: float) -> float:
    """The offset of the lattice with this pitch that fits the places best."""
    return float(np.angle(np.exp(2j * np.pi * places / pitch).sum()) * pitch / (2 * np.pi))


def _worst_offset(places: Places, pitch: float) -> float:
    return float(np.abs((places - _phase(places, pitch) + pitch / 2) % pitch - pitch / 2).max())


def _has_uniform_cells(mask: Mask, brightness: Shades, centres: Centres, reach: float) -> bool:
    """Whether each cell has one of two shades inside, and the cells do not form larger blocks."""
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
    has_third_shade = (np.minimum(shades - low, high - shades) > max(high - low, 64) / 8).any()
    return not (has_third_shade or _is_blocky(cells))


def _is_blocky(mask: Mask) -> bool:
    """Whether the shapes are three or more pixels thick, with straight sides along the axes."""
    corners, outline = _corners_and_outline(np.pad(_minority_shade(mask), 1))
    return 4 < corners < 0.3 * outline and _is_thick(mask, _MIN_CELL_SIDE)


def _is_dotted(mask: Mask) -> bool:
    """Whether the image has several thick shapes side by side, like cells drawn as discs."""
    ink = _minority_shade(mask)
    profiles = (ink.sum(axis=axis) for axis in (0, 1))
    humps = max(np.diff(np.pad(each > 0.45 * each.max(), 1)).sum() // 2 for each in profiles)
    return bool(humps > 1 and _is_thick(mask, 5))


def _is_thick(mask: Mask, side: int) -> bool:
    ink = _minority_shade(mask)
    return bool(_count_solid_squares(ink, side) > 0.15 * ink.sum())


def _minority_shade(mask: Mask) -> Mask:
    return mask if mask.mean() <= 0.5 else ~mask


def _is_stretched(cells: Mask) -> bool:
    """Whether no shape is one cell thin along an axis, as when oblong cells fit a finer lattice."""
    gaps = (np.diff(_edges(cells, axis)) for axis in (0, 1))
    return any(len(each) > 2 and each.min() > 1 for each in gaps)


def _corners_and_outline(mask: Mask) -> tuple[int, int]:
    across, down = np.diff(mask, axis=1), np.diff(mask, axis=0)
    return int(np.diff(across, axis=0).sum()), int(across.sum() + down.sum())


def _count_solid_squares(mask: Mask, side: int) -> int:
    for _ in range(side - 1):
        mask = mask[1:] & mask[:-1]
        mask = mask[:, 1:] & mask[:, :-1]
    return int(mask.sum())
