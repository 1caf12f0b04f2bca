"""`lifegame patterns`: list the built-in patterns."""

from argparse import Namespace

from rich.console import Console
from rich.table import Table

from lifegame import library
from lifegame.cli.parser import Parser
from lifegame.errors import LifeError, quoted

USAGE = "[WORD]"
EXAMPLE = "gun"


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "word", nargs="?", default="", metavar="WORD", help="Only those that mention this."
    )


def main(options: Namespace) -> int:
    word = options.word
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
    return 0
