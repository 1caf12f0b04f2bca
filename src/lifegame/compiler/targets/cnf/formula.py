"""Formula: clauses, which are made many at a time, from arrays of literals.

A *literal* is a variable's number, or minus that for its negation. A *clause* holds if any of its
literals does. Variable 1 is always true, so that constants need no special case.
"""

from collections.abc import Callable
from math import prod

import numpy as np
from numpy.typing import ArrayLike, NDArray

TRUE, FALSE = 1, -1
Literals = NDArray[np.int32]
Model = NDArray[np.bool_]
"""The value of each variable in a solution, by its number."""


class Formula:
    """Variables, and clauses that must all hold. Both are only ever added.

    `check` is called often while clauses are added, and may raise to end the work.
    """

    def __init__(self, check: Callable[[], None] = lambda: None) -> None:
        self._check = check
        self.variable_count, self.clause_count = 1, 1
        self.blocks: list[Literals] = [np.array([[TRUE]], np.int32)]
        """Arrays with a clause in each row."""

    def new_variables(self, *shape: int) -> Literals:
        """An array of variables that no clause has used yet."""
        self._check()
        first = self.variable_count + 1
        self.variable_count += prod(shape)
        return np.arange(first, self.variable_count + 1, dtype=np.int32).reshape(shape)

    def add(self, *literals: ArrayLike) -> None:
        """Add a clause for each element of these arrays, which are broadcast together."""
        self.add_rows(np.stack(np.broadcast_arrays(*literals), axis=-1).reshape(-1, len(literals)))

    def add_rows(self, clauses: Literals) -> None:
        """Add a clause for each row."""
        self._check()
        clauses = clauses[(clauses != TRUE).all(axis=1)]
        if len(clauses):
            clauses = clauses[:, (clauses != FALSE).any(axis=0)]
            block = clauses if clauses.size else np.array([[FALSE]])
            self.blocks.append(np.ascontiguousarray(block, np.int32))
            self.clause_count += len(block)

    def require_any(self, literals: ArrayLike) -> None:
        """Add one clause of all these literals."""
        self.add_rows(np.asarray(literals, np.int32).reshape(1, -1))

    def require_equal(self, first: ArrayLike, second: ArrayLike) -> None:
        """Make each literal of one array equal to its counterpart in the other."""
        self.add(np.negative(first), second)
        self.add(first, np.negative(second))

    def any_of(self, literals: Literals) -> Literals:
        """Literals for whether any literal along the last axis is true."""
        if literals.shape[-1] == 1:
            return literals[..., 0]
        result = self.new_variables(*literals.shape[:-1])
        self.add(-literals, result[..., None])
        self.add(-result, *np.moveaxis(literals, -1, 0))
        return result

    def differs(self, first: Literals, second: Literals) -> Literals:
        """Literals for whether each of one array differs from its counterpart in the other."""
        result = self.new_variables(*first.shape)
        for sign in (1, -1):
            self.add(sign * first, sign * second, -result)
            self.add(sign * first, -sign * second, result)
        return result


def constants(truths: ArrayLike) -> Literals:
    """TRUE or FALSE for each element."""
    return np.where(truths, TRUE, FALSE).astype(np.int32)


def values_in(model: Model, literals: Literals) -> NDArray[np.bool_]:
    """Whether each literal is true in a solution."""
    values: NDArray[np.bool_] = model[np.abs(literals)] == (literals > 0)
    return values
