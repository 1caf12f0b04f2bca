"""Clauses that rule out a solution, and as many like it as can safely go with it.

Most solutions are a known object with others beside it, and there are far too many of those to
rule out one by one. So a clause names only one part of a solution, and the cells near enough to
affect it. Any pattern that has the same cells there falls into parts in the same way.
"""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from lifegame.analysis.orbits import Orbit, steppers_of
from lifegame.cells.bits import planes_for
from lifegame.compiler.targets.cnf.formula import Model, values_in
from lifegame.compiler.targets.cnf.regions import Grid, Numbers
from lifegame.rules.shapes import at_origin, bounds_of, turned
from lifegame.search.sat.cycles import CycleFormula
from lifegame.search.sat.space import Space
from lifegame.space.geometry import Rect

_MAX_LITERALS = 5000
"""For the shifts of one orientation and phase. An image that is left out costs only time."""


def exclude_solution(cycle: CycleFormula, model: Model) -> None:
    """Rule out exactly this solution."""
    literals = cycle.grid_at(0).literals
    cycle.formula.require_any(np.where(values_in(model, literals), -literals, literals))


def exclude_part(space: Space, cycle: CycleFormula, part: Orbit, whole: Orbit) -> None:
    """Rule out a part in this place and with these neighbours, if they do not depend on it."""
    rest = [
        {cell: state for cell, state in whole.at(time).items() if cell not in own}
        for time, own in enumerate(map(part.at, range(whole.period + 1)))
    ]
    steppers = steppers_of(space.rule)
    steps = (steppers[time % len(steppers)].step(rest[time]) for time in range(whole.period))
    if any(rest) and list(steps) == rest[1:]:
        _exclude(space, cycle, part, whole, np.zeros((1, 2), np.int64))


def exclude_object(space: Space, cycle: CycleFormula, orbit: Orbit, whole: Orbit) -> None:
    """Rule out an object with nothing near it, in every place, orientation and phase.

    `whole` is a solution, which gives the period and the displacement.
    """
    for image in _images(space, orbit, whole):
        shifts = _shifts_within(space, image, cycle.layout.area)
        if len(shifts):
            _exclude(space, cycle, image, image, shifts)


def _images(space: Space, orbit: Orbit, whole: Orbit) -> Iterator[Orbit]:
    """The object in each phase and orientation in which it moves as the solution does."""
    starts = range(0, orbit.period, space.dynamics.schedule.period)
    seen = set()
    for start, turn in product(starts, space.rule.lattice.orientations()):
        (x, y), (moved_x, moved_y) = turn(0, 0), turn(whole.dx, whole.dy)
        if (moved_x - x, moved_y - y) != (whole.dx, whole.dy):
            continue
        phases = tuple(turned(orbit.at(start + time), turn) for time in range(whole.period))
        if (key := at_origin(phases[0], space.rule)[0]) not in seen:
            seen.add(key)
            yield Orbit(phases, whole.dx, whole.dy)


def _shifts_within(space: Space, orbit: Orbit, area: Rect) -> Numbers:
    """The shifts that put the first phase in an area and keep its parity, as rows (dx, dy)."""
    x, y, width, height = bounds_of(orbit.phases[0])
    most = max(1, _MAX_LITERALS // ((width + 4) * (height + 4) * orbit.period))
    across = range(area.x - x, area.right - width - x + 1)
    down = range(area.y - y, area.bottom - height - y + 1)
    kept = (each for each in product(across, down) if space.rule.is_same_after(*each))
    return np.array(list(islice(kept, most)), np.int64).reshape(-1, 2)


def _exclude(space: Space, cycle: CycleFormula, part: Orbit, whole: Orbit, shifts: Numbers) -> None:
    """For each shift, add a clause that some cell near the part differs from that of the whole."""
    planes, differences = planes_for(space.rule.states), []
    for time, cells in enumerate(whole.phases):
        near = space.with_neighbours(Grid.of_cells(part.at(time), planes).region, times=2)
        known = Grid.of_cells(cells, planes).at(near.xs, near.ys)
        unknown = cycle.grid_at(time).at(near.xs + shifts[:, :1], near.ys + shifts[:, 1:])
        differences.append((-known * unknown).reshape(len(shifts), -1))
    cycle.formula.add_rows(np.concatenate(differences, axis=1))
