"""The census's quick explanations of shapes are those of the full analysis."""

import numpy as np
import pytest

import lifegame as lg
from lifegame.analysis.clusters import cluster_of
from lifegame.cells.convert import to_points
from lifegame.rules.shapes import at_origin
from lifegame.search.census.explaining import ShapeExplainer
from lifegame.search.census.running import settings_of
from lifegame.search.census.workspace import ROAMING, SHIP, STATIONARY, UNSETTLED


def explained(explainer, start):
    """What the explainer makes of generations 1 and 2, and the cells of 2 as its key has them."""
    world = lg.World(start, engine="tiled")
    last, now = world.advance().snapshot(), world.advance().snapshot()
    x, y, _, height = (last | now).bounds
    last, now = (dict(to_points(each.shift(-x, -y).cells)) for each in (last, now))
    key = np.zeros(2 * height, np.int64)
    for index, cells in enumerate([last, now]):
        for column, row in cells:
            key[2 * row + index] |= 1 << column
    return explainer.explanation_of(key) if now else None, now


def pairs_of_pieces(rule):
    """Two bits of the rule's own ash, side by side and often too close to be left alone."""
    random = np.random.default_rng(1)
    codes = [code for code in lg.census(16, 1, rule, size=9).objects if not code.startswith("xq")]
    for _ in range(30):
        first, second = (lg.parse(code) for code in random.choice(codes[:6], 2).tolist())
        dx, dy = first.bounds.width + int(random.integers(1, 3)), int(random.integers(-3, 4))
        yield (first | second.shift(dx, dy)).replace(rule=rule)


@pytest.mark.parametrize("rule", ["Life", "B2-a/S12", "B2/S34H", "B0123478/S01234678"])
def test_pieces_that_lie_close_together(rule):
    settings = settings_of(rule, 0, 16, "C1", 1)
    explainer, counts = ShapeExplainer(settings), set()
    for start in pairs_of_pieces(rule):
        found, cells = explained(explainer, start)
        if not cells:
            continue
        shape, x, y = at_origin(cells, settings.rule.transition)
        cluster = cluster_of(shape, settings.rule.transition, 30)
        assert sorted(found.codes) == sorted(
            each.code for each in (cluster.objects if cluster else ())
        )
        if cluster:
            trajectory = cluster.trajectory.shift(x, y)._asdict()
            assert {name: found.fields.get(name, 0) for name in trajectory} == trajectory
        counts.add(len(found.codes))
    assert counts >= {0, 2}


@pytest.mark.parametrize(
    ("cells", "kind", "codes"),
    [
        ("2ob2o$2ob2o!", STATIONARY, ["xs4_33", "xs4_33"]),
        ("o2bo$4o2$4o$o2bo!", STATIONARY, ["xs12_raar"]),  # Neither table stands alone.
        ("2ob" * 20 + "2o$" + "2ob" * 20 + "2o!", STATIONARY, ["xs4_33"] * 21),  # The widest.
        ("2bo4bo$2ob4ob2o$2bo4bo!", ROAMING, ["xp15_4r4z4r4"]),
        ("bo$2bo$3o!", SHIP, ["xq4_153"]),
        ("b2o$2o$bo!", UNSETTLED, []),
    ],
)
def test_each_kind_of_shape(cells, kind, codes):
    found, _ = explained(ShapeExplainer(settings_of(None, 0, 16, "C1", 1)), lg.parse(cells))
    assert (found.fields["kind"], list(found.codes)) == (kind, codes)


def test_stationary_islands_that_cause_a_birth_between_them():
    key = np.repeat([0b00011, 0b11011, 0b11000], 2)  # Two blocks, one a row lower.
    assert ShapeExplainer(settings_of(None, 0, 16, "C1", 1)).explanation_of(key).codes == ()
