"""What a screen says about a session, as plain values and text that is ready to show."""

from typing import Literal, TypedDict

from lifegame.app.session import welcome
from lifegame.app.session.appearance import Mode
from lifegame.app.session.chart import Chart, chart_of
from lifegame.app.session.editor import Tool
from lifegame.app.session.identify_result import label_of
from lifegame.app.session.session import Session, Toast
from lifegame.app.session.viewport import Pixel
from lifegame.export.panels import fate_key
from lifegame.render.ages import AGE_KEY
from lifegame.render.colours import Scheme
from lifegame.rules import LIFE, Rule
from lifegame.rules.names import NAMED_RULES
from lifegame.rules.rule import name_of_rule
from lifegame.util.integers import counted, short

_MAX_ABOUT, _MAX_CODE, _MAX_OBJECTS, _MAX_STATE_NAME = 4000, 300, 100, 24
_COUNTER_DIGITS = 9
_SLOW_JOB_SECONDS = 0.4
_NOT_SAVED = "Autosave is failing, so use Save to keep your work"


class WhyText(TypedDict):
    """What the Why? tool says about the cell under the pointer."""

    verdict: str
    count: str
    clause: str
    around: list[Pixel]
    """The corners of its neighbourhood, which the card must not cover."""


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
    figures: list[tuple[str, str]]
    period_map: str


class TaskText(TypedDict):
    """Long work that is under way, or waits for its turn."""

    number: int
    label: str
    progress: float | None
    """From 0 to 1, or None while it waits."""


class Status(TypedDict):
    """Everything about a session that a screen shows outside the picture."""

    generation: str
    population: str
    """Large numbers are shortened, as in 1.234e12."""
    population_label: str
    """It says so if trails and marks are counted too."""
    exact_generation: str
    exact_population: str
    rule: str
    rule_name: str
    rule_title: str
    rule_help: str
    """The rule in a few sentences."""
    board: str
    is_line: bool
    order: str
    alpha: float
    noise: float
    name: str
    about: str
    """The pattern's author and comments."""
    is_running: bool
    """Also true on the way to a target."""
    is_slow: bool
    """Whether the next frame is taking long enough to say so."""
    target: str | None
    """The generation that a long jump is heading for."""
    speed: int
    """The position of the speed slider."""
    speed_label: str
    can_back: bool
    is_reversible: bool
    is_backwards: bool
    """Whether it is running backwards."""
    can_reset: bool
    has_run: bool
    """Whether generations have passed since the latest edit."""
    can_undo: bool
    can_redo: bool
    tool: Tool
    state: int
    """The state that Draw paints."""
    states: str
    """The colour of each state, as six hexadecimal digits."""
    state_names: list[str]
    """What each state stands for, or ""."""
    toolbar: Literal["stamp", "selection", "states", ""]
    """There is room for only one above the world."""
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
    no_identity: str
    """Why there is none."""
    legend: list[tuple[str, str]]
    """The colour and the name of some fates or ages, while those are shown."""
    timeline: Chart
    toast: Toast | None
    choice: list[str] | None
    """A text about the file just read, and then the label of each other way to read it."""
    tasks: list[TaskText]
    why: WhyText | None


def status_of(session: Session, scheme: Scheme, why: WhyText | None) -> Status:
    """The status that goes with a scene whose cells are coloured by this scheme."""
    current, player, editor = session.current, session.player, session.editor
    view, world, about = current.view, session.world, current.timeline.start
    job, notice, rule = player.stepper.job, session.notices.applicable, world.rule.transition
    name, text = about.name, "\n".join(filter(None, [about.author, *about.comments]))
    if session.is_welcome:
        name, text = welcome.NAME, welcome.ABOUT
    is_slow = job and player.is_busy and session.clock() - job.began > _SLOW_JOB_SECONDS
    cell, viewport = editor.pointed_cell, session.viewport
    return {
        "generation": short(view.generation, _COUNTER_DIGITS),
        "population": short(view.population, _COUNTER_DIGITS),
        "population_label": "Cells of all states" if _has_marks(world.rule) else "Population",
        "exact_generation": f"{view.generation:,}",
        "exact_population": f"{view.population:,}",
        "rule": world.rule.label,
        "rule_name": name_of_rule(world.rule),
        "rule_title": "The Game of Life" if world.rule == LIFE else name_of_rule(world.rule),
        "rule_help": _rule_help(world.rule),
        "board": str(world.board),
        "is_line": view.is_diagram,
        "order": world.order,
        "alpha": world.alpha,
        "noise": world.noise,
        "name": name[:200],
        "about": text[:_MAX_ABOUT],
        "is_running": player.is_busy,
        "is_slow": bool(is_slow),
        "target": None if player.slow_target is None else short(player.slow_target),
        "speed": player.pace.speed.notch,
        "speed_label": player.pace.speed.label,
        "can_back": view.generation > current.timeline.first or current.is_reversible,
        "is_reversible": current.is_reversible,
        "is_backwards": player.is_backwards,
        "can_reset": not current.is_at_start or bool(current.timeline.before_rule),
        "has_run": view.generation > current.last_edit.generation,
        "can_undo": bool(session.history.past),
        "can_redo": bool(session.history.future),
        "tool": editor.tool,
        "state": editor.state,
        "states": scheme.states.tobytes().hex(),
        "state_names": [rule.state_names.get(s, "")[:_MAX_STATE_NAME] for s in range(rule.states)],
        "toolbar": _toolbar(session),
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
        "no_identity": _why_no_identity(session),
        "legend": _legend(session, scheme),
        "timeline": chart_of(current.timeline, view.generation),
        "toast": session.toast,
        "choice": session.choice and [session.choice.text, *session.choice.options],
        "tasks": [
            {
                "number": task.number,
                "label": task.label,
                "progress": None if place else task.progress,
            }
            for place, task in enumerate(session.tasks)
        ],
        "why": why,
    }


def _has_marks(rule: Rule) -> bool:
    live = rule.transition.live_view(set())
    return live is not None and 0 in live.states[1:]


def _rule_help(rule: Rule) -> str:
    transition, name = rule.transition, name_of_rule(rule)
    neighbours = counted(len(transition.neighbourhood), "neighbour")
    known = [each.description for each in NAMED_RULES if each.name == name and rule != LIFE]
    sentences = [f"{each[0].upper()}{each[1:]}." for each in known]
    return " ".join(filter(None, [*sentences, f"Each cell has {neighbours}.", transition.in_words]))


def _toolbar(session: Session) -> Literal["stamp", "selection", "states", ""]:
    editor = session.editor
    if editor.stamp is not None:
        return "stamp"
    if editor.tool == "draw" and session.world.rule.states > 2:
        return "states"
    return "selection" if editor.tool == "select" or editor.selection else ""


def _legend(session: Session, scheme: Scheme) -> list[tuple[str, str]]:
    if (mode := session.mode) == "state":
        return []
    colours, key = scheme.by_code(mode), fate_key([session.world]) if mode == "fate" else AGE_KEY
    return [(colours[code].tobytes().hex(), name) for code, name in key]


def _why_no_identity(session: Session) -> str:
    task, tasks = session.identify_task, session.tasks
    if task in tasks:
        return "Running it to find out…" if task is tasks[0] else "Waiting for its turn…"
    if session.identified:
        return "The world or the selection has changed. Ask again."
    return "It was cancelled." if task and task.is_cancelled else "Ask, to find out."


def _identity(session: Session) -> IdentityText | None:
    result = session.identified
    if not (result and result.is_about(session.current, session.editor.selection)):
        return None
    found, scope = result.found, ""
    if result.selection:
        scope = f"The selection of generation {short(result.generation)}, alone on the plane."
    elif later := session.current.timeline.edits_after(result.last_edit.generation):
        scope = f"Without the edit at generation {short(min(later))}, which lies ahead."
    figures = list(result.figures)
    if _has_marks(session.world.rule) and found.pattern and found.pattern.cells.top_state == 1:
        figures = [("live cells" if name == "population" else name, text) for name, text in figures]
    objects = found.listed_objects()[:_MAX_OBJECTS] if found.has_parts else []
    return {
        "title": found.name or "",
        "scope": scope,
        "headline": found.headline,
        "apgcode": found.apgcode if len(found.apgcode or "") <= _MAX_CODE else None,
        "settles_at": str(result.settles_at) if result.settles_at and not scope else None,
        "figures": figures,
        "period_map": result.period_map,
        "objects": [
            (short(count), name or label_of(code, found.rule)) for count, code, name in objects
        ],
    }
