"""The commands that say what a pattern becomes, and find the copies of a part."""

from collections.abc import Callable

from lifegame.analysis.identifying import identify as identified
from lifegame.analysis.matching import copies_in_words, count, find
from lifegame.app.session.commands.registry import command
from lifegame.app.session.identify_result import IdentifyResult, details_of
from lifegame.app.session.notices import Notice
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.worlds.world import World

_RECENT_GENERATIONS = 50_000
_MAX_OUTLINED = 50_000


@command
def identify(session: Session) -> Task:
    """Identify the selection, alone on the plane, or else the world.

    The world is run from its last edit if that is recent, to find the generation at which it
    settled.
    """
    current, selection = session.current, session.editor.selection
    view, last_edit = current.view, current.last_edit
    if selection and not view.world.dynamics.transition.distributions:
        part = session.editor.selected()
        world = World(Pattern(part.cells, rule=part.rule, generation=view.generation))
    else:
        is_recent = view.generation - last_edit.generation <= _RECENT_GENERATIONS
        world = current.world_of(last_edit) if is_recent else view.world
    session.identified = None
    if session.identify_task:  # Its answer is no longer wanted.
        session.identify_task.is_cancelled = True

    def work(report: Callable[[float], None]) -> IdentifyResult:
        found = identified(world, progress=report)
        return IdentifyResult(found, last_edit, selection, view.generation, *details_of(found))

    def take(result: IdentifyResult) -> None:
        session.identified, found = result, result.found
        if found.ash and found.lifespan is not None and not selection:
            session.notices.add(last_edit, Notice(found.start + found.lifespan, "", found.ash))

    session.identify_task = Task("Identify", work, take)
    return session.start_task(session.identify_task)


@command
def find_alike(session: Session) -> Task:
    """Outline the isolated copies of the selected cells, in any orientation and phase."""
    if not (session.editor.selection and (part := session.editor.selected())):
        raise LifeError("select the cells to look for")
    field = session.current.view.pattern

    def work(_: Callable[[float], None]) -> tuple[int, list[Pattern]]:
        total = count(field, part)
        return total, find(field, part) if total <= _MAX_OUTLINED else []

    def take(result: tuple[int, list[Pattern]]) -> None:
        total, copies = result
        session.outlined = field, [each.bounds for each in copies]
        words = f"{copies_in_words(total)} with dead cells all round"
        session.say(f"Found {words}{', too many to outline' if total > len(copies) else ''}.")

    return session.start_task(Task("Finding copies", work, take))
