"""Larger than Life and HROT: birth and survival by count, in a neighbourhood of range up to 500.

- Larger than Life has one interval of counts for each: `R5,C0,M1,S34..58,B34..45,NM`.
- Evans' notation gives such a rule as five numbers: `5,34,45,34,58`.
- HROT (higher-range outer totalistic) has lists of counts: `R2,C2,S6-9,11,B7-8,NM`.

R is the range, C the number of states, and N the neighbourhood's shape. M1 counts the cell itself.
"""

import re
from collections.abc import Set

from lifegame.errors import RuleError, quoted
from lifegame.rules.families.moore_table import counted_blocks, from_blocks
from lifegame.rules.families.totalistic import SHAPES, Totalistic, shape_weights
from lifegame.rules.forms import offsets_of
from lifegame.rules.transition import Transition, check_states
from lifegame.util import lazy

MAX_RANGE = 500
_RUN = lazy.regex(r"(-?[0-9]{1,9})(?:(?:\.\.|-)(-?[0-9]{1,9}))?")


def parse(text: str) -> Transition | None:
    """The rule for any of this module's three spellings, or None for other text."""
    text = "".join(text.upper().split())
    if evans := re.fullmatch(",".join(["([0-9]+)"] * 5), text):
        text = "R{},M1,B{}..{},S{}..{}".format(*evans.groups())
    if not re.match(r"R[0-9]+,", text):
        return None
    parts = _parts(text)
    radius, states, middle = (_number(parts, key) for key in "RCM")
    shape = parts.get("N", "M")
    if not 1 <= radius <= MAX_RANGE:
        raise RuleError(f"R{radius}: the range must be from 1 to {MAX_RANGE}")
    if middle > 1:
        raise RuleError(f"M{middle}: write M1 to count the cell itself, or M0")
    if shape not in SHAPES:
        raise RuleError(
            f"{quoted('N' + shape)}: the neighbourhoods are "
            f"{', '.join('N' + each for each in SHAPES)}"
        )
    possible = range(int(shape_weights(shape, radius).sum()) + 1 + middle)
    birth, survival = (counts_in(parts[key], possible) for key in "BS")
    return totalistic(birth, {count - middle for count in survival}, max(states, 2), shape, radius)


def totalistic(
    birth: Set[int], survival: Set[int], states: int, shape: str, radius: int
) -> Transition:
    """The rule with these counts. At range 1, shapes other than X go through `from_blocks`."""
    check_states(states)
    weights = shape_weights(shape, radius)
    possible = range(int(weights.sum()) + 1)
    birth, survival = (
        frozenset(n for n in counts if n in possible) for counts in (birth, survival)
    )
    if radius == 1 and shape != "X":
        return from_blocks(counted_blocks(birth, survival, offsets_of(weights)), states)
    return Totalistic(birth, survival, states, shape, radius)


def counts_in(text: str, possible: range) -> set[int]:
    """The numbers of a list such as `2,4..7` or `2,4-7`."""
    counts: set[int] = set()
    for item in filter(None, text.split(",")):
        if not (run := _RUN.fullmatch(item)) or int(run[2] or run[1]) < int(run[1]):
            raise RuleError(f"{quoted(item)} is neither a number nor a rising run such as 4..7")
        first, last = int(run[1]), int(run[2] or run[1])
        if first not in possible or last not in possible:
            raise RuleError(
                f"{item} is outside the possible counts, {possible[0]} to {possible[-1]}"
            )
        counts.update(range(first, last + 1))
    return counts


def _parts(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in re.split(r",(?=[A-Z])", text):
        if part[0] not in "RCMSBN" or part[0] in parts:
            raise RuleError(f"{quoted(part)}: it takes one each of R, C, M, S, B and N")
        parts[part[0]] = part[1:].rstrip(",")
    if missing := {"S", "B"} - parts.keys():
        raise RuleError(f"it has no {min(missing)} part")
    return parts


def _number(parts: dict[str, str], key: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", parts.get(key, "0")):
        raise RuleError(f"{quoted(key + parts[key])}: {key} takes one whole number")
    return int(parts.get(key, 0))
