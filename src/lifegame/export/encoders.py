"""Encoders: one for each kind of picture file.

GIF and video are streamed, so the memory that they need does not grow with their length.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from lifegame.export.gif import write_gif
from lifegame.export.subjects import AnyClip
from lifegame.formats.image_metadata import EXIF_DESCRIPTION, PNG_KEY, carried_form
from lifegame.patterns import Pattern
from lifegame.render.frame import Frame
from lifegame.util import memory
from lifegame.util.extras import import_extra


class Encoder(NamedTuple):
    """How to write a clip in one format."""

    write: Callable[[AnyClip, BinaryIO], None]
    media_type: str
    max_fps: float
    """The highest frame rate, since browsers slow down anything faster. 0 for a still format."""


def _delays(clip: AnyClip, ticks_per_second: int) -> list[int]:
    """Each frame's duration in ticks. Start times are rounded, so that errors do not add up."""
    starts = [round(frame * ticks_per_second / clip.fps) for frame in range(clip.length + 1)]
    return np.diff(starts).tolist()


def _write_gif(clip: AnyClip, file: BinaryIO) -> None:
    frames = clip.frames()
    first = next(frames)
    comment = carried_form(clip.patterns(is_still=False), first.image())
    write_gif(chain([first], frames), _delays(clip, 100), file, comment)


def _pattern_metadata(patterns: list[Pattern], picture: Image.Image, format: str) -> dict[str, Any]:
    """The settings with which Pillow puts the patterns into the file."""
    text = carried_form(patterns, picture)
    if format == "PNG":
        chunks = PngInfo()
        chunks.add_text(PNG_KEY, text)
        return {"pnginfo": chunks}
    exif = Image.Exif()
    exif[EXIF_DESCRIPTION] = text
    return {"exif": exif}


def _through_pillow(format: str, **settings: object) -> Callable[[AnyClip, BinaryIO], None]:
    def write(clip: AnyClip, file: BinaryIO) -> None:
        width, height = clip.layout.size
        memory.require(
            3 * clip.length * width * height, f"an animated {format}", "use .gif or .mp4"
        )
        first, *rest = (frame.image() for frame in clip.frames())
        delays = _delays(clip, 1000)
        first.save(
            file,
            format,
            save_all=True,
            append_images=rest,
            duration=delays if rest else delays[0],
            loop=0,
            **_pattern_metadata(clip.patterns(is_still=False), first, format),
            **settings,
        )

    return write


def _video(container: str, codec: str, **settings: str) -> Callable[[AnyClip, BinaryIO], None]:
    def write(clip: AnyClip, file: BinaryIO) -> None:
        av = import_extra("av", "video", "video")
        # Given a Python file, PyAV prints a traceback for a failed write and hides its cause.
        with av.open(f"file:{file.name}", "w", format=container) as output:
            stream = output.add_stream(codec, Fraction(clip.fps).limit_denominator(1001), settings)
            coder = stream.codec_context
            coder.width, coder.height = (side + side % 2 for side in clip.layout.size)
            coder.pix_fmt = "yuv420p"
            # Players guess the colour space by the size, unless it is stated: this is BT.601.
            coder.colorspace, coder.color_range = 6, 1
            for pixels in _padded_to_even(clip.frames()):
                output.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
            output.mux(stream.encode())

    return write


def _padded_to_even(frames: Iterator[Frame]) -> Iterator[np.ndarray]:
    """The frames in RGB, padded to the even sides that video needs. Scaling would blur them."""
    for pixels, palette in frames:
        yield Frame(np.pad(pixels, [(0, side % 2) for side in pixels.shape]), palette).rgb()


def _write_png(clip: AnyClip, file: BinaryIO) -> None:
    picture = clip.still().image()
    picture.save(file, "PNG", **_pattern_metadata(clip.patterns(is_still=True), picture, "PNG"))


def _write_svg(clip: AnyClip, file: BinaryIO) -> None:
    file.write(clip.svg(carried_form(clip.patterns(is_still=True), None)).encode())


ENCODERS = {
    "gif": Encoder(_write_gif, "image/gif", 50),
    "png": Encoder(_write_png, "image/png", 0),
    "svg": Encoder(_write_svg, "image/svg+xml", 0),
    "apng": Encoder(_through_pillow("PNG"), "image/png", 90),
    "webp": Encoder(_through_pillow("WEBP", lossless=True), "image/webp", 90),
    "mp4": Encoder(
        _video("mp4", "libx264", crf="21", preset="veryfast", tune="animation"), "video/mp4", 1000
    ),
    "webm": Encoder(
        _video("webm", "libvpx-vp9", crf="20", b="0", deadline="realtime"), "video/webm", 1000
    ),
}
