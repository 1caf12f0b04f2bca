"""Everything that a user can get wrong raises one of these, with a message of one line."""

from typing import Self


class LifeError(Exception):
    """The base of every error that bad input can cause."""

    def within(self, source: str) -> Self:
        """The same error, told of this file."""
        return type(self)(f"{source}{', ' if str(self).startswith('line ') else ': '}{self}")


class RuleError(LifeError):
    """A rule that cannot be read, or a state that the rule lacks."""


class BoardError(LifeError):
    """A board that cannot be read, or a pattern that does not fit it."""


class EngineError(LifeError):
    """An engine that does not exist, or that cannot run this rule on this board."""


class FormatError(LifeError):
    """Text that is no pattern, or a pattern that a format cannot hold."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {message}" if line else message)


class FileError(LifeError):
    """A file that cannot be opened or written."""


class TooLargeError(LifeError):
    """A job that is past a stated limit or would not fit in memory."""


class LifeWarning(UserWarning):
    """The job was done, but something was left behind, such as a rule that a format drops."""


def printable(text: str) -> str:
    """The text as one line that cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: object, limit: int = 60) -> str:
    """A user's input, made short and harmless enough to stand in a message."""
    shown = repr(text)
    return shown if len(shown) <= limit else f"{shown[: limit - 3]}..."
