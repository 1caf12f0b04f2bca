"""`lifegame open`: open the app. `lifegame` with no command does the same."""

from typing import TYPE_CHECKING, Annotated

import typer

from lifegame.cli.options import (
    BoardOption,
    EngineOption,
    FormatOption,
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
    app_world,
)
from lifegame.rules import RuleFinder, as_folders

if TYPE_CHECKING:
    from lifegame.app.launch import Place


def open_app(
    source: PatternArgument = None,
    browser: Annotated[
        bool | None,
        typer.Option(
            "--browser/--no-browser",
            help="Use a browser tab rather than a window; or only print the address.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[
        int,
        typer.Option("--port", metavar="N", help="By default, any free one.", show_default=False),
    ] = 0,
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
    """Open the app, to draw, run and explore.

    Example: lifegame open "gosper glider gun"
    """
    from lifegame.app.hosting.host import Host
    from lifegame.app.launch import launch

    settings = {"order": order, "engine": engine, "threads": threads, "memory": memory}
    world = app_world(
        Source(source, format, pick), rule, rules_dir, board, density, seed, **settings
    )
    place: Place = "auto" if browser is None else "browser" if browser else "address"
    host = Host(world, finder=RuleFinder(as_folders(rules_dir)))
    launch(host, place, port)
    if host.autosave.problem:
        raise typer.Exit(1)
