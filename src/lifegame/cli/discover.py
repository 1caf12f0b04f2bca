"""`lifegame discover`: list the still lifes, oscillators or spaceships that fit in a box."""

import math
import sys
from argparse import Namespace
from functools import reduce
from itertools import count

from lifegame.cli import INTERRUPTED
from lifegame.cli.options import add_json, add_rule, numbers_in
from lifegame.cli.output import plain, print_json, print_pattern, tell
from lifegame.cli.parser import Parser
from lifegame.cli.saving import check_output, save_result
from lifegame.cli.searching import SolverProgress, add_solving
from lifegame.cli.start import chosen_rule, further_pattern
from lifegame.dynamics import shift_keeping_parity
from lifegame.errors import LifeError
from lifegame.formats import dumps
from lifegame.patterns import Pattern
from lifegame.search.sat.discovery import Discovery, discover
from lifegame.space.geometry import Rect
from lifegame.util.integers import counted, parse_count

USAGE = "WxH [--period P] [--move DX,DY] [-o FILE] [OPTIONS]"
EXAMPLE = "16x5 --period 3 --move 0,1"
_GAP = 6


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("box", metavar="WxH", help="The box that holds every phase, such as 8x8.")
    add("--period", type=int, default=1, metavar="P", help="Exactly this; 1 is for still lifes.")
    add("--move", default="0,0", metavar="DX,DY", help="How far right and down in one period.")
    add("--count", metavar="N", help="Stop after so many.")
    add("-o", "--output", metavar="FILE", help="Save all that are found, side by side.")
    add_json(parser)
    add = parser.section("shape")
    add("--symmetry", default="C1", metavar="NAME", help="C2, C4, D2, D2_+, D2_x, D4, D8...")
    add("--max-cells", type=int, metavar="N", help="At most so many cells.")
    add("--drawing", metavar="PATTERN", help="Cells that it must have, in the middle of the box.")
    add_solving(parser, None)
    add_rule(parser)


def main(options: Namespace) -> int:
    check_output(options)
    width, height = numbers_in(options.box, (2,), "a box is like 8x8")
    move = numbers_in(options.move, (2,), "--move is like 0,1")
    most = None if options.count is None else parse_count(options.count, "the count")
    chosen = chosen_rule(options.rule, options.rules_dir)
    if chosen.board and chosen.board.has_edges:
        raise LifeError(f"objects are looked for on the plane, and not on {chosen.board}")
    drawing = None if options.drawing is None else further_pattern(options.drawing, options)

    def words() -> str:
        return f"searching; {len(search.found):,} found"

    progress, status = SolverProgress(words, options.seconds), 0
    search = discover(
        width,
        height,
        options.period,
        move,
        rule=chosen.rule,
        symmetry=options.symmetry,
        max_cells=options.max_cells,
        drawing=drawing and _centred(drawing.replace(rule=chosen.rule), width, height),
        seconds=options.seconds,
        workers=options.workers,
        progress=progress.update,
    )
    try:
        _run(search, most, progress, prints_lines=not options.json and options.output != "-")
    except KeyboardInterrupt:
        status = INTERRUPTED
    finally:  # What it has found is saved even if the solver dies or the reader has gone.
        if search.found and options.output not in (None, "-"):
            save_result(_side_by_side(list(search.found.values())), options.output)
    _report(search, options)
    return status


def _run(search: Discovery, most: int | None, progress: SolverProgress, prints_lines: bool) -> None:
    for _ in count() if most is None else range(most):
        with progress.shown():
            pattern = next(search, None)
        if pattern is None:
            return
        if prints_lines:
            code = next(reversed(search.found))
            line = f"{counted(pattern.population, 'cell'):>10}  {code}  {pattern.name}"
            print(plain(line.rstrip(), sys.stdout), flush=True)


def _report(search: Discovery, options: Namespace) -> None:
    found = search.found
    if options.json:
        listed = [
            {"code": code, "name": each.name or None, "population": each.population}
            | {"rle": dumps(each)}
            for code, each in found.items()
        ]
        facts = {"is_exhausted": search.is_exhausted, "seconds": round(search.seconds, 3)}
        print_json({"found": listed} | facts)
    elif options.output == "-":
        tell(str(search))
        if found:
            print_pattern(_side_by_side(list(found.values())))
    else:
        print(search)
        if options.output and not found:
            tell(f"nothing is saved as {options.output}")


def _centred(drawing: Pattern, width: int, height: int) -> Pattern:
    """The drawing in the middle of the box, with its blank margins if there is room for them."""
    frame = drawing.frame
    area = frame if frame.width <= width and frame.height <= height else drawing.bounds
    dx, dy = (width - area.width) // 2 - area.x, (height - area.height) // 2 - area.y
    shift = shift_keeping_parity(drawing.dynamics.transition, area, dx, dy)
    assert shift
    return drawing.shift(*shift)


def _side_by_side(patterns: list[Pattern]) -> Pattern:
    """The patterns in a grid. Its spacing is even, so that each keeps its parity."""
    box = reduce(Rect.union, (each.bounds for each in patterns))
    dx, dy = (side + _GAP + side % 2 for side in box.size)
    columns = math.ceil(math.sqrt(len(patterns)))
    places = (divmod(place, columns) for place in count())
    return Pattern.join(
        each.shift(column * dx, row * dy)
        for each, (row, column) in zip(patterns, places, strict=False)
    )
