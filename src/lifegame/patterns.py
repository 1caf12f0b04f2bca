"""Pattern: cells with their positions, and what came with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from lifegame.cells import algebra, bits, convert
from lifegame.cells.bits import States
from lifegame.cells.quadtree import EMPTY, Cells
from lifegame.dynamics import Dynamics
from lifegame.errors import BoardError, LifeError, quoted
from lifegame.rules import LIFE, Rule, RuleLike, as_rule
from lifegame.space.boards import Board, Plane, as_board, split_board
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.order import Order, as_order, plain_order_name
from lifegame.util import memory, notebook
from lifegame.util.integers import counted, readable, whole

_REPR_WIDTH, _REPR_HEIGHT = 72, 36
_MORE_SYMBOLS = "23456789abcdefghijklmnopqrstuvwxyz"

Area = Rect | tuple[int, int, int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """Immutable cells. Patterns are equal when their cells are, positions included.

    `|`, `&`, `-` and `^` treat patterns as sets of cells. Iterating gives each (x, y) that is
    not dead. `size` is the width and height that the source declared, blank margins included.
    `order` is that in which a finite board's cells are updated, and `seed` is a random order's.
    """

    cells: Cells = EMPTY
    _: KW_ONLY
    rule: Rule | None = None
    board: Board | None = None
    order: str = "synchronous"
    seed: int | None = None
    size: Size | None = None
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.cells, Cells):
            raise LifeError("make a Pattern with Pattern.from_numpy, Pattern.from_cells or parse")

    @classmethod
    def from_numpy(cls, array: ArrayLike, x: int = 0, y: int = 0) -> "Pattern":
        """The cells of any array-like, indexed [y, x], with its corner at (x, y)."""
        states = np.atleast_2d(bits.as_states(bits.as_array(array)))
        if states.ndim != 2:
            raise LifeError(f"a pattern needs a 2-D array, not one of shape {states.shape}")
        cells = convert.from_states(states, whole(x, "x"), whole(y, "y"))
        return cls(cells, size=(states.shape[1], states.shape[0]))

    @classmethod
    def from_cells(cls, cells: Iterable[Point] | Mapping[Point, int]) -> "Pattern":
        """Live cells at each (x, y), or the states that a mapping gives them."""
        try:
            states = cells if isinstance(cells, Mapping) else dict.fromkeys(cells, 1)
            points = [(whole(x, "x"), whole(y, "y")) for x, y in states]
        except (TypeError, ValueError):
            raise LifeError("each cell must be a pair (x, y)") from None
        values = bits.as_states(bits.as_array(list(states.values()))).tolist()
        return cls(convert.from_points(dict(zip(points, values, strict=True))))

    @classmethod
    def random(
        cls, width: int, height: int, density: float = 0.5, seed: int | None = None
    ) -> "Pattern":
        """A soup in which each cell is alive with probability `density`."""
        area = Rect(0, 0, whole(width, "the width", 1), whole(height, "the height", 1))
        if not (isinstance(density, Real) and 0 <= density <= 1):
            raise LifeError(f"the density must be from 0 to 1, not {quoted(density)}")
        memory.require(
            (area.width + 64) * (area.height + 64) // 3,
            f"a soup of {readable(area.width)} by {readable(area.height)} cells",
        )
        rng = np.random.default_rng(None if seed is None else whole(seed, "the seed", 0))
        words = np.empty((area.height, 1, bits.words_for(area.width)), np.uint64)
        for band in area.bands(max(1, (1 << 20) // area.width)):
            alive = rng.random((band.height, band.width), np.float32) < density
            words[band.y : band.bottom] = bits.pack(alive.view(np.uint8), 1)
        return cls(convert.from_words(words), size=area.size)

    @property
    def population(self) -> int:
        return self.cells.population

    @property
    def bounds(self) -> Rect:
        """The smallest rectangle around the cells; zero-sized when there are none."""
        return self.cells.bounds

    @property
    def dynamics(self) -> Dynamics:
        """How it evolves: under B3/S23 on the plane, unless it came with another rule or board."""
        rule, board = self.rule or LIFE, self.board or Plane()
        return Dynamics(rule.transition, board, Order(self.order, self.seed))

    @property
    def background(self) -> int:
        """The state at an endless line's far ends. Set algebra, `population` and `bounds` are of
        the cells that differ from it.
        """
        return self.dynamics.background(self.generation) if self.rule else 0

    @property
    def frame(self) -> Rect:
        """The field that the cells stand in: a finite board, or the declared size, or `bounds`."""
        declared = Rect(0, 0, *self.size or (0, 0))
        unbounded = declared if declared.covers(self.bounds) else self.bounds
        return self.board.span(unbounded) if self.board else unbounded

    def get(self, x: int, y: int) -> int:
        """The state of one cell."""
        return self.cells.state_at(whole(x, "x"), whole(y, "y")) ^ self.background

    def to_numpy(self, area: Area | None = None) -> States:
        """The states [y, x] in `area`; by default all of a finite board, or else `bounds`."""
        shown = self.placed() if area is None else self
        area = ((self.board and self.board.area) or shown.bounds) if area is None else as_area(area)
        return against(self.background, convert.to_states(shown.cells, area))

    def replace(
        self,
        *,
        rule: RuleLike | None = None,
        board: Board | str | None = None,
        order: str | None = None,
        seed: int | None = None,
        **details: Any,
    ) -> "Pattern":
        """The same cells with another rule, board, order, generation, name, author or comments.

        An endless board has only the synchronous order, so the pattern's own goes with its board.
        """
        if isinstance(rule, str):
            rule, suffix_board = split_board(rule)
            if suffix_board and board and as_board(board, self.size) != suffix_board:
                raise BoardError(f"the rule names the board {suffix_board}, but {board} is given")
            board = board or suffix_board
        if rule is not None:
            details["rule"] = as_rule(rule)
        if board is not None:
            details["board"] = as_board(board, self.size or self.bounds.size)
        if board is not None or order is not None or seed is not None:
            board = details.get("board", self.board)
            if order is None:
                order = self.order if board and board.area else "synchronous"
            if seed is None and plain_order_name(order) == self.order:
                seed = self.seed
            details["order"], details["seed"] = as_order(order, seed, board)
        if "generation" in details:
            details["generation"] = whole(details["generation"], "the generation", 0)
        if isinstance(comments := details.get("comments"), str):
            details["comments"] = tuple(comments.splitlines())
        return replace(self, **details)

    def placed(self) -> "Pattern":
        """The pattern on its board: as it is if every cell lies inside, and otherwise centred."""
        return self.shift(*self.board.fit(self.bounds)) if self.board else self

    def shift(self, dx: int, dy: int) -> "Pattern":
        """The pattern moved right by dx and down by dy."""
        return replace(self, cells=self.cells.shift(whole(dx, "dx"), whole(dy, "dy")))

    def rotate(self, degrees: int = 90) -> "Pattern":
        """The pattern turned clockwise. The top-left corner of its bounds stays where it is."""
        turns, rest = divmod(whole(degrees, "the angle") % 360, 90)
        if rest:
            raise LifeError(f"a pattern turns by a multiple of 90 degrees, not by {degrees}")
        cells, size = self.cells, self.size
        if turns % 2:
            cells, size = algebra.transpose(cells), size and (size[1], size[0])
        if turns in (1, 2):
            cells = algebra.mirror_x(cells)
        if turns in (2, 3):
            cells = algebra.mirror_y(cells)
        return replace(self._in_place(cells), size=size)

    def flip(self, direction: Literal["horizontal", "vertical"] = "horizontal") -> "Pattern":
        """The pattern within the same bounds, with left and right, or top and bottom, swapped."""
        if direction not in ("horizontal", "vertical"):
            raise LifeError(f"a flip is 'horizontal' or 'vertical', not {quoted(direction)}")
        mirror = algebra.mirror_x if direction == "horizontal" else algebra.mirror_y
        return self._in_place(mirror(self.cells))

    def crop(self, x: int, y: int, width: int, height: int) -> "Pattern":
        """Only the cells in this rectangle, each where it was."""
        area = as_area((x, y, width, height))
        return replace(self, cells=algebra.crop(self.cells, area), size=area.size)

    def __or__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, algebra.union)

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, algebra.intersection)

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, algebra.difference)

    def __xor__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, algebra.symmetric_difference)

    def __le__(self, other: "Pattern") -> bool:
        return not self - other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return algebra.equal(self.cells, other.cells)

    def __hash__(self) -> int:
        x, y, width, height = self.bounds
        corner = self.to_numpy((x, y, min(width, 64), min(height, 64)))
        return hash((self.population, self.bounds, corner.tobytes()))

    def __bool__(self) -> bool:
        return bool(self.cells)

    def __iter__(self) -> Iterator[Point]:
        return (point for point, _ in convert.to_points(self.cells))

    def __contains__(self, point: Point) -> bool:
        return self.get(*point) != 0

    def _repr_png_(self) -> bytes | None:
        return notebook.picture_of(self)

    def __repr__(self) -> str:
        x, y, width, height = self.bounds
        facts = [counted(self.population, "cell"), f"{width}x{height} at ({x}, {y})"]
        facts += [str(fact) for fact in (self.rule and self.rule.label, self.board) if fact]
        facts += [f"{self.order} order"] if self.order != "synchronous" else []
        facts += [f"generation {self.generation:,}"] if self.generation else []
        title = f"<Pattern{f' {self.name!r}' if self.name else ''}: {', '.join(facts)}>"
        if not self or width > _REPR_WIDTH or height > _REPR_HEIGHT:
            return title
        return f"{title}\n{draw(self.to_numpy(self.bounds), '.O')}"

    def _in_place(self, cells: Cells) -> "Pattern":
        dx, dy = self.bounds.x - cells.bounds.x, self.bounds.y - cells.bounds.y
        return replace(self, cells=cells.shift(dx, dy))

    def _combined(self, other: object, merge: Callable[[Cells, Cells], Cells]) -> "Pattern":
        """A new pattern, so it takes how it evolves, but no name or comments."""
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        on_board = self if self.board else other
        return Pattern(
            merge(self.cells, other.cells),
            rule=self.rule or other.rule,
            board=on_board.board,
            order=on_board.order,
            seed=on_board.seed,
            size=self.size if self.size == other.size else None,
            generation=self.generation,
        )


def moved_to(pattern: Pattern, x: int, y: int) -> Pattern:
    """The pattern with the top-left corner of its bounds at (x, y)."""
    return pattern.shift(x - pattern.bounds.x, y - pattern.bounds.y)


def is_same_shape(first: Pattern, second: Pattern) -> bool:
    """Whether the two have the same cells, wherever each lies."""
    return moved_to(first, second.bounds.x, second.bounds.y) == second


def as_area(area: Area) -> Rect:
    """A user's (x, y, width, height), checked."""
    try:
        x, y, width, height = area
    except (TypeError, ValueError):
        raise LifeError(f"an area is (x, y, width, height), not {quoted(area)}") from None
    return Rect(whole(x, "x"), whole(y, "y"), whole(width, "width", 0), whole(height, "height", 0))


def against(background: int, differences: States) -> States:
    return differences ^ np.uint8(background) if background else differences


def draw(states: States, symbols: str) -> str:
    """The array as lines of text, given the symbols for the states 0 and 1."""
    table = np.frombuffer((symbols + _MORE_SYMBOLS).ljust(256, "+").encode(), np.uint8)
    lines = np.full((states.shape[0], states.shape[1] + 1), ord("\n"), np.uint8)
    lines[:, :-1] = table[states]
    return lines.tobytes()[:-1].decode("ascii")
