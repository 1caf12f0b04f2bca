"""Objects: still lifes, oscillators and spaceships, with their apgcodes and names.

An object has the same code in every phase, position and orientation.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lifegame import library
from lifegame.analysis.orbits import (
    Orbit,
    Shape,
    Steppers,
    at_origin,
    bounds_of,
    moved,
    orbit_of,
    steppers_of,
)
from lifegame.analysis.separation import islands_of, separated
from lifegame.analysis.trajectories import Trajectory, trajectory_of
from lifegame.formats import apgcode, rle
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule, Transition
from lifegame.rules.transition import MOORE
from lifegame.space.geometry import Point
from lifegame.space.lattices import Matrix

MAX_CODE_CELLS, _MAX_SIDE = 150_000, 2000
"""An object with more cells in all its phases, or a longer side, gets a code such as `ov_p808`."""


class Object(NamedTuple):
    """A still life, oscillator or spaceship that cannot be split into independent parts."""

    code: str
    """The apgcode, or the body of an RLE if the rule has more than two states."""
    orbit: Orbit


class Cluster(NamedTuple):
    """Nearby cells that repeat on their own, and the objects that they consist of."""

    orbit: Orbit
    trajectory: Trajectory
    objects: tuple[Object, ...]


@lru_cache(maxsize=1 << 12)
def cluster_of(
    cells: frozenset[tuple[Point, int]], rule: Transition, max_period: int
) -> Cluster | None:
    """The cluster that these cells form, or None if they do not repeat within `max_period`.

    The cells must be from an even generation. Pass them through `at_origin`, so that one cached
    answer serves every position.
    """
    steppers = steppers_of(rule)
    if not (orbit := orbit_of(dict(sorted(cells)), steppers, max_period, 12 * len(cells) + 100)):
        return None
    objects = _objects_by_island(orbit, rule) or tuple(
        Object(code_of(part, rule), part) for part in separated(orbit, steppers)
    )
    return Cluster(orbit, trajectory_of(orbit), objects)


def _objects_by_island(orbit: Orbit, rule: Transition) -> tuple[Object, ...] | None:
    """The objects of a stationary orbit whose islands all evolve independently, or else None.

    This is quicker than `separated`, because most new clusters consist of cached ones.
    """
    if orbit.dx or orbit.dy or rule.reach > 1:
        return None
    islands = islands_of(orbit)
    if len(islands) == 1:
        return None
    objects = []
    for phases in islands:
        if not phases[0]:
            return None
        shape, x, y = at_origin(phases[0])
        known = cluster_of(shape, rule, orbit.period)
        if not known or known.orbit.dx or known.orbit.dy or orbit.period % known.orbit.period:
            return None
        if any(moved(known.orbit.at(time), x, y) != phase for time, phase in enumerate(phases)):
            return None
        objects += [Object(code, part.shift(x, y)) for code, part in known.objects]
    return tuple(objects)


def code_of(orbit: Orbit, rule: Transition) -> str:
    """The code of an orbit taken as one object. An oversized one gets an `ov_` code."""
    shape, _, _ = at_origin(orbit.phases[0])
    if sum(map(len, orbit.phases)) > MAX_CODE_CELLS or max(map(_side_of, orbit.phases)) > _MAX_SIDE:
        if orbit.dx or orbit.dy:
            return f"ov_q{orbit.period}"
        return f"ov_p{orbit.period}" if orbit.period > 1 else f"ov_s{len(shape)}"
    return _canonical_code(shape, rule, orbit.period)


def name_of(code: str, rule: Rule) -> str | None:
    """The common name of the object with this code, if it has one.

    Names from Life also apply in other rules with the Moore neighbourhood.
    """
    is_like_life = rule.transition.neighbourhood == MOORE
    in_life = library.common_names(str(LIFE)).get(code) if is_like_life else None
    return library.common_names(str(rule)).get(code, in_life)


@lru_cache(maxsize=1 << 12)
def _canonical_code(cells: frozenset[tuple[Point, int]], rule: Transition, period: int) -> str:
    """The shortest spelling among all phases and orientations; of equally short ones, the first.

    An orientation counts only if the object evolves in the same way in it.
    """
    steppers, shapes = steppers_of(rule), list[Shape]([dict(cells)])
    for time in range(period):
        shapes.append(steppers[time % len(steppers)].step(shapes[-1]))
    spell = _as_rle if rule.states > 2 else apgcode.strips_of
    spellings = [
        (spell(_transformed(shape, matrix)), matrix)
        for shape in shapes[: period : len(steppers)]
        for matrix in _orientations(rule)
    ]
    spellings.sort(key=lambda each: (len(each[0]), each[0]))
    is_symmetry = lru_cache(None)(lambda matrix: _evolves_alike(shapes, matrix, steppers))
    text = next(text for text, matrix in spellings if is_symmetry(matrix))
    if rule.states > 2:
        return text
    if shapes[-1] != shapes[0]:
        return f"xq{period}_{text}"
    return f"xp{period}_{text}" if period > 1 else f"xs{len(cells)}_{text}"


def _side_of(shape: Shape) -> int:
    return max(bounds_of(shape).size)


def _orientations(rule: Transition) -> Iterator[Matrix]:
    """Each rotation of the rule's lattice, with and without a reflection."""
    for a, b, c, d in rule.lattice.rotations:
        yield from [(a, b, c, d), (c, d, a, b)]


def _evolves_alike(shapes: list[Shape], matrix: Matrix, steppers: Steppers) -> bool:
    """Whether the phases still follow each other once transformed: not every rule is isotropic."""
    transformed = [_transformed(shape, matrix) for shape in shapes]
    steps = enumerate(transformed[:-1])
    return all(
        steppers[time % len(steppers)].step(shape) == transformed[time + 1] for time, shape in steps
    )


def _transformed(shape: Shape, matrix: Matrix) -> Shape:
    a, b, c, d = matrix
    return {(a * x + b * y, c * x + d * y): state for (x, y), state in shape.items()}


def _as_rle(shape: Shape) -> str:
    return rle.body_of(Pattern.from_cells(shape))
