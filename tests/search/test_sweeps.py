import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import FAMILIES, GLIDER, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.search import batches

SOUP = lg.Pattern.random(8, 8, seed=1).to_numpy()


def by_table(rule, board):
    birth, survival = ([str(n) in part for n in range(9)] for part in str(rule).split("/"))
    table = np.array([birth, survival], np.uint8)

    def step(cells, _):
        rimmed = np.pad(cells, 1, "wrap" if board == "torus" else "constant")
        windows = np.lib.stride_tricks.sliding_window_view(rimmed, (3, 3))
        return table[cells, windows.sum(axis=(2, 3)) - cells]

    return step


def naive(step, cells, generations, phases=1):
    seen, cycle = {}, (0, 0)
    for now in range(generations + 1):
        first = seen.setdefault((cells.tobytes(), now % phases), now)
        cycle = cycle if any(cycle) else (now - first, first * (first < now))
        last, cells = cells, step(cells, now)
    return np.count_nonzero(last), *cycle


@settings(max_examples=12)
@given(seeds, st.sampled_from([0, 1, 2, 7, 64, 65, 150]), st.integers(1, 6), st.integers(3, 9))
def test_life_like_rules_equal_a_table_and_a_dictionary(seed, generations, width, height):
    soup, board = soup_for("Life", width, height, seed), ["torus", "box"][seed % 2]
    swept = lg.sweep("all", soup, generations, board, sample=70, seed=seed)
    for rule, row in zip(swept.rules, swept, strict=True):
        assert row == (str(rule), *naive(by_table(rule, board), soup, generations))


@pytest.mark.parametrize("kind", ["torus:6x4", "box:6x4", "klein:6x4", "fixed:6x4"])
def test_every_family_among_life_like_rules(kind):
    soup = soup_for("Life", 6, 4, 1)
    rules = [lg.Rule(random_rule(family, 3)) for family in FAMILIES] + [lg.Rule("B0234/S012")]
    rules = [rule for rule in rules if kind[0] in "tb" or not rule.transition.has_parity]
    for rule, row in zip(rules, lg.sweep(rules, soup, 91, kind), strict=True):
        world = lg.World(soup, rule, kind, engine="reference")
        phases = len(rule.transition.phases)
        assert row[1:] == naive(lambda *_, w=world: w.advance().to_numpy(), soup, 91, phases)


@pytest.mark.parametrize("generations", [10**9, 10**9 - 7])
def test_a_long_sweep_skips_the_cycles(generations):
    soup = soup_for("Life", 4, 4, 3)
    rules = [*lg.sweep("all", soup, 0, sample=70).rules, "BBM", "B3/S23|B36/S23", "Brian's Brain"]
    long, short = (lg.sweep(rules, soup, each) for each in (generations, 2000))
    assert [row[2:] for row in long] == [row[2:] for row in short]
    assert long.period.max() > 2
    expected = [np.count_nonzero(lg.evolve(soup, generations, rule)) for rule in rules]
    assert long.population.tolist() == expected


def test_a_cycle_counts_as_soon_as_it_has_closed():
    def measures(generations):
        swept = lg.sweep(
            ["Life", "HighLife"], lg.parse("4o$$$$$$$$$9bo$10bo$8b3o!"), generations, "torus:50x20"
        )
        return swept.period[0], swept.transient[0]

    found = lg.identify(lg.parse("4o$$$$$$$$$9bo$10bo$8b3o!"), board="torus:50x20")
    closed = found.lifespan + found.period
    assert measures(closed - 1) == (0, 0)
    assert measures(closed) == measures(3000) == (found.period, found.lifespan)
    assert lg.sweep("Life", GLIDER, 4000, "torus:31x29").period.tolist() == [3596]


def test_ranges_and_samples():
    swept = lg.sweep("B3/S23..B3678/S0235678", GLIDER, 40, "torus:8x8")
    assert (len(set(swept.rules)), set(swept.period), set(swept.population)) == (256, {32}, {5})
    assert list(lg.sweep("Life .. HighLife", SOUP, 0).rules) == [
        lg.Rule("Life"),
        lg.Rule("HighLife"),
    ]
    assert len(lg.sweep(["Bugs", "R5,C0,M1,S34..58,B34..45,NM"], SOUP, 0).rules) == 2
    first, again = (lg.sweep("all", SOUP, 30, sample=100, seed=1) for _ in range(2))
    assert list(first) == list(again)
    settled = first.rules[first.period > 0]
    assert lg.sweep(settled, SOUP, 30).period.tolist() == first.period[first.period > 0].tolist()
    assert list(pd.DataFrame(first)) == ["rule", "population", "period", "transient"]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (("B36/S23..B3/S23", SOUP, 9), "every count of the first"),
        (("Life..tlife", SOUP, 9), "a range is of Life-like rules"),
        (([], SOUP, 9), "at least one"),
        (("Life", SOUP, 9, "plane"), "finite board"),
        ((["Star Wars", "Life"], 2 * SOUP, 9), "B3/S23 has no state 2"),
        ((["Life", "BBM"], SOUP[1:], 9), "even sides"),
        ((lambda state, count: {0: 0.5, 1: 0.5}, SOUP, 9), "probabilities"),
        (("Life", GLIDER.replace(board="torus", order="in-place"), 9), "in-place order"),
        (("Life", SOUP, 10**12), "limit"),
    ],
)
def test_refusals(arguments, problem):
    with pytest.raises(lg.LifeError, match=problem):
        lg.sweep(*arguments)


def test_it_goes_on_from_a_checkpoint(tmp_path):
    job, path, seen = ("B3/S..B38/S012345678", SOUP, 50), tmp_path / "kept.json", []

    def interrupt(done):
        if done > 64:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lg.sweep(*job, checkpoint=path, progress=interrupt)
    assert list(lg.sweep(*job, checkpoint=path, progress=seen.append)) == list(lg.sweep(*job))
    assert 64 < seen[0] < seen[-1] == 1024
    with pytest.raises(lg.LifeError, match="other rules, cells, board, generations"):
        lg.sweep(*job[:2], 51, checkpoint=path)
    with pytest.raises(lg.FormatError, match="not a census's checkpoint"):
        lg.census(10, checkpoint=path)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_workers_and_dask_agree(monkeypatch):
    from distributed import Client

    job = ["B3/S..B38/S012345678", "Star Wars"], SOUP, 50
    alone = list(lg.sweep(*job, workers=1))
    monkeypatch.setattr(batches, "_WORTH_A_POOL_SECONDS", 0)
    assert list(lg.sweep(*job, workers=2)) == alone
    with Client(processes=False, n_workers=2, dashboard_address=None) as client:
        assert list(lg.sweep(*job, scheduler=client)) == alone


def test_the_command(command):
    status, text, _ = command(
        "sweep", "Life..B36/S238", "Seeds", "-g", 99, "-o", "a.csv", "-o", "a.png"
    )
    expected = lg.sweep(["Life..B36/S238", "Seeds"], lg.Pattern.random(64, 64, seed=1), 99)
    assert (status, text.splitlines()[0]) == (
        0,
        "5 rules on torus:64x64, for 99 generations: soup of density 0.5, seed 1",
    )
    assert pd.read_csv("a.csv").equals(pd.DataFrame(expected))
    with Image.open("a.png") as picture:
        assert picture.width > 5 * 128
    facts = json.loads(command("sweep", "Life", "--start", "glider", "--json")[1])
    assert facts["rules"] == [{"rule": "B3/S23", "population": 5, "period": 256, "transient": 0}]


@pytest.mark.parametrize("rule", ["Life|Seeds", "Critters"])
def test_a_start_in_an_odd_generation(rule):
    world = lg.World(SOUP[:4, :4], rule, "torus").advance(1)
    (row,) = swept = lg.sweep(rule, world, 41)
    assert row[1:] == naive(lambda *_: world.advance().to_numpy(), world.to_numpy(), 41, 2)
    assert len(swept.rules[pd.DataFrame(swept).period >= 0]) == 1


def test_with_chance_each_rule_runs_as_a_world_would(command):
    start = lg.Pattern.random(12, 10, seed=2).replace(board="torus", generation=7)
    rules, chance = ["Life", "HighLife", "Brian's Brain"], {"alpha": 0.8, "noise": 0.05, "seed": 3}
    expected = [reference(start, 9, rule=rule, **chance).population for rule in rules]
    swept = lg.sweep(rules, start, 9, **chance, checkpoint="swept.json")
    assert (swept.population.tolist(), swept.period.any()) == (expected, False)
    assert lg.sweep(rules, start.replace(**chance), 9).population.tolist() == expected
    with pytest.raises(lg.LifeError, match="or chance"):
        lg.sweep(rules, start, 9, **chance | {"seed": 4}, checkpoint="swept.json")
    options = [f"--{name}={value}" for name, value in chance.items()]
    _, out, _ = command("sweep", *rules, "--start", lg.dumps(start), "-g", 9, *options, "--json")
    assert [row["population"] for row in json.loads(out)["rules"]] == expected
