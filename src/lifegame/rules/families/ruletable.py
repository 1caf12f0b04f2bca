"""The @TABLE section of a Golly rule file, read into a decision diagram.

A table is a list of transitions such as `0,1,0,0,0,2`: a cell's state, its neighbours' states
clockwise from north, and its next state. Variables and symmetries let one line match many cases.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from math import prod

import numpy as np

from lifegame.errors import RuleError, TooLargeError, quoted
from lifegame.rules.families.moore_table import check_states
from lifegame.rules.forms import Tree
from lifegame.space.geometry import Point
from lifegame.util import lazy

_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_NEIGHBOURHOODS: dict[str, tuple[Point, ...]] = {
    "moore": _RING,
    "vonneumann": _RING[::2],
    "hexagonal": tuple((dx, dy) for dx, dy in _RING if dx * dy >= 0),
    "onedimensional": ((-1, 0), (1, 0)),
}
_ENTRY = lazy.regex(r"\{[^{}]*\}|[^\s,]+")
_MAX_TRANSITIONS, _MAX_WORK = 10**6, 25 * 10**6

Choices = tuple[int, ...]
"""The states that one position in a transition accepts."""
Variants = frozenset[tuple[Choices, ...]]
"""The arrangements of neighbours that a transition accepts, once its symmetry is applied."""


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
        self._transitions: list[tuple[Choices, Variants, bool, int]] = []

    def read_line(self, line: str) -> None:
        if setting := re.fullmatch(r"(\w++)\s*+:\s*+(\S++)", line):
            self._read_setting(setting[1].lower(), setting[2])
        elif not (self._states and self._ring):
            raise RuleError(
                "n_states: and neighborhood: must come before variables and transitions"
            )
        elif variable := re.fullmatch(r"var\s++([^\s={]++)\s*+=?\s*+\{?([^{}]*+)\}?", line):
            self._variables[variable[1]] = self._choices(variable[2])
        else:
            self._read_transition(line)

    def tree(self) -> Tree:
        if not (self._states and self._ring):
            raise RuleError("the @TABLE needs n_states: and neighborhood:")
        diagram = _Diagram(self._states, len(self._ring))
        # The first transition that matches wins, so they are added last to first, and each
        # overrides those added before it.
        for transition in reversed(self._transitions):
            diagram.override(*transition)
        return Tree.reduced(((0, 0), *self._ring), diagram.levels())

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
            elif not re.fullmatch(r"[0-9]{1,9}", word):
                raise RuleError(f"{quoted(word)} is neither a state nor a variable that is defined")
            elif int(word) >= self._states:
                raise RuleError(f"there is no state {word}: n_states is {self._states}")
            else:
                states.append(int(word))
        return tuple(dict.fromkeys(states))

    def _read_transition(self, line: str) -> None:
        words = self._entries(line)
        # A variable that appears twice has the same state both times.
        bound = sorted(
            (w for w, n in Counter(words).items() if n > 1 and w in self._variables), reverse=True
        )
        options = [self._variables[name] for name in bound]
        if len(self._transitions) + prod(map(len, options)) > _MAX_TRANSITIONS:
            raise RuleError(f"its variables make more than {_MAX_TRANSITIONS:,} transitions")
        free = [self._choices(word) for word in words]
        if words[-1] not in bound and len(free[-1]) != 1:
            raise RuleError(f"the result {quoted(words[-1])} must also be among the inputs")
        for states in product(*options):
            fixed = dict(zip(bound, states, strict=True))
            places = [
                (fixed[w],) if w in fixed else tuple(sorted(c))
                for w, c in zip(words, free, strict=True)
            ]
            variants = frozenset(self._variants(tuple(places[1:-1])))
            self._transitions.append(
                (places[0], variants, self._symmetry == "permute", places[-1][0])
            )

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

    def _variants(self, ring: tuple[Choices, ...]) -> Iterator[tuple[Choices, ...]]:
        """The neighbours' entries in each rotation and reflection that the symmetry allows."""
        size = len(ring)
        parts = re.fullmatch(
            r"none|permute|(?:rotate([2-8]))?(reflect(?:_horizontal)?)?", self._symmetry
        )
        turns = int(parts[1] or 1) if parts else 1
        if not parts or size % turns:
            raise RuleError(
                f"the symmetry {quoted(self._symmetry)} does not suit this neighborhood"
            )
        if self._symmetry == "permute":
            ring = tuple(sorted(ring))
        mirror = ring[::-1] if size == 2 else (ring[0], *ring[:0:-1])
        for each in (ring, mirror) if parts[2] else (ring,):
            for start in range(0, size, size // turns):
                yield each[start:] + each[:start]


class _Diagram:
    """A decision diagram in which equal nodes are shared. A node is its index in its level."""

    def __init__(self, states: int, neighbours: int) -> None:
        self._states, self._depth = states, neighbours + 1
        self._nodes: list[list[tuple[int, ...]]] = [[] for _ in range(self._depth)]
        self._numbers: list[dict[tuple[int, ...], int]] = [{} for _ in range(self._depth)]
        self._work = 0
        # Node n of each level below the root always gives state n, since a cell that matches no
        # transition keeps its state.
        for level in range(1, self._depth):
            for state in range(states):
                self._node(level, (state,) * states)
        self._root = list(range(states))

    def override(
        self, centres: Choices, variants: Variants, in_any_order: bool, result: int
    ) -> None:
        """Make a cell in one of `centres`, with neighbours in `variants`, become `result`."""

        @cache
        def remainders(rests: Variants) -> dict[int, Variants]:
            """For each state that the next neighbour may have, what the others must then match."""
            found: dict[int, set[tuple[Choices, ...]]] = {}
            for rest in rests:
                for index in range(len(rest) if in_any_order else 1):
                    for state in rest[index]:
                        found.setdefault(state, set()).add(rest[:index] + rest[index + 1 :])
            self._count_work(8 * sum(map(len, found.values())))
            return {state: frozenset(each) for state, each in found.items()}

        @cache
        def overridden(level: int, node: int, rests: Variants) -> int:
            if level == self._depth or node == result:
                return result
            self._count_work(self._states + 16)
            children = list(self._nodes[level][node])
            for state, later in remainders(rests).items():
                children[state] = overridden(level + 1, children[state], later)
            return self._node(level, tuple(children))

        for centre in centres:
            self._root[centre] = overridden(1, self._root[centre], variants)

    def levels(self) -> list[np.ndarray]:
        """The levels as arrays, with only the nodes that the root still leads to."""
        levels = [np.array([self._root])]
        for nodes in self._nodes[1:]:
            used, places = np.unique(levels[-1], return_inverse=True)
            levels[-1] = places.reshape(-1, self._states)
            levels.append(np.array([nodes[node] for node in used]))
        return levels

    def _node(self, level: int, children: tuple[int, ...]) -> int:
        number = self._numbers[level].setdefault(children, len(self._nodes[level]))
        if number == len(self._nodes[level]):
            self._nodes[level].append(children)
        return number

    def _count_work(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise TooLargeError("the @TABLE is too intricate: building its tree is past the limit")
