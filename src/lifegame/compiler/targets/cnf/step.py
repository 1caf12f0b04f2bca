"""The clauses which say that one generation follows from another.

A rule with a table (`tables.py`) gets its minimised clauses. Any other gets a variable for each
gate of its circuit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from lifegame.compiler.circuit import Circuit
from lifegame.compiler.lowering import circuit_for
from lifegame.compiler.targets.cnf.counting import counts_of_few, with_limits
from lifegame.compiler.targets.cnf.formula import Formula, Literals, constants
from lifegame.compiler.targets.cnf.regions import Grid, Region
from lifegame.compiler.targets.cnf.tables import Table, table_for
from lifegame.rules import Transition
from lifegame.space.boards import Board, Plane
from lifegame.space.geometry import Rect, lies_in

Reader = Callable[[int], Literals]
"""Gives the literals [position, plane] of the cells dx to the right of some positions."""


def has_clauses(phase: Transition) -> bool:
    """Whether `add_step` can take this phase of a rule."""
    return bool(_tables_of(phase) or circuit_for(phase))


def add_step(
    formula: Formula, phase: Transition, board: Board, before: Grid, after: Grid, cells: Region
) -> None:
    """Require that these cells of `after` are what one phase of a rule makes of `before`."""
    if board.interior:
        can_change = lies_in(board.interior, cells.xs, cells.ys)
        rim, cells = cells.where(~can_change), cells.where(can_change)
        formula.require_equal(before.at(rim.xs, rim.ys), after.at(rim.xs, rim.ys))
    # A row past an edge keeps its own position, and each cell of it is folded as it is read.
    rows = cells.grown(0, int(not phase.lattice.is_line), Plane())

    @cache
    def read(dx: int) -> Literals:
        return before.at(*board.fold(rows.xs + dx, rows.ys))

    if tables := _tables_of(phase):
        _add_tables(formula, tables, rows, read, after, cells)
    else:
        circuit = circuit_for(phase)
        assert circuit
        _add_gates(formula, circuit, rows, read, after, cells)


@lru_cache(maxsize=64)
def clauses_per_cell(phase: Transition) -> int:
    """About how many clauses `add_step` makes for each cell."""
    formula, cells = Formula(), Region.of_area(Rect(0, 0, 2, 16))
    before = Grid.unknown(formula, cells.grown(2, 1, Plane()), phase.states)
    add_step(formula, phase, Plane(), before, Grid.unknown(formula, cells, phase.states), cells)
    return formula.clause_count // len(cells) + 1


def _tables_of(phase: Transition) -> list[Table]:
    """One for each of its variants, or else none."""
    tables = [table for variant in phase.variants if (table := table_for(variant))]
    return tables if len(tables) == len(phase.variants) else []


def _add_tables(
    formula: Formula, tables: list[Table], rows: Region, read: Reader, after: Grid, cells: Region
) -> None:
    @cache
    def count(dxs: tuple[int, ...]) -> Literals:
        return counts_of_few(formula, np.concatenate(list(map(read, dxs)), axis=1))

    variants = (cells.xs % 2 + cells.ys % 2 * 2) % len(tables)
    for variant, table in enumerate(tables):
        xs, ys = cells.xs[variants == variant], cells.ys[variants == variant]
        inputs = [with_limits(count(dxs)[rows.index_of(xs, ys + dy)]) for dxs, dy in table.inputs]
        lives = after.at(xs, ys)[:, 0]
        for lowest, highest, is_alive in zip(*table[1:], strict=True):
            too_few = [-each[:, n] for each, n in zip(inputs, lowest, strict=True)]
            too_many = [each[:, n + 1] for each, n in zip(inputs, highest, strict=True)]
            formula.add_rows(np.array([*too_few, *too_many, lives if is_alive else -lives]).T)


@dataclass(frozen=True)
class _Signal:
    """A signal of a circuit, as a literal for each cell. Each gate adds its clauses."""

    formula: Formula
    literals: Literals

    def __invert__(self) -> "_Signal":
        return _Signal(self.formula, -self.literals)

    def __or__(self, other: "_Signal") -> "_Signal":
        both = np.stack([self.literals, other.literals], axis=1)
        return _Signal(self.formula, self.formula.any_of(both))

    def __and__(self, other: "_Signal") -> "_Signal":
        return ~(~self | ~other)

    def __xor__(self, other: "_Signal") -> "_Signal":
        return _Signal(self.formula, self.formula.differs(self.literals, other.literals))


def _add_gates(
    formula: Formula, circuit: Circuit, rows: Region, read: Reader, after: Grid, cells: Region
) -> None:
    def parity(region: Region) -> list[_Signal]:
        return [_Signal(formula, constants(each % 2)) for each in (region.xs, region.ys)]

    def in_row(feature: int, dy: int) -> _Signal:
        return _Signal(formula, features[feature].literals[rows.index_of(cells.xs, cells.ys + dy)])

    features = circuit.row(lambda plane, dx: _Signal(formula, read(dx)[:, plane]), parity(rows))
    planes = [each.literals for each in circuit.combine(in_row, parity(cells))]
    formula.require_equal(np.stack(planes, axis=1), after.at(cells.xs, cells.ys))
