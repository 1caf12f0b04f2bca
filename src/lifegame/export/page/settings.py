"""Everything that a page is told: its pattern, rules, colours and opening view."""

from math import log2
from typing import Any

from lifegame import library
from lifegame.errors import LifeError
from lifegame.export.options import Options
from lifegame.export.page import limits
from lifegame.export.page.engines import Json, engine_for, lifelike_engine_for
from lifegame.formats import rle
from lifegame.formats.viewer_script import ViewerScript, script_in, without_script
from lifegame.patterns import Pattern, moved_to
from lifegame.render.colours import Scheme, scheme_for
from lifegame.rules import LIFE, Rule
from lifegame.rules.named_rules import FAMOUS
from lifegame.rules.rule import name_of_rule
from lifegame.space.boards import Board, Plane

_USUAL_FPS, MAX_FPS = 15, 60
_SHELF = [
    *["glider", "lightweight spaceship", "copperhead", "Gosper glider gun", "Simkin glider gun"],
    *["blinker", "pulsar", "pentadecathlon", "Kok's galaxy", "queen bee shuttle"],
    *["R-pentomino", "acorn", "diehard", "puffer train", "space rake", "spacefiller"],
    *["replicator", "fireball"],
]


def check_options(options: Options) -> None:
    """Raise LifeError for an option that means nothing to a page."""
    options.refuse("a web page", "frames", "mode", "positions")
    if len(options.panels()) > 1:
        raise LifeError("a web page shows one world, in one set of colours, so it takes no lists")


def settings_of(pattern: Pattern, is_line: bool, steps: int, options: Options) -> Json:
    """The page's data. `types.d.ts` in `static/page/` describes the fields."""
    rule, board, dynamics = pattern.rule or LIFE, pattern.board or Plane(), pattern.dynamics
    ((chosen, _),) = options.panels()
    theme, colormap, script = chosen["theme"], chosen["colormap"], script_in(pattern.comments)
    own = _rule(rule, theme, colormap) | {
        "engine": engine_for(dynamics),
        "has_diagram": is_line,
        "fills_space": dynamics.fills_space,
        "backgrounds": [dynamics.background(generation) for generation in (2, 1)],
    }
    has_fixed_colours = theme or colormap or rule.transition.colours
    return {
        "name": pattern.name,
        "author": pattern.author,
        "about": without_script(pattern.comments),
        "start": _cells(pattern) | {"steps": steps},
        # These two are only for `formats/page.py`, which reads the pattern back.
        "comments": pattern.comments,
        "after_steps": _cells(pattern.advance(steps)) if steps else None,
        "rule": own,
        "lifelike": _rule(LIFE, theme, colormap) | {"engine": lifelike_engine_for(board)},
        "named_rules": [
            {"name": each.name, "spelling": each.spelling, "description": each.description}
            for each in FAMOUS
            if Rule(each.spelling).transition.lifelike_counts
        ],
        "board": {
            "name": str(board),
            "suffix": board.suffix,
            "area": board.area and board.area._asdict(),
            "file_origin": board.file_origin,
        },
        "is_dark": str(theme).lower() != "light" if has_fixed_colours else None,
        "has_grid": options.grid is not False,
        "shelf": [] if pattern else _shelf(rule, board),
        "limits": {
            "cells": limits.MAX_CELLS,
            "tile_bytes": limits.MAX_TILE_BYTES,
            "number": limits.MAX_NUMBER,
        },
        "view": _view(pattern, options, script),
        "speed": _speed(options, script),
        "starts_running": script.starts_running,
    }


def _cells(pattern: Pattern) -> Json:
    return {
        "body": rle.body_of(moved_to(pattern, 0, 0)),
        "corner": pattern.bounds[:2],
        "generation": pattern.generation,
    }


def _rule(rule: Rule, theme: str | None, colormap: str | None) -> Json:
    transition, lattice = rule.transition, rule.transition.lattice
    name = name_of_rule(rule)
    is_free = not (theme or transition.colours)
    return {
        "name": name,
        "description": next((each.description for each in FAMOUS if each.name == name), ""),
        "spelling": str(rule),
        "source": transition.source,
        "states": rule.states,
        "state_names": dict(transition.state_names),
        "is_alive": list(map(transition.is_alive, range(rule.states))),
        "counts_parity_from_corner": transition.counts_parity_from_corner,
        "lattice": {
            field: getattr(lattice, field)
            for field in ("lean", "row_height", "corners", "has_triangles", "has_blocks")
        },
        "colours": {
            screen: _colours(scheme_for(transition, screen if is_free else theme, colormap))
            for screen in ("light", "dark")
        },
        "has_diagram": False,
        "fills_space": False,
        "backgrounds": [0, 0],
    }


def _colours(scheme: Scheme) -> Json:
    names = "ground", "ink", "lines", "states", "densities"
    return {name: getattr(scheme, name).tobytes().hex() for name in names}


def _view(pattern: Pattern, options: Options, script: ViewerScript) -> Json:
    """An option for the view takes the place of all that the script says about it."""
    if options.viewport is not None or options.cell_size or options.follow:
        script = ViewerScript(cell_size=options.cell_size, follows=options.follow)
    x, y, width, height = pattern.frame
    has_middle = script.x is not None or script.y is not None
    middle = x + width / 2 + (script.x or 0), y + height / 2 + (script.y or 0)
    return {
        "area": options.viewport and options.viewport._asdict(),
        "middle": middle if has_middle else None,
        "level": script.cell_size and log2(script.cell_size),
        "follows": script.follows,
    }


def _speed(options: Options, script: ViewerScript) -> Json:
    # LifeViewer's own default is 60 steps a second, which a script with only a STEP counts on.
    usual = MAX_FPS if script.step and not options.step else _USUAL_FPS
    step = min(options.step or script.step or 1, limits.MAX_NUMBER)
    return {"step": step, "per_second": options.fps or script.steps_per_second or usual}


def _shelf(rule: Rule, board: Board) -> list[dict[str, Any]]:
    """The built-in patterns of the page's own rule, and the famous ones that fit its board."""
    shelf = []
    for entry in library.entries():
        is_own = rule != LIFE and entry.rule != "Life" and entry.pattern().rule == rule
        if not (is_own or entry.name in _SHELF):
            continue
        pattern = entry.pattern()
        if board.covers(pattern.bounds):
            header = f"x = 0, y = 0, rule = {pattern.rule}"
            shelf.append({"name": entry.name, "about": entry.description, "is_own": is_own})
            shelf[-1]["rle"] = f"{header}\n{entry.cells}"
    return sorted(shelf, key=lambda each: -1 if each["is_own"] else _SHELF.index(each["name"]))
