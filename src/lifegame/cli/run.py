"""`lifegame run`"""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from lifegame import formats
from lifegame.analysis.populations import Populations
from lifegame.cli import INTERRUPTED
from lifegame.cli.identify import identified, print_identity
from lifegame.cli.options import (
    BoardOption,
    EngineOption,
    JsonOption,
    MemoryOption,
    OrderOption,
    PatternArgument,
    RandomOption,
    RuleOption,
    RulesDirOption,
    SeedOption,
    ThreadsOption,
    starting_pattern,
    starting_world,
)
from lifegame.cli.output import plain, print_pattern, progress_bar, tell
from lifegame.cli.saving import name_beside, save_beside, save_result
from lifegame.compiler.clock import work_time
from lifegame.errors import LifeError
from lifegame.formats.base import as_path
from lifegame.integers import counted, parse_count
from lifegame.patterns import draw
from lifegame.world import World

if TYPE_CHECKING:
    from lifegame.analysis.identity import Identity

_NOT_STABLE = 3
_PICTURE_WIDTH, _PICTURE_HEIGHT = 80, 50


def run(
    source: PatternArgument = None,
    *,
    generations: Annotated[
        str | None,
        typer.Option("--generations", "-g", metavar="N", help="How far: 1000, 1e6 or 2^20."),
    ] = None,
    until_stable: Annotated[
        bool, typer.Option("--until-stable", help="Stop where it has settled; -g is then a limit.")
    ] = False,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save the result; - prints it as RLE."),
    ] = None,
    as_json: JsonOption = False,
    population: Annotated[
        list[str] | None,
        typer.Option(
            "--population", metavar="FILE", help="Count the cells over time: .csv, or a chart."
        ),
    ] = None,
    step: Annotated[
        str | None, typer.Option("--step", metavar="N", help="Generations between counts.")
    ] = None,
    rule: RuleOption = None,
    rules_dir: RulesDirOption = None,
    board: BoardOption = None,
    order: OrderOption = "synchronous",
    engine: EngineOption = "auto",
    threads: ThreadsOption = None,
    memory: MemoryOption = None,
    density: RandomOption = None,
    seed: SeedOption = None,
) -> None:
    """Run a pattern for some generations, and show or save the result.

    Example: lifegame run 'b2o$2o$bo!' -g 1103 -o ash.rle
    """
    if generations is None and not until_stable:
        raise typer.BadParameter("say how far to go, with --generations N or --until-stable")
    limit = None if generations is None else parse_count(generations, "the number of generations")
    if output == "-" and as_json:
        raise LifeError("standard output can take -o - or --json, not both")
    if output not in (None, "-"):
        formats.check_destination(output)
    interval = None if step is None else parse_count(step, "the step")
    if population:
        from lifegame.export.plots import check_populations_destination, save_populations

        for path in population:
            check_populations_destination(as_path(path))
    elif step is not None:
        raise LifeError("--step goes with --population")
    pattern = starting_pattern(source, rule, rules_dir, board, density, seed)
    settings = {"engine": engine, "threads": threads, "memory": memory}
    world, name = starting_world(pattern, density, seed, order, **settings), pattern.name
    del pattern  # It can be as large as the world is.

    found = identified(world, limit) if until_stable else None
    steps = _steps_until_stable(found, limit) if found else limit or 0
    start, began = world.generation, work_time()
    history = Populations(world.rule.states)
    try:
        with progress_bar() as show:

            def progress(now: int) -> None:
                if show:
                    show((now - start) / steps, f"generation {now:,}")

            if population:
                history.follow(world, steps, interval, progress)
            else:
                world.advance(steps, progress=progress)
        seconds = work_time() - began
        for path in population or []:
            save_populations(history, path)
        if output == "-":
            print_pattern(world.snapshot())
        elif output is not None:
            save_result(world.snapshot(), output)
    except KeyboardInterrupt:
        tell(f"interrupted at generation {world.generation}")
        if output not in (None, "-"):
            tell(f"saved it as {save_beside(world.snapshot(), output)}")
        for path in population or [] if history.generations else []:
            save_populations(history, beside := name_beside(as_path(path), world.generation))
            tell(f"saved the populations as {beside}")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print(json.dumps(_facts(world, seconds) | ({"identity": found.to_dict()} if found else {})))
    elif output is None:
        _print_summary(world, name, seconds)
        if found:
            print()
            print_identity(found)
    if found and found.lifespan is None:
        tell(f"it did not become stable, and was stopped at generation {world.generation:,}")
        raise typer.Exit(_NOT_STABLE)


def _steps_until_stable(found: "Identity", limit: int | None) -> int:
    if found.kind == "grows" and limit is None:
        raise LifeError(f"it never becomes stable, as it {found.headline}; -g N runs it so far")
    if found.lifespan is not None:
        return found.lifespan
    return found.generations if limit is None else limit


def _facts(world: World, seconds: float) -> dict[str, object]:
    return {
        "rule": str(world.rule),
        "board": str(world.board),
        "generation": world.generation,
        "population": world.population,
        "bounds": world.bounds._asdict(),
        "engine": world.engine,
        "seconds": round(seconds, 6),
    }


def _print_summary(world: World, name: str, seconds: float) -> None:
    if name:
        print(plain(name, sys.stdout))
    x, y, width, height = bounds = world.bounds
    where = f" in {width:,} x {height:,} at ({x}, {y})" if bounds.area else ""
    print(f"generation {world.generation:,}: {counted(world.population, 'cell')}{where}")
    print(f"rule {world.rule}, board {world.board}, {world.engine} engine, {seconds:.3f} s")
    for area in (world.board.area, bounds):
        if area and 0 < area.width <= _PICTURE_WIDTH and area.height <= _PICTURE_HEIGHT:
            print(f"\n{draw(world.to_numpy(area), '_*')}")
            break
