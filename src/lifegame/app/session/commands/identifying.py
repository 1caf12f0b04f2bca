"""The command that says what a pattern becomes."""

from lifegame.analysis.identifying import identify as identified
from lifegame.analysis.identity import Identity
from lifegame.app.session.commands.registry import command
from lifegame.app.session.identify_result import IdentifyResult
from lifegame.app.session.notices import Notice
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.patterns import Pattern
from lifegame.worlds.world import World

_RECENT_GENERATIONS = 50_000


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

    def take(found: Identity) -> None:
        session.identified = IdentifyResult(found, last_edit, selection, view.generation)
        if found.ash and found.lifespan is not None and not selection:
            session.notices.add(last_edit, Notice(found.start + found.lifespan, "", found.ash))

    session.identify_task = Task(
        "Identify", lambda report: identified(world, progress=report), take
    )
    return session.start_task(session.identify_task)
