"""Dynamics: the one value that says how a world evolves.

It is made from a rule, a board, an update order and any chance. The compiler, engines, analysis and
pictures read its properties, so none of them needs to know which kind of rule or board it has.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from lifegame.errors import RuleError
from lifegame.rules.transition import Transition
from lifegame.space.boards import Board, Edges, Plane
from lifegame.space.boards.parity import check_keeps_parity
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import Lattice
from lifegame.space.order import Order
from lifegame.space.updates import Updates

if TYPE_CHECKING:
    from lifegame.space.chance import Chance


class Schedule(NamedTuple):
    """Which transition takes the stored cells from each generation to the next."""

    phases: tuple[Transition, ...]
    """The transitions that apply in rotation, starting at generation 0."""
    first_step: Transition | None = None
    """The transition for generation 0 alone, if it differs from the first phase."""

    @property
    def period(self) -> int:
        """The number of generations after which the phases repeat.

        Equal cells are sure to evolve alike only if their generations are a multiple of this apart.
        """
        return len(self.phases)

    def phase_at(self, generation: int) -> Transition:
        """The phase that steps this generation to the next. It ignores `first_step`."""
        return self.phases[generation % len(self.phases)]


@dataclass(frozen=True)
class Dynamics:
    """A rule on a board, with the order in which the cells are updated."""

    transition: Transition
    board: Board = field(default_factory=Plane)
    order: Order = field(default_factory=Order)
    chance: "Chance | None" = None
    """None unless there is an alpha below 1, noise, or a rule with probabilities."""

    @classmethod
    def of(cls, transition: Transition, board: Board, updates: Updates) -> "Dynamics":
        return cls(transition, board, updates.as_order, chance_of(transition, updates))

    @property
    def lattice(self) -> Lattice:
        """The shape and arrangement of the cells."""
        return self.transition.lattice

    @property
    def edges(self) -> Edges:
        """What lies past the board's edges."""
        return self.board.edges

    @property
    def reach(self) -> int:
        """How far, in cells, a change can spread in one generation of the synchronous order."""
        return self.transition.reach

    @property
    def is_synchronous(self) -> bool:
        """Whether all cells change at once."""
        return self.order.is_synchronous

    @property
    def is_deterministic(self) -> bool:
        """Whether no randomness is involved, so that cells that recur repeat from then on."""
        return self.order.seed is None and self.chance is None

    @cached_property
    def fills_space(self) -> bool:
        """Whether empty space comes alive, as it does under B0."""
        return any(phase.in_uniform_space(0) for phase in self.transition.phases)

    @property
    def torus_size(self) -> Size | None:
        """The periods in x and y of a finite board whose edges simply wrap round."""
        area = self.board.area
        return area.size if area and self.edges is Edges.WRAPPED else None

    @cached_property
    def schedule(self) -> Schedule:
        """The transitions to apply to the stored cells in each generation.

        On a finite board, and wherever empty space stays empty, they are the rule's own. Endless
        live space cannot be stored, so a generation in which space is alive is stored inverted.
        Inverting needs exactly two states, so a rule with more states raises RuleError in that
        case. A board whose edges would upset the cells' parity raises BoardError.
        """
        rule = self.transition
        if rule.has_parity:
            check_keeps_parity(self.board, self.lattice)
        if self.lattice.has_blocks and not self.is_synchronous:
            raise RuleError(
                f"a Margolus rule changes whole blocks, so it has no {self.order.name} order"
            )
        if self.lattice.has_blocks and self.chance:
            raise RuleError("a Margolus rule changes whole blocks, so it has no alpha or noise")
        if self.chance and not self.board.area:
            raise RuleError("a rule with probabilities needs a finite board, such as torus:64x48")
        if self.board.area or not self.fills_space:
            return Schedule(rule.phases)
        if rule.states > 2:
            raise RuleError(f"{rule.spelling} fills empty space, so it needs a finite board")
        filling = rule.inverted(before=0, after=1)
        if not rule.in_uniform_space(1):
            return Schedule((filling, rule.inverted(before=1, after=0)))
        # Space stays alive. A line starts from dead space, but in two dimensions the cells are
        # taken to be inverted already, as in Golly.
        first_step = filling if self.lattice.is_line else None
        return Schedule((rule.inverted(before=1, after=1),), first_step)

    def shift_near(self, area: Rect, dx: int, dy: int, generations: int = 0) -> Point | None:
        """The shift within a cell of (dx, dy) after which an area's cells evolve as they did.

        They must land on the board, and start so many generations later. None if no shift does.
        """
        # The first try stays within a pair of columns or rows, so two flips undo each other.
        across, down = (-1 if place % 2 else 1 for place in area.shift(dx, dy)[:2])
        nudges = product((0, down, -down), (0, across, -across))
        for y, x in sorted(nudges, key=lambda each: abs(each[0]) + abs(each[1])):
            is_same = self.transition.is_same_after(dx + x, dy + y, generations)
            if is_same and self.board.covers(area.shift(dx + x, dy + y)):
                return dx + x, dy + y
        return None

    @property
    def why_irreversible(self) -> str | None:
        """Why earlier generations cannot be worked out from later ones, if they cannot."""
        if not self.transition.inverse:
            return "only a Margolus rule that lists each block once can run backwards"
        if self.board.has_edges and self.edges in (Edges.DEAD, Edges.FROZEN):
            return f"cells are lost at the edges of {self.board}, so it cannot run backwards"
        return None

    def background(self, generation: int) -> int:
        """The state of the cells far from the pattern. It is 0 except on an endless line.

        Cells are stored as their differences from this state.
        """
        if self.board.area or not (generation and self.lattice.is_line and self.fills_space):
            return 0
        return self.transition.in_uniform_space(1) or generation % 2


def shift_keeping_parity(
    rule: Transition, area: Rect, dx: int, dy: int, generations: int = 0
) -> Point | None:
    """What `Dynamics.shift_near` gives on the plane, where no edge is in the way."""
    return Dynamics(rule).shift_near(area, dx, dy, generations)


def chance_of(transition: Transition, updates: Updates) -> "Chance | None":
    """What decides each cell's state by chance, or None if nothing does."""
    if not (updates.has_alpha_or_noise or transition.distributions):
        return None
    from lifegame.space.chance import Chance

    return Chance(updates.alpha, updates.noise, updates.seed or 0)
