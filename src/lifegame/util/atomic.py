"""Atomic file writing: the file is either replaced completely or not changed at all."""

import errno
import os
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lifegame.errors import FileError, FormatError

DRAFT_PREFIX = ".lifegame-"
_RETRY_SECONDS = (0.02, 0.1, 0.3, 0.6)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file, which replaces `path` if the block ends without an error."""
    with _draft_for(path) as (draft, target):
        with draft.open("xb") as file:
            if target.exists():
                _copy_permissions(draft, target.stat())
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename(draft, target)


def _copy_permissions(draft: Path, old: os.stat_result) -> None:
    """Give the draft the old file's mode and, where that is allowed, its group and owner.

    The group and the owner are set separately: only root may change the owner, but any user may
    choose a group that they belong to.
    """
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(old.st_mode))


def rename(draft: Path, target: Path) -> None:
    """Rename `draft` to `target`, and retry for about a second if permission is denied.

    On Windows, a virus scanner or a sync service often holds a new file open for a moment.
    """
    for pause in _RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def check_destination(path: Path, endings: Sequence[str]) -> None:
    """Raise a LifeError unless the file has one of these endings, and can be written."""
    if path.suffix.lower() not in endings:
        choices = ", ".join(endings)
        raise FormatError(f"cannot tell what {path} should be: end it in one of {choices}")
    check_writable(path)


def check_writable(path: Path) -> None:
    """Raise FileError if `replacing(path)` would be unable to create its file."""
    with _draft_for(path) as (draft, _):
        draft.touch(exist_ok=False)


@contextmanager
def _draft_for(path: Path) -> Iterator[tuple[Path, Path]]:
    """Yield an unused temporary path, and the real file that `path` names after any links.

    Both are in one folder. The temporary file is deleted afterwards, and OSError becomes FileError.
    """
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
