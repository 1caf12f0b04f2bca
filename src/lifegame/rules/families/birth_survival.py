"""The ways to write conditions for birth and survival, such as `B3/S23`, `23/3` and `B2/S/C3`.

The families that are written so differ in the symbols of their conditions, and in a suffix.
"""

import re
from typing import NamedTuple

from lifegame.errors import RuleError
from lifegame.rules.transition import check_states


class Parts(NamedTuple):
    """A spelling taken apart. Its letters are in lower case."""

    birth: str
    survival: str
    states: int
    suffix: str


def parts_of(text: str, conditions: str, suffixes: str) -> Parts | None:
    """The parts of a spelling, given regular expressions for two of them; None for other text."""
    birth, survival = f"(?P<birth>{conditions})", f"(?P<survival>{conditions})"
    spellings = (
        rf"(?:g(?P<first_states>[0-9]{{1,9}})/?)?b{birth}[/_,]?s{survival}{ending(suffixes)}",
        rf"s{survival}[/_,]?b{birth}{ending(suffixes)}",
        rf"b{birth}(?:[/_]{survival})?{ending(suffixes)}",
        rf"s?{survival}[/_]b?{birth}{ending(suffixes)}",
        rf"s{survival}(?P<suffix>{suffixes})?",
    )
    plain = "".join(text.lower().split())
    for spelling in spellings:
        if match := re.fullmatch(spelling, plain):
            return _checked({name: part for name, part in match.groupdict().items() if part})
    return None


def ending(suffixes: str) -> str:
    """A regular expression for the number of states, with a suffix before it or after it."""
    states = r"(?:(?:[/_][cg]?|g)(?P<states>[0-9]{1,9}))?"
    return rf"(?P<suffix>{suffixes})?{states}(?P<last_suffix>{suffixes})?"


def counts_of(symbols: str, neighbours: int) -> frozenset[int]:
    """The counts that some digits give. After 9 come x, y and z."""
    counts = frozenset(map("0123456789xyz".index, symbols))
    if counts and max(counts) > neighbours:
        raise RuleError(f"{max(counts)} is more than a cell's {neighbours} neighbours")
    return counts


def _checked(found: dict[str, str]) -> Parts:
    if {"suffix", "last_suffix"} <= found.keys() or {"states", "first_states"} <= found.keys():
        raise RuleError("it gives the neighbourhood or the number of states twice")
    check_states(states := int(found.get("states") or found.get("first_states") or 2))
    suffix = found.get("suffix") or found.get("last_suffix", "")
    return Parts(found.get("birth", ""), found.get("survival", ""), states, suffix)
