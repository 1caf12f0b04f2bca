"""Saving a run's result, so that the work is never thrown away."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from itertools import combinations, count
from pathlib import Path

from lifegame.cells.convert import MAX_LISTED_LEAVES
from lifegame.cli.output import tell
from lifegame.errors import FileError, FormatError, LifeError, TooLargeError
from lifegame.formats.writing import SLOW_LEAVES, check_destination, lossless_format, save
from lifegame.patterns import Pattern
from lifegame.util.integers import counted
from lifegame.util.paths import as_path, data_folder


def check_output(options: Namespace) -> None:
    """Refuse, before any work is done, an -o for a pattern that could not be written."""
    if options.output == "-" and options.json:
        raise LifeError("standard output can take -o - or --json, not both")
    if options.output not in (None, "-"):
        check_destination(options.output)


def check_distinct(outputs: Iterable[str]) -> None:
    """Refuse two outputs that are one file, since the second would replace the first."""
    for first, second in combinations(outputs, 2):
        if is_same_file(first, second):
            raise LifeError(f"two outputs would both go to {second}: give each a file of its own")


def is_same_file(first: str, second: str) -> bool:
    """Whether two names lead to one file, which need not exist yet."""
    paths = as_path(first), as_path(second)
    is_same = len({os.path.normcase(os.path.realpath(path)) for path in paths}) == 1
    return is_same or (all(map(os.path.exists, paths)) and paths[0].samefile(paths[1]))


def save_each(saves: Iterable[Callable[[], None]]) -> bool:
    """Call each save, and return whether all worked. A failure is printed, and the rest go on."""
    is_complete = True
    for each in saves:
        try:
            each()
        except LifeError as error:
            tell(f"error: {error}")
            is_complete = False
    return is_complete


def save_result(pattern: Pattern, output: str) -> None:
    """Save the pattern as `output`.

    If that fails, the pattern is saved by `save_beside`, and a LifeError says where it went.
    """
    try:
        _save(pattern, as_path(output))
    except (FormatError, TooLargeError, FileError) as error:
        reason = str(error).rpartition(": save it")[0] or error
        try:
            path = save_beside(pattern, output)
        except LifeError:
            raise error from None
        raise LifeError(f"{reason}; saved it as {path} instead") from None


def save_beside(pattern: Pattern, output: str) -> Path:
    """Save under a free name such as `out.gen1234.rle`, with all that is needed to go on.

    Returns the file's path. If the output's folder cannot be written, the data folder is used.
    """
    path = as_path(output)
    gzip_suffix = ".gz" if path.suffix.lower() == ".gz" else ""
    path = path.with_suffix("") if gzip_suffix else path
    path = path.with_suffix(
        ".mc" if path.suffix.lower() == ".mc" else f".{lossless_format(pattern)}"
    )
    try:
        beside = name_beside(path, pattern.generation, gzip_suffix)
        _save(pattern, beside)
    except FileError:
        path = data_folder("results", make=True) / path.name
        beside = name_beside(path, pattern.generation, gzip_suffix)
        _save(pattern, beside)
    return beside


def name_beside(path: Path, generation: int, gzip_suffix: str = "") -> Path:
    """An unused path in the same folder, such as `out.gen1234.rle` or `out.gen1234-2.rle`."""
    label = f"gen{generation}" if generation < 10**30 else "unfinished"
    copies = (f"-{number}" if number > 1 else "" for number in count(1))
    names = (
        path.with_name(f"{path.stem}.{label}{copy}{path.suffix}{gzip_suffix}") for copy in copies
    )
    return next(name for name in names if not os.path.lexists(name))


def _save(pattern: Pattern, path: Path) -> None:
    """Save the pattern, after a note to the user if that will be slow."""
    stored = len(pattern.cells.leaves) if ".mc" in path.suffixes else pattern.cells.leaf_count
    if SLOW_LEAVES < stored <= MAX_LISTED_LEAVES:
        tell(f"saving {counted(pattern.population, 'cell')} as {path}")
    save(pattern, path)
