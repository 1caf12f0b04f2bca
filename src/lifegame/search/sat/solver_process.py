"""The program that holds SAT solvers in a process of its own. `solvers.py` runs it.

It reads a request from standard input, writes the reply, and ends when either pipe closes. It
imports neither NumPy nor the rest of lifegame, so that it starts at once.
"""

import os
import pickle
import sys
from array import array
from contextlib import suppress
from typing import Any

from pysat.solvers import Cadical195

solvers: dict[int, Any] = {}


def solve(
    number: int,
    numbers_in_use: set[int],
    settings: dict[str, int],
    blocks: list[tuple[tuple[int, int], bytes]],
    assumptions: list[int],
    conflicts: int,
) -> bytes | bool | None:
    """Add clauses to the solver with this number, and search for so many conflicts.

    Returns a solution's literals, False if there is no solution, or None if it is undecided.
    """
    for unused in solvers.keys() - numbers_in_use:
        solvers.pop(unused).delete()
    if number not in solvers:
        solvers[number] = Cadical195()
        solvers[number].configure(settings)
    solver = solvers[number]
    for shape, literals in blocks:
        solver.append_formula(memoryview(literals).cast("i", shape).tolist())
    solver.conf_budget(conflicts)
    outcome: bool | None = solver.solve_limited(assumptions)
    return array("i", solver.get_model()).tobytes() if outcome else outcome


if __name__ == "__main__":
    # CaDiCaL may print to standard output, so the replies use a copy of it.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            pickle.dump(solve(**pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
    os._exit(0)
