"""The folder of autosaves: ordinary pattern files, each named for its content.

    drawing-DIGEST.rle                     something that a person drew
    world-DIGEST.from-START.rle            any other world; Reset leads to the file of that digest
    world-DIGEST.app-PROCESS-RANDOM.rle    what one app shows now

So equal states share a file, and no file ever changes. The last kind is *provisional*: its app
removes it when a later state is on disk, and renames it at the end. If the app is killed it stays.
Any other file is *lasting*: it is removed only when its state is written again, or by `tidy`.

Version 0.1 wrote TIME_PROCESS-RANDOM.rle, and beside it the same name with `.start` before its
ending. Those are still read, under their own names.
"""

import os
import re
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import psutil

from lifegame.formats.writing import lossless_format, save_quietly
from lifegame.patterns import Pattern
from lifegame.util import atomic
from lifegame.util.paths import data_folder

MAX_BYTES = 2 * 10**9
LARGE_BYTES = 10**6
"""A file of this size is too large to have been drawn by hand."""
_BLOCK_BYTES = 4096  # The least that a file takes on a disk.
_STALE_SECONDS = 3600
_NAME = re.compile(
    r"(?P<kind>drawing|world)-(?P<key>[0-9a-f]+)(?:\.from-(?P<start>[0-9a-f]+))?"
    r"(?:\.app-(?P<process>[0-9]{1,9})-[0-9a-f]+)?\.(?:rle|mc)"
)
_VERSION_0_1_NAME = re.compile(
    r"(?P<key>[0-9-]+_[0-9-]+_(?P<process>[0-9]{1,9})-[0-9a-f]+(?:\.start)?)\.(?:rle|mc)"
)


class SavedFile(NamedTuple):
    """One file in the folder, as its name and its status describe it."""

    path: Path
    key: str
    """The digest in its name, which is the same for equal states."""
    start: str | None
    """The key of the state that Reset leads to."""
    is_drawn: bool
    process: int | None
    """For a provisional file, the process ID of its app."""
    time: float
    size: int

    @classmethod
    def at(cls, path: Path) -> "SavedFile | None":
        """The autosave at this path, or None if the file is something else or is gone."""
        with suppress(OSError):  # Another app may have removed it just now.
            if name := _NAME.fullmatch(path.name):
                start, is_drawn = name["start"], name["kind"] == "drawing"
            elif name := _VERSION_0_1_NAME.fullmatch(path.name):
                start, is_drawn = f"{name['key']}.start", True  # It may be a drawing.
            else:
                return None
            process, facts = int(name["process"]) if name["process"] else None, path.stat()
            return cls(path, name["key"], start, is_drawn, process, facts.st_mtime, facts.st_size)
        return None

    @property
    def is_in_use(self) -> bool:
        """Whether it is the provisional file of an app that is still running."""
        if self.process is None:
            return False
        try:
            process = psutil.Process(self.process)
            # A process that started after the file was written has only reused the ID.
            return process.status() != psutil.STATUS_ZOMBIE and process.create_time() < self.time
        except psutil.Error:
            return False


def folder(make: bool = False) -> Path:
    """The folder of autosaves. With `make`, it is created if it is missing."""
    return data_folder("autosave", make)


def all_saved(key: str = "") -> list[SavedFile]:
    """The autosaves, the newest first. With a key, only the files of that state."""
    found = []
    with suppress(OSError):
        found = [SavedFile.at(path) for path in folder().iterdir() if key in path.name]
    chosen = (each for each in found if each and key in ("", each.key))
    return sorted(chosen, key=lambda each: (each.time, bool(each.start)), reverse=True)


def new_owner() -> str:
    """A tag for one app's files. It has a random part, since a notebook runs several apps."""
    return f"app-{os.getpid()}-{os.urandom(3).hex()}"


def write(pattern: Pattern, is_drawn: bool, start: str | None, owner: str) -> SavedFile:
    """Write a state as the owner's provisional file, or as a lasting one if it had one before."""
    draft = folder(make=True) / f"{atomic.DRAFT_PREFIX}{owner}.{lossless_format(pattern)}"
    try:
        save_quietly(pattern, draft)
        key = _digest(draft)
        saved = _renamed(draft, key, start, is_drawn, f".{owner}")
    finally:
        draft.unlink(missing_ok=True)
    return keep(saved) if any(twin.process is None for twin in all_saved(key)) else saved


def keep(saved: SavedFile) -> SavedFile:
    """Make a file lasting and the newest, and remove the other files of its state."""
    twins = [each for each in all_saved(saved.key) if not each.is_in_use]
    start = next(filter(None, (each.start for each in (saved, *twins))), None)
    is_drawn = any(each.is_drawn for each in (saved, *twins))
    kept = _renamed(saved.path, saved.key, start, is_drawn, "")
    for twin in twins:
        if twin.path != kept.path:
            remove(twin)
    return kept


def remove(saved: SavedFile) -> None:
    """Delete a file, if that is possible."""
    with suppress(OSError):  # An extra file does no harm.
        saved.path.unlink()


def tidy(spared: set[Path]) -> None:
    """Keep the folder within `MAX_BYTES`, and delete abandoned drafts.

    Large files go before small ones, worlds before drawings, and then the oldest first.
    """
    files = all_saved()
    excess = sum(max(each.size, _BLOCK_BYTES) for each in files) - MAX_BYTES
    for saved in sorted(files, key=lambda f: (f.size < LARGE_BYTES, f.is_drawn, f.time)):
        if excess > 0 and saved.path not in spared and not saved.is_in_use:
            remove(saved)
            excess -= max(saved.size, _BLOCK_BYTES)
    for draft in folder().glob(f"{atomic.DRAFT_PREFIX}*"):  # A kill leaves one behind.
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _STALE_SECONDS:
                draft.unlink()


def _renamed(source: Path, key: str, start: str | None, is_drawn: bool, owner: str) -> SavedFile:
    origin = f".from-{start}" if start else ""
    path = source.with_name(
        f"{'drawing' if is_drawn else 'world'}-{key}{origin}{owner}{source.suffix}"
    )
    now = time.time_ns()  # The system's own stamp is too coarse to tell which came last.
    os.utime(source, ns=(now, now))
    atomic.rename(source, path)
    if not (saved := SavedFile.at(path)):
        raise FileNotFoundError(f"{path.name} was removed as soon as it was written")
    return saved


def _digest(path: Path) -> str:
    """A hash of the file. RLE's line breaks are left out: they vary with the layout in memory."""
    digest, is_in_runs = sha256(), False
    with path.open("rb") as file:
        for line in file:
            digest.update(line.rstrip(b"\n") if is_in_runs else line)
            is_in_runs = line.startswith(b"x = ") or (is_in_runs and b"!" not in line)
    return digest.hexdigest()[:20]
