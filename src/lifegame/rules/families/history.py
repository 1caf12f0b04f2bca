"""History and Super: a two-state rule that remembers where cells have lived, and can be marked up.

The odd states are alive, and follow the base. The other states make no difference to them, except
that state 6 is a wall, which kills its live neighbours. History has the states 0 to 6. Super adds
colours that newborn cells inherit, and labels.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import reduce
from operator import or_

from lifegame.errors import RuleError
from lifegame.rules.conditions import Condition, cell_in, lives_among, neighbour_in
from lifegame.rules.families.layer import Layer, parse_layer
from lifegame.rules.families.registry import Resolve
from lifegame.rules.forms import Layered
from lifegame.rules.transition import LiveView, Transition

_WALL = 6
_ALIVE = range(1, 26, 2)
_INHERITED = range(9, 26, 2)
_PLAIN = 13
"""The first of the live states that leave no trail."""
_ON_DEATH = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}
_ON_BIRTH = {4: 3, 8: 7}
_CLEARED_BY_WALL = (7, 8, *range(_PLAIN, 26))
_LABELS = {
    16: (14, (*_ALIVE, 14)),
    18: (22, (22,)),
    20: (18, (18,)),
    22: (20, (20,)),
    24: (18, (*_ALIVE, 14, 18)),
}
"""What each label becomes, if a neighbour is in one of these states. Label 14 always vanishes."""
_LEGEND = (
    ("dead", (12, 12, 16)),
    ("alive", (90, 230, 120)),
    ("history", (30, 45, 110)),
    ("marked alive", (235, 255, 235)),
    ("marked dead", (220, 70, 60)),
    ("marked start", (250, 220, 70)),
    ("wall", (110, 110, 110)),
    ("filter alive", (255, 150, 170)),
    ("filter dead", (120, 40, 60)),
    ("second alive", (255, 160, 40)),
    ("second history", (95, 55, 15)),
    ("third alive", (70, 200, 255)),
    ("third history", (15, 75, 90)),
    ("grey alive", (200, 200, 205)),
    ("vanishing label", (150, 130, 90)),
    ("purple alive", (190, 130, 255)),
    ("burning label", (85, 70, 50)),
    ("blue alive", (110, 140, 255)),
    ("cycling label 1", (100, 50, 125)),
    ("teal alive", (60, 225, 205)),
    ("cycling label 2", (50, 100, 60)),
    ("lime alive", (190, 235, 60)),
    ("cycling label 3", (55, 80, 140)),
    ("coral alive", (255, 120, 90)),
    ("waiting label", (70, 70, 80)),
    ("magenta alive", (245, 100, 230)),
)
_AS_HISTORY = (0, 1, 2, 3, 4, 5, 6, 3, 4, 1, 2, 1, 2, *(state % 2 for state in range(_PLAIN, 26)))


@dataclass(frozen=True)
class History(Layer):
    """The base with a trail, marks and walls."""

    suffix = "History"
    legend = _LEGEND[: _WALL + 1]

    @property
    def in_words(self) -> str:
        marks = "The other states show where cells have lived, or mark them."
        return f"{self.base.in_words} {marks} A wall kills its live neighbours.".strip()

    def is_alive(self, state: int) -> bool:
        return state % 2 == 1

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        verdict, touches_wall = self.verdict(state, neighbours, _ALIVE), _WALL in neighbours
        if state == _WALL:
            return _WALL
        if touches_wall and state in _CLEARED_BY_WALL:
            return 0
        if state in _ALIVE:
            return state if verdict and not touches_wall else _ON_DEATH.get(state, 0)
        if verdict:
            return _ON_BIRTH.get(state) or _newborn({each for each in neighbours if each in _ALIVE})
        becomes, causes = _LABELS.get(state, (state, ()))
        if state == 14:
            return 0
        return becomes if any(each in causes for each in neighbours) else state

    def form(self) -> Layered:
        return self.layered(lives_among(_ALIVE), neighbour_in([_WALL]))

    def outcome(
        self, state: int, lives: bool, touches_wall: bool, is_prompted: bool = False
    ) -> int:
        """A newborn cell is in state 1 here. Super's `form` adds the bits that it inherits."""
        if state == _WALL or (touches_wall and state in _CLEARED_BY_WALL):
            return _WALL if state == _WALL else 0
        if state in _ALIVE:
            return state if lives and not touches_wall else _ON_DEATH.get(state, 0)
        if lives or state == 14:
            return _ON_BIRTH.get(state, int(lives))
        return _LABELS[state][0] if is_prompted and state in _LABELS else state

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        after = self.next_state(state, neighbours)
        if state == _WALL:
            return "A wall never changes."
        if _WALL in neighbours and (state in _ALIVE or state in _CLEARED_BY_WALL):
            return f"A wall beside it turns it into state {after}, {self.legend[after][0]}."
        if state in (14, *_LABELS) and after != state and after not in _ALIVE:
            name = self.legend[state][0]
            return f"As a {name} it becomes state {after}, {self.legend[after][0]}."
        change = f" It becomes state {after}, {self.legend[after][0]}." if after != state else ""
        return self.base_reason(state, neighbours, _ALIVE) + change

    def live_view(self, present: Set[int]) -> LiveView:
        rule = _Walled(self.base, self.offsets, self.states) if _WALL in present else self.base
        return LiveView(rule, tuple(map(_live_or_wall, range(self.states))))

    def states_under(self, other: Transition) -> tuple[int, ...] | None:
        if other.layer == "Investigator":
            raise RuleError(
                f"{self.suffix} and Investigator share no marks: go by way of the plain rule"
            )
        if other.states == 2 or other.has_live_colours:
            return tuple(state % 2 for state in range(self.states))
        return _AS_HISTORY[: self.states] if other.layer == "History" else None


@dataclass(frozen=True)
class Super(History):
    """History with nineteen more states."""

    suffix = "Super"
    legend = _LEGEND

    def form(self) -> Layered:
        lives, touches_wall = lives_among(_ALIVE), neighbour_in([_WALL])
        prompts = (cell_in([label]) & _any_of(causes) for label, (_, causes) in _LABELS.items())
        is_born = lives & (cell_in([0, 2, 10, 12]) | cell_in(range(14, 26, 2)) & ~touches_wall)
        bits = tuple((bit, is_born & is_set) for bit, is_set in _newborn_bits().items())
        form = self.layered(lives, touches_wall, reduce(or_, prompts))
        return form._replace(further_bits=bits, simpler=History(self.base, self.offsets).form())


@dataclass(frozen=True)
class _Walled(History):
    """History or Super with only its live cells and its walls: a trail would never repeat."""

    state_count: int = 0
    legend = _LEGEND

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.state_count

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return _live_or_wall(super().next_state(state, neighbours))

    def outcome(
        self, state: int, lives: bool, touches_wall: bool, is_prompted: bool = False
    ) -> int:
        return _live_or_wall(super().outcome(state, lives, touches_wall))


def _live_or_wall(state: int) -> int:
    return state if state == _WALL else state % 2


def parse(text: str, resolve: Resolve) -> Transition | None:
    """The rule for a base and then History or Super, or None for other text."""
    return parse_layer(History, text, resolve) or parse_layer(Super, text, resolve)


def _newborn(parents: Set[int]) -> int:
    """The state of a cell that is born among live neighbours in these states."""
    for state in _INHERITED:
        if parents in ({state}, {state, 3 if state >= _PLAIN else 7}):
            return state
    return 1 if not parents or parents & {1, 3, 5, 9, 11} else _PLAIN


def _newborn_bits() -> dict[int, Condition]:
    """When `_newborn` has each bit but the lowest."""
    has = {bit: neighbour_in(s for s in _INHERITED if s >> bit & 1) for bit in range(1, 5)}
    lacks = {bit: neighbour_in(s for s in _INHERITED if not s >> bit & 1) for bit in has}
    are_mixed = reduce(or_, (has[bit] & lacks[bit] for bit in has))
    plain, marked, filtered, trailing = map(neighbour_in, ([1, 5], [3], [7], [9, 11]))
    is_spoilt = are_mixed | plain | marked & trailing | filtered & ~trailing
    inherits = (has[4] | lacks[4]) & ~is_spoilt
    is_grey = (filtered | are_mixed) & ~(inherits | plain | marked | trailing)
    return {
        bit: inherits & is_set | is_grey if _PLAIN >> bit & 1 else inherits & is_set
        for bit, is_set in has.items()
    }


def _any_of(states: Sequence[int]) -> Condition:
    """As `neighbour_in`, but from parts that other conditions use too."""
    labels = [neighbour_in([state]) for state in states if state not in _ALIVE]
    return reduce(or_, [*labels, *([neighbour_in(_ALIVE)] if 1 in states else [])])
