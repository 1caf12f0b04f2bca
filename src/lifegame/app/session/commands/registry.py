"""The commands by name, and the checking of their arguments."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError, validate_call

from lifegame.app.session.session import Session
from lifegame.errors import LifeError, quoted

MAX_SCREEN_SIDE = 16_384
Command = TypeVar("Command", bound=Callable[..., Any])
Coordinate = Annotated[float, Field(ge=-2 * MAX_SCREEN_SIDE, le=2 * MAX_SCREEN_SIDE)]
Pixel = tuple[Coordinate, Coordinate]
Proportion = Annotated[float, Field(ge=0, le=1)]
Text = Annotated[str, Field(max_length=20_000)]
COMMANDS: dict[str, Callable[..., Any]] = {}


def do(session: Session, name: str, /, **arguments: Any) -> Any:
    """Carry out a command and return its result. After a LifeError, the world is unchanged."""
    if name not in COMMANDS:
        raise LifeError(f"unknown command {quoted(name)}")
    current = session.current
    last_edit = current.timeline.edit_for(current.timeline.last)
    try:
        result = call_checked(COMMANDS[name], session, arguments)
    finally:
        session.version += 1
    if last_edit is not current.timeline.edit_for(current.timeline.last):
        session.note_work()
    elif session.player.is_busy and not session.is_welcome:
        session.has_work = True
    return result


def command(function: Command) -> Command:
    """Register a function as a command, under its own name. Its first argument is the session."""
    COMMANDS[function.__name__] = function
    return function


def call_checked(function: Callable[..., Any], first: object, arguments: dict[str, Any]) -> Any:
    """Call a command's function, or raise a LifeError if the arguments break its annotations."""
    try:
        return _checked(function)(first, **arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        raise LifeError(f"{fault['loc'][0]}: {fault['msg'].replace('Input', 'it')}") from None


@cache
def _checked(function: Callable[..., Any]) -> Callable[..., Any]:
    return validate_call(config={"arbitrary_types_allowed": True})(function)
