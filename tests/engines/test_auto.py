import json
import os
import subprocess
import sys
from collections import defaultdict
from copy import copy

import pytest
from support import GLIDER, GUN

import lifegame as lg
from lifegame.dynamics import Dynamics
from lifegame.engines import reference, registry
from lifegame.engines.auto import choice
from lifegame.engines.profile import Cost, Setup, Workload
from lifegame.engines.registry import engine_class

SOUP = Workload(2000, 2000, tiles=4000, busy_tiles=4000)
ASH = Workload(20_000, 20_000, tiles=4000, busy_tiles=100)
TINY = Workload(3, 3, tiles=1, busy_tiles=1)


def chosen(workload, left, current="dense", readiness="loaded", lag=0.0, **others):
    setup = Setup(Dynamics(lg.Rule("Life").transition), threads=1)
    costs = {name: engine_class(name).cost(setup, workload) for name in ("dense", "tiled")}
    costs["hashlife"] = Cost(4e-6 * workload.tiles, None, 0)
    engines = current, costs, defaultdict(lambda: readiness)
    others = {"is_settling": False} | others
    return choice.choose(choice.Situation(*engines, left, left, 0.1, lag, **others))


def test_a_soup_is_stepped_densely_and_its_ash_in_tiles():
    assert chosen(SOUP, 10**9, is_settling=True) == "dense"
    assert chosen(ASH, 1000, is_settling=True) == "tiled"


def test_hashlife_is_tried_on_long_jobs_and_left_when_it_lags():
    assert chosen(ASH, 10**6) == "hashlife"
    assert chosen(ASH, 10**6, current="hashlife", lag=0.3) == "hashlife"
    assert chosen(ASH, 10**6, current="hashlife", lag=5) == "tiled"
    assert chosen(ASH, 10**6, current="tiled", lag=0.3) == "tiled"
    assert chosen(ASH, 10**900, current="hashlife", lag=10**6) == "hashlife"


def test_a_jump_that_is_under_way_counts_for_something():
    assert chosen(ASH, 10**6, current="hashlife", lag=0.8) == "tiled"
    assert chosen(ASH, 10**6, current="hashlife", lag=0.8, under_way=2**19) == "hashlife"


@pytest.mark.parametrize(
    ("pattern", "is_soup"),
    [(GUN, False), (lg.Pattern.random(256, 256, seed=1), True), (lg.parse("999o!"), False)],
)
def test_only_a_soup_is_expected_to_settle(pattern, is_soup):
    engine = lg.World(pattern)._engine
    engine._activity.observe(engine._engine.workload(), 0)
    assert engine._activity.is_settling == is_soup


def test_only_a_large_job_waits_for_a_compile():
    assert chosen(TINY, 10**4, readiness="cold") == "dense"
    assert chosen(TINY, 10**9, readiness="cold") == "hashlife"


def test_the_world_moves_between_engines_as_it_runs():
    soup, seen = lg.Pattern.random(700, 700, seed=1), []
    world = lg.World(soup)
    world.advance(10**9, progress=lambda _: seen.append(world.engine))
    assert (seen[0] in ("dense", "tiled"), seen[-1]) == (True, "hashlife")
    assert world.snapshot() == lg.World(soup, engine="hashlife").advance(10**9).snapshot()


@pytest.mark.parametrize("distance", [10**7, 10**30])
def test_patterns_too_wide_for_dense(distance):
    pair = GLIDER | GLIDER.shift(distance, distance)
    assert lg.World(pair).advance(8).snapshot() == pair.shift(2, 2)


def test_an_edit_after_a_long_jump():
    world = lg.World(GUN).advance(10**9)
    before = world.population
    world.paste(GLIDER, -(10**12), 0)
    assert world.advance(60).population == before + 10 + 5


@pytest.mark.slow
def test_the_compile_is_announced_once_and_spares_small_jobs(tmp_path):
    def run(*arguments, cache=tmp_path):
        command = [sys.executable, "-m", "lifegame", "run", "--json", *arguments]
        environment = os.environ | {"LIFEGAME_CACHE_DIR": str(cache)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)["population"], done.stderr

    assert run("b2o$2o$bo!", "-g", "1103") == (116, "")
    assert run("3o999999999b$999999999$3o!", "-g", "10") == (6, "")
    _, message = run("gosper glider gun", "-g", "1e12", cache=tmp_path / "other")
    assert (message.count("compiling"), message.count("compiling the hashlife")) == (1, 1)
    for engine in ("tiled", "hashlife"):
        population, message = run("b2o$2o$bo!", "-g", "1103", "--engine", engine)
        assert (population, message.count(f"compiling the {engine} engine")) == (116, 1)
        assert run("b2o$2o$bo!", "-g", "1103", "--engine", engine) == (116, "")


def test_an_engine_needs_only_a_line_in_the_registry_to_be_chosen(monkeypatch):
    class Free(reference.ReferenceEngine):
        name, is_compiled = "free", True

        @classmethod
        def cost(cls, setup, workload):
            return Cost(0, 1e-15, 0)

    monkeypatch.setattr(reference, "Free", Free, raising=False)
    monkeypatch.setitem(registry._CLASSES, "free", ["reference.Free"])
    for board in ("plane", "torus:40x40"):
        world = lg.World(GLIDER, board=board).advance(40)
        assert (world.engine, world.snapshot()) == ("free", GLIDER.shift(10, 10))


@pytest.mark.parametrize("cost", [None, Cost(1, 1, 10**9)])
def test_a_further_engine_leaves_a_finite_board_on_dense(monkeypatch, cost):
    extra = type("Extra", (reference.ReferenceEngine,), {"name": "extra", "is_compiled": True})
    extra.cost = classmethod(lambda *_: cost)
    monkeypatch.setattr(reference, name := f"Extra{bool(cost)}", extra, raising=False)
    monkeypatch.setitem(registry._CLASSES, "extra", [f"reference.{name}"])
    world = lg.World(GLIDER, board="torus:2500x2500", memory="1MB").advance(4)
    assert (world.engine, world.snapshot()) == ("dense", GLIDER.shift(1, 1))


def test_a_world_of_more_cells_than_a_float_can_count():
    world = lg.World([[1]], "B12345678/S012345678").advance(10**200)
    assert copy(world).advance(1).population == (2 * 10**200 + 3) ** 2


@pytest.mark.parametrize("board", [lg.Torus(10**200, 10**200), lg.Tube(10**400, 0)])
def test_a_board_too_large_for_a_float_is_refused_clearly(board):
    with pytest.raises(lg.TooLargeError, match="of memory"):
        lg.World(GLIDER, board=board)


def test_a_long_jump_is_no_promise_of_more_when_single_steps_follow():
    world = lg.World(lg.pattern("block")).advance(10**9)
    world.paste(lg.Pattern.random(600, 600, seed=1), 10, 10)
    assert "hashlife" not in [world.advance().engine for _ in range(200)][100:]


def test_many_calls_of_medium_length_reach_hashlife():
    world = lg.World(GUN)
    assert "hashlife" in (world.advance(100).engine for _ in range(1000))


def test_a_quiet_world_is_sampled_in_tiles_and_spared_a_trial_of_hashlife():
    lg.World(engine="tiled")
    quiet, seen = lg.pattern("pulsar") | lg.pattern("block").tile(3, 2, 32, 32).shift(30, 0), set()
    world = lg.World(quiet, threads=1)
    assert world.advance(9000, progress=lambda _: seen.add(world.engine)).snapshot() == quiet
    assert seen == {"tiled"}
