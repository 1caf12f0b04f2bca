"""`lifegame run`: run a pattern, and show or save the result."""

import json
import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from lifegame import formats
from lifegame.analysis.populations import Populations
from lifegame.cli import INTERRUPTED
from lifegame.cli.identify import identifier_for, print_identity
from lifegame.cli.options import (
    BoardOption,
    EngineOption,
    FormatOption,
    JsonOption,
    MemoryOption,
    OrderOption,
    PatternArgument,
    PickOption,
    RandomOption,
    RuleOption,
    RulesDirOption,
    SeedOption,
    Source,
    ThreadsOption,
    starting_pattern,
    starting_world,
)
from lifegame.cli.output import plain, print_pattern, progress_bar, tell
from lifegame.cli.saving import check_distinct, name_beside, save_beside, save_each, save_result
from lifegame.errors import LifeError
from lifegame.patterns import draw
from lifegame.util.clock import work_time
from lifegame.util.integers import counted, parse_count
from lifegame.util.paths import as_path
from lifegame.worlds.world import World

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
    format: FormatOption = None,
    pick: PickOption = None,
    board: BoardOption = None,
    order: OrderOption = None,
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
    interval = None if step is None else parse_count(step, "the step")
    if output == "-" and as_json:
        raise LifeError("standard output can take -o - or --json, not both")
    if step is not None and not population:
        raise LifeError("--step goes with --population")
    outputs = _OutputFiles(None if output == "-" else output, population or [])
    outputs.check()
    pattern = starting_pattern(Source(source, format, pick), rule, rules_dir, board, density, seed)
    settings = {"engine": engine, "threads": threads, "memory": memory}
    world, name = starting_world(pattern, density, seed, order, **settings), pattern.name
    del pattern  # The pattern can take as much memory as the world.

    history, found = Populations(world.rule.states), None
    running = world  # The world that Ctrl-C saves.
    try:
        if until_stable:
            with identifier_for(world, limit) as identifier:
                running = identifier.world
                found = identifier.result(may_pass_budget=True)
            running = world
            del identifier  # This frees the identifier's copy of the world.
        steps = _steps_until_stable(found, limit) if found else limit or 0
        seconds = _advance(world, steps, history if population else None, interval)
        is_saved = outputs.save(world, history)
    except KeyboardInterrupt:
        tell(f"interrupted at generation {running.generation}")
        outputs.save_unfinished(running, history)
        raise typer.Exit(INTERRUPTED) from None
    if output == "-":
        print_pattern(world.snapshot())
    elif as_json:
        print(json.dumps(_facts(world, seconds) | ({"identity": found.to_dict()} if found else {})))
    elif output is None:
        _print_summary(world, name, seconds)
        if found:
            print()
            print_identity(found)
    if not is_saved:
        raise typer.Exit(1)
    if found and found.lifespan != steps:
        verdict = "was not found to be" if found.kind == "undecided" else "did not become"
        tell(f"it {verdict} stable, and was stopped at generation {world.generation:,}")
        raise typer.Exit(_NOT_STABLE)


class _OutputFiles(NamedTuple):
    """The files for the cells and for the populations."""

    cells: str | None
    populations: list[str]

    def check(self) -> None:
        """Raise a LifeError, before the run, if a file cannot be used."""
        if self.cells is not None:
            formats.check_destination(self.cells)
        for path in self.populations:
            _plots().check_populations_destination(as_path(path))
        check_distinct(filter(None, [self.cells, *self.populations]))

    def save(self, world: World, history: Populations) -> bool:
        """Write every file, and return whether all were written as asked."""
        saves = [partial(save_result, world.snapshot(), self.cells)] if self.cells else []
        saves += [partial(_plots().save_populations, history, path) for path in self.populations]
        return save_each(saves)

    def save_unfinished(self, world: World, history: Populations) -> None:
        """Save an interrupted run under new names, and leave the files that were named alone."""

        def save_cells(output: str) -> None:
            tell(f"saved it as {save_beside(world.snapshot(), output)}")

        def save_populations(output: str) -> None:
            beside = name_beside(as_path(output), world.generation)
            _plots().save_populations(history, beside)
            tell(f"saved the populations as {beside}")

        saves = [partial(save_cells, self.cells)] if self.cells else []
        if history.generations:
            saves += [partial(save_populations, output) for output in self.populations]
        save_each(saves)


def _plots() -> ModuleType:
    """The module `export.plots`, imported only when needed because it would slow every start."""
    return import_module("lifegame.export.plots")


def _advance(world: World, steps: int, history: Populations | None, interval: int | None) -> float:
    """Advance the world, counting into `history` if there is one. Returns the seconds taken."""
    start, began = world.generation, work_time()
    with progress_bar() as show:

        def progress(now: int) -> None:
            if show:
                show((now - start) / steps, f"generation {now:,}")

        if history:
            history.follow(world, steps, interval, progress)
        else:
            world.advance(steps, progress=progress)
    return work_time() - began


def _steps_until_stable(found: "Identity", limit: int | None) -> int:
    if found.kind == "grows" and limit is None:
        raise LifeError(f"it never becomes stable, as it {found.headline}; -g N runs it so far")
    if found.lifespan is not None:
        return found.lifespan if limit is None else min(found.lifespan, limit)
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
    how = [f"rule {world.rule.label}", f"board {world.board}"]
    if not world.dynamics.is_synchronous:
        how.append(f"{world.order} order")
    print(plain(", ".join([*how, f"{world.engine} engine", f"{seconds:.3f} s"]), sys.stdout))
    for area in (world.board.area, bounds):
        if area and 0 < area.width <= _PICTURE_WIDTH and area.height <= _PICTURE_HEIGHT:
            print(f"\n{draw(world.to_numpy(area), '_*')}")
            break
