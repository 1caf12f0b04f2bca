"""Splitting an orbit into as many parts as possible that evolve alone as they do together.

First, each live cell is joined to its parents, the cells in its neighbourhood a generation earlier.
The sets that this gives are called pieces. A spaceship and its spark are one piece, and the two
blocks of a bi-block are two. Then pieces are merged into parts. A cell with several pieces in its
neighbourhood is dead in the next generation. If one part alone would make that cell alive, the part
is merged with another that helps to prevent it.
"""

from collections import defaultdict
from collections.abc import Iterator

from lifegame.analysis.orbits import Orbit, SmallStepper, Steppers
from lifegame.rules.shapes import Shape
from lifegame.space.geometry import Point

Contact = tuple[SmallStepper, dict[int, int]]
"""A cell next to several pieces: its stepper, and each piece's share of its neighbourhood."""
Grouping = dict[int, frozenset[int]]
"""For each piece, all the pieces of the part that it belongs to."""

_MAX_CHOICES = 500


def separated(orbit: Orbit, steppers: Steppers) -> list[Orbit]:
    """The orbits of the independent parts, each with its own least period."""
    pieces = _pieces(orbit, steppers)
    singletons = {piece: frozenset([piece]) for phase in pieces for piece in phase.values()}
    if len(singletons) == 1:
        return [orbit]
    grouping = _finest_grouping(singletons, list(_contacts(orbit, steppers, pieces)))
    phases = {part: [dict[Point, int]() for _ in pieces] for part in grouping.values()}
    for time, cells in enumerate(orbit.phases):
        for cell, state in cells.items():
            phases[grouping[pieces[time][cell]]][time][cell] = state
    parts = (orbit._replace(phases=tuple(part)) for part in phases.values())
    return [part.shortened(steppers) for part in parts]


def islands_of(orbit: Orbit) -> list[list[Shape]]:
    """The phases of each island of a stationary orbit.

    An island is a connected set of the positions that hold a cell in any phase.
    """
    return [
        [{cell: phase[cell] for cell in members if cell in phase} for phase in orbit.phases]
        for members in connected_sets(set[Point]().union(*orbit.phases), 1)
    ]


def connected_sets(positions: set[Point], distance: int) -> Iterator[list[Point]]:
    """The sets of these positions that are linked by steps of up to `distance`."""
    unseen, steps = set(positions), range(-distance, distance + 1)
    while unseen:
        members = [min(unseen)]
        unseen.remove(members[0])
        for x, y in members:
            if not unseen:
                break
            near = unseen.intersection([(x + dx, y + dy) for dy in steps for dx in steps])
            unseen -= near
            members += near
        yield members


def _pieces(orbit: Orbit, steppers: Steppers) -> list[dict[Point, int]]:
    """For each phase, the number of each cell's piece."""
    roots = list(range(len(orbit.phases[0])))

    def root(piece: int) -> int:
        while roots[piece] != piece:
            roots[piece] = roots[roots[piece]]
            piece = roots[piece]
        return piece

    def joined(pieces: list[int]) -> int:
        first = root(pieces[0])
        for piece in pieces:
            roots[root(piece)] = first
        return first

    numbered = [dict(zip(orbit.phases[0], roots, strict=True))]
    for time in range(orbit.period):
        before, stepper = numbered[-1], steppers[time % len(steppers)]
        numbered.append(
            {
                (x, y): joined(
                    [
                        before[p]
                        for dx, dy in stepper.at(x, y).offsets
                        if (p := (x + dx, y + dy)) in before
                    ]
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
        contributions = defaultdict[Point, dict[int, int]](dict)
        for piece, own in members.items():
            for cell, packed in stepper.neighbourhoods(own).items():
                contributions[cell][piece] = packed
        yield from (
            (stepper.at(*cell), each) for cell, each in contributions.items() if len(each) > 1
        )


def _finest_grouping(singletons: Grouping, contacts: list[Contact]) -> Grouping:
    """The grouping with the most parts in which no part needs another.

    Where a part could be merged with any of several others, each is tried, up to `_MAX_CHOICES`.
    """
    waiting, found = [singletons], list[Grouping]()
    while waiting:
        grouping = waiting.pop()
        while merges := sorted(_required_merges(grouping, contacts), key=len):
            # Forced merges are all made at once. If there are none, one choice is made.
            forced = [each for each in merges if len(each) == 2]
            for part, first, *others in forced or merges[:1]:
                if len(found) + len(waiting) < _MAX_CHOICES:
                    waiting += [_merged(grouping, part, other) for other in others]
                grouping = _merged(grouping, part, first)
        found.append(grouping)
    return max(found, key=lambda each: len(set(each.values())))


def _required_merges(grouping: Grouping, contacts: list[Contact]) -> Iterator[list[int]]:
    """Each part that alone would make a contact cell alive, then the other parts at that cell.

    A part is given as its lowest piece.
    """
    for stepper, contributions in contacts:
        by_part = defaultdict[frozenset[int], int](int)
        for piece, packed in contributions.items():
            by_part[grouping[piece]] += packed
        if len(by_part) == 1:
            continue
        for part, packed in by_part.items():
            if stepper.next_state(packed):
                yield [min(part), *(min(other) for other in by_part if other != part)]


def _merged(grouping: Grouping, first: int, second: int) -> Grouping:
    both = grouping[first] | grouping[second]
    return grouping | dict.fromkeys(both, both)
