"""Rules that look at the 3x3 block of live cells: B/S with or without letters, MAP and Wolfram's W.

Any of them can have the dying states of Generations. All spellings go through one table of 512
blocks, so two that behave alike come out as the same rule.
"""

import base64
import re
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.families import hensel
from lifegame.rules.families.hensel import CENTRE, bit_of
from lifegame.rules.families.totalistic import Totalistic, aged, birth_survival
from lifegame.rules.forms import Sums, weights_of
from lifegame.rules.transition import HEXAGONAL, MAX_STATES, MOORE, VON_NEUMANN, Transition
from lifegame.space.geometry import Point

_BLOCKS = range(512)
_NEIGHBOURHOODS = {"M": MOORE, "H": HEXAGONAL, "N": VON_NEUMANN}
_MAP_NEIGHBOURHOODS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
_CONDITIONS = r"(?:[0-9][0-9ac-gi-rtuw-z-]*)?"
_BIRTH, _SURVIVAL = f"(?P<birth>{_CONDITIONS})", f"(?P<survival>{_CONDITIONS})"
_ENDING = r"(?P<shape>[hv]?)(?:[/_][cg]?(?P<states>[0-9]{1,9}))?(?P<last_shape>[hv]?)"
_SPELLINGS = (
    rf"(?:g(?P<first_states>[0-9]{{1,9}})/?)?b{_BIRTH}[/_,]?s{_SURVIVAL}{_ENDING}",
    rf"s{_SURVIVAL}[/_,]?b{_BIRTH}{_ENDING}",
    rf"b{_BIRTH}(?:[/_]{_SURVIVAL})?{_ENDING}",
    rf"s?{_SURVIVAL}[/_]b?{_BIRTH}{_ENDING}",
    rf"s{_SURVIVAL}(?P<shape>[hv]?)",
)


@dataclass(frozen=True)
class MooreTable(Transition):
    """A rule that no count describes. `living` holds the blocks whose centre is alive next."""

    living: frozenset[int]
    states: int = 2

    @cached_property
    def neighbourhood(self) -> tuple[Point, ...]:
        """The smallest of the three that holds every cell that matters."""
        matter = {o for o in MOORE if {block ^ bit_of(o) for block in self.living} != self.living}
        return next(each for each in (VON_NEUMANN, HEXAGONAL, MOORE) if matter <= set(each))

    @cached_property
    def spelling(self) -> str:
        birth, survival = (hensel.conditions_of(_with_centre(self.living, c)) for c in (0, CENTRE))
        if birth is not None and survival is not None:
            return birth_survival(birth, survival, self.states)
        for number in range(0, 256, 2) if self.states == 2 else ():
            if _wolfram_blocks(number) == self.living:
                return f"W{number}"
        # Golly's algorithms disagree on the order of six neighbours, so we write all eight.
        bits = [
            block in self.living
            for block in _map_blocks(6 if self.neighbourhood == VON_NEUMANN else 86)
        ]
        code = base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")
        return f"MAP{code}" + (f"/{self.states}" if self.states > 2 else "")

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self._by_block(state, self._ring_of(neighbours))

    def form(self) -> Sums:
        weights = weights_of(self.neighbourhood, [bit_of(offset) for offset in self.neighbourhood])
        blocks, states = range(int(weights.sum()) + 1), range(self.states)
        table = np.array(
            [[self._by_block(state, block) for block in blocks] for state in states], np.uint8
        )
        return Sums(weights, tuple(int(state == 1) for state in states), table)

    @property
    def has_dying_states(self) -> bool:
        return self.states > 2

    def is_alive(self, state: int) -> bool:
        return state == 1

    def survival_counts(self, state: int) -> Collection[int]:
        mask = sum(map(bit_of, self.neighbourhood))
        return {(block & mask).bit_count() for block in self.living if block & CENTRE}

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        """In Hensel's letters, where the rule can be spelt in them."""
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

    def _by_block(self, state: int, ring: int) -> int:
        lives = state < 2 and ring | CENTRE * state in self.living
        return 1 if lives else aged(state, self.states)


def from_blocks(living: Set[int], states: int = 2) -> Transition:
    """The simplest rule in which these blocks have a live centre next."""
    check_states(states)
    for shape, neighbourhood in _NEIGHBOURHOODS.items():
        mask = sum(map(bit_of, neighbourhood))
        birth, survival = (
            frozenset((block & mask).bit_count() for block in _with_centre(living, centre))
            for centre in (0, CENTRE)
        )
        if counted_blocks(birth, survival, neighbourhood) == living:
            return Totalistic(birth, survival, states, shape)
    return MooreTable(frozenset(living), states)


def counted_blocks(birth: Set[int], survival: Set[int], neighbourhood: Sequence[Point]) -> set[int]:
    mask = sum(map(bit_of, neighbourhood))
    return {b for b in _BLOCKS if (b & mask).bit_count() in (survival if b & CENTRE else birth)}


def check_states(states: int) -> None:
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"the number of states must be from 2 to {MAX_STATES}, not {states}")


def parse(text: str) -> Transition | None:
    """B3/S23, 23/3, B2/S34H, B2-a/S12, 345/2/4, B2/S/C3, MAP... or W30; None for other text."""
    text = "".join(text.split())
    if re.fullmatch(r"map[a-z0-9+/=]{4,}", text, re.IGNORECASE):
        return _parse_map(text[3:])
    if wolfram := re.fullmatch(r"w([0-9]{1,9})", text, re.IGNORECASE):
        if (number := int(wolfram[1])) % 2 or number > 254:
            raise RuleError(
                "W takes an even number up to 254; 'rule "
                f"{number % 256}' is the automaton on a line"
            )
        return from_blocks(_wolfram_blocks(number))
    for spelling in _SPELLINGS:
        if parts := re.fullmatch(spelling, text.lower()):
            return _from_parts({name: part for name, part in parts.groupdict().items() if part})
    if start := re.match(
        rf"[bs]{_CONDITIONS}[/_][bs]?{_CONDITIONS}{_ENDING}|[0-9]+/[0-9]*", text.lower()
    ):
        raise RuleError(
            f"{text[start.end() :][:20]!r} has no meaning after {start[0][-20:].upper()}"
        )
    return None


def _from_parts(parts: dict[str, str]) -> Transition:
    if {"shape", "last_shape"} <= parts.keys() or {"states", "first_states"} <= parts.keys():
        raise RuleError("it gives the neighbourhood or the number of states twice")
    states = int(parts.get("states") or parts.get("first_states") or 2)
    birth, survival = parts.get("birth", ""), parts.get("survival", "")
    if not (shape := parts.get("shape") or parts.get("last_shape")):
        surviving = {block | CENTRE for block in hensel.blocks_of(survival)}
        return from_blocks(hensel.blocks_of(birth) | surviving, states)
    neighbourhood = HEXAGONAL if shape == "h" else VON_NEUMANN
    for symbol in birth + survival:
        if not symbol.isdigit():
            raise RuleError(f"{symbol!r}: letters are for rules without {shape.upper()}")
        if int(symbol) > len(neighbourhood):
            raise RuleError(f"{symbol} is more than a cell's {len(neighbourhood)} neighbours")
    counts = set(map(int, birth)), set(map(int, survival))
    return from_blocks(counted_blocks(*counts, neighbourhood), states)


def _parse_map(text: str) -> Transition:
    # A '/' is a digit of base 64 too, so only the length tells where the states begin.
    for length in _MAP_NEIGHBOURHOODS:
        if parts := re.fullmatch(rf"([^=]{{{length}}})(?:==)?(?:/([0-9]{{1,9}}))?", text):
            bits = np.unpackbits(np.frombuffer(base64.b64decode(parts[1] + "=="), np.uint8))
            # A number of states, even 2, sends a rule to Golly's algorithm for Generations.
            cases = _map_blocks(length) if length != 22 or parts[2] else _quicklife_hexagon_blocks()
            chosen = {block for block, bit in zip(cases, bits, strict=True) if bit}
            living = {block for block in _BLOCKS if block & cases[-1] in chosen}
            return from_blocks(living, int(parts[2] or 2))
    raise RuleError(f"MAP takes 86, 22 or 6 characters of base 64, not {len(text.rstrip('='))}")


def _with_centre(blocks: Set[int], centre: int) -> set[int]:
    """The rings of the blocks that have this centre."""
    return {block & ~CENTRE for block in blocks if block & CENTRE == centre}


def _map_blocks(length: int) -> list[int]:
    """The block of each bit of a MAP with so many characters."""
    mask = CENTRE + sum(map(bit_of, _MAP_NEIGHBOURHOODS[length]))
    return [block for block in _BLOCKS if not block & ~mask]


def _quicklife_hexagon_blocks() -> list[int]:
    """The same for six neighbours, which Golly's QuickLife and LifeViewer take from the bottom."""
    lowest_first = [(0, -1), (-1, -1), (1, 0), (0, 0), (-1, 0), (1, 1), (0, 1)]
    return [
        sum(bit_of(offset) for place, offset in enumerate(lowest_first) if index >> place & 1)
        for index in range(128)
    ]


def _wolfram_blocks(number: int) -> set[int]:
    """Live cells persist, and each row grows from the one above."""
    return {block for block in _BLOCKS if block & CENTRE or number >> (block >> 6) & 1}
