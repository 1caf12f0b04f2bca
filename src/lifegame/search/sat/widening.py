"""Searching round a pattern in ever wider margins, for a solution or a proof that there is none.

An *attempt* keeps all live cells within a margin of the pattern. Its solution is a true one, but
its failure says nothing of wider margins. A *relaxation* asks only that the cells within a margin
come out right, and leaves all the others free. Its solution means nothing, but its failure is a
proof for any surroundings. A relaxation is no easier to refute than an attempt, so it waits until
an attempt has been refuted.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Literal, NamedTuple

from lifegame.compiler.targets.cnf.formula import Formula, Model
from lifegame.compiler.targets.cnf.regions import Grid
from lifegame.errors import TooLargeError
from lifegame.patterns import Pattern
from lifegame.search.sat.budget import OutOfTime
from lifegame.search.sat.shrinking import Shrinker
from lifegame.search.sat.solvers import Solvers

Kind = Literal["found", "none", "undecided"]
_FIRST_CONFLICTS = 20_000


class Attempt(NamedTuple):
    margin: int
    formula: Formula
    unknown: Grid
    """The cells that are wanted."""
    is_complete: bool
    """Whether no wider margin would add a cell, as on a finite board that it fills."""


class WideningSearch(ABC):
    """One search. Its attributes hold what it knows so far, also after an interruption."""

    def __init__(self, solvers: Solvers) -> None:
        self._solvers = solvers
        self._solution: tuple[Attempt, Model] | None = None
        self.kind: Kind = "undecided"
        self.found: Pattern | None = None
        self.is_smallest = False
        """Whether it is proved that no solution within `margin` has fewer cells."""
        self.margin = 0
        """That of the solution, or else the widest that was tried."""

    @property
    def seconds(self) -> float:
        """The time that it has taken."""
        return self._solvers.budget.spent

    @property
    def is_out_of_time(self) -> bool:
        return self._solvers.budget.is_spent

    @abstractmethod
    def margins(self) -> list[int]:
        """Those to try, the narrowest first."""

    @abstractmethod
    def attempt(self, margin: int) -> Attempt: ...

    @abstractmethod
    def relaxation(self, margin: int) -> Formula: ...

    @abstractmethod
    def confirmed(self, attempt: Attempt, model: Model) -> Pattern:
        """The pattern in a solution, once an engine has run it and agrees."""

    def run(self, shrinking_seconds: float = 0) -> None:
        """Search until there is an answer or the time is up, and then so long for smaller ones."""
        with closing(self._solvers), self._solvers.budget.running(), suppress(OutOfTime):
            self.decide()
            end = self.seconds + shrinking_seconds
            if self.found is not None and shrinking_seconds:
                self.shrink(is_enough=lambda: self.seconds > end)

    def decide(self) -> None:
        """Search until there is an answer, or no margin is left to try."""
        for _ in self.rounds():
            pass

    def rounds(self, conflicts: int = _FIRST_CONFLICTS) -> Iterator[int]:
        """Search as `decide` does. Each round that brings no answer yields its conflicts."""
        untried, refuted = self.margins(), list[int]()
        attempts, relaxation = self._widened([], untried), None
        while attempts or relaxation:
            by_formula = {each.formula: each for each in attempts}
            formulas = [relaxation, *by_formula] if relaxation else [*by_formula]
            verdict = self._solvers.solve(formulas, conflicts)
            attempt = by_formula.get(verdict.formula) if verdict else None
            if not verdict:
                yield conflicts
                conflicts, attempts = 2 * conflicts, self._widened(attempts, untried)
            elif verdict.model is None and (not attempt or attempt.is_complete):
                self.kind = "none"
                return
            elif not attempt:
                relaxation = None
            elif verdict.model is None:
                refuted.append(attempt.margin)
                attempts = [each for each in attempts if each is not attempt]
                attempts = attempts or self._widened([], untried)
            else:
                self._solution, self.margin = (attempt, verdict.model), attempt.margin
                self.found, self.kind = self.confirmed(*self._solution), "found"
                return
            while refuted and not relaxation:
                with suppress(TooLargeError):
                    relaxation = self.relaxation(refuted.pop(0))

    def shrink(self, is_enough: Callable[[], bool]) -> None:
        """Replace what was found by ever smaller solutions."""
        assert self._solution
        attempt, model = self._solution
        shrinker = Shrinker(attempt.formula, attempt.unknown, self._solvers)
        for smaller in shrinker.improvements(model, is_enough):
            self.found = self.confirmed(attempt, smaller)
        self.is_smallest = shrinker.is_proved

    def _widened(self, attempts: list[Attempt], untried: list[int]) -> list[Attempt]:
        """The widest of these attempts, and one for the next margin, which leaves `untried`."""
        if not untried:
            return attempts
        try:
            attempt = self.attempt(untried.pop(0))
        except TooLargeError:
            if not self.margin:
                raise
            untried.clear()
            return attempts
        if attempt.is_complete:
            untried.clear()
        self.margin = attempt.margin
        return [*attempts[-1:], attempt]


def margins_up_to(widest: int, first: int) -> list[int]:
    """Margins from `first`, each about half as wide again as the last."""
    margins = [min(first, widest)]
    while margins[-1] < widest:
        margins.append(min(widest, margins[-1] + max(1, margins[-1] // 2)))
    return margins
