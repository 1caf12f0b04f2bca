"""`lifegame render`: make a picture, an animation or a video."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from lifegame.cli.options import (
    BoardOption,
    EngineOption,
    FormatOption,
    MemoryOption,
    PatternArgument,
    PickOption,
    RandomOption,
    RulesDirOption,
    SeedOption,
    Source,
    ThreadsOption,
    chosen_rule,
    numbers_in,
    order_seed,
    starting_pattern,
)
from lifegame.cli.output import progress_bar, tell
from lifegame.errors import BoardError
from lifegame.rules import Rule
from lifegame.space.boards import Board
from lifegame.util.integers import parse_count

_SIZE_EXAMPLE = "--size is like 600 or 1280x720"
_VIEWPORT_EXAMPLE = "--viewport is like -10,-10,80,60"


def _option(*names: str, metavar: str | None = None, help: str, panel: str) -> Any:
    return typer.Option(
        *names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False
    )


def render(
    source: PatternArgument = None,
    *,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE", help=".gif, .png, .apng, .webp, .svg, .mp4 or .webm"
        ),
    ],
    frames: Annotated[
        str | None,
        _option("--frames", metavar="N", help="By default one loop, or 150.", panel="Time"),
    ] = None,
    step: Annotated[
        str | None, _option("--step", metavar="N", help="Generations a frame.", panel="Time")
    ] = None,
    fps: Annotated[
        float | None, _option("--fps", metavar="N", help="Frames a second.", panel="Time")
    ] = None,
    skip: Annotated[
        str, _option("--generations", "-g", metavar="N", help="Run so far first.", panel="Time")
    ] = "0",
    cell_size: Annotated[
        int | None,
        _option("--cell-size", metavar="PIXELS", help="The side of a cell.", panel="View"),
    ] = None,
    size: Annotated[
        str | None,
        _option("--size", metavar="N|WxH", help="At most N a side, or exactly WxH.", panel="View"),
    ] = None,
    viewport: Annotated[
        str | None,
        _option("--viewport", metavar="X,Y,W,H", help="The cells to show.", panel="View"),
    ] = None,
    follow: Annotated[
        bool, _option("--follow", help="Travel with the pattern.", panel="View")
    ] = False,
    grid: Annotated[
        bool | None, _option("--grid/--no-grid", help="Lines between the cells.", panel="View")
    ] = None,
    caption: Annotated[
        bool, _option("--caption", help="Write generation=N below.", panel="View")
    ] = False,
    mode: Annotated[
        str, _option("--mode", metavar="NAME", help="Colour by state, age or fate.", panel="Colour")
    ] = "state",
    theme: Annotated[
        list[str] | None,
        _option("--theme", metavar="NAME", help="light, dark or green.", panel="Colour"),
    ] = None,
    colormap: Annotated[
        list[str] | None,
        _option("--colormap", metavar="NAME", help="Any of matplotlib's.", panel="Colour"),
    ] = None,
    rule: Annotated[
        list[str] | None, typer.Option("--rule", metavar="RULE", help="Such as HighLife.")
    ] = None,
    order: Annotated[
        list[str] | None,
        typer.Option("--order", metavar="NAME", help="synchronous, in-place or random."),
    ] = None,
    rules_dir: RulesDirOption = None,
    format: FormatOption = None,
    pick: PickOption = None,
    board: BoardOption = None,
    engine: EngineOption = "auto",
    threads: ThreadsOption = None,
    memory: MemoryOption = None,
    density: RandomOption = None,
    seed: SeedOption = None,
) -> None:
    """Make a picture, an animation or a video.

    Repeat --colormap, --theme, --rule or --order for panels.

    Example: lifegame render "gosper glider gun" -o gun.gif
    """
    from lifegame.export.recording import record
    from lifegame.worlds.world import World

    rules, orders = rule or [], [name.lower() for name in _split(order)]
    pattern = starting_pattern(
        Source(source, format, pick), rules[0] if rules else None, rules_dir, board, density, seed
    )
    orders = orders or [pattern.order]
    seed_of_order = order_seed("random" if "random" in orders else "", density, seed)
    world = World(
        pattern,
        order=orders[0],
        seed=seed_of_order if orders[0] == "random" else None,
        engine=engine,
        threads=threads,
        memory=memory,
    )
    with progress_bar() as show:
        made = record(
            world,
            output,
            start=parse_count(skip, "the number of generations"),
            frames=None if frames is None else parse_count(frames, "the number of frames"),
            step=None if step is None else parse_count(step, "the step"),
            fps=fps,
            cell_size=cell_size,
            size=None if size is None else numbers_in(size, (1, 2), _SIZE_EXAMPLE),
            viewport=None if viewport is None else numbers_in(viewport, (4,), _VIEWPORT_EXAMPLE),
            follow=follow,
            grid=grid,
            caption=caption,
            mode=mode,
            theme=_split(theme),
            colormap=_split(colormap),
            rule=_panel_rules(rules, source, rules_dir, world.board) if len(rules) > 1 else None,
            order=orders if len(orders) > 1 else None,
            seed=seed_of_order,
            progress=show and (lambda share: show(share, "rendering")),
        )
    if show:
        tell(f"wrote {output}: {made.summary}")


def _panel_rules(
    names: list[str], source: str | None, rules_dir: list[str] | None, board: Board
) -> list[Rule | str]:
    """Each panel's rule. Rule files are looked for beside the pattern, and then in `rules_dir`."""
    beside = [Path(source).parent] if source and os.path.isfile(source) else []  # noqa: PTH113
    chosen = [chosen_rule(name, [*beside, *(rules_dir or [])]) for name in names]
    if any(each.board not in (None, board) for each in chosen):
        raise BoardError("the panels' rules name different boards")
    # A rule stays as it was typed, since that text labels its panel. Only a rule from a file is
    # passed as a Rule, because `record` might not find the file.
    pairs = zip(names, (each.rule for each in chosen), strict=True)
    return [rule if rule and rule.transition.source else name for name, rule in pairs]


def _split(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or [] for name in value.split(",")]
