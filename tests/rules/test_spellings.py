import contextlib
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAMILIES, GLIDER, lifelike_rules, random_rule, seeds

import lifegame as lg
from lifegame.rules.names import NAMED_RULES


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        *[(text, "B3/S23") for text in ["b3/s23", "b3s23", "S23/B3", "23/3", "B3_S23", "s32b3"]],
        *[(text, "B3/S23") for text in ["Life", " LIFE ", "Conway's Life", "B3 / S23", "B3/23"]],
        ("B234", "B234/S"),
        ("/2", "B2/S"),
        ("23/", "B/S23"),
        ("B/S", "B/S"),
        ("high-life", "B36/S23"),
        ("Day and Night", "B3678/S34678"),
        ("2x2", "B36/S125"),
    ],
)
def test_spellings(typed, canonical):
    assert str(lg.Rule(typed)) == canonical


@given(lifelike_rules)
def test_a_rule_is_a_value_that_its_spelling_gives_back(text):
    rule = lg.Rule(text)
    assert {lg.Rule(str(rule)), pickle.loads(pickle.dumps(rule))} == {rule}


@pytest.mark.parametrize("named", NAMED_RULES, ids=lambda named: named.name)
def test_named_rules_are_listed_in_canonical_form(named):
    assert str(lg.Rule(named.name)) == named.spelling


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("B39/S23", "9 is more than"),
        ("Hihglife", "did you mean HighLife"),
        ("", "unknown rule"),
        ("B3/S23 and more", "B3/S23 and more"),
        ("B3/S23:T5,5", "names a board"),
        (None, "a rule is text"),
    ],
)
def test_wrong_rules_are_explained(typed, message):
    with pytest.raises(lg.RuleError, match=message):
        lg.Rule(typed)


LIFE_AS_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("b2s34h", "B2/S34H"),
        ("34/2H", "B2/S34H"),
        ("B13/S012v", "B13/S012V"),
        ("B2nic/S", "B2cin/S"),
        ("B2ceikn_S12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2aceikn3/S", "B23/S"),
        ("B2-aceikn3/S", "B3/S"),
        (LIFE_AS_MAP + "==", "B3/S23"),
        (LIFE_AS_MAP + "/5", "23/3/5"),
        ("w22", "W22"),
        *[(text, "/2/3") for text in ["B2/S/3", "B2/S/C3", "g3b2s", "Brian's Brain"]],
        ("23/3/2", "B3/S23"),
        ("B2/S34H/C4", "34/2/4H"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r5, c2, s33-57, b34-45", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R2,C3,S11,6-8,9,B,NN", "R2,C3,S6-9,11,B,NN"),
        ("R1,C1,M0,S2..3,B3..3,NM", "B3/S23"),
        ("Rule-90", "rule 90"),
        ("rule 6 LR", "rule 90"),
        ("rule 6 LC", "rule 60"),
        ("species/0to1=3/1to1=2-3", "B3/S23"),
        ("B3/S23History", "LifeHistory"),
        ("highlife history", "B36/S23History"),
        ("LifeHSuper", "B3/S23HSuper"),
        ("StateInvestigator", "LifeInvestigator"),
        ("LeapInvestigator", "B2n3/S23-qInvestigator"),
        ("B/SVHistory", "MAPAAAAAAHistory"),
        ("b2os2m34h", "B2o/S2m34H"),
        ("B2om/S2omp3H", "B2-p/S23H"),
        ("B2omp/S34H", "B2/S34H"),
        ("b2s13ht", "B2/S13HT"),
        ("b45s34xl", "B45/S34XL"),
        *[(text, "34/45/5L") for text in ["B45/S34/5L", "B45/S34/C5L", "B45/S34L/5"]],
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
        ("Life | Seeds", "B3/S23|B2/S"),
        ("Life|B3/S23", "B3/S23"),
        ("R2,C2,S1,3,B2,NM|R2,C2,S2,4,B3,NM", "R2,C2,S1,3,B2,NM|R2,C2,S2,4,B3,NM"),
        ("r2b7t8s5t9", "R2,C0,M1,S5..9,B7..8,NM"),
        ("g4r2b7t8s5t9", "R2,C4,M1,S5..9,B7..8,NM"),
        ("r2b0000c0s0005e0z", "R2,C2,S0,6-9,11,B7-8,NM"),
        ("B3S23G3", "23/3/3"),
        ("R1,C2,S2-3,B3,N#", "B3/S23"),
        ("r1,c3,m1,s2..3,b3..3,nw111101111,a20", "R1,C3,S2-3,B3,NW111101111,A20"),
        ("R1,C2,M1,S3..7,B3..6,NG", "R1,C2,S2-6,B3-6,NG"),
        ("Code 777, k=3, r=1", "code 777"),
        ("code 20 r2 k2", "code 20 k2 r2"),
        ("code 10 k2", "rule 150"),
        ("rule 1771476585, r=2", "rule 1771476585 r2"),
        ("Species/N=V/1to2=3,1,2/0to1=1", "Species/N=V/0to1=1/1to2=1..3"),
    ],
)
def test_spellings_of_the_other_families(typed, canonical):
    assert str(lg.Rule(typed)) == canonical


@pytest.mark.filterwarnings("ignore:Golly runs it differently")
@pytest.mark.parametrize("family", FAMILIES)
@given(seed=seeds, fills_space=st.booleans())
def test_the_canonical_spelling_parses_back_and_survives_saving(family, seed, fills_space):
    rule = lg.Rule(random_rule(family, seed, fills_space))
    assert lg.Rule(str(rule)) == rule
    for ending in ("rle", "mc"):
        assert lg.parse(lg.dumps(GLIDER.replace(rule=rule, board="box:10"), ending)).rule == rule


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("B3/S1-5", "'1-5'"),
        ("rule -1", "unknown rule"),
        ("B1a/S", "'1a' is no shape of 1 neighbours"),
        ("B3/S23x", "'3x' is no shape"),
        ("B3/S8c", "takes no letters"),
        ("B3/S23!", "'!' has no meaning after B3/S23"),
        ("B3/S23/4/5", "'/5' has no meaning"),
        ("B3/S23HV", "twice"),
        ("B27/S3H", "7 is more than a cell's 6"),
        ("B2a/S3H", "'a': with H the letters are o, m and p"),
        ("B2o/S3V", "V takes no letters"),
        ("B5o/S3H", "'5o' is no shape of 5 hexagonal neighbours"),
        ("B4/S1HT", "4 is more than a cell's 3"),
        ("B2o/S1HT", "without letters"),
        ("B4/S1LE", "4 is more than a cell's 3"),
        ("B3/SXLV", "10 is more than a cell's 9"),
        ("M0,1,2", "16 numbers, not 3"),
        ("M0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,16", "from 0 to 15"),
        ("M1,0,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "starts with 0, or else"),
        ("R2,C2,S1,B2,N@FF", "takes 6 digits at range 2, not 2"),
        ("R1,C2,S1,B2,NW1111", "takes 9 or 18 digits"),
        ("R1,C3,S1,B2,NW111101111,01", "3 states, and gives weights to 2"),
        ("R1,C2,S1,B2,N@QQ", "hexadecimal"),
        ("R51,C2,S1,B2,NG", "at most 50"),
        ("R1,C2,S13,B2,NL", "13 is outside"),
        ("B3/S23|B2/S|B1/S", "exactly two"),
        ("B3/S23|B2/S34H", "same neighbourhood"),
        ("B3/S23|/2/3", "2 and 3 states"),
        ("B3/S23|B03/S", "fills empty space"),
        ("BBM|Critters", "fills empty space"),
        ("Life|Nonesuch", "'Nonesuch' is no spelling"),
        ("/2/3History", "two states"),
        ("B03/S23History", "highest count"),
        ("W30Super", "Wolfram"),
        ("B9/S23History", "9 is more than"),
        ("rule 4294967296 r2", "past 4,294,967,295"),
        ("rule 1 r4", "radius of 1 to 3"),
        ("code 2187", "past 2,186"),
        *[(name, f"does not run .*{name}") for name in ("JvN29", "Nobili32", "Hutton32")],
        *[(text, "does not run 3-D") for text in ("3D4,5/5", "3D5..7/6F")],
        *[(text, "does not run deficient") for text in ("B2/S/D", "b2-a3s23d", "B2/S_deficient")],
        *[(text, "extended Generations") for text in ("23/3/1-1-1", "B3/S23/G0-2-1", "b2s23d1-2")],
        ("23/3/1", "from 2 to 256, not 1"),
        ("23/3/300", "not 300"),
        ("MAPARYXfhZo", "86, 22 or 6"),
        ("W31", "even number"),
        ("rule 256", "past 255"),
        ("R501,C0,M0,S1..2,B1..2,NM", "R501"),
        ("R2,C0,M0,S1..99,B1..2,NM", r"1\.\.99 is outside"),
        ("R2,C0,M0,S5..2,B1..2,NM", r"'5\.\.2'"),
        ("R2,C0,M0,S1..2,B1..2,NQ", "'NQ'"),
        ("R2,C0,M0,S1..2,B1..2,NM,Z4", "'Z4'"),
        ("R2,C0,S1..2", "no B part"),
        ("Species/0to1=3/0to2=3", "two clauses"),
        ("Species/0to1=99", "99 is outside"),
        ("Species/0>1=3", "'0>1=3'"),
        ("Species/N=1,1/0to1=1", "odd number"),
        ("Species/C=3/T=AAAA", "damaged"),
        ("WireWrold", "did you mean WireWorld"),
    ],
)
def test_the_wrong_part_is_shown(typed, message):
    with pytest.raises(lg.RuleError, match=message):
        lg.Rule(typed)


@given(st.text("BSRCMNHVWLGabceikmopt0123456789/_-,.:|@# ", max_size=20))
def test_any_text_gives_a_rule_or_a_life_error(text):
    with contextlib.suppress(lg.LifeError):
        assert lg.Rule(str(rule := lg.Rule(text))) == rule


def test_only_a_life_like_rule_gives_its_counts():
    assert lg.Rule("HighLife").transition.lifelike_counts == ({3, 6}, {2, 3})
    others = "B2/S34H B2/S13HT B2/S1V B45/S34L 23/3/3 B2-a/S12 Bugs LifeHistory Critters Factorio"
    assert not any(lg.Rule(each).transition.lifelike_counts for each in others.split())
