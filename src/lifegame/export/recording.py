"""`record`: a world or a pattern, as a picture, a clip or a web page."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from lifegame.analysis.statistics import Statistics
from lifegame.errors import FormatError, LifeError
from lifegame.export.clip import Progress
from lifegame.export.encoders import ENCODERS, Encoder
from lifegame.export.options import Options
from lifegame.export.subjects import clip_of
from lifegame.patterns import Pattern
from lifegame.render.ages import Past
from lifegame.space.geometry import Size
from lifegame.util import atomic
from lifegame.util.extras import import_extra
from lifegame.util.paths import FilePath, as_path
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World

_PAGE_TYPE, _PAGE_SIZE = "text/html", (800, 480)
_MAX_INLINE_BYTES = 50 * 10**6
_NOTEBOOK_SIZE = 360
_LEAST_VIDEO_SECONDS = 4  # A video does not loop by itself.


@dataclass(frozen=True, repr=False)
class Recording:
    """The picture, clip or web page that `record` made. A notebook shows it inline.

    Attributes:
        content: The file's Path, or its bytes if it was made in memory. See `path` and `data`.
        media_type: Its format, such as "image/gif" or "video/mp4".
        frames: The number of frames, which is 1 for a still and 0 for a web page.
        fps: The frames per second.
        size: The width and height in pixels. A web page has them only in a notebook.
    """

    content: Path | bytes
    media_type: str
    frames: int
    fps: float
    size: Size

    @property
    def path(self) -> Path | None:
        """The file's absolute path, or None if the recording is only in memory."""
        return self.content if isinstance(self.content, Path) else None

    @property
    def data(self) -> bytes:
        """The encoded bytes, read from the file if there is one."""
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content

    @property
    def summary(self) -> str:
        """The size and length in words, such as '224x224, 4 frames at 4 a second'."""
        if self.media_type == _PAGE_TYPE:
            return "a web page"
        length = f", {self.frames:,} frames at {self.fps:g} a second" if self.frames > 1 else ""
        return f"{self.size[0]}x{self.size[1]}{length}"

    def __repr__(self) -> str:
        return f"<Recording {self.path or self.media_type}: {self.summary}>"

    def _repr_html_(self) -> str | None:
        if self.path and not (self.path.exists() and self.path.stat().st_size < _MAX_INLINE_BYTES):
            return None
        if self.media_type == _PAGE_TYPE:
            return _framed(self.data.decode(), self.size)
        source = f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"
        if self.media_type.startswith("video"):
            return f'<video src="{source}" controls autoplay loop muted></video>'
        return f'<img src="{source}" alt="A cellular automaton">'


def record(
    subject: World | GraphWorld | Pattern | Statistics | ArrayLike,
    path: FilePath | None = None,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Recording:
    """Make a picture, an animation, a video or a web page of a pattern.

    Args:
        subject: A World, a GraphWorld, a Pattern or an array. A world does not advance. An array
            [t, y, x], such as a `trajectory`, is shown as it is: all of it, or in a still its end.
            The `statistics` of an Identity give a map of each cell's own period.
        path: A file that ends in .gif, .png, .apng, .webp, .svg, .mp4 or .webm. A video needs the
            `video` extra. With no path, a GIF is made in memory. With .html it is a page on which
            the pattern runs and can be drawn on; an empty pattern gives a playground.
        progress: Called often with the share of the work that is done, from 0 to 1.

    Options, each chosen to suit the pattern unless it is given:
        start: The generations to run before the first frame.
        frames: The number of frames. By default, one loop of an oscillator or a spaceship, and
            150 of a pattern that does not repeat soon. A .png or an .svg has one.
        step: The generations from one frame to the next.
        fps: The frames per second.
        cell_size: The side of a cell, in pixels.
        size: Instead of `cell_size`, the image's longest side, or its exact (width, height).
        viewport: The cells to show, as (x, y, width, height).
        follow: Whether the view moves with the pattern.
        grid: Whether there are lines between the cells.
        caption: Whether the generation is written below the cells.
        mode: What the colours show: "state", "age", or "fate" in the next step.
        theme: "light", "dark" or "green".
        colormap: Instead of `theme`, the name of a matplotlib colormap.
        positions: For a graph, each node's (x, y). By default its own, or a layout by NetworkX.
        rule, order, alpha, noise, seed: These replace the subject's own, as for a World.

    A list of themes, colormaps, rules, orders, alphas or noises makes a labelled panel for each.

    Returns:
        A Recording, which a notebook shows inline.

    >>> lg.record(lg.pattern("pulsar"), "pulsar.gif").frames
    3
    >>> lg.record(lg.pattern("acorn"), "acorn.png", start=100, size=(320, 200)).summary
    '320x200'
    """
    return recorded(subject, None if path is None else as_path(path), Options.of(options), progress)


def recorded(
    subject: World | GraphWorld | Pattern | Statistics | ArrayLike,
    target: Path | None,
    chosen: Options,
    progress: Progress | None,
    past: Past = (),
) -> Recording:
    """What `record` does. `past` is the generations before the subject, which give it its ages."""
    if target and is_page(target):
        return _recorded_page(subject, target, chosen, progress)
    encoder = encoder_for(target, chosen, other_endings=[".html"])
    seconds = _LEAST_VIDEO_SECONDS if encoder.media_type.startswith("video") else 0
    clip = clip_of(subject, chosen, not encoder.max_fps, progress, seconds, past=past)
    if target and target.suffix.lower() == ".png" and clip.length > 1 and not clip.is_diagram:
        encoder = _with_fps_checked(ENCODERS["apng"], chosen)
    content: Path | bytes
    if target:
        with atomic.replacing(target) as file:
            encoder.write(clip, file)
        content = target.absolute()
    else:
        buffer = io.BytesIO()
        encoder.write(clip, buffer)
        content = buffer.getvalue()
    frames = clip.length if encoder.max_fps else 1
    return Recording(content, encoder.media_type, frames, clip.fps, clip.layout.size)


def is_page(path: Path) -> bool:
    """Whether the file is to be a web page, and not a picture."""
    return path.suffix.lower() in (".html", ".htm")


def _recorded_page(
    subject: Any, target: Path, chosen: Options, progress: Progress | None
) -> Recording:
    from lifegame.export.page.document import page_of

    atomic.check_writable(target)
    page = page_of(subject, chosen, progress)
    with atomic.replacing(target) as file:
        file.write(page)
    return Recording(target.absolute(), _PAGE_TYPE, 0, 0, chosen.largest_size or _PAGE_SIZE)


def encoder_for(path: Path | None, options: Options, other_endings: Sequence[str] = ()) -> Encoder:
    """The encoder for this file. Problems with the file are raised here, before any rendering."""
    ending = path.suffix.lower()[1:] if path else "gif"
    if ending not in ENCODERS:
        endings = ", ".join([*(f".{known}" for known in ENCODERS), *other_endings])
        raise FormatError(
            f"cannot tell which kind of picture {path} should be: end it in one of {endings}"
        )
    if ENCODERS[ending].media_type.startswith("video"):
        import_extra("av", "video", "video")
    if path:
        atomic.check_writable(path)
    return _with_fps_checked(ENCODERS[ending], options)


def notebook_picture(subject: World | Pattern | Statistics) -> bytes | None:
    """A small PNG for a notebook, or None if none can be made. A line is shown as a diagram."""
    try:
        clip = clip_of(subject, Options(), is_still=True, usual_size=(_NOTEBOOK_SIZE,) * 2)
    except LifeError:
        return None
    file = io.BytesIO()
    clip.still().image().save(file, "PNG")
    return file.getvalue()


def _framed(page: str, size: Size) -> str:
    """HTML that holds a whole page. In a frame of its own, it cannot touch what is round it."""
    style = f"width:{size[0]}px;max-width:100%;height:{size[1]}px;border:1px solid #8884"
    return (
        f'<iframe name="autoplay" title="A cellular automaton" style="{style}" '
        f'sandbox="allow-scripts" allow="clipboard-write" srcdoc="{escape(page)}"></iframe>'
    )


def _with_fps_checked(encoder: Encoder, options: Options) -> Encoder:
    if 0 < encoder.max_fps < (options.fps or 0):
        raise FormatError(
            f"{encoder.media_type} cannot play faster than {encoder.max_fps:g} frames a second: "
            "take more generations a frame (step), or use .mp4"
        )
    return encoder
