"""Trends in a series of populations: whether it repeats, or grows evenly from period to period."""

from array import array

import numpy as np

from lifegame.analysis.points import Numbers

_REMEMBERED = 1 << 21
_LEAST_MATCHES = 32
_DIFFERENCES = (1, -1), (1, -2, 1), (1, -3, 3, -1)
"""For the degrees 0, 1 and 2, the weights of the finite difference that is 0 for any polynomial."""
_BLEND = 1009 ** np.arange(6)


class PopulationLog:
    """The populations of the latest generations, with none left out. It keeps a few million."""

    def __init__(self, first: int) -> None:
        self._populations = array("q", [first])

    @property
    def populations(self) -> Numbers:
        return np.array(self._populations)

    def add(self, latest: Numbers, generations: int) -> None:
        """Go on by so many generations, the last of which had these populations."""
        if len(latest) < generations:
            del self._populations[:]
        elif len(self._populations) > 2 * _REMEMBERED:
            del self._populations[:-_REMEMBERED]
        self._populations.frombytes(latest.tobytes())


def polynomial_fit(series: Numbers) -> tuple[int, int] | None:
    """A lag and a degree such that the latest populations, a lag apart, fit a polynomial.

    The degree is the lowest that fits, up to 2, and the lag is the least for that degree.
    """
    matches, latest_first = max(len(series) // 8, _LEAST_MATCHES), series[::-1]
    if len(series) <= matches:
        return None
    # A weighted sum of neighbouring generations fits if each of them does. So one test of these
    # sums rules out nearly every lag.
    blended = np.convolve(latest_first, _BLEND, "valid")
    for degree, weights in enumerate(_DIFFERENCES):
        longest = min(len(series) // (degree + 2) - 1, (len(series) - matches) // (degree + 1))
        first_terms = blended[0] * weights[0]
        later_terms = (weights[k] * blended[k::k][:longest] for k in range(1, degree + 2))
        lags = np.flatnonzero(sum(later_terms) == -first_terms) + 1
        while len(lags):
            lag, lags = int(lags[0]), lags[1:]
            length = max(lag, matches)
            terms = (weight * latest_first[k * lag :][:length] for k, weight in enumerate(weights))
            misfits = np.flatnonzero(sum(terms))
            if not len(misfits):
                return lag, degree
            # A generation that spoils one lag usually spoils the longer ones too.
            terms = (
                weight * latest_first[misfits[0] + k * lags] for k, weight in enumerate(weights)
            )
            lags = lags[sum(terms) == 0]
    return None
