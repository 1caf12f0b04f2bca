"""Activity: how much of a world is changing, and whether that is still falling."""

from dataclasses import dataclass

from lifegame.engines.profile import Workload

_SETTLING = 0.15  # A soup's activity falls faster than with this power of its age.
_LEAST_AGE_RATIO = 1.2  # Two measures tell a trend only if they are this far apart.


@dataclass
class Activity:
    """What the measures of a world so far say of it."""

    is_settling: bool = True
    _busy_share: float = 0.5
    _earlier: tuple[int, int] | None = None
    """An age in generations, and the changes that were measured then."""

    def observe(self, workload: Workload, age: int) -> None:
        if workload.distinct_tiles is not None:  # A pattern that repeats its tiles is no soup.
            self.is_settling = workload.tiles < 4 * workload.distinct_tiles
        if workload.busy_tiles is None or workload.changes is None:
            return
        self._busy_share = workload.busy_tiles / max(workload.tiles, 1)
        if self._earlier and age > _LEAST_AGE_RATIO * self._earlier[0]:
            earlier_age, changes = self._earlier
            self.is_settling = workload.changes < changes * (earlier_age / age) ** _SETTLING
            self._earlier = None
        self._earlier = self._earlier or (age, workload.changes)

    def forget_trend(self) -> None:
        """Each engine measures changes in its own way, so a trend cannot span two."""
        self._earlier = None

    def completed(self, workload: Workload) -> Workload:
        """The workload with a guess at its busy tiles, if its engine could not count them."""
        if workload.busy_tiles is not None:
            return workload
        return workload._replace(busy_tiles=workload.tiles * self._busy_share)
