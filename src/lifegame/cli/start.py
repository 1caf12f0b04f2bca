"""The pattern and the world that a command starts from, as its arguments describe them."""

import os
import re
import sys
from argparse import Namespace
from typing import Any

from lifegame.cli.options import engine_settings
from lifegame.errors import FileError, LifeError, quoted
from lifegame.formats.reading import (
    choose_rule,
    is_pattern_address,
    load,
    parse,
    reading_in,
    refuse_address,
)
from lifegame.patterns import Pattern
from lifegame.rules import Folders, RuleFinder, as_folders
from lifegame.space.boards import split_board
from lifegame.space.boards.spelling import check_same_board
from lifegame.util import lazy
from lifegame.util.integers import new_seed
from lifegame.worlds.world import World

_SOUP_SIDE = 256
# An argument is a pattern's text, and not a name, if it has several lines, or if it looks like RLE,
# an apgcode, a nested list or a picture.
_PATTERN_TEXT = lazy.regex(
    r".*\n.*|\s*[xX]\s*=.*|[0-9bo.A-X\s]*+[$!][0-9bo$.A-X\s!]*+|x[spq][0-9]+_\w+(/\S+)?|\[\s*\[.*"
    r"|[._ /-]*+[Oo*#][._Oo*# /-]*+|[01 ]++(/[01 ]++)++",
    re.DOTALL,
)
_FILE_ENDING = lazy.regex(r"\.(?!o+\Z)[a-z][a-z0-9]{1,4}\Z", re.IGNORECASE)


def starting_pattern(options: Namespace) -> Pattern:
    """The pattern that the arguments name, with their rule and on their board."""
    if options.source is not None and options.random is not None:
        raise LifeError("give a PATTERN or --random, not both")
    if options.random is not None:
        _refuse_reading_options(options, "a soup")
        settings = chosen_rule(options.rule, options.rules_dir)
        pattern = _soup(settings, options.board, options.random, seed_of(options))
    elif options.source is None:
        raise LifeError("give a PATTERN (such as a file, or the name 'glider') or --random DENSITY")
    else:
        pattern = _read(options.source, options)
    placed = pattern.replace(board=options.board).placed()
    check_same_board(split_board(options.rule or "")[1], placed.board)
    return placed


def further_pattern(text: str, options: Namespace) -> Pattern:
    """A pattern that another argument names. --rule, --board, --format and --pick do not apply."""
    unset = dict.fromkeys(["rule", "board", "format", "pick", "random"])
    return starting_pattern(Namespace(source=text, rules_dir=options.rules_dir, **unset))


def chosen_rule(rule: str | None, rules_dir: Folders) -> Pattern:
    """An empty pattern with the rule, and with the board of its suffix."""
    return choose_rule(rule, RuleFinder(as_folders(rules_dir)))


def starting_world(pattern: Pattern, options: Namespace, **settings: Any) -> World:
    """The pattern as a World, with the order and chances that are given, or else with its own."""
    given = {"order": options.order, "alpha": options.alpha, "noise": options.noise}
    pattern = pattern.replace(**given)
    has_use = pattern.seed is not None or (options.alpha, options.noise) != (None, None)
    check_seed_has_use(options, has_use)
    return World(pattern, seed=None if pattern.seed is None else options.seed, **settings)


def app_world(options: Namespace) -> World | None:
    """The world that the app starts with, which is empty if no pattern is given.

    None if no option describes a world either. The app then chooses what to show.
    """
    settings = engine_settings(options)
    of_pattern = options.source, options.format, options.pick, options.random
    given = {options.order, options.alpha, options.noise, *settings.values()}
    is_usual = given <= {None, "auto", "synchronous"}
    if any(each is not None for each in of_pattern):
        pattern = starting_pattern(options)
    elif options.rule or options.board or not is_usual:
        pattern = chosen_rule(options.rule, options.rules_dir).replace(board=options.board)
    else:
        return None
    return starting_world(pattern, options, **settings)


def seed_of(options: Namespace) -> int:
    """The --seed, or a new one that takes its place, so that one number repeats the whole run."""
    seed: int = new_seed() if options.seed is None else options.seed
    options.seed = seed
    return seed


def check_seed_has_use(options: Namespace, is_evolution_random: bool) -> None:
    """Raise LifeError if --seed is given, and there is neither a soup nor any chance to seed."""
    if options.seed is not None and options.random is None and not is_evolution_random:
        raise LifeError("--seed goes with --random, --order random, --alpha or --noise")


def _read(text: str, options: Namespace) -> Pattern:
    """The pattern in standard input, a file, the argument itself or the library, in that order."""
    rules_dir = options.rules_dir
    how = {"rule": options.rule, "format": options.format, "pick": options.pick}
    if text == "-":
        finder = RuleFinder(as_folders(rules_dir))
        return reading_in(sys.stdin.buffer, "standard input", finder, **how).announced()
    if os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises for long text.
        return load(text, rules_dir=rules_dir, **how)
    if is_pattern_address(text):
        return parse(text, rules_dir=rules_dir, **how)
    refuse_address(text)
    # On Windows, a path such as C:\new.rle holds what looks like a typed line break.
    is_path = _FILE_ENDING.search(text) and "\n" not in text
    typed = text.replace("\\n", "\n")
    if not is_path and _PATTERN_TEXT.fullmatch(typed):
        return parse(typed, rules_dir=rules_dir, **how)
    from lifegame.library import advice, find

    if entry := find(text):
        _refuse_reading_options(options, "a built-in pattern")
        chosen = chosen_rule(options.rule, rules_dir)
        return entry.pattern().replace(rule=chosen.rule, board=chosen.board)
    if is_path or os.path.lexists(text) or re.search(r"[/\\]", text):
        return load(text, rules_dir=rules_dir, **how)
    if options.format is not None:
        return parse(text, rules_dir=rules_dir, **how)
    raise FileError(f"there is no such file or built-in pattern as {quoted(text)}: {advice(text)}")


def _soup(settings: Pattern, board: str | None, density: float, seed: int) -> Pattern:
    """A soup with the rule of `settings`. It fills the board, up to `_SOUP_SIDE` where endless."""
    is_line = settings.rule and settings.rule.transition.lattice.is_line
    size = _SOUP_SIDE, 1 if is_line else _SOUP_SIDE
    settings = settings.replace(size=size).replace(board=board)
    soup = Pattern.random(*settings.frame.size, density, seed)
    name = f"soup of density {density:g}, seed {seed}"
    return soup.replace(rule=settings.rule, board=settings.board, name=name)


def _refuse_reading_options(options: Namespace, kind: str) -> None:
    """Raise LifeError if --format or --pick is given, since this kind of source takes none."""
    if options.format is not None or options.pick is not None:
        raise LifeError(
            f"--format and --pick say how to read a file or a text, and this is {kind}. "
            "The ending of an output's name gives its format"
        )
