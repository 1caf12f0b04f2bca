"""Tally: what some soups came to. Tallies add up to the same, however the soups were shared out."""

from collections import Counter
from dataclasses import dataclass, field

KEPT_LONGEST = 40
EXPLODES = "explodes"


@dataclass
class Tally:
    soups: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    first_soups: dict[str, int] = field(default_factory=dict)
    """The first soup in which each object turned up."""
    longest: list[tuple[int, int]] = field(default_factory=list)
    """Soups and about how long they lived, the longest first."""
    unsettled: dict[int, str] = field(default_factory=dict)
    """Soups, and what they did instead."""

    def count(self, code: str, number: int, soup: int) -> None:
        self.counts[code] += number
        self.first_soups[code] = min(soup, self.first_soups.get(code, soup))

    def rank(self, lives: list[tuple[int, int]]) -> None:
        ranked = sorted([*self.longest, *lives], key=lambda life: (-life[1], life[0]))
        self.longest = ranked[:KEPT_LONGEST]

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally(
            self.soups + other.soups,
            self.counts.copy(),
            dict(self.first_soups),
            self.longest,
            self.unsettled | other.unsettled,
        )
        for code, number in other.counts.items():
            total.count(code, number, other.first_soups[code])
        total.rank(other.longest)
        return total
