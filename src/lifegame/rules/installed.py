"""Where an installed Golly keeps its rule files."""

import os
import shutil
from pathlib import Path


def golly_rule_folders() -> list[Path]:
    """Those that exist: the user's own, and then the ones that came with Golly."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path's own raises if there is none.
    roots = [home / ".golly", home / "Library/Application Support/Golly"]
    roots += [Path(os.environ["APPDATA"], "Golly")] if "APPDATA" in os.environ else []
    programs = filter(None, map(shutil.which, ("golly", "bgolly")))
    roots += [Path(program).resolve().parent for program in programs]
    roots += [Path("/usr/local/share/golly"), Path("/usr/share/golly")]
    # On Windows and macOS it is a folder that the user unpacks, named for its version.
    places = [Path("/Applications"), home / "Applications", home, home / "Desktop"]
    places += [Path(os.environ["PROGRAMFILES"])] if "PROGRAMFILES" in os.environ else []
    for place in filter(os.path.isdir, places):
        roots += sorted(place.glob("[Gg]olly*"), reverse=True)
    return [folder for root in dict.fromkeys(roots) if os.path.isdir(folder := root / "Rules")]  # noqa: PTH112
