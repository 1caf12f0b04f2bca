"""`discover`: the still lifes, oscillators or spaceships that fit in a box.

A solver can take very long to find a small object in a large box. So smaller boxes are searched
too, one after another, alongside the one that was asked for. Only that one decides the end.
"""

import threading
from collections.abc import Iterator
from contextlib import suppress

from lifegame.analysis.clusters import code_of
from lifegame.analysis.identifying import identify
from lifegame.analysis.orbits import Orbit, steppers_of
from lifegame.analysis.separation import separated
from lifegame.cells import convert
from lifegame.dynamics import Dynamics
from lifegame.errors import LifeError, TooLargeError, quoted
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, RuleLike, as_rule
from lifegame.search.sat.budget import Budget, OutOfTime, Progress
from lifegame.search.sat.cycles import CycleFormula, Wanted
from lifegame.search.sat.exclusions import exclude_object, exclude_part, exclude_solution
from lifegame.search.sat.layouts import SymmetricArea, layouts_for
from lifegame.search.sat.solvers import Solvers
from lifegame.search.sat.space import Space, live_part
from lifegame.space.boards.box import Box
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory
from lifegame.util.integers import as_integer, counted, readable

_SMALLER_SIDES = 4, 5, 6, 7, 8, 10, 12, 15, 20, 30
_LARGEST_SMALLER_SHARE = 0.5
_LAYOUTS_AT_ONCE = 8
_SPARE_BYTES = 1 << 26


def discover(
    width: int,
    height: int,
    period: int = 1,
    displacement: Point = (0, 0),
    *,
    rule: RuleLike | None = None,
    symmetry: str = "C1",
    max_cells: int | None = None,
    drawing: Pattern | None = None,
    seconds: float | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> "Discovery":
    """An iterator of the still lifes, oscillators or spaceships that fit in a box.

    Each is one object of exactly this period, as `identify` confirms, and comes only once, in one
    of its phases and orientations. It needs the `sat` extra.

    Args:
        width: The width of the box, whose top-left cell is (0, 0).
        height: Its height. The box holds the pattern and the `period` - 1 generations after it.
        period: 1 for still lifes.
        displacement: How far a spaceship moves right and down in one period.
        rule: By default the drawing's, or else B3/S23.
        symmetry: C1 (any or none), C2, C4, D2, D2_+, D2_x, D4, D4_+, D4_x or D8, or one of a
            census's names. Every phase has at least this symmetry.
        max_cells: The most cells that the pattern may have, in the phase that is given.
        drawing: Cells that the pattern must have. They stay where they are if they lie in the
            box, and are otherwise centred. All other cells are free.
        seconds: A limit on the time spent searching, after which the iterator ends.
        workers: How many solvers may race; by default one for each core, up to 8. With 1, the
            order is always the same.
        progress: Called often with the share of `seconds` that is spent, or with 0.

    >>> search = lg.discover(4, 4, max_cells=5)
    >>> sorted(each.name for each in search), search.is_exhausted
    (['block', 'boat', 'tub'], True)
    """
    box = Box(as_integer(width, "the width", 1), as_integer(height, "the height", 1))
    try:
        dx, dy = displacement
    except (TypeError, ValueError):
        raise LifeError(f"a displacement is a pair (dx, dy), not {quoted(displacement)}") from None
    wanted = Wanted(
        as_integer(period, "the period", 1),
        (as_integer(dx, "dx"), as_integer(dy, "dy")),
        None if max_cells is None else as_integer(max_cells, "the most cells", 1),
    )
    solvers = Solvers(Budget(seconds, progress), workers)
    return Discovery(box, wanted, symmetry, _drawing_in(box, drawing, rule), solvers)


class Discovery(Iterator[Pattern]):
    """The iterator that `discover` returns. `str()` says how far it has come.

    After Ctrl-C it still has what it found, and can go on.

    Attributes:
        found: The patterns so far, by apgcode, or by RLE if their rule has no apgcodes.

    >>> search = lg.discover(3, 3, period=2)
    >>> next(search).name, list(search.found)
    ('blinker', ['xp2_7'])
    >>> list(search), search
    ([], <1 oscillator of period 2 in 3x3; the box holds no more>)
    """

    def __init__(
        self, box: Box, wanted: Wanted, symmetry: str, drawing: Pattern, solvers: Solvers
    ) -> None:
        self.found: dict[str, Pattern] = {}
        self._box, self._wanted, self._drawing, self._solvers = box, wanted, drawing, solvers
        live = live_part(drawing)
        self._drawn = convert.to_dict(live.cells)
        self._space = space = Space(Pattern(rule=live.rule), solvers.budget)
        _check_possible(space, box, wanted)
        area, drawn = Rect(0, 0, box.width, box.height), live.bounds
        self._layouts = layouts_for(symmetry, area, space.rule, wanted.displacement, drawn)
        """Those of the whole box that are not exhausted."""
        CycleFormula.require_room(space, wanted, self._layouts[:_LAYOUTS_AT_ONCE])
        self._smaller: list[list[SymmetricArea]] = []
        for each in () if self._drawn else _smaller_areas(area):
            with suppress(LifeError):  # It may be too small for the symmetry.
                self._smaller += [
                    layouts_for(symmetry, each, space.rule, wanted.displacement, drawn)
                ]
        self._cycles: dict[SymmetricArea, CycleFormula] = {}
        self._last_solved: SymmetricArea | None = None
        self._waiting: dict[str, Pattern] = {}
        """Those that are confirmed, and have not been given out yet."""
        self._judged: set[str] = set()
        """The codes of the objects that are answers already, or never will be."""
        self._lock = threading.Lock()

    @property
    def is_exhausted(self) -> bool:
        """Whether it is proved that the box holds no others."""
        return not (self._layouts or self._waiting)

    @property
    def seconds(self) -> float:
        """The time that it has spent searching."""
        return self._solvers.budget.spent

    def __next__(self) -> Pattern:
        with self._lock:
            return self._next()

    def _next(self) -> Pattern:
        try:
            with self._solvers.budget.running(), suppress(OutOfTime):
                while not (self._waiting or self.is_exhausted):
                    self._solve_once()
        except BaseException as error:
            self._solvers.close()
            if isinstance(error, KeyboardInterrupt):
                error.add_note(" ".join([f"{self}", *self.found]))
            raise
        if self._waiting:
            code = next(iter(self._waiting))
            self.found[code] = self._waiting.pop(code)
            return self.found[code]
        self._solvers.close()
        self._cycles.clear()
        raise StopIteration

    def __str__(self) -> str:
        period, (dx, dy), _ = self._wanted
        kind = "spaceship" if dx or dy else "oscillator" if period > 1 else "still life"
        motion = f" of period {period:,}" if kind != "still life" else ""
        motion += f" moving ({dx}, {dy})" if dx or dy else ""
        place = f"{readable(self._box.width)}x{readable(self._box.height)}"
        end = f"there may be more, after {self.seconds:.1f} s of searching"
        if self.is_exhausted:
            end = "the box holds no more" if self.found else "the box holds none"
        return f"{counted(len(self.found), kind)}{motion} in {place}; {end}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def _solve_once(self) -> None:
        self._smaller = [each for each in self._smaller if each]
        groups = *self._smaller[:1], self._layouts
        layouts = [layout for each in groups for layout in each[:_LAYOUTS_AT_ONCE]]
        # The one that was solved last comes first, since it probably has another solution.
        layouts.sort(key=lambda each: each != self._last_solved)
        by_formula = {cycle.formula: cycle for cycle in map(self._cycle_for, layouts)}
        verdict = self._solvers.solve(list(by_formula))
        assert verdict
        cycle = by_formula[verdict.formula]
        if verdict.model is None:
            del self._cycles[cycle.layout]
            for each in [self._layouts, *self._smaller]:
                each[:] = [layout for layout in each if layout != cycle.layout]
            return
        self._last_solved = cycle.layout
        whole = cycle.orbit_in(verdict.model)
        for part in separated(whole, steppers_of(self._space.rule)):
            self._take(part, whole, cycle)
            exclude_part(self._space, cycle, part, whole)
        exclude_solution(cycle, verdict.model)
        if memory.available() < _SPARE_BYTES:
            raise TooLargeError(f"there is no memory for more than {len(self.found):,} objects")

    def _cycle_for(self, layout: SymmetricArea) -> CycleFormula:
        if layout not in self._cycles:
            self._cycles[layout] = CycleFormula(self._space, self._wanted, layout, self._drawn)
        return self._cycles[layout]

    def _take(self, part: Orbit, whole: Orbit, cycle: CycleFormula) -> None:
        """Keep a part of a solution if it is a new answer, and rule it out if it never will be."""
        code = code_of(part, self._space.rule)
        if code not in self._judged and part.period == whole.period:
            has_drawing = self._drawn.items() <= part.phases[0].items()
            if not (has_drawing and all(map(cycle.layout.is_symmetric, part.phases))):
                return  # In another place it may be an answer.
            self._keep_if_confirmed(part)
        self._judged.add(code)
        if code not in cycle.excluded:
            cycle.excluded.add(code)
            exclude_object(self._space, cycle, part, whole)

    def _keep_if_confirmed(self, part: Orbit) -> None:
        cells = Pattern.from_cells(part.phases[0]).cells
        pattern = Pattern(cells, rule=self._drawing.rule, generation=self._space.first_generation)
        identity = identify(pattern, seconds=None)
        objects = identity.objects or {}
        facts = identity.lifespan, identity.period, identity.displacement, sum(objects.values())
        if facts == (0, self._wanted.period, self._wanted.displacement, 1):
            (code,) = objects
            if code not in self.found:
                self._waiting[code] = pattern.replace(name=identity.name or "")


def _drawing_in(box: Box, drawing: Pattern | None, rule: RuleLike | None) -> Pattern:
    """The drawing's cells in their place, with the rule. With no drawing, there is only a rule."""
    if drawing is None:
        drawing = Pattern()
    if not isinstance(drawing, Pattern):
        raise LifeError("a drawing is a Pattern, such as `parse` or `Pattern.from_numpy` gives")
    rule = (drawing.rule or LIFE) if rule is None else as_rule(rule)
    if drawing.generation % Dynamics(rule.transition).schedule.period:
        raise LifeError(f"under {rule.label}, a drawing must be of an even generation")
    cells, (width, height) = drawing.replace(rule=rule).cells, drawing.bounds.size
    if width > box.width or height > box.height:
        size = f"{readable(width)} by {readable(height)}"
        raise LifeError(f"the drawing is {size} cells and does not fit the box")
    return Pattern(Pattern(cells, rule=rule, board=box).placed().cells, rule=rule)


def _smaller_areas(box: Rect) -> list[Rect]:
    areas = (box.intersection(Rect(0, 0, side, side)) for side in _SMALLER_SIDES)
    return [each for each in areas if each.area <= _LARGEST_SMALLER_SHARE * box.area]


def _check_possible(space: Space, box: Box, wanted: Wanted) -> None:
    """Raise LifeError for a question to which the rule alone says no."""
    rule, (period, (dx, dy), _) = space.rule, wanted
    if rule.lattice.is_line and (box.height > 1 or dy):
        raise LifeError(f"{rule.spelling} is a rule on a line: give a height of 1, and a dy of 0")
    if max(abs(dx), abs(dy)) > period * rule.reach:
        fastest = f"{counted(period * rule.reach, 'cell')} in {counted(period, 'generation')}"
        raise LifeError(f"nothing moves more than {fastest}")
    is_odd = period % space.dynamics.schedule.period
    if is_odd and len(rule.phases) == 1:
        raise LifeError(f"empty space blinks under {rule.spelling}, so every period is even")
    if not (is_odd or rule.is_same_after(dx, dy)):
        raise LifeError(
            f"a move of ({dx}, {dy}) would change the {rule.lattice.name} cells' parity"
        )
