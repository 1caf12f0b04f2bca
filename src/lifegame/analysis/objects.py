"""Still lifes, oscillators and spaceships, each under one code in any phase or position."""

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
from lifegame.analysis.trajectories import Path, path_of
from lifegame.formats import apgcode, rle
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule, Transition
from lifegame.rules.transition import MOORE
from lifegame.space.geometry import Point
from lifegame.space.lattices import Matrix

MAX_CODE_CELLS, _MAX_SIDE = 150_000, 2000
"""Past so many in all its phases, an object is only called oversized, as in `ov_p808`."""


class Object(NamedTuple):
    code: str
    """The apgcode. With more than two states, for which we have none, it is the body of an RLE."""
    orbit: Orbit


class Cluster(NamedTuple):
    """Cells that repeat on their own, and the objects that they are."""

    orbit: Orbit
    path: Path
    objects: tuple[Object, ...]


@lru_cache(maxsize=1 << 12)
def cluster_of(
    cells: frozenset[tuple[Point, int]], rule: Transition, max_period: int
) -> Cluster | None:
    """For cells of an even generation. Put them at the origin, so that the answer can be kept."""
    steppers = steppers_of(rule)
    if not (orbit := orbit_of(dict(sorted(cells)), steppers, max_period, 12 * len(cells) + 100)):
        return None
    objects = _known_islands(orbit, rule) or tuple(
        Object(code_of(part, rule), part) for part in separated(orbit, steppers)
    )
    return Cluster(orbit, path_of(orbit), objects)


def _known_islands(orbit: Orbit, rule: Transition) -> tuple[Object, ...] | None:
    """A short cut: most new clusters are only old ones lying close together."""
    if orbit.dx or orbit.dy or rule.reach > 1 or len(islands := islands_of(orbit)) == 1:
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
    shape, _, _ = at_origin(orbit.phases[0])
    if sum(map(len, orbit.phases)) > MAX_CODE_CELLS or max(map(_side_of, orbit.phases)) > _MAX_SIDE:
        kind = "q" if orbit.dx or orbit.dy else "p" if orbit.period > 1 else "s"
        return f"ov_{kind}{len(shape) if kind == 's' else orbit.period}"
    return _code_of(shape, rule, orbit.period)


def name_of(code: str, rule: Rule) -> str | None:
    """An object that Life has too keeps its name in other rules of eight neighbours."""
    is_like_life = rule.transition.neighbourhood == MOORE
    in_life = library.common_names(str(LIFE)).get(code) if is_like_life else None
    return library.common_names(str(rule)).get(code, in_life)


@lru_cache(maxsize=1 << 12)
def _code_of(cells: frozenset[tuple[Point, int]], rule: Transition, period: int) -> str:
    """The shortest and then the first spelling, of those that behave as the object does."""
    steppers, shapes = steppers_of(rule), list[Shape]([dict(cells)])
    for time in range(period):
        shapes.append(steppers[time % len(steppers)].step(shapes[-1]))
    spell = _as_rle if rule.states > 2 else apgcode.strips_of
    spellings = [
        (spell(_turned(shape, matrix)), matrix)
        for shape in shapes[: period : len(steppers)]
        for matrix in _orientations(rule)
    ]
    spellings.sort(key=lambda each: (len(each[0]), each[0]))
    is_faithful = lru_cache(None)(lambda matrix: _follows(shapes, matrix, steppers))
    text = next(text for text, matrix in spellings if is_faithful(matrix))
    if rule.states > 2:
        return text
    if shapes[-1] != shapes[0]:
        return f"xq{period}_{text}"
    return f"xp{period}_{text}" if period > 1 else f"xs{len(cells)}_{text}"


def _side_of(shape: Shape) -> int:
    return max(bounds_of(shape).size)


def _orientations(rule: Transition) -> Iterator[Matrix]:
    for a, b, c, d in rule.lattice.rotations:
        yield from [(a, b, c, d), (c, d, a, b)]


def _follows(shapes: list[Shape], matrix: Matrix, steppers: Steppers) -> bool:
    """Not every rule is the same in every direction."""
    turned = [_turned(shape, matrix) for shape in shapes]
    steps = enumerate(turned[:-1])
    return all(
        steppers[time % len(steppers)].step(shape) == turned[time + 1] for time, shape in steps
    )


def _turned(shape: Shape, matrix: Matrix) -> Shape:
    a, b, c, d = matrix
    return {(a * x + b * y, c * x + d * y): state for (x, y), state in shape.items()}


def _as_rle(shape: Shape) -> str:
    return rle.body_of(Pattern.from_cells(shape))
