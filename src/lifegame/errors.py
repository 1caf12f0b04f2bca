"""The errors that bad input can cause. Each has a message of one line, written for the user."""

from typing import Self


class LifeError(Exception):
    """The base class of every error that bad input can cause. Its message is one line.

    >>> try:
    ...     lg.Rule("B9/S23")
    ... except lg.LifeError as error:
    ...     print(error)
    rule 'B9/S23': 9 is more than a cell's 8 neighbours
    """

    def within(self, source: str) -> Self:
        """A new error of the same class, whose message starts with `source`, such as a file name.

        >>> print(lg.FormatError("there are no cells", line=3).within("gun.rle"))
        gun.rle, line 3: there are no cells
        """
        separator = ", " if str(self).startswith("line ") else ": "
        return type(self)(f"{source}{separator}{self}")


class RuleError(LifeError):
    """A rule cannot be read or used, or a cell has a state that the rule lacks."""


class BoardError(LifeError):
    """A board cannot be read or made, or a pattern does not fit on its board."""


class EngineError(LifeError):
    """The engine that was asked for does not exist, or cannot run this rule on this board."""


class EngineFailedError(EngineError):
    """An engine's device has failed. The world is whole, but may be at an earlier generation."""


class FormatError(LifeError):
    """The input is not a valid pattern, or a file format cannot hold the pattern being written.

    If `line` is given, the message starts with that line number.
    """

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {message}" if line else message)


class FileError(LifeError):
    """A file cannot be opened or written."""


class TooLargeError(LifeError):
    """A job is past a documented limit, or would not fit in memory."""


class LifeWarning(UserWarning):
    """The job was done, but something was lost or had to be guessed.

    For example, a pattern was saved in a format that cannot hold its rule.
    """


def printable(text: str) -> str:
    """The text with line breaks and control characters escaped, so that it is safe to print."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: object, limit: int = 60) -> str:
    """The `repr` of a user's input, cut to `limit` characters, for use in a message."""
    shown = repr(text)
    end = f"...{shown[-1]}" if isinstance(text, str) else "..."  # A quote is still closed.
    return shown if len(shown) <= limit else shown[: limit - len(end)] + end
