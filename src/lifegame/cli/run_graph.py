"""`lifegame run --graph`: run a rule on an edge list, and show or save its nodes' states."""

import sys
from argparse import Namespace
from functools import partial

from lifegame.analysis.identifying import USUAL_GENERATIONS, identify
from lifegame.analysis.populations import Populations
from lifegame.cli import INTERRUPTED, NOT_STABLE
from lifegame.cli.graphs import graph_world, with_updates
from lifegame.cli.output import plain, print_json, tell
from lifegame.cli.saving import check_distinct, is_same_file, name_beside, save_each
from lifegame.cli.stepping import (
    advance_with_progress,
    steps_until_stable,
    update_facts,
    updates_in_words,
)
from lifegame.errors import FormatError, LifeError
from lifegame.export.plots import check_populations_destination, save_populations
from lifegame.formats.edge_lists import states_as_csv
from lifegame.util import atomic
from lifegame.util.integers import counted
from lifegame.util.paths import as_path
from lifegame.worlds.graph import GraphWorld


def run_graph(options: Namespace, limit: int | None, interval: int | None) -> int:
    """Do what `run` does, and return the exit status. `interval` is that between counts."""
    output, charts = None if options.output == "-" else options.output, options.population or []
    if output is not None:
        if not output.lower().endswith(".csv"):
            raise FormatError(f"a graph's states go in a .csv, not in {output}")
        atomic.check_writable(as_path(output))
    for chart in charts:
        check_populations_destination(as_path(chart))
    check_distinct(outputs := [*filter(None, [output, *charts])])
    if any(is_same_file(each, options.graph) for each in outputs):
        raise LifeError(f"an output would replace the graph in {options.graph}: name another file")
    world = with_updates(graph_world(options, options.rule), options)
    history, found = Populations(world.rule.states) if charts else None, None
    try:
        if options.until_stable:
            budget = USUAL_GENERATIONS if limit is None else limit + 1
            found = identify(world, generations=budget, **({"seconds": None} if limit else {}))
        steps = steps_until_stable(found, limit) if found else limit or 0
        seconds = advance_with_progress(world, steps, history, interval)
    except KeyboardInterrupt:
        tell(f"interrupted at generation {world.generation}")
        if output is not None:
            _save_states(world, beside := str(name_beside(as_path(output), world.generation)))
            tell(f"saved it as {beside}")
        return INTERRUPTED
    saves = [partial(save_populations, history, chart) for chart in charts if history]
    is_saved = save_each([*([partial(_save_states, world, output)] if output else []), *saves])
    if options.output == "-":
        for line in _csv(world).decode("utf-8-sig").splitlines():
            print(plain(line, sys.stdout))
    elif options.json:
        facts = {"rule": str(world.rule), "nodes": len(world.nodes), "generation": world.generation}
        facts |= {"population": world.population, "seconds": round(seconds, 6)} | update_facts(
            world
        )
        facts |= {} if options.random is None else {"seed": options.seed}
        print_json(facts | ({"identity": found.to_dict()} if found else {}))
    elif output is None:
        if options.random is not None:
            print(f"soup of density {options.random:g}, seed {options.seed}")
        alive = f"{world.population:,} of {counted(len(world.nodes), 'node')} alive"
        how = ", ".join([f"rule {world.rule.label}", *updates_in_words(world), f"{seconds:.3f} s"])
        print(f"generation {world.generation:,}: {alive}", plain(how, sys.stdout), sep="\n")
        if found:
            print(f"\n{found}")
    if is_saved and found and found.lifespan != steps:
        tell(f"it was not found to be stable, and was stopped at generation {world.generation:,}")
        return NOT_STABLE
    return 0 if is_saved else 1


def _csv(world: GraphWorld) -> bytes:
    return states_as_csv(world.nodes, world.to_numpy().tolist())


def _save_states(world: GraphWorld, output: str) -> None:
    with atomic.replacing(as_path(output)) as file:
        file.write(_csv(world))
