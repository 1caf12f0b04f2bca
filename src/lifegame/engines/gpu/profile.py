"""What the GPU engine can run, and what that costs. Nothing here imports wgpu but `measure`."""

from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import ClassVar

from lifegame.compiler.lowering import why_no_circuit
from lifegame.compiler.plan import KernelKind, KernelPlan, plan_for
from lifegame.dynamics import Dynamics
from lifegame.engines.profile import Cost, Profile, Setup, Workload
from lifegame.errors import LifeError
from lifegame.space.boards import Edges

_LEAST_CELLS = 4096**2
"""`auto` leaves a smaller world to the CPU."""
_BEST_CELLS_PER_SECOND = 2e12
_PASS_SECONDS = 2e-5
"""What Python adds to a generation."""
_START_SECONDS, _BYTES_PER_SECOND = 0.3, 3e8
"""For compiling shaders, and for converting cells and copying them there and back."""


class GpuProfile(Profile):
    name = "gpu"
    _speeds: ClassVar[dict[KernelPlan, float]] = {}
    """The cell updates a second that have been measured. They are 0 where there is no real GPU."""

    @classmethod
    def why_unsuitable(cls, dynamics: Dynamics) -> str | None:
        advice = "use 'dense' or 'auto'"
        if dynamics.edges not in (Edges.DEAD, Edges.WRAPPED):
            return f"runs on a torus, a box or the plane, not on {dynamics.board}: {advice}"
        if dynamics.chance or not dynamics.is_synchronous:
            return f"cannot run chance, nor any order but the synchronous one: {advice}"
        if plan_for(dynamics).kind is not KernelKind.CIRCUIT:
            return f"cannot run this rule, which {why_no_circuit(dynamics.transition)}: {advice}"
        return None

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost | None:
        cells, speed = _cells_in(setup, workload), cls._speeds.get(plan_for(setup.dynamics))
        if not speed or cells < _LEAST_CELLS:
            return None
        size = cells * setup.planes / 8
        return Cost(
            _START_SECONDS + size / _BYTES_PER_SECOND, _PASS_SECONDS + cells / speed, 3 * size
        )

    @classmethod
    def best_pace(cls, setup: Setup, workload: Workload) -> float | None:
        cells, plan = _cells_in(setup, workload), plan_for(setup.dynamics)
        if cells < _LEAST_CELLS or cls._speeds.get(plan) == 0 or not _is_installed():
            return None
        return _PASS_SECONDS + cells * plan.effort / _BEST_CELLS_PER_SECOND

    @classmethod
    def measure(cls, setup: Setup) -> None:
        from lifegame.engines.gpu.device import device
        from lifegame.engines.gpu.tuning import tune

        plan, speed = plan_for(setup.dynamics), 0.0
        if plan not in cls._speeds:
            with suppress(LifeError):
                if device().is_hardware:
                    speed = tune(device(), plan.circuits).cells_per_second
            cls._speeds[plan] = speed


def _cells_in(setup: Setup, workload: Workload) -> int:
    width, height = workload.on(setup.dynamics.board)[:2]
    return width * height


@cache
def _is_installed() -> bool:
    return find_spec("wgpu") is not None
