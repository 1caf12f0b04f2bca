"""Paths as users give them, and the folder in which lifegame saves unasked."""

import os
from pathlib import Path

from lifegame.errors import FileError, quoted

FilePath = str | os.PathLike[str]


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise FileError(f"{quoted(path)} is not a file's name")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for "~nobody".


def data_folder(name: str, make: bool = False) -> Path:
    from platformdirs import user_data_path

    chosen = os.environ.get("LIFEGAME_DATA_DIR")
    folder = (Path(chosen) if chosen else user_data_path("lifegame", appauthor=False)) / name
    try:
        if make:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {folder}: {error.strerror}") from None
    return folder
