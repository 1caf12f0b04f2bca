"""Each feature with each family of rules: it agrees with the reference, or says why it cannot."""

import pytest
from support import reference

import lifegame as lg

RULES = {
    "history": "LifeHistory",
    "coloured": "QuadLife",
    "hexagonal": "B2o/S2m34H",
    "triangular": "B45/S34L",
    "margolus": "Critters",
    "alternating": "SparklessLife",
    "wide": "R2,C2,S2-5,B3-4,N+",
    "line": "code 777",
}
REFUSALS = {
    "find": {"triangular": "under a triangular rule", "margolus": "under a Margolus rule"},
    "chance": {"margolus": "changes whole blocks"},
    "predecessor": {"wide": "has range 2"},
    "discover": {"wide": "has range 2"},
    "page": {"wide": "has range 2: a GIF or a video"},
    "gpu": {"coloured": "too large a table", "wide": "has range 2"},
}


def soup(rule, side):
    height = 1 if lg.Rule(rule).transition.lattice.is_line else side
    return lg.Pattern.random(side, height, 0.45, seed=3).replace(rule=rule)


def on_torus(rule):
    return soup(rule, 6).replace(board="torus")


def alive(pattern):
    """The pattern without trails or colours."""
    is_marked = str(pattern.rule) in ("LifeHistory", "QuadLife")
    return pattern.replace(rule="Life") if is_marked else pattern


def check_identify(rule):
    start = on_torus(rule)
    found = lg.identify(start)
    settled = start.advance(found.lifespan)
    assert alive(settled.advance(found.period or 1)) == alive(settled)


def check_find(rule):
    part = soup(rule, 3)
    field = part | part.shift(20, 0)
    assert lg.find(field, part) == [part, part.shift(20, 0)]
    assert not lg.substitute(field, part, lg.Pattern())


def check_tile(rule):
    """The frame's sides are odd, and wide enough that the copies do not meet."""
    part = soup(rule, 4).shift(6, 6).replace(size=(17, 17))
    tiled = part.tile(2, 2)
    dx, dy = (big - small for big, small in zip(tiled.bounds.size, part.bounds.size, strict=True))
    assert tiled.advance(2) == reference(part, 2).tile(2, 2, dx, dy)


def check_trajectory(rule):
    start = on_torus(rule)
    assert lg.trajectory(start, 4)[-1].ravel().tolist() == [*reference(start, 4).to_numpy().flat]


def check_chance(rule):
    start = on_torus(rule).replace(alpha=0.7, noise=0.01, seed=1)
    assert lg.parse(lg.dumps(start)).advance(3) == reference(start, 3)


def check_sweep(rule):
    start = on_torus(rule)
    assert lg.sweep([rule], start, 5, workers=1).population[0] == reference(start, 5).population


def check_predecessor(rule):
    child = soup(rule, 4).advance(2)
    assert alive(reference(lg.predecessor(child, workers=1).pattern, 1)) == alive(child)


def check_discover(rule):
    search = lg.discover(3, soup(rule, 3).size[1], rule=rule, workers=1)
    assert all(reference(each, 2) == each for each in search)
    assert search.is_exhausted


def check_picture(rule):
    start = on_torus(rule)
    opened = lg.load(lg.record(start, "picture.gif", frames=2).path)
    assert (opened, opened.rule, opened.board) == (start, start.rule, start.board)


def check_page(rule):
    """A browser checks the cells, in `test_page_cells.py`."""
    assert lg.record(on_torus(rule), "page.html").data.startswith(b"<!doctype html>")


def check_gpu(rule):
    start = on_torus(rule)
    assert lg.World(start, engine="gpu").advance(3).snapshot() == reference(start, 3)


CHECKS = {name[6:]: check for name, check in globals().items() if name.startswith("check_")}


@pytest.mark.parametrize("family", RULES)
@pytest.mark.parametrize("feature", CHECKS)
def test_it_works_or_says_why_not(feature, family, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if feature == "gpu":
        request.getfixturevalue("has_gpu")
    if cause := REFUSALS.get(feature, {}).get(family):
        with pytest.raises(lg.LifeError, match=cause):
            CHECKS[feature](RULES[family])
    else:
        CHECKS[feature](RULES[family])


def test_a_search_for_objects_does_not_ask_for_a_board_that_it_cannot_take():
    with pytest.raises(lg.RuleError, match="has probabilities"):
        lg.discover(4, 4, rule="Species/C=2/P=0.75,0.25/0to2=1..8/1to1=0..8")


def test_a_triangular_rules_range_is_the_one_in_its_spelling():
    with pytest.raises(lg.EngineError, match="has range 3"):
        lg.World([[1]], "R3,C2,S6-17,B9-16,NL", engine="tiled")
