"""The commands, gathered, and the turning of their errors into one line each."""

import sys
import warnings
from typing import Annotated

import typer

import lifegame
from lifegame.cli.census import census
from lifegame.cli.convert import convert
from lifegame.cli.identify import identify
from lifegame.cli.open import open_app
from lifegame.cli.output import tell
from lifegame.cli.patterns import patterns
from lifegame.cli.play import play
from lifegame.cli.render import render
from lifegame.cli.rules import rules
from lifegame.cli.run import run
from lifegame.errors import LifeError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("open")(open_app)
for command in (play, run, identify, census, render, convert, patterns, rules):
    app.command()(command)


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Conway's Game of Life and other cellular automata. With no command, it opens the app."""
    if version:
        print(f"lifegame {lifegame.__version__}")  # type: ignore[attr-defined]
        raise typer.Exit
    if context.invoked_subcommand is None:
        open_app()


def run_command(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"note: {message}")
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
        sys.stdout = None  # Or Python tries to write it once more on the way out.
    except MemoryError:
        tell("error: there is not enough memory")
    return 1
