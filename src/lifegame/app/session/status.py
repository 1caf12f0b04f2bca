"""What a screen says about a session, as plain values and text that is ready to show."""

from typing import Any

import numpy as np

from lifegame.app.session.session import Session
from lifegame.app.session.timeline import Timeline
from lifegame.export.panels import key_for
from lifegame.render.colours import Scheme
from lifegame.rules.names import rule_name
from lifegame.util.integers import readable, short
from lifegame.worlds.world import World

_MAX_ABOUT, _MAX_CODE, _MAX_OBJECTS = 4000, 300, 100
_SLOW_JOB_SECONDS = 0.4
_NOT_SAVED = "Autosave is failing, so use Save to keep your work"


def status_of(session: Session, mode: str, scheme: Scheme) -> dict[str, Any]:
    player, editor, world, task = session.player, session.editor, session.world, session.task
    view, about, job = session.current.view, session.current.timeline.start, player.stepper.job
    is_slow = job and player.is_busy and session.clock() - job.began > _SLOW_JOB_SECONDS
    current, notice = session.current, session.notices.applicable
    cell, viewport = editor.pointed_cell, session.viewport
    return {
        "generation": short(view.generation),
        "population": short(view.population),
        "exact": f"Generation {readable(view.generation)}; {readable(view.population)} cells",
        "rule": world.rule.label,
        "rule_name": rule_name(str(world.rule)) or world.rule.label,
        "board": str(world.board),
        "order": world.order,
        "name": about.name[:200],
        "about": "\n".join(filter(None, [about.author, *about.comments]))[:_MAX_ABOUT],
        "is_running": player.is_busy,
        "is_slow": bool(is_slow),
        "target": None if player.target is None else short(player.target),
        "speed": player.pace.speed.notch,
        "speed_label": player.pace.speed.label,
        "can_back": view.generation > current.timeline.first,
        "can_reset": view.generation != about.generation,
        "can_undo": bool(session.history.past),
        "can_redo": bool(session.history.future),
        "tool": editor.tool,
        "state": editor.state,
        "states": scheme.states.tobytes().hex(),
        "selection": editor.selection and " x ".join(map(short, editor.selection.size)),
        "has_stamp": editor.stamp is not None,
        "pointer": cell and ", ".join(short(each).replace(",", "") for each in cell),
        "scale": f"1:2^{viewport.zoom}" if viewport.zoom > 10 else f"1:{1 << viewport.zoom}",
        "is_far": bool(viewport.zoom),
        "is_following": session.navigator.is_following,
        "is_welcome": session.is_welcome,
        "has_work": session.has_work,
        "save_problem": session.save_problem and f"{_NOT_SAVED}: {session.save_problem}",
        "has_clipboard": editor.clipboard is not None,
        "is_empty": not view.population,
        "theme": session.appearance.theme,
        "mode": session.appearance.mode,
        "has_grid": session.appearance.has_grid,
        "has_names": session.appearance.has_names,
        "notice": notice.text if notice else "",
        "identity": _identity(session),
        "legend": _fate_legend(world, scheme) if mode == "fate" else [],
        "timeline": _chart(current.timeline, view.generation),
        "toast": session.toast and session.toast._asdict(),
        "choice": session.choice and [session.choice.text, *session.choice.options],
        "task": task and task.progress,
    }


def _fate_legend(world: World, scheme: Scheme) -> list[tuple[str, str]]:
    colours = scheme.by_code("fate")
    return [(colours[fate].tobytes().hex(), name) for fate, name in key_for([world])]


def _chart(timeline: Timeline, now: int) -> dict[str, Any]:
    """Generations and populations as shares of their ranges."""
    first, span = timeline.first, max(timeline.last - timeline.first, 1)
    samples = [each for each in timeline.samples if each[0] >= first]
    peak = max(population for _, population in samples)
    points = [((at - first) / span, population / max(peak, 1)) for at, population in samples]
    return {
        "points": np.round(points, 3).ravel().tolist(),
        "now": (now - first) / span,
        "first": short(first),
        "last": short(timeline.last),
        "peak": short(peak),
    }


def _identity(session: Session) -> dict[str, Any] | None:
    result = session.identified
    if not (result and result.is_about(session.current, session.editor.selection)):
        return None
    found, scope = result.found, ""
    if result.selection:
        scope = f"The selection of generation {short(result.generation)}, alone on the plane."
    objects = found.listed_objects()[:_MAX_OBJECTS] if found.has_parts else []
    return {
        "title": found.name or "",
        "scope": scope,
        "headline": found.headline,
        "apgcode": found.apgcode if len(found.apgcode or "") <= _MAX_CODE else None,
        "settles_at": result.settles_at and str(result.settles_at),
        "objects": [(short(count), name or code[:_MAX_CODE]) for count, code, name in objects],
    }
