"""Both ways of making a table's diagram agree with a plain search for the first match."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifegame.rules.families import table_trees
from lifegame.rules.families.table_trees import TableEntry
from lifegame.rules.forms import Tree

STATES, NEIGHBOURS = 3, 4
CASES = list(product(range(STATES), repeat=NEIGHBOURS + 1))

states = st.integers(0, STATES - 1)
choices = st.sets(states).map(lambda some: tuple(sorted(some))) | st.just(tuple(range(STATES)))
variants = st.frozensets(st.tuples(*[choices] * NEIGHBOURS), min_size=1, max_size=3)


def tables(in_any_order):
    return st.lists(st.builds(TableEntry, choices, variants, in_any_order, states), max_size=12)


def first_match(entries, centre, *ring):
    for entry in entries:
        rings = permutations(ring) if entry.in_any_order else [ring]
        if centre in entry.centres and any(
            all(map(tuple.__contains__, variant, each))
            for each, variant in product(rings, entry.variants)
        ):
            return entry.result
    return centre


def answers(levels):
    return Tree.reduced([(0, 0)] * len(levels), levels).next_state(np.array(CASES).T).tolist()


@pytest.mark.parametrize("way", [table_trees.by_matching, table_trees.by_overriding])
@settings(max_examples=25)
@given(tables(st.just(False)))
def test_the_first_match_applies(way, entries):
    expected = [first_match(entries, *case) for case in CASES]
    assert answers(way(entries, STATES, NEIGHBOURS)) == expected


@settings(max_examples=25)
@given(tables(st.booleans()))
def test_neighbours_in_any_order(entries):
    expected = [first_match(entries, *case) for case in CASES]
    assert answers(table_trees.levels_of(entries, STATES, NEIGHBOURS)) == expected


def test_a_table_with_too_many_sets_of_matches_is_still_read():
    # A cell becomes 1 if its last neighbour equals another. The sets tell which others do.
    anything, entries = tuple(range(8)), []
    for state, place in product(anything, range(7)):
        ring = [(state,) if each in (place, 7) else anything for each in range(8)]
        entries.append(TableEntry((0,), frozenset([tuple(ring)]), False, 1))
    assert table_trees.by_matching(entries, 8, 8) is None
    tree = Tree.reduced([(0, 0)] * 9, table_trees.levels_of(entries, 8, 8))
    rings = np.random.default_rng(1).integers(0, 8, (8, 200))
    assert np.array_equal(tree.next_state([0, *rings]), (rings[:7] == rings[7]).any(axis=0))
