"""What the page needs in order to step a world: kernels as WebAssembly, and their memory's layout.

Each function here is for one class in `static/page/`. `types.d.ts` there describes the fields.
"""

from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lifegame.compiler import block_layout
from lifegame.compiler.circuit import Circuit
from lifegame.compiler.kernels import blocks, lookups, rows
from lifegame.compiler.kernels.writer import Function
from lifegame.compiler.lifelike import lifelike_circuit
from lifegame.compiler.lowering import circuit_for, tree_for
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.row_layout import LAYERS, SPARE_ROWS, Stitch
from lifegame.compiler.targets.wasm import VECTOR_BYTES, compile_to_wasm
from lifegame.dynamics import Dynamics
from lifegame.engines.dense.byte_map import ByteMap
from lifegame.engines.dense.comparison import ALL_BITS
from lifegame.engines.dense.stitches import Layout, frozen_stitches, ring_stitches, seams_of
from lifegame.rules import LIFE
from lifegame.space.boards import Board

Json = dict[str, Any]
_LINE_PADDING = 64


def engine_for(dynamics: Dynamics) -> Json:
    """The engine for a world that `check_can_run` accepts."""
    plan = plan_for(dynamics)
    if dynamics.board.area:
        is_circuit = plan.kind is KernelKind.CIRCUIT
        return _sliced_board(dynamics, plan.circuits) if is_circuit else _byte_board(dynamics)
    rounds = [plan.starting_at(each).block_logic for each in range(len(plan.phases))]
    engine = _plane(rounds, plan.sideways)
    if first := dynamics.schedule.first_step:
        logic = [circuit_for(each) or tree_for(each) for each in (first, plan.phases[0])]
        engine["first_kernel"] = _kernel(blocks.write_tile_kernel, logic, VECTOR_BYTES)
    return engine


def lifelike_engine_for(board: Board) -> Json:
    """The engine that takes any Life-like rule as its kernel's parameters."""
    if board.area:
        return _sliced_board(Dynamics(LIFE.transition, board), [lifelike_circuit()])
    return _plane([[lifelike_circuit()]], sideways=1)


def _plane(rounds: Sequence[Sequence[blocks.Logic]], sideways: int) -> Json:
    """`rounds` has the logic of each phase, in its order from each generation of the schedule."""
    return {
        "kind": "plane",
        "kernels": [_kernel(blocks.write_tile_kernel, each, VECTOR_BYTES) for each in rounds],
        "first_kernel": None,
        "planes": rounds[0][0].planes,
        "tile": block_layout.TILE,
        "rim": block_layout.RIM,
        "spread": block_layout.RIM * sideways,
        "word_of_row": np.argsort(block_layout.row_order(VECTOR_BYTES)).tolist(),
    }


def _sliced_board(dynamics: Dynamics, circuits: list[Circuit]) -> Json:
    board, seams = dynamics.board, seams_of(dynamics)
    vectors = -(-board.width // VECTOR_BYTES)
    line_bytes = vectors * VECTOR_BYTES + _LINE_PADDING
    layout = Layout(board.width, board.height, LAYERS, circuits[0].planes, 1, line_bytes)
    kernels = [_kernel(rows.write_kernel, circuits, 1, VECTOR_BYTES)]
    frozen = [] if seams.interior is None else frozen_stitches(layout, seams.interior)
    if frozen:
        kernels.append(_kernel(rows.write_stitch_kernel))
    return {
        "kind": "sliced",
        "kernels": kernels,
        "phases": len(circuits),
        "planes": layout.planes,
        "rows": layout.rows,
        "spare_rows": SPARE_ROWS,
        "line_bytes": line_bytes,
        "vectors": vectors,
        "odd_layers": str(layout.odd_layers(starts_odd=False)),
        "ring_stitches": _stitches(ring_stitches(layout, seams)),
        "frozen_stitches": _stitches(frozen),
    }


def _byte_board(dynamics: Dynamics) -> Json:
    layout = ByteMap(dynamics, dynamics.board.width, dynamics.board.height)
    trees = plan_for(dynamics).trees
    distances = [layout.distances(np.array(tree.offsets)) for tree in trees]
    return {
        "kind": "bytes",
        "kernels": [_kernel(lookups.write_lookup_kernel, tree, None) for tree in trees],
        "taps": [each.tolist() for each in distances],
        "size": layout.size,
        "first": layout.first,
        "row_bytes": layout.row_bytes,
        "rim_runs": layout.rim_runs.owner.tolist(),
        "interior": layout.interior._asdict(),
    }


def _kernel(write: Callable[..., Function], *arguments: Any) -> Json:
    compiled = compile_to_wasm(write(*arguments))
    return {"code": _as_text(compiled.object_file), "tables": _as_text(compiled.tables)}


def _stitches(stitches: list[Stitch]) -> Json:
    fields = [field & ALL_BITS for stitch in stitches for field in stitch]
    return {"count": len(stitches), "bytes": _as_text(np.array(fields, "<u8").tobytes())}


def _as_text(content: bytes) -> str:
    return b64encode(content).decode()
