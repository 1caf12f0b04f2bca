"""Explaining a shape that is new to the census's driver: how it moves, and what its objects are.

`analysis/clusters.py` can explain any shape, but takes long over the two commonest sorts. Most new
shapes are known objects that lie close together, and those are matched piece by piece. A few do not
repeat at all, which the tiled engine shows sooner.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.analysis.clusters import cluster_of
from lifegame.analysis.orbits import Orbit
from lifegame.patterns import Pattern
from lifegame.rules.shapes import Shape, at_origin
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.workspace import (
    ROAMING,
    SHIP,
    STATIONARY,
    STRIDE,
    UNSETTLED,
    activity_of,
)
from lifegame.worlds.world import World

Bits = int
"""Cells as one number, with 64 bits for each row. A shape is too narrow for rows to touch."""

_ROW = 64
_BLOCK = 0b111 | 0b111 << _ROW | 0b111 << 2 * _ROW
"""A cell and its eight neighbours."""
_TO_MIDDLE = _ROW + 1
_SHORT_PERIOD, _MAX_PERIOD = 4, 400


class ShapeFacts(NamedTuple):
    """What a shape is."""

    codes: tuple[str, ...]
    """The apgcode of each of its objects."""
    fields: dict[str, float]
    """The fields of its `workspace.Shape`. Any that are left out are 0."""


_NOT_REPEATING = ShapeFacts((), {"kind": UNSETTLED})


class ShapeExplainer:
    """Explains the shapes of one rule. Each is given in the last generation and in this one."""

    def __init__(self, settings: CensusSettings) -> None:
        self._rule, self._schedule = settings.rule, settings.dynamics.schedule
        self._codes_of_island = lru_cache(1 << 14)(self._codes_if_stationary)
        self._is_born = lru_cache(None)(self._next_state)

    def explanation_of(self, key: NDArray[np.int64]) -> ShapeFacts:
        """The explanation of the shape with this key, as `Workspace.key` lays it out."""
        last, now = (int.from_bytes(key[first::2].tobytes(), "little") for first in (0, 1))
        width, height = int(key.max()).bit_length(), len(key) // 2
        if codes := self._codes_by_island(last, now):
            box = {"right": width - 1, "bottom": height - 1}
            return ShapeFacts(codes, {"kind": STATIONARY, **box})
        last_cells, cells = _cells_of(last), _cells_of(now)
        found = self._analysed(last_cells, cells, _SHORT_PERIOD)
        if found is _NOT_REPEATING and self._may_have_long_period(cells):
            found = self._analysed(last_cells, cells, _MAX_PERIOD)
        return ShapeFacts(found.codes, found.fields | {"width": width, "height": height})

    def _codes_by_island(self, last: Bits, now: Bits) -> tuple[str, ...]:
        """The codes of a shape whose islands are stationary and leave each other alone, or none.

        Islands do not touch, so they could only act on each other by a birth between them.
        """
        last, now = last << 2 * _TO_MIDDLE, now << 2 * _TO_MIDDLE  # Room for their neighbours.
        islands = list(_islands_of(last | now))
        if len(islands) == 1:
            return ()
        codes, near, between = tuple[str, ...](), 0, 0
        for island in islands:
            # Moving an island to the top left lets one cached answer serve every position.
            corner = _corner_of(island)
            found = self._codes_of_island((last & island) >> corner, (now & island) >> corner)
            if not found:
                return ()
            codes += found
            between |= near & _grown(island)
            near |= _grown(island)
        for position in _positions_of(between):
            for generation, cells in enumerate([now, last]):
                if self._is_born(cells >> position - _TO_MIDDLE & _BLOCK, generation):
                    return ()
        return codes

    def _codes_if_stationary(self, last: Bits, now: Bits) -> tuple[str, ...]:
        codes, fields = self._analysed(_cells_of(last), _cells_of(now), 2)
        return codes if fields["kind"] == STATIONARY else ()

    def _next_state(self, block: Bits, generation: int) -> int:
        """What the dead cell in the middle of a block becomes."""
        phase = self._schedule.phase_at(generation).at(0, 0)
        neighbours = [block >> _TO_MIDDLE + _ROW * dy + dx & 1 for dx, dy in phase.neighbourhood]
        return phase.next_state(0, neighbours)

    def _analysed(self, last: Shape, now: Shape, max_period: int) -> ShapeFacts:
        if not now:
            return _NOT_REPEATING
        shape, x, y = at_origin(now, self._rule.transition)
        # The answer is kept in the table of shapes, so a cached orbit would only take up memory.
        if not (cluster := cluster_of.__wrapped__(shape, self._rule.transition, max_period)):
            return _NOT_REPEATING
        orbit, fields = cluster.orbit.shift(x, y), cluster.trajectory.shift(x, y)._asdict()
        is_on_orbit, moves = orbit.at(-1) == last, orbit.dx or orbit.dy
        fields["kind"] = ROAMING
        if is_on_orbit and not moves and orbit.period <= 2:
            fields["kind"] = STATIONARY
        elif is_on_orbit and moves and STRIDE % orbit.period == 0:
            fields |= _fields_of_ship(orbit)
        return ShapeFacts(tuple(each.code for each in cluster.objects), fields)

    def _may_have_long_period(self, cells: Shape) -> bool:
        """False if the cells are sure not to have a period from 3 to `_MAX_PERIOD`.

        Each such period has a multiple in the second half of that range, so only that is watched.
        """
        world = World(Pattern.from_cells(cells), self._rule, engine="tiled", threads=1)
        size, halfway = world.bounds.size, world.advance(_MAX_PERIOD // 2 - 2).snapshot()
        if world.advance(2).snapshot() == halfway:
            return False
        return any(
            world.advance().population == len(cells) and world.bounds.size == size
            for _ in range(_MAX_PERIOD // 2)
        )


def _fields_of_ship(orbit: Orbit) -> dict[str, int]:
    now, earlier = orbit.at(0).keys(), orbit.at(-2).keys()
    return {
        "kind": SHIP,
        "population": len(now),
        "activity": activity_of(len(now - earlier), len(earlier - now)),
        "step_x": orbit.dx * STRIDE // orbit.period,
        "step_y": orbit.dy * STRIDE // orbit.period,
    }


def _islands_of(cells: Bits) -> Iterator[Bits]:
    """Each set of cells that touch, by sides or by corners."""
    while cells:
        island = cells & -cells
        while (grown := _grown(island) & cells) != island:
            island = grown
        cells ^= island
        yield island


def _grown(cells: Bits) -> Bits:
    """The cells and all their neighbours."""
    wider = cells | cells << 1 | cells >> 1
    return wider | wider << _ROW | wider >> _ROW


def _corner_of(island: Bits) -> int:
    """The position of the top-left corner of the island's bounds."""
    top, columns = ((island & -island).bit_length() - 1) // _ROW, 0
    rows = island >> _ROW * top
    while rows:
        columns, rows = columns | rows & (1 << _ROW) - 1, rows >> _ROW
    return _ROW * top + (columns & -columns).bit_length() - 1


def _positions_of(cells: Bits) -> Iterator[int]:
    while cells:
        yield (cells & -cells).bit_length() - 1
        cells &= cells - 1


def _cells_of(cells: Bits) -> Shape:
    return {(position % _ROW, position // _ROW): 1 for position in _positions_of(cells)}
