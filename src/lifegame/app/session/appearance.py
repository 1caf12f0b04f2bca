"""Appearance: the user's choices of colours, grid and labels."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from lifegame.render.colours import THEMES, Scheme, scheme_for
from lifegame.rules import Transition

COLORMAPS = ("inferno", "viridis", "cividis", "gnuplot")
THEME_NAMES = ("auto", *THEMES, *COLORMAPS)
Mode = Literal["state", "age", "fate"]


@dataclass(frozen=True)
class Appearance:
    """How cells are drawn. The theme "auto" follows the screen, unless the rule has colours."""

    theme: str = "auto"
    mode: Mode = "state"
    has_grid: bool = True
    has_names: bool = True
    is_screen_dark: bool = True

    def colours_for(self, rule: Transition) -> dict[str, str | None]:
        """The theme or the colormap, as keywords for `record` and `scheme_for`."""
        if self.theme in COLORMAPS:
            return {"colormap": self.theme}
        automatic = None if rule.colours else "dark" if self.is_screen_dark else "light"
        return {"theme": automatic if self.theme == "auto" else self.theme}

    def scheme(self, rule: Transition) -> Scheme:
        """The colours in which to draw this rule's cells."""
        return _scheme(rule, tuple(rule.colours.items()), **self.colours_for(rule))


@lru_cache(maxsize=8)
def _scheme(rule: Transition, _own_colours: object, **choice: str | None) -> Scheme:
    """`_own_colours` is only part of the cache's key: equal rules can have different colours."""
    return scheme_for(rule, **choice)
