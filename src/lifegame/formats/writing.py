"""Writing a pattern to a file or to text. The ending of the file's name decides the format."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from lifegame.errors import FormatError, LifeError, LifeWarning, TooLargeError
from lifegame.formats import golly
from lifegame.formats.base import MAX_FILE_BYTES
from lifegame.formats.registry import WRITERS, Writer
from lifegame.patterns import Pattern, updates_of
from lifegame.rules import LIFE
from lifegame.util import atomic
from lifegame.util.memory import describe
from lifegame.util.paths import FilePath, as_path

SLOW_LEAVES = 100_000


def dumps(pattern: Pattern, format: str = "rle") -> str:
    """The text that `save` would write for `pattern`, in a file whose name ends in `format`.

    `format` is "rle", "mc", "cells", "txt", "lif", "life" or "csv". Raises FormatError if the
    format cannot hold the pattern's states. A LifeWarning says if it drops the rule, the board or
    the update order.

    >>> print(lg.dumps(lg.parse("bo$2bo$3o!"), "txt"), end="")
    .*.
    ..*
    ***
    """
    writer = _writer_for(format.lstrip("."), format)
    if writer is WRITERS["npy"]:
        raise FormatError(".npy is not text: use save, or to_numpy")
    text = b"".join(_file_pieces(pattern, writer)).decode()
    _warn(_note(pattern, writer))
    return text


def save(pattern: Pattern, path: FilePath) -> None:
    """Write `pattern` to the file at `path`, in the format that the name's ending gives.

    The endings are .rle, .mc (macrocell), .cells (plaintext), .txt, .lif or .life (Life 1.06), .csv
    and .npy. Add .gz to compress the file. Only .rle and .mc keep the rule, the board and the
    update order; a LifeWarning says if one of them is dropped.

    An existing file is replaced only once the new one is complete. Raises FileError if the file
    cannot be written, and FormatError if the format cannot hold the pattern's states.

    >>> lg.save(lg.pattern("glider"), "glider.rle.gz")
    >>> lg.load("glider.rle.gz") == lg.pattern("glider")
    True
    """
    path = as_path(path)
    _warn(save_quietly(pattern, path), f"{path}: ")


def save_quietly(pattern: Pattern, path: Path) -> str:
    """Save as `save` does, but return the text of the warning, or "", instead of issuing it."""
    writer = _writer_for(_ending(path), str(path))
    with atomic.replacing(path) as raw, _gzip_if_named(raw, path) as file:
        for piece in _file_pieces(pattern, writer):
            file.write(piece)
    return _note(pattern, writer)


def check_destination(path: FilePath) -> None:
    """Raise the error that `save` would raise about this path, before a long job is run."""
    path = as_path(path)
    _writer_for(_ending(path), str(path))
    atomic.check_writable(path)


def _file_pieces(pattern: Pattern, writer: Writer) -> Iterator[bytes]:
    if not isinstance(pattern, Pattern):
        kind = type(pattern).__name__
        raise LifeError(
            f"only a Pattern can be written, not {kind}; a World gives one by snapshot()"
        )
    size = 0
    for piece in writer.write(pattern):
        data = piece.encode("utf-8", "replace") if isinstance(piece, str) else piece
        size += len(data)
        if size > MAX_FILE_BYTES:  # `load` would refuse such a file.
            problem = f"as {writer.name} it is past the limit of {describe(MAX_FILE_BYTES)}"
            raise TooLargeError(f"{problem}: save it as a macrocell (.mc)")
        yield data


def encoded(pattern: Pattern, ending: str) -> tuple[bytes, str]:
    """The bytes of a file with this ending, and the text of the warning about it, or ""."""
    writer = _writer_for(ending, ending)
    return b"".join(_file_pieces(pattern, writer)), _note(pattern, writer)


def lossless_format(pattern: Pattern) -> str:
    """The ending of a format that keeps everything about the pattern: "rle" or "mc".

    Macrocell is chosen if the pattern is compact only as a quadtree: it is large and repetitive, or
    its cells are very far apart.
    """
    cells = pattern.cells
    is_tree = cells.leaf_count > max(SLOW_LEAVES, 2 * len(cells.leaves)) or cells.depth > 50
    return "mc" if is_tree else "rle"


def _note(pattern: Pattern, writer: Writer) -> str:
    """A warning about what the format drops, or about how Golly would run the file; or ""."""
    if writer.keeps_rule:
        return golly.difference(pattern)
    dropped = []
    if pattern.rule and pattern.rule != LIFE:
        dropped.append(f"the rule {pattern.rule.label}")
    if pattern.board and pattern.board.has_edges:
        dropped.append(f"the board {pattern.board}")
    if pattern.rule and not pattern.rule.transition.is_same_after(0, 0, pattern.generation):
        dropped.append("that the generation is odd")
    dropped += (f"the {each}" for each in updates_of(pattern).in_words)
    return f"{writer.name} does not keep {' or '.join(dropped)}; .rle does" if dropped else ""


def _warn(note: str, prefix: str = "") -> None:
    if note:
        warnings.warn(prefix + note, LifeWarning, stacklevel=3)


def _gzip_if_named(file: BinaryIO, path: Path) -> AbstractContextManager[Any]:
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
