"""The arguments that the commands share. `start.py` makes the pattern and world they describe."""

import re
from argparse import Namespace
from typing import Any

from lifegame.cli.parser import Parser
from lifegame.engines.registry import ENGINE_NAMES
from lifegame.errors import LifeError, quoted
from lifegame.space.order import ORDER_NAMES


def add_pattern(parser: Parser) -> None:
    """Add PATTERN, and the options that give a soup in its place."""
    parser.add_argument(
        "source",
        nargs="?",
        metavar="PATTERN",
        help="A file, a built-in name, an apgcode, a pattern's text, or - for standard input.",
    )
    add = parser.section("pattern")
    add("--random", type=float, metavar="DENSITY", help="Start from a soup instead of a PATTERN.")
    add(
        "--seed",
        type=int,
        metavar="N",
        help="Makes a soup, and all else that is random, repeatable.",
    )
    add_reading(parser)


def add_reading(parser: Parser) -> None:
    """Add the options that say how to read a pattern, and where to put it."""
    parser.set_defaults(random=None, rule=None)  # A command may lack these two options.
    add = parser.section("pattern")
    add(
        "--format",
        metavar="NAME",
        help="How to read a pattern that allows two readings: table, positions, picture...",
    )
    add("--pick", type=int, metavar="N", help="Which of a file's several patterns.")
    add(
        "--board",
        metavar="BOARD",
        help="plane, torus:WxH, box:WxH, klein:WxH, ring:W... With no size, the pattern's own.",
    )


def add_rule(parser: Parser, action: str = "store") -> None:
    """Add --rule and --rules-dir. With the action "append", --rule may be repeated."""
    add = parser.section("rule")
    add(
        "--rule",
        action=action,
        metavar="RULE",
        help="Such as B36/S23, HighLife, 'rule 90' or My.rule.",
    )
    add("--rules-dir", action="append", metavar="DIR", help="A folder of .rule files.")


def add_updates(parser: Parser, action: str = "store") -> None:
    """Add --order, --alpha and --noise. With the action "append", they may be repeated."""
    add = parser.section("rule")
    add("--order", action=action, metavar="NAME", help=f"One of {', '.join(ORDER_NAMES)}.")
    add_chance(parser, action)


def add_chance(parser: Parser, action: str = "store") -> None:
    """Add --alpha and --noise."""
    add = parser.section("rule")
    add("--alpha", action=action, type=float, metavar="P", help="A cell's chance to take its turn.")
    add("--noise", action=action, type=float, metavar="P", help="The chance of a wrong new state.")


def add_engine(parser: Parser) -> None:
    """Add the options that `engine_settings` reads."""
    add = parser.section("engine")
    add("--engine", default="auto", metavar="NAME", help=f"One of {', '.join(ENGINE_NAMES)}.")
    add("--threads", type=int, metavar="N", help="At most so many; by default all cores.")
    add("--memory", metavar="SIZE", help="HashLife's budget, such as 500MB or 8GB.")


def add_world(parser: Parser) -> None:
    """Add PATTERN and every option that describes a world."""
    add_pattern(parser)
    add_rule(parser)
    add_updates(parser)
    add_engine(parser)


def add_graph(parser: Parser) -> None:
    """Add the options that give a graph in place of a PATTERN."""
    add = parser.section("graph")
    add("--graph", metavar="FILE", help="Run on this list of edges, with --random or --alive.")
    add("--alive", metavar="NODES", help="The nodes that start alive, such as 0,1,5.")
    add("--directed", action="store_true", help="An edge u v makes only u a neighbour of v.")


def has_graph(options: Namespace) -> bool:
    """Whether --graph is given. Raises LifeError if one of its options is given without it."""
    if options.graph is None and (options.alive is not None or options.directed):
        raise LifeError("--alive and --directed go with --graph")
    return options.graph is not None


def add_json(parser: Parser) -> None:
    """Add --json."""
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")


def engine_settings(options: Namespace) -> dict[str, Any]:
    """The keywords for a World that the options of `add_engine` give."""
    return {"engine": options.engine, "threads": options.threads, "memory": options.memory}


def numbers_in(text: str, lengths: tuple[int, ...], example: str) -> Any:
    """The integers in a text such as `1280x720` or `0,0,80,60`: a tuple, or an int if only one.

    Unless their count is one of `lengths`, a LifeError shows the user the `example`.
    """
    parts = re.split(r"[x,]", text.replace(" ", "").lower())
    if len(parts) not in lengths or not all(
        re.fullmatch(r"-?[0-9]{1,1000}", part) for part in parts
    ):
        raise LifeError(f"{example}, not {quoted(text)}")
    return tuple(map(int, parts)) if len(parts) > 1 else int(parts[0])
