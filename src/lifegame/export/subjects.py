"""The kind of clip for each thing that can be drawn: cells, a trajectory, a graph or periods."""

from dataclasses import replace
from typing import Any

from lifegame.analysis.statistics import Statistics
from lifegame.cells import bits
from lifegame.cells.bits import States
from lifegame.errors import LifeError
from lifegame.export.clip import Clip, Progress
from lifegame.export.graph_clip import GraphClip
from lifegame.export.options import LISTS, Options
from lifegame.export.panels import rule_for_showing
from lifegame.export.period_clip import PeriodClip
from lifegame.patterns import Pattern
from lifegame.render.ages import Past
from lifegame.space.geometry import Size
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.replay import replay_of
from lifegame.worlds.world import World

AnyClip = Clip | GraphClip | PeriodClip


def clip_of(
    subject: Any,
    options: Options,
    is_still: bool,
    progress: Progress | None = None,
    least_seconds: float = 0,
    usual_size: Size | None = None,
    past: Past = (),
) -> AnyClip:
    """The clip of a user's subject. The arguments are those of `Clip`."""
    if isinstance(subject, GraphWorld):
        return GraphClip(subject, options, is_still, progress, least_seconds)
    if isinstance(subject, Statistics):
        return PeriodClip(subject, options, usual_size)
    if options.positions is not None:
        raise LifeError("positions are for the nodes of a GraphWorld")
    if (
        not isinstance(subject, World | Pattern | str)
        and (array := bits.as_array(subject)).ndim > 2
    ):
        return _ReplayClip(bits.as_states(array), options, is_still, progress)
    return Clip(subject, options, is_still, progress, least_seconds, usual_size, past)


class _ReplayClip(Clip):
    """The frames of an array [t, y, x]. By default a still shows the last of them."""

    def __init__(
        self, frames: States, options: Options, is_still: bool, progress: Progress | None
    ) -> None:
        if frames.ndim > 3 or not frames.size:
            hint = ": take one board of a batch, as in frames[:, 0]" if frames.ndim > 3 else ""
            raise LifeError(
                f"a trajectory is an array [t, y, x], not of shape {frames.shape}{hint}"
            )
        changes = options.order, options.alpha, options.noise, options.seed
        if any(each is not None for each in changes) or isinstance(options.rule, LISTS):
            raise LifeError(
                "a trajectory has run already: only one rule can be given, for its colours"
            )
        if options.mode == "fate":
            raise LifeError("a trajectory does not say why its cells change, so it has no fates")
        wants_last = is_still and not options.frames and options.start is None
        start, step = len(frames) - 1 if wants_last else options.start or 0, options.step or 1
        available = len(range(start, len(frames), step))
        if (count := options.frames or (1 if is_still else max(available, 1))) > available:
            raise LifeError(
                f"the trajectory's frames end at {len(frames) - 1:,}, which is too soon"
            )
        self._is_rule_known = options.rule is not None
        rule: Any = options.rule or rule_for_showing(max(int(frames.max()), 1))
        chosen = replace(options, start=start, frames=count, rule=None)
        super().__init__(replay_of(frames, rule), chosen, is_still, progress)

    def patterns(self, is_still: bool) -> list[Pattern]:
        """The array does not say what its board was, nor which generation a frame is."""
        return [
            Pattern(each.cells, rule=each.rule if self._is_rule_known else None, size=each.size)
            for each in super().patterns(is_still)
        ]
