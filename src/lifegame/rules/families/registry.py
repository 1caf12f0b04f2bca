"""The list of rule families that can be read from a spelling.

To add a family, write a module with a `Transition` and a `parse`, and add that `parse` here.
"""

from lifegame.rules.transition import Transition
from lifegame.util import lazy

_DIGITS = tuple("0123456789")
PARSERS = {
    "totalistic.parse": ("b",),
    "moore_table.parse": ("b", "s", "g", "w", "map", "/", "_", *_DIGITS),
    "larger.parse": ("r", *_DIGITS),
    "elementary.parse": ("rule",),
    "species.parse": ("species",),
}
"""Each parser, and how its spellings can start in lower case. For other text it is not imported.

A parser returns None for text of another family, and raises RuleError for a mistake in its own.
"""


def parse_spelling(text: str) -> Transition | None:
    """The rule from the first family that recognises the text, or None if no family does."""
    plain = "".join(text.lower().split())
    for parser, starts in PARSERS.items():
        if plain.startswith(starts):
            rule: Transition | None = lazy.imported(f"rules.families.{parser}")(text)
            if rule:
                return rule
    return None
