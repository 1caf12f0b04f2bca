"""Rules on the 3x3 Moore neighbourhood, or on its hexagonal or von Neumann part.

- Life-like rules, such as `B3/S23`, give the neighbour counts for birth and for survival.
- Isotropic non-totalistic rules, such as `B2-a/S12`, also name arrangements of the neighbours.
- `MAP` rules give the outcome of every arrangement, in base 64.
- Wolfram rules, such as `W30`, draw the history of an elementary automaton down the plane.

All but the last can have the dying states of Generations, as in `345/2/4`. Every spelling is turned
into a set of the 512 possible 3x3 *blocks* (see `hensel.py`), so two spellings that behave alike
give the same rule. A *ring* is a block whose centre is dead.
"""

import base64
import re
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.families import hensel
from lifegame.rules.families.birth_survival import Parts, counts_of, ending, parts_of
from lifegame.rules.families.hensel import CENTRE, bit_of
from lifegame.rules.families.totalistic import Totalistic, aged, birth_survival
from lifegame.rules.forms import Sums, weights_of
from lifegame.rules.transition import (
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Transition,
    Uniform,
    check_states,
)
from lifegame.space.geometry import Point

_BLOCKS = range(512)
_NEIGHBOURHOODS = {"M": MOORE, "H": HEXAGONAL, "N": VON_NEUMANN}
# By the number of base-64 characters after MAP.
_MAP_NEIGHBOURHOODS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
_CONDITIONS = r"(?:[0-9][0-9ac-fi-rtuw-z-]*)?"
_SUFFIXES = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}


@dataclass(frozen=True)
class MooreTable(Uniform):
    """A non-totalistic rule. `living` holds the blocks whose centre is alive after a step."""

    living: frozenset[int]
    states: int = 2

    @cached_property
    def neighbourhood(self) -> tuple[Point, ...]:
        """The smallest of von Neumann, hexagonal and Moore that has every relevant neighbour."""
        relevant = {
            offset
            for offset in MOORE
            if {block ^ bit_of(offset) for block in self.living} != self.living
        }
        return next(each for each in (VON_NEUMANN, HEXAGONAL, MOORE) if relevant <= set(each))

    @cached_property
    def spelling(self) -> str:
        birth, survival = (
            hensel.conditions_of(_rings_with_centre(self.living, c)) for c in (0, CENTRE)
        )
        if birth is not None and survival is not None:
            return birth_survival(birth, survival, self.states)
        if self.states == 2:
            for number in range(0, 256, 2):
                if _wolfram_blocks(number) == self.living:
                    return f"W{number}"
        # Golly's algorithms disagree on the order of six neighbours, so we write all eight.
        cells = VON_NEUMANN if self.neighbourhood == VON_NEUMANN else MOORE
        return as_map(self, cells) + (f"/{self.states}" if self.states > 2 else "")

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self._next_by_ring(state, self._ring_of(neighbours))

    def form(self) -> Sums:
        weights = weights_of(self.neighbourhood, [bit_of(offset) for offset in self.neighbourhood])
        blocks, states = range(int(weights.sum()) + 1), range(self.states)
        table = np.array(
            [[self._next_by_ring(state, block) for block in blocks] for state in states], np.uint8
        )
        return Sums(weights, tuple(int(state == 1) for state in states), table)

    @property
    def is_in_golly(self) -> bool:
        return True

    @property
    def has_dying_states(self) -> bool:
        return self.states > 2

    def is_alive(self, state: int) -> bool:
        return state == 1

    def survival_counts(self, state: int) -> Collection[int]:
        mask = sum(map(bit_of, self.neighbourhood))
        return {(block & mask).bit_count() for block in self.living if block & CENTRE}

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        """Names the neighbours' shape in Hensel's letters, if the conditions are isotropic."""
        rings = {block & ~CENTRE for block in self.living if block & CENTRE == CENTRE * state}
        if (conditions := hensel.conditions_of(rings)) is None:
            return super().reason_for(state, neighbours, count)
        ring = self._ring_of(neighbours)
        shapes = hensel.shapes()[ring.bit_count()]
        letter = next(name for name, shape in shapes.items() if ring in shape)
        shape, verb = f"{ring.bit_count()}{letter}", "is" if ring in rings else "is not"
        return f"They make the shape {shape}, which {verb} in {'BS'[state]}{conditions}."

    def _ring_of(self, neighbours: Sequence[int]) -> int:
        """The block that the live neighbours make, with its centre dead."""
        pairs = zip(self.neighbourhood, neighbours, strict=True)
        return sum(bit_of(offset) for offset, each in pairs if each == 1)

    def _next_by_ring(self, state: int, ring: int) -> int:
        lives = state < 2 and (ring | CENTRE * state) in self.living
        return 1 if lives else aged(state, self.states)


def from_blocks(living: Set[int], states: int = 2) -> Transition:
    """The simplest rule in which exactly these blocks have a live centre after a step."""
    check_states(states)
    for shape, neighbourhood in _NEIGHBOURHOODS.items():
        mask = sum(map(bit_of, neighbourhood))
        birth, survival = (
            frozenset((block & mask).bit_count() for block in _rings_with_centre(living, centre))
            for centre in (0, CENTRE)
        )
        if counted_blocks(birth, survival, neighbourhood) == living:
            return Totalistic(birth, survival, states, shape)
    return MooreTable(frozenset(living), states)


def counted_blocks(birth: Set[int], survival: Set[int], neighbourhood: Sequence[Point]) -> set[int]:
    """The blocks that have a live centre after a step, under these birth and survival counts."""
    mask = sum(map(bit_of, neighbourhood))
    return {b for b in _BLOCKS if (b & mask).bit_count() in (survival if b & CENTRE else birth)}


def parse(text: str) -> Transition | None:
    """The rule for B3/S23, 23/3, B2/S34H, B2-a/S12, 345/2/4, B2/S/C3, MAP... or W30; else None."""
    text = "".join(text.split())
    if re.fullmatch(r"map[a-z0-9+/=]{4,}", text, re.IGNORECASE):
        return _parse_map(text[3:])
    if wolfram := re.fullmatch(r"w([0-9]{1,9})", text, re.IGNORECASE):
        number = int(wolfram[1])
        if number % 2 or number > 254:
            raise RuleError(
                "W takes an even number up to 254; 'rule "
                f"{number % 256}' is the automaton on a line"
            )
        return from_blocks(_wolfram_blocks(number))
    if parts := parts_of(text, _CONDITIONS, "[hv]"):
        return _from_parts(parts)
    spelt = rf"[bs]{_CONDITIONS}[/_][bs]?{_CONDITIONS}{ending('[hv]')}|[0-9]+/[0-9]*"
    if start := re.match(spelt, text.lower()):
        raise RuleError(
            f"{text[start.end() :][:20]!r} has no meaning after {start[0][-20:].upper()}"
        )
    return None


def neighbourhood_in(text: str) -> tuple[Point, ...] | None:
    """The neighbours that a two-state spelling names, even if the rule ignores some; or None."""
    if parts := re.fullmatch(r"map([a-z0-9+/]+)(?:==)?", text, re.IGNORECASE):
        return _MAP_NEIGHBOURHOODS.get(len(parts[1]))
    found = parts_of(text, r"(?:[0-9][0-9aceijknqrtwyz-]*)?", "[hv]")
    return _SUFFIXES[found.suffix] if found else None


def as_map(rule: Uniform, neighbourhood: tuple[Point, ...]) -> str:
    """The MAP over these neighbours, in reading order, of what the rule does in states 0 and 1."""
    length = next(size for size, each in _MAP_NEIGHBOURHOODS.items() if each == neighbourhood)
    bits = [
        rule.next_state(block // CENTRE & 1, [block // bit_of(o) & 1 for o in rule.neighbourhood])
        == 1
        for block in _map_blocks(length)
    ]
    return "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")


def _from_parts(parts: Parts) -> Transition:
    birth, survival, states, suffix = parts
    if not suffix:
        surviving = {block | CENTRE for block in hensel.blocks_of(survival)}
        return from_blocks(hensel.blocks_of(birth) | surviving, states)
    if letter := re.search("[^0-9]", birth + survival):
        known = "with H the letters are o, m and p" if suffix == "h" else "V takes no letters"
        raise RuleError(f"{letter[0]!r}: {known}")
    neighbourhood = _SUFFIXES[suffix]
    counts = (counts_of(each, len(neighbourhood)) for each in (birth, survival))
    return from_blocks(counted_blocks(next(counts), next(counts), neighbourhood), states)


def _parse_map(text: str) -> Transition:
    # A '/' is a digit of base 64 too, so only the length tells where the states begin.
    for length in _MAP_NEIGHBOURHOODS:
        if parts := re.fullmatch(rf"([^=]{{{length}}})(?:==)?(?:/([0-9]{{1,9}}))?", text):
            bits = np.unpackbits(np.frombuffer(base64.b64decode(parts[1] + "=="), np.uint8))
            # Golly runs a rule with a number of states, even 2, in its Generations algorithm, which
            # orders six neighbours differently from QuickLife.
            cases = _map_blocks(length) if length != 22 or parts[2] else _quicklife_hexagon_blocks()
            chosen = {block for block, bit in zip(cases, bits, strict=True) if bit}
            living = {block for block in _BLOCKS if block & cases[-1] in chosen}
            return from_blocks(living, int(parts[2] or 2))
    raise RuleError(f"MAP takes 86, 22 or 6 characters of base 64, not {len(text.rstrip('='))}")


def _rings_with_centre(blocks: Set[int], centre: int) -> set[int]:
    """The rings of the blocks that have this centre."""
    return {block & ~CENTRE for block in blocks if block & CENTRE == centre}


def _map_blocks(length: int) -> list[int]:
    """The block that each bit stands for, in a MAP of `length` characters."""
    mask = CENTRE + sum(map(bit_of, _MAP_NEIGHBOURHOODS[length]))
    return [block for block in _BLOCKS if not block & ~mask]


def _quicklife_hexagon_blocks() -> list[int]:
    """The block that each bit of a hexagonal MAP stands for in QuickLife and LifeViewer.

    Both take the rows of the neighbourhood from the bottom up.
    """
    lowest_first = [(0, -1), (-1, -1), (1, 0), (0, 0), (-1, 0), (1, 1), (0, 1)]
    return [
        sum(bit_of(offset) for place, offset in enumerate(lowest_first) if index >> place & 1)
        for index in range(128)
    ]


def _wolfram_blocks(number: int) -> set[int]:
    """The blocks of a W rule: live cells persist, and births depend on the three cells above."""
    return {block for block in _BLOCKS if block & CENTRE or number >> (block >> 6) & 1}
