"""Ash: a world that is proved to be nothing but objects that leave each other alone for ever.

The cells that come near each other during some generations are grouped. Each group must repeat on
its own within that time, so groups that stand still, or keep pace, never touch later either. Groups
that move apart or past each other are told from those that may collide by their paths.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property, reduce
from math import ceil, floor, lcm
from typing import NamedTuple

import numpy as np

from lifegame.analysis.objects import Cluster, cluster_of
from lifegame.analysis.orbits import MAX_REACH, Orbit, Shape, at_origin, bounds_of, moved
from lifegame.analysis.points import Index, Points, groups_of, is_listable, points_of
from lifegame.analysis.trajectories import meeting
from lifegame.patterns import Pattern
from lifegame.space.boards import Board, Edges
from lifegame.space.geometry import Point, Rect, Size
from lifegame.worlds.world import World

_MAX_ORBIT_WORK = 10**7
"""Cells, times generations, times neighbours: a few seconds of following one group."""


class Placed(NamedTuple):
    cluster: Cluster
    x: int
    y: int


@dataclass(frozen=True)
class Ash:
    generation: int
    clusters: tuple[Placed, ...]
    torus: Size | None

    @property
    def counts(self) -> dict[str, int]:
        """Each object's code and how many there are, the commonest first."""
        codes = (each.code for placed in self.clusters for each in placed.cluster.objects)
        return dict(sorted(Counter(codes).items(), key=lambda each: (-each[1], each[0])))

    @property
    def period(self) -> int:
        """After so many generations each object has its shape again."""
        return lcm(*(placed.cluster.orbit.period for placed in self.clusters))

    @property
    def has_ships(self) -> bool:
        return any(placed.cluster.orbit.dx or placed.cluster.orbit.dy for placed in self.clusters)

    def is_all_of(self, world: World) -> bool:
        """Whether the world, in its own generation, is these objects and nothing else."""
        elapsed, orbits = (
            world.generation - self.generation,
            (p.cluster.orbit for p in self.clusters),
        )
        population = sum(len(orbit.phases[elapsed % orbit.period]) for orbit in orbits)
        return population == world.population and self.at(world.generation) == world.snapshot()

    def at(self, generation: int) -> Pattern:
        """The objects as they are in any generation, even one before they were made."""
        cells: dict[Point, int] = {}
        for cluster, x, y in self.clusters:
            cells |= moved(cluster.orbit.at(generation - self.generation), x, y)
        return Pattern.from_cells({self._wrapped(cell): state for cell, state in cells.items()})

    def encounters(self, since: int, distance: int, check: Callable[[], None]) -> list[int]:
        """The generations from `since` up to its own in which two objects may have been so near."""
        _, left, top = self.clusters[0]  # Floats cannot hold a far position.
        paths = [cluster.path.shift(x - left, y - top) for cluster, x, y in self.clusters]
        times = set[int]()
        for path in (path for path in paths if path.dx or path.dy):
            check()
            for other in (other for other in paths if other[4:] != path[4:]):
                start, end = meeting(path, other, distance)
                times.update(
                    range(ceil(max(start, since - self.generation)), floor(min(end, -1)) + 1)
                )
        return sorted(self.generation + time for time in times)

    def objects_in(self, area: Rect, generation: int) -> Iterator[tuple[str, Rect]]:
        """The code of each object in an area, and the room that it takes as it goes round."""
        elapsed = generation - self.generation
        for code, orbit, room in self._rooms:
            if orbit.dx or orbit.dy or self.torus:
                dx, dy = (elapsed * step // orbit.period for step in (orbit.dx, orbit.dy))
                room = Rect(*self._wrapped((room.x + dx, room.y + dy)), *room.size)
            if area.x <= room.x < area.right and area.y <= room.y < area.bottom:
                yield code, room

    @cached_property
    def _rooms(self) -> list[tuple[str, Orbit, Rect]]:
        return [
            (code, orbit, reduce(Rect.union, map(bounds_of, orbit.phases)).shift(x, y))
            for cluster, x, y in self.clusters
            for code, orbit in cluster.objects
        ]

    def _wrapped(self, cell: Point) -> Point:
        return (cell[0] % self.torus[0], cell[1] % self.torus[1]) if self.torus else cell


def ash_of(
    world: World, window: int, check: Callable[[], None] = lambda: None, as_one: bool = False
) -> Ash | None:
    """The world as ash, if it is ash already and no object's period is past the window.

    On a finite board nothing escapes, so there it is proved only by the board's own repeat.
    `check` is called often, and may raise to end the work. `as_one` makes all the cells one group,
    for a ship whose parts signal to each other over several periods.
    """
    dynamics, rule, board = world.dynamics, world.rule.transition, world.board
    if rule.reach > MAX_REACH:
        return None
    if not dynamics.is_synchronous or (board.has_edges and dynamics.fills_space):
        return None
    probe, grain = copy(world), dynamics.schedule.period
    torus = dynamics.torus_size
    origin, envelope = (0, 0) if torus else probe.bounds[:2], _Envelope()
    # The past counts too, or a dying spark would be parted from the ship that threw it.
    if not envelope.follow(probe, origin, window + (probe.generation + window) % grain, check):
        return None
    generation, points = probe.generation, envelope.latest
    if not envelope.follow(probe, origin, window, check):
        return None
    xs, ys = envelope.xs, envelope.ys
    numbers = groups_of(xs, ys, 2 * rule.reach, torus, check)[
        Index(xs, ys).find(points.xs, points.ys)
    ]
    clusters = []
    for cells in _grouped(points, (numbers * (not as_one)).tolist(), torus):
        check()
        shape, x, y = at_origin(cells)
        longest = min(window, _MAX_ORBIT_WORK // (len(cells) * (len(rule.neighbourhood) + 1)))
        if not (cluster := cluster_of(shape, rule, longest)):
            return None
        clusters.append(Placed(cluster, x, y))
    if not (board.area or _keep_apart(clusters, 2 * rule.reach, window, check)):
        return None
    placed = (Placed(cluster, x + origin[0], y + origin[1]) for cluster, x, y in clusters)
    ash = Ash(generation, tuple(placed), torus)
    if not (board.area or all(_keeps_off_edges(each, board, rule.reach) for each in ash.clusters)):
        return None
    # The objects were followed on the plane, and an edge may treat any of their phases otherwise.
    for _ in range(min(ash.period, window) + 1 if board.has_edges else 0):
        check()
        if not ash.is_all_of(probe):
            return None
        probe.advance()
    return ash


class _Envelope:
    """Every position that has held a cell."""

    latest: Points

    def __init__(self) -> None:
        self.xs = self.ys = np.zeros(0, np.int64)

    def follow(self, probe: World, origin: Point, steps: int, check: Callable[[], None]) -> bool:
        """Step the probe. False if it has no cells, or too many."""
        for time in range(1, steps + 1):
            check()
            if not ((cells := probe.advance().snapshot().cells) and is_listable(cells)):
                return False
            self.latest = points_of(cells, origin)
            self.xs, self.ys = (
                np.append(self.xs, self.latest.xs),
                np.append(self.ys, self.latest.ys),
            )
            if time % 8 == 0 or time == steps:
                kept = Index(self.xs, self.ys).distinct
                self.xs, self.ys = self.xs[kept], self.ys[kept]
        return True


def _grouped(points: Points, numbers: list[int], torus: Size | None) -> list[Shape]:
    """The largest first, since that is the likeliest not to repeat."""
    groups = defaultdict[int, dict[Point, int]](dict)
    for number, x, y, state in zip(numbers, *(each.tolist() for each in points), strict=True):
        if torus and (near := next(iter(groups[number]), None)):
            x, y = (_nearest(*axis) for axis in zip((x, y), near, torus, strict=True))
        groups[number][x, y] = state
    return sorted(groups.values(), key=len, reverse=True)


def _nearest(place: int, other: int, side: int) -> int:
    return other + (place - other + side // 2) % side - side // 2


def _keeps_off_edges(placed: Placed, board: Board, reach: int) -> bool:
    """In a tube or a channel, a ship is as free as on the plane only while it runs along it."""
    left, top, right, bottom, dx, dy = placed.cluster.path.shift(placed.x, placed.y)
    margin = 2 * reach * (board.edges is not Edges.DEAD)
    across = (board.width, left, right, dx), (board.height, top, bottom, dy)
    return not (dx or dy) or all(
        not side or (not speed and first >= margin and last < side - margin)
        for side, first, last, speed in across
    )


def _keep_apart(
    clusters: list[Placed], distance: int, window: int, check: Callable[[], None]
) -> bool:
    paths = [(cluster.path.shift(x, y), cluster.orbit.period) for cluster, x, y in clusters]
    for path, period in paths:
        if path.dx or path.dy:
            check()
            for other, other_period in paths:
                was_seen = path[4:] == other[4:] and lcm(period, other_period) <= window
                start, end = meeting(path, other, distance)
                if not was_seen and max(start, 0) <= end:
                    return False
    return True
