"""`lifegame render`: make a picture, an animation, a video or a web page."""

import os
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from lifegame.cli.options import (
    add_engine,
    add_graph,
    add_pattern,
    add_rule,
    add_updates,
    engine_settings,
    has_graph,
    numbers_in,
)
from lifegame.cli.output import progress_bar, tell
from lifegame.cli.parser import Parser
from lifegame.cli.start import check_seed_has_use, chosen_rule, starting_pattern
from lifegame.errors import BoardError, LifeError
from lifegame.rules import Rule
from lifegame.space.boards import Board
from lifegame.util.integers import parse_count
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World

USAGE = "PATTERN -o FILE [OPTIONS]"
EXAMPLE = '"gosper glider gun" -o gun.gif'
_SIZE_EXAMPLE = "--size is like 600 or 1280x720"
_VIEWPORT_EXAMPLE = "--viewport is like -10,-10,80,60"


def add_arguments(parser: Parser) -> None:
    parser.description = (
        f"{parser.description}\nA web page with no PATTERN is a playground.\n"
        "Repeat a colour, --rule, --order, --alpha or --noise for panels."
    )
    endings = ".gif, .png, .apng, .webp, .svg, .mp4, .webm or .html"
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=endings)

    add = parser.section("time")
    add("--frames", metavar="N", help="By default one loop, or 150.")
    add("--step", metavar="N", help="Generations a frame.")
    add("--fps", type=float, metavar="N", help="Frames a second.")
    add("-g", "--generations", default="0", metavar="N", help="Run so far first.")

    add = parser.section("view")
    add("--cell-size", type=int, metavar="PIXELS", help="The side of a cell.")
    add("--size", metavar="N|WxH", help="At most N a side, or exactly WxH.")
    add("--viewport", metavar="X,Y,W,H", help="The cells to show.")
    add("--follow", action="store_true", help="Travel with the pattern.")
    add("--grid", action=BooleanOptionalAction, help="Lines between the cells.")
    add("--caption", action="store_true", help="Write generation=N below.")
    add("--title", metavar="TEXT", help="A web page's title.")

    add = parser.section("colour")
    add("--mode", default="state", metavar="NAME", help="Colour by state, age or fate.")
    add("--theme", action="append", metavar="NAME", help="light, dark or green.")
    add("--colormap", action="append", metavar="NAME", help="Any of matplotlib's.")

    add_pattern(parser)
    add_rule(parser, action="append")
    add_updates(parser, action="append")
    add_engine(parser)
    add_graph(parser)


def main(options: Namespace) -> int:
    from lifegame.cli.graphs import graph_world
    from lifegame.export.recording import is_page, record

    rules = options.rule or []
    options.rule = rules[0] if rules else None  # The pattern is read under the first panel's rule.
    orders = [name.lower() for name in _split(options.order)]
    updates = {"order": orders, "alpha": options.alpha or [], "noise": options.noise or []}
    makes_page = is_page(Path(options.output))
    if options.title is not None and not makes_page:
        raise LifeError("--title is for a web page, whose name ends in .html")
    title = {} if options.title is None else {"name": options.title}
    world: World | GraphWorld
    if has_graph(options):
        world = graph_world(options, options.rule)
    elif options.source is None and options.random is None and makes_page:
        empty = chosen_rule(options.rule, options.rules_dir).replace(board=options.board)
        world = World(empty.replace(**title), **engine_settings(options))
    else:
        world = World(starting_pattern(options).replace(**title), **engine_settings(options))
    is_random = "random" in orders or options.alpha or options.noise or world.seed is not None
    check_seed_has_use(options, bool(is_random))
    frames, step, size, viewport = options.frames, options.step, options.size, options.viewport
    with progress_bar() as show:
        made = record(
            world,
            options.output,
            start=parse_count(options.generations, "the number of generations"),
            frames=None if frames is None else parse_count(frames, "the number of frames"),
            step=None if step is None else parse_count(step, "the step"),
            fps=options.fps,
            cell_size=options.cell_size,
            size=None if size is None else numbers_in(size, (1, 2), _SIZE_EXAMPLE),
            viewport=None if viewport is None else numbers_in(viewport, (4,), _VIEWPORT_EXAMPLE),
            follow=options.follow,
            grid=options.grid,
            caption=options.caption,
            mode=options.mode,
            theme=_split(options.theme),
            colormap=_split(options.colormap),
            rule=_panel_rules(rules, options, getattr(world, "board", None))
            if len(rules) > 1
            else None,
            **updates,
            seed=options.seed,
            progress=show and (lambda share: show(share, "rendering")),
        )
    if show:
        tell(f"wrote {options.output}: {made.summary}")
    return 0


def _panel_rules(names: list[str], options: Namespace, board: Board | None) -> list[Rule | str]:
    """Each panel's rule. Rule files are looked for beside the pattern, and then in --rules-dir."""
    source = options.source
    beside = [Path(source).parent] if source and os.path.isfile(source) else []  # noqa: PTH113
    chosen = [chosen_rule(name, [*beside, *(options.rules_dir or [])]) for name in names]
    if any(each.board not in (None, board) for each in chosen):
        raise BoardError("the panels' rules name different boards")
    # A rule stays as it was typed, since that text labels its panel. Only a rule from a file is
    # passed as a Rule, because `record` might not find the file.
    pairs = zip(names, (each.rule for each in chosen), strict=True)
    return [rule if rule and rule.transition.source else name for name, rule in pairs]


def _split(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or [] for name in value.split(",")]
