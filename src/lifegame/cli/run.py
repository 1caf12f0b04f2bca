"""`lifegame run`: run a pattern, and show or save the result."""

import sys
from argparse import Namespace
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from lifegame.cells.text import draw
from lifegame.cli import INTERRUPTED, NOT_STABLE
from lifegame.cli.options import add_graph, add_json, add_world, engine_settings, has_graph
from lifegame.cli.output import plain, print_json, print_pattern, tell
from lifegame.cli.parser import Parser, UsageError
from lifegame.cli.saving import check_distinct, name_beside, save_beside, save_each, save_result
from lifegame.cli.start import starting_pattern, starting_world
from lifegame.cli.stepping import (
    advance_with_progress,
    steps_until_stable,
    update_facts,
    updates_in_words,
)
from lifegame.errors import LifeError
from lifegame.formats import check_destination
from lifegame.util.integers import counted, parse_count
from lifegame.util.paths import as_path
from lifegame.worlds.world import World

if TYPE_CHECKING:
    from lifegame.analysis.populations import Populations

USAGE = "PATTERN -g N [OPTIONS]"
EXAMPLE = "'b2o$2o$bo!' -g 1103 -o ash.rle"
_PICTURE_WIDTH, _PICTURE_HEIGHT = 80, 50


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("-g", "--generations", metavar="N", help="How far: 1000, 1e6 or 2^20.")
    add(
        "--until-stable",
        action="store_true",
        help="Stop where it has settled; -g is then a limit.",
    )
    add("-o", "--output", metavar="FILE", help="Save the result; - prints it as RLE.")
    add_json(parser)
    add(
        "--population",
        action="append",
        metavar="FILE",
        help="Count the cells over time: .csv, or a chart. It can be repeated.",
    )
    add("--step", metavar="N", help="Generations between counts.")
    add_world(parser)
    add_graph(parser)


def main(options: Namespace) -> int:
    generations, step = options.generations, options.step
    output, population = options.output, options.population
    if generations is None and not options.until_stable:
        raise UsageError("say how far to go, with --generations N or --until-stable")
    limit = None if generations is None else parse_count(generations, "the number of generations")
    interval = None if step is None else parse_count(step, "the step")
    if output == "-" and options.json:
        raise LifeError("standard output can take -o - or --json, not both")
    if step is not None and not population:
        raise LifeError("--step goes with --population")
    if has_graph(options):
        from lifegame.cli.run_graph import run_graph

        return run_graph(options, limit, interval)
    outputs = _OutputFiles(None if output == "-" else output, population or [])
    outputs.check()
    pattern = starting_pattern(options)
    world, name = starting_world(pattern, options, **engine_settings(options)), pattern.name
    del pattern  # The pattern can take as much memory as the world.

    history, found = _new_history(world) if population else None, None
    running = world  # The world that Ctrl-C saves.
    try:
        if options.until_stable:
            from lifegame.cli.identify import identifier_for, print_identity

            with identifier_for(world, limit) as identifier:
                if identifier.world.rule == world.rule:  # Otherwise it has only the live cells.
                    running = identifier.world
                found = identifier.result(may_pass_budget=True)
            running = world
            del identifier  # This frees the identifier's copy of the world.
        steps = steps_until_stable(found, limit) if found else limit or 0
        seconds = advance_with_progress(world, steps, history, interval)
        is_saved = outputs.save(world, history)
    except KeyboardInterrupt:
        tell(f"interrupted at generation {running.generation}")
        outputs.save_unfinished(running, history)
        return INTERRUPTED
    if output == "-":
        print_pattern(world.snapshot())
    elif options.json:
        print_json(_facts(world, seconds) | ({"identity": found.to_dict()} if found else {}))
    elif output is None:
        _print_summary(world, name, seconds)
        if found:
            print()
            print_identity(found)
    if not is_saved:
        return 1
    if found and found.lifespan != steps:
        verdict = (
            "was not found to be" if found.kind in ("undecided", "random") else "did not become"
        )
        tell(f"it {verdict} stable, and was stopped at generation {world.generation:,}")
        return NOT_STABLE
    return 0


class _OutputFiles(NamedTuple):
    """The files for the cells and for the populations."""

    cells: str | None
    populations: list[str]

    def check(self) -> None:
        """Raise a LifeError, before the run, if a file cannot be used."""
        if self.cells is not None:
            check_destination(self.cells)
        for path in self.populations:
            _plots().check_populations_destination(as_path(path))
        check_distinct(filter(None, [self.cells, *self.populations]))

    def save(self, world: World, history: "Populations | None") -> bool:
        """Write every file, and return whether all were written as asked."""
        saves = [partial(save_result, world.snapshot(), self.cells)] if self.cells else []
        saves += [partial(_plots().save_populations, history, path) for path in self.populations]
        return save_each(saves)

    def save_unfinished(self, world: World, history: "Populations | None") -> None:
        """Save an interrupted run under new names, and leave the files that were named alone."""

        def save_cells(output: str) -> None:
            tell(f"saved it as {save_beside(world.snapshot(), output)}")

        def save_populations(output: str) -> None:
            beside = name_beside(as_path(output), world.generation)
            _plots().save_populations(history, beside)
            tell(f"saved the populations as {beside}")

        saves = [partial(save_cells, self.cells)] if self.cells else []
        if history and history.generations:
            saves += [partial(save_populations, output) for output in self.populations]
        save_each(saves)


def _new_history(world: World) -> "Populations":
    from lifegame.analysis.populations import Populations

    return Populations(world.rule.states)


def _plots() -> ModuleType:
    """The module `export.plots`, imported only when needed because it would slow every start."""
    return import_module("lifegame.export.plots")


def _facts(world: World, seconds: float) -> dict[str, object]:
    return {
        "rule": str(world.rule),
        "board": str(world.board),
        "generation": world.generation,
        "population": world.population,
        "bounds": world.bounds._asdict(),
        "engine": world.engine,
        "seconds": round(seconds, 6),
    } | update_facts(world)


def _print_summary(world: World, name: str, seconds: float) -> None:
    if name:
        print(plain(name, sys.stdout))
    x, y, width, height = bounds = world.bounds
    where = f" in {width:,} x {height:,} at ({x}, {y})" if bounds.area else ""
    print(f"generation {world.generation:,}: {counted(world.population, 'cell')}{where}")
    how = [f"rule {world.rule.label}", f"board {world.board}", *updates_in_words(world)]
    print(plain(", ".join([*how, f"{world.engine} engine", f"{seconds:.3f} s"]), sys.stdout))
    for area in (world.board.area, bounds):
        if area and 0 < area.width <= _PICTURE_WIDTH and area.height <= _PICTURE_HEIGHT:
            print(f"\n{draw(world.to_numpy(area), '_*')}")
            break
