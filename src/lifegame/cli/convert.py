"""`lifegame convert`: save a pattern in another format."""

from typing import Annotated

import typer

from lifegame import formats
from lifegame.cli.options import (
    BoardOption,
    FormatOption,
    PickOption,
    RuleOption,
    RulesDirOption,
    Source,
    starting_pattern,
)
from lifegame.cli.output import print_pattern


def convert(
    source: Annotated[
        str, typer.Argument(metavar="IN", help="A file, - for standard input, or a pattern's text.")
    ],
    target: Annotated[
        str,
        typer.Argument(metavar="OUT", help="A file, whose ending names the format, or - for RLE."),
    ],
    rule: RuleOption = None,
    rules_dir: RulesDirOption = None,
    format: FormatOption = None,
    pick: PickOption = None,
    board: BoardOption = None,
) -> None:
    """Save a pattern in another format.

    Example: lifegame convert "gosper glider gun" gun.cells
    """
    pattern = starting_pattern(Source(source, format, pick), rule, rules_dir, board)
    if target == "-":
        print_pattern(pattern)
    else:
        formats.save(pattern, target)
