"""The chart of the population along the timeline."""

from itertools import pairwise
from typing import TypedDict

from lifegame.app.session.timeline import Timeline
from lifegame.util.integers import short

_SAMPLES_IN_A_LINE = 20
"""Two samples are joined only if the timeline is at least so many times as long as their gap."""


class Chart(TypedDict):
    """The population along the timeline. Each x is a generation and each y a count, from 0 to 1."""

    lines: list[list[float]]
    """x and y by turns. A line ends at a jump, since nothing is known of what it passed."""
    edits: list[float]
    now: float
    """The x of the generation on the screen."""
    first: str
    last: str
    peak: str


def chart_of(timeline: Timeline, now: int) -> Chart:
    """The chart, with `now` as the generation on the screen."""
    first, span = timeline.first, max(timeline.last - timeline.first, 1)
    samples = [each for each in timeline.samples if each[0] >= first]
    peak = max(population for _, population in samples)
    lines: list[list[float]] = [[]]
    for (before, _), (at, population) in pairwise([samples[0], *samples]):
        if at - before > max(span // _SAMPLES_IN_A_LINE, 1):
            lines.append([])
        lines[-1] += round((at - first) / span, 3), round(population / max(peak, 1), 3)
    return {
        "lines": lines,
        "edits": [round((at - first) / span, 3) for at in timeline.edits_after(first)],
        "now": (now - first) / span,
        "first": short(first),
        "last": short(timeline.last),
        "peak": short(peak),
    }
