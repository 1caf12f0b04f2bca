"""Running a command line: finding its command, and printing any error as one line."""

import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module

import lifegame
from lifegame.cli.output import tell
from lifegame.cli.parser import Parser, UsageError, unknown_name
from lifegame.errors import LifeError
from lifegame.util.memory import OUT_OF_MEMORY

COMMANDS = {
    "open": "Open the app, to draw, run and explore.",
    "play": "Play in the terminal: full screen, or as text with --step or -g.",
    "run": "Run a pattern for some generations, and show or save the result.",
    "identify": "Say whether a pattern dies, repeats, flies, settles or grows.",
    "find": "List the copies of a part in a pattern, or replace them.",
    "predecessor": "Find a pattern that becomes this one, or prove that there is none.",
    "discover": "List the still lifes, oscillators or spaceships that fit in a box.",
    "census": "Run random soups until they settle, and count what they leave.",
    "sweep": "Run one start under many rules, and say what it becomes under each.",
    "render": "Make a picture, an animation, a video or a web page.",
    "convert": "Save a pattern in another format.",
    "patterns": "List the built-in patterns. Any of their names can be a PATTERN.",
    "rules": "List the rules that have names.",
}
"""Each is a module, which is imported only if it is the one that runs.

It has a `USAGE` and an `EXAMPLE` for its help, `add_arguments(parser)`, and `main(options)`, which
returns the exit status.
"""
_OVERVIEW = """\
usage: lifegame [COMMAND] [OPTIONS]

Conway's Game of Life and other cellular automata.
With no command, it opens the app.

commands:
{commands}

options:
  -h, --help  Show this help. After a command, show that command's.
  --version   Print the version."""
_BAD_USAGE = 2


def run_command(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"note: {message}")
            status = _dispatch(arguments)
            print(end="", flush=True)
            return status
    except UsageError as error:
        tell(f"error: {error} (see --help)")
        return _BAD_USAGE
    except LifeError as error:
        tell(f"error: {error}")
    except OSError as error:  # Files have their own errors, so this is a standard stream.
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            tell(f"error: cannot read the input or write the output: {error.strerror}")
        with suppress(OSError):  # Otherwise Python tries to flush the stream again at exit.
            sys.stdout.close()
    except MemoryError:
        tell(f"error: {OUT_OF_MEMORY}")
    return 1


def _dispatch(arguments: list[str]) -> int:
    first = arguments[0] if arguments else "open"
    if first in COMMANDS:
        return _run(first, arguments[1:])
    if first in ("-h", "--help"):
        lines = (f"  {name:11}  {summary}" for name, summary in COMMANDS.items())
        print(_OVERVIEW.format(commands="\n".join(lines)))
        return 0
    if first == "--version":
        print(f"lifegame {lifegame.__version__}")
        return 0
    if first.startswith("--") or os.path.isfile(first):  # noqa: PTH113
        return _run("open", arguments)
    raise unknown_name("option" if first.startswith("-") else "command", first, COMMANDS)


def _run(name: str, arguments: list[str]) -> int:
    # Every command needs NumPy. Deep in a chain of imports it loads more slowly, since Python keeps
    # allocating and freeing a piece of its stack.
    import_module("numpy")
    command = import_module(f"lifegame.cli.{name}")
    parser = Parser(
        f"lifegame {name}",
        usage=f"%(prog)s {command.USAGE}",
        description=COMMANDS[name],
        epilog=f"Example: lifegame {name} {command.EXAMPLE}",
    )
    command.add_arguments(parser)
    try:
        options = parser.read(arguments)
    except SystemExit:  # That is how argparse ends once it has printed the help.
        return 0
    return int(command.main(options))
