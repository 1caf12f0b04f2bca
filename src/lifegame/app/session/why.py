"""One cell's fate in words: its neighbours, their count, and the rule's clause that decides."""

from typing import NamedTuple

from lifegame.rules.fates import Fate
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import counted
from lifegame.worlds.world import World

_MAX_LISTED = 130
_VERDICTS = {
    Fate.STAYS_DEAD: "Stays dead",
    Fate.BORN: "Will be born",
    Fate.SURVIVES: "Survives",
    Fate.ISOLATED: "Dies of loneliness",
    Fate.CROWDED: "Dies of overcrowding",
    Fate.DIES: "Dies",
    Fate.CHANGES: "Changes",
}


class CellExplanation(NamedTuple):
    """What happens to a cell in the next step, and why."""

    verdict: str
    tally: str
    clause: str
    neighbours: dict[Point, bool]
    """Whether each neighbour is alive. It is empty for a very large neighbourhood."""
    reach: Rect
    """The square round the cell that holds its neighbourhood."""


def explain_cell(world: World, cell: Point) -> CellExplanation:
    """Explain one cell, or raise a LifeError if this world cannot be explained."""
    x, y = cell
    rule = world.rule.transition.at(x, y, world.generation)
    fates, counts, area = world.explain((x, y, 1, 1))
    state, count, fate = world.get(x, y), int(counts[0, 0]), Fate(fates[0, 0])
    offsets = rule.neighbourhood if len(rule.neighbourhood) <= _MAX_LISTED else ()
    places = [world.board.locate(x + dx, y + dy) for dx, dy in offsets]
    states = [world.get(*place) if place else 0 for place in places]
    neighbours = {p: rule.is_alive(s) for p, s in zip(places, states, strict=True) if p}
    is_weighted = rule.weights.max() > 1 or max(rule.values) > 1
    tally = f"Its neighbours add up to {count}" if is_weighted else counted(count, "live neighbour")
    interior = world.board.interior
    if interior and not interior.covers(Rect(x, y, 1, 1)):
        clause = "The cells on this board's rim never change."
    elif world.rule.transition.has_dying_states and state > 1:
        clause = f"State {state} is a stage of dying, which goes on whatever the neighbours do."
    else:
        clause = rule.reason_for(state, states, count)
    return CellExplanation(_VERDICTS[fate], tally, clause, neighbours, area.grown(rule.reach))
