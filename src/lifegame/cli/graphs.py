"""The GraphWorld that `--graph` describes, for the commands that take one."""

from argparse import Namespace

import numpy as np

from lifegame.cli.start import check_seed_has_use, chosen_rule, seed_of
from lifegame.errors import LifeError
from lifegame.formats.edge_lists import read_edges
from lifegame.patterns import Pattern
from lifegame.rules import LIFE
from lifegame.util.paths import as_path
from lifegame.worlds.graph import GraphWorld


def graph_world(options: Namespace, rule: str | None) -> GraphWorld:
    """The graph with its start and this rule. Its order and chances are still to be given."""
    settings = chosen_rule(rule, options.rules_dir)
    of_cells = options.source, options.board, options.format, options.pick, options.memory
    if settings.board or options.engine != "auto" or any(each is not None for each in of_cells):
        raise LifeError("a graph takes no PATTERN, board, --format, --pick, --engine or --memory")
    if (options.random is None) == (options.alive is None):
        raise LifeError(
            "say which nodes start alive, with either --random DENSITY or --alive NODES"
        )
    graph = read_edges(as_path(options.graph))
    if all(node.isascii() and node.isdigit() and len(node) < 20 for node in graph):
        graph = dict(sorted(graph.items(), key=lambda each: int(each[0])))
    start: set[str] | np.ndarray
    if options.alive is not None:
        start = {node.strip() for node in options.alive.split(",")}
    else:
        soup = Pattern.random(max(len(graph), 1), 1, options.random, seed_of(options))
        start = soup.to_numpy((0, 0, len(graph), 1))
    rule_or_life = settings.rule or LIFE
    return GraphWorld(
        graph, start, rule_or_life, directed=options.directed, threads=options.threads
    )


def with_updates(world: GraphWorld, options: Namespace) -> GraphWorld:
    """The world with the order, the chances and the seed that are given."""
    world = world.replace(order=options.order, alpha=options.alpha, noise=options.noise)
    has_alpha_or_noise = (options.alpha, options.noise) != (None, None)
    check_seed_has_use(options, world.seed is not None or has_alpha_or_noise)
    return world if world.seed is None else world.replace(seed=options.seed)
