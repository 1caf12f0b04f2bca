"""Objects: still lifes, oscillators and spaceships, with their apgcodes and names.

An object has the same code in every phase, position and orientation.
"""

import re
from functools import cache, lru_cache
from itertools import cycle, pairwise, product
from typing import NamedTuple

from lifegame import library
from lifegame.analysis.moving_boxes import Trajectory, trajectory_of
from lifegame.analysis.orbits import Orbit, orbit_of, shift_to, steppers_of
from lifegame.analysis.separation import islands_of, separated
from lifegame.formats import apgcode, rle
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule, Transition
from lifegame.rules.shapes import Shape, at_origin, bounds_of, moved, turned
from lifegame.rules.transition import MOORE
from lifegame.space.geometry import Point
from lifegame.space.lattices import Orientation

MAX_CODE_CELLS, _MAX_SIDE = 150_000, 2000
"""An object with more cells in all its phases, or a longer side, gets a code such as `ov_p808`."""


class Object(NamedTuple):
    """A still life, oscillator or spaceship that cannot be split into independent parts."""

    code: str
    """The apgcode, or the body of an RLE if its states or its parity matter."""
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
        shape, x, y = at_origin(phases[0], rule)
        known = cluster_of(shape, rule, orbit.period)
        if not known or known.orbit.dx or known.orbit.dy or orbit.period % known.orbit.period:
            return None
        if any(moved(known.orbit.at(time), x, y) != phase for time, phase in enumerate(phases)):
            return None
        objects += [Object(code, part.shift(x, y)) for code, part in known.objects]
    return tuple(objects)


def code_of(orbit: Orbit, rule: Transition) -> str:
    """The code of an orbit taken as one object. An oversized one gets an `ov_` code."""
    shape, _, _ = at_origin(orbit.phases[0], rule)
    if sum(map(len, orbit.phases)) > MAX_CODE_CELLS or max(map(_side_of, orbit.phases)) > _MAX_SIDE:
        if orbit.dx or orbit.dy:
            return f"ov_q{orbit.period}"
        return f"ov_p{orbit.period}" if orbit.period > 1 else f"ov_s{len(shape)}"
    return _canonical_code(shape, rule, orbit.period)


def name_of(code: str, rule: Rule) -> str | None:
    """The common name of the object with this code, if it has one.

    Names from Life also apply in other rules with the Moore neighbourhood.
    """
    transition = rule.transition
    if transition.layer and re.fullmatch("[B-X]!", code):  # A wall, or another fixed cell.
        return transition.state_names[ord(code[0]) - ord("A") + 1]
    if view := transition.live_view(set()):
        transition = view.rule
    is_like_life = transition.neighbourhood == MOORE
    in_life = library.common_names(str(LIFE)).get(code) if is_like_life else None
    return library.common_names(transition.spelling).get(code, in_life)


@lru_cache(maxsize=1 << 12)
def _canonical_code(cells: frozenset[tuple[Point, int]], rule: Transition, period: int) -> str:
    """The shortest spelling among all phases and orientations; of equally short ones, the first.

    An orientation counts only if the object evolves in the same way in it.
    """
    steppers = steppers_of(rule)
    shapes = list[Shape]([dict(cells)])
    for time in range(period):
        shapes.append(steppers[time % len(steppers)].step(shapes[-1]))
    orbit = Orbit(tuple(shapes[:-1]), *shift_to(shapes[0], shapes[-1], steppers) or (0, 0))
    is_plain = rule.states == 2 or (rule.layer and all(max(each.values()) == 1 for each in shapes))
    has_apgcode = is_plain and not rule.has_parity
    # Margolus blocks lie one cell further on in an odd generation, where an object may start too.
    starts = range(0, orbit.period, 1 if rule.lattice.has_blocks else len(steppers))

    def phase_turned(start: int, orientation: Orientation, elapsed: int = 0) -> Shape:
        offset = start % len(steppers)
        return turned(moved(orbit.at(start + elapsed), offset, offset), orientation)

    def spelt(start: int, orientation: Orientation) -> str:
        shape = phase_turned(start, orientation)
        return apgcode.strips_of(shape) if has_apgcode else _as_rle(shape, rule)

    @cache
    def is_symmetry(start: int, orientation: Orientation) -> bool:
        """Whether the phases still follow each other once turned: not every rule is isotropic."""
        shapes = [phase_turned(start, orientation, time) for time in range(orbit.period + 1)]
        steps = zip(cycle(steppers), pairwise(shapes))
        return all(stepper.step(before) == after for stepper, (before, after) in steps)

    spellings = [(spelt(*each), each) for each in product(starts, rule.lattice.orientations())]
    spellings.sort(key=lambda each: (len(each[0]), each[0]))
    text = next(
        text for text, (start, turn) in spellings if is_symmetry(start % len(steppers), turn)
    )
    if not has_apgcode:
        return text
    period = orbit.halved().period if len(rule.phases) > 1 else orbit.period
    if orbit.dx or orbit.dy:
        return f"xq{period}_{text}"
    return f"xp{period}_{text}" if period > 1 else f"xs{len(cells)}_{text}"


def _side_of(shape: Shape) -> int:
    return max(bounds_of(shape).size)


def _as_rle(shape: Shape, rule: Transition) -> str:
    """The body of an RLE, which starts with a blank row or column if that keeps the parity."""
    cells = Pattern.from_cells(dict(at_origin(shape, rule)[0]))
    return rle.body_of(cells, (cells.bounds.right, cells.bounds.bottom))
