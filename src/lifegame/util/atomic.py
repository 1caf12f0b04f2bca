"""Writing a file so that it is either all there or not changed at all."""

import errno
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lifegame.errors import FileError

DRAFT_PREFIX = ".lifegame-"
_PAUSES = (0.02, 0.1, 0.3, 0.6)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` if the block ends without an error."""
    with _draft_for(path) as (draft, target):
        with draft.open("xb") as file:
            if target.exists():
                _take_permissions(draft, target.stat())
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename(draft, target)


def _take_permissions(draft: Path, old: os.stat_result) -> None:
    """Only root may give a file to another owner, and a user only to a group of their own."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(old.st_mode))


def rename(draft: Path, target: Path) -> None:
    """On Windows, a virus scanner or a sync service often holds a new file for a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def check_writable(path: Path) -> None:
    with _draft_for(path) as (draft, _):
        draft.touch(exist_ok=False)


@contextmanager
def _draft_for(path: Path) -> Iterator[tuple[Path, Path]]:
    """A free name beside the real file, which is that behind any link, and the real file."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f"{DRAFT_PREFIX}{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        if not target.parent.is_dir():
            raise OSError(errno.ENOENT, f"there is no folder {path.parent}")
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None
