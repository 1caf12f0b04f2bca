"""Taking a soup that holds a replicator to the census's limit with HashLife.

Such a soup never settles, and takes the driver a thousand times as long as a usual one.
All that the census reports of it is its population where the search ends, which HashLife finds
quickly. That holds only if the search would not have ended sooner, so three things are checked:

1. The soup does not explode: its population is within the limit whenever the driver would count it.
2. It does not cover so much ground that the driver would run out of tiles.
3. It is neither ash nor a gun or puffer. Past the end, its population still falls by a great deal,
   as it does when a replicator's copies destroy each other.

A soup that fails a check is left to the driver.
"""

from lifegame.analysis.identity import Identity
from lifegame.cells.quadtree import LEAF, Cells
from lifegame.compiler.block_layout import TILE
from lifegame.engines.hashlife.engine import HashLifeEngine
from lifegame.engines.profile import Setup
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.workspace import SAMPLES_BETWEEN_COUNTS, STRIDE
from lifegame.space.geometry import Point, Rect

_MAX_RECORDS, _MEMORY = 1_500_000, 100 * 10**6
"""A soup that needs more is too chaotic for HashLife to be quick."""
_COUNTS_BETWEEN_SURVEYS = 8
_SQUARE_LEVELS = 3
_SQUARE = LEAF << _SQUARE_LEVELS
"""The side of the squares in which the ground that a soup covers is surveyed."""
_TILES_PER_SQUARE = 2 * (_SQUARE // TILE) ** 2
"""Twice as many as fit in one, to allow for the trail that a ship leaves between two surveys."""
_LATER_STRIDE, _LATER_COUNTS, _LATER_TRIES = 1024, 4, 6
_GREAT_FALL, _GREAT_SHARE = 1000, 1 / 8
"""A great fall is so many cells for each of a symmetric soup's copies, plus a share of the peak."""


def undecided_replicator(
    settings: CensusSettings, number: int, last: int, max_population: int, max_tiles: int
) -> Identity | None:
    """The soup as undecided in the generation `last`, or None if it fails one of the checks."""
    engine = HashLifeEngine(Setup(settings.dynamics, threads=1, memory=_MEMORY))
    engine.load(settings.soup(number).cells, 0)
    stride, covered = STRIDE * SAMPLES_BETWEEN_COUNTS, set[Point]()
    while count := min((last - engine.generation) // stride, _COUNTS_BETWEEN_SURVEYS):
        populations = engine.populations(stride, count, _MAX_RECORDS)
        if not populations or max(populations) > max_population:
            return None
        covered |= _squares_of(engine.snapshot())
        if _TILES_PER_SQUARE * len(covered) > max_tiles:
            return None
    at_last = engine.populations(last - engine.generation, 1, _MAX_RECORDS)
    if not (at_last and _falls_greatly(engine, at_last[0], settings.copies)):
        return None
    return Identity(
        "undecided", settings.rule, settings.dynamics.board, last, population=at_last[0]
    )


def _falls_greatly(engine: HashLifeEngine, peak: int, copies: int) -> bool:
    """Whether the population, now `peak`, soon falls by more than oscillators could explain."""
    for _ in range(_LATER_TRIES):
        if not (populations := engine.populations(_LATER_STRIDE, _LATER_COUNTS, _MAX_RECORDS)):
            return False
        for population in populations:
            if peak - population >= _GREAT_FALL * copies + _GREAT_SHARE * peak:
                return True
            peak = max(peak, population)
    return False


def _squares_of(cells: Cells) -> set[Point]:
    """The column and row of each square that holds cells."""
    across = -(-cells.square.width // _SQUARE)
    _, columns, rows = cells.nodes_in(Rect(0, 0, across, across), _SQUARE_LEVELS)
    columns, rows = columns + cells.x // _SQUARE, rows + cells.y // _SQUARE
    return set(zip(columns.tolist(), rows.tolist(), strict=True))
