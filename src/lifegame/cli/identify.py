"""`lifegame identify`: say what a pattern becomes."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lifegame.analysis.identifying import USUAL_GENERATIONS, USUAL_SECONDS, Identifier
from lifegame.analysis.identity import Identity
from lifegame.cli.options import add_json, add_pattern, add_rule, add_updates, numbers_in
from lifegame.cli.output import plain, print_json, progress_bar, tell
from lifegame.cli.parser import Parser
from lifegame.cli.start import starting_pattern, starting_world
from lifegame.errors import LifeError
from lifegame.space.boards import Plane
from lifegame.util.integers import parse_count
from lifegame.util.paths import as_path
from lifegame.worlds.world import World

USAGE = "PATTERN [OPTIONS]"
EXAMPLE = "acorn"
_LONGEST_CODE = 200


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_json(parser)
    add("-g", "--generations", metavar="N", help=f"Give up after so many ({USUAL_GENERATIONS:,}).")
    add("--seconds", type=float, metavar="N", help=f"Give up after so long ({USUAL_SECONDS}).")
    add("--statistics", action="store_true", help="Add its heat, mod, volatility and so on.")
    add("--rule-range", action="store_true", help="Add the rules in which it does the same.")
    add("-o", "--output", metavar="FILE", help="Draw each cell's own period: .png or .svg.")
    add("--area", metavar="X,Y,W,H", help="Only these cells, alone on the plane.")
    add_pattern(parser)
    add_rule(parser)
    add_updates(parser)


def main(options: Namespace) -> int:
    if options.output is not None:
        from lifegame.export.options import Options
        from lifegame.export.recording import encoder_for

        encoder_for(as_path(options.output), Options())  # It raises now, and not after the search.
    pattern, generations = starting_pattern(options), options.generations
    if options.area is not None:
        cells = numbers_in(options.area, (4,), "--area is like -10,-10,80,60")
        pattern = pattern.crop(*cells).replace(board=Plane())
    limit = None if generations is None else parse_count(generations, "the number of generations")
    world = starting_world(pattern, options)
    with identifier_for(world, limit, options.seconds) as identifier:
        try:
            found = identifier.result(may_pass_budget=True)
        except KeyboardInterrupt:
            tell(f"interrupted {identifier.how_far}")
            raise
    if not options.json:
        print_identity(found)
    details = _details(found, options)
    if options.json:
        print_json(found.to_dict() | details)
    return 0


def _details(found: Identity, options: Namespace) -> dict[str, Any]:
    """What --json adds to the identity. Without that option, each is printed as it is found."""
    is_asked = options.statistics or options.output
    is_wanted = is_asked or (options.json and found.has_quick_statistics)
    statistics = found.statistics if is_wanted else None
    if not statistics and (options.output or (is_asked and not options.json)):
        raise LifeError("it has no statistics: those are for cells that come to repeat as a whole")
    if statistics and options.statistics and not options.json:
        _print_rows(statistics.in_words())
    if statistics and options.output:
        from lifegame.export.recording import record

        record(statistics, options.output)
    ranges = _rule_ranges(found) if options.rule_range else {}
    if not options.json:
        _print_rows((n.replace("_", " "), " to ".join(ends)) for n, ends in ranges.items() if ends)
    return {"statistics": statistics and statistics.to_dict()} | ranges


def _print_rows(rows: Iterable[tuple[str, str]]) -> None:
    for name, value in rows:
        print(f"{name:21}{value}")


def _rule_ranges(found: Identity) -> dict[str, list[str] | None]:
    """The ends of both ranges. Under a rule with Hensel's letters there may be no Life-like one."""
    isotropic, life_like = list(map(str, found.rule_range(isotropic=True))), None
    with suppress(LifeError):
        life_like = list(map(str, found.rule_range()))
    return {"rule_range": life_like, "isotropic_rule_range": isotropic}


@contextmanager
def identifier_for(
    world: World, generations: int | None, seconds: float | None = None
) -> Iterator[Identifier]:
    """An Identifier with the user's limits, and a progress bar until the block ends.

    The default limits apply only if neither is given, so that one does not cut the other short.
    """
    if generations is None and seconds is None:
        generations, seconds = USUAL_GENERATIONS, USUAL_SECONDS
    budget = 10**12 if generations is None else generations
    with progress_bar() as show:
        yield Identifier(
            world, budget, seconds, show and (lambda share: show(share, "identifying"))
        )


def print_identity(found: Identity) -> None:
    """Print the headline, the apgcode and a table of the objects."""
    print(plain(found.named_headline, sys.stdout))
    if found.apgcode and len(found.apgcode) <= _LONGEST_CODE:
        print(f"apgcode {found.apgcode}")
    if found.kind == "undecided":
        print(
            "lifegame identify looks further with --generations or --seconds, or closer with --area"
        )
    if found.lifespan is not None and found.objects is None:
        print("its objects could not be listed within the limits")
    if found.has_parts:
        listed = found.listed_objects()
        count_width = len(f"{listed[0][0]:,}")
        name_width = max(len(name) for _, _, name in listed)
        for count, code, name in listed:
            print(f"  {count:>{count_width},}  {name:{name_width}}  {code}")
