"""CensusWorker: it runs the census's driver, and does in Python what the driver asks for."""

import threading

import numpy as np

from lifegame.analysis.identifying import Identifier
from lifegame.analysis.identity import Identity
from lifegame.cells.quadtree import LEAF
from lifegame.compiler.block_layout import TILE
from lifegame.compiler.plan import plan_for
from lifegame.compiler.targets.native_kernels import tile_kernel
from lifegame.engines.tiled.driver import PlacedLeaf
from lifegame.engines.tiled.store import Tiles
from lifegame.search.census import driver, workspace
from lifegame.search.census.explaining import ShapeExplainer
from lifegame.search.census.replicators import undecided_replicator
from lifegame.search.census.shape_table import ShapeTable
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.tally import EXPLODES, KEPT_LONGEST, Tally
from lifegame.search.census.workspace import STRIDE, Cell, Cluster, Ship, Sighting, Workspace
from lifegame.worlds.world import World

_TILES, _EXPLODED_CELLS = 1 << 16, 30_000
_SPREADING_BIRTHS = 120
"""Gliders that collide far away cause fewer births than this, and a replicator soon causes more."""
_EXPLODING_BIRTHS = 1500
"""A soup that spreads with more births than this is exploding, and HashLife would be slow."""
_WORTH_HASHLIFE = 3
"""HashLife is tried if a spreading soup's limit is so many times its generation."""
_MAX_SHIPS, _MAX_SIGHTINGS = 256, 1 << 17
_EXTRA_GENERATIONS = 3000
"""The generations that `identify` is given for a soup that the driver has left undecided."""
_FIRST_BUDGET = 512
_UNSETTLED = -1
"""The lifespan of a soup that has none."""

_kept = threading.local()


def tally_of_soups(settings: CensusSettings, numbers: range) -> Tally:
    """The tally of these soups. Each thread keeps its worker, and the shapes that it has learnt."""
    if settings.rule.states > 2:  # The driver knows only two.
        return _tally_by_identify(settings, numbers)
    worker: CensusWorker | None = vars(_kept).pop("worker", None)
    if not (worker and worker.settings == settings):
        worker = CensusWorker(settings)
    tally = worker.tally_of(numbers)
    _kept.worker = worker  # One that was interrupted is not put back.
    return tally


def _tally_by_identify(settings: CensusSettings, numbers: range) -> Tally:
    tally, lifespans = Tally(len(numbers)), []
    for number in numbers:
        if found := _identified_unless_exploding(settings, number):
            lifespans.append((number, _count(settings, number, found, tally)))
        else:
            tally.unsettled[number] = EXPLODES
    tally.rank([each for each in lifespans if each[1] != _UNSETTLED])
    return tally


def _identified_unless_exploding(settings: CensusSettings, number: int) -> Identity | None:
    """The budget grows in stages, so that a soup that explodes is soon given up."""
    world, budget = World(settings.soup(number), engine="tiled", threads=1), _FIRST_BUDGET
    last, most = (
        settings.generations + _extra_generations(settings),
        _EXPLODED_CELLS + world.population,
    )
    while (found := Identifier(world, min(budget, last)).result()).kind == "undecided":
        if (found.population or 0) > most:
            return None
        if budget >= last:
            break
        budget *= 2
    return found


def exact_lifespan(settings: CensusSettings, number: int, about: int) -> int:
    """A soup's lifespan, which the driver has found only to within a few samples."""
    found = _identified(settings, number, about + 2 * STRIDE)
    return about if found.lifespan is None else found.lifespan


def _identified(settings: CensusSettings, number: int, reached: int) -> Identity:
    """What `identify` makes of a soup that is known not to settle long before `reached`."""
    world = World(settings.soup(number), engine="tiled", threads=1)
    return Identifier(world, reached + _extra_generations(settings), skip=reached).result()


def _extra_generations(settings: CensusSettings) -> int:
    return min(_EXTRA_GENERATIONS, max(settings.generations, 256))


class CensusWorker:
    """Counts batches of soups. It gets quicker as it learns the shapes that turn up."""

    def __init__(self, settings: CensusSettings) -> None:
        self.settings = settings
        _, height, width = settings.arrays(range(1)).shape
        self._leaves_down, self._leaves_across = -(-height // LEAF), -(-width // LEAF)
        self._work = Workspace(
            max_generations=settings.generations,
            max_population=_EXPLODED_CELLS + width * height,
            soup_side=max(width, height),
            spreading_births=_SPREADING_BIRTHS * settings.copies,
            grid=Tiles(_TILES, 1, tile_kernel(plan_for(settings.dynamics))).grid,
            placed=self._placed_leaves(width),
            activity=np.zeros(settings.generations // STRIDE + 2, np.int64),
            ungathered=np.zeros(TILE * _TILES, np.int64),
            cells=np.zeros(workspace.MAX_CELLS, Cell.dtype),
            clusters=np.zeros(workspace.MAX_CLUSTERS, Cluster.dtype),
            key=np.zeros(2 * workspace.MAX_SIDE, np.int64),
            ships=np.zeros(_MAX_SHIPS, Ship.dtype),
            sightings=np.zeros(_MAX_SIGHTINGS, Sighting.dtype),
        )
        self._shapes = ShapeTable(self._work, ShapeExplainer(settings))

    def tally_of(self, numbers: range) -> Tally:
        """Run the soups with these numbers."""
        tally = Tally(len(numbers))
        if self.settings.dynamics.schedule.first_step:  # The driver knows only the usual phases.
            lifespans = [
                _count(self.settings, n, _identified(self.settings, n, 0), tally) for n in numbers
            ]
        else:
            self._load(numbers)
            while (outcome := driver.settle_soups(self._work)) != workspace.DONE:
                self._help_driver(outcome, numbers, tally)
            self._count_sightings(numbers, tally)
            lifespans = np.asarray(self._work.lifespans).tolist()
        longest = np.argsort(np.negative(lifespans), kind="stable")[:KEPT_LONGEST].tolist()
        tally.rank([(numbers[soup], lifespans[soup]) for soup in longest if lifespans[soup] >= 0])
        return tally

    def _placed_leaves(self, width: int) -> np.ndarray:
        corner = max(TILE - width, 0) // 2  # A small soup starts in the middle of one tile.
        placed = np.zeros(self._leaves_down * self._leaves_across, PlacedLeaf.dtype)
        placed["index"] = np.arange(len(placed))
        rows, columns = np.divmod(placed["index"], self._leaves_across)
        placed["x"], placed["y"] = corner + columns * LEAF, corner + rows * LEAF
        return placed

    def _load(self, numbers: range) -> None:
        soups, rows, columns = self.settings.arrays(numbers), self._leaves_down, self._leaves_across
        packed = np.packbits(soups, axis=2, bitorder="little")
        padded = np.zeros((len(numbers), rows * LEAF, columns * LEAF // 8), np.uint8)
        padded[:, : packed.shape[1], : packed.shape[2]] = packed
        words = padded.view(np.uint32)
        leaves = np.ascontiguousarray(words.reshape(-1, rows, LEAF, columns).swapaxes(2, 3))
        self._work.update(leaves=leaves, lifespans=np.zeros(len(numbers), np.int64))
        self._work.update(soup=0, is_painted=0, sighting_count=0)

    def _help_driver(self, outcome: int, numbers: range, tally: Tally) -> None:
        """Do what the driver has returned for."""
        work, number = self._work, numbers[self._work.soup]
        if outcome == workspace.PAUSED:
            self._count_sightings(numbers, tally)
        elif outcome == workspace.NEW_SHAPE and self._shapes.has_room:
            self._shapes.learn()
        elif outcome == workspace.NEW_SHAPE:
            self._count_sightings(numbers, tally)
            self._shapes.clear()
        elif outcome == workspace.EXPLODED:
            tally.unsettled[number] = EXPLODES
            self._end_soup(_UNSETTLED)
        elif outcome == workspace.SPREADING:
            if found := self._undecided_replicator(number):
                self._end_soup(_count(self.settings, number, found, tally))
        else:
            found = _identified(self.settings, number, STRIDE * work.samples)
            if outcome == workspace.UNDECIDED and found.kind == "undecided":
                work.failures = -work.samples  # It only looked settled, so it runs on for a while.
            else:
                self._end_soup(_count(self.settings, number, found, tally))

    def _undecided_replicator(self, number: int) -> Identity | None:
        """What the driver and `identify` would make of this soup, if HashLife can tell sooner."""
        settings, work = self.settings, self._work
        given_up_at = STRIDE * -(-settings.generations // STRIDE)  # Rounded up to a sample.
        if given_up_at < _WORTH_HASHLIFE * STRIDE * work.samples:
            return None
        if (
            workspace.births_in(work.activity[work.samples - 1])
            > _EXPLODING_BIRTHS * settings.copies
        ):
            return None
        last = given_up_at + _extra_generations(settings)
        return undecided_replicator(settings, number, last, work.max_population, _TILES)

    def _end_soup(self, lifespan: int) -> None:
        work = self._work
        work.lifespans[work.soup] = lifespan
        work.update(soup=work.soup + 1, is_painted=0, keeps_ships=0, has_spread=0)

    def _count_sightings(self, numbers: range, tally: Tally) -> None:
        """Move the driver's sightings into the tally."""
        sightings = np.asarray(self._work.sightings)[: self._work.sighting_count]
        shapes, first, counts = np.unique(sightings["shape"], return_index=True, return_counts=True)
        soups = sightings["soup"][first]
        for shape, soup, count in zip(
            shapes.tolist(), soups.tolist(), counts.tolist(), strict=True
        ):
            for code in self._shapes.codes[shape]:
                tally.count(code, count, numbers[soup])
        self._work.sighting_count = 0


def _count(settings: CensusSettings, number: int, found: Identity, tally: Tally) -> int:
    """Count a soup that `identify` has examined, and return its lifespan."""
    is_late = found.lifespan is not None and found.lifespan > settings.generations
    if found.objects is None or found.lifespan is None or is_late:
        limit = f", past the limit of {settings.generations:,}"
        tally.unsettled[number] = found.headline + (limit if is_late else "")
        return _UNSETTLED
    for code, count in found.objects.items():
        tally.count(code, count, number)
    return found.lifespan
