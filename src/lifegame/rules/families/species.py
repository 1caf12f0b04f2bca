"""Species rules: the next state depends on the cell's state and the sum of its neighbours' states.

    Species/0to1=2,3/1to1=4,5,7,9/1to2=6,8,10/2to2=7..11

Each clause gives the sums at which one state turns into another. In every other case the cell
becomes dead. `/N=` gives another neighbourhood, as H, V or rows of weights, and `/C=` declares more
states than the clauses mention. Where the clauses would be too long, `/T=` holds the whole table,
compressed.

    Species/C=2/P=0.75,0.25/0to2=1..8/1to1=0..8

`/P=` makes a rule random. It lists distributions, each with a probability for every state. In the
clauses they are numbered after the states, so here 2 means alive with a chance of a quarter.
"""

import base64
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import RuleError, quoted
from lifegame.rules.counting import Counting
from lifegame.rules.families.distributions import in_standard_order, parse_distributions
from lifegame.rules.families.elementary import Elementary
from lifegame.rules.families.hensel import CENTRE, bit_of
from lifegame.rules.families.larger import MAX_RANGE, counts_in, totalistic
from lifegame.rules.families.moore_table import from_blocks
from lifegame.rules.families.totalistic import SHAPES, list_of, shape_weights
from lifegame.rules.forms import Sums, Weights, check_table_size, offsets_of, sum_range
from lifegame.rules.transition import Distribution, Transition, check_states
from lifegame.space import lattices
from lifegame.space.lattices import Lattice

_SHAPE_OF_NAME = {"": "M", "H": "H", "V": "N"}
_MAX_CLAUSE_TEXT = 300


@dataclass(frozen=True)
class Species(Counting):
    """A rule given by a table of next states, for each state and weighted sum of neighbours."""

    states: int
    weight_rows: tuple[tuple[int, ...], ...]
    entries: bytes
    """The table of next states, indexed [state, sum - lowest sum] and flattened."""
    chances: tuple[Distribution, ...] = ()

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return self.chances

    @cached_property
    def weights(self) -> Weights:
        return np.array(self.weight_rows, np.int64)

    @cached_property
    def lattice(self) -> Lattice:
        is_line = all(dy == 0 for _, dy in self.neighbourhood)
        return lattices.LINE if is_line else super().lattice

    def value(self, state: int) -> int:
        return state

    def by_count(self, state: int, count: int) -> int:
        sums = self._sums
        return self.entries[state * len(sums) + count - sums.start] if count in sums else 0

    def form_on_graph(self, degree: int) -> Sums | None:
        """A graph cannot tell neighbours apart, so their weights must all be equal."""
        is_even = len(set(self.weights.ravel().tolist()) - {0}) <= 1
        return super().form_on_graph(degree) if is_even else None

    def table(self, counts: range) -> np.ndarray:
        if counts != self._sums:
            return super().table(counts)
        return np.frombuffer(self.entries, np.uint8).reshape(self.states, -1)

    @cached_property
    def spelling(self) -> str:
        table, clauses = self.table(self._sums), []
        if np.count_nonzero(table[:, 1:] != table[:, :-1]) < _MAX_CLAUSE_TEXT:
            for state, row in enumerate(table):
                for new in sorted(set(row.tolist()) - {0}):
                    sums = frozenset((np.flatnonzero(row == new) + self._sums.start).tolist())
                    clauses.append(f"{state}to{new}={list_of(sums, '..')}")
        top = max(int(table.max()), *np.flatnonzero(table.any(axis=1)).tolist(), 1)
        if table.any() and not 0 < len("/".join(clauses)) <= _MAX_CLAUSE_TEXT:
            code = base64.urlsafe_b64encode(zlib.compress(self.entries, 9)).decode().rstrip("=")
            clauses, top = [f"T={code}"], 0
        extras = []
        if top + 1 != self.states or self.chances:
            extras.append(f"C={self.states}")
        if self.chances:
            rows = (",".join(repr(each).removesuffix(".0") for each in row) for row in self.chances)
            extras.append(f"P={'_'.join(rows)}")
        if name := self._neighbourhood_name():
            extras.append(f"N={name}")
        return "/".join(["Species", *extras, *clauses])

    @cached_property
    def _sums(self) -> range:
        return sum_range(self.weights, self.values)

    def _neighbourhood_name(self) -> str:
        for name, shape in _SHAPE_OF_NAME.items():
            if np.array_equal(self.weights, shape_weights(shape, 1)):
                return name
        rows = self.weight_rows[self.reach :][:1] if self.lattice.is_line else self.weight_rows
        return "_".join(",".join(map(str, row)) for row in rows)


def from_table(
    weights: Weights, table: NDArray[Any], distributions: Sequence[Distribution] = ()
) -> Transition:
    """The simplest rule with this table of outcomes, indexed [state, sum - lowest sum].

    The middle of `weights` may be non-zero, in which case the sum includes the cell itself.
    """
    states, reach = len(table), len(weights) // 2
    with_own = sum_range(weights, range(states))
    weights, own = weights.copy(), int(weights[reach, reach])
    weights[reach, reach] = 0
    while len(weights) > 3 and not (weights[[0, -1]].any() or weights[:, [0, -1]].any()):
        weights = weights[1:-1, 1:-1]
    sums = sum_range(weights, range(states))
    rows = [
        table[state, sums.start + own * state - with_own.start :][: len(sums)]
        for state in range(states)
    ]
    entries, chances = in_standard_order(np.array(rows, np.uint8), distributions)
    rule = Species(states, tuple(map(tuple, weights.tolist())), entries.tobytes(), chances)
    return _simplest(rule) if states == 2 and not chances else rule


def parse(text: str) -> Transition | None:
    """The rule for a spelling that starts with `Species/`, or None for other text."""
    word, *parts = "".join(text.split()).split("/")
    if word.lower() != "species" or not parts:
        return None
    settings: dict[str, str] = {}
    for part in parts:
        key, equals, value = part.partition("=")
        key = key.lower()
        if not (equals and re.fullmatch(r"[cnpt]|[0-9]{1,3}to[0-9]{1,3}", key)):
            raise RuleError(
                f"{quoted(part)} is not like 0to1=2,3, which has a state 0 become 1 at sums 2 and 3"
            )
        if key in settings:
            raise RuleError(f"it gives {key} twice")
        settings[key] = value
    weights = _parse_weights(settings.pop("n", ""))
    packed, declared = settings.pop("t", None), settings.pop("c", None)
    listed = settings.pop("p", None)
    clauses: list[Any] = [(*map(int, key.split("to")), sums) for key, sums in settings.items()]
    if declared is not None and not re.fullmatch(r"[0-9]{1,9}", declared):
        raise RuleError(f"{quoted('C=' + declared)}: C is the number of states")
    if listed is not None and declared is None:
        raise RuleError("P= needs C=, the number of states")
    states = int(declared or 1 + max([1, *(max(old, new) for old, new, _ in clauses)]))
    check_states(states)
    sums = sum_range(weights, range(states))
    check_table_size(states * len(sums))
    if packed is not None and clauses:
        raise RuleError("it has both T= and clauses")
    distributions = [] if listed is None else parse_distributions(listed, states)
    outcomes = states + len(distributions)
    table = (
        _from_clauses(clauses, states, outcomes, sums)
        if packed is None
        else _decompressed_table(packed, states, outcomes, sums)
    )
    return from_table(weights, table, distributions)


def as_weights(rows: Any) -> Weights:
    """A user's rows of weights, checked and padded to a square with the cell in the middle."""
    try:
        weights = np.atleast_2d(np.array(rows))
    except ValueError:
        raise RuleError("the rows of weights must all be of one length") from None
    is_whole = weights.dtype.kind in "biuf" and (
        weights == weights.round() if weights.dtype.kind == "f" else True
    )
    if (
        weights.ndim != 2
        or not np.all(is_whole)
        or not (weights.shape[0] % 2 and weights.shape[1] % 2)
    ):
        raise RuleError(
            "weights are whole numbers in an odd number of rows and "
            "columns, with the cell in the middle"
        )
    side = max(3, *weights.shape)
    if side > 2 * MAX_RANGE + 1 or np.abs(weights.astype(float)).max() > 10**9:
        raise RuleError(f"weights reach at most {MAX_RANGE} cells, and are at most 10^9")
    return np.pad(weights.astype(np.int64), [((side - size) // 2,) * 2 for size in weights.shape])


def _parse_weights(text: str) -> Weights:
    if text.upper() in _SHAPE_OF_NAME:
        return shape_weights(_SHAPE_OF_NAME[text.upper()], 1)
    if not re.fullmatch(r"-?[0-9]{1,10}(?:[,_]-?[0-9]{1,10})*", text):
        raise RuleError(
            f"{quoted('N=' + text)}: N is H, V or rows of weights, such as 1,1,1_1,0,1_1,1,1"
        )
    return as_weights([list(map(int, row.split(","))) for row in text.split("_")])


def _from_clauses(clauses: list[Any], states: int, outcomes: int, sums: range) -> NDArray[Any]:
    table = np.full((states, len(sums)), -1, np.int16)
    for old, new, text in clauses:
        if old >= states or new >= outcomes:
            raise RuleError(f"{old}to{new} names a state that C={states} lacks")
        chosen = np.array(sorted(counts_in(text, sums)), np.int64) - sums.start
        if (taken := table[old, chosen] >= 0).any():
            raise RuleError(
                f"two clauses say what state {old} does at the sum {chosen[taken][0] + sums.start}"
            )
        table[old, chosen] = new
    return table.clip(min=0)


def _decompressed_table(code: str, states: int, outcomes: int, sums: range) -> NDArray[Any]:
    size, unzip = states * len(sums), zlib.decompressobj()
    try:
        entries = unzip.decompress(base64.urlsafe_b64decode(code + "=="), size + 1)
    except (ValueError, zlib.error):
        entries = b""
    if len(entries) != size or not unzip.eof or unzip.unused_data or max(entries) >= outcomes:
        raise RuleError("the table after T= is damaged or cut short")
    return np.frombuffer(entries, np.uint8).reshape(states, -1)


def _simplest(rule: Species) -> Transition:
    """The two-state rule as a member of a simpler family if one can hold it, or else unchanged."""
    offsets = offsets_of(rule.weights)
    if rule.reach == 1 and rule.lattice.is_line:
        cases = [(three >> 1 & 1, [three >> 1 - dx & 1 for dx, _ in offsets]) for three in range(8)]
        return Elementary(sum(rule.next_state(*case) << bit for bit, case in enumerate(cases)))
    for shape in SHAPES:
        if np.array_equal(rule.weights, shape_weights(shape, rule.reach)):
            birth, survival = (set(np.flatnonzero(row).tolist()) for row in rule.form().table)
            return totalistic(birth, survival, 2, shape, rule.reach)
    if rule.reach > 1:
        return rule

    def lives(block: int) -> int:
        return rule.next_state(
            block // CENTRE & 1, [block // bit_of(offset) & 1 for offset in offsets]
        )

    return from_blocks(set(filter(lives, range(512))))
