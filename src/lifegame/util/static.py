"""The HTML, CSS and JavaScript in `static/`, which the app and the page for sharing both use."""

from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "static"
_ENDINGS = ".html", ".css", ".js", ".svg"


def static_files(subfolder: str = "") -> dict[str, str]:
    """The text of each file in the folder, or in one within it, by its path from `static/`."""
    listed = (each for each in (_FOLDER / subfolder).iterdir() if each.suffix in _ENDINGS)
    return {each.relative_to(_FOLDER).as_posix(): each.read_text("utf-8") for each in listed}
