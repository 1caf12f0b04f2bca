"""`lifegame patterns`: list the built-in patterns."""

from typing import Annotated

import typer

from lifegame.errors import LifeError, quoted


def patterns(
    word: Annotated[
        str,
        typer.Argument(metavar="WORD", help="Only those that mention this.", show_default=False),
    ] = "",
) -> None:
    """List the built-in patterns. Any of their names can stand for a PATTERN.

    Example: lifegame patterns gun
    """
    from rich.console import Console
    from rich.table import Table

    from lifegame import library

    if not (found := library.search(word)):
        raise LifeError(f"no built-in pattern mentions {quoted(word)}: {library.advice(word)}")
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    table.add_column(style="dim")
    for entry in found:
        table.add_row(entry.name, entry.facts, entry.description)
    console = Console(markup=False, highlight=False)
    console.width = console.width if console.is_terminal else 200  # One line each, for grep.
    with console.capture() as listing:
        console.print(table)
    print(*map(str.rstrip, listing.get().splitlines()), sep="\n")
