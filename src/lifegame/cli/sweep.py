"""`lifegame sweep`: run one start under many rules."""

import sys
from argparse import Namespace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from lifegame.cli.options import add_chance, add_json, add_reading
from lifegame.cli.output import plain, print_json
from lifegame.cli.parser import Parser
from lifegame.cli.saving import check_distinct, save_each
from lifegame.cli.searching import CountProgress, add_running, automatic_checkpoint, finish
from lifegame.cli.start import starting_pattern
from lifegame.patterns import Pattern
from lifegame.rules import RuleFinder, as_folders
from lifegame.util.integers import counted, parse_count
from lifegame.util.paths import as_path

if TYPE_CHECKING:
    from lifegame.search.sweeps.result import Sweep

USAGE = "RULES... [-g N] [-o FILE] [OPTIONS]"
EXAMPLE = "B3/S23..B3678/S0235678 -g 500 -o rules.csv -o rules.png"
_USUAL_BOARD, _USUAL_DENSITY = "torus:64x64", 0.5
_LISTED_RULES = 20


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("rules", nargs="+", metavar="RULES", help="Rules, ranges such as B3/S23..B36/S238, or all.")
    add("-g", "--generations", default="2000", metavar="N", help="How far (%(default)s).")
    add("-o", "--output", action="append", metavar="FILE", help=".csv or .png; it can be repeated.")
    add_json(parser)
    add("--sample", metavar="N", help="Only so many of the rules, chosen at random.")
    add("--rules-dir", action="append", metavar="DIR", help="A folder of .rule files.")
    add = parser.section("pattern")
    add("--start", dest="source", metavar="PATTERN", help=f"By default a soup, on {_USUAL_BOARD}.")
    add("--random", type=float, metavar="DENSITY", help=f"The soup's density ({_USUAL_DENSITY}).")
    add("--seed", type=int, default=1, metavar="N", help="Of all that is random (%(default)s).")
    add_reading(parser)
    add_chance(parser)
    add_running(parser)
    parser.section("running")(
        "--engine", default="auto", metavar="NAME", help="auto, dense or gpu."
    )


def main(options: Namespace) -> int:
    from lifegame.search.sweeps.result import check_destination
    from lifegame.search.sweeps.rule_lists import rules_for_sweep
    from lifegame.search.sweeps.running import fingerprint, run_sweep, settings_of

    outputs, checkpoint = options.output or [], options.checkpoint
    sample = None if options.sample is None else parse_count(options.sample, "the sample")
    finder = RuleFinder(as_folders(options.rules_dir))
    rules = rules_for_sweep(options.rules, finder, sample, options.seed)
    generations = parse_count(options.generations, "the number of generations")
    start, chance = _start(options), (options.alpha, options.noise, options.seed)
    settings = settings_of(start, generations, start.board, *chance)
    for output in outputs:
        check_destination(output)
    check_distinct(filter(None, [checkpoint, *outputs]))
    name = f"{fingerprint(settings, rules)[:16]}.json"
    path = as_path(checkpoint) if checkpoint else automatic_checkpoint("sweep", name)
    meter = CountProgress(len(rules), "rule")
    with meter.shown():
        try:
            result = run_sweep(
                settings,
                rules,
                options.workers,
                options.scheduler,
                path,
                meter.update,
                options.engine,
            )
        except KeyboardInterrupt:
            return meter.interrupted("run the same command" if path else None)
    is_saved = save_each(partial(result.save, output) for output in outputs)
    if options.json:
        print_json(result.to_dict())
    else:
        _print_table(result, start.name)
    return finish(is_saved, None if checkpoint else path)


def _start(options: Namespace) -> Pattern:
    """The start, on the board that is given, or else on its own finite one, or the usual one."""
    if options.source is None:
        options.random = _USUAL_DENSITY if options.random is None else options.random
        options.board = options.board or _USUAL_BOARD
    start = starting_pattern(options)
    has_board = options.board or (start.board and start.board.area)
    return start if has_board else start.replace(board=_USUAL_BOARD)


def _print_table(result: "Sweep", start_name: str) -> None:
    settings, count = result.settings, len(result.rules)
    length = counted(settings.generations, "generation")
    title = f"{counted(count, 'rule')} on {settings.in_words}, for {length}"
    print(plain(f"{title}: {start_name}" if start_name else title, sys.stdout))
    period, is_empty = result.period, result.population == 0
    fates = {
        "died out": (period == 1) & is_empty,
        "stand still": (period == 1) & ~is_empty,
        "oscillate": period > 1,
        "have not repeated": period == 0,
    }
    for words, is_so in () if settings.has_chance else fates.items():
        print(f"{is_so.sum():10,}  {is_so.mean():6.1%}  {words}")
    print(f"\n{'population':>10}  {'period':>8}  {'transient':>9}  rule")
    for rule, population, own_period, transient in islice(result, _LISTED_RULES):
        cycle = f"{own_period:8,}  {transient:9,}" if own_period else f"{'-':>8}  {'-':>9}"
        print(f"{population:10,}  {cycle}  {plain(rule[:100], sys.stdout)}")
    if count > _LISTED_RULES:
        print(f"{'...':>10}  {count - _LISTED_RULES:,} more, which -o FILE.csv and --json list")
