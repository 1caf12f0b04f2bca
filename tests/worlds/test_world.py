import copy
import itertools
import pickle

import numpy as np
import pytest
from support import CPU_ENGINES, GLIDER, R_PENTOMINO

import lifegame as lg
from lifegame.worlds.guard import guard_of

every_engine = pytest.mark.parametrize("engine", CPU_ENGINES)


def test_the_r_pentomino_settles_with_its_gliders():
    world = lg.World(R_PENTOMINO).advance(1103)
    assert (world.generation, world.population, world.bounds.size) == (1103, 116, (501, 525))


def test_the_patterns_rule_and_board_are_the_defaults():
    pattern = GLIDER.replace(rule="B36/S23:T9,8", generation=7, name="Glider")
    world = lg.World(pattern)
    assert (world.rule, world.board, world.generation) == (lg.Rule("HighLife"), lg.Torus(9, 8), 7)
    assert world.snapshot().name == "Glider"
    world = lg.World(pattern, rule="Life", board="plane")
    assert (str(world.rule), world.board) == ("B3/S23", lg.Plane())


def test_an_array_is_the_whole_board_and_is_never_changed():
    array = np.zeros((3, 8), np.uint8)
    array[1, 5:] = 1
    before = array.copy()
    world = lg.World(array, board="box").advance()
    assert list(world.snapshot()) == [(6, 0), (6, 1), (6, 2)]
    assert world.to_numpy().shape == (3, 8)
    assert np.array_equal(array, before)


def test_results_do_not_share_memory_with_the_world():
    world = lg.World(GLIDER, board=lg.Torus(8, 8))
    snapshot = world.snapshot()
    world.to_numpy()[:] = 1
    assert world.advance(4).snapshot() == GLIDER.shift(1, 1)
    assert snapshot == GLIDER


def test_generations_are_lazy():
    world = lg.World(GLIDER)
    endless = world.generations()
    assert world.generation == 0
    assert [each.generation for each in itertools.islice(endless, 3)] == [1, 2, 3]
    assert [each.generation for each in world.generations(2, step=10)] == [13, 23]


@every_engine
def test_cells_can_be_read_and_set_between_steps(engine):
    world = lg.World(engine=engine)
    for x, y in GLIDER.shift(-70, 40):
        world.set(x, y)
    assert (world.get(-69, 40), world.get(-70, 40), world.get(10**20, 0)) == (1, 0, 0)
    assert world.advance(4).snapshot() == GLIDER.shift(-69, 41)
    world.set(-68, 41, 0)
    world.paste([[True, True]], x=200, y=-3)
    assert world.population == 6
    assert world.to_numpy((199, -3, 4, 1)).tolist() == [[0, 1, 1, 0]]
    assert world.generation == 4


@every_engine
def test_an_empty_world(engine):
    world = lg.World([[True]], engine=engine).advance(3)
    assert (world.population, world.bounds, world.to_numpy().shape) == (0, (0, 0, 0, 0), (0, 0))


def test_a_refused_edit_leaves_the_world_usable():
    world = lg.World(GLIDER, engine="dense")
    with pytest.raises(lg.TooLargeError):
        world.set(10**15, 10**15)
    assert world.advance(4).snapshot() == GLIDER.shift(1, 1)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: lg.World(GLIDER, board=lg.Box(2, 9)), "does not fit"),
        (lambda: lg.World(GLIDER, board=lg.Torus(10**7, 10**7)), "needs .* of memory"),
        (lambda: lg.World(GLIDER, rule="B3/S23:T5,5", board="box"), "names the board"),
        (lambda: lg.World(GLIDER, engine="quick"), "unknown engine"),
        (lambda: lg.World(GLIDER, threads=0), "at least 1"),
        (lambda: lg.World([[2]]), "no state 2"),
        (lambda: lg.World("glider.rle"), "load"),
        (lambda: lg.World(GLIDER).advance(-1), "at least 0"),
        (lambda: lg.World(GLIDER).generations(1.5), "whole number"),
        (lambda: lg.World(GLIDER).set(0, 0, 2), "no state 2"),
        (lambda: lg.World(GLIDER, board="torus").set(3, 0), "outside the board"),
        (lambda: lg.World(GLIDER, board="torus").paste(GLIDER, 1, 0), "outside the board"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(lg.LifeError, match=message):
        mistake()


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_copy_is_a_world_of_its_own(duplicate):
    world = lg.World(lg.Pattern.random(20, 20, seed=1), "/2/4", "torus", order="random").advance(3)
    twin = duplicate(world).advance(4)
    assert world.generation == 3
    assert world.advance(4).snapshot() == twin.snapshot()


def test_a_finite_board_that_repeats_jumps_to_the_end():
    world = lg.World(GLIDER, board=lg.Torus(8, 8)).advance(32 * 10**15 + 4)
    assert world.snapshot() == GLIDER.shift(1, 1)
    world.set(6, 6)
    assert world.advance(32 * 10**15).snapshot() == GLIDER.shift(1, 1)


@pytest.mark.parametrize("engine", ["auto", "reference", "dense", "tiled", "hashlife"])
def test_a_copy_goes_its_own_way(engine):
    start = lg.Pattern.random(40, 40, seed=3)
    world = lg.World(start, engine=engine).advance(7)
    twin = copy.copy(world)
    world.advance(20).set(-50, -50)
    assert twin.snapshot() == lg.World(start).advance(7).snapshot()
    assert twin.advance(30).snapshot() == lg.World(start).advance(37).snapshot()


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_a_world_becomes_another_and_tells_its_watchers(engine):
    world, told = lg.World([[1, 1, 1]], engine=engine).advance(3), []
    guard_of(world).watchers = (lambda: told.append(world.generation),)
    for other in (
        lg.World(lg.pattern("glider"), engine=engine).advance(8),
        lg.World([[1, 1]], "Seeds", "torus:9x9").advance(2),
    ):
        world.become(other)
        assert (world.rule, world.board) == (other.rule, other.board)
        assert world.advance(1).snapshot() == other.advance(1).snapshot()
    assert told == [8, 9, 2, 3]


def test_paste_agrees_with_set_against_a_live_background():
    pasted, by_hand = (lg.World([[1]], "rule 73").advance(1) for _ in range(2))
    for x in (0, 50):
        pasted.paste([[1]], x, 0)
        by_hand.set(x, 0, 1)
    assert pasted.snapshot() == by_hand.snapshot()
