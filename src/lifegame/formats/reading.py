"""Reading a pattern from a file, bytes or text. The content decides the format by default."""

import io
import re
import warnings
from typing import BinaryIO, NamedTuple

import webencodings

from lifegame.errors import FileError, FormatError, LifeError, LifeWarning, TooLargeError, quoted
from lifegame.formats import archives, embedding, golly
from lifegame.formats.header import Header, Note
from lifegame.formats.registry import (
    BINARY_READERS,
    CATAGOLUE_READER,
    IMAGE_READER,
    PAGE_READER,
    TEXT_READERS,
)
from lifegame.patterns import Pattern
from lifegame.rules import Folders, Rule, RuleFinder, RuleLike, as_folders
from lifegame.space.boards import split_board
from lifegame.util import lazy, memory
from lifegame.util.integers import as_integer
from lifegame.util.memory import OUT_OF_MEMORY
from lifegame.util.paths import FilePath, as_path

MAX_LINES = 2 * 10**7
FORMATS = tuple(name for reader in (*TEXT_READERS, *BINARY_READERS) for name in reader.formats)
# File endings that `format=` accepts too. Those that map to None can hold several formats.
_FORMAT_OF_ENDING = {"mc": "macrocell", "cells": "picture"} | dict.fromkeys(["txt", "csv", "json"])
_ADDRESS = lazy.regex(r"\s*+(?:(?:https?|ftp)://|www\.)\S++\s*+", re.IGNORECASE)


class Reading(NamedTuple):
    """A pattern that has been read, with the notes for the user about how it was read."""

    pattern: Pattern
    notes: list[Note]

    def announced(self, prefix: str = "") -> Pattern:
        """Issue a LifeWarning for each note, and return the pattern."""
        for note in self.notes:
            warnings.warn(f"{prefix}{note}", LifeWarning, stacklevel=3)
        return self.pattern


def parse(
    text: str | bytes,
    rule: RuleLike | None = None,
    *,
    rules_dir: Folders = None,
    format: str | None = None,
    pick: int | None = None,
) -> Pattern:
    """The Pattern in `text`, which is a string or a file's bytes, in any format that `load` reads.

    `rule`, `rules_dir`, `format` and `pick` mean the same as for `load`. Raises FormatError if the
    text is not a pattern.

    >>> lg.parse("bo$2bo$3o!") == lg.parse(".O. / ..O / OOO")
    True
    >>> lg.parse("OOO", rule="HighLife").rule
    Rule('B36/S23')
    """
    if not isinstance(text, str | bytes):
        raise FormatError(f"parse takes a pattern's text, not {type(text).__name__}")
    return reading_of(text, RuleFinder(as_folders(rules_dir)), rule, format, pick).announced()


def load(
    path: FilePath,
    rule: RuleLike | None = None,
    *,
    rules_dir: Folders = None,
    format: str | None = None,
    pick: int | None = None,
) -> Pattern:
    """The Pattern in the file at `path`. The file's content decides how it is read.

    The formats are RLE, macrocell, plaintext, Life 1.05 and 1.06, MCell, apgcode, NumPy's .npy,
    images, lifegame's own web pages and their links, and typed pictures, tables, positions and
    JSON. A file may be gzipped, or in a zip.

    - `rule` replaces the file's own rule, even one that is unknown.
    - `rules_dir` is a folder, or a list of folders, of Golly rule files. A rule file is looked for
      inside the pattern file, then beside it, then in `rules_dir`.
    - `format`, such as "table" or "positions", says how to read a file that has two readings.
    - `pick` chooses one of several patterns in the file, counting from 1. The default is the first.

    Raises FileError if the file cannot be read, and FormatError if it is not a pattern. Anything
    that had to be guessed is reported as a LifeWarning.

    >>> lg.save(lg.pattern("glider"), "glider.rle")
    >>> lg.load("glider.rle").population
    5
    """
    return reading_at(path, rule, rules_dir, format, pick).announced(f"{path}: ")


def reading_at(
    path: FilePath,
    rule: RuleLike | None = None,
    rules_dir: Folders = None,
    format: str | None = None,
    pick: int | None = None,
    loaded: tuple[Rule, ...] = (),
) -> Reading:
    """Read a file as `load` does, but return the notes. It may name one of the `loaded` rules."""
    if isinstance(path, str) and is_pattern_address(path):
        return reading_of(path, RuleFinder(as_folders(rules_dir)), rule, format, pick)
    if isinstance(path, str):
        refuse_address(path)
    path = as_path(path)
    try:
        with path.open("rb") as file:
            finder = RuleFinder(as_folders([path.parent, *as_folders(rules_dir)]), loaded=loaded)
            return reading_in(file, str(path), finder, rule, format, pick)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None


def reading_in(
    file: BinaryIO,
    source: str,
    finder: RuleFinder,
    rule: RuleLike | None = None,
    format: str | None = None,
    pick: int | None = None,
) -> Reading:
    """Read an open file. Errors in its content name `source`; errors in the options do not."""
    header = _header_for(finder, rule, format, pick)
    try:
        if file.seekable():
            start = file.tell()
            archives.check_size(file.seek(0, io.SEEK_END) - file.seek(start))
        return _reading(archives.all_of(file), header)
    except LifeError as error:
        raise error.within(source) from None


def reading_of(
    content: str | bytes,
    finder: RuleFinder,
    rule: RuleLike | None = None,
    format: str | None = None,
    pick: int | None = None,
) -> Reading:
    """Read a text or a file's bytes as `parse` does, but return the notes with the pattern."""
    return _reading(content, _header_for(finder, rule, format, pick))


def choose_rule(rule: RuleLike | None, finder: RuleFinder) -> Pattern:
    """An empty pattern with the user's rule, and with the board of that rule's suffix."""
    spelling, board = split_board(rule) if isinstance(rule, str) else (rule, None)
    return Pattern(rule=None if spelling is None else finder.chosen(spelling), board=board)


def is_pattern_address(text: str) -> bool:
    """Whether the text is a web address that holds its pattern, and so needs no download."""
    return CATAGOLUE_READER.recognises(text) or _is_page_link(text)


def refuse_address(text: str) -> None:
    """Raise FileError if the text is a web address, since lifegame downloads nothing."""
    if _ADDRESS.fullmatch(text):
        raise FileError(
            f"{quoted(text.strip())} is a web address, and lifegame downloads nothing: "
            "save the file or copy its text, and give that"
        )


def _is_page_link(text: str) -> bool:
    return "#rle=" in text and bool(lazy.imported("formats.page.is_link")(text))


def _header_for(
    finder: RuleFinder, rule: RuleLike | None, format: str | None, pick: int | None
) -> Header:
    name = None if format is None else str(format).lower().lstrip(".")
    name = _FORMAT_OF_ENDING.get(name or "", name)
    if name not in (None, *FORMATS):
        raise FormatError(f"unknown format {quoted(format)}: use one of {', '.join(FORMATS)}")
    pick = None if pick is None else as_integer(pick, "the pattern to pick", 1)
    chosen = choose_rule(rule, finder)
    return Header(finder, chosen.rule, chosen.board, name, pick)


def _reading(content: str | bytes, header: Header) -> Reading:
    try:
        if isinstance(content, str):
            pattern = _from_text(content, header)
        else:
            pattern = _from_bytes(content, header)
    except MemoryError:
        raise TooLargeError(f"{OUT_OF_MEMORY} to read it") from None
    if header.pick and header.pick > 1:
        raise FormatError(f"it holds one pattern, and so no number {header.pick}")
    golly_note = golly.difference(pattern) if not header.chosen_rule else ""
    notes = header.notes + ([Note(golly_note)] if golly_note else [])
    return Reading(pattern.replace(board=header.chosen_board).placed(), notes)


def _from_bytes(data: bytes, header: Header) -> Pattern:
    data = archives.unpacked(data, header)
    if not header.format and (carried := _files_carried_by(data)):
        return _from_text(header.choose(carried), header)
    for reader in BINARY_READERS:
        if header.format in reader.formats or (not header.format and reader.recognises(data)):
            return reader.read(data, header)
    return _from_text(webencodings.decode(data, "utf-8")[0], header)


def _files_carried_by(data: bytes) -> list[str]:
    """The pattern files in the metadata of a picture, if the data is one."""
    if not (data.startswith(b"<svg") or IMAGE_READER.recognises(data)):
        return []
    from lifegame.formats import image_metadata

    return image_metadata.files_in(data)


def _from_text(text: str, header: Header) -> Pattern:
    text = text.removeprefix("\ufeff").rstrip("\x1a")  # DOS ended a text with Ctrl-Z.
    if _is_page_link(text):
        text = lazy.imported("formats.page.rle_in")(text)
    if not CATAGOLUE_READER.recognises(text):
        refuse_address(text)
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
    if markup := re.match(r"\s*+<(?:!doctype|html|\?xml|svg).*", text, re.IGNORECASE):
        if not header.format and PAGE_READER.recognises(text):
            return PAGE_READER.read(text, header)
        raise FormatError(
            f"not a pattern but a web page or a drawing: {quoted(markup[0].strip(), 40)}", 1
        )
    header.finder = header.finder._replace(embedded=embedded)
    for reader in TEXT_READERS:
        if (not header.format or header.format in reader.formats) and reader.recognises(text):
            memory.require(reader.memory_per_byte * len(text) + 300 * lines, "reading it")
            return reader.read(text, header)
    raise FormatError(f"it is not in the format {header.format}")
