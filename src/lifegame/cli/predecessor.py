"""`lifegame predecessor`: find a pattern that becomes this one."""

import math
import sys
from argparse import Namespace

from lifegame.cli import INTERRUPTED
from lifegame.cli.options import add_json, add_pattern, add_rule
from lifegame.cli.output import print_json, print_pattern, tell
from lifegame.cli.parser import Parser
from lifegame.cli.saving import check_output, save_result
from lifegame.cli.searching import SolverProgress, add_solving
from lifegame.cli.start import check_seed_has_use, starting_pattern
from lifegame.errors import LifeError
from lifegame.search.sat.budget import Budget
from lifegame.search.sat.predecessor_search import PredecessorSearch
from lifegame.search.sat.predecessors import USUAL_SECONDS, Predecessor, answer_of
from lifegame.search.sat.solvers import Solvers
from lifegame.util.integers import counted, parse_count

USAGE = "PATTERN [-g N] [-o FILE] [OPTIONS]"
EXAMPLE = "pulsar -g 2 -o earlier.rle"


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("-g", "--generations", default="1", metavar="N", help="How far back (%(default)s).")
    add("-o", "--output", metavar="FILE", help="Save the predecessor, and do not print it.")
    add_json(parser)
    add("--small", action="store_true", help="Go on to look for ones with fewer cells.")
    add("--margin", type=int, metavar="N", help="Look at most so far from the pattern's cells.")
    add_solving(parser, USUAL_SECONDS)
    add_pattern(parser)
    add_rule(parser)


def main(options: Namespace) -> int:
    check_output(options)
    check_seed_has_use(options, is_evolution_random=False)
    generations = parse_count(options.generations, "the number of generations")
    pattern = starting_pattern(options)

    def words() -> str:
        if search.found is None:
            return f"searching within a margin of {search.margin}"
        return f"found {counted(search.found.population, 'cell')}; looking for fewer"

    progress, status = SolverProgress(words, options.seconds), 0
    solvers = Solvers(Budget(options.seconds, progress.update), options.workers)
    search = PredecessorSearch(pattern, generations, options.margin, solvers)
    try:
        with progress.shown():
            search.run(shrinking_seconds=math.inf if options.small else 0)
    except KeyboardInterrupt:
        status = INTERRUPTED
    except LifeError:
        if search.found is not None:  # The solver died while it looked for a smaller one.
            _report(answer_of(search), options)
        raise
    _report(answer := answer_of(search), options)
    if answer.kind == "undecided" and not (status or options.json):
        sys.stdout.flush()
        tell(f"{'--seconds' if answer.is_out_of_time else '--margin'} lets it look further")
    return status


def _report(answer: Predecessor, options: Namespace) -> None:
    found, output = answer.pattern, options.output
    prints_pattern = found is not None and (output == "-" or not (output or options.json))
    if options.json:
        print_json(answer.to_dict())
    elif prints_pattern or output == "-":  # Standard output is then a pattern file.
        tell(str(answer))
    else:
        print(answer)
    if found is not None and prints_pattern:
        print_pattern(found)
    elif found is not None and output:
        save_result(found, output)
