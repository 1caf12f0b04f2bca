"""What a page can hold and run. Anything else is refused, with the cause."""

from lifegame.cells.bits import planes_for
from lifegame.compiler.circuit import MAX_SIDEWAYS
from lifegame.compiler.lowering import why_no_circuit
from lifegame.compiler.plan import plan_for
from lifegame.errors import BoardError, LifeError, RuleError, TooLargeError
from lifegame.patterns import Pattern
from lifegame.rules import LIFE
from lifegame.util.integers import readable

MAX_CELLS = 2048**2
"""The live cells of a world, and all the cells of a finite board."""
MAX_TILE_BYTES = 1 << 26
MAX_NUMBER = 10**15
"""For a coordinate or a generation, which a browser holds in a float."""
_TILE_BYTES_PER_LEAF = 1024
_INSTEAD = "a GIF or a video can show it"


def check_can_run(pattern: Pattern) -> None:
    """Raise LifeError unless a page can step this pattern's rule on its board."""
    dynamics, label = pattern.dynamics, (pattern.rule or LIFE).label
    board = dynamics.board
    if dynamics.chance:
        raise RuleError(f"a web page cannot run alpha, noise or probabilities: {_INSTEAD}")
    if not dynamics.is_synchronous:
        raise LifeError(f"a web page cannot run the {dynamics.order.name} order: {_INSTEAD}")
    if dynamics.reach > MAX_SIDEWAYS or not plan_for(dynamics).steps_blocks:
        trouble = why_no_circuit(dynamics.transition)
        raise RuleError(f"a web page cannot run {label}, which {trouble}: {_INSTEAD}")
    if board.has_edges and not board.area:
        raise BoardError(f"a web page runs the plane or a finite board, not {board}: {_INSTEAD}")
    if board.area and board.area.area > MAX_CELLS:
        raise TooLargeError(
            f"a web page's board is limited to {MAX_CELLS:,} cells, as in 2048x2048"
        )


def check_fits(pattern: Pattern) -> None:
    """Raise TooLargeError unless a page has room for these cells."""
    if pattern.population > MAX_CELLS:
        cells = readable(pattern.population)
        raise TooLargeError(f"a web page is limited to {MAX_CELLS:,} cells, and this has {cells}")
    bounds, planes = pattern.bounds, planes_for(pattern.dynamics.transition.states)
    numbers = pattern.generation, bounds.x, bounds.y, bounds.right, bounds.bottom
    if max(map(abs, numbers)) > MAX_NUMBER:
        raise TooLargeError("a web page is limited to generations and positions of 10^15")
    tile_bytes = pattern.cells.leaf_count * planes * _TILE_BYTES_PER_LEAF
    if tile_bytes > MAX_TILE_BYTES:
        raise TooLargeError(f"its cells are spread too widely for a web page's memory: {_INSTEAD}")
