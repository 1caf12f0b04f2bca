"""The pattern that the app opens on. It keeps moving for ever, and never outgrows the screen."""

from functools import reduce
from operator import or_

from lifegame import library
from lifegame.patterns import Pattern

NAME, ABOUT = "Welcome", "A glider gun fires at an eater, among four oscillators."
_PLACES = {
    "Gosper glider gun": (0, 0),
    "eater": (43, 29),
    "pulsar": (2, 18),
    "Kok's galaxy": (48, 3),
    "pentadecathlon": (22, 28),
    "beacon": (54, 21),
}


def welcome_pattern() -> Pattern:
    """Only the cells. It has no name or text, since what a user draws on it is their own."""
    scene = reduce(or_, (library.pattern(name).shift(*place) for name, place in _PLACES.items()))
    return Pattern(scene.cells)
