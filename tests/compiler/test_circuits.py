import random

import pytest
from hypothesis import given, settings
from llvmlite import binding
from support import lifelike_rules

import lifegame as lg
from lifegame.compiler.circuit import Cell, evaluate
from lifegame.compiler.kernels import blocks, rows, slicing
from lifegame.compiler.lowering import circuit_for, tree_for
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.synthesis import Wire, synthesise
from lifegame.compiler.targets.native import Target
from lifegame.rules import RuleFinder

MANY_STATES = (
    "@RULE Many\n@TABLE\nn_states:20\nneighborhood:Moore\nsymmetries:none\n1,0,0,0,0,0,0,0,0,19"
)


def test_life_is_small():
    assert circuit_for(lg.Rule("Life").transition).gates < 15


@settings(max_examples=300)
@given(lifelike_rules)
def test_no_lifelike_rule_is_much_larger(rule):
    assert circuit_for(lg.Rule(rule).transition).gates < 22


@pytest.mark.parametrize("inputs", range(1, 8))
def test_synthesis_gives_any_truth_tables(inputs):
    rng, size = random.Random(inputs), 1 << inputs
    tables = [sum(1 << n for n in range(size) if n >> bit & 1) for bit in range(inputs)]
    wires = [Wire(Cell(plane, 0), table) for plane, table in enumerate(tables)]
    for _ in range(30):
        targets = [rng.getrandbits(size), rng.getrandbits(size) & rng.getrandbits(size), 0]
        values = evaluate(synthesise(targets, wires, size, 3), lambda cell: tables[cell.plane])
        assert [value % (1 << size) for value in values] == targets


@pytest.mark.parametrize(
    ("target", "register"),
    [
        (Target("x86_64-pc-windows-msvc", "x86-64", ""), "xmm"),
        (Target("x86_64-unknown-linux-gnu", "haswell", "+avx2"), "ymm"),
        (Target("x86_64-unknown-linux-gnu", "skylake-avx512", "+avx2,+avx512f"), "zmm"),
        (Target("arm64-apple-darwin", "apple-m1", ""), ".16b"),
    ],
)
def test_kernels_use_the_full_vectors_of_other_processors(target, register):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    circuit = circuit_for(lg.Rule("Life").transition)
    for kernel in (
        rows.write_kernel([circuit], 1, target.vector_bytes),
        blocks.write_tile_kernel([circuit], target.vector_bytes),
        blocks.write_leaf_kernel([circuit], target.vector_bytes),
        slicing.write_kernel(target.vector_bytes, to_sliced=True),
    ):
        module = binding.parse_assembly(str(kernel.module))
        assert register in target.machine().emit_assembly(module)


def test_a_kernel_with_tables_holds_no_address():
    tree = tree_for(lg.Rule("QuadLife").transition)
    first, second = (blocks.write_tile_kernel([tree], 16) for _ in range(2))
    assert (str(first.module), first.tables) == (str(second.module), second.tables)
    assert "inttoptr" not in str(first.module)
    assert len(first.tables) >= 4 * sum(level.size for level in tree.levels)


@pytest.mark.parametrize(
    ("rule", "order", "kind"),
    [
        ("Life", "synchronous", KernelKind.CIRCUIT),
        ("WireWorld", "synchronous", KernelKind.CIRCUIT),
        ("Bugs", "synchronous", KernelKind.RUNNING_SUMS),
        (
            RuleFinder().from_file(MANY_STATES),
            None,
            KernelKind.LOOKUP,
        ),
        ("Life", "in-place", KernelKind.LOOKUP),
        ("Bugs", "random", KernelKind.LOOKUP),
    ],
)
def test_each_world_gets_its_kind_of_kernel(rule, order, kind):
    assert (
        plan_for(lg.Pattern().replace(rule=rule, board="torus:9", order=order).dynamics).kind
        is kind
    )
