"""Saving a run's result, so that the work is never thrown away."""

from itertools import count
from pathlib import Path

from lifegame import formats
from lifegame.cells.convert import MAX_LISTED_LEAVES
from lifegame.cli.output import tell
from lifegame.errors import FormatError, LifeError, TooLargeError
from lifegame.formats.writing import SLOW_LEAVES, roomy_format
from lifegame.integers import counted
from lifegame.paths import as_path
from lifegame.patterns import Pattern


def save_result(pattern: Pattern, output: str) -> None:
    try:
        _save(pattern, Path(output))
    except (FormatError, TooLargeError) as error:
        reason = str(error).rpartition(": save it")[0] or error
        raise LifeError(f"{reason}; saved it as {save_beside(pattern, output)} instead") from None


def save_beside(pattern: Pattern, output: str) -> Path:
    """Save under a free name such as `out.gen1234.rle`, with all that is needed to go on."""
    path = as_path(output)
    zipped = ".gz" * (path.suffix.lower() == ".gz")
    path = path.with_suffix("") if zipped else path
    ending = ".mc" if path.suffix.lower() == ".mc" else f".{roomy_format(pattern)}"
    path = name_beside(path.with_suffix(ending), pattern.generation, zipped)
    _save(pattern, path)
    return path


def name_beside(path: Path, generation: int, zipped: str = "") -> Path:
    label = f"gen{generation}" if generation < 10**30 else "unfinished"
    copies = (f"-{number}" if number > 1 else "" for number in count(1))
    names = (path.with_name(f"{path.stem}.{label}{copy}{path.suffix}{zipped}") for copy in copies)
    return next(name for name in names if not name.exists())


def _save(pattern: Pattern, path: Path) -> None:
    stored = len(pattern.cells.leaves) if ".mc" in path.suffixes else pattern.cells.leaf_count
    if SLOW_LEAVES < stored <= MAX_LISTED_LEAVES:
        tell(f"saving {counted(pattern.population, 'cell')} as {path}")
    formats.save(pattern, path)
