"""Everything that a user can ask of a session. To add a command, add a function with `@command`.

Its annotations say what it takes. `do` checks the arguments against them, since they may come from
a web page, and the page's types are generated from them. No command takes a file's path.
"""

from lifegame.app.session.commands import (
    editing,
    files,
    identifying,
    pointer,
    running,
    solving,
    view,
    worlds,
)
from lifegame.app.session.commands.registry import COMMANDS, MAX_SCREEN_SIDE, call_checked, do

__all__ = [
    "COMMANDS",
    "MAX_SCREEN_SIDE",
    "call_checked",
    "do",
    "editing",
    "files",
    "identifying",
    "pointer",
    "running",
    "solving",
    "view",
    "worlds",
]
