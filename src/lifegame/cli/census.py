"""`lifegame census`: count the objects that random soups leave."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lifegame.cli import INTERRUPTED
from lifegame.cli.options import JsonOption, RuleOption, RulesDirOption
from lifegame.cli.output import plain, print_pattern, progress_bar, tell
from lifegame.cli.saving import check_distinct, save_each
from lifegame.errors import LifeError
from lifegame.rules import RuleFinder, as_folders
from lifegame.search.census import USUAL_GENERATIONS, USUAL_SIZE, USUAL_SYMMETRY
from lifegame.util.integers import counted, parse_count
from lifegame.util.paths import as_path

if TYPE_CHECKING:
    from lifegame.search.census.result import Census
    from lifegame.search.census.soups import CensusSettings

_COMMONEST, _RAREST, _LISTED_SOUPS = 20, 15, 10
_LOG_SECONDS = 10


def census(
    soups: Annotated[
        str, typer.Option("--soups", metavar="N", help="How many: 1000, 1e6 or 2^20.")
    ] = "10000",
    seed: Annotated[
        int | None,
        typer.Option("--seed", metavar="S", help="By default a new one, which is printed."),
    ] = None,
    as_json: JsonOption = False,
    outputs: Annotated[
        list[str] | None,
        typer.Option("--output", "-o", metavar="FILE", help="Also save it: .json, .csv or .png."),
    ] = None,
    rule: RuleOption = None,
    rules_dir: RulesDirOption = None,
    size: Annotated[
        int, typer.Option("--size", metavar="N", help="The side of a soup.")
    ] = USUAL_SIZE,
    symmetry: Annotated[
        str, typer.Option("--symmetry", metavar="NAME", help="Such as C2_4, D2_+1 or D8_1.")
    ] = USUAL_SYMMETRY,
    generations: Annotated[
        str, typer.Option("--generations", "-g", metavar="N", help="The most for one soup.")
    ] = str(USUAL_GENERATIONS),
    workers: Annotated[
        int | None, typer.Option("--workers", metavar="N", help="By default, one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster.")
    ] = None,
    checkpoint: Annotated[
        str | None,
        typer.Option(
            "--checkpoint", metavar="FILE", help="Keep the count here, and go on from it."
        ),
    ] = None,
    soup: Annotated[
        int | None, typer.Option("--soup", metavar="K", help="Only print this soup, as RLE.")
    ] = None,
) -> None:
    """Run random soups until they settle, and count the objects that they leave.

    Example: lifegame census --soups 100000 --seed 1 -o objects.png
    """
    from lifegame.search.census.result import check_destination
    from lifegame.search.census.running import given_or_saved_seed, run_census, settings_of

    total = parse_count(soups, "the number of soups")
    given_path = None if checkpoint is None else as_path(checkpoint)
    seed = given_or_saved_seed(seed, given_path)
    if seed is None and soup is not None:
        raise LifeError("--soup goes with the census's --seed")
    chosen = None if rule is None else RuleFinder(as_folders(rules_dir)).chosen(rule)
    limit = parse_count(generations, "the number of generations")
    settings = settings_of(chosen, seed, size, symmetry, limit)
    if soup is not None:
        print_pattern(settings.soup(soup))
        return
    for output in outputs or []:
        check_destination(output)
    check_distinct(filter(None, [checkpoint, *(outputs or [])]))

    path_in_use = given_path or _automatic_checkpoint(settings, total)
    again = "run the same command"
    if seed is None and not given_path:
        again += f" with --seed {settings.seed}"
    with progress_bar() as show:
        meter = _ProgressMeter(total, settings.seed, show)
        try:
            result = run_census(settings, total, workers, scheduler, path_in_use, meter.update)
        except KeyboardInterrupt:
            advice = f"; {again} to go on" if path_in_use else ""
            tell(f"interrupted after {max(meter.done, 0):,} soups{advice}")
            raise typer.Exit(INTERRUPTED) from None
    is_saved = save_each(partial(result.save, output) for output in outputs or [])
    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        _print_table(result, meter.rate)
    if not is_saved:  # The checkpoint stays, so no soup need be run again.
        raise typer.Exit(1)
    if path_in_use and not given_path:
        path_in_use.unlink(missing_ok=True)


def _automatic_checkpoint(settings: "CensusSettings", soups: int) -> Path | None:
    """A checkpoint in the data folder, so that no census is lost to Ctrl-C or a kill.

    None, after a note to the user, if that folder cannot be written.
    """
    from lifegame.search.census.checkpoint import fingerprint
    from lifegame.util import atomic
    from lifegame.util.paths import data_folder

    try:
        name = f"seed-{settings.seed}-{soups}-{fingerprint(settings)}.json"
        path = data_folder("census", make=True) / name
        atomic.check_writable(path)
    except LifeError as error:
        tell(f"note: no checkpoint is kept ({error}); --checkpoint names a file for one")
        return None
    return path


class _ProgressMeter:
    """Shows a census's progress: as a bar in a terminal, and otherwise as a line now and then."""

    def __init__(self, total: int, seed: int, show: Callable[[float, str], None] | None) -> None:
        self._total, self._seed, self._show = total, seed, show
        self._start: tuple[int, float] | None = None
        self._next_line = time.monotonic() + _LOG_SECONDS
        self.done, self.rate = -1, 0.0

    def update(self, done: int) -> None:
        """Report the soups that are done. The first call gives those from the checkpoint."""
        now, is_first = time.monotonic(), self.done < 0
        self.done = done
        if is_first:
            if done:
                tell(f"going on from {counted(done, 'soup')}")
            return
        # The rate is measured from the end of the first batch, to leave out the time to compile.
        self._start = self._start or (done, now)
        self.rate = (done - self._start[0]) / max(now - self._start[1], 1e-9)
        words = f"seed {self._seed}: {done:,} of {self._total:,} soups, {self.rate:,.0f} soups/s"
        if self._show:
            self._show(done / self._total, words)
        elif now > self._next_line:
            self._next_line = now + _LOG_SECONDS
            tell(words)


def _print_table(result: "Census", rate: float) -> None:
    settings, finds, total = result.settings, result.finds, sum(result.objects.values())
    soups = f"{counted(result.soups, 'soup')} of size {settings.size}, {settings.symmetry}"
    print(plain(f"{soups}, in {settings.rule}, seed {settings.seed}", sys.stdout), end="")
    print(f", at {rate:,.0f} soups/s" if rate else "")
    print(f"{counted(total, 'object')} of {counted(len(finds), 'kind')}\n")
    shown = finds[:_COMMONEST] + finds[_COMMONEST:][-_RAREST:]
    width = max([4, *(len(find.name) for find in shown)])
    print(f"{'count':>13}  {'share':>8}  {'soup':>9}  {'name':{width}}  apgcode")
    for number, (code, name, count, soup) in enumerate(shown):
        if number == _COMMONEST and len(shown) < len(finds):
            print(f"{'...':>13}  {len(finds) - len(shown):,} more, which -o and --json list")
        print(f"{count:13,}  {count / total:8.3%}  {soup:9}  {name:{width}}  {code}")
    lives = [f"soup {soup} ({lifespan:,})" for soup, lifespan in result.longest.items()]
    print(f"\nLongest lived: {', '.join(lives[:5]) or 'none'}")
    print(f"Did not settle: {counted(len(result.unsettled), 'soup')}")
    for soup, fate in list(result.unsettled.items())[:_LISTED_SOUPS]:
        print(f"  soup {soup}: {fate}")
    if len(result.unsettled) > _LISTED_SOUPS:
        print("  ... -o FILE.json and --json list them all")
    print(f"Add --seed {settings.seed} --soup K to print a soup.")
