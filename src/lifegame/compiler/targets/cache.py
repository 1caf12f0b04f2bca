"""The cache of machine code: one file for each driver or kernel, digest of its source, and CPU.

A file is a SHA-256 checksum of its own name and its code, followed by that code. It is written
atomically, and one whose checksum is wrong counts as absent.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from lifegame.errors import FileError
from lifegame.util import atomic
from lifegame.util.paths import as_path

_FOLDER_VARIABLE = "LIFEGAME_CACHE_DIR"
_ENDING = ".machine-code"
_CHECKSUM_BYTES = sha256().digest_size
_KEPT_FILES = 200  # Of each name. Rules and upgrades leave files behind, most of under 20 kB.


def path_for(name: str, source_digest: str, cpu: str) -> Path:
    """The file for some code on one CPU. Machines may share a folder."""
    return (
        _folder() / f"{_stem(name, source_digest)}{sha256(cpu.encode()).hexdigest()[:16]}{_ENDING}"
    )


def has_any(name: str, source_digest: str) -> bool:
    """Whether there is a file for some CPU. Finding out which CPU this is takes far longer."""
    with suppress(OSError):
        return any(_folder().glob(f"{_stem(name, source_digest)}*{_ENDING}"))
    return False


def read(path: Path) -> bytes | None:
    """The code, or None if the file is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return code if checksum == _checksum(path, code) else None


def announce_compile(driver: str, path: Path) -> None:
    """Tell the user why they must wait, and whether they will have to again."""
    import logging

    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        atomic.check_writable(path)
        outlook = "later runs will find it in a cache"
    except (OSError, FileError):
        outlook = f"it cannot be cached, unless {_FOLDER_VARIABLE} names a writable folder"
    logging.getLogger("lifegame").warning("lifegame: compiling the %s engine; %s", driver, outlook)


def write(path: Path, code: bytes) -> None:
    """Keep the code if possible, and drop the oldest files of its name if there are very many."""
    with suppress(OSError, FileError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic.replacing(path) as file:
            file.write(_checksum(path, code) + code)
        name = path.name.partition("-")[0]
        by_age = sorted(path.parent.glob(f"{name}-*{_ENDING}"), key=os.path.getmtime)
        for old in by_age[:-_KEPT_FILES]:
            old.unlink()


def _folder() -> Path:
    chosen = os.environ.get(_FOLDER_VARIABLE)
    return as_path(chosen) if chosen else user_cache_path("lifegame", appauthor=False)


def _stem(name: str, source_digest: str) -> str:
    return f"{name}-{source_digest[:32]}-"


def _checksum(path: Path, code: bytes) -> bytes:
    return sha256(path.name.encode() + code).digest()
