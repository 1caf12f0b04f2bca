"""Which worlds a picture shows, in which panels."""

from typing import Any

from lifegame.errors import LifeError
from lifegame.export.options import Options
from lifegame.patterns import Pattern
from lifegame.render.colours import scheme_for
from lifegame.render.layout import Panel
from lifegame.rules.fates import Fate
from lifegame.worlds.world import World, as_pattern


def panels_of(subject: Any, options: Options) -> tuple[list[World], list[int], list[Panel]]:
    """The distinct worlds, the index of each panel's world among them, and the panels.

    Panels that differ only in their colours share a world.
    """
    worlds: dict[tuple[Any, ...], World] = {}
    world_of, panels = [], []
    for settings, label in options.panels():
        changes = {name: settings[name] for name in ("rule", "order", "alpha", "noise")}
        if (key := tuple(changes.values())) not in worlds:
            worlds[key] = _world(subject, changes, options.seed)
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


def _world(subject: Any, changes: dict[str, Any], seed: int | None) -> World:
    settings: dict[str, Any] = {}
    if isinstance(subject, World):
        if all(each is None for each in (*changes.values(), seed)):
            return subject  # Only copies of it are ever stepped.
        subject, settings = subject.snapshot(), subject.settings
    pattern = as_pattern(subject).replace(**changes)
    if isinstance(subject, Pattern) and not pattern.rule and pattern.cells.top_state > 1:
        pattern = pattern.replace(rule=rule_for_showing(pattern.cells.top_state))
    return World(pattern, seed=None if pattern.seed is None else seed, **settings)


def rule_for_showing(top_state: int) -> str:
    """A rule that stands in where cells name none, since Life would refuse states above 1."""
    return f"Species/C={top_state + 1}"
