"""The options of `record`, `plot` and `animate`, and their checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from lifegame.errors import LifeError, quoted
from lifegame.render.colours import MODES
from lifegame.render.layout import MAX_PANELS
from lifegame.rules import RuleLike
from lifegame.space.geometry import Rect, Size, as_area
from lifegame.util.integers import as_integer

MAX_FRAMES = 10**6
MAX_SIDE = 16_000
MIN_FPS, _MAX_FPS = 0.02, 1000
LISTS = list, tuple, np.ndarray
_PER_PANEL = ("rule", "order", "alpha", "noise", "theme", "colormap")


@dataclass
class Options:
    """The options of one picture, as `record` describes them. None means "choose automatically"."""

    start: int | None = None
    frames: int | None = None
    step: int | None = None
    fps: float | None = None
    cell_size: int | None = None
    size: int | Size | None = None
    viewport: Rect | None = None
    follow: bool = False
    grid: bool | None = None
    caption: bool = False
    mode: str = "state"
    theme: str | Sequence[str] | None = None
    colormap: str | Sequence[str] | None = None
    rule: RuleLike | Sequence[RuleLike] | None = None
    order: str | Sequence[str] | None = None
    alpha: float | Sequence[float] | None = None
    noise: float | Sequence[float] | None = None
    seed: int | None = None
    positions: Any = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Options":
        """The options in a user's keyword arguments. An unknown one raises LifeError."""
        if unknown := given.keys() - cls.__dataclass_fields__.keys():
            raise LifeError(
                f"unknown option {quoted(min(unknown))}: use {', '.join(cls.__dataclass_fields__)}"
            )
        return cls(**given)

    def __post_init__(self) -> None:
        self.start = None if self.start is None else as_integer(self.start, "the start", 0)
        self.frames = _within(self.frames, "the number of frames", MAX_FRAMES)
        self.cell_size = _within(self.cell_size, "the cell size", MAX_SIDE)
        self.step = None if self.step is None else as_integer(self.step, "the step", 1)
        if (
            isinstance(self.size, Sequence)
            and not isinstance(self.size, str)
            and len(self.size) == 2
        ):
            width, height = (_within(side, "the image's size", MAX_SIDE) or 0 for side in self.size)
            self.size = width, height
        else:
            self.size = _within(self.size, "the image's size", MAX_SIDE)
        if self.fps is not None and not (
            isinstance(self.fps, Real) and MIN_FPS <= self.fps <= _MAX_FPS
        ):
            raise LifeError(
                f"the frames per second must be from {MIN_FPS} to {_MAX_FPS}, "
                f"not {quoted(self.fps)}"
            )
        self.fps = self.fps and float(self.fps)
        self.viewport = None if self.viewport is None else as_area(self.viewport)
        if self.viewport is not None and not self.viewport.area:
            raise LifeError("the viewport needs a width and a height")
        if self.mode not in MODES:
            raise LifeError(f"unknown mode {quoted(self.mode)}: use one of {', '.join(MODES)}")
        if self.theme and self.colormap:
            raise LifeError("give a theme or a colormap, not both")
        if self.size and self.cell_size:
            raise LifeError("give the size of a cell or of the image, not both")
        if self.follow and self.viewport is not None:
            raise LifeError("a viewport holds still: give it or follow, not both")

    @property
    def largest_size(self) -> Size | None:
        """The width and height that the image must fit in, if a size is given."""
        return (self.size, self.size) if isinstance(self.size, int) else self.size

    @property
    def exact_size(self) -> Size | None:
        """The width and height, if both are given."""
        return None if isinstance(self.size, int) else self.size

    def refuse(self, subject: str, *names: str) -> None:
        """Raise LifeError if any of these options is given, since it means nothing to `subject`."""
        for name in names:
            value, usual = getattr(self, name), getattr(Options, name)
            is_empty = isinstance(value, LISTS) and not len(value)
            if not (is_empty or value is usual or (isinstance(value, str) and value == usual)):
                raise LifeError(f"{subject} takes no {name}")

    def panels(self) -> list[tuple[dict[str, Any], str]]:
        """Each panel's settings, and a label of those that were given as lists."""
        given = {name: getattr(self, name) for name in _PER_PANEL}
        lists = {name: list(v) if isinstance(v, LISTS) else [v] for name, v in given.items()}
        lists = {name: values or [None] for name, values in lists.items()}
        count = max(map(len, lists.values()))
        if count > MAX_PANELS or {len(values) for values in lists.values()} - {1, count}:
            raise LifeError(f"lists make panels, so they need one length, of at most {MAX_PANELS}")
        panels = []
        for index in range(count):
            settings = {name: values[index % len(values)] for name, values in lists.items()}
            listed = (name for name, values in lists.items() if len(values) > 1)
            label = ", ".join(_label(name, settings[name]) for name in listed)
            panels.append((settings, label))
        return panels


def _label(name: str, value: Any) -> str:
    """A panel's label. A number follows its option's name, as in "alpha 0.5"."""
    return (
        f"{name} {value:g}" if isinstance(value, Real) else getattr(value, "__name__", str(value))
    )


def _within(value: Any, what: str, limit: int) -> int | None:
    """The value, checked to be None or a whole number from 1 to `limit`."""
    if value is not None and as_integer(value, what, 1) > limit:
        raise LifeError(f"{what} is past the limit of {limit:,}")
    return None if value is None else as_integer(value, what)
