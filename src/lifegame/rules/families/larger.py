"""Larger than Life and HROT: birth and survival by count, in a neighbourhood of range up to 500.

- Larger than Life has one interval of counts for each: `R5,C0,M1,S34..58,B34..45,NM`.
- Evans' notation gives such a rule as five numbers: `5,34,45,34,58`.
- HROT (higher-range outer totalistic) has lists of counts: `R2,C2,S6-9,11,B7-8,NM`.
- apgsearch writes the first as `r5b34t45s34t58`. It writes the lists as bits in hexadecimal, the
  lowest for the count 1, with `z` for survival at 0: `r2b0000c0s0005e0`.

R is the range, C the number of states, and N the neighbourhood's shape. M1 counts the cell itself.
`weighted.py` has the neighbourhoods that are more than a shape.
"""

import re
from collections.abc import Set
from dataclasses import replace

from lifegame.errors import RuleError, quoted
from lifegame.rules.families import weighted
from lifegame.rules.families.moore_table import counted_blocks, from_blocks
from lifegame.rules.families.totalistic import SHAPES, Totalistic, shape_weights
from lifegame.rules.forms import offsets_of
from lifegame.rules.transition import Transition, check_states
from lifegame.util import lazy

MAX_RANGE = 500
_RUN = lazy.regex(r"(-?[0-9]{1,9})(?:(?:\.\.|-)(-?[0-9]{1,9}))?")


def parse(text: str) -> Transition | None:
    """The rule for any of this module's spellings, or None for other text."""
    text = _in_gollys_notation("".join(text.upper().split()))
    if not re.match(r"R[0-9]+,", text):
        return None
    parts = _parts(text)
    radius, states, middle = (_number(parts, key) for key in "RCM")
    shape, states = parts.get("N", "M"), max(states, 2)
    if not 1 <= radius <= MAX_RANGE:
        raise RuleError(f"R{radius}: the range must be from 1 to {MAX_RANGE}")
    if middle > 1:
        raise RuleError(f"M{middle}: write M1 to count the cell itself, or M0")
    check_states(states)

    def counts_up_to(top: int, middle: int) -> tuple[frozenset[int], frozenset[int]]:
        birth, survival = (counts_in(parts[key], range(top + 1 + middle)) for key in "BS")
        return frozenset(birth - {top + 1}), frozenset(n - middle for n in survival if n >= middle)

    if shape in SHAPES:
        birth, survival = counts_up_to(int(shape_weights(shape, radius).sum()), middle)
        return totalistic(birth, survival, states, shape, radius)
    if not (blank := weighted.blank_rule(shape, radius, states)):
        known = ", ".join("N" + each for each in [*SHAPES, *"LG@W"])
        raise RuleError(f"{quoted('N' + shape)}: the neighbourhoods are {known}")
    if shape[0] == "W":  # Its own weights say whether the cell counts, whatever M says.
        birth, survival = counts_up_to(blank.top_total + middle, 0)
    else:
        birth, survival = counts_up_to(blank.top_total, middle)
    return weighted.on_its_lattice(replace(blank, birth=birth, survival=survival))


def _in_gollys_notation(text: str) -> str:
    """Evans' and apgsearch's spellings rewritten. Any other text is unchanged."""
    if evans := re.fullmatch(",".join(["([0-9]+)"] * 5), text):
        return "R{},M1,B{}..{},S{}..{}".format(*evans.groups())
    start = "(?:G([0-9]+))?R([0-9]+)"
    if runs := re.fullmatch(start + "B([0-9]+)T([0-9]+)S([0-9]+)T([0-9]+)", text):
        return "R{1},C{0},M1,B{2}..{3},S{4}..{5}".format(*runs.groups("0"))
    if lists := re.fullmatch(start + "B([0-9A-F]+)S([0-9A-F]+)(Z?)", text):
        states, radius, birth, survival, zero = lists.groups("0")
        counts = 2 * int(birth, 16), 2 * int(survival, 16) + bool(zero)
        birth, survival = (
            ",".join(str(n) for n in range(bits.bit_length()) if bits >> n & 1) for bits in counts
        )
        return f"R{radius},C{states},S{survival},B{birth}"
    return text


def totalistic(
    birth: Set[int], survival: Set[int], states: int, shape: str, radius: int
) -> Transition:
    """The rule with these counts. At range 1, most shapes have a shorter spelling."""
    check_states(states)
    weights = shape_weights(shape, radius)
    possible = range(int(weights.sum()) + 1)
    birth, survival = (
        frozenset(n for n in counts if n in possible) for counts in (birth, survival)
    )
    shape = "X" if (radius, shape) == (1, "D") else shape
    if radius == 1 and shape not in ("X", "3"):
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
    # The weights of states come last, and may start with a letter.
    last = re.fullmatch(r"(.*,B.*),(NW[0-9A-F]+,[0-9A-F]+[HL]?)", text)
    for part in [*re.split(r",(?=[A-Z])", last[1] if last else text), *([last[2]] if last else [])]:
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
