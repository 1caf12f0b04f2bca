"""Pattern: an immutable set of cells, with its rule, board and other details."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegame.cells import algebra, bits, convert
from lifegame.cells.bits import States
from lifegame.cells.quadtree import EMPTY, Cells
from lifegame.cells.text import draw
from lifegame.dynamics import Dynamics, shift_keeping_parity
from lifegame.errors import BoardError, LifeError, TooLargeError, quoted
from lifegame.rules import LIFE, Rule, RuleLike, as_rule
from lifegame.rules.shapes import canonical_form
from lifegame.space.boards import Board, Plane, as_board, split_board
from lifegame.space.boards.spelling import check_same_board
from lifegame.space.geometry import Area, Point, Rect, Size, as_area, as_size, with_even_corner
from lifegame.space.updates import Updates, as_probability
from lifegame.util import memory, notebook
from lifegame.util.integers import as_integer, counted, readable
from lifegame.util.public import public

_REPR_WIDTH, _REPR_HEIGHT = 72, 36
_LONGEST_PERIOD, _MAX_CANONICAL_CELLS, _MAX_TILES = 5000, 10**6, 10**18


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """An immutable set of cells with their positions and states.

    Make one with `parse`, `load`, `pattern`, `Pattern.from_numpy`, `Pattern.from_cells` or
    `Pattern.random`. x grows right and y grows down.

    Two patterns are equal when their cells are equal, positions included. `|`, `&`, `-`, `^` and
    `<=` treat patterns as sets of cells. Iterating gives the (x, y) of each cell that is not dead,
    in reading order, and `(x, y) in pattern` tests one cell.

    These attributes come with the cells, and `replace` changes them:

    - `rule`, `board`: how the pattern evolves, or None if its source did not say.
    - `order`: how a finite board's cells take turns: "synchronous", "in-place" or "random".
    - `alpha`, `noise`: the chance that a cell takes its turn, and that its new state is replaced.
    - `seed`: the seed of whatever is random in how it evolves, or None.
    - `size`: the (width, height) that the source declared, blank margins included, or None.
    - `generation`, `name`, `author`, `comments`: as a pattern file records them.

    >>> glider = lg.Pattern.from_numpy([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    >>> glider | glider.flip().shift(5, 0)
    <Pattern: 10 cells, 8x3 at (0, 0)>
    .O....O.
    ..O..O..
    OOO..OOO
    """

    cells: Cells = EMPTY
    _: KW_ONLY
    rule: Rule | None = None
    board: Board | None = None
    order: str = "synchronous"
    alpha: float = 1.0
    noise: float = 0.0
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
        """The pattern whose states are in `array`, with the array's top-left cell at (x, y).

        `array` is any array-like of booleans or of whole numbers from 0 to 255, indexed [y, x]. A
        one-dimensional array is one row.

        >>> list(lg.Pattern.from_numpy([[0, 1, 1]], x=10))
        [(11, 0), (12, 0)]
        """
        states = np.atleast_2d(bits.as_states(bits.as_array(array)))
        if states.ndim != 2:
            raise LifeError(f"a pattern needs a 2-D array, not one of shape {states.shape}")
        cells = convert.from_states(states, as_integer(x, "x"), as_integer(y, "y"))
        return cls(cells, size=(states.shape[1], states.shape[0]))

    @classmethod
    def from_cells(cls, cells: Iterable[Point] | Mapping[Point, int]) -> "Pattern":
        """The pattern with a live cell at each (x, y) in `cells`.

        `cells` may instead be a mapping from each (x, y) to its state.

        >>> lg.Pattern.from_cells({(0, 0): 1, (2, 0): 3}).to_numpy().tolist()
        [[1, 0, 3]]
        """
        try:
            states = cells if isinstance(cells, Mapping) else dict.fromkeys(cells, 1)
            points = [(as_integer(x, "x"), as_integer(y, "y")) for x, y in states]
        except (TypeError, ValueError):
            raise LifeError("each cell must be a pair (x, y)") from None
        values = bits.as_states(bits.as_array(list(states.values()))).tolist()
        return cls(convert.from_points(dict(zip(points, values, strict=True))))

    @classmethod
    def random(
        cls, width: int, height: int, density: float = 0.5, seed: int | None = None
    ) -> "Pattern":
        """A random soup of `width` by `height` cells, with its top-left corner at (0, 0).

        Each cell is alive with probability `density`. The same `seed` gives the same soup.

        >>> lg.Pattern.random(16, 16, seed=1) == lg.Pattern.random(16, 16, seed=1)
        True
        """
        area = Rect(0, 0, as_integer(width, "the width", 1), as_integer(height, "the height", 1))
        density = as_probability(density, "the density")
        memory.require(
            (area.width + 64) * (area.height + 64) // 3,
            f"a soup of {readable(area.width)} by {readable(area.height)} cells",
        )
        rng = np.random.default_rng(None if seed is None else as_integer(seed, "the seed", 0))
        words = np.empty((area.height, 1, bits.words_for(area.width)), np.uint64)
        for band in area.bands(max(1, (1 << 20) // area.width)):
            alive = rng.random((band.height, band.width), np.float32) < density
            words[band.y : band.bottom] = bits.pack(alive.view(np.uint8), 1)
        return cls(convert.from_words(words), size=area.size)

    @classmethod
    def join(cls, patterns: Iterable["Pattern"]) -> "Pattern":
        """The cells of all the patterns, as `|` gives them, but far sooner when there are many.

        >>> lg.Pattern.join(lg.pattern("block").shift(4 * n, 0) for n in range(100)).population
        400
        """
        from lifegame.cells.joining import joined

        is_one = isinstance(patterns, Pattern) or not isinstance(patterns, Iterable)
        parts: list[Any] = [patterns] if is_one else list(patterns)
        if not all(isinstance(each, Pattern) for each in parts):
            raise LifeError("join takes Patterns, in a list or from a generator")
        if len(parts) < 2:
            return parts[0] if parts else cls()
        on_board = next((each for each in parts if each.board), parts[-1])
        return Pattern(
            joined(each.cells for each in parts),
            rule=next((each.rule for each in parts if each.rule), None),
            board=on_board.board,
            **updates_of(on_board)._asdict(),
            generation=parts[0].generation,
        )

    @property
    def apgcode(self) -> str | None:
        """Catagolue's code for it, alone on the plane.

        None unless it repeats from the start, within 150,000 cells a period and 2,000 a side.

        >>> lg.pattern("glider").apgcode
        'xq4_153'
        """
        found = public("identify")(self.replace(board=Plane()), generations=_LONGEST_PERIOD)
        return None if found.lifespan else found.apgcode

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self.cells.population

    @property
    def bounds(self) -> Rect:
        """The smallest Rect around the cells that are not dead; all zeros if there are none."""
        return self.cells.bounds

    @property
    def dynamics(self) -> Dynamics:
        """How the pattern evolves: its rule, board and order. The default is Life on the plane."""
        rule, board = self.rule or LIFE, self.board or Plane()
        return Dynamics.of(rule.transition, board, updates_of(self))

    @property
    def background(self) -> int:
        """The state of the cells far from the pattern, which is normally 0.

        It can be 1 on an endless line, under a rule that brings empty space to life. Set algebra,
        `population` and `bounds` then apply to the cells that differ from the background.
        """
        return self.dynamics.background(self.generation) if self.rule else 0

    @property
    def frame(self) -> Rect:
        """The Rect that holds the cells together with their blank margins.

        That is the whole of a finite board; otherwise the declared `size`, if it covers the cells;
        otherwise `bounds`. It may start a cell sooner, so that its first cell points down under a
        triangular rule, and starts a block under a Margolus rule.
        """
        declared = Rect(0, 0, *self.size or (0, 0))
        unbounded = declared if declared.covers(self.bounds) else self.bounds
        unbounded = padded_for_parity(self, unbounded)
        return self.board.span(unbounded) if self.board else unbounded

    def get(self, x: int, y: int) -> int:
        """The state of the cell at (x, y), where 0 is dead."""
        return self.cells.state_at(as_integer(x, "x"), as_integer(y, "y")) ^ self.background

    def to_numpy(self, area: Area | None = None) -> States:
        """The states of the cells in `area`, as a new uint8 array indexed [y, x].

        `area` is a Rect or (x, y, width, height). The default is the whole of a finite board, or
        else `bounds`. Pass `frame` to keep blank margins.

        >>> lg.pattern("block").to_numpy((0, 0, 3, 2)).tolist()
        [[1, 1, 0], [1, 1, 0]]
        """
        if area is None:
            shown = self.placed()
            area = (self.board and self.board.area) or shown.bounds
        else:
            shown, area = self, as_area(area)
        return true_states(self.background, convert.to_states(shown.cells, area))

    def replace(
        self,
        *,
        rule: RuleLike | None = None,
        board: Board | str | None = None,
        order: str | None = None,
        alpha: float | None = None,
        noise: float | None = None,
        seed: int | None = None,
        **details: Any,
    ) -> "Pattern":
        """A copy of the pattern with another rule, board, update order or other details.

        `rule` is a Rule, a spelling, a name, a path or a function; a suffix, as in "B3/S23:T50,40",
        sets the board too. `board` is a Board or text such as "torus:50x40". `order`, `alpha`,
        `noise` and `seed` are as for a World. `details` may give `generation`, `name`, `author`,
        `comments` and `size`.

        From History, Super, Investigator or a coloured Life to a two-state rule, only live cells
        are kept. Moving to an endless board drops the order, alpha and noise.

        >>> lg.pattern("block").replace(rule="HighLife", name="Square").rule
        Rule('B36/S23')
        """
        if isinstance(rule, str):
            rule, suffix_board = split_board(rule)
            if suffix_board and board:
                check_same_board(suffix_board, as_board(board, self.size))
            board = board or suffix_board
        if rule is not None:
            details["rule"] = as_rule(rule)
            if "cells" not in details:
                details["cells"] = self._cells_under(details["rule"])
            if self.generation < 0 and not details["rule"].transition.inverse:
                details.setdefault("generation", self.generation % 2)
        if board is not None:
            details["board"] = as_board(board, self.size or self.bounds.size)
        if any(each is not None for each in (rule, board, order, alpha, noise, seed)):
            board, new_rule = details.get("board", self.board), details.get("rule", self.rule)
            updates = updates_of(self) if board and board.area else Updates(seed=self.seed)
            is_rule_random = bool(new_rule and new_rule.transition.distributions)
            updates = updates.changed(is_rule_random, order, alpha, noise, seed)
            updates.check_board(board)
            details |= updates._asdict()
        if "generation" in details:
            least = None if (details.get("rule") or self.rule or LIFE).transition.inverse else 0
            details["generation"] = as_integer(details["generation"], "the generation", least)
        if details.get("size") is not None:
            details["size"] = as_size(details["size"])
        if isinstance(comments := details.get("comments"), str):
            details["comments"] = tuple(comments.splitlines())
        return replace(self, **details)

    def placed(self) -> "Pattern":
        """The pattern on its board: unmoved if every cell lies on the board, otherwise centred.

        Under a triangular or Margolus rule, it may be a cell off centre to keep its parity. Raises
        BoardError if the pattern does not fit.
        """
        if not self.board:
            return self
        if not (shift := self.dynamics.shift_near(self.bounds, *self.board.fit(self.bounds))):
            raise BoardError(
                f"the pattern fits {self.board} only if it is moved by an odd number of cells, "
                "which would change how it evolves: use a board 2 cells larger"
            )
        return self.shift(*shift)

    def shift(self, dx: int, dy: int) -> "Pattern":
        """The pattern moved `dx` cells to the right and `dy` cells down.

        Under a triangular or Margolus rule, an odd move can change how it evolves.

        >>> lg.pattern("block").shift(10, -5).bounds
        Rect(x=10, y=-5, width=2, height=2)
        """
        return replace(self, cells=self.cells.shift(as_integer(dx, "dx"), as_integer(dy, "dy")))

    def rotate(self, degrees: int = 90) -> "Pattern":
        """The pattern turned clockwise by `degrees`, which must be a multiple of 90.

        The top-left corner of `bounds` stays where it is, or moves by a cell to keep the parity
        under a triangular or Margolus rule. Triangles turn only by 180.

        >>> list(lg.parse("OOO").rotate(90))
        [(0, 0), (0, 1), (0, 2)]
        """
        turns, rest = divmod(as_integer(degrees, "the angle") % 360, 90)
        if rest:
            raise LifeError(f"a pattern turns by a multiple of 90 degrees, not by {degrees}")
        if turns % 2 and self.dynamics.lattice.has_triangles:
            raise LifeError("triangles cannot turn by 90 degrees, only by 180: flip them both ways")
        cells, size = self.cells, self.size
        if turns % 2:
            cells, size = algebra.transpose(cells), size and (size[1], size[0])
        if turns in (1, 2):
            cells = self._mirrored_across(cells)
        if turns in (2, 3):
            cells = algebra.mirror_y(cells)
        return replace(self._at_same_corner(cells), size=size)

    def flip(self, direction: Literal["horizontal", "vertical"] = "horizontal") -> "Pattern":
        """The mirror image of the pattern, within the same bounds.

        The `direction` "horizontal" swaps left and right, and "vertical" swaps top and bottom.
        Under a triangular or Margolus rule, the bounds may move by a cell to keep the parity.

        >>> list(lg.parse("OO.O").flip())
        [(0, 0), (2, 0), (3, 0)]
        """
        if direction not in ("horizontal", "vertical"):
            raise LifeError(f"a flip is 'horizontal' or 'vertical', not {quoted(direction)}")
        mirror = self._mirrored_across if direction == "horizontal" else algebra.mirror_y
        return self._at_same_corner(mirror(self.cells))

    def transpose(self) -> "Pattern":
        """The mirror image in the diagonal from the top-left corner of `bounds`, which stays put.

        >>> list(lg.parse("OO.O").transpose())
        [(0, 0), (0, 1), (0, 3)]
        """
        if self.dynamics.lattice.has_triangles:
            raise LifeError("triangles cannot be transposed: flip them instead")
        size = self.size and (self.size[1], self.size[0])
        return replace(self._at_same_corner(algebra.transpose(self.cells)), size=size)

    def canonical(self) -> "Pattern":
        """The one position and orientation that is chosen for all of its turns, flips and shifts.

        The phase is not changed: `apgcode` is the same in every phase too.

        >>> lg.pattern("loaf").rotate().shift(5, 5).canonical() == lg.pattern("loaf").canonical()
        True
        """
        if self.population > _MAX_CANONICAL_CELLS:
            raise TooLargeError(f"a canonical form is limited to {_MAX_CANONICAL_CELLS:,} cells")
        cells = convert.to_dict(self.cells)
        form = canonical_form(cells, self.dynamics.transition, self.generation)
        return replace(self, cells=convert.from_points(form), size=None)

    def tile(
        self, columns: int, rows: int = 1, dx: int | None = None, dy: int | None = None
    ) -> "Pattern":
        """A grid of copies, `dx` and `dy` apart. By default those are the sides of `frame`.

        Under a triangular or Margolus rule the default is even, so that every copy evolves alike.

        >>> list(lg.parse("o!").tile(3, dx=2))
        [(0, 0), (2, 0), (4, 0)]
        """
        from lifegame.cells.joining import repeated

        width, height = self.frame.size
        if self.dynamics.transition.has_parity:
            width, height = width + width % 2, height + height % 2
        dx = width if dx is None else as_integer(dx, "dx")
        dy = height if dy is None else as_integer(dy, "dy")
        columns, rows = as_integer(columns, "the columns", 0), as_integer(rows, "the rows", 0)
        if max(columns, rows) > _MAX_TILES:
            raise TooLargeError("a tiling is limited to 10^18 copies a side")
        cells = repeated(repeated(self.cells, columns, dx, 0), rows, 0, dy)
        return Pattern(cells, rule=self.rule, generation=self.generation)

    def advance(self, generations: int = 1) -> "Pattern":
        """The pattern so many generations later, under its own rule and on its own board.

        >>> lg.pattern("glider").advance(4) == lg.pattern("glider").shift(1, 1)
        True
        """
        later: Pattern = public("World")(self).advance(generations).snapshot()
        return replace(later, rule=self.rule, board=self.board)

    def crop(
        self,
        x: int | Area,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
    ) -> "Pattern":
        """The cells inside the rectangle whose top-left cell is (x, y). They keep their positions.

        The rectangle may be one argument too, such as another pattern's `bounds`.

        >>> list(lg.parse("OOOO").crop(1, 0, 2, 1))
        [(1, 0), (2, 0)]
        """
        given: Any = x if (y, width, height) == (None, None, None) else (x, y, width, height)
        area = as_area(given)
        return replace(self, cells=algebra.crop(self.cells, area), size=area.size)

    def __or__(self, other: "Pattern") -> "Pattern":
        """The cells of both patterns. Where they overlap, the states are those of `other`."""
        return self._combined(other, algebra.union)

    def __and__(self, other: "Pattern") -> "Pattern":
        """The cells of this pattern at the positions where `other` has a cell too."""
        return self._combined(other, algebra.intersection)

    def __sub__(self, other: "Pattern") -> "Pattern":
        """The cells of this pattern at the positions where `other` has none."""
        return self._combined(other, algebra.difference)

    def __xor__(self, other: "Pattern") -> "Pattern":
        """The cells at the positions where exactly one of the two patterns has a cell."""
        return self._combined(other, algebra.symmetric_difference)

    def __le__(self, other: "Pattern") -> bool:
        """Whether `other` has a cell, in any state, wherever this pattern has one."""
        return not self - other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return algebra.equal(self.cells, other.cells)

    def __hash__(self) -> int:
        x, y, width, height = self.bounds
        corner = convert.to_states(self.cells, Rect(x, y, min(width, 64), min(height, 64)))
        return hash((self.population, self.bounds, corner.tobytes()))

    def __bool__(self) -> bool:
        return bool(self.cells)

    def __iter__(self) -> Iterator[Point]:
        return (point for point, _ in convert.to_points(self.cells))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """What `to_numpy` gives, for `np.asarray(pattern)`."""
        if copy is False:
            raise ValueError("a Pattern holds no array, so one can only be a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __contains__(self, point: Point) -> bool:
        if isinstance(point, Pattern):
            raise LifeError(
                "`in` tests one cell (x, y): `part <= pattern` tests a part where it lies, and "
                "`lifegame.find(pattern, part)` looks for it anywhere"
            )
        if not (isinstance(point, Sized) and len(point) == 2):
            raise LifeError(f"`in` tests one cell (x, y), not {quoted(point)}")
        return self.get(*point) != 0

    def _repr_png_(self) -> bytes | None:
        return notebook.picture_of(self)

    def __repr__(self) -> str:
        x, y, width, height = self.bounds
        facts = [counted(self.population, "cell"), f"{width}x{height} at ({x}, {y})"]
        facts += [str(fact) for fact in (self.rule and self.rule.label, self.board) if fact]
        facts += updates_of(self).in_words
        if self.generation:
            facts.append(f"generation {self.generation:,}")
        name = f" {self.name!r}" if self.name else ""
        title = f"<Pattern{name}: {', '.join(facts)}>"
        if not self or width > _REPR_WIDTH or height > _REPR_HEIGHT:
            return title
        return f"{title}\n{draw(self.to_numpy(self.bounds), '.O')}"

    def _at_same_corner(self, cells: Cells) -> "Pattern":
        """This pattern with other cells, moved so that the top-left corner of `bounds` is kept."""
        dx, dy = self.bounds.x - cells.bounds.x, self.bounds.y - cells.bounds.y
        shift = shift_keeping_parity(self.dynamics.transition, cells.bounds, dx, dy)
        assert shift
        return replace(self, cells=cells.shift(*shift))

    def _mirrored_across(self, cells: Cells) -> Cells:
        """The cells with left and right swapped. A triangle still points the same way."""
        return algebra.mirror_x(cells).shift(self.dynamics.lattice.has_triangles, 0)

    def _cells_under(self, rule: Rule) -> Cells:
        """The cells with their states converted for another rule, if this one says how."""
        old, cells = (self.rule or LIFE).transition, self.cells
        is_convertible = (
            old.states > 2 and old != rule.transition and 1 < cells.top_state < old.states
        )
        states = old.states_under(rule.transition) if is_convertible else None
        return algebra.map_states(cells, np.array(states, np.uint8)) if states else cells

    def _combined(self, other: object, merge: Callable[[Cells, Cells], Cells]) -> "Pattern":
        """The result of a set operation. It inherits how to evolve, but no name or comments."""
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        on_board = self if self.board else other
        return Pattern(
            merge(self.cells, other.cells),
            rule=self.rule or other.rule,
            board=on_board.board,
            **updates_of(on_board)._asdict(),
            size=self.size if self.size == other.size else None,
            generation=self.generation,
        )


def updates_of(pattern: Pattern) -> Updates:
    """The pattern's order, alpha, noise and seed."""
    return Updates(pattern.order, pattern.alpha, pattern.noise, pattern.seed)


def evolution_of(pattern: Pattern) -> dict[str, Any]:
    """The keywords that make another pattern evolve as this one does."""
    return {"rule": pattern.rule, "board": pattern.board, **updates_of(pattern)._asdict()}


def padded_for_parity(pattern: Pattern, area: Rect) -> Rect:
    """The area, grown left and up so that cells keep their parity if its corner becomes (0, 0)."""
    if not (pattern.rule and (rule := pattern.rule.transition).has_parity):
        return area
    return with_even_corner(area, rule.lattice.offset_at(pattern.generation))


def moved_to(pattern: Pattern, x: int, y: int) -> Pattern:
    """The pattern with the top-left corner of its bounds at (x, y)."""
    return pattern.shift(x - pattern.bounds.x, y - pattern.bounds.y)


def is_same_shape(first: Pattern, second: Pattern) -> bool:
    """Whether the two patterns have the same cells, apart from a shift."""
    return moved_to(first, second.bounds.x, second.bounds.y) == second


def true_states(background: int, differences: States) -> States:
    """The true states of cells that are stored as their differences from the background."""
    return differences ^ np.uint8(background) if background else differences
