"""What the dense engine can run, and what that costs."""

from lifegame.compiler.plan import plan_for
from lifegame.dynamics import Dynamics
from lifegame.engines.profile import Cost, Profile, Setup, Workload
from lifegame.space.boards import Edges


class DenseProfile(Profile):
    name = "dense"

    @classmethod
    def why_unsuitable(cls, dynamics: Dynamics) -> str | None:
        if dynamics.edges is Edges.FOLDED and not dynamics.board.area:
            return f"can fold only a finite board, and not {dynamics.board}: use 'reference'"
        return None

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost:
        cells = (workload.width + 160) * (workload.height + 64)  # With the window's margins.
        stored_bits = cells * setup.planes
        threads = min(setup.threads, 1 + stored_bits / 2e6)
        stepping = cells * plan_for(setup.dynamics).effort * 2.2e-11 / threads
        return Cost(stored_bits * 2e-10 + workload.tiles * 2e-7, 1e-6 + stepping, stored_bits / 3)
