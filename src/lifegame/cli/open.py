"""`lifegame open`: open the app. `lifegame` with no command does the same."""

from argparse import BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

from lifegame.cli.options import add_world
from lifegame.cli.output import tell
from lifegame.cli.parser import Parser
from lifegame.cli.start import app_world
from lifegame.rules import RuleFinder, as_folders

if TYPE_CHECKING:
    from lifegame.app.launch import Place

USAGE = "[PATTERN] [OPTIONS]"
EXAMPLE = '"gosper glider gun"'


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--browser",
        action=BooleanOptionalAction,
        help="Use a browser tab rather than a window; or only print the address.",
    )
    add("--port", type=int, default=0, metavar="N", help="By default, any free one.")
    add_world(parser)


def main(options: Namespace) -> int:
    from lifegame.app.hosting.host import Host
    from lifegame.app.launch import launch

    browser = options.browser
    place: Place = "auto" if browser is None else "browser" if browser else "address"
    host = Host(app_world(options), finder=RuleFinder(as_folders(options.rules_dir)))
    launch(host, place, options.port)
    if host.autosave.has_kept_work:
        tell("your work is kept: to get it back, run `lifegame` and press Restore")
    return 1 if host.autosave.problem else 0
