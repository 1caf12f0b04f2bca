import json
import re
import zipfile
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GLIDER, GUN, R_PENTOMINO, reference, seeds

import lifegame as lg
from lifegame import library

BLOCK = lg.pattern("block")


def named(found):
    return {name or code: count for count, code, name in found.listed_objects()}


def test_the_r_pentomino():
    found = lg.identify(R_PENTOMINO)
    assert (found.kind, found.name, found.lifespan, found.population) == (
        "settles",
        "R-pentomino",
        1103,
        116,
    )
    objects = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert named(found) == objects


@pytest.mark.slow
def test_acorn_diehard_and_nothing():
    acorn, diehard = lg.identify(lg.pattern("acorn")), lg.identify(lg.pattern("diehard"))
    assert (acorn.kind, acorn.lifespan, acorn.population) == ("settles", 5206, 633)
    assert (diehard.kind, diehard.lifespan, diehard.objects) == ("dies", 130, {})
    assert str(lg.identify(lg.Pattern())) == "is empty"


def test_the_glider():
    found = lg.identify(GLIDER.rotate(90).shift(10**30, -5))
    assert (found.apgcode, found.period, found.displacement) == ("xq4_153", 4, (-1, 1))
    assert str(found) == "glider: spaceship, period 4, c/4 diagonal"


@pytest.mark.parametrize(
    "entry", [e for e in library.entries() if 0 < (e.lifespan or 0) < 4000], ids=lambda e: e.name
)
def test_lifespans(entry):
    assert lg.identify(entry.pattern()).lifespan == entry.lifespan


@pytest.mark.slow
@pytest.mark.parametrize(
    "entry", [e for e in library.entries() if e.kind in ("gun", "puffer")], ids=lambda e: e.name
)
def test_guns_and_puffers(entry):
    found = lg.identify(entry.pattern(), seconds=None)
    assert (found.kind, found.period, found.displacement) == (
        "grows",
        entry.period,
        entry.moves or (0, 0),
    )
    early, late = (lg.World(entry.pattern()).advance(n * 10**9).population for n in (1, 2))
    assert found.rate == pytest.approx((late - early) / 10**9, rel=1e-4)


def test_rates_and_quadratic_growth():
    assert (lg.identify(GUN).period, lg.identify(GUN).rate) == (30, Fraction(1, 6))
    assert lg.identify(lg.pattern("spacefiller")).growth == "quadratic"


@pytest.mark.parametrize("length", range(291, 299))
def test_a_fuse_that_is_about_to_burn_out_dies(length):
    found = lg.identify(lg.Pattern.from_cells([(n, n) for n in range(length)]))
    assert (found.kind, found.lifespan) == ("dies", (length + 1) // 2)  # Both ends burn.


def test_two_guns_are_no_puffer():
    for offset in [(0, 100), (200, 0)]:
        found = lg.identify(GUN | lg.pattern("Simkin glider gun").shift(*offset))
        assert (found.period, found.displacement, found.rate) == (120, (0, 0), Fraction(25, 120))


def test_in_a_tube_or_a_channel_the_edges_count():
    assert lg.identify(GLIDER, board="channel:0x200").objects == {"xs4_33": 1}
    assert lg.identify(GLIDER | BLOCK.shift(300, 100), board="tube:0x200").kind == "dies"
    ship = lg.pattern("lightweight spaceship").shift(0, 9)
    assert lg.identify(ship | BLOCK.shift(0, 25), board="tube:0x40").lifespan == 0


def test_filled_space_is_not_death_and_a_wide_rule_keeps_to_its_limits():
    assert lg.identify([[1]], "rule 255").kind == "settles"
    wide = lg.identify(BLOCK, "R100,C0,M1,S1..10,B50..60,NM")
    assert (wide.kind, wide.objects) == ("still life", None)


def test_a_gun_whose_gliders_are_eaten_far_away_does_not_grow_for_ever():
    eaten = GUN | lg.pattern("eater").shift(43 + 10**6, 29 + 10**6)
    assert lg.identify(eaten, generations=600).kind == "undecided"
    near = lg.identify(GUN | lg.pattern("eater").shift(243, 229))
    assert (near.kind, near.period) == ("settles", 30)


@pytest.mark.slow
def test_a_glider_on_its_way_to_a_block_has_not_settled():
    assert lg.identify(GLIDER | BLOCK.shift(10**9, 10**9), generations=500).kind == "undecided"
    assert lg.identify(GLIDER | BLOCK.shift(300, 300)).lifespan > 1100
    missed = lg.identify(GLIDER | BLOCK.shift(10**9, 10**9 + 20))
    assert (missed.kind, missed.lifespan, missed.objects) == (
        "settles",
        0,
        {"xq4_153": 1, "xs4_33": 1},
    )


def test_a_ship_that_will_catch_a_glider_up_has_not_settled():
    ship = lg.pattern("lightweight spaceship")
    ship = ship if lg.identify(ship).displacement[0] > 0 else ship.flip()
    assert lg.identify(GLIDER | ship.shift(-(10**6), 10**6), generations=300).kind == "undecided"


@pytest.mark.parametrize(
    ("text", "objects"),
    [
        ("2ob2o$2ob2o!", {"block": 2}),
        ("2ob2ob2o$2ob2ob2o!", {"block": 3}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"blinker": 4}),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", {"pulsar": 1}),
        ("bo2bo$o$o3bo$4o!", {"lightweight spaceship": 1}),
        ("2o$o$3bo$2b2o!", {"beacon": 1}),
        ("2o$o2bo$2b2o!", {"aircraft carrier": 1}),
        ("2o$2o2$4o$o2bo!", {"block on table": 1}),
        ("2o$2o2$4o$o2bo4$2o$2o!", {"block on table": 1, "block": 1}),
    ],
)
def test_objects_are_told_apart_as_catagolue_does(text, objects):
    found = lg.identify(lg.parse(text))
    assert (found.lifespan, named(found)) == (0, objects)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule", ["B36/S125", "B2/S34H", "B2-a/S12", "B0123478/S01234678", "B017/S1", "345/3/4"]
)
def test_whatever_is_stated_of_a_soup_is_true_in_other_rules(rule):
    decided = 0
    for seed in range(10):
        soup = lg.Pattern.random(7, 7, 0.45, seed).replace(rule=rule)
        found = lg.identify(soup, generations=500, seconds=None)
        decided += found.lifespan is not None
        if found.lifespan is None or not found.population:
            assert found.lifespan is None or not reference(soup, found.lifespan)
            continue
        first = max(found.lifespan - 1, 0)
        for generation in [*range(first, found.lifespan + 20), found.lifespan + 10**6 + seed]:
            is_ash = found.ash.at(generation) == lg.World(soup).advance(generation).snapshot()
            assert is_ash == (generation >= found.lifespan)
        for code in found.objects:  # Each is an object on its own, and its code leads back to it.
            assert lg.identify(lg.parse(code, rule)).objects == {code: 1}
    assert decided >= 6


@given(
    seeds,
    st.sampled_from(["torus:7x6", "box:6x6", "klein:6x5"]),
    st.sampled_from(["Life", "/2/3", "B03/S23"]),
)
def test_a_finite_board_has_a_transient_and_a_period(seed, board, rule):
    world, seen = lg.World(lg.Pattern.random(6, 5, 0.4, seed), rule, board), {}
    found = lg.identify(world)
    while seen.setdefault(world.to_numpy().tobytes(), world.generation) == world.generation:
        world.advance()
    transient = seen[world.to_numpy().tobytes()]
    assert found.lifespan == transient
    assert found.period == (None if found.kind == "dies" else world.generation - transient)


def test_objects_across_the_seam_of_a_torus():
    found = lg.identify(lg.parse("2o20$2o!").replace(board="torus:21x21") | GLIDER.shift(13, 3))
    assert (found.period, named(found)) == (84, {"block": 1, "glider": 1})


def test_a_random_order_is_only_ever_called_still():
    blinker = lg.World([[1, 1, 1]], "B3/S012345678", "torus:6x6", order="random", seed=1)
    assert lg.identify(blinker).period == 1
    flicker = lg.World([[1]], "B012345678/S", "torus:3x3", order="random", seed=1)
    assert lg.identify(flicker, generations=50).kind == "undecided"


def test_chaos_is_undecided_within_the_budget():
    found = lg.identify(lg.pattern("rule 30 cone"), generations=300)
    assert (found.kind, found.generations, found.period, found.objects) == (
        "undecided",
        300,
        None,
        None,
    )
    assert lg.identify(lg.pattern("maze seed"), seconds=None).kind == "undecided"


def test_the_commands(command):
    status, out, _ = command("identify", "R-pentomino", "--json")
    facts = json.loads(out)
    assert (status, facts["kind"], facts["lifespan"], facts["objects"]["xs4_33"]) == (
        0,
        "settles",
        1103,
        8,
    )
    assert facts.keys() >= {"period", "displacement", "apgcode"}
    assert command("identify", "gosper glider gun", "--area", "0,0,4,9")[1].startswith("block")
    assert re.search(r"6 +glider +xq4_153", command("identify", "R-pentomino")[1])
    assert json.loads(command("run", "acorn", "--until-stable", "--json")[1])["generation"] == 5206
    status, out, err = command("run", "acorn", "--until-stable", "-g", 100, "--json")
    assert (status, json.loads(out)["generation"], "not found to be stable" in err) == (
        3,
        100,
        True,
    )
    assert "never becomes stable" in command("run", "gosper glider gun", "--until-stable")[2]


# These files hold more than their words describe: a ship that gets eaten, a gun, a tagalong.
MISDESCRIBED = {"killercandlefrobraseatinghwss.rle", "newgun2.rle", "stilllifetagalong.rle"}


@pytest.mark.slow
def test_periods_are_those_that_lifewiki_states(corpus):
    tally = Counter()
    with zipfile.ZipFile(corpus / "lifewiki.zip") as archive:
        for name in archive.namelist():
            if not name.endswith(".rle") or "_synth" in name or name in MISDESCRIBED:
                continue
            text = archive.read(name)
            notes = " ".join(re.findall(r"^#C (.*?)\r?$", text.decode("latin-1"), re.MULTILINE))
            coded = re.fullmatch(r"\d+p(\d+)(?:h(\d+)v(\d+))?(?:\.\d+)?\.rle", name)
            told = re.search(
                r"(?i)period[- ](\d+) (?:[\w/-]+ ){0,3}?(?:oscillator|spaceship)", notes
            )
            if (coded or told) and (pattern := lg.parse(text)).population < 3000:
                found = lg.identify(pattern, seconds=None)
                assert (found.lifespan, found.period) == (0, int((coded or told)[1])), name
                if coded and coded[2]:
                    assert sorted(map(abs, found.displacement)) == sorted(
                        map(int, coded.groups()[1:])
                    )
                tally[found.kind] += 1
    assert tally["oscillator"] > 200
    assert tally["spaceship"] > 40
