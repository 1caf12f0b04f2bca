"""What HashLife can run, and what that costs."""

from lifegame.dynamics import Dynamics
from lifegame.engines.blocks import why_not_in_blocks
from lifegame.engines.profile import Cost, Profile, Setup, Workload


class HashLifeProfile(Profile):
    name = "hashlife"
    driver_module = "lifegame.engines.hashlife.driver"
    learns = True

    @classmethod
    def why_unsuitable(cls, dynamics: Dynamics) -> str | None:
        return why_not_in_blocks(dynamics)

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost:
        """Loading counts the way back too. Its memory is whatever the budget allows."""
        tiles = workload.tiles if workload.distinct_tiles is None else workload.distinct_tiles
        return Cost(to_load=4e-6 * setup.planes * tiles, per_generation=None, memory=0)
