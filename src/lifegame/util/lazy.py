"""Putting off work until it is needed, so that a command starts quickly."""

import re
from functools import cache
from importlib import import_module
from typing import Any, AnyStr, cast


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, but the pattern is compiled when one of its methods is first used."""
    return cast(re.Pattern[AnyStr], _LazyRegex(pattern, flags))


@cache
def imported(path: str) -> Any:
    """What a dotted path within the package names, such as "formats.rle.write"."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"lifegame.{module}"), name)


class _LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # The next use finds it without coming here.
        return value
