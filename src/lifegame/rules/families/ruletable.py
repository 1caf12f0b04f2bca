"""The @TABLE section of a Golly rule file, read into a decision diagram.

A table is a list of transitions such as `0,1,0,0,0,2`: a cell's state, its neighbours' states
clockwise from north, and its next state. Variables and symmetries let one line match many cases.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from math import prod
from operator import itemgetter

from lifegame.errors import RuleError, quoted
from lifegame.rules.families.table_trees import Choices, TableEntry, levels_of
from lifegame.rules.forms import Tree
from lifegame.rules.transition import check_states
from lifegame.space.geometry import Point
from lifegame.util import lazy

_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_NEIGHBOURHOODS: dict[str, tuple[Point, ...]] = {
    "moore": _RING,
    "vonneumann": _RING[::2],
    "hexagonal": tuple((dx, dy) for dx, dy in _RING if dx * dy >= 0),
    "onedimensional": ((-1, 0), (1, 0)),
}
_SETTING = lazy.regex(r"(\w++)\s*+:\s*+(\S++)")
_VARIABLE = lazy.regex(r"var\s++([^\s={]++)\s*+=?\s*+\{?([^{}]*+)\}?")
_ENTRY = lazy.regex(r"\{[^{}]*\}|[^\s,]+")
_MAX_TRANSITIONS = 10**6

Ring = tuple[Choices, ...]
"""What a transition accepts for each neighbour."""


def read(lines: Iterable[tuple[int, str]]) -> Tree:
    """The decision diagram of a table, given its numbered lines with comments removed."""
    table = _Table()
    for number, line in lines:
        try:
            table.read_line(line)
        except RuleError as error:
            raise RuleError(f"line {number}: {error}") from None
    return table.tree()


class _Table:
    """A table as it is read, line by line."""

    def __init__(self) -> None:
        self._states = 0
        self._ring: tuple[Point, ...] = ()
        self._symmetry = "none"
        self._variables: dict[str, Choices] = {}
        self._transitions: list[TableEntry] = []
        self._known: dict[str, Choices] = {}
        """The sorted choices of each word that has been met, since most words recur."""

    def read_line(self, line: str) -> None:
        if setting := _SETTING.fullmatch(line):
            self._read_setting(setting[1].lower(), setting[2])
        elif not (self._states and self._ring):
            raise RuleError(
                "n_states: and neighborhood: must come before variables and transitions"
            )
        elif variable := _VARIABLE.fullmatch(line):
            self._variables[variable[1]] = self._choices(variable[2])
            self._known.clear()
        else:
            self._read_transition(line)

    def tree(self) -> Tree:
        if not (self._states and self._ring):
            raise RuleError("the @TABLE needs n_states: and neighborhood:")
        levels = levels_of(self._transitions, self._states, len(self._ring))
        return Tree.reduced(((0, 0), *self._ring), levels)

    def _read_setting(self, name: str, value: str) -> None:
        if name == "symmetries":
            self._symmetry = value.lower()
        elif self._variables or self._transitions:
            raise RuleError(f"{name}: must come before variables and transitions")
        elif name == "n_states" and re.fullmatch(r"[0-9]{1,9}", value):
            check_states(int(value))
            self._states = int(value)
        elif name in ("neighborhood", "neighbourhood") and value.lower() in _NEIGHBOURHOODS:
            self._ring = _NEIGHBOURHOODS[value.lower()]
        else:
            known = (
                "n_states, symmetries, and neighborhood as Moore, "
                "vonNeumann, hexagonal or oneDimensional"
            )
            raise RuleError(f"{quoted(f'{name}:{value}')} is not supported: a table takes {known}")

    def _choices(self, text: str) -> Choices:
        states: list[int] = []
        for word in re.findall(r"[^\s,{}]+", text):
            if word in self._variables:
                states += self._variables[word]
            elif not (word.isascii() and word.isdigit() and len(word) < 10):
                raise RuleError(f"{quoted(word)} is neither a state nor a variable that is defined")
            elif int(word) >= self._states:
                raise RuleError(f"there is no state {word}: n_states is {self._states}")
            else:
                states.append(int(word))
        return tuple(dict.fromkeys(states))

    def _read_transition(self, line: str) -> None:
        words = self._entries(line)
        # A variable that appears twice has the same state both times.
        names = [word for word in words if word in self._variables]
        bound = sorted({name for name in names if names.count(name) > 1}, reverse=True)
        options = [self._variables[name] for name in bound]
        if len(self._transitions) + prod(map(len, options)) > _MAX_TRANSITIONS:
            raise RuleError(f"its variables make more than {_MAX_TRANSITIONS:,} transitions")
        places = [self._known.get(word) or self._sorted_choices(word) for word in words]
        if words[-1] not in bound and len(places[-1]) != 1:
            raise RuleError(f"the result {quoted(words[-1])} must also be among the inputs")
        uses = [(at, bound.index(word)) for at, word in enumerate(words) if word in bound]
        for states in product(*options):
            for at, variable in uses:
                places[at] = (states[variable],)
            self._add(places[0], tuple(places[1:-1]), places[-1][0])

    def _sorted_choices(self, word: str) -> Choices:
        self._known[word] = tuple(sorted(self._choices(word)))
        return self._known[word]

    def _add(self, centres: Choices, ring: Ring, result: int) -> None:
        in_any_order = self._symmetry == "permute"
        ring = tuple(sorted(ring)) if in_any_order else ring
        variants = frozenset([arrange(ring) for arrange in _arrangers(self._symmetry, len(ring))])
        self._transitions.append(TableEntry(centres, variants, in_any_order, result))

    def _entries(self, line: str) -> list[str]:
        """The entries of a transition's line.

        Text after the last entry is a comment, as in Golly, unless it starts with something that
        could be another entry. That is more likely a mistake, and raises RuleError.
        """
        size, first = len(self._ring) + 2, line.split()[0]
        is_compact = first.isdigit() and (first == line or len(first) == size)
        words = [*first, *line.split()[1:]] if is_compact else _ENTRY.findall(line)
        extra = words[size] if len(words) > size else ""
        is_entry = extra.isdigit() or extra in self._variables or extra.startswith("{")
        if len(words) < size or is_entry:
            raise RuleError(f"a transition has {size} entries, not {len(words)}")
        return words[:size]


@cache
def _arrangers(symmetry: str, size: int) -> list[Callable[[Ring], Ring]]:
    """A function for each rotation and reflection of `size` neighbours that the symmetry allows."""
    parts = re.fullmatch(r"none|permute|(?:rotate([2-8]))?(reflect(?:_horizontal)?)?", symmetry)
    turns = int(parts[1] or 1) if parts else 1
    if not parts or size % turns:
        raise RuleError(f"the symmetry {quoted(symmetry)} does not suit this neighborhood")
    ring = list(range(size))
    mirror = ring[::-1] if size == 2 else [0, *ring[:0:-1]]
    return [
        itemgetter(*each[start:], *each[:start])
        for each in ([ring, mirror] if parts[2] else [ring])
        for start in range(0, size, size // turns)
    ]
