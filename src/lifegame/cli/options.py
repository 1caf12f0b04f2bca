"""The arguments that the commands share, and the pattern and world that they describe."""

import os
import re
import sys
from typing import Annotated, Any, NamedTuple

import typer

from lifegame import formats
from lifegame.engines.registry import ENGINE_NAMES
from lifegame.errors import FileError, LifeError, quoted
from lifegame.formats.reading import reading_in, refuse_address
from lifegame.patterns import Pattern
from lifegame.rules import Folders, RuleFinder, as_folders
from lifegame.space.boards import split_board
from lifegame.space.boards.spelling import check_same_board
from lifegame.space.order import ORDER_NAMES, plain_order_name
from lifegame.util.integers import new_seed
from lifegame.worlds.world import World

_SOUP_SIDE = 256
# An argument is a pattern's text, and not a name, if it has several lines, or if it looks like RLE,
# an apgcode, a nested list or a picture.
_PATTERN_TEXT = re.compile(
    r".*\n.*|\s*[xX]\s*=.*|[0-9bo.A-X\s]*+[$!][0-9bo$.A-X\s!]*+|x[spq][0-9]+_\w+(/\S+)?|\[\s*\[.*"
    r"|[._ /-]*+[Oo*#][._Oo*# /-]*+|[01 ]++(/[01 ]++)++",
    re.DOTALL,
)
_FILE_ENDING = re.compile(r"\.(?!o+\Z)[a-z][a-z0-9]{1,4}\Z", re.IGNORECASE)

PatternArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="PATTERN",
        help="A file, a built-in name, an apgcode, a pattern's text, or - for standard input.",
        show_default=False,
    ),
]
RuleOption = Annotated[
    str | None,
    typer.Option("--rule", metavar="RULE", help="Such as B36/S23, HighLife, 'rule 90' or My.rule."),
]
BoardOption = Annotated[
    str | None,
    typer.Option(
        "--board",
        metavar="BOARD",
        help="plane, torus:WxH, box:WxH, klein:WxH, ring:W... With no size, the pattern's own.",
    ),
]
FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="How to read a pattern that allows two readings: table, positions, picture...",
    ),
]
PickOption = Annotated[
    int | None, typer.Option("--pick", metavar="N", help="Which of a file's several patterns.")
]
RulesDirOption = Annotated[
    list[str] | None, typer.Option("--rules-dir", metavar="DIR", help="A folder of .rule files.")
]
OrderOption = Annotated[
    str | None, typer.Option("--order", metavar="NAME", help=f"One of {', '.join(ORDER_NAMES)}.")
]
EngineOption = Annotated[
    str, typer.Option("--engine", metavar="NAME", help=f"One of {', '.join(ENGINE_NAMES)}.")
]
ThreadsOption = Annotated[
    int | None,
    typer.Option("--threads", metavar="N", help="At most so many; by default all cores."),
]
MemoryOption = Annotated[
    str | None,
    typer.Option("--memory", metavar="SIZE", help="HashLife's budget, such as 500MB or 8GB."),
]
RandomOption = Annotated[
    float | None,
    typer.Option("--random", metavar="DENSITY", help="Start from a soup instead of a PATTERN."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SeedOption = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="Makes --random and --order random repeatable."),
]


class Source(NamedTuple):
    """The PATTERN argument, with the --format and --pick options that say how to read it."""

    text: str | None
    format: str | None
    pick: int | None

    def refuse_options(self, kind: str) -> None:
        """Raise LifeError if --format or --pick is given, since this kind of source takes none."""
        if self.format is not None or self.pick is not None:
            raise LifeError(
                f"--format and --pick say how to read a file or a text, and this is {kind}. "
                "The ending of an output's name gives its format"
            )


def starting_pattern(
    source: Source,
    rule: str | None,
    rules_dir: list[str] | None,
    board: str | None,
    density: float | None = None,
    seed: int | None = None,
) -> Pattern:
    """The pattern that the arguments name, with their rule and on their board."""
    if source.text is not None and density is not None:
        raise LifeError("give a PATTERN or --random, not both")
    if density is not None:
        source.refuse_options("a soup")
        pattern = _soup(chosen_rule(rule, rules_dir), board, density, seed)
    elif source.text is None:
        raise LifeError("give a PATTERN (such as a file, or the name 'glider') or --random DENSITY")
    else:
        pattern = _read(source, rule, rules_dir)
    placed = pattern.replace(board=board).placed()
    check_same_board(split_board(rule or "")[1], placed.board)
    return placed


def chosen_rule(rule: str | None, rules_dir: Folders) -> Pattern:
    """An empty pattern with the rule, and with the board of its suffix."""
    return formats.choose_rule(rule, RuleFinder(as_folders(rules_dir)))


def starting_world(
    pattern: Pattern, density: float | None, seed: int | None, order: str | None, **settings: Any
) -> World:
    """The pattern as a World, in the --order that is given or else in its own."""
    order = order or pattern.order
    return World(pattern, order=order, seed=order_seed(order, density, seed), **settings)


def app_world(
    source: Source,
    rule: str | None,
    rules_dir: list[str] | None,
    board: str | None,
    density: float | None,
    seed: int | None,
    **settings: Any,
) -> World | None:
    """The world that the app starts with, which is empty if no pattern is given.

    None if no option describes a world either. The app then chooses what to show.
    """
    if any(each is not None for each in (*source, density)):
        pattern = starting_pattern(source, rule, rules_dir, board, density, seed)
    elif rule or board or set(settings.values()) - {None, "auto", "synchronous"}:
        pattern = chosen_rule(rule, rules_dir).replace(board=board)
    else:
        return None
    return starting_world(pattern, density, seed, **settings)


def order_seed(order: str, density: float | None, seed: int | None) -> int | None:
    """The seed for the order, or None unless it is random. --seed also seeds a --random soup."""
    is_random = plain_order_name(order) == "random"
    if seed is not None and density is None and not is_random:
        raise LifeError("--seed goes with --random or --order random")
    return seed if is_random else None


def _read(source: Source, rule: str | None, rules_dir: list[str] | None) -> Pattern:
    """The pattern in standard input, a file, the argument itself or the library, in that order."""
    text, format, pick = source
    assert text is not None
    options: dict[str, Any] = {"rule": rule, "format": format, "pick": pick}
    if text == "-":
        finder = RuleFinder(as_folders(rules_dir))
        return reading_in(sys.stdin.buffer, "standard input", finder, **options).announced()
    if os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises for long text.
        return formats.load(text, rules_dir=rules_dir, **options)
    refuse_address(text)
    # On Windows, a path such as C:\new.rle holds what looks like a typed line break.
    is_path = _FILE_ENDING.search(text) and "\n" not in text
    typed = text.replace("\\n", "\n")
    if not is_path and _PATTERN_TEXT.fullmatch(typed):
        return formats.parse(typed, rules_dir=rules_dir, **options)
    from lifegame import library

    if entry := library.find(text):
        source.refuse_options("a built-in pattern")
        chosen = chosen_rule(rule, rules_dir)
        return entry.pattern().replace(rule=chosen.rule, board=chosen.board)
    if is_path or os.path.lexists(text) or re.search(r"[/\\]", text):
        return formats.load(text, rules_dir=rules_dir, **options)
    if format is not None:
        return formats.parse(text, rules_dir=rules_dir, **options)
    raise FileError(
        f"there is no such file or built-in pattern as {quoted(text)}: {library.advice(text)}"
    )


def _soup(settings: Pattern, board: str | None, density: float, seed: int | None) -> Pattern:
    """A soup with the rule of `settings`. It fills the board, up to `_SOUP_SIDE` where endless."""
    is_line = settings.rule and settings.rule.transition.lattice.is_line
    size = _SOUP_SIDE, 1 if is_line else _SOUP_SIDE
    settings = settings.replace(size=size).replace(board=board)
    seed = new_seed() if seed is None else seed
    soup = Pattern.random(*settings.frame.size, density, seed)
    name = f"soup of density {density:g}, seed {seed}"
    return soup.replace(rule=settings.rule, board=settings.board, name=name)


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
