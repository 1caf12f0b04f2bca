"""The list of rule families that can be read from a spelling.

To add a family, write a module with a `Transition` and a `parse`, and add that `parse` here.
"""

from lifegame.rules.transition import Transition
from lifegame.util import lazy

PARSERS = [
    "totalistic.parse",
    "moore_table.parse",
    "larger.parse",
    "elementary.parse",
    "species.parse",
]
"""Each returns None for text of another family, and raises RuleError for a mistake in its own.

They are tried in order, and a family is imported only when its turn comes.
"""


def parse_spelling(text: str) -> Transition | None:
    """The rule from the first family that recognises the text, or None if no family does."""
    for parser in PARSERS:
        rule: Transition | None = lazy.imported(f"rules.families.{parser}")(text)
        if rule:
            return rule
    return None
