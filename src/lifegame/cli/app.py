"""Running a command line: finding its command, and printing any error as one line."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated

import typer

import lifegame
from lifegame.cli.output import tell
from lifegame.errors import LifeError
from lifegame.util.memory import OUT_OF_MEMORY

COMMANDS = ("open", "play", "run", "identify", "census", "render", "convert", "patterns", "rules")
"""Each is a function in the module of its name, which is imported only if it is needed."""


def _app(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(overview)
    for name in names:
        app.command(name)(_function_of(name))
    return app


def _function_of(name: str) -> Callable[..., None]:
    module = import_module(f"lifegame.cli.{name}")
    return getattr(module, "open_app" if name == "open" else name)  # type: ignore[no-any-return]


def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Conway's Game of Life and other cellular automata. With no command, it opens the app."""
    if version:
        print(f"lifegame {lifegame.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _function_of("open")()


def run_command(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    first = arguments[0] if arguments else ""
    is_app_option = first.startswith("--") and first not in ("--help", "--version")
    if is_app_option or (first not in COMMANDS and os.path.isfile(first)):  # noqa: PTH113
        arguments = ["open", *arguments]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"note: {message}")
            is_known = arguments and arguments[0] in COMMANDS
            app = _app(arguments[:1] if is_known else COMMANDS)
            status = app(arguments, prog_name="lifegame", standalone_mode=False)
            print(end="", flush=True)
            return int(status or 0)
    except typer.TyperException as error:
        tell(f"error: {error.format_message()} (see --help)")
        return error.exit_code
    except LifeError as error:
        tell(f"error: {error}")
    except OSError as error:  # Files have their own errors, so this is a standard stream.
        tell(f"error: cannot read the input or write the output: {error.strerror}")
        sys.stdout = None  # Otherwise Python tries to flush the stream again at exit.
    except MemoryError:
        tell(f"error: {OUT_OF_MEMORY}")
    return 1
