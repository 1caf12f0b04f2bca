"""Investigator: a two-state rule among fixed cells that act on it, for trying out reactions.

Only the states 0 and 1 follow the base. The others stay as they are, or swap with a partner in
every generation. Each may count as alive, kill its live neighbours, or give birth in its dead ones.
"""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

from lifegame.errors import RuleError
from lifegame.rules.conditions import cell_in, lives_among, neighbour_in
from lifegame.rules.families.layer import Layer, parse_layer
from lifegame.rules.families.registry import Resolve
from lifegame.rules.forms import Layered
from lifegame.rules.transition import LiveView, Transition

_ALIVE = 1, 2, 4, 6, 8, 10, 12, 15, 16
_COUNTED_BY = {0: (*_ALIVE, 17, 19), 1: (*_ALIVE, 18, 20)}
_KILLERS = 2, 3, 6, 7, 14, 16
_SPAWNERS = 8, 9, 12, 13, 14
_CATALYSTS = 15, 16
"""They count as alive, but cause no birth without a neighbour in state 1."""
_PARTNERS = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}


@dataclass(frozen=True)
class Investigator(Layer):
    """The base, and nineteen kinds of fixed cell."""

    suffix = "Investigator"
    legend = (
        ("dead", (12, 12, 16)),
        ("alive", (90, 230, 120)),
        ("killer, on", (240, 80, 70)),
        ("killer, off", (125, 35, 35)),
        ("always on", (235, 240, 245)),
        ("always off", (85, 90, 100)),
        ("blinking killer, on", (255, 150, 60)),
        ("blinking killer, off", (130, 70, 20)),
        ("spawner, on", (90, 170, 255)),
        ("spawner, off", (35, 70, 140)),
        ("blinking, on", (250, 230, 110)),
        ("blinking, off", (115, 105, 45)),
        ("blinking spawner, on", (90, 230, 235)),
        ("blinking spawner, off", (25, 105, 110)),
        ("killer and spawner", (150, 70, 190)),
        ("catalyst", (200, 185, 255)),
        ("killing catalyst", (255, 140, 200)),
        ("on for the dead", (165, 190, 120)),
        ("on for the living", (190, 150, 120)),
        ("blinking, for the dead", (120, 160, 170)),
        ("blinking, for the living", (160, 120, 150)),
    )

    @property
    def in_words(self) -> str:
        others = "The other states are fixed cells that count as alive, kill or give birth."
        return f"{self.base.in_words} {others}".strip()

    def is_alive(self, state: int) -> bool:
        return state in _ALIVE

    def survival_counts(self, state: int) -> Collection[int]:
        return super().survival_counts(state) if state == 1 else ()

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        if state > 1:
            return _PARTNERS.get(state, state)
        if forced := _forced(state, set(neighbours)):
            return forced[0]
        return self.verdict(state, neighbours, _COUNTED_BY[state])

    def form(self) -> Layered:
        lacks_parent = neighbour_in(_CATALYSTS) & ~neighbour_in([1])
        is_born = neighbour_in(_SPAWNERS) | lives_among(_COUNTED_BY[0]) & ~lacks_parent
        survives = lives_among(_COUNTED_BY[1]) & ~neighbour_in(_KILLERS)
        form = self.layered(cell_in([0]) & is_born | cell_in([1]) & survives)
        return form._replace(simpler=form.base)

    def outcome(self, state: int, lives: bool) -> int:
        return _PARTNERS.get(state, state) if state > 1 else int(lives)

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        if state > 1:
            does = f"swaps with {_PARTNERS[state]}" if state in _PARTNERS else "stays"
            return f"State {state} ({self.legend[state][0]}) {does}, whatever its neighbours are."
        if forced := _forced(state, set(neighbours)):
            return forced[1]
        counted = [each for each in neighbours if each in _COUNTED_BY[state] and each not in _ALIVE]
        further = f"It counts {len(counted)} more as alive. " if counted else ""
        return further + self.base_reason(state, neighbours, _COUNTED_BY[state])

    def live_view(self, present: Set[int]) -> LiveView | None:
        return LiveView(self.base, self._only_ones) if present <= {1} else None

    def states_under(self, other: Transition) -> tuple[int, ...] | None:
        if other.layer not in ("", self.suffix):
            problem = f"Investigator and {other.layer} share no marks"
            raise RuleError(f"{problem}: go by way of the plain rule")
        return self._only_ones if other.states == 2 or other.has_live_colours else None

    @property
    def _only_ones(self) -> tuple[int, ...]:
        return tuple(int(state == 1) for state in range(self.states))


def parse(text: str, resolve: Resolve) -> Transition | None:
    """The rule for a base and then Investigator, or None for other text."""
    return parse_layer(Investigator, text, resolve)


def _forced(state: int, around: Set[int]) -> tuple[int, str] | None:
    """The next state and its reason, if the fixed cells round a 0 or a 1 overrule the base."""
    if state:
        return None if around.isdisjoint(_KILLERS) else (0, "A killer is beside it.")
    if not around.isdisjoint(_SPAWNERS):
        return 1, "A spawner is beside it."
    if not around.isdisjoint(_CATALYSTS) and 1 not in around:
        return 0, "Beside a catalyst, a birth needs a neighbour in state 1."
    return None
