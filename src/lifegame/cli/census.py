"""`lifegame census`: count the objects that random soups leave."""

import sys
from argparse import Namespace
from functools import partial
from typing import TYPE_CHECKING

from lifegame.cli.options import add_json, add_rule
from lifegame.cli.output import plain, print_json, print_pattern
from lifegame.cli.parser import Parser
from lifegame.cli.saving import check_distinct, save_each
from lifegame.cli.searching import CountProgress, add_running, automatic_checkpoint, finish
from lifegame.errors import LifeError
from lifegame.rules import RuleFinder, as_folders
from lifegame.search.census import USUAL_GENERATIONS, USUAL_SIZE, USUAL_SYMMETRY
from lifegame.util.integers import counted, parse_count
from lifegame.util.paths import as_path

if TYPE_CHECKING:
    from lifegame.search.census.result import Census

USAGE = "[--soups N] [OPTIONS]"
EXAMPLE = "--soups 100000 --seed 1 -o objects.png"
_COMMONEST, _RAREST, _LISTED_SOUPS = 20, 15, 10


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add_json(parser)
    add(
        "-o",
        "--output",
        action="append",
        metavar="FILE",
        help="Save it: .json, .csv or .png. It can be repeated.",
    )
    add("--soup", type=int, metavar="K", help="Only print this soup, as RLE.")

    add = parser.section("soups")
    add("--soups", default="10000", metavar="N", help="How many, as in 1e6 or 2^20 (%(default)s).")
    add("--seed", type=int, metavar="S", help="By default a new one, which is printed.")
    add("--size", type=int, default=USUAL_SIZE, metavar="N", help="A soup's side (%(default)s).")
    add(
        "--symmetry",
        default=USUAL_SYMMETRY,
        metavar="NAME",
        help="Such as C2_4, D2_+1 or D8_1 (%(default)s). C2 has twice Catagolue's cells.",
    )
    add(
        "-g",
        "--generations",
        default=str(USUAL_GENERATIONS),
        metavar="N",
        help="The most for one soup (%(default)s).",
    )
    add_rule(parser)

    add_running(parser)


def main(options: Namespace) -> int:
    from lifegame.search.census.checkpoint import fingerprint
    from lifegame.search.census.result import check_destination
    from lifegame.search.census.running import given_or_saved_seed, run_census, settings_of

    checkpoint, outputs, rule = options.checkpoint, options.output or [], options.rule
    total = parse_count(options.soups, "the number of soups")
    given_path = None if checkpoint is None else as_path(checkpoint)
    seed = given_or_saved_seed(options.seed, given_path)
    if seed is None and options.soup is not None:
        raise LifeError("--soup goes with the census's --seed")
    chosen = None if rule is None else RuleFinder(as_folders(options.rules_dir)).chosen(rule)
    limit = parse_count(options.generations, "the number of generations")
    settings = settings_of(chosen, seed, options.size, options.symmetry, limit)
    if options.soup is not None:
        print_pattern(settings.soup(options.soup))
        return 0
    for output in outputs:
        check_destination(output)
    check_distinct(filter(None, [checkpoint, *outputs]))

    name = f"seed-{settings.seed}-{total}-{fingerprint(settings)}.json"
    path_in_use = given_path or automatic_checkpoint("census", name)
    again = "run the same command"
    if seed is None and not given_path:
        again += f" with --seed {settings.seed}"
    meter = CountProgress(total, "soup", f"seed {settings.seed}: ")
    with meter.shown():
        try:
            result = run_census(
                settings, total, options.workers, options.scheduler, path_in_use, meter.update
            )
        except KeyboardInterrupt:
            return meter.interrupted(again if path_in_use else None)
    is_saved = save_each(partial(result.save, output) for output in outputs)
    if options.json:
        print_json(result.to_dict())
    else:
        _print_table(result, meter.rate)
    return finish(is_saved, None if given_path else path_in_use)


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
