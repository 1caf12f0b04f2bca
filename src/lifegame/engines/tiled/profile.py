"""What the tiled engine can run, and what that costs."""

from lifegame.compiler.plan import plan_for
from lifegame.dynamics import Dynamics
from lifegame.engines.blocks import why_not_in_blocks
from lifegame.engines.profile import Cost, Profile, Setup, Workload

MAX_THREADS = 6  # With more, they would wait for the main thread to do the waking.
_VISITS_FOR_A_THREAD, _THREAD_EFFICIENCY = 60, 0.9


class TiledProfile(Profile):
    name = "tiled"
    driver_module = "lifegame.engines.tiled.driver"

    @classmethod
    def why_unsuitable(cls, dynamics: Dynamics) -> str | None:
        return why_not_in_blocks(dynamics)

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost | None:
        if not workload.fits_64_bits:
            return None
        visits = (workload.busy_tiles or 0) * plan_for(setup.dynamics).effort
        threads = min(setup.threads, MAX_THREADS, 1 + visits / _VISITS_FOR_A_THREAD)
        tiles, speed_up = workload.tiles, threads**_THREAD_EFFICIENCY
        return Cost(tiles * 1.5e-6, 2e-8 + visits * 3.3e-8 / speed_up, tiles * setup.planes * 1000)
