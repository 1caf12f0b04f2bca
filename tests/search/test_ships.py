"""Lifting ships off the census's grid changes nothing."""

import numpy as np
import pytest

import lifegame as lg
from lifegame.search.census import worker
from lifegame.search.census.running import settings_of
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.workspace import STRIDE, activity_of

SIDE, SPACING = 240, 30
LWSS, BLOCK, BLINKER, PI = "bo2bo$o$o3bo$4o!", "2o$2o!", "3o!", "3o$obo$obo!"
GLIDER, LINE = "bo$2bo$3o!", "16o!"


class Traffic(CensusSettings):
    """Soups of scattered ships, which pass and hit each other, obstacles and explosions."""

    def arrays(self, numbers):
        kinds = [GLIDER] * 4 + [LWSS, LWSS, BLOCK, BLINKER, PI, LINE]
        pieces = [lg.parse(kind).to_numpy() for kind in kinds]
        soups = np.zeros((len(numbers), SIDE, SIDE), np.uint8)
        for soup, number in zip(soups, numbers, strict=True):
            random = np.random.default_rng(number)
            for place in random.choice((SIDE // SPACING) ** 2, 24, replace=False):
                piece = np.rot90(pieces[random.integers(len(pieces))], random.integers(4))
                y, x = SPACING * np.array(divmod(place, SIDE // SPACING)) + random.integers(
                    14, size=2
                )
                soup[y : y + piece.shape[0], x : x + piece.shape[1]] = piece
        return soups


def without_lifting(settings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "_MAX_SHIPS", 0)
        return worker.CensusWorker(settings)


def activity(counter):
    return np.asarray(counter._work.activity)[: counter._work.samples].tolist()


def test_the_samples_are_those_of_plain_stepping():
    settings = Traffic(lg.Rule("Life"), 0, SIDE, "C1", 30_000)
    counter = worker.CensusWorker(settings)
    counter.tally_of(range(5))  # It learns the ships.
    assert counter._work.ship_travel
    world, expected = lg.World(settings.soup(4), engine="tiled"), []
    for _ in range(counter._work.samples):
        before, after = world.advance(STRIDE - 2).snapshot(), world.advance(2).snapshot()
        expected.append(activity_of((after - before).population, (before - after).population))
    assert activity(counter) == expected


@pytest.mark.parametrize(
    ("kind", "rule", "size", "soups"),
    [
        (Traffic, "Life", SIDE, 40),
        (CensusSettings, "Life", 16, 300),
        (CensusSettings, "B2-a/S12", 9, 60),
        pytest.param(Traffic, "Life", SIDE, 400, marks=pytest.mark.slow),
    ],
)
def test_lifting_saves_visits_and_changes_no_sample(kind, rule, size, soups, monkeypatch):
    settings = kind(lg.Rule(rule), 5, size, "C1", 30_000)
    lifting, plain = worker.CensusWorker(settings), without_lifting(settings, monkeypatch)
    saved_visits = 0
    for number in range(soups):
        one = range(number, number + 1)
        assert lifting.tally_of(one) == plain.tally_of(one), number
        assert activity(lifting) == activity(plain), number
        saved_visits += plain._work.grid.visits - lifting._work.grid.visits
    assert saved_visits > 0


def test_a_soup_runs_out_of_tiles_at_the_same_generation(monkeypatch):
    monkeypatch.setattr(worker, "_TILES", 1500)
    monkeypatch.setattr(worker, "_MAX_SHIPS", 50)
    settings = settings_of(None, 1, 16, "C1", 30_000)
    lifting, plain = worker.CensusWorker(settings), without_lifting(settings, monkeypatch)
    lifting.tally_of(range(30))
    methuselah = range(529, 530)  # It lives for 13,433 generations.
    tally = lifting.tally_of(methuselah)
    assert "undecided" in tally.unsettled[529]
    assert tally == plain.tally_of(methuselah)
