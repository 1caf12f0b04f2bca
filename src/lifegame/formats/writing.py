"""From a pattern to a file or text. The name's ending decides the format."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from lifegame.errors import FormatError, LifeError, LifeWarning, TooLargeError
from lifegame.formats import golly, life106, macrocell, npy, rle
from lifegame.formats.base import MAX_FILE_BYTES, Writer
from lifegame.formats.grids import picture, table
from lifegame.patterns import Pattern
from lifegame.rules import LIFE
from lifegame.util import atomic
from lifegame.util.memory import describe
from lifegame.util.paths import FilePath, as_path

SLOW_LEAVES = 100_000
WRITERS = {
    "rle": rle.WRITER,
    "mc": macrocell.WRITER,
    "cells": picture.PLAINTEXT_WRITER,
    "txt": picture.STARS_WRITER,
    "lif": life106.WRITER,
    "life": life106.WRITER,
    "csv": table.WRITER,
    "npy": npy.WRITER,
}


def dumps(pattern: Pattern, format: str = "rle") -> str:
    """The pattern as the text of a file with this ending."""
    writer = _writer_for(format.lstrip("."), format)
    if writer is npy.WRITER:
        raise FormatError(".npy is not text: use save, or to_numpy")
    text = b"".join(_written(pattern, writer)).decode()
    _warn(_note(pattern, writer))
    return text


def save(pattern: Pattern, path: FilePath) -> None:
    """Write the format that the name ends in. An older file stays whole until the new one is."""
    _warn(save_quietly(pattern, path := as_path(path)), f"{path}: ")


def save_quietly(pattern: Pattern, path: Path) -> str:
    """The same, with its note returned and not raised as a warning."""
    writer = _writer_for(_ending(path), str(path))
    with atomic.replacing(path) as raw, _zipping(raw, path) as file:
        for piece in _written(pattern, writer):
            file.write(piece)
    return _note(pattern, writer)


def check_destination(path: FilePath) -> None:
    """Raise now what `save` would raise about this path, before there is a result to lose."""
    path = as_path(path)
    _writer_for(_ending(path), str(path))
    atomic.check_writable(path)


def _written(pattern: Pattern, writer: Writer) -> Iterator[bytes]:
    if not isinstance(pattern, Pattern):
        kind = type(pattern).__name__
        raise LifeError(
            f"only a Pattern can be written, not {kind}; a World gives one by snapshot()"
        )
    size = 0
    for piece in writer.write(pattern):
        data = piece.encode("utf-8", "replace") if isinstance(piece, str) else piece
        if (size := size + len(data)) > MAX_FILE_BYTES:  # It could not be read again.
            problem = f"as {writer.name} it is past the limit of {describe(MAX_FILE_BYTES)}"
            raise TooLargeError(f"{problem}: save it as a macrocell (.mc)")
        yield data


def encoded(pattern: Pattern, ending: str) -> tuple[bytes, str]:
    """The bytes of a file with this ending, and what there is to say about it, if anything."""
    writer = _writer_for(ending, ending)
    return b"".join(_written(pattern, writer)), _note(pattern, writer)


def roomy_format(pattern: Pattern) -> str:
    """RLE, unless the pattern is small only as a tree. Either holds all that is needed to go on."""
    cells = pattern.cells
    is_tree = cells.leaf_count > max(SLOW_LEAVES, 2 * len(cells.leaves)) or cells.depth > 50
    return "mc" if is_tree else "rle"


def _note(pattern: Pattern, writer: Writer) -> str:
    """What the format has no place for, or what Golly would make of the file."""
    dropped = [f"the rule {pattern.rule.label}"] if pattern.rule and pattern.rule != LIFE else []
    dropped += [f"the board {pattern.board}"] if pattern.board and pattern.board.has_edges else []
    dropped += [f"the {pattern.order} order"] if pattern.order != "synchronous" else []
    if writer.keeps_rule:
        return golly.difference(pattern)
    return f"{writer.name} does not keep {' or '.join(dropped)}; .rle does" if dropped else ""


def _warn(note: str, prefix: str = "") -> None:
    if note:
        warnings.warn(prefix + note, LifeWarning, stacklevel=3)


def _zipping(file: BinaryIO, path: Path) -> AbstractContextManager[Any]:
    if path.suffix.lower() != ".gz":
        return nullcontext(file)
    import gzip

    return gzip.GzipFile(path.name, "wb", 6, file, mtime=0)


def _ending(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).suffix[1:]


def _writer_for(ending: str, name: str) -> Writer:
    if ending.lower() not in WRITERS:
        endings = ", ".join(f".{known}" for known in WRITERS)
        raise FormatError(
            f"cannot tell which format {name} should have: end it in one of {endings}"
        )
    return WRITERS[ending.lower()]
