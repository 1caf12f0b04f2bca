"""World: a pattern that evolves. Unlike a Pattern, it changes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from lifegame.cells import algebra
from lifegame.cells.bits import States
from lifegame.cells.raster import Raster
from lifegame.dynamics import Dynamics, shift_keeping_parity
from lifegame.engines.auto.engine import engine_for
from lifegame.engines.base import Engine
from lifegame.engines.profile import Setup
from lifegame.errors import BoardError, LifeError
from lifegame.patterns import Pattern, true_states, updates_of
from lifegame.rules import LIFE, Rule, RuleLike, Transition
from lifegame.space.boards import Board, Plane
from lifegame.space.geometry import Area, Point, Rect, as_area
from lifegame.util import notebook
from lifegame.util.integers import as_integer, counted, readable
from lifegame.util.memory import parse_size
from lifegame.util.threads import thread_count
from lifegame.worlds.guard import Guard, changing, reading

if TYPE_CHECKING:
    from lifegame.rules.fates import Explanation

_NEAR = 1024
MAX_ZOOM = 4000


class World:
    """A pattern evolving under a rule on a board.

    `start` is a Pattern or any array-like; without it the world is empty. The rule, the board and
    the order are the pattern's own unless you give them, and failing that B3/S23, the plane and
    "synchronous".

    On a finite board, `order` may be "in-place" (row by row) or "random": each cell then sees the
    new states of those that went before it. `alpha` is the chance that a cell takes its turn, and
    `noise` the chance that its new state is then replaced by another. `seed` makes a random order,
    those chances and a rule with probabilities repeatable.

    `engine` is "auto", "dense", "tiled", "hashlife", "gpu" or "reference"; all give the same
    result. `memory` is HashLife's budget, in bytes or as text such as "2GB". `threads` is the
    most cores to use; by default it uses all.

    >>> world = lg.World(lg.pattern("R-pentomino"))
    >>> world.advance(1103).population
    116
    """

    def __init__(
        self,
        start: Pattern | ArrayLike | None = None,
        rule: RuleLike | None = None,
        board: Board | str | None = None,
        *,
        order: str | None = None,
        alpha: float | None = None,
        noise: float | None = None,
        seed: int | None = None,
        engine: str = "auto",
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> None:
        pattern = as_pattern(start).replace(
            rule=rule, board=board, order=order, alpha=alpha, noise=noise, seed=seed
        )
        pattern = pattern.placed()
        self._guard = Guard()
        self._rule, self._board = pattern.rule or LIFE, pattern.board or Plane()
        self._details = Pattern(
            rule=self._rule,
            board=self._board,
            **updates_of(pattern)._asdict(),
            size=self._board.area.size if self._board.area else None,
            name=pattern.name,
            author=pattern.author,
            comments=pattern.comments,
        )
        self._rule.check_state(pattern.cells.top_state)
        self._dynamics = pattern.dynamics
        self._first_step = self._dynamics.schedule.first_step
        budget = None if memory is None else parse_size(memory)
        setup = Setup(self._dynamics, thread_count(threads), budget)
        self._engine, self._wanted_engine = engine_for(engine, setup, pattern.cells), engine
        self._engine.load(pattern.cells, pattern.generation)
        # Single cells are set here first, and reach the engine together when it is next needed.
        self._edits: dict[Point, int] = {}
        # A cell that is far away may be more than the engine can hold, and `set` must refuse it at
        # once. So a cell outside this area, which the engine has accepted, goes to it directly.
        self._accepted_area = Rect()

    @property
    def rule(self) -> Rule:
        """The rule that it follows."""
        return self._rule

    @property
    def board(self) -> Board:
        """The board that it lives on."""
        return self._board

    @property
    def dynamics(self) -> Dynamics:
        """Its rule, board and order as one value, which answers questions about how it evolves."""
        return self._dynamics

    @property
    def order(self) -> str:
        """The order in which cells are updated: "synchronous", "in-place" or "random"."""
        return self._dynamics.order.name

    @property
    def alpha(self) -> float:
        """The chance that a cell takes its turn in a generation."""
        return self._details.alpha

    @property
    def noise(self) -> float:
        """The chance that a cell's new state is replaced by another."""
        return self._details.noise

    @property
    def seed(self) -> int | None:
        """The seed of whatever is random in how it evolves, or None if nothing is."""
        return self._details.seed

    @property
    def engine(self) -> str:
        """The name of the engine in use. Set it to move the world to another, or to "auto"."""
        return self._engine.name

    @engine.setter
    @changing
    def engine(self, name: str) -> None:
        cells = self._edited().snapshot()
        engine = engine_for(name, self._engine.setup, cells)
        engine.load(cells, self.generation)
        self._engine, self._wanted_engine, self._accepted_area = engine, name, Rect()

    @property
    def generation(self) -> int:
        """The number of the present generation. It starts at that of the pattern, usually 0."""
        return self._engine.generation

    @property
    def background(self) -> int:
        """The state at the far ends of an endless line, and 0 for any other world.

        `population` and `bounds` describe the cells that differ from it.
        """
        return self._dynamics.background(self.generation)

    @property
    def is_line(self) -> bool:
        """Whether it is one row under a rule on a line, which is best seen as a diagram."""
        return self._dynamics.lattice.is_line and self._board.span(self.bounds).height <= 1

    @property
    @reading
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._edited().population()

    @property
    @reading
    def bounds(self) -> Rect:
        """The smallest rectangle around the cells; zero-sized when there are none."""
        return self._edited().bounds()

    @changing
    def advance(
        self, generations: int = 1, *, progress: Callable[[int], None] | None = None
    ) -> "World":
        """Step forward by any number of generations, and return this world.

        Under a reversible Margolus rule the number may be negative, and so may the generation.
        KeyboardInterrupt leaves it whole, at the generation that it had reached. `progress` is
        called with the current generation, several times a second.

        >>> lg.World(lg.pattern("glider")).advance(400).bounds
        Rect(x=100, y=100, width=3, height=3)
        """
        engine = self._edited()
        goal = engine.generation + as_integer(generations, "the number of generations")
        if goal < engine.generation:
            self._go_back(goal, progress)
        if goal and not engine.generation and self._first_step:
            self._take_first_step(self._first_step)
        while left := goal - engine.generation:
            engine.advance(left)
            if progress:
                progress(engine.generation)
        return self

    def generations(self, number: int | None = None, *, step: int = 1) -> Iterator[Pattern]:
        """Yield the next `number` snapshots, `step` generations apart; with no number, for ever.

        The world advances only as each one is asked for.

        >>> [each.population for each in lg.World(lg.pattern("R-pentomino")).generations(3)]
        [6, 7, 9]
        """
        step = as_integer(step, "the step", 1)
        turns = (
            count() if number is None else range(as_integer(number, "the number of generations", 0))
        )
        return (self.advance(step).snapshot() for _ in turns)

    @reading
    def get(self, x: int, y: int) -> int:
        """The state of the cell at (x, y). 0 is dead."""
        cell = self._on_board(x, y)
        if cell in self._edits:
            return self._edits[cell] ^ self.background
        return self._engine.state_at(*cell) ^ self.background

    @changing
    def set(self, x: int, y: int, state: int = 1) -> None:
        """Give the cell at (x, y) a state. 0 is dead."""
        state = as_integer(state, "a state")
        self._rule.check_state(state)
        cell, state = self._on_board(x, y), state ^ self.background
        if state and not self._board.area and not self._accepted_area.covers(Rect(*cell, 1, 1)):
            self._edited().edit({cell: state})
            self._accepted_area = Rect(cell[0] - _NEAR, cell[1] - _NEAR, 2 * _NEAR, 2 * _NEAR)
        if not self._edits:  # If a GPU fails, the edits must not be applied to an earlier backup.
            self._engine.back_up()
        self._edits[cell] = state

    @changing
    def paste(self, pattern: Pattern | ArrayLike, x: int = 0, y: int = 0) -> None:
        """Add the cells of a pattern or an array, moved by (x, y).

        If the pattern has this world's rule, and the rule is triangular, Margolus or alternating, a
        place or a generation that would change how the pattern evolves raises LifeError.
        """
        added = as_pattern(pattern).shift(x, y)
        cells, is_alike = added.cells, added.background == self.background
        self._rule.check_state(cells.top_state)
        if added.rule == self._rule:
            self._check_parity(x, y, self.generation - added.generation)
        if not self._board.covers(cells.bounds):
            raise BoardError(f"the pattern would lie partly outside the board {self._board}")
        # Against a live background, a live cell is one that does not differ.
        merge = algebra.union if is_alike or not self.background else algebra.difference
        self._engine.replace(merge(self._edited().snapshot(), cells))

    @changing
    def become(self, other: "World") -> None:
        """Take another world's cells, generation, rule, board and order in place of this one's."""
        twin = other.__copy__()
        if self._engine.learns and self._engine.setup is twin._engine.setup:
            self._engine.load(twin._engine.snapshot(), twin.generation)  # It keeps what it learnt.
            twin._engine = self._engine
        vars(self).update(vars(twin), _guard=self._guard)

    @reading
    def to_numpy(self, area: Area | None = None) -> States:
        """The states in `area`, as an array of uint8 that is indexed [y, x].

        `area` is (x, y, width, height). By default it is all of a finite board, or else `bounds`.
        """
        shown = (self._board.area or self.bounds) if area is None else as_area(area)
        return true_states(self.background, self._edited().raster(shown, 0).pixels)

    @property
    def why_unexplained(self) -> str | None:
        """Why `explain` cannot be used on this world, if it cannot."""
        dynamics = self._dynamics
        if dynamics.chance:
            return "chance decides what happens to a cell, so no count explains it"
        if not dynamics.is_synchronous:
            return "only the synchronous order has one count for each cell"
        if dynamics.fills_space and not (self._board.area or dynamics.lattice.is_line):
            return f"{self._rule.label} fills empty space, so only a finite board can be explained"
        return None

    @reading
    def explain(self, area: Area | None = None) -> "Explanation":
        """Why each cell changes in the next step, and its neighbour count, without taking it.

        The arrays cover `area`; by default a finite board, or else `bounds` and the cells round it
        that may be born.
        """
        from lifegame.worlds.explaining import explanation_of

        if reason := self.why_unexplained:
            raise LifeError(reason)
        shown = self.bounds.grown(self._dynamics.reach) if area is None else as_area(area)
        on_board = self._board.span(shown)
        shown = on_board if area is None else shown.intersection(on_board)
        return explanation_of(self._engine.setup, self.generation, self.to_numpy, shown)

    @reading
    def raster(self, area: Area, zoom: int = 0) -> Raster:
        """A picture of `area`, in which a pixel stands for 2^zoom by 2^zoom cells.

        Its `pixels` are states at zoom 0, and further out densities from 0 to 255. They start at
        the cell (`x`, `y`). The time taken depends on the pixels, not on the cells.
        """
        zoom = as_integer(zoom, "the zoom", 0)
        if zoom > MAX_ZOOM:
            raise LifeError(
                f"the zoom is a power of two's exponent, at most {MAX_ZOOM}: not {zoom}"
            )
        return self._edited().raster(as_area(area), zoom)

    @reading
    def snapshot(self) -> Pattern:
        """The world as it is now, as a Pattern that later steps leave unchanged."""
        return self._details.replace(cells=self._edited().snapshot(), generation=self.generation)

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords with which `World` runs a snapshot on the engine that this one has."""
        setup = self._engine.setup
        return {"engine": self._wanted_engine, "threads": setup.threads, "memory": setup.memory}

    @reading
    def __copy__(self) -> "World":
        twin, engine = object.__new__(World), self._edited().fork()
        vars(twin).update(vars(self), _engine=engine, _edits={}, _guard=Guard())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(World, **self.settings), (self.snapshot(),)

    def _repr_png_(self) -> bytes | None:
        return notebook.picture_of(self)

    def __repr__(self) -> str:
        facts = f"generation {self.generation:,}, {counted(self.population, 'cell')}"
        how = ", ".join([self._rule.label, str(self._board), *updates_of(self._details).in_words])
        return f"<World: {facts}, {how}, {self.engine} engine>"

    def _on_board(self, x: int, y: int) -> Point:
        cell = as_integer(x, "x"), as_integer(y, "y")
        if not self._board.covers(Rect(*cell, 1, 1)):
            raise BoardError(f"the cell {cell} is outside the board {self._board}")
        return cell

    def _check_parity(self, x: int, y: int, later: int) -> None:
        """Raise LifeError if cells would evolve differently when moved so, and started so late."""
        shift = shift_keeping_parity(self._rule.transition, Rect(0, 0, 1, 1), x, y, later)
        if shift != (x, y):
            cure = f"paste it at {shift}" if shift else "advance one of the two by a generation"
            raise LifeError(f"the pattern would lose its parity, and evolve differently: {cure}")

    def _edited(self) -> Engine:
        """The engine, once it has been given the cells that `set` has held back."""
        if self._edits:
            self._engine.edit(self._edits)
            self._edits = {}
        return self._engine

    def _go_back(self, goal: int, progress: Callable[[int], None] | None) -> None:
        """Step another world forward under the inverse rule, and take its cells."""
        if reason := self._dynamics.why_irreversible:
            steps = readable(goal - self.generation)
            raise LifeError(f"the number of generations must be at least 0, not {steps}: {reason}")
        inverse = self._rule.transition.inverse
        assert inverse
        start = self.snapshot().replace(rule=Rule(inverse), generation=-self.generation)
        backwards = World(start, **self.settings)
        try:
            backwards.advance(
                self.generation - goal, progress=progress and (lambda now: progress(-now))
            )
        finally:
            self._engine.load(backwards.snapshot().cells, -backwards.generation)

    def _take_first_step(self, transition: Transition) -> None:
        first = World(
            self._details.replace(cells=self._engine.snapshot()), Rule(transition)
        ).advance()
        self._engine.load(first.snapshot().cells, 1)


def engine_of(world: World) -> Engine:
    """A world's engine, which users never see. Stepping it bypasses the world's guard."""
    return world._edited()


def as_pattern(cells: Pattern | ArrayLike | None) -> Pattern:
    """What a user gives as a world's start, as a Pattern."""
    if isinstance(cells, str):
        raise LifeError("give a Pattern or an array: read text with parse, and a file with load")
    if cells is None:
        return Pattern()
    return cells if isinstance(cells, Pattern) else Pattern.from_numpy(cells)
