"""Which worlds a picture shows, in which panels."""

from typing import Any

from lifegame.errors import LifeError
from lifegame.export.options import Options
from lifegame.patterns import Pattern
from lifegame.render.colours import scheme_for
from lifegame.render.layout import Panel
from lifegame.rules.fates import Fate
from lifegame.space.order import plain_order_name
from lifegame.worlds.world import World


def panels_of(subject: Any, options: Options) -> tuple[list[World], list[int], list[Panel]]:
    """The distinct worlds, the index of each panel's world among them, and the panels.

    Panels that differ only in their colours share a world.
    """
    worlds: dict[tuple[Any, Any], World] = {}
    world_of, panels = [], []
    for settings, label in options.panels():
        key = settings["rule"], settings["order"]
        if key not in worlds:
            worlds[key] = _world(subject, *key, options.seed)
        world_of.append(list(worlds).index(key))
        scheme = scheme_for(worlds[key].rule.transition, settings["theme"], settings["colormap"])
        panels.append(Panel(scheme, label))
    if len({world.board for world in worlds.values()}) > 1:
        raise LifeError("the panels' rules name different boards")
    return list(worlds.values()), world_of, panels


def fate_key(worlds: list[World]) -> list[tuple[int, str]]:
    """The colour key for the fate mode: each fate that these rules can give, with its name."""
    rules = [world.rule.transition for world in worlds]
    fates = [Fate.BORN, Fate.SURVIVES, Fate.ISOLATED, Fate.CROWDED]
    if not all(rule.dies_only_by_count for rule in rules):
        fates.append(Fate.DIES)
    if any(rule.states > 2 for rule in rules):
        fates.append(Fate.CHANGES)
    return [(fate, fate.name.lower()) for fate in fates]


def _world(subject: Any, rule: Any, order: str | None, seed: int | None) -> World:
    settings: dict[str, Any] = {}
    if isinstance(subject, World):
        if rule is None and order is None and seed is None:
            return subject  # Only copies of it are ever stepped.
        subject, settings = subject.snapshot(), subject.settings
    if isinstance(subject, Pattern):
        order = order or subject.order
        if not (rule or subject.rule) and subject.cells.top_state > 1:
            # Life would refuse these states, so a rule that has enough of them stands in.
            rule = f"Species/C={subject.cells.top_state + 1}"
    is_random = plain_order_name(order) == "random"
    return World(subject, rule, order=order, seed=seed if is_random else None, **settings)
