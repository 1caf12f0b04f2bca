"""What the engines that step blocks of 32x32 cells can run: the tiled engine and HashLife."""

from lifegame.compiler.circuit import MAX_SIDEWAYS
from lifegame.compiler.lowering import why_no_circuit
from lifegame.compiler.plan import plan_for
from lifegame.dynamics import Dynamics


def why_not_in_blocks(dynamics: Dynamics) -> str | None:
    """What stops an engine that steps blocks of 32x32 cells from running such a world."""
    advice = "use 'dense' or 'auto'"
    if dynamics.board.has_edges:
        return f"runs only on the plane, not on {dynamics.board}: {advice}"
    if dynamics.reach > MAX_SIDEWAYS or not plan_for(dynamics).steps_blocks:
        return f"cannot run this rule, which {why_no_circuit(dynamics.transition)}: {advice}"
    return None
