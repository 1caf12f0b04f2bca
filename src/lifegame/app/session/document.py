"""Document: a state of the world, in the form that autosave stores."""

from typing import NamedTuple

from lifegame.patterns import Pattern


class Document(NamedTuple):
    """A state that is worth saving, with what is needed to restore it."""

    pattern: Pattern
    start: Pattern
    """What Reset leads to."""
    is_drawn: bool
    """Whether a person edited it by hand, so that running a rule cannot make it again."""
