"""What a screen says about a session, as plain values and text that is ready to show."""

from typing import TypedDict

import numpy as np

from lifegame.app.session.appearance import Mode
from lifegame.app.session.editor import Tool
from lifegame.app.session.session import Session, Toast
from lifegame.app.session.timeline import Timeline
from lifegame.export.panels import fate_key
from lifegame.render.colours import Scheme
from lifegame.rules.names import rule_name
from lifegame.util.integers import readable, short
from lifegame.worlds.world import World

_MAX_ABOUT, _MAX_CODE, _MAX_OBJECTS = 4000, 300, 100
_SLOW_JOB_SECONDS = 0.4
_NOT_SAVED = "Autosave is failing, so use Save to keep your work"


class WhyText(TypedDict):
    """What the Why? tool says about the cell under the pointer."""

    verdict: str
    count: str
    clause: str


class IdentityText(TypedDict):
    """What Identify found."""

    title: str
    scope: str
    headline: str
    apgcode: str | None
    settles_at: str | None
    """The generation, in digits, since it can be too large for a JavaScript number."""
    objects: list[tuple[str, str]]
    """The count and the name of each kind."""


class Chart(TypedDict):
    """The population along the timeline."""

    points: list[float]
    """x and y by turns: a generation and its population, each scaled to run from 0 to 1."""
    now: float
    """The x of the generation on the screen."""
    first: str
    last: str
    peak: str


class Status(TypedDict):
    """Everything about a session that a screen shows outside the picture."""

    generation: str
    population: str
    exact: str
    """The generation and the population with all their digits."""
    rule: str
    rule_name: str
    board: str
    order: str
    name: str
    about: str
    """The pattern's author and comments."""
    is_running: bool
    """Also true on the way to a target."""
    is_slow: bool
    """Whether the next frame is taking long enough to say so."""
    target: str | None
    speed: int
    """The position of the speed slider."""
    speed_label: str
    can_back: bool
    can_reset: bool
    can_undo: bool
    can_redo: bool
    tool: Tool
    state: int
    """The state that Draw paints."""
    states: str
    """The colour of each state, as six hexadecimal digits."""
    selection: str | None
    """Its width and height."""
    has_stamp: bool
    pointer: str | None
    """The position of the cell under the pointer."""
    scale: str
    is_far: bool
    """Whether the picture is zoomed out too far to show single cells."""
    is_following: bool
    is_welcome: bool
    has_work: bool
    save_problem: str
    has_clipboard: bool
    is_empty: bool
    theme: str
    mode: Mode
    has_grid: bool
    has_names: bool
    notice: str
    """Such as that the world has died or repeats."""
    identity: IdentityText | None
    legend: list[tuple[str, str]]
    """The colour and the name of each fate, while fates are shown."""
    timeline: Chart
    toast: Toast | None
    choice: list[str] | None
    """A text about the file just read, and then the label of each other way to read it."""
    task: float | None
    """The progress of long work, from 0 to 1."""
    why: WhyText | None


def status_of(session: Session, mode: str, scheme: Scheme, why: WhyText | None) -> Status:
    """The status that goes with a scene whose cells are coloured by this mode and scheme."""
    current, player, editor = session.current, session.player, session.editor
    view, world, about = current.view, session.world, current.timeline.start
    job, task, notice = player.stepper.job, session.task, session.notices.applicable
    is_slow = job and player.is_busy and session.clock() - job.began > _SLOW_JOB_SECONDS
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
        "toast": session.toast,
        "choice": session.choice and [session.choice.text, *session.choice.options],
        "task": task.progress if task else None,
        "why": why,
    }


def _fate_legend(world: World, scheme: Scheme) -> list[tuple[str, str]]:
    colours = scheme.by_code("fate")
    return [(colours[fate].tobytes().hex(), name) for fate, name in fate_key([world])]


def _chart(timeline: Timeline, now: int) -> Chart:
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


def _identity(session: Session) -> IdentityText | None:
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
        "settles_at": str(result.settles_at) if result.settles_at else None,
        "objects": [(short(count), name or code[:_MAX_CODE]) for count, code, name in objects],
    }
