"""Timing: how many frames a clip has, whether they loop, and how fast they play."""

from collections.abc import Iterator, Sequence
from copy import copy
from math import ceil, gcd, lcm
from typing import NamedTuple

from lifegame.analysis.repeats import find_repeat
from lifegame.export.options import Options
from lifegame.worlds.world import World

_USUAL_FRAMES, LONGEST_LOOP, _USUAL_ROWS = 150, 500, 100
_SHORT_FLIGHT_FRAMES, _RESTING_FRAMES = 24, 12


class Timing(NamedTuple):
    """The generations between frames, the number of frames, and whether those make one loop."""

    step: int
    length: int
    is_loop: bool = False

    @property
    def usual_fps(self) -> int:
        """The frames per second if the user gives none. A short clip plays more slowly."""
        if self.length <= 8:
            return 4
        return 10 if self.length < 30 else 20

    def length_for(self, seconds: float, fps: float) -> int:
        """The number of frames once a loop is repeated until it lasts so long."""
        turns = max(1, ceil(seconds * fps / self.length)) if self.is_loop else 1
        return turns * self.length


def diagram_timing(world: World, options: Options, step: int) -> Timing:
    """The timing of a line's space-time diagram, which gains one row in each frame."""
    if options.frames:
        return Timing(step, options.frames)
    if options.viewport:
        return Timing(step, options.viewport.height)
    width = world.board.width
    return Timing(step, max(min(width, 400) * 3 // 4, 8) if width else _USUAL_ROWS)


def animation_timing(worlds: list[World], options: Options, step: int) -> Timing:
    """The timing of an animation: by default one seamless loop, if the worlds have one."""
    if options.frames:
        return Timing(step, options.frames)
    repeats = [repeat for world in worlds if (repeat := find_repeat(world, LONGEST_LOOP))]
    if len(repeats) < len(worlds):
        return Timing(step, _USUAL_FRAMES)
    transient = max(repeat.start for repeat in repeats) - worlds[0].generation
    period = lcm(*(repeat.period for repeat in repeats))
    loop_frames = period // gcd(period, step)
    if not any(repeat.dx or repeat.dy for repeat in repeats):
        return timing_for_cycles([(transient, period)], step)
    # A spaceship loops only if the camera can move with it, in every panel, from the first frame.
    if transient or len(set(repeats)) > 1 or options.viewport:
        return Timing(step, _USUAL_FRAMES)
    if loop_frames == 1:  # A loop of one frame would show no movement.
        return Timing(step, _SHORT_FLIGHT_FRAMES)
    return Timing(step, loop_frames, is_loop=True)


def timing_for_cycles(cycles: Sequence[tuple[int, int] | None], step: int) -> Timing:
    """The timing for worlds that stay in place, given each one's transient and period, if any."""
    known = [cycle for cycle in cycles if cycle]
    if len(known) < len(cycles):
        return Timing(step, _USUAL_FRAMES)
    transient, period = max(first for first, _ in known), lcm(*(period for _, period in known))
    if transient == 0 and (loop_frames := period // gcd(period, step)) <= LONGEST_LOOP:
        return Timing(step, loop_frames, is_loop=True)
    # Show the pattern until it has settled, and for a moment after that.
    return Timing(step, min((transient + period) // step + _RESTING_FRAMES, 2 * _USUAL_FRAMES))


def worlds_by_frame(start: list[World], step: int, frames: int) -> Iterator[list[World]]:
    """The worlds in each frame. They are copied once, and the same copies are yielded each time."""
    worlds = [copy(world) for world in start]
    for frame in range(frames):
        yield [world.advance(step if frame else 0) for world in worlds]
