"""`lifegame play`: play a pattern in the terminal."""

import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from lifegame.cells.text import draw
from lifegame.cli.options import add_world, engine_settings
from lifegame.cli.output import tell
from lifegame.cli.parser import Parser
from lifegame.cli.start import app_world, starting_pattern, starting_world
from lifegame.errors import TooLargeError
from lifegame.render.diagram import row_of
from lifegame.rules import RuleFinder, as_folders
from lifegame.space.geometry import Rect
from lifegame.util.integers import counted, parse_count, readable
from lifegame.worlds.world import World

USAGE = "[PATTERN] [OPTIONS]"
EXAMPLE = "acorn"
_MAX_SIDE = 2000


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--step", action="store_true", help="Advance on each Enter.")
    parser.add_argument("-g", "--generations", metavar="N", help="End after so many.")
    add_world(parser)


def main(options: Namespace) -> int:
    source, step, generations = options.source, options.step, options.generations
    last = None if generations is None else parse_count(generations, "the number of generations")
    has_keyboard = sys.stdin.isatty() or (source == "-" and os.name != "nt")
    # Textual draws on standard error.
    if sys.stdout.isatty() and sys.stderr.isatty() and has_keyboard and not step and last is None:
        finder = RuleFinder(as_folders(options.rules_dir))
        return _full_screen(app_world(options), finder, is_pattern_on_stdin=source == "-")
    pattern = starting_pattern(options)
    world = starting_world(pattern, options, **engine_settings(options))
    is_line = world.is_line and pattern.frame.height <= 1
    fields = _rows(world, pattern.frame, last) if is_line else _fields(world, pattern.frame)
    fields = islice(fields, None if last is None else min(last + 1, sys.maxsize))
    if step or last is None:
        _print_on_each_enter(fields, is_line, is_pattern_on_stdin=source == "-")
    else:
        for number, field in enumerate(fields):
            print(field if is_line or not number else f"\n{field}", flush=True)
    return 0


def _full_screen(world: World | None, finder: RuleFinder, is_pattern_on_stdin: bool) -> int:
    from lifegame.app.hosting.host import Host
    from lifegame.app.terminal.screen import TerminalApp

    if is_pattern_on_stdin:  # Then the keys must come from the terminal itself.
        with open("/dev/tty", "rb") as keys:  # noqa: PTH123
            os.dup2(keys.fileno(), sys.stdin.fileno())
    with Host(world, is_running=bool(world and world.population), finder=finder) as host:
        TerminalApp(host).run()
    if host.autosave.has_kept_work:
        tell("your work is kept: to get it back, run `lifegame play` and press o")
    return 1 if host.autosave.problem else 0


def _print_on_each_enter(fields: Iterator[str], is_line: bool, is_pattern_on_stdin: bool) -> None:
    # At a keyboard the Enter itself starts a new line.
    is_typed = sys.stdout.isatty() and (is_pattern_on_stdin or sys.stdin.isatty())
    before = "" if is_typed or is_line else "\n"
    after = "" if is_typed and is_line else "\n"
    if is_typed:
        tell("Enter steps; q and Enter, or Ctrl-C, ends")
    print(next(fields), end=after, flush=True)
    for line in _typed_lines(is_pattern_on_stdin):
        if line.strip().lower() in (b"q", b"quit"):
            break
        field = next(fields, None)
        if field is None:
            break
        print(before + field, end=after, flush=True)


def _rows(world: World, start: Rect, generations: int | None) -> Iterator[str]:
    """A row of text for each generation of a line. Of an endless line, a fixed stretch is shown."""
    spread = (shutil.get_terminal_size().columns - 1 - start.width) // 2
    if generations is not None:
        spread = min(
            generations * world.rule.transition.reach, spread if sys.stdout.isatty() else _MAX_SIDE
        )
    view = world.board.span(
        Rect(start.x - max(spread, 0), start.y, start.width + 2 * max(spread, 0), 1)
    )
    while True:
        yield draw(row_of(world, view.x, view.width).cells[None], "_*")
        world.advance()


def _fields(world: World, view: Rect) -> Iterator[str]:
    """Each generation as text. On the plane the view only grows, so that movement shows."""
    while True:
        view = view.union(world.bounds)
        if max(view.size) > _MAX_SIDE:
            size = f"{readable(view.width)} by {readable(view.height)}"
            raise TooLargeError(f"a field of {size} cells is too large to print: use lifegame run")
        title = f"generation {world.generation:,}: {counted(world.population, 'cell')}"
        yield f"{title}\n{draw(world.to_numpy(view), '_*')}"
        world.advance()


def _typed_lines(is_pattern_on_stdin: bool) -> Iterator[bytes]:
    """The lines of standard input, or of the keyboard if a piped pattern is shown on a terminal."""
    if is_pattern_on_stdin and sys.stdout.isatty():
        with suppress(OSError), open("CONIN$" if os.name == "nt" else "/dev/tty", "rb") as keys:  # noqa: PTH123
            yield from keys
    else:
        yield from sys.stdin.buffer
