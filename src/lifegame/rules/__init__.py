"""Rules as values. docs/architecture.md tells which family is in which module."""

from lifegame.rules.rule import LIFE, Folders, Rule, RuleFinder, RuleLike, as_folders, as_rule
from lifegame.rules.transition import Transition

__all__ = [
    "LIFE",
    "Folders",
    "Rule",
    "RuleFinder",
    "RuleLike",
    "Transition",
    "as_folders",
    "as_rule",
]
