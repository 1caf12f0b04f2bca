"""Ash: a world that is proved to consist of objects that never interact.

Cells that come near each other during a window of generations are grouped into clusters. Each
cluster must repeat on its own within the window, so clusters with the same velocity never touch
later either. For clusters with different velocities, their trajectories show whether they can
collide.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property, reduce
from math import ceil, floor, lcm
from typing import NamedTuple

import numpy as np

from lifegame.analysis.clusters import Cluster, cluster_of
from lifegame.analysis.moving_boxes import meetings
from lifegame.analysis.orbits import MAX_REACH, Orbit
from lifegame.analysis.points import Numbers, Points, groups_of
from lifegame.analysis.separation import connected_sets
from lifegame.analysis.watching import footprint_of, is_listable, points_in, shape_in
from lifegame.dynamics import Dynamics
from lifegame.patterns import Pattern
from lifegame.rules.shapes import Shape, at_origin, bounds_of, moved
from lifegame.space.boards import Board, Edges
from lifegame.space.geometry import Point, Rect, Size, with_even_corner
from lifegame.worlds.world import World

_MAX_ORBIT_WORK = 10**7
"""The limit on cells x generations x neighbours for one cluster, which takes a few seconds."""


class PlacedCluster(NamedTuple):
    """A cluster, and the position of its origin in the world."""

    cluster: Cluster
    x: int
    y: int


@dataclass(frozen=True)
class Ash:
    """The clusters of a settled world, placed as they are in `generation`."""

    generation: int
    clusters: tuple[PlacedCluster, ...]
    torus: Size | None

    @property
    def counts(self) -> dict[str, int]:
        """Each object's code and how many there are, the commonest first."""
        codes = (each.code for placed in self.clusters for each in placed.cluster.objects)
        return dict(sorted(Counter(codes).items(), key=lambda each: (-each[1], each[0])))

    @property
    def period(self) -> int:
        """The number of generations after which every object is in the same phase again."""
        return lcm(*(placed.cluster.orbit.period for placed in self.clusters))

    @property
    def has_ships(self) -> bool:
        """Whether any cluster moves."""
        return any(placed.cluster.orbit.dx or placed.cluster.orbit.dy for placed in self.clusters)

    def is_all_of(self, world: World) -> bool:
        """Whether the world, in its own generation, is these objects and nothing else."""
        elapsed = world.generation - self.generation
        orbits = (placed.cluster.orbit for placed in self.clusters)
        if sum(len(orbit.phases[elapsed % orbit.period]) for orbit in orbits) != world.population:
            return False
        if is_listable(world):
            return self.shape_at(world.generation) == shape_in(world)
        return self.at(world.generation) == world.snapshot()

    def populations(self, generations: range) -> Numbers:
        """The cells that all the objects have in each of these generations."""
        elapsed = np.arange(len(generations)) + (generations.start - self.generation)
        sizes = Counter(tuple(map(len, each.cluster.orbit.phases)) for each in self.clusters)
        total = np.zeros_like(elapsed)
        for by_phase, count in sizes.items():
            total += count * np.array(by_phase)[elapsed % len(by_phase)]
        return total

    def at(self, generation: int) -> Pattern:
        """The objects as they are in any generation, even one before they were made."""
        return Pattern.from_cells(self.shape_at(generation))

    def shape_at(self, generation: int) -> Shape:
        """The same cells as a dictionary."""
        cells: dict[Point, int] = {}
        for cluster, x, y in self.clusters:
            cells |= moved(cluster.orbit.at(generation - self.generation), x, y)
        if not self.torus:
            return cells
        return {self._wrapped(cell): state for cell, state in cells.items()}

    def objects_at(self, generation: int) -> Iterator[tuple[str, Orbit, Shape]]:
        """Each object's code and orbit, and its cells in this generation."""
        for cluster, x, y in self.clusters:
            for code, orbit in cluster.objects:
                cells = moved(orbit.at(generation - self.generation), x, y)
                yield code, orbit, {self._wrapped(cell): state for cell, state in cells.items()}

    def encounters(self, since: int, distance: int, check: Callable[[], None]) -> list[int]:
        """The generations in which clusters of different velocities may be within `distance`.

        Only those from `since` up to, but not including, `self.generation` are listed.
        """
        # Positions are relative to the first cluster, because floats cannot hold far ones exactly.
        _, left, top = self.clusters[0]
        trajectories = [
            cluster.trajectory.shift(x - left, y - top) for cluster, x, y in self.clusters
        ]
        times = set[int]()
        for one, other, start, end in meetings(trajectories, distance, check):
            if trajectories[one].velocity != trajectories[other].velocity:
                first, last = ceil(max(start, since - self.generation)), floor(min(end, -1))
                times.update(range(first, last + 1))
        return sorted(self.generation + time for time in times)

    def objects_in(self, area: Rect, generation: int) -> Iterator[tuple[str, Rect]]:
        """The code of each object in an area, with the bounds of all its phases.

        An object is in the area if the top-left corner of those bounds is.
        """
        elapsed = generation - self.generation
        for code, orbit, bounds in self._object_bounds:
            if orbit.dx or orbit.dy or self.torus:
                dx, dy = (elapsed * step // orbit.period for step in (orbit.dx, orbit.dy))
                bounds = Rect(*self._wrapped((bounds.x + dx, bounds.y + dy)), *bounds.size)
            if area.x <= bounds.x < area.right and area.y <= bounds.y < area.bottom:
                yield code, bounds

    @cached_property
    def _object_bounds(self) -> list[tuple[str, Orbit, Rect]]:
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
    """The world's ash, if the world has settled and no cluster's period is longer than `window`.

    On a finite board, spaceships come back and may collide. There the caller must also check that
    the ash repeats with the period of the whole board.

    `check` is called often, and may raise to end the work. `as_one` makes all the cells one
    cluster, for a spaceship whose parts send signals to each other over several periods.
    """
    dynamics, rule, board = world.dynamics, world.rule.transition, world.board
    if rule.reach > MAX_REACH:
        return None
    if not dynamics.is_synchronous or (board.has_edges and dynamics.fills_space):
        return None
    probe, torus = copy(world), dynamics.torus_size
    origin = (0, 0) if torus else with_even_corner(probe.bounds)[:2]
    # The footprint covers a window before the ash's generation as well as one after it. Otherwise a
    # dying spark would be separated from the spaceship that made it.
    generation = _generation_of_ash(probe.generation, window, dynamics)
    if (before := footprint_of(probe, origin, generation - probe.generation, check)) is None:
        return None
    points = points_in(probe, origin)
    if (after := footprint_of(probe, origin, window, check)) is None:
        return None
    numbers = np.zeros_like(points.xs)
    if not as_one:
        xs, ys = np.concatenate([points[:2], before, after], axis=1)
        numbers = groups_of(xs, ys, 2 * rule.reach, torus, check)[: len(numbers)]
    groups = _grouped(points, numbers.tolist(), torus)
    if not (clusters := _clusters_of(groups, dynamics, window, check)):
        return None
    placed = (PlacedCluster(cluster, x + origin[0], y + origin[1]) for cluster, x, y in clusters)
    ash = Ash(generation, tuple(placed), torus)
    if not (board.area or all(_keeps_off_edges(each, board, rule.reach) for each in ash.clusters)):
        return None
    if board.has_edges:
        # The clusters were stepped on the plane, and an edge may change any of their phases.
        for _ in range(min(ash.period, window) + 1):
            check()
            if not ash.is_all_of(probe):
                return None
            probe.advance()
    return ash


def ash_of_orbit(orbit: Orbit, dynamics: Dynamics, generation: int) -> Ash | None:
    """What `ash_of` gives one period on, with a window of one period, but without an engine.

    The world is on the plane, and is the first phase of this small orbit in `generation`.
    """
    elapsed = _generation_of_ash(generation + orbit.period, orbit.period, dynamics) - generation
    _, x, y = at_origin(orbit.phases[0], dynamics.transition)
    orbit = orbit.shift(-x, -y)
    watched = range(orbit.period + 1, elapsed + orbit.period + 1)
    footprint = set[Point]().union(*map(orbit.at, watched))
    cells = orbit.at(elapsed)
    groups: list[Shape] = [
        {cell: cells[cell] for cell in members if cell in cells}
        for members in connected_sets(footprint, 2 * dynamics.reach)
    ]
    groups = sorted(filter(None, groups), key=len, reverse=True)
    if not (clusters := _clusters_of(groups, dynamics, orbit.period, lambda: None)):
        return None
    placed = (PlacedCluster(cluster, x + dx, y + dy) for cluster, dx, dy in clusters)
    return Ash(generation + elapsed, tuple(placed), None)


def _generation_of_ash(generation: int, window: int, dynamics: Dynamics) -> int:
    """The first generation, at least a window later, in which the schedule starts anew."""
    return generation + window + (generation + window) % dynamics.schedule.period


def _clusters_of(
    groups: list[Shape], dynamics: Dynamics, window: int, check: Callable[[], None]
) -> list[PlacedCluster] | None:
    """Each group's cluster. None if one does not repeat, or if two may meet on an endless board."""
    rule, clusters = dynamics.transition, []
    for cells in groups:
        check()
        shape, x, y = at_origin(cells, rule)
        longest = min(window, _MAX_ORBIT_WORK // (len(cells) * (len(rule.neighbourhood) + 1)))
        if not (cluster := cluster_of(shape, rule, longest)):
            return None
        clusters.append(PlacedCluster(cluster, x, y))
    is_apart = dynamics.board.area or _never_meet(clusters, 2 * rule.reach, window, check)
    return clusters if is_apart else None


def _grouped(points: Points, numbers: list[int], torus: Size | None) -> list[Shape]:
    """The cells of each group. The largest comes first, since it is the least likely to repeat.

    On a torus, a group that lies across an edge is unwrapped round its first cell.
    """
    groups = defaultdict[int, dict[Point, int]](dict)
    for number, x, y, state in zip(numbers, *(each.tolist() for each in points), strict=True):
        if torus and (near := next(iter(groups[number]), None)):
            x, y = (_nearest_image(*axis) for axis in zip((x, y), near, torus, strict=True))
        groups[number][x, y] = state
    return sorted(groups.values(), key=len, reverse=True)


def _nearest_image(place: int, other: int, side: int) -> int:
    """The coordinate nearest to `other` that equals `place` modulo `side`."""
    return other + (place - other + side // 2) % side - side // 2


def _keeps_off_edges(placed: PlacedCluster, board: Board, reach: int) -> bool:
    """Whether a cluster is stationary, or moves along a tube or a channel clear of its edges."""
    left, top, right, bottom, dx, dy = placed.cluster.trajectory.shift(placed.x, placed.y)
    margin = 0 if board.edges is Edges.DEAD else 2 * reach
    across = (board.width, left, right, dx), (board.height, top, bottom, dy)
    return not (dx or dy) or all(
        not side or (not speed and first >= margin and last < side - margin)
        for side, first, last, speed in across
    )


def _never_meet(
    clusters: list[PlacedCluster], distance: int, window: int, check: Callable[[], None]
) -> bool:
    """Whether no moving cluster can ever come within `distance` of another cluster."""
    trajectories = [cluster.trajectory.shift(x, y) for cluster, x, y in clusters]
    for one, other, _, end in meetings(trajectories, distance, check):
        is_same_velocity = trajectories[one].velocity == trajectories[other].velocity
        periods = (clusters[each].cluster.orbit.period for each in (one, other))
        if is_same_velocity and lcm(*periods) <= window:
            continue  # The window showed these two apart in every pair of phases.
        if end >= 0:
            return False
    return True
