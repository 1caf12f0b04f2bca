"""RepeatWatcher: detects, as a world runs, that it has died or begun to repeat."""

from collections import deque

from lifegame.analysis.identifying import Identifier
from lifegame.analysis.repeats import RepeatFinder
from lifegame.app.session.notices import DIED, Notice
from lifegame.app.session.world_view import WorldView

_REMEMBERED, _LONGEST_LAG = 24, 12
_MAX_CELLS = 20_000
_GENERATIONS, _SECONDS = 2000, 0.15


class RepeatWatcher:
    """Watches the views of one unedited run, which it must be given in order."""

    def __init__(self) -> None:
        self._repeats: RepeatFinder | None = None
        self._populations = deque[int](maxlen=_REMEMBERED)
        self._observed, self._next_try = 0, 0
        self._is_done = False

    def observe(self, view: WorldView) -> Notice | None:
        """Take the next view. Returns a notice the first time that there is one to give."""
        if self._is_done:
            return None
        notice = self._notice(view)
        self._is_done = notice is not None
        return notice

    def _notice(self, view: WorldView) -> Notice | None:
        world, population = view.world, view.population
        if view.stays_empty:
            return Notice(view.generation, DIED)
        if world.dynamics.chance:
            return None
        if not self._repeats:
            self._repeats = RepeatFinder(world)
            return None
        self._populations.append(population)
        self._observed += 1
        repeat = self._repeats.observe(world, population)
        is_likely = repeat or (self._observed >= self._next_try and self._seems_periodic())
        if is_likely and population <= _MAX_CELLS:
            self._next_try = self._observed * 3 // 2  # Each try delays a frame, so they get rarer.
            found = Identifier(world, _GENERATIONS, _SECONDS).result()
            if found.kind == "dies" and found.lifespan == 0:  # Only its trail is left.
                return Notice(view.generation, DIED)
            if found.lifespan is not None and found.kind != "dies":
                text = _in_words(found.period, found.displacement, found.speed)
                return Notice(view.generation + found.lifespan, text, found.ash)
        return repeat and Notice(view.generation, "It has begun to repeat.")

    def _seems_periodic(self) -> bool:
        seen = list(self._populations)
        lags = range(1, _LONGEST_LAG + 1)
        return len(seen) == _REMEMBERED and any(seen[lag:] == seen[:-lag] for lag in lags)


def _in_words(period: int | None, displacement: object, speed: str | None) -> str:
    if displacement is None:
        return "It has settled: nothing will ever collide again."
    if speed:
        return f"It flies on for ever, at {speed}."
    return (
        "Nothing changes any more." if period == 1 else f"It repeats every {period:,} generations."
    )
