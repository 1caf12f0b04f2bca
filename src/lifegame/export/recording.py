"""`record`: a world or a pattern, as a picture or a clip."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from lifegame.errors import FormatError, LifeError
from lifegame.export.clip import Clip, Progress
from lifegame.export.encoders import ENCODERS, Encoder
from lifegame.export.options import Options
from lifegame.patterns import Pattern
from lifegame.space.geometry import Size
from lifegame.util import atomic
from lifegame.util.extras import import_extra
from lifegame.util.paths import FilePath, as_path
from lifegame.worlds.world import World

_MAX_INLINE_BYTES = 50 * 10**6
_NOTEBOOK_SIZE = 360
_LEAST_VIDEO_SECONDS = 4  # A video does not loop by itself.


@dataclass(frozen=True, repr=False)
class Recording:
    """What `record` made. In a notebook it plays inline."""

    content: Path | bytes
    media_type: str
    frames: int
    fps: float
    size: Size

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    @property
    def data(self) -> bytes:
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content

    @property
    def summary(self) -> str:
        length = f", {self.frames:,} frames at {self.fps:g} a second" if self.frames > 1 else ""
        return f"{self.size[0]}x{self.size[1]}{length}"

    def __repr__(self) -> str:
        return f"<Recording {self.path or self.media_type}: {self.summary}>"

    def _repr_html_(self) -> str | None:
        if self.path and not (self.path.exists() and self.path.stat().st_size < _MAX_INLINE_BYTES):
            return None
        source = f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"
        if self.media_type.startswith("video"):
            return f'<video src="{source}" controls autoplay loop muted></video>'
        return f'<img src="{source}" alt="A cellular automaton">'


def record(
    subject: World | Pattern | ArrayLike,
    path: FilePath | None = None,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Recording:
    """Make a .gif, .png, .apng, .webp, .svg, .mp4 or .webm; with no path, a GIF in memory.

    A world that is given stays as it is. The options are `start` (generations to run first),
    `frames`, `step` (generations a frame), `fps`, `cell_size` or `size`, `viewport`, `follow`,
    `grid`, `caption`, `mode` ("state", "age" or "fate"), `theme`, `colormap`, `rule`, `order` and
    `seed`. A list of themes, colormaps, rules or orders makes panels.
    """
    chosen, target = Options.of(options), None if path is None else as_path(path)
    encoder = encoder_for(target, chosen)
    seconds = _LEAST_VIDEO_SECONDS * encoder.media_type.startswith("video")
    clip = Clip(subject, chosen, not encoder.max_fps, progress, seconds)
    if target and target.suffix.lower() == ".png" and clip.length > 1 and not clip.is_diagram:
        encoder = _checked(ENCODERS["apng"], chosen)
    if target:
        with atomic.replacing(target) as file:
            encoder.write(clip, file)
    else:
        encoder.write(clip, memory := io.BytesIO())
    frames = clip.length if encoder.max_fps else 1
    return Recording(
        target.absolute() if target else memory.getvalue(),
        encoder.media_type,
        frames,
        clip.fps,
        clip.layout.size,
    )


def encoder_for(path: Path | None, options: Options) -> Encoder:
    """Raise now whatever would otherwise go wrong with the file after the work."""
    ending = path.suffix.lower()[1:] if path else "gif"
    if ending not in ENCODERS:
        endings = ", ".join(f".{known}" for known in ENCODERS)
        raise FormatError(
            f"cannot tell which kind of picture {path} should be: end it in one of {endings}"
        )
    if ENCODERS[ending].media_type.startswith("video"):
        import_extra("av", "video", "video")
    if path:
        atomic.check_writable(path)
    return _checked(ENCODERS[ending], options)


def notebook_picture(subject: World | Pattern) -> bytes | None:
    """A small PNG, if there can be one. A line is shown as its next generations."""
    try:
        clip = Clip(subject, Options(), is_still=True, usual_size=(_NOTEBOOK_SIZE,) * 2)
    except LifeError:
        return None
    clip.still().image().save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _checked(encoder: Encoder, options: Options) -> Encoder:
    if 0 < encoder.max_fps < (options.fps or 0):
        raise FormatError(
            f"{encoder.media_type} cannot play faster than {encoder.max_fps:g} frames a second: "
            "take more generations a frame (step), or use .mp4"
        )
    return encoder
