"""The rules that have built-in names."""

from typing import NamedTuple


class NamedRule(NamedTuple):
    """A well-known rule, as `lifegame rules` lists it."""

    name: str
    spelling: str
    description: str
    aliases: tuple[str, ...] = ()


FAMOUS = [
    NamedRule(
        "Life",
        "B3/S23",
        "Conway's rule: shapes that rest, blink or fly",
        ("Conway", "Conway's Life", "Game of Life"),
    ),
    NamedRule("HighLife", "B36/S23", "like Life, with a small pattern that copies itself"),
    NamedRule("Day & Night", "B3678/S34678", "live and dead cells behave alike"),
    NamedRule("Seeds", "B2/S", "every cell dies at once, yet most patterns explode"),
    NamedRule("Life without Death", "B3/S012345678", "ink that only spreads, sending out ladders"),
    NamedRule("Maze", "B3/S12345", "grows a maze of short corridors"),
    NamedRule("Mazectric", "B3/S1234", "grows a maze of longer, straighter corridors"),
    NamedRule("Coral", "B3/S45678", "grows slowly into a solid, veined mass"),
    NamedRule("Replicator", "B1357/S1357", "every pattern turns into copies of itself"),
    NamedRule("Fredkin", "B1357/S02468", "makes copies too, and keeps the original"),
    NamedRule("2x2", "B36/S125", "patterns of 2x2 blocks stay made of blocks"),
    NamedRule("34 Life", "B34/S34", "many small oscillators, but large soups explode"),
    NamedRule("Amoeba", "B357/S1358", "seething areas with shifting outlines"),
    NamedRule("Anneal", "B4678/S35678", "a vote that merges noise into smooth blobs"),
    NamedRule("Assimilation", "B345/S4567", "diamonds that fill in and absorb each other"),
    NamedRule("Coagulations", "B378/S235678", "spreads, and leaves solid clots behind"),
    NamedRule("Diamoeba", "B35678/S5678", "solid diamonds with restless edges"),
    NamedRule("DotLife", "B3/S023", "Life in which a lone cell survives"),
    NamedRule("DryLife", "B37/S23", "close to Life, but large soups keep growing"),
    NamedRule("Gnarl", "B1/S1", "one cell grows into a lace of squares"),
    NamedRule("Long Life", "B345/S5", "oscillators of very long periods"),
    NamedRule("Morley", "B368/S245", "settles fast, with slow natural spaceships", ("Move",)),
    NamedRule("Pedestrian Life", "B38/S23", "close to Life, with other spaceships and puffers"),
    NamedRule("Serviettes", "B234/S", "a block unfolds into a patterned rug", ("Persian Rug",)),
    NamedRule("Stains", "B3678/S235678", "blots that spread and then stop"),
    NamedRule("Walled Cities", "B45678/S2345", "activity that stays inside straight walls"),
    NamedRule("Hex Life", "B2/S34H", "a lively rule for six neighbours"),
    NamedRule("Just Friends", "B2-a/S12", "two parents, as long as they do not touch"),
    NamedRule("tlife", "B3/S2-i34q", "Life with two shapes changed, and a T that flies"),
    NamedRule("Brian's Brain", "/2/3", "cells fire, rest and recover; nearly everything flies"),
    NamedRule("Star Wars", "345/2/4", "fleets of ships among fixed stations"),
    NamedRule("Fireworks", "2/13/21", "bursts with long fading trails"),
    NamedRule(
        "Bugs",
        "R5,C0,M1,S34..58,B34..45,NM",
        "round creatures that crawl, with 120 neighbours",
        ("Bosco", "Bosco's Rule"),
    ),
    NamedRule(
        "Majority", "R4,C0,M1,S41..81,B41..81,NM", "each cell follows the 9x9 vote, so blobs form"
    ),
    NamedRule(
        "two-species",
        "Species/0to1=2..3/1to1=4..5,7,9/1to2=6,8,10/2to2=7..11",
        "one species mutates into a second, and both persist",
    ),
    NamedRule("WireWorld", "WireWorld", "electrons run along wires, for building circuits"),
    NamedRule("LifeHistory", "LifeHistory", "Life that marks wherever a cell has lived"),
    NamedRule("rule 30", "rule 30", "on a line: one cell makes lasting chaos"),
    NamedRule("rule 90", "rule 90", "on a line: one cell draws Sierpinski's triangle"),
    NamedRule("rule 110", "rule 110", "on a line: particles that can compute anything"),
    NamedRule("rule 184", "rule 184", "on a line: cars in one lane of traffic"),
]
"""A file whose title is one of these names is taken to be under that rule."""

FURTHER = [
    NamedRule(
        "BBM",
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
        "in 2x2 blocks: billiard balls that bounce, and can run backwards",
        ("Billiard Ball Machine",),
    ),
    NamedRule(
        "Critters",
        "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0",
        "in 2x2 blocks: gliders escape from a soup, and it can run backwards",
    ),
    NamedRule(
        "Single Rotation",
        "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15",
        "in 2x2 blocks: a block of one cell turns, and no other changes",
        ("MargSingRot",),
    ),
    NamedRule(
        "HPP Gas",
        "M0,8,4,12,2,10,9,14,1,6,5,13,3,11,7,15",
        "in 2x2 blocks: particles fly diagonally, and scatter when they meet",
    ),
    NamedRule(
        "Tron",
        "M15,1,2,3,4,5,6,7,8,9,10,11,12,13,14,0",
        "in 2x2 blocks: only the empty and the full ones change",
    ),
    NamedRule(
        "Sand", "M0,4,8,12,4,12,12,13,8,12,12,14,12,13,14,15", "in 2x2 blocks: grains fall down"
    ),
    NamedRule(
        "Triangular Life",
        "B45/S34L",
        "on triangles, each of which has twelve neighbours",
        ("Life 3445",),
    ),
    NamedRule(
        "Hexrule b2o", "B2o/S2m34H", "on hexagons, where the arrangement of two neighbours matters"
    ),
    NamedRule("Immigration", "Immigration", "Life in two colours, which newborn cells inherit"),
    NamedRule("QuadLife", "QuadLife", "Life in four colours, which newborn cells inherit"),
    NamedRule("LifeSuper", "LifeSuper", "LifeHistory with inherited colours, and labels"),
    NamedRule(
        "LifeInvestigator",
        "LifeInvestigator",
        "Life among fixed cells that count as alive, kill or give birth",
        ("StateInvestigator", "ExtendedLife"),
    ),
    NamedRule(
        "SparklessLife",
        "B3/S23|B/S1c2345678",
        "Life that takes turns with a rule that removes lone cells",
    ),
    NamedRule("AntiLife", "B0123478/S01234678", "Life with live and dead cells swapped"),
    NamedRule("Bacteria", "B34/S456", "a colony that spreads slowly"),
    NamedRule("Castles", "B3678/S135678", "grows into solid, ragged masses"),
    NamedRule("Corrosion of Conformity", "B3/S124", "a soup spreads slowly, and does not settle"),
    NamedRule("DrighLife", "B367/S23", "HighLife and DryLife in one"),
    NamedRule("EightLife", "B3/S238", "Life in which a surrounded cell survives", ("Pulsar Life",)),
    NamedRule("Electrified Maze", "B45/S12345", "a maze that stays inside its rectangle"),
    NamedRule("Flock", "B3/S12", "soups settle into tiny objects"),
    NamedRule("Gems", "B3457/S4568", "dense clumps with smooth outlines"),
    NamedRule("Geology", "B3578/S24678", "continents of live and dead cells drift"),
    NamedRule("Grounded Life", "B35/S23", "close to Life, but its glider does not fly"),
    NamedRule("H-Trees", "B1/S012345678", "one cell grows branches that fill the plane"),
    NamedRule("Holstein", "B35678/S4678", "live and dead cells behave alike, and form patches"),
    NamedRule("HoneyLife", "B38/S238", "Pedestrian Life and EightLife in one"),
    NamedRule("Iceballs", "B25678/S5678", "solid patches grow out of noise"),
    NamedRule("IronLife", "B36/S238", "HighLife and EightLife in one"),
    NamedRule("Live Free or Die", "B2/S0", "only a cell with no neighbours survives"),
    NamedRule("LowDeath", "B368/S238", "HighLife and HoneyLife in one"),
    NamedRule("LowLife", "B3/S13", "soups settle into tiny objects"),
    NamedRule("Maze with Mice", "B37/S12345", "a maze in whose corridors cells run to and fro"),
    NamedRule(
        "Mazectric with Mice",
        "B37/S1234",
        "a maze of long corridors, in which cells run to and fro",
    ),
    NamedRule(
        "Plow World",
        "B378/S012345678",
        "no cell dies, and more are born than in Life without Death",
    ),
    NamedRule("Pseudo Life", "B357/S238", "its soups look like Life's"),
    NamedRule("Snakeskin", "B1/S134567", "spreads at full speed, in a scaly texture"),
    NamedRule("SnowLife", "B3/S1237", "a soup spreads slowly, like flickering snow"),
    NamedRule("Star Trek", "B3/S0248", "soups settle into a field of dots"),
    NamedRule("Vote", "B5678/S45678", "each cell follows the 3x3 majority"),
    NamedRule("LeapLife", "B2n3/S23-q", "Life with two shapes changed, and other spaceships"),
    NamedRule(
        "Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", "soups settle into dots and round flakes"
    ),
    NamedRule("Salad", "B2i34c/S2-i3", "Life with three shapes changed"),
    NamedRule("Goat Flock", "B2in3/S123a", "a livelier Flock"),
    NamedRule(
        "Omosso", "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n", "soups thin out to a few scattered objects"
    ),
    NamedRule("tHighLife", "B36/S2-i34q", "tlife and HighLife in one"),
    NamedRule("tDryLife", "B37/S2-i34q", "tlife and DryLife in one"),
    NamedRule("Banners", "2367/3457/5", "soups fade to scattered small objects"),
    NamedRule("BelZhab", "23/23/8", "waves, as in the Belousov-Zhabotinsky reaction"),
    NamedRule("Bloomerang", "234/34678/24", "broad waves that curl"),
    NamedRule("Bombers", "345/24/25", "ships with long tails, among fixed stations"),
    NamedRule("Brain 6", "6/246/3", "a relative of Brian's Brain, with ragged fronts"),
    NamedRule("Burst", "0235678/3468/9", "soups settle into a field of dots"),
    NamedRule("Faders", "2/2/25", "sparks wander through the trails that they leave"),
    NamedRule("Frogs", "12/34/3", "small, quick objects"),
    NamedRule("Frozen Spirals", "356/23/6", "fronts spread in diamonds"),
    NamedRule("Lava", "12345/45678/8", "a churning mass inside a rectangle"),
    NamedRule("Meteor Guns", "01245678/3/8", "a dense mass that spreads slowly"),
    NamedRule("Nova", "45678/2478/25", "solid blocks send out long rays"),
    NamedRule("Prairie on Fire", "345/34/6", "wandering patches of flame"),
    NamedRule("RainZha", "2/23/8", "square waves from restless centres"),
    NamedRule("SediMental", "45678/25678/4", "solid islands grow, and send out ships"),
    NamedRule("Spirals", "2/234/5", "soups turn into diamond-shaped spirals"),
    NamedRule("Sticks", "3456/2/6", "ships fly out of a growing thicket"),
    NamedRule("Swirl", "23/34/8", "soups fade to scattered small objects"),
    NamedRule("Transers", "345/26/5", "sparse traffic of small ships"),
    NamedRule("Worms", "3467/25/6", "thin trails of ships"),
    NamedRule(
        "Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", "a relative of Bugs, with 440 neighbours"
    ),
    NamedRule("Globe", "R8,C0,M1,S164..224,B74..252,NM", "dense soups become rings and bands"),
    NamedRule("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "grows a lattice of thick bars"),
    NamedRule("Factorio", "R3,C2,S2,B3,N+", "neighbours lie in a cross, up to three cells away"),
    NamedRule(
        "Marine", "R2,C2,S4,6-9,B6-8,N@03DDEF", "a lopsided neighbourhood, so up and down differ"
    ),
    NamedRule(
        "code 777", "code 777", "on a line, in three states: one cell draws nested triangles"
    ),
    NamedRule(
        "code 1599",
        "code 1599",
        "on a line, in three states: one cell grows a wandering, tangled trunk",
    ),
]

OLD_NAMES = {
    "ExtendedTLife": "B3/S23-i34qInvestigator",
    "LeapInvestigator": "B2n3/S23-qInvestigator",
    "EightInvestigator": "B3/S238Investigator",
    "PedestrianInvestigator": "B38/S23Investigator",
    "MerryInvestigator": "B3-eq4ciqt5ky/S2-c3-k4yz5i8Investigator",
}
"""Names that older files use. They are read, but not listed."""
