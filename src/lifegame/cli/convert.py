"""`lifegame convert`: save a pattern in another format."""

from argparse import Namespace

from lifegame.cli.options import add_reading, add_rule
from lifegame.cli.output import print_pattern
from lifegame.cli.parser import Parser
from lifegame.cli.start import starting_pattern
from lifegame.formats import save

USAGE = "IN OUT [OPTIONS]"
EXAMPLE = '"gosper glider gun" gun.cells'


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("source", metavar="IN", help="A file, a built-in name, a pattern's text, or - for input.")
    add("target", metavar="OUT", help="A file, whose ending names the format, or - for RLE.")
    add_reading(parser)
    add_rule(parser)


def main(options: Namespace) -> int:
    pattern = starting_pattern(options)
    if options.target == "-":
        print_pattern(pattern)
    else:
        save(pattern, options.target)
    return 0
