"""Paths that users give, and the data folder, in which lifegame saves files automatically."""

import os
from pathlib import Path

from lifegame.errors import FileError, quoted

FilePath = str | os.PathLike[str]


def as_path(path: FilePath) -> Path:
    """A user's path with `~` expanded. Raises FileError if the value cannot be a file name."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise FileError(f"{quoted(path)} is not a file's name")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser can raise.


def data_folder(name: str, make: bool = False) -> Path:
    """The subfolder `name` of the user's data folder, or of $LIFEGAME_DATA_DIR if that is set.

    With `make`, the folder is created if it is missing.
    """
    from platformdirs import user_data_path

    chosen = os.environ.get("LIFEGAME_DATA_DIR")
    folder = (Path(chosen) if chosen else user_data_path("lifegame", appauthor=False)) / name
    try:
        if make:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {folder}: {error.strerror}") from None
    return folder
