"""Gzip, and Golly's zip files of a pattern with its rules. They are unpacked in memory only."""

import io
from functools import partial
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING

from lifegame.errors import FormatError, LifeError, TooLargeError
from lifegame.formats.base import MAX_FILE_BYTES
from lifegame.formats.header import Header, Note
from lifegame.rules.files import MAX_RULE_BYTES
from lifegame.util import memory

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_GZIP_LAYERS = 3
_CHUNK_BYTES = 1 << 22
_ZIP = b"PK\x03\x04"
_UNREADABLE_SIGNATURES = {
    _ZIP: "a zip within a zip",
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"%PDF": "a PDF",
}
_SCRIPT_ENDINGS = (".lua", ".py", ".pl")
# A zip's patterns are its files from the first of these groups that it has any file from.
_PATTERN_ENDINGS = (
    (".rle", ".mc", ".cells", ".lif", ".life", ".l", ".mcl", ".gz"),
    (".txt", ".csv", ".json", ".npy", ""),
    (".png", ".gif", ".bmp", ".tif", ".tiff"),
)


def unpacked(data: bytes, header: Header) -> bytes:
    """The pattern's bytes, out of any gzip or zip. A zip's rule files go to `header.finder`."""
    data = gunzipped(data)
    if data.startswith(_ZIP):
        data = gunzipped(_from_zip(data, header))
    if data[4:8] == b"ftyp" or data.startswith(b"\x1a\x45\xdf\xa3"):
        raise FormatError("this is a video, or a picture of a kind that lifegame does not read")
    for signature, kind in _UNREADABLE_SIGNATURES.items():
        if data.startswith(signature):
            raise FormatError(f"this is {kind}: unpack the pattern first")
    return data


def all_of(file: IO[bytes] | io.BufferedIOBase, limit: int | None = None) -> bytes:
    """The file's whole content. Its size is checked as it arrives, since a stream may not end."""
    content = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        check_size(content.tell() + len(chunk), limit)
        content.write(chunk)
    return content.getvalue()


def check_size(size: int, limit: int | None = None) -> None:
    """Raise TooLargeError if content of this size is past the limit, or would not fit in memory."""
    limit = limit or MAX_FILE_BYTES
    if size > limit:
        raise TooLargeError(f"its content is past the limit of {memory.describe(limit)}")
    memory.require(3 * size, f"reading {memory.describe(size)} or more")


def gunzipped(data: bytes) -> bytes:
    """The bytes out of any layers of gzip."""
    for _ in range(MAX_GZIP_LAYERS + 1):
        if not data.startswith(b"\x1f\x8b"):
            return data
        import gzip
        import zlib

        try:
            data = all_of(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (OSError, EOFError, zlib.error) as error:
            raise FormatError(f"the gzip file is damaged or cut short ({error})") from None
    raise TooLargeError(f"it is gzipped more than {MAX_GZIP_LAYERS} times over")


def _from_zip(data: bytes, header: Header) -> bytes:
    from zipfile import BadZipFile, ZipFile

    try:
        archive = ZipFile(io.BytesIO(data))
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise FormatError(f"the zip archive is damaged or cut short ({error})") from None
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise FormatError("this is a spreadsheet or a document: export it as CSV first")
    names = [name for name in archive.namelist() if not name.endswith("/")]
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in names}
    # Skip read-me files, licences, and hidden files such as the one that macOS adds for each file.
    paths = {
        n: p for n, p in paths.items() if not p.name.lower().startswith((".", "readme", "licen"))
    }

    def ending_in(endings: tuple[str, ...]) -> list[str]:
        return [name for name, path in paths.items() if path.suffix.lower() in endings]

    if ending_in(_SCRIPT_ENDINGS):
        header.notes.append(Note("its scripts are not run, as Golly would run them"))
    patterns = next(filter(None, map(ending_in, _PATTERN_ENDINGS)), [])
    if not patterns:
        raise FormatError("the zip archive holds no pattern file, and lifegame runs no scripts")
    rules = {
        paths[n].stem: partial(_member, archive, n, MAX_RULE_BYTES) for n in ending_in((".rule",))
    }
    header.finder = header.finder._replace(packed=rules)
    return _member(archive, header.choose(patterns, patterns), MAX_FILE_BYTES)


def _member(archive: "ZipFile", name: str, limit: int) -> bytes:
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    member = archive.getinfo(name)
    check_size(member.file_size, limit)
    # Only these two methods are unpacked a piece at a time, so that a false size can be caught.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1:
        raise FormatError("the zip archive is locked, or packed in a rare way: unpack it first")
    try:
        with archive.open(member) as file:
            return all_of(file, limit)
    except LifeError:
        raise
    except Exception as error:  # zipfile and each decompressor raise their own errors.
        raise FormatError(f"the zip archive is damaged or cut short ({error})") from None
