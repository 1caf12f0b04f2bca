"""The opening view and speed in a LifeViewer script: comments such as [[ ZOOM 8 GPS 30 ]]."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

_SCRIPT = re.compile(r"(?<!\S)\[\[\s(.*?)\s\]\](?!\S)", re.DOTALL)
_WORD = re.compile(r'"[^"]*"|\S+')
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})")
_LATER_VIEWS = "T", "PAUSE", "POI"


class ViewerScript(NamedTuple):
    """What a script asks for. None is for what it does not say."""

    cell_size: float | None = None
    """In pixels."""
    x: float | None = None
    """How far the middle of the view is to the right of the pattern's, in cells."""
    y: float | None = None
    steps_per_second: float | None = None
    step: int | None = None
    starts_running: bool = False
    follows: bool = False


def script_in(comments: Iterable[str]) -> ViewerScript:
    """The commands before any that move the view later. Unknown or broken ones are passed over."""
    words = list(takewhile(lambda word: word not in _LATER_VIEWS, _words_in("\n".join(comments))))
    numbers = {word: float(after) for word, after in pairwise(words) if _NUMBER.fullmatch(after)}
    switches = {word: after != "OFF" for word, after in pairwise([*words, ""])}
    zoom, speed, step = (
        numbers.get("ZOOM", numbers.get("Z")),
        numbers.get("GPS"),
        numbers.get("STEP"),
    )
    return ViewerScript(
        cell_size=(zoom if zoom > 0 else -1 / zoom) if zoom else None,
        x=numbers.get("X"),
        y=numbers.get("Y"),
        steps_per_second=speed if speed and speed > 0 else None,
        step=int(step) if step and step >= 1 else None,
        starts_running=switches.get("AUTOSTART", False),
        follows=switches.get("AUTOFIT", False),
    )


def without_script(comments: Iterable[str]) -> str:
    """The comments that are for people, as one text."""
    return _SCRIPT.sub("", "\n".join(comments)).strip()


def _words_in(text: str) -> Iterator[str]:
    for script in _SCRIPT.finditer(text):
        yield from (word.upper() for word in _WORD.findall(script[1]))
