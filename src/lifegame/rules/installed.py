"""Where an installed Golly keeps its rule files."""

import os
import shutil
from pathlib import Path


def golly_rule_folders() -> list[Path]:
    """Golly's Rules folders that exist: the user's own, then those that came with Golly."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home can raise.
    roots = [home / ".golly", home / "Library/Application Support/Golly"]
    if "APPDATA" in os.environ:
        roots.append(Path(os.environ["APPDATA"], "Golly"))
    programs = filter(None, map(shutil.which, ("golly", "bgolly")))
    roots += [Path(program).resolve().parent for program in programs]
    roots += [Path("/usr/local/share/golly"), Path("/usr/share/golly")]
    # On Windows and macOS, Golly is a folder that the user unpacks, named for its version.
    places = [Path("/Applications"), home / "Applications", home, home / "Desktop"]
    if "PROGRAMFILES" in os.environ:
        places.append(Path(os.environ["PROGRAMFILES"]))
    for place in filter(os.path.isdir, places):
        roots += sorted(place.glob("[Gg]olly*"), reverse=True)
    folders = [root / "Rules" for root in dict.fromkeys(roots)]
    return list(filter(os.path.isdir, folders))
