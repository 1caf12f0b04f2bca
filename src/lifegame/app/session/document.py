"""Work: a state of the world that is worth saving."""

from typing import NamedTuple

from lifegame.patterns import Pattern


class Document(NamedTuple):
    pattern: Pattern
    start: Pattern
    """What Reset leads to."""
    is_drawn: bool
    """A person made it so by hand, and no rule can make it again."""
