"""Counts of true literals, in unary: digit n says that the count is more than n.

A solver deduces far more from unary digits than from binary ones, since each is a bound by itself.
"""

from itertools import combinations

import numpy as np

from lifegame.compiler.targets.cnf.formula import FALSE, TRUE, Formula, Literals


def counts_of_few(formula: Formula, literals: Literals) -> Literals:
    """The count of each row of a few literals, straight from every subset of them."""
    size = literals.shape[1]
    if size == 1:
        return literals
    counts = formula.new_variables(*literals.shape)
    for length in range(1, size + 1):
        for subset in combinations(literals.T, length):
            formula.add(*np.negative(subset), counts[:, length - 1])
            formula.add(*subset, -counts[:, size - length])
    formula.add(
        counts[:, :-1], -counts[:, 1:]
    )  # These follow from the rest, but speed a solver up.
    return counts


def _added(formula: Formula, first: Literals, second: Literals, digits: int) -> Literals:
    """The sums of two arrays of counts, indexed [count, digit], with at most so many digits."""
    lengths = first.shape[1], second.shape[1]
    total = formula.new_variables(len(first), min(sum(lengths), digits))
    first, second = with_limits(first), with_limits(second)
    i, j = np.indices((lengths[0] + 1, lengths[1] + 1)).reshape(2, -1)
    is_kept = i + j <= total.shape[1]
    i, j, at_least = i[is_kept], j[is_kept], with_limits(total)
    formula.add(-first[:, i], -second[:, j], at_least[:, i + j])
    is_kept = i + j < total.shape[1]
    i, j = i[is_kept], j[is_kept]
    formula.add(first[:, i + 1], second[:, j + 1], -at_least[:, i + j + 1])
    return total


def count_of(formula: Formula, literals: Literals, digits: int) -> Literals:
    """The first digits of the number of these literals that are true."""
    counts = literals.reshape(-1, 1)
    while len(counts) > 1:
        if len(counts) % 2:
            counts = np.concatenate([counts, np.full_like(counts[:1], FALSE)])
        counts = _added(formula, counts[::2], counts[1::2], digits)
    padded: Literals = np.append(counts, np.full(digits, FALSE, np.int32))
    return padded[:digits]


def clauses_to_count(literals: int, digits: int) -> int:
    """About how many clauses `count_of` makes."""
    return 4 * literals * min(literals, digits)


def with_limits(counts: Literals) -> Literals:
    """The counts with a digit more at each end, so that column n says "at least n"."""
    column = np.ones((len(counts), 1), np.int32)
    return np.concatenate([column * TRUE, counts, column * FALSE], axis=1)
