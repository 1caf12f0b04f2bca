"""The rules of a sweep: a list, a range, all Life-like rules, or a sample of those.

A Life-like rule is held as its bits, since making a quarter of a million Rules would be slow.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np

from lifegame.compiler.lifelike import COUNTS, RULE_BITS
from lifegame.errors import LifeError, RuleError, quoted
from lifegame.rules import Rule, RuleFinder, RuleLike
from lifegame.util import lazy
from lifegame.util.integers import as_integer

MAX_RULES = 10**7
Entry = int | Rule
"""A Life-like rule's bits, or any other rule."""
_PLAIN_SPELLING = lazy.regex("B([0-8]*)/S([0-8]*)")
_RANGE = lazy.regex(r"([^.,=]+)\.\.([^.,=]+)")  # Other families have .. in their own spellings.
_DIGITS = ["".join(str(n) for n in range(COUNTS) if bits >> n & 1) for bits in range(1 << COUNTS)]


class RuleList(Sequence[Rule]):
    """A sequence of Rules, each of which is made when it is asked for."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> "RuleList": ...
    def __getitem__(self, index: Any) -> "Rule | RuleList":
        """An array of indices or of booleans picks rules too, as it does from an array."""
        if np.ndim(index):
            chosen = np.arange(len(self))[index if isinstance(index, list) else np.asarray(index)]
            return RuleList([self.entries[each] for each in chosen])
        entry = self.entries[index]
        return RuleList(entry) if isinstance(entry, list) else rule_of(entry)

    def spellings(self) -> Iterator[str]:
        """What `str` gives for each rule, but far sooner."""
        return map(_spelling_of, self.entries)

    def __repr__(self) -> str:
        more = f", and {len(self) - 5:,} more" if len(self) > 5 else ""
        return f"<Rules: {', '.join(self[:5].spellings())}{more}>"


def rule_of(entry: Entry) -> Rule:
    return entry if isinstance(entry, Rule) else Rule(_spelling_of(entry))


def rules_for_sweep(
    rules: RuleLike | Iterable[RuleLike], finder: RuleFinder, sample: int | None, seed: int | None
) -> RuleList:
    """The rules that a user gives, in their order, or a sample of so many of them."""
    entries = rules.entries if isinstance(rules, RuleList) else _listed(rules, finder)
    if not entries:
        raise LifeError("a sweep needs at least one rule")
    if sample is None:
        return RuleList(entries)
    if (sample := as_integer(sample, "the sample", 1)) > len(entries):
        raise LifeError(f"a sample of {sample:,} is more than the {len(entries):,} rules given")
    rng = np.random.default_rng(None if seed is None else as_integer(seed, "the seed", 0))
    return RuleList([entries[each] for each in np.sort(rng.choice(len(entries), sample, False))])


def _listed(rules: Any, finder: RuleFinder) -> list[Entry]:
    is_one = isinstance(rules, str) or not isinstance(rules, Iterable)
    entries: list[Entry] = []
    for each in [rules] if is_one else rules:
        entries += _entries_of(each, finder)
        if len(entries) > MAX_RULES:
            raise LifeError(f"a sweep is limited to {MAX_RULES:,} rules")
    return entries


def _entries_of(rule: RuleLike, finder: RuleFinder) -> list[Entry]:
    if isinstance(rule, str) and rule.strip().lower() == "all":
        return list(range(1 << RULE_BITS))
    ends = _RANGE.fullmatch(rule) if isinstance(rule, str) else None
    if not ends:
        return [_entry_of(rule, finder)]
    lowest, highest = (_entry_of(end.strip(), finder) for end in ends.groups())
    if isinstance(lowest, Rule) or isinstance(highest, Rule):
        raise RuleError(f"{quoted(rule)}: a range is of Life-like rules, such as B3/S23..B36/S238")
    if lowest & ~highest:
        raise RuleError(f"{quoted(rule)}: the second rule must have every count of the first")
    every = np.arange(1 << RULE_BITS)
    return list(every[(every & lowest == lowest) & (every | highest == highest)].tolist())


def _entry_of(given: RuleLike, finder: RuleFinder) -> Entry:
    if isinstance(given, str) and (plain := _PLAIN_SPELLING.fullmatch(given)):
        return _bits_of(*(map(int, digits) for digits in plain.groups()))
    rule = finder.chosen(given)
    if rule.transition.distributions:
        raise RuleError("a sweep looks for repeats, so it cannot take a rule with probabilities")
    counts = rule.transition.lifelike_counts
    return _bits_of(*counts) if counts else rule


def _bits_of(birth: Iterable[int], survival: Iterable[int]) -> int:
    return sum({1 << count for count in birth} | {1 << COUNTS + count for count in survival})


def _spelling_of(entry: Entry) -> str:
    if isinstance(entry, Rule):
        return str(entry)
    survival, birth = divmod(entry, 1 << COUNTS)
    return f"B{_DIGITS[birth]}/S{_DIGITS[survival]}"
