"""Where lifegame keeps what it saves unasked."""

import os
from pathlib import Path

from platformdirs import user_data_path

from lifegame.errors import FileError


def data_folder(name: str, make: bool = False) -> Path:
    chosen = os.environ.get("LIFEGAME_DATA_DIR")
    folder = (Path(chosen) if chosen else user_data_path("lifegame", appauthor=False)) / name
    try:
        if make:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {folder}: {error.strerror}") from None
    return folder
