"""Which colour each cell gets. The accents are Okabe and Ito's, for colour-blind readers."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import LifeError, quoted
from lifegame.render.far_view import SHADES, shown_states
from lifegame.rules import Transition
from lifegame.rules.fates import Fate

Colours = NDArray[np.uint8]
"""Rows of red, green and blue."""

MODES = ("state", "age", "fate")
AGES = 16
"""In the age mode, codes 1 to AGES are live cells by age. The next AGES codes are their trails."""
_ACCENTS = ("e69f00", "56b4e9", "009e73", "d55e00", "cc79a7", "f0e442", "999999")
_FATES = {
    Fate.BORN: "7cc9f2",
    Fate.SURVIVES: "0072b2",
    Fate.ISOLATED: "cc79a7",
    Fate.CROWDED: "e69f00",
    Fate.DIES: "d55e00",
    Fate.CHANGES: "999999",
}


class Theme(NamedTuple):
    """Hex colours for dead cells, live cells, newborn cells and the trail of those that died."""

    ground: str
    live: str
    young: str
    trail: str


THEMES = {
    "light": Theme("ffffff", "14304f", "2f9be0", "e69f00"),
    "dark": Theme("11151c", "f2f5f9", "56b4e9", "d58a00"),
    "green": Theme("06230f", "7dff6b", "f4ffd8", "1f9d55"),
}


class Scheme(NamedTuple):
    """The colours for one rule: of each state, of each age code, and of each code from far away."""

    states: Colours
    ages: Colours
    densities: Colours

    @property
    def ground(self) -> Colours:
        """The colour of dead cells."""
        return self.states[0]  # type: ignore[no-any-return]

    @property
    def ink(self) -> Colours:
        """The colour of text: dark on a light ground, and light on a dark one."""
        return _rgb("222a35" if self.ground @ [0.3, 0.6, 0.1] > 128 else "e6eaf0")

    @property
    def lines(self) -> Colours:
        """The colour of the grid, and of whatever lies off the board."""
        return blend(self.ground, self.ink, [0.11])[0]  # type: ignore[no-any-return]

    def by_code(self, mode: str) -> Colours:
        """The colour of each code that a Painter gives in this mode."""
        if mode != "fate":
            return {"state": self.states, "age": self.ages, "density": self.densities}[mode]
        return np.array([_rgb(_FATES[fate]) if fate else self.ground for fate in Fate])


def scheme_for(rule: Transition, theme: str | None = None, colormap: str | None = None) -> Scheme:
    """The scheme for a rule, from the colormap or else the theme.

    With neither, the rule's own colours are used if it has any, and otherwise the light theme.
    """
    if colormap is not None:
        return _from_colormap(rule, colormap)
    name = str(theme or ("dark" if rule.colours else "light")).lower()
    if name not in THEMES:
        raise LifeError(f"unknown theme {quoted(theme)}: use one of {', '.join(THEMES)}")
    ground, live, young, trail = map(_rgb, THEMES[name])
    further = rule.states - 2
    if rule.has_dying_states:
        others = blend(young, ground, np.linspace(0, 0.85, further))
    else:  # The accents are used again and again, each time nearer to the ground's colour.
        rounds = np.arange(further) // len(_ACCENTS)
        shares = 0.6 * rounds / max(rounds.max(initial=0), 1)
        others = np.array(
            [
                blend(_rgb(_ACCENTS[i % len(_ACCENTS)]), ground, [s])[0]
                for i, s in enumerate(shares)
            ],
            np.uint8,
        )
    states = np.concatenate([[ground, live], others.reshape(-1, 3)])
    if theme is None:
        for state, colour in rule.colours.items():
            states[state] = colour
    ground, steps = states[0], np.linspace(0, 1, AGES)
    ages = [ground], blend(young, live, steps**0.6), blend(trail, ground, 0.35 + 0.62 * steps**0.7)
    return Scheme(states, np.concatenate(ages), _far_colours(states))


def blend(first: Colours, second: Colours, shares: Sequence[float] | NDArray[Any]) -> Colours:
    """A mixture for each share, from 0 for the first colour to 1 for the second."""
    mixed = first + np.multiply.outer(shares, second.astype(float) - first)
    return mixed.round().astype(np.uint8)  # type: ignore[no-any-return]


def _far_colours(states: Colours) -> Colours:
    """The colour of each code that `far_raster` gives."""
    if len(states) == 2:
        return blend(states[0], states[1], _density_curve())
    shares = np.linspace(0.45, 1, SHADES)
    shades = (blend(states[0], states[each], shares) for each in shown_states(len(states)))
    return np.concatenate([states[:1], *shades])


def _density_curve() -> NDArray[Any]:
    """The share of the live colour for each of 256 densities.

    Ash is 3% full and a glider stream far less, so low densities get most of the contrast.
    """
    curve = 0.3 + 0.7 * (np.arange(256) / 255) ** 0.4
    curve[0] = 0
    return curve


def _from_colormap(rule: Transition, name: str) -> Scheme:
    from cmap import Catalog, Colormap

    try:
        with warnings.catch_warnings(action="ignore"):  # cmap warns of names in two collections.
            colormap = Colormap(str(name))
    except ValueError:
        colormap = None
    if colormap is None or colormap.info is None:
        from difflib import get_close_matches

        near = get_close_matches(
            str(name).lower()[:50], [each for each in Catalog() if ":" not in each], n=1
        )
        hint = f"did you mean {near[0]}?" if near else "use one of matplotlib's, such as inferno"
        raise LifeError(f"unknown colormap {quoted(name)}: {hint}")

    def sampled(*places: Any) -> Colours:
        shades = colormap(np.concatenate(places, dtype=float))[:, :3]
        return (255 * shades).round().astype(np.uint8)

    live = np.arange(1, rule.states) / (rule.states - 1)
    if not all(map(rule.is_alive, range(1, rule.states))):  # Live states get the colormap's top.
        ranks = sorted(range(1, rule.states), key=lambda state: (rule.is_alive(state), -state))
        live = live[np.argsort(ranks)]
    steps = np.linspace(0, 1, AGES)
    ages = sampled([0], 1 - 0.4 * steps**0.6, 0.4 - 0.38 * steps**0.7)
    states = sampled([0], live)
    densities = sampled(_density_curve()) if rule.states == 2 else _far_colours(states)
    return Scheme(states, ages, densities)


def _rgb(code: str) -> Colours:
    return np.frombuffer(bytes.fromhex(code), np.uint8).copy()
