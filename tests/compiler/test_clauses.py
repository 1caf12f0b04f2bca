"""Rules as clauses, checked with a solver against the reference engine."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pysat.solvers import Cadical195
from support import FAMILIES, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.compiler.targets.cnf.counting import count_of
from lifegame.compiler.targets.cnf.formula import Formula, values_in
from lifegame.compiler.targets.cnf.regions import Grid, Region
from lifegame.compiler.targets.cnf.step import add_step, has_clauses
from lifegame.compiler.targets.cnf.tables import table_for

BOARDS = ["torus:6x4", "box:4x6", "fixed:6x6", "torus:6+2x4", "klein:5x4", "cross:5x4", "sphere:5"]


def solutions(formula, literals):
    """Each distinct value that the literals have in a solution."""
    with Cadical195(
        bootstrap_with=[row for each in formula.blocks for row in each.tolist()]
    ) as sat:
        while sat.solve():
            model = np.zeros(formula.variable_count + 1, bool)
            model[[each for each in sat.get_model() if each > 0]] = True
            yield (values := values_in(model, literals))
            sat.add_clause(np.where(values, -literals, literals).ravel().tolist())


@given(st.sampled_from(FAMILIES), seeds, st.sampled_from(BOARDS), st.integers(0, 1))
def test_the_only_solution_is_the_next_generation(family, seed, board, generation):
    rule, board = lg.Rule(random_rule(family, seed)), lg.Pattern().replace(board=board).board
    phase = rule.transition.phases[generation % len(rule.transition.phases)]
    assume(has_clauses(phase) and (board.has_straight_edges or not phase.has_parity))
    states = soup_for(rule, board.width, board.height, seed)
    start = lg.Pattern.from_numpy(states).replace(rule=rule, board=board, generation=generation)
    formula, cells = Formula(), Region.of_area(board.area)
    before, after = (Grid.unknown(formula, cells, rule.states) for _ in range(2))
    planes = before.literals.shape[1]
    before.require_cells(formula, Grid.known(cells, states.ravel().astype(int), planes))
    add_step(formula, phase, board, before, after, cells)
    (bits,) = solutions(formula, after.literals)
    assert (bits @ (1 << np.arange(planes))).tolist() == reference(
        start, 1
    ).to_numpy().ravel().tolist()


@pytest.mark.parametrize("states", [2, 3, 5, 6, 7, 8, 11, 26])
def test_an_unknown_cell_has_just_the_rules_states(states):
    formula = Formula()
    grid = Grid.unknown(formula, Region([0], [0]), states)
    found = [bits[0] @ (1 << np.arange(bits.size)) for bits in solutions(formula, grid.literals)]
    assert sorted(found) == list(range(states))


@pytest.mark.parametrize(("size", "digits"), list(product([1, 2, 5, 7], [1, 3, 9])))
def test_a_count_is_the_number_of_true_literals(size, digits):
    formula = Formula()
    literals = formula.new_variables(size)
    found = list(solutions(formula, np.append(literals, count_of(formula, literals, digits))))
    assert len(found) == 2**size
    for values in found:
        assert values[size:].tolist() == [values[:size].sum() > n for n in range(digits)]


def test_life_is_a_table_of_three_counts_and_the_cell():
    table = table_for(lg.Rule("Life").transition.at(0, 0))
    assert [len(each.dxs) for each in table.inputs] == [1, 3, 2, 3]
    assert len(table.is_alive) == 45
