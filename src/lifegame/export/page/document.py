"""The page's HTML: its markup, styles, scripts and data in one file."""

import json
import posixpath
import re
import zlib
from base64 import b64encode
from copy import copy
from html import escape
from string import Template
from typing import Any
from urllib.parse import quote

from lifegame.analysis.statistics import Statistics
from lifegame.cells import bits
from lifegame.errors import LifeError, printable
from lifegame.export.clip import Progress
from lifegame.export.options import Options
from lifegame.export.page.limits import check_can_run, check_fits
from lifegame.export.page.settings import check_options, settings_of
from lifegame.export.panels import panels_of
from lifegame.patterns import Pattern
from lifegame.util.static import static_files
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_DIAGRAM_ROWS = 1000
_STYLES = "frame.css", "panels.css", "page/page.css"


def page_of(subject: Any, options: Options, progress: Progress | None) -> bytes:
    """A web page that runs a World, a Pattern or an array."""
    _check_subject(subject)
    check_options(options)
    (world,), _, _ = panels_of(subject, options)
    check_can_run(world.snapshot())
    steps = min(options.start or 0, _DIAGRAM_ROWS) if world.is_line else 0
    if start := (options.start or 0) - steps:
        first = world.generation
        world = copy(world).advance(
            start, progress=progress and (lambda now: progress((now - first) / start))
        )
    pattern = world.snapshot()
    check_fits(pattern)
    settings = json.dumps(
        settings_of(pattern, world.is_line, steps, options), separators=(",", ":")
    )
    files = static_files() | static_files("page")
    page = Template(files["page/page.html"]).substitute(
        title=escape(printable(pattern.name[:200]) or "lifegame"),
        icon=quote(files["icon.svg"]),
        style="".join(files[name] for name in _STYLES),
        settings=_packed(settings),
        script=_packed(_bundled("page/main.js", files)),
        boot=_bundled("page/boot.js", files),
    )
    return page.encode()


def _packed(text: str) -> str:
    """The text compressed, in base64. Nothing that a user wrote can then be taken for markup."""
    return b64encode(zlib.compress(text.encode())).decode()


def _check_subject(subject: Any) -> None:
    if isinstance(subject, GraphWorld | Statistics):
        what = "a graph" if isinstance(subject, GraphWorld) else "a map of periods"
        raise LifeError(f"a web page runs cells on a board, not {what}: make a picture of it")
    if not isinstance(subject, World | Pattern | str) and bits.as_array(subject).ndim > 2:
        raise LifeError("a web page runs the rule itself, so give it a trajectory's first frame")


def _bundled(main: str, files: dict[str, str]) -> str:
    """A module and all that it imports, as an expression whose value has the module's exports."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        def import_from(line: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), line[2]))
            if other not in modules:
                add(other)
            return f'const {line[1]} = modules["{other}"];'

        source = _IMPORT.sub(import_from, files[name])
        exported = ", ".join(each[2] for each in _EXPORT.finditer(source))
        source = _EXPORT.sub(r"\1", source)
        modules[name] = f'modules["{name}"] = (() => {{\n{source}\nreturn {{{exported}}};\n}})();'

    add(main)
    body = "\n".join(modules.values())
    return (
        f'(() => {{\n"use strict";\nconst modules = {{}};\n{body}\nreturn modules["{main}"];\n}})()'
    )
