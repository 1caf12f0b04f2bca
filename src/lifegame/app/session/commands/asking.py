"""Identify."""

from lifegame.analysis.identifying import identify as identified
from lifegame.analysis.identity import Identity
from lifegame.app.session.answer import Answer
from lifegame.app.session.commands.registry import command
from lifegame.app.session.lookout import Remark
from lifegame.app.session.session import Session, Task
from lifegame.patterns import Pattern
from lifegame.worlds.world import World

_WORTH_RETRACING = 50_000


@command
def identify(session: Session) -> Task:
    """The selection, alone on the plane; or else the world, from its last edit if that is near."""
    player, selection = session.player, session.editor.selection
    moment, course = player.moment, player.course
    if selection:
        part = session.editor.selected()
        world = World(Pattern(part.cells, rule=part.rule, generation=moment.generation))
    else:
        is_near = moment.generation - course.generation <= _WORTH_RETRACING
        world = player.world_of(course) if is_near else moment.world
    session.answer = None

    def take(found: Identity) -> None:
        session.answer = Answer(found, course, selection, moment.generation)
        if found.ash and found.lifespan is not None and not selection:
            player.remark_on(course, Remark(found.start + found.lifespan, "", found.ash))

    return session.start_task(Task(lambda report: identified(world, progress=report), take))
