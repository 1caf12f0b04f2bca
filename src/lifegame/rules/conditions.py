"""Conditions on a cell and its neighbours, as plain data. `&`, `|` and `~` combine them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Condition:
    """Something that is true or false for each cell."""

    def __and__(self, other: "Condition") -> "Condition":
        return Combined("and", (self, other))

    def __or__(self, other: "Condition") -> "Condition":
        return Combined("or", (self, other))

    def __invert__(self) -> "Condition":
        return Combined("not", (self,))


@dataclass(frozen=True)
class Combined(Condition):
    operation: Literal["and", "or", "not"]
    parts: tuple[Condition, ...]


@dataclass(frozen=True)
class OnStates(Condition):
    subject: Literal["cell", "neighbour", "base"]
    states: tuple[int, ...]


def cell_in(states: Iterable[int]) -> Condition:
    """The cell itself is in one of these states."""
    return OnStates("cell", tuple(sorted(states)))


def neighbour_in(states: Iterable[int]) -> Condition:
    """At least one of its neighbours is."""
    return OnStates("neighbour", tuple(sorted(states)))


def lives_among(states: Iterable[int]) -> Condition:
    """The two-state base rule makes the cell alive, if just these states count as alive."""
    return OnStates("base", tuple(sorted(states)))
