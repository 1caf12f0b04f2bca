"""Rules as values. Each family of rules has a module in `families/`."""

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
