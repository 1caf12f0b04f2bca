"""HashLife reports a soup with a replicator just as the driver and `identify` do."""

import pytest

import lifegame as lg
from lifegame.search.census import worker
from lifegame.search.census.replicators import undecided_replicator
from lifegame.search.census.running import settings_of

HIGH_LIFE = settings_of("HighLife", 1, 16, "C1", 30_000)
LIFE = settings_of("Life", 1, 16, "C1", 30_000)


def test_a_replicator_is_not_stepped_to_the_limit():
    counter = worker.CensusWorker(HIGH_LIFE)
    tally = counter.tally_of(range(177, 178))
    population = lg.World(HIGH_LIFE.soup(177), engine="tiled").advance(33_000).population
    assert tally.unsettled == {177: f"undecided after 33,000 generations, with {population} cells"}
    assert counter._work.grid.elapsed < 10_000


@pytest.mark.parametrize(
    ("settings", "number", "max_tiles"),
    [
        pytest.param(HIGH_LIFE, 1103, 65_536, id="it passes 30,000 cells"),
        pytest.param(HIGH_LIFE, 177, 1000, id="it needs more tiles"),
        pytest.param(HIGH_LIFE, 0, 65_536, id="it settles"),
        pytest.param(LIFE, 58_921, 65_536, id="it is a puffer"),
    ],
)
def test_a_soup_that_would_end_in_another_way_is_left_to_the_driver(settings, number, max_tiles):
    assert undecided_replicator(settings, number, 33_000, 30_256, max_tiles) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("symmetry", "generations", "soups"), [("C1", 30_000, 1200), ("D2_x", 20_001, 400)]
)
def test_the_tally_is_the_same_without_hashlife(symmetry, generations, soups, monkeypatch):
    settings = settings_of("HighLife", 1, 16, symmetry, generations)
    tally = worker.CensusWorker(settings).tally_of(range(soups))
    monkeypatch.setattr(worker, "undecided_replicator", lambda *_: None)
    assert len(tally.unsettled) >= 3
    assert worker.CensusWorker(settings).tally_of(range(soups)) == tally
