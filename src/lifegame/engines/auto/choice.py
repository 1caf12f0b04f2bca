"""Which engine should go on from here: a pure function of estimates and measurements.

What the *stepping* engines cost can be foreseen, from the area for dense and from the busy tiles
for tiled. What a *learning* engine costs, as HashLife is, cannot: it is anything from a hundred
times more to a trillion times less, and most of it comes first. So that engine is tried, and may
fall behind the best stepping engine by a few milliseconds and a fixed share of the whole job's
time. That bounds the loss where it fails, and gives it all the time that it needs where it is the
only hope. It is tried first where it can be, since a pattern is easiest to learn while it is young.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from lifegame.engines.profile import LARGE, Cost
from lifegame.errors import TooLargeError

Readiness = Literal["loaded", "cached", "cold"]
"""How far an engine is from running."""

LEARNER_SHARE = 0.12
_SHARE_WHILE_SETTLING = 0.03
_FREE_SECONDS = 0.003
"""The learning engine may always lose so much, since nobody would notice."""
_LEARNER_CALL_SECONDS = 3e-4
_LEAST_FIRST_JOB_SECONDS, _LEAST_LATER_JOB_SECONDS = 0.001, 0.006
"""A shorter job is not worth a trial: before the world's first step, and after it."""
_MIN_TRIAL_SECONDS = 0.002
_WORTH_MOVING = 1.15
SAMPLE_GENERATIONS, _MOST_SAMPLE_SECONDS = 512, 3e-4
# The gain that is worth a wait: for an engine to be loaded, or for its driver to be compiled too.
# A compile takes over a second, but every later job gains from it too.
_WAIT_SECONDS = {"loaded": 0.0003, "cached": 0.006, "cold": 0.2}


class Situation(NamedTuple):
    """All that the choice goes by. Engines are given by their names."""

    current: str | None
    costs: Mapping[str, Cost]
    """Those of the engines that can hold the world."""
    readiness: Mapping[str, Readiness]
    left: int
    """The generations that this call still wants."""
    horizon: int
    """The generations to plan for. After many calls, as many more are likely."""
    spent: float
    lag: float
    """The seconds that the learning engine has lost so far, beside the best stepping engine."""
    is_settling: bool
    """The world is still calming down, so a learning engine would mostly learn chaos."""
    under_way: int = 0
    """The generations that the current engine has begun on. They are taken to be half done."""


def choose(now: Situation) -> str:
    """The name of the engine to go on with."""
    paces = paces_of(now.costs)
    learner = next((name for name in now.costs if name not in paces), None)

    def wait(name: str) -> float:
        return 0 if name == now.current else _WAIT_SECONDS[now.readiness[name]]

    def total(name: str) -> float:
        running = paces[name] * min(now.horizon, LARGE)
        if name == now.current:
            return running
        margin = _WORTH_MOVING if now.current else 1
        return (now.costs[name].to_load + running) * margin + wait(name)

    best = min(paces, key=total, default=None)
    if not (best and learner):
        if only := best or learner:
            return only
        raise TooLargeError("the pattern is too large for every engine that can run its rule")
    allowance = _allowance(now, total(best), is_on_trial=now.current == learner) - now.lag
    if now.current == learner:
        return learner if allowance + paces[best] * min(now.under_way, LARGE) / 2 > 0 else best
    # Each new trial must be able to last as long as all the failed ones together.
    can_afford = allowance > now.costs[learner].to_load + max(now.lag, _MIN_TRIAL_SECONDS)
    is_long_call = paces[best] * min(now.left, LARGE) > _LEARNER_CALL_SECONDS
    least_job = _LEAST_LATER_JOB_SECONDS if now.current else _LEAST_FIRST_JOB_SECONDS
    is_long_job = total(best) > wait(learner) + least_job
    return learner if can_afford and is_long_call and is_long_job else best


def engine_to_sample(now: Situation) -> str | None:
    """A stepping engine in which a world that has not started can be measured almost for nothing.

    Until then all its tiles are taken to be busy, which favours the learning engine.
    """
    paces = paces_of(now.costs)
    best = min(paces, key=paces.__getitem__, default=None)
    if now.current or not best or now.readiness[best] != "loaded":
        return None
    seconds = now.costs[best].to_load + paces[best] * SAMPLE_GENERATIONS
    return best if seconds < _MOST_SAMPLE_SECONDS and now.left > SAMPLE_GENERATIONS else None


def _allowance(now: Situation, seconds_left: float, is_on_trial: bool) -> float:
    """The seconds that the learning engine may lose in all, if stepping would take so many more."""
    if now.is_settling:  # Far less work may be left than it seems, so only the past counts.
        return min(_FREE_SECONDS, LEARNER_SHARE * seconds_left) + _SHARE_WHILE_SETTLING * now.spent
    # A new trial can gain no more than the time that is left.
    return _FREE_SECONDS + LEARNER_SHARE * (seconds_left + (now.spent if is_on_trial else 0))


def paces_of(costs: Mapping[str, Cost]) -> dict[str, float]:
    """The seconds that each stepping engine takes for a generation."""
    return {name: cost.per_generation for name, cost in costs.items() if cost.per_generation}
