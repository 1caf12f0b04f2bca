"""Alternating rules, such as `B3/S23|B2/S`: two rules of one kind that take turns.

The left one steps from even generations. As in LifeViewer, two rules that are written with a range,
such as `R2,C2,S5-7,B6,NM`, go the other way round.
"""

import re
from dataclasses import dataclass

from lifegame.errors import RuleError, quoted
from lifegame.rules.families.registry import Resolve
from lifegame.rules.names import spelling_of
from lifegame.rules.transition import Transition
from lifegame.rules.varying import InTurn


@dataclass(frozen=True)
class Alternating(InTurn):
    """Its steps come from two different rules."""

    @property
    def spelling(self) -> str:
        halves = [step.spelling for step in self.steps]
        return "|".join(halves[::-1] if _has_range(halves[0]) else halves)

    @property
    def in_words(self) -> str:
        return "Two rules take turns: one steps from even generations, and the other from odd ones."


def parse(text: str, resolve: Resolve) -> Transition | None:
    """The rule for two spellings or names with a bar between them, or None for other text."""
    halves = [half.strip() for half in text.split("|")]
    if len(halves) == 1:
        return None
    if len(halves) > 2:
        raise RuleError(f"exactly two rules can alternate, not {len(halves)}")
    left, right = (_half(each, resolve) for each in halves)
    are_ranges = {_has_range(spelling_of(each) or each) for each in halves}
    if len(are_ranges) > 1 or _has_range(left.spelling) != _has_range(right.spelling):
        raise RuleError("rules that alternate must both be written with a range, or neither")
    if left.states != right.states:
        raise RuleError(f"rules of {left.states} and {right.states} states cannot alternate")
    if _meaning_of_states(left) != _meaning_of_states(right):
        raise RuleError("rules that alternate must be of one family")
    if not _have_same_neighbours(left, right):
        raise RuleError("rules that alternate must have the same neighbourhood")
    if left == right:
        return left
    even, odd = (right, left) if True in are_ranges else (left, right)
    return Alternating((even.phases[0], odd.phases[-1]))


def _half(text: str, resolve: Resolve) -> Transition:
    if not (rule := resolve(text)):
        raise RuleError(f"{quoted(text)} is no spelling, and no built-in name")
    if isinstance(rule, Alternating):
        raise RuleError(f"{quoted(text)} alternates already")
    if rule.distributions:
        raise RuleError("a rule with probabilities cannot alternate")
    if rule.in_uniform_space(0) or rule.spelling.startswith("M15,"):
        raise RuleError(f"{quoted(text)} fills empty space, so it cannot alternate")
    return rule


def _has_range(spelling: str) -> bool:
    return bool(re.match(r"(?:g[0-9]+)?r[0-9]+ *[,b]|[0-9]+ *,", spelling.lower()))


def _meaning_of_states(rule: Transition) -> object:
    return rule.has_dying_states, dict(rule.state_names)


def _have_same_neighbours(left: Transition, right: Transition) -> bool:
    """A MAP, or a rule such as B/S, may ignore so many neighbours that it seems to have others."""
    if left.has_parity or right.has_parity or max(left.reach, right.reach) > 1:
        return left.lattice == right.lattice and left.neighbourhood == right.neighbourhood
    may_be_reduced = r"MAP.*|B/S(?:012345678)?|(?:012345678)?//[0-9]+"
    if any(re.fullmatch(may_be_reduced, each.spelling) for each in (left, right)):
        return left.lattice.is_line == right.lattice.is_line
    return left.neighbourhood == right.neighbourhood
