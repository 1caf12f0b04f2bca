"""The list of rule families that can be read from a spelling.

To add a family, write a module with a `Transition` and a `parse`, and add that `parse` here.
"""

from collections.abc import Callable

from lifegame.rules.families import elementary, larger, moore_table, species
from lifegame.rules.transition import Transition

Parser = Callable[[str], Transition | None]
"""Returns None for text of another family, and raises RuleError for a mistake in its own."""

PARSERS: list[Parser] = [
    moore_table.parse,
    larger.parse,
    elementary.parse,
    species.parse,
]


def parse_spelling(text: str) -> Transition | None:
    """The rule from the first family that recognises the text, or None if no family does."""
    for parse in PARSERS:
        if rule := parse(text):
            return rule
    return None
