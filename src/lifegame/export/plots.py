"""Patterns, worlds and populations drawn with matplotlib, which is an optional dependency."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifegame.analysis.populations import Populations
from lifegame.analysis.statistics import Statistics
from lifegame.errors import FormatError, LifeError, TooLargeError
from lifegame.export.options import Options
from lifegame.export.subjects import AnyClip, clip_of
from lifegame.patterns import Pattern
from lifegame.util import atomic
from lifegame.util.extras import import_extra
from lifegame.util.paths import FilePath, as_path
from lifegame.util.spreadsheets import as_csv
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World

_CHARTS = ("png", "svg", "pdf")
_LINE_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9")
_MAX_LINES = 12


def plot(
    subject: World | GraphWorld | Pattern | Populations | Statistics | ArrayLike,
    ax: Any = None,
    **options: Any,
) -> Any:
    """Draw cells, or a chart of populations, with matplotlib. It needs the `plot` extra.

    Args:
        subject: Whatever `record` takes for a picture, or a Populations for a chart.
        ax: The Axes to draw on. By default, those of a new pyplot figure.
        **options: The options of `record`, for a picture. A chart takes none.

    Returns:
        The Axes.

    >>> from matplotlib.figure import Figure
    >>> left, right = Figure().subplots(1, 2)
    >>> lg.plot(lg.pattern("pulsar"), left, colormap="viridis") is left
    True
    >>> lg.plot(lg.populations(lg.pattern("acorn"), 100), right).get_xlabel()
    'generation'
    """
    ax = _axes(ax)
    if isinstance(subject, Populations):
        if options:
            raise LifeError("a chart takes no options: style the Axes that it returns")
        _draw_chart(subject, ax)
    else:
        clip = clip_of(subject, Options.of(options), is_still=True)
        _draw_image(clip, clip.still().rgb(), ax)
    return ax


def animate(
    subject: World | GraphWorld | Pattern | Statistics | ArrayLike, ax: Any = None, **options: Any
) -> Any:
    """Animate a pattern with matplotlib. It needs the `plot` extra.

    Args:
        subject: Whatever `record` takes. A world is copied, and does not advance.
        ax: The Axes to draw on. By default, those of a new pyplot figure.
        **options: The options of `record`, such as `frames`, `step` and `fps`.

    Returns:
        A matplotlib FuncAnimation. Keep a reference to it for as long as it should play.

    >>> from matplotlib.figure import Figure
    >>> animation = lg.animate(lg.pattern("blinker"), Figure().subplots())
    >>> animation.save("blinker.gif", writer="pillow")
    """
    animation = import_extra("matplotlib.animation", "plot", "an animation in matplotlib")
    ax = _axes(ax)
    clip = clip_of(subject, Options.of(options), is_still=False)
    image = _draw_image(clip, next(clip.frames()).rgb(), ax)

    def show(frame: Any) -> list[Any]:
        image.set_data(frame.rgb())
        return [image]

    timing = {"interval": 1000 / clip.fps, "save_count": clip.length, "cache_frame_data": False}
    return animation.FuncAnimation(ax.figure, show, clip.frames, **timing)


def save_populations(history: Populations, path: FilePath) -> None:
    """Save populations as a table or as a chart.

    Args:
        history: What `populations` returned.
        path: The file, whose ending gives the format. A .csv has a row for each count, with the
            generation, the population and the cells in each state. A .png, .svg or .pdf is a
            chart, which needs the `plot` extra.

    >>> from pathlib import Path
    >>> lg.save_populations(lg.populations(lg.pattern("R-pentomino"), 1), "r.csv")
    >>> Path("r.csv").read_text().splitlines()
    ['generation,population,state_1', '0,5,5', '1,6,6']
    """
    path = as_path(path)
    ending = check_populations_destination(path)
    with atomic.replacing(path) as file:
        if ending == "csv":
            file.write(_as_csv(history).encode())
            return
        figure = import_extra("matplotlib.figure", "plot", "a chart").Figure(
            (8, 4.5), layout="constrained"
        )
        _draw_chart(history, figure.subplots())
        with import_extra("matplotlib", "plot", "a chart").rc_context({"svg.fonttype": "none"}):
            figure.savefig(file, format=ending, dpi=120)


def check_populations_destination(path: Path) -> str:
    """The file's ending, after checking that populations can be saved there."""
    ending = path.suffix.lower()[1:]
    if ending not in ("csv", *_CHARTS):
        raise FormatError(
            f"populations go in a .csv, or a chart in .png, .svg or .pdf, not in {path}"
        )
    if ending in _CHARTS:
        import_extra("matplotlib", "plot", "a chart")
    atomic.check_writable(path)
    return ending


def _as_csv(history: Populations) -> str:
    header = ["generation", "population", *(f"state_{s}" for s in range(1, history.states))]
    return as_csv(header, (row.values() for row in history))


def _draw_chart(history: Populations, ax: Any) -> None:
    if max([*history.generations, *map(sum, history.counts)]) > 10**300:
        raise TooLargeError("a chart cannot show numbers past 10^300; a .csv can hold them")
    generations = np.array(history.generations, float)
    counts = np.array(history.counts[: len(generations)], float).reshape(len(generations), -1)
    if history.states > 2:
        ax.plot(generations, counts.sum(axis=1), color="#555555", label="all")
    for state, line in enumerate(counts.T[:_MAX_LINES], start=1):
        style = "-" if state <= len(_LINE_COLOURS) else "--"
        ax.plot(
            generations,
            line,
            style,
            color=_LINE_COLOURS[(state - 1) % len(_LINE_COLOURS)],
            label=f"state {state}",
        )
    if history.states > _MAX_LINES + 1:
        rest = counts[:, _MAX_LINES:].sum(axis=1)
        ax.plot(generations, rest, ":", color="#555555", label="all further states")
    ax.set(xlabel="generation", ylabel="cells", ylim=(0, None))
    ax.margins(x=0)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", alpha=0.3)
    if history.states > 2:
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_image(clip: AnyClip, pixels: np.ndarray, ax: Any) -> Any:
    """Show the pixels, and return the AxesImage. The axes give cell coordinates, or are hidden."""
    area = clip.coordinates
    if area is None or max(map(abs, area)) > 2**50:
        ax.set_axis_off()
        return ax.imshow(pixels)
    edges = area.x, area.right, area.bottom, area.y
    return ax.imshow(
        pixels,
        extent=[edge - 0.5 for edge in edges],
        aspect=1 / clip.step if clip.is_diagram else 1,
    )


def _axes(ax: Any) -> Any:
    if ax is None:
        return import_extra("matplotlib.pyplot", "plot", "a plot").subplots()[1]
    if not hasattr(ax, "imshow"):
        raise LifeError(f"ax must be one of matplotlib's Axes, not {type(ax).__name__}")
    return ax
