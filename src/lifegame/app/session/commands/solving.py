"""The commands that ask a SAT solver for other cells: a past, or a still life."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from lifegame.app.session.commands.registry import command
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.rules.fates import Fate
from lifegame.search.sat.budget import Budget
from lifegame.search.sat.predecessor_search import PredecessorSearch
from lifegame.search.sat.solvers import Solvers
from lifegame.search.sat.stabilising import StillLifeSearch
from lifegame.search.sat.widening import WideningSearch
from lifegame.space.geometry import Rect
from lifegame.util.integers import counted
from lifegame.worlds.world import World

Search = TypeVar("Search", bound=WideningSearch)
_SECONDS, _SHRINKING_SECONDS = 60, 1
_SELECT_MORE = "If there are cells near the selection, select them too."
_MAX_GENERATIONS = 100
_MAX_EXPLAINED_CELLS = 1 << 19


@command
def find_past(session: Session, generations: int = 1) -> Task:
    """Replace the selection, or else the world, by cells that become it in so many generations."""
    if not 1 <= generations <= _MAX_GENERATIONS:
        raise LifeError(f"go back from 1 to {_MAX_GENERATIONS} generations")
    part, others = _cells_to_change(session)

    def search_with(solvers: Solvers, check: Callable[[], None]) -> PredecessorSearch:
        in_the_way, world = others, World(others)
        for _ in range(generations if others else 0):
            in_the_way |= world.advance(progress=lambda _: check()).snapshot()
        # The past takes the present's generation, which matters where two rules take turns.
        target = part.replace(generation=part.generation + generations)
        return PredecessorSearch(target, generations, None, solvers, in_the_way)

    def take(search: PredecessorSearch) -> None:
        back = f"{counted(generations, 'generation')} back"
        if (past := search.predecessor) is not None:
            session.editor.replace_selected(past)
            steps = "once" if generations == 1 else f"{generations} times"
            session.say(f"Found a past, {back}. Step {steps} to see it become what you had.")
        elif search.kind == "none" and others:
            session.say(f"On their own, these cells have no past {back}. {_SELECT_MORE}")
        elif search.kind == "none":
            session.say(f"It has no past {back}: it is proved that nothing becomes these cells.")
        else:
            advice = "Try fewer generations or fewer cells." if generations > 1 else ""
            session.say(_undecided(f"no past {back}", search, others, advice))

    return _start(session, "Finding a past", search_with, take)


@command
def make_stable(session: Session) -> Task:
    """Add cells to the selection, or else to the world, until it is a still life."""
    part, others = _cells_to_change(session)

    def search_with(solvers: Solvers, _: Callable[[], None]) -> WideningSearch:
        return StillLifeSearch(part, solvers, others)

    def take(search: WideningSearch) -> None:
        if search.found is not None:
            live = part.replace(rule=search.found.rule)
            if added := search.found - live:
                session.editor.replace_selected(part | added)
            done = f"Added {counted(added.population, 'cell')}, and now it stands still."
            session.say(done if added else "It is stable already.")
        elif search.kind == "none":
            crowded = _crowded_cells(part)
            session.outlined = session.current.view.pattern, crowded
            cause = " The outlined ones have too many neighbours: erase some." if crowded else ""
            session.say(f"No still life holds all these cells.{cause}")
        else:
            session.say(_undecided("no still life that holds it", search, others))

    return _start(session, "Making it stable", search_with, take)


def _cells_to_change(session: Session) -> tuple[Pattern, Pattern]:
    """The selected cells, or else all; and the rest."""
    if not (part := session.editor.selected()):
        where = "in the selection" if session.editor.selection else "yet: draw some"
        raise LifeError(f"there are no cells {where}")
    return part, session.editor.unselected()


def _start(
    session: Session,
    label: str,
    search_with: Callable[[Solvers, Callable[[], None]], Search],
    take: Callable[[Search], None],
) -> Task:
    """Stop the world, and start a search that lasts only while its cells stay on the screen."""
    session.player.stop()
    view, selection = session.current.view, session.editor.selection

    def check_is_wanted() -> None:
        if session.current.view is not view or session.editor.selection != selection:
            raise LifeError("the world or the selection has changed, so the search is given up")

    def work(report: Callable[[float], None]) -> Search:
        def progress(share: float) -> None:
            report(share)
            check_is_wanted()

        solvers = Solvers(Budget(_SECONDS, progress), workers=None)
        search = search_with(solvers, lambda: progress(0))
        search.run(_SHRINKING_SECONDS)
        return search

    def then(search: Search) -> None:
        check_is_wanted()
        take(search)
        if session.current.view is not view:
            session.note_work()
            if not (
                view.is_diagram or session.viewport.area.covers(session.editor.selected().bounds)
            ):
                session.navigator.fit(session.editor.selection)

    if session.solving_task:  # Only one answer can take the cells' place.
        session.solving_task.is_cancelled = True
    session.solving_task = Task(label, work, then)
    return session.start_task(session.solving_task)


def _undecided(what: str, search: WideningSearch, others: Pattern, advice: str = "") -> str:
    if others:
        advice = _SELECT_MORE
    tried = f"within {counted(search.margin, 'cell')}, in {search.seconds:.1f} s"
    return f"Found {what} {tried}, but there may be one. {advice}".strip()


def _crowded_cells(part: Pattern) -> list[Rect]:
    """The cells that have too many neighbours already, which no further cell can cure."""
    world = World(part)
    if world.why_unexplained or part.bounds.area > _MAX_EXPLAINED_CELLS:
        return []
    explanation = world.explain(part.bounds)
    places = np.argwhere(explanation.fates == Fate.CROWDED).tolist()
    return [Rect(part.bounds.x + x, part.bounds.y + y, 1, 1) for y, x in places]
