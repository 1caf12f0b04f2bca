"""`lifegame identify`: say what a pattern becomes."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from lifegame.cli.options import (
    BoardOption,
    FormatOption,
    JsonOption,
    OrderOption,
    PatternArgument,
    PickOption,
    RandomOption,
    RuleOption,
    RulesDirOption,
    SeedOption,
    Source,
    numbers_in,
    starting_pattern,
    starting_world,
)
from lifegame.cli.output import plain, progress_bar
from lifegame.space.boards import Plane
from lifegame.util.integers import parse_count
from lifegame.worlds.world import World

if TYPE_CHECKING:
    from lifegame.analysis.identifying import Identifier
    from lifegame.analysis.identity import Identity

_LONGEST_CODE = 200


def identify(
    source: PatternArgument = None,
    as_json: JsonOption = False,
    generations: Annotated[
        str | None,
        typer.Option("--generations", "-g", metavar="N", help="Give up after so many (200,000)."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option("--seconds", metavar="N", help="Give up after so long (30).")
    ] = None,
    area: Annotated[
        str | None,
        typer.Option("--area", metavar="X,Y,W,H", help="Only these cells, alone on the plane."),
    ] = None,
    rule: RuleOption = None,
    rules_dir: RulesDirOption = None,
    format: FormatOption = None,
    pick: PickOption = None,
    board: BoardOption = None,
    order: OrderOption = None,
    density: RandomOption = None,
    seed: SeedOption = None,
) -> None:
    """Say what a pattern becomes: it dies, repeats, flies, settles or grows.

    Example: lifegame identify acorn
    """
    pattern = starting_pattern(Source(source, format, pick), rule, rules_dir, board, density, seed)
    if area is not None:
        cells = numbers_in(area, (4,), "--area is like -10,-10,80,60")
        pattern = pattern.crop(*cells).replace(board=Plane())
    limit = None if generations is None else parse_count(generations, "the number of generations")
    world = starting_world(pattern, density, seed, order)
    with identifier_for(world, limit, seconds) as identifier:
        found = identifier.result(may_pass_budget=True)
    if as_json:
        print(json.dumps(found.to_dict()))
    else:
        print_identity(found)


@contextmanager
def identifier_for(
    world: World, generations: int | None, seconds: float | None = None
) -> Iterator["Identifier"]:
    """An Identifier with the user's limits, and a progress bar until the block ends.

    The default limits apply only if neither is given, so that one does not cut the other short.
    """
    from lifegame.analysis import identifying

    if generations is None and seconds is None:
        generations, seconds = identifying.USUAL_GENERATIONS, identifying.USUAL_SECONDS
    budget = 10**12 if generations is None else generations
    with progress_bar() as show:
        yield identifying.Identifier(
            world, budget, seconds, show and (lambda share: show(share, "identifying"))
        )


def print_identity(found: "Identity") -> None:
    """Print the headline, the apgcode and a table of the objects."""
    print(plain(found.named_headline, sys.stdout))
    if found.apgcode and len(found.apgcode) <= _LONGEST_CODE:
        print(f"apgcode {found.apgcode}")
    if found.kind == "undecided":
        print("lifegame identify looks further with --generations or --seconds")
    if found.lifespan is not None and found.objects is None:
        print("its objects could not be listed within the limits")
    if found.has_parts:
        listed = found.listed_objects()
        count_width = len(f"{listed[0][0]:,}")
        name_width = max(len(name) for _, _, name in listed)
        for count, code, name in listed:
            print(f"  {count:>{count_width},}  {name:{name_width}}  {code}")
