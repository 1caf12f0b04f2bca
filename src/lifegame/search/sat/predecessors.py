"""`predecessor`: a pattern that becomes exactly a given one."""

import math
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from lifegame.formats import dumps
from lifegame.patterns import Pattern
from lifegame.rules import RuleLike
from lifegame.search.sat.budget import Budget, Progress
from lifegame.search.sat.predecessor_search import PredecessorSearch
from lifegame.search.sat.solvers import Solvers
from lifegame.search.sat.widening import Kind
from lifegame.space.boards import Board
from lifegame.util.integers import counted
from lifegame.worlds.world import World, as_pattern

USUAL_SECONDS = 30


@dataclass(frozen=True, repr=False)
class Predecessor:
    """What `predecessor` returns. `str()` gives it in words, and it is true if one was found.

    Attributes:
        kind: "found"; "none", which is proved for any surroundings; or "undecided".
        pattern: The predecessor, in its place, or None. It has been run, to confirm it.
        generations: How far back it was looked for.
        margin: How far from the given cells the predecessor was allowed to lie. If there is none,
            the widest margin that was tried.
        seconds: The time that the search took.
        is_smallest: Whether it is proved that none within the margin has fewer cells.
        is_out_of_time: Whether it was the time limit that ended the search.

    >>> print(lg.predecessor(lg.pattern("block"), small=True))
    found 3 cells that become it in 1 generation, the fewest within a margin of 2
    """

    kind: Kind
    pattern: Pattern | None
    generations: int
    margin: int
    seconds: float
    is_smallest: bool = False
    is_out_of_time: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, as `lifegame predecessor --json` prints it."""
        found = self.pattern
        return {
            "kind": self.kind,
            "generations": self.generations,
            "margin": self.margin,
            "seconds": round(self.seconds, 3),
            "population": None if found is None else found.population,
            "is_smallest": self.is_smallest,
            "rle": None if found is None else dumps(found),
        }

    def __bool__(self) -> bool:
        return self.kind == "found"

    def __str__(self) -> str:
        when = f"in {counted(self.generations, 'generation')}"
        if self.pattern is not None:
            population = self.pattern.population
            cells = f"{counted(population, 'cell')} that become{'s' if population == 1 else ''}"
            fewest = f", the fewest within a margin of {self.margin}" if self.is_smallest else ""
            return f"found {cells} it {when}{fewest}"
        if self.kind == "none":
            return f"none: it is proved that nothing becomes it {when}"
        tried = f"within a margin of {self.margin:,}, in {self.seconds:.1f} s"
        cause = "; the time ran out" if self.is_out_of_time else ""
        return f"undecided: nothing was found that becomes it {when}, {tried}{cause}"

    def __repr__(self) -> str:
        return f"<{self}>"


def predecessor(
    pattern: Pattern | World | ArrayLike,
    generations: int = 1,
    *,
    rule: RuleLike | None = None,
    board: Board | str | None = None,
    small: bool = False,
    margin: int | None = None,
    seconds: float | None = USUAL_SECONDS,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Predecessor:
    """Find a pattern that becomes exactly this one, or prove that there is none.

    It needs the `sat` extra. Under History, Super and the coloured Lifes, only the live cells and
    any walls count.

    Args:
        pattern: A Pattern, a World or an array. Every cell that it lacks must end up dead.
        generations: How far back to go.
        rule: By default its own, or else B3/S23.
        board: By default its own, or else the plane.
        small: Whether to go on to look for predecessors with fewer cells, while that is easy.
        margin: How far from the pattern's cells to look at most. By default 12 more than
            `generations`, or all of a board of up to 128x128.
        seconds: The time limit, or None for no limit.
        workers: How many solvers may race; by default one for each core, up to 8. With 1, a
            search that ends within its time always gives the same answer.
        progress: Called often with the share of the time that is spent, from 0 to 1.

    Ctrl-C raises KeyboardInterrupt, with a note that holds any predecessor found by then.

    >>> answer = lg.predecessor(lg.pattern("glider"), generations=2)
    >>> answer.kind, answer.pattern.advance(2) == lg.pattern("glider")
    ('found', True)
    """
    given = pattern.snapshot() if isinstance(pattern, World) else as_pattern(pattern)
    target = given.replace(rule=rule, board=board)
    solvers = Solvers(Budget(seconds, progress), workers)
    search = PredecessorSearch(target, generations, margin, solvers)
    try:
        search.run(shrinking_seconds=math.inf if small else 0)
    except KeyboardInterrupt as interrupt:
        best = "" if search.predecessor is None else f"\n{dumps(search.predecessor)}"
        interrupt.add_note(f"{answer_of(search)}{best}")
        raise
    return answer_of(search)


def answer_of(search: PredecessorSearch) -> Predecessor:
    """What a search knows so far."""
    facts = search.generations, search.margin, search.seconds, search.is_smallest
    return Predecessor(search.kind, search.predecessor, *facts, search.is_out_of_time)
