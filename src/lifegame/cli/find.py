"""`lifegame find`: list the copies of a part in a pattern, or replace them."""

from argparse import BooleanOptionalAction, Namespace

from lifegame import library
from lifegame.analysis.matching import MAX_LISTED, copies_in_words, count, find, substitute
from lifegame.cli.options import add_json, add_reading, add_rule
from lifegame.cli.output import print_json, print_pattern, tell
from lifegame.cli.parser import Parser
from lifegame.cli.saving import check_output, save_result
from lifegame.cli.start import further_pattern, starting_pattern
from lifegame.errors import LifeError
from lifegame.patterns import Pattern

USAGE = "PATTERN PART [--replace NEW] [-o FILE] [OPTIONS]"
EXAMPLE = '"gosper glider gun" block'
_PRINTED = 20


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("source", metavar="PATTERN", help="Where to look: a file, a built-in name or a text.")
    add("part", metavar="PART", help="What to look for, in any of the same forms.")
    add("--replace", metavar="NEW", help="Put this in each copy's place, as it lies beside PART.")
    add("-o", "--output", metavar="FILE", help="Save the new pattern, or else just the copies.")
    add_json(parser)
    add = parser.section("copies")
    for name, words in [
        ("isolated", "Only with dead cells all round."),
        ("orientations", "Turned and flipped too."),
        ("phases", "In any phase."),
    ]:
        add(f"--{name}", action=BooleanOptionalAction, default=True, help=f"{words} On by default.")
    add_reading(parser)
    add_rule(parser)


def main(options: Namespace) -> int:
    output = options.output
    if options.replace is not None and output is None:
        raise LifeError("--replace needs -o FILE for the new pattern, or -o - to print it")
    check_output(options)
    field, part = starting_pattern(options), further_pattern(options.part, options)
    new = None if options.replace is None else _replacement(part, options)
    how = {name: getattr(options, name) for name in ("isolated", "orientations", "phases")}
    total = count(field, part, **how)
    if output is not None:
        result = substitute(field, part, Pattern() if new is None else new, **how)
        result = field - result if new is None else result
        print_pattern(result) if output == "-" else save_result(result, output)
    summary = copies_in_words(total)
    if output is not None and not options.json:
        tell(f"{summary} {'found' if new is None else 'replaced'}")
        return 0
    boxes = [each.bounds for each in find(field, part, **how)] if total <= MAX_LISTED else None
    if options.json:
        copies = None if boxes is None else [box._asdict() for box in boxes]
        print_json({"count": total, "copies": copies})
        return 0
    print(summary)
    for x, y, width, height in (boxes or [])[:_PRINTED]:
        print(f"  {width} x {height} at ({x}, {y})")
    if boxes and total > _PRINTED:
        print(f"  ... {total - _PRINTED:,} more, which --json lists")
    return 0


def _replacement(part: Pattern, options: Namespace) -> Pattern:
    """NEW. A built-in eater or conduit is moved to take the same input as a built-in PART does."""
    new = further_pattern(options.replace, options)
    old_entry, new_entry = _entry_of(options.part, part), _entry_of(options.replace, new)
    if not (old_entry and new_entry and old_entry.input == new_entry.input):
        return new
    (x, y), (new_x, new_y) = old_entry.input_at, new_entry.input_at
    return new.shift(x - new_x, y - new_y)


def _entry_of(argument: str, pattern: Pattern) -> library.Entry | None:
    """The library's entry, unless the argument named a file or was a pattern's text."""
    entry = library.find(argument)
    return entry if entry and entry.pattern() == pattern else None
