"""How `lifegame run` steps a world or a graph, and says what was random in it."""

from typing import TYPE_CHECKING, Any

from lifegame.cli.output import progress_bar
from lifegame.errors import LifeError
from lifegame.space.updates import Updates
from lifegame.util.clock import work_time

if TYPE_CHECKING:
    from lifegame.analysis.identity import Identity
    from lifegame.analysis.populations import Populations
    from lifegame.worlds.graph import GraphWorld
    from lifegame.worlds.world import World


def advance_with_progress(
    world: "World | GraphWorld", steps: int, history: "Populations | None", interval: int | None
) -> float:
    """Advance the world, counting into `history` if there is one. Returns the seconds taken."""
    start, began = world.generation, work_time()
    with progress_bar() as show:

        def progress(now: int) -> None:
            if show:
                show((now - start) / steps, f"generation {now:,}")

        if history:
            history.follow(world, steps, interval, progress)
        else:
            world.advance(steps, progress=progress)
    return work_time() - began


def steps_until_stable(found: "Identity", limit: int | None) -> int:
    if found.kind == "random" and limit is None:
        raise LifeError(f"it {found.headline}; -g N runs it so far")
    if found.kind == "grows" and limit is None:
        raise LifeError(f"it never becomes stable, as it {found.headline}; -g N runs it so far")
    if found.lifespan is not None:
        return found.lifespan if limit is None else min(found.lifespan, limit)
    return found.generations if limit is None else limit


def update_facts(world: "World | GraphWorld") -> dict[str, Any]:
    """The order, the chances and the seed for --json, if anything is random."""
    return {} if world.seed is None else _updates_of(world)._asdict()


def updates_in_words(world: "World | GraphWorld") -> list[str]:
    """The order, the chances and the seed, where they are not the defaults."""
    return _updates_of(world).in_words + ([] if world.seed is None else [f"seed {world.seed}"])


def _updates_of(world: "World | GraphWorld") -> Updates:
    return Updates(world.order, world.alpha, world.noise, world.seed)
