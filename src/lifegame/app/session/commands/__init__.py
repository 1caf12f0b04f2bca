"""Everything that a user can ask of a session. To add a command, add a function with `@command`.

Its annotations say what it takes, and `do` holds each caller to them, since one may be a web page.
No command takes a path.
"""

from lifegame.app.session.commands import (
    editing,
    files,
    identifying,
    pointer,
    running,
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
    "view",
    "worlds",
]
