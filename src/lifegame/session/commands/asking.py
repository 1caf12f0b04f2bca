"""Identify."""

from collections.abc import Callable
from dataclasses import replace

from lifegame.analysis.identifying import identify as identified
from lifegame.analysis.identity import Identity
from lifegame.patterns import Pattern
from lifegame.session.commands.registry import command
from lifegame.session.lookout import Remark
from lifegame.session.session import Session, Task
from lifegame.world import World

_WORTH_RETRACING = 50_000


@command
def identify(session: Session) -> Task:
    """The selection, alone on the plane; or else the world, from its last edit if that is near."""
    player, is_part = session.player, session.editor.selection is not None
    moment, course = player.moment, player.course
    if is_part:
        part = session.editor.selected()
        world = World(Pattern(part.cells, rule=part.rule, generation=moment.generation))
    else:
        is_near = moment.generation - course.generation <= _WORTH_RETRACING
        world = player.world_of(course) if is_near else moment.world
    session.identity = None

    def work(report: Callable[[float], None]) -> Identity:
        found = identified(world, progress=report)
        # The counter on the screen tells generations from the start, and so must the answer.
        return (
            replace(found, lifespan=found.lifespan + world.generation) if found.lifespan else found
        )

    def take(found: Identity) -> None:
        session.identity = course, is_part, found
        if found.ash and not is_part:
            since = found.lifespan or world.generation
            player.remark_on(course, Remark(since, "", found.ash))

    return session.start_task(Task(work, take))
