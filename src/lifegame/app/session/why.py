"""One cell's fate in words: its neighbours, their count, and the rule's clause that decides."""

from typing import NamedTuple

from lifegame.rules import Transition
from lifegame.rules.families import hensel
from lifegame.rules.families.moore_table import MooreTable
from lifegame.rules.families.totalistic import Totalistic, list_of
from lifegame.rules.fates import Fate
from lifegame.rules.transition import Counting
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


class Why(NamedTuple):
    verdict: str
    tally: str
    clause: str
    neighbours: dict[Point, bool]
    """Each one, and whether it is alive. A wide neighbourhood lists none."""
    reach: Rect


def why(world: World, cell: Point) -> Why:
    rule, (x, y) = world.rule.transition, cell
    fates, counts, area = world.explain((x, y, 1, 1))
    state, count, fate = world.get(x, y), int(counts[0, 0]), Fate(fates[0, 0])
    offsets = rule.neighbourhood if len(rule.neighbourhood) <= _MAX_LISTED else ()
    places = [world.board.locate(x + dx, y + dy) for dx, dy in offsets]
    states = [world.get(*place) if place else 0 for place in places]
    neighbours = {p: rule.is_alive(s) for p, s in zip(places, states, strict=True) if p}
    is_weighted = isinstance(rule, Counting) and (rule.weights.max() > 1 or max(rule.values) > 1)
    tally = f"Its neighbours add up to {count}" if is_weighted else counted(count, "live neighbour")
    clause = _clause(rule, state, count, states)
    if _is_frozen(world, cell):
        clause = "The cells on this board's rim never change."
    return Why(_VERDICTS[fate], tally, clause, neighbours, area.grown(rule.reach))


def _is_frozen(world: World, cell: Point) -> bool:
    interior: Rect | None = getattr(world.board, "interior", None)
    return interior is not None and not interior.covers(Rect(*cell, 1, 1))


def _clause(rule: Transition, state: int, count: int, neighbours: list[int]) -> str:
    if rule.has_dying_states and state > 1:
        return f"State {state} is a stage of dying, which goes on whatever the neighbours do."
    if isinstance(rule, Totalistic):
        return _count_clause(rule, state)
    if isinstance(rule, MooreTable) and (clause := _shape_clause(rule, state, neighbours)):
        return clause
    if isinstance(rule, Counting):
        after = rule.by_count(state, count)
        return f"With a sum of {count}, state {state} becomes state {after}."
    after = rule.next_state(state, neighbours)
    if rule.is_one_dimensional and len(neighbours) == 2:
        return f"{rule.spelling} turns {neighbours[0]} {state} {neighbours[1]} into {after}."
    around = " ".join(map(str, neighbours))
    return f"Among the states {around}, in reading order, state {state} becomes state {after}."


def _count_clause(rule: Totalistic, state: int) -> str:
    letter, counts = ("S", rule.survival) if state else ("B", rule.birth)
    happens = "a live cell survives" if state else "a dead cell is born"
    if not counts:
        return "In this rule no cell survives." if state else "In this rule no cell is born."
    if rule.radius > 1:
        return f"{happens.capitalize()} with {list_of(counts, ' to ').replace(',', ', ')}."
    *others, last = map(str, sorted(counts))
    listed = f"{', '.join(others)} or {last}" if others else f"exactly {last}"
    return f"{letter}{''.join(others)}{last}: {happens} with {listed}."


def _shape_clause(rule: MooreTable, state: int, neighbours: list[int]) -> str | None:
    """In Hensel's letters, where the rule can be spelt in them."""
    blocks = {block - hensel.CENTRE * state for block in rule.living if block >> 4 & 1 == state}
    if (conditions := hensel.conditions_of(blocks)) is None:
        return None
    pairs = zip(rule.neighbourhood, neighbours, strict=True)
    ring = sum(hensel.bit_of(offset) for offset, each in pairs if each == 1)
    letter = next(
        name for name, shape in hensel.shapes()[ring.bit_count()].items() if ring in shape
    )
    shape, verb = f"{ring.bit_count()}{letter}", "is" if ring in blocks else "is not"
    return f"They make the shape {shape}, which {verb} in {'BS'[state]}{conditions}."
