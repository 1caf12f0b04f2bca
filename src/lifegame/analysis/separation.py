"""Splitting an orbit into the most parts that each go on alone just as they do together.

A live cell belongs with the cells that it came from. That alone makes a ship's spark part of the
ship, and leaves the two blocks of a bi-block apart. What is left is the dead cells that see several
parts: if one part alone would bring such a cell to life, it needs another to prevent that.
"""

from collections import defaultdict
from collections.abc import Iterator

from lifegame.analysis.orbits import Orbit, Shape, SmallStepper, Steppers
from lifegame.rules.transition import MOORE
from lifegame.space.geometry import Point

Contact = tuple[SmallStepper, dict[int, int]]
"""What each piece adds to the view of a cell that stays or falls dead."""
Grouping = dict[int, frozenset[int]]
"""Each piece's part."""

_MAX_CHOICES = 500


def separated(orbit: Orbit, steppers: Steppers) -> list[Orbit]:
    pieces = _pieces(orbit, steppers)
    apart = {piece: frozenset([piece]) for phase in pieces for piece in phase.values()}
    if len(apart) == 1:
        return [orbit]
    grouping = _finest(apart, list(_contacts(orbit, steppers, pieces)))
    phases = {part: [dict[Point, int]() for _ in pieces] for part in grouping.values()}
    for time, cells in enumerate(orbit.phases):
        for cell, state in cells.items():
            phases[grouping[pieces[time][cell]]][time][cell] = state
    parts = (orbit._replace(phases=tuple(part)) for part in phases.values())
    return [part.shortened(len(steppers)) for part in parts]


def islands_of(orbit: Orbit) -> list[list[Shape]]:
    """The phases of each part of an orbit that stands still, where no two parts ever touch."""
    unseen, islands = set[Point]().union(*orbit.phases), list[list[Shape]]()
    while unseen:
        unseen.remove((members := [min(unseen)])[0])
        for x, y in members:
            near = unseen.intersection([(x + dx, y + dy) for dx, dy in MOORE])
            unseen -= near
            members += near
        islands.append([{c: phase[c] for c in members if c in phase} for phase in orbit.phases])
    return islands


def _pieces(orbit: Orbit, steppers: Steppers) -> list[dict[Point, int]]:
    """For each phase, a number for each cell that it shares with its parents and its children."""
    roots = list(range(len(orbit.phases[0])))

    def root(piece: int) -> int:
        while roots[piece] != piece:
            roots[piece] = piece = roots[roots[piece]]
        return piece

    def joined(pieces: list[int]) -> int:
        first = root(pieces[0])
        for piece in pieces:
            roots[root(piece)] = first
        return first

    numbered = [dict(zip(orbit.phases[0], roots, strict=True))]
    for time in range(orbit.period):
        before, offsets = numbered[-1], steppers[time % len(steppers)].offsets
        numbered.append(
            {
                (x, y): joined(
                    [before[p] for dx, dy in offsets if (p := (x + dx, y + dy)) in before]
                )
                for x, y in orbit.at(time + 1)
            }
        )
    for (x, y), piece in numbered.pop().items():
        joined([piece, numbered[0][x - orbit.dx, y - orbit.dy]])
    return [{cell: root(piece) for cell, piece in phase.items()} for phase in numbered]


def _contacts(
    orbit: Orbit, steppers: Steppers, pieces: list[dict[Point, int]]
) -> Iterator[Contact]:
    for time, cells in enumerate(orbit.phases):
        stepper, members = steppers[time % len(steppers)], defaultdict[int, dict[Point, int]](dict)
        for cell, state in cells.items():
            members[pieces[time][cell]][cell] = state
        shares = defaultdict[Point, dict[int, int]](dict)
        for piece, own in members.items():
            for cell, view in stepper.views(own).items():
                shares[cell][piece] = view
        yield from ((stepper, each) for each in shares.values() if len(each) > 1)


def _finest(apart: Grouping, contacts: list[Contact]) -> Grouping:
    """Where a part could take any of several others, each is tried."""
    waiting, found = [apart], list[Grouping]()
    while waiting:
        grouping = waiting.pop()
        while needs := sorted(_needs(grouping, contacts), key=len):
            # What has no choice is done all at once, and otherwise one choice is made.
            for part, first, *others in [each for each in needs if len(each) == 2] or needs[:1]:
                if len(found) + len(waiting) < _MAX_CHOICES:
                    waiting += [_merged(grouping, part, other) for other in others]
                grouping = _merged(grouping, part, first)
        found.append(grouping)
    return max(found, key=lambda each: len(set(each.values())))


def _needs(grouping: Grouping, contacts: list[Contact]) -> Iterator[list[int]]:
    """A piece of each part that would go wrong alone, followed by those that could help it."""
    for stepper, shares in contacts:
        views = defaultdict[frozenset[int], int](int)
        for piece, view in shares.items():
            views[grouping[piece]] += view
        for part, view in views.items() if len(views) > 1 else ():
            if stepper.outcome(view):
                yield [min(part), *(min(other) for other in views if other != part)]


def _merged(grouping: Grouping, first: int, second: int) -> Grouping:
    both = grouping[first] | grouping[second]
    return grouping | dict.fromkeys(both, both)
