"""The native memory of the census's driver, and the reasons for which the driver returns."""

from lifegame.engines.native import Array, Constant, Record, Registers, UInt32
from lifegame.engines.tiled.driver import PlacedLeaf
from lifegame.engines.tiled.grid import Grid

DONE = 0
PAUSED = 1
"""It has worked for a while, or has no room for more results."""
NEW_SHAPE = 2
"""It needs Python to explain the shape in `Workspace.key`."""
UNDECIDED = 3
"""The soup looks settled, but known shapes cannot prove it."""
GIVEN_UP = 4
EXPLODED = 5
SPREADING = 6
"""Much is changing far from where the soup began, so it may hold a replicator."""
NOT_YET = 7
"""Two objects may still collide. This one never reaches Python."""

# The kinds of shape.
UNSETTLED = 0
"""It does not repeat."""
STATIONARY = 1
"""It keeps to the cells of its two generations."""
ROAMING = 2
"""It moves, or has a longer period, so its whole trajectory must be clear."""
SHIP = 3
"""It roams, and is the same shape in another place at every sample."""

MAX_CELLS, MAX_CLUSTERS, MAX_SIDE = 1 << 18, 1 << 14, 62
SHAPE_SLOTS = 1 << 17
NEAR = 2
"""Cells that are further apart than this share no neighbour."""
STRIDE = 12
"""The generations between two samples of a soup's activity."""
SAMPLES_BETWEEN_COUNTS = 32
"""How often a soup's population is counted, to see whether it has exploded."""


def activity_of(came: int, gone: int) -> int:
    """The numbers of cells that have come and gone in two generations, as one sample."""
    return came << 32 | gone


def births_in(activity: int) -> int:
    """The number of cells that have come."""
    return activity >> 32


class Cell(Record):
    """A cell that is alive in this generation or in the last. Its x and y count within its tile
    while its cluster is being gathered, and on the plane after that.
    """

    tile: int
    x: int
    y: int
    was_alive: UInt32
    is_alive: UInt32


class MovingBox(Record):
    """The fields of an `analysis.moving_boxes.Trajectory`."""

    left: float
    top: float
    right: float
    bottom: float
    dx: float
    dy: float


class Shape(MovingBox):
    """Two generations of some cells, which Python has explained."""

    kind: int
    key_start: int
    key_length: int

    # The rest is read only for a SHIP.
    width: int
    height: int
    """The size of its key."""
    population: int
    activity: int
    step_x: int
    step_y: int
    """How far it moves from one sample to the next."""


class Ship(MovingBox):
    """A ship that is off the grid. It is placed as if it had been flying since generation 0."""

    shape: int
    x: int
    y: int
    """The corner of its key."""


class Cluster(MovingBox):
    """Cells that lie close together. Clusters that may touch later are joined into a *group*."""

    first_cell: int
    stop_cell: int
    group: int
    """The first cluster of its group. That one holds the whole group's shape and trajectory."""
    shape: int


class Sighting(Record):
    """One shape in the ash of one soup."""

    soup: UInt32
    shape: UInt32


class Workspace(Registers):
    """All that one worker's driver works in."""

    soup: int
    """The one being worked on, counted within the batch."""
    is_painted: int
    samples: int
    """How many entries `activity` has."""
    failures: int
    """How many proofs of this soup have been undecided."""
    lifespan: int
    sighting_count: int
    key_length: int
    free_slot: int
    """Where in `shape_slots` a new shape belongs."""
    ship_count: int
    ship_travel: int
    """The columns and rows that this soup's ships have crossed while they were off the grid."""
    keeps_ships: int
    """1 if this soup's ships must stay on the grid."""
    has_spread: int
    """1 once the driver has returned SPREADING for this soup."""

    max_generations: Constant
    max_population: Constant
    soup_side: Constant
    spreading_births: Constant
    """A soup is SPREADING once so many cells are born far away in two generations."""
    grid: Grid
    leaves: Array[UInt32]
    """The batch's soups, one after another."""
    placed: Array[PlacedLeaf]
    """Where the leaves of any one soup go."""
    activity: Array[int]
    ungathered: Array[int]
    """The cells that are in no cluster yet, as [tile, row]."""
    cells: Array[Cell]
    clusters: Array[Cluster]
    key: Array[int]
    """A group's cells, moved to the origin: each row in the last generation, and then in this."""
    shapes: Array[Shape]
    """Shape 0 stands for none."""
    shape_keys: Array[int]
    shape_slots: Array[UInt32]
    """A hash table from keys to shapes."""
    ships: Array[Ship]
    sightings: Array[Sighting]
    lifespans: Array[int]
    """One for each soup of the batch."""
