"""The list of rule families that can be read from a spelling.

To add a family, write a module with a `Transition` and a `parse`, and add that `parse` here.
"""

from collections.abc import Callable
from typing import NamedTuple

from lifegame.rules.transition import Transition
from lifegame.util import lazy

Resolve = Callable[[str], Transition | None]
"""Gives the built-in rule that a spelling or a name stands for, or None."""


class Parser(NamedTuple):
    """A family's parser, and the text that it may accept. For other text it is not imported.

    It returns None for text of another family, and raises RuleError for a mistake in its own.
    """

    function: str
    starts: tuple[str, ...] = ("",)
    """How the text can start, in lower case and without spaces."""
    marks: tuple[str, ...] = ("",)
    """It has one of these somewhere."""

    def may_accept(self, text: str) -> bool:
        plain = "".join(text.lower().split())
        return plain.startswith(self.starts) and any(mark in plain for mark in self.marks)


_DIGITS = tuple("0123456789")
_BIRTH_SURVIVAL = ("b", "s", "g", "/", "_", *_DIGITS)
PARSERS = (
    Parser("totalistic.parse", ("b",)),
    Parser("triangular.parse", (*_BIRTH_SURVIVAL, "x", "y", "z"), ("l",)),
    Parser("hexagonal.parse", _BIRTH_SURVIVAL, ("h",)),
    Parser("moore_table.parse", (*_BIRTH_SURVIVAL, "w", "map")),
    Parser("larger.parse", ("r", "g", *_DIGITS)),
    Parser("elementary.parse", ("rule",)),
    Parser("wolfram_codes.parse", ("rule", "code")),
    Parser("margolus.parse", ("m",), (",", ";")),
    Parser("species.parse", ("species",)),
)
COMBINERS = (
    Parser("alternating.parse", marks=("|",)),
    Parser("history.parse", marks=("history", "super")),
    Parser("investigator.parse", marks=("investigator",)),
)
"""These families are spelt with other rules, so their parsers take a `Resolve` too."""
NAMED_ALONE = (
    Parser("wireworld.parse", ("wireworld",)),
    Parser("coloured.parse", ("immigration", "quadlife")),
)
"""These rules are spelt by their names."""


def parse_spelling(text: str) -> Transition | None:
    """The rule from the first of the `PARSERS` that recognises the text, or None if none does."""
    return _first_parsed(PARSERS, text)


def built_in_rule(text: str) -> Transition | None:
    """The rule that any spelling or built-in name stands for, or None."""
    from lifegame.rules.names import spelling_of

    text = spelling_of(text) or text
    return (
        _first_parsed(COMBINERS, text, built_in_rule)
        or _first_parsed(NAMED_ALONE, text)
        or parse_spelling(text)
    )


def _first_parsed(parsers: tuple[Parser, ...], text: str, *more: Resolve) -> Transition | None:
    for parser in parsers:
        if parser.may_accept(text):
            rule: Transition | None = lazy.imported(f"rules.families.{parser.function}")(
                text, *more
            )
            if rule:
                return rule
    return None
