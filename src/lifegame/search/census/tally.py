"""Tally: the counts from some soups. Their sum is the same however the soups were shared out."""

from collections import Counter
from dataclasses import dataclass, field

KEPT_LONGEST = 40
EXPLODES = "explodes"


@dataclass
class Tally:
    """The objects, the longest lifespans and the unsettled soups of a batch or of a census."""

    soups: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    first_soups: dict[str, int] = field(default_factory=dict)
    """The first soup in which each object turned up."""
    longest: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of a soup's number and its approximate lifespan, the longest first."""
    unsettled: dict[int, str] = field(default_factory=dict)
    """What each soup that did not settle did instead, by soup number."""

    def count(self, code: str, number: int, soup: int) -> None:
        """Add `number` objects with this code, of which the first came from `soup`."""
        self.counts[code] += number
        self.first_soups[code] = min(soup, self.first_soups.get(code, soup))

    def rank(self, lives: list[tuple[int, int]]) -> None:
        """Merge these (soup, lifespan) pairs into `longest`, and keep only the top ones."""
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
