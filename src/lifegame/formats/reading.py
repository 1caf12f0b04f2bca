"""From a file, bytes or text to a pattern. The content decides the format."""

import io
import re
from typing import BinaryIO

import webencodings

from lifegame import memory
from lifegame.boards import split_board
from lifegame.errors import FileError, FormatError, LifeError, TooLargeError, quoted
from lifegame.formats import (
    apgcode,
    embedding,
    image,
    life105,
    life106,
    macrocell,
    mcell,
    npy,
    picture,
    rle,
    table,
)
from lifegame.formats.base import MAX_FILE_BYTES, Header, numbered_lines
from lifegame.paths import FilePath, as_path
from lifegame.patterns import Pattern
from lifegame.rules import Folders, RuleFinder, RuleLike, as_folders

MAX_LINES = 2 * 10**7
MAX_GZIP_LAYERS = 3
# The surer a format's sign, the earlier it is asked.
_BINARY_READERS = (npy.READER, image.READER)
_TEXT_READERS = (
    macrocell.READER,
    life105.READER,
    mcell.READER,
    rle.READER,
    apgcode.READER,
    life106.READER,
    table.READER,
    picture.READER,
)
_ARCHIVES = {
    b"PK\x03\x04": "a zip archive (or a spreadsheet)",
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"%PDF": "a PDF",
}
_CHUNK_BYTES = 1 << 22


def parse(text: str | bytes, rule: RuleLike | None = None, *, rules_dir: Folders = None) -> Pattern:
    """The pattern in a text, or a file's bytes, of any format. `rule` replaces its own."""
    if not isinstance(text, str | bytes):
        raise FormatError(f"parse takes a pattern's text, not {type(text).__name__}")
    finder = RuleFinder(as_folders(rules_dir))
    return _parse(text, choose_rule(rule, finder), finder)


def parse_with(content: str | bytes, finder: RuleFinder) -> Pattern:
    """The pattern in a text or a file's bytes, whose rule is whatever the finder knows."""
    return _parse(content, Pattern(), finder)


def load(path: FilePath, rule: RuleLike | None = None, *, rules_dir: Folders = None) -> Pattern:
    """The pattern in a file of any format. `rule` replaces the file's own, known or not.

    A rule file is looked for inside the pattern, then beside it, then in `rules_dir`.
    """
    path = as_path(path)
    try:
        with path.open("rb") as file:
            return read(file, str(path), rule, rules_dir=[path.parent, *as_folders(rules_dir)])
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None


def read(
    file: BinaryIO, source: str, rule: RuleLike | None = None, *, rules_dir: Folders = None
) -> Pattern:
    """The pattern in an open file. Errors name the `source`."""
    finder = RuleFinder(as_folders(rules_dir))
    chosen = choose_rule(rule, finder)  # A wrong rule is not the file's fault.
    try:
        if file.seekable():
            start = file.tell()
            _check_size(file.seek(0, io.SEEK_END) - file.seek(start))
        return _parse(_all_of(file), chosen, finder)
    except LifeError as error:
        raise error.within(source) from None


def choose_rule(rule: RuleLike | None, finder: RuleFinder) -> Pattern:
    """An empty pattern with the user's rule, and with the board of that rule's suffix."""
    spelling, board = split_board(rule) if isinstance(rule, str) else (rule, None)
    return Pattern(rule=None if spelling is None else finder.chosen(spelling), board=board)


def _parse(content: str | bytes, chosen: Pattern, finder: RuleFinder) -> Pattern:
    header = Header(finder, chosen.rule)
    try:
        pattern = (
            _from_text(content, header)
            if isinstance(content, str)
            else _from_bytes(content, header)
        )
    except MemoryError:
        raise TooLargeError("there is not enough memory to read it") from None
    return pattern.replace(board=chosen.board).placed()


def _from_bytes(data: bytes, header: Header) -> Pattern:
    data = _unzipped(data)
    for reader in _BINARY_READERS:
        if reader.recognises(data):
            return reader.read(data, header)
    for signature, kind in _ARCHIVES.items():
        if data.startswith(signature):
            raise FormatError(f"this is {kind}: unpack the pattern, or export it as CSV, first")
    return _from_text(webencodings.decode(data, "utf-8")[0], header)


def _from_text(text: str, header: Header) -> Pattern:
    text = text.removeprefix("\ufeff").rstrip("\x1a")  # DOS ended a text with Ctrl-Z.
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (lines := text.count("\n")) > MAX_LINES:
        raise TooLargeError(f"it has {lines:,} lines, past the limit of {MAX_LINES:,}")
    if "```" in text:  # Pasted with its Markdown fences.
        text = re.sub(r"^```\w*+ *+$", "", text, flags=re.MULTILINE)
    text, embedded = embedding.split(text)
    if not text or text.isspace():
        raise FormatError(
            "this is a rule, not a pattern" if embedded else "there is no pattern: it is empty"
        )
    header.finder = header.finder._replace(embedded=embedded)
    if not re.match(r"\s*+<(?:!doctype|html|\?xml)", text, re.IGNORECASE):
        for reader in _TEXT_READERS:
            if reader.recognises(text):
                memory.require(reader.memory_per_byte * len(text) + 100 * lines, "reading it")
                return reader.read(text, header)
    number, first = next((n, line[0]) for n, line in numbered_lines(text) if line[0].strip())
    raise FormatError(
        f"not a pattern in any format that lifegame reads: {quoted(first, 40)}", number
    )


def _unzipped(data: bytes) -> bytes:
    for _ in range(MAX_GZIP_LAYERS + 1):
        if not data.startswith(b"\x1f\x8b"):
            return data
        import gzip
        import zlib

        try:
            data = _all_of(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (OSError, EOFError, zlib.error) as error:
            raise FormatError(f"the gzip file is damaged or cut short ({error})") from None
    raise TooLargeError(f"it is gzipped more than {MAX_GZIP_LAYERS} times over")


def _all_of(file: BinaryIO | io.BufferedIOBase) -> bytes:
    """The content, unless it is endless or grows too large, which is seen as it comes."""
    content = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        _check_size(content.tell() + len(chunk))
        content.write(chunk)
    return content.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(f"its content is past the limit of {memory.describe(MAX_FILE_BYTES)}")
    memory.require(3 * size, f"reading {memory.describe(size)} or more")
