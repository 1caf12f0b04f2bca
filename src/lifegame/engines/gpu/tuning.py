"""Finding the best tiling for a GPU and a rule, by trying several. The cache keeps it."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifegame.compiler.circuit import Circuit
from lifegame.compiler.targets import cache
from lifegame.compiler.targets.wgsl.step import WORD_CELLS, Variant, step_shader
from lifegame.engines.gpu.device import Device, ShaderError
from lifegame.engines.gpu.fields import Field
from lifegame.engines.gpu.stepper import Stepper, Tiling, usual_tiling
from lifegame.errors import TooLargeError
from lifegame.space.boards.torus import Torus
from lifegame.space.geometry import Rect
from lifegame.util import clock

_SECONDS_BEFORE_TUNING, _WORTH_TUNING_SECONDS = 0.5, 10
_HARDWARE_SIDE, _SOFTWARE_SIDE = 32_768, 1024
_GENERATIONS, _TRIAL_SECONDS = 32, 0.02
_MAX_TRIED_GATES = 1000
_STRIP_ROWS = 64, 128, 512


class Tuning(NamedTuple):
    tiling: Tiling
    cells_per_second: float


def tune_if_worthwhile(stepper: Stepper, cell_updates: int) -> None:
    """Give a stepper the best tiling, if it has run for a while and has a long job left."""
    if stepper.is_tuned or stepper.seconds < _SECONDS_BEFORE_TUNING:
        return
    is_long = cell_updates > stepper.cells_per_second * _WORTH_TUNING_SECONDS
    try:
        if tuning := (tune if is_long else cached_tuning)(stepper.device, stepper.circuits):
            stepper.tiling, stepper.is_tuned = tuning.tiling, True
    except TooLargeError:  # The job fits, but the trials do not fit beside it.
        stepper.is_tuned = True


def cached_tuning(device: Device, circuits: Sequence[Circuit]) -> Tuning | None:
    """The result of an earlier `tune`, if there is one."""
    if not (content := cache.read(_path_for(device, circuits))):
        return None
    tiling, cells_per_second = json.loads(content)
    return Tuning(Tiling(*tiling), cells_per_second)


def tune(device: Device, circuits: Sequence[Circuit]) -> Tuning:
    """The quickest tiling on a soup. One that gives other cells than the plainest is left out."""
    if known := cached_tuning(device, circuits):
        return known
    logging.getLogger("lifegame").warning(
        "lifegame: tuning the GPU for this rule, which is done once"
    )
    with clock.paused():
        soup = _soup(device, circuits[0].planes)
        stepper = Stepper(device, circuits, Torus(*soup.area.size))
        stepper.tiling = plain = usual_tiling(circuits, has_subgroups=False)
        expected = stepper.advanced(soup, 0, _GENERATIONS)

        def trial(tiling: Tiling) -> Tuning:
            stepper.tiling = tiling
            with suppress(ShaderError):
                if stepper.advanced(soup, 0, _GENERATIONS).equals(expected):
                    return Tuning(tiling, _speed_of(stepper, soup))
            return Tuning(tiling, 0)

        trials = [trial(each) for each in dict.fromkeys([plain, *_candidates(device, circuits)])]
        best = max(trials, key=lambda each: each.cells_per_second)
        trials += [trial(best.tiling._replace(strip_rows=rows)) for rows in _STRIP_ROWS]
        best = max(trials, key=lambda each: each.cells_per_second)
    cache.write(_path_for(device, circuits), json.dumps(best).encode())
    return best


def _candidates(device: Device, circuits: Sequence[Circuit]) -> list[Tiling]:
    has_subgroups, gates = bool(device.subgroup_size), max(each.gates for each in circuits)
    deepest = WORD_CELLS // max(each.sideways for each in circuits)
    shapes = product((1, 2, 4) if has_subgroups else (4, 8), (2, 4, 8, 16))
    return [usual_tiling(circuits, has_subgroups)] + [
        Tiling(words, depth, has_subgroups)
        for words, depth in shapes
        if depth <= deepest and words * depth * gates <= _MAX_TRIED_GATES
    ]


def _soup(device: Device, planes: int) -> Field:
    """Cells in the states 0 and 1. It is smaller if the rule has many planes."""
    side = _HARDWARE_SIDE if device.is_hardware else _SOFTWARE_SIDE
    area = Rect(0, 0, side, side // planes // 2 * 2)
    words = np.zeros((area.height, planes, side // 64), np.uint64)
    words[:, 0] = np.random.default_rng(0).integers(0, 2**64, words[:, 0].shape, np.uint64)
    return Field(device, area, planes, words=words)


def _speed_of(stepper: Stepper, soup: Field) -> float:
    """Cell updates a second, from a run that is long enough to hide the overheads."""
    generations = _GENERATIONS
    while True:
        began = clock.work_time()
        stepper.advanced(soup, 0, generations)
        if (seconds := clock.work_time() - began) > _TRIAL_SECONDS:
            return soup.cells * generations / seconds
        generations *= 4


def _path_for(device: Device, circuits: Sequence[Circuit]) -> Path:
    """The cache file. It changes with the driver, the rule and the shader's text."""
    source = step_shader(circuits, Variant(3, len(circuits), True, True, True, True, False))
    return cache.path_for("gpu", sha256(source.encode()).hexdigest(), device.name)
