"""Activity: how much of a world is changing, and whether that is still falling."""

from dataclasses import dataclass

from lifegame.cells.quadtree import Cells
from lifegame.engines.profile import Workload

_SETTLING = 0.15  # A soup's activity falls faster than with this power of its age.
_LEAST_AGE_RATIO = 1.2  # Two measures tell a trend only if they are this far apart.
_SOUP_VARIETY = 0.75  # Ash and machines repeat the same few rows.
_SOUP_CELLS_PER_TILE = 64  # Most of them also have far fewer cells.
_SAMPLED_LEAVES = 64
_LEAST_SOUP_TILES = 8
_LEAST_TREND_TILES = 200  # The activity of a smaller pattern rises and falls by chance.


@dataclass
class Activity:
    """What the measures of a world so far say of it."""

    is_settling: bool = True
    _began_as_soup: bool = False
    _busy_tiles: float | None = None
    """The last count, until it has been compared with the tiles of an engine that has none."""
    _busy_share: float = 1
    _earlier: tuple[int, int] | None = None
    """An age in generations, and the changes that were measured then."""

    def observe(self, workload: Workload, age: int) -> None:
        if workload.variety is not None:
            self.is_settling = self._began_as_soup = _is_like_soup(workload)
        if workload.busy_tiles is None or workload.changes is None:
            if self._busy_tiles is not None:
                self._busy_share = self._busy_tiles / max(workload.tiles, 1)
            self._busy_tiles = None
            return
        self._busy_tiles = workload.busy_tiles
        if self._earlier and age > _LEAST_AGE_RATIO * self._earlier[0]:
            earlier_age, changes = self._earlier
            is_falling = workload.changes < changes * (earlier_age / age) ** _SETTLING
            is_telling = self._began_as_soup or workload.busy_tiles >= _LEAST_TREND_TILES
            self.is_settling = is_falling and is_telling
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


def variety_of(cells: Cells) -> float:
    """The share of some sampled rows of 32 cells that are unlike all the others."""
    sample = cells.leaves[:: len(cells.leaves) // _SAMPLED_LEAVES + 1, 0]
    rows = sample[sample != 0]
    # A leaf that the tree holds once for many places is no less repetitive for that.
    unshared = len(cells.leaves) / max(cells.leaf_count, len(cells.leaves))
    return unshared * len(set(rows.tolist())) / max(len(rows), 1)


def _is_like_soup(workload: Workload) -> bool:
    """Whether it has many tiles, which are crowded and varied."""
    tiles, cells, variety = workload.tiles, workload.population or 0, workload.variety or 0
    is_crowded = cells > _SOUP_CELLS_PER_TILE * tiles
    return tiles >= _LEAST_SOUP_TILES and is_crowded and variety > _SOUP_VARIETY
