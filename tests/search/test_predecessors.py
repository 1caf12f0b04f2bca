import zipfile
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from support import FAMILIES, GLIDER, WIDE_TABLE, random_rule, reference, seeds, soup_for

import lifegame as lg
from lifegame.analysis.live_cells import live_cells_of
from lifegame.compiler.targets.cnf.step import has_clauses
from lifegame.search.sat.budget import Budget
from lifegame.search.sat.predecessor_search import PredecessorSearch
from lifegame.search.sat.solvers import Solvers

FEWER = settings().max_examples // 3
WORD = lg.parse(
    "o5b3o2b5ob5o$o6bo3bo5bo$o6bo3bo5bo$o6bo3b4o2b4o$o6bo3bo5bo$o6bo3bo5bo$5ob3o2bo5b5o!"
)
BOARDS = "plane torus:8x6 box:8x6 fixed:8x6 klein:7x6 cross:7x6 sphere:6 tube:0x6 channel:6x0"


@cache
def every_board(width, height):
    cells = np.arange(1 << width * height)[:, None] >> np.arange(width * height) & 1
    return cells.reshape(-1, height, width).astype(np.uint8)


def numbers_of(boards):
    return boards.reshape(len(boards), -1) @ (1 << np.arange(boards[0].size))


def check_against_brute_force(rule, board, generations, targets):
    """`targets` picks boards, given whether each has a predecessor."""
    boards = every_board(*lg.Pattern().replace(board=board).board.area.size)
    has_past = np.zeros(len(boards), bool)
    has_past[numbers_of(lg.evolve(boards, generations, rule=rule, board=board))] = True
    for number in targets(has_past):
        target = lg.Pattern.from_numpy(boards[number]).replace(generation=generations)
        answer = lg.predecessor(target, generations, rule=rule, board=board)
        assert answer.kind == ("found" if has_past[number] else "none")
        assert not answer or reference(answer.pattern, generations) == target


def some_of_each(seed):
    rng = np.random.default_rng(seed)
    return lambda has: [
        n for kind in (has, ~has) for n in rng.permutation(np.flatnonzero(kind))[:4]
    ]


@settings(max_examples=FEWER)
@given(
    st.sampled_from(["life-like", "hensel", "hexagonal", "von-neumann", "margolus", "triangular"]),
    seeds,
    st.integers(1, 3),
)
def test_brute_force_over_a_torus_agrees(family, seed, generations):
    rule = random_rule(family, seed, fills_space=seed % 3 == 0)
    assume(lg.Rule(rule).states == 2)
    check_against_brute_force(rule, "torus:4x4", generations, some_of_each(seed))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_brute_force_agrees_on_every_4x4_torus(seed):
    """A Life-like rule treats shifted, turned and flipped boards alike, so one of each will do."""
    boards = every_board(4, 4)
    turned = [np.rot90(each, n, (1, 2)) for each in (boards, boards[:, ::-1]) for n in range(4)]
    shifts = np.ndindex(4, 4)
    least = np.min([numbers_of(np.roll(t, shift, (1, 2))) for shift in shifts for t in turned], 0)
    assert len(np.unique(least)) == 805
    rule = random_rule("life-like", seed, fills_space=seed == 0)
    check_against_brute_force(rule, "torus:4x4", 1, lambda _: np.unique(least))


@pytest.mark.parametrize("board", ["box:4x3", "fixed:4x4", "klein:4x3", "cross:4x3", "sphere:3"])
def test_brute_force_over_other_boards_agrees(board):
    for seed in range(2):
        check_against_brute_force(random_rule("hensel", seed), board, 1, some_of_each(seed))


@settings(max_examples=FEWER)
@given(st.sampled_from(FAMILIES), seeds, st.sampled_from(BOARDS.split()), st.integers(0, 3))
@example("investigator", 2, "sphere:6", 2)
@example("super", 1, "torus:8x6", 0)
def test_what_has_a_past_gets_one(family, seed, board, generation):
    rule = lg.Rule(random_rule(family, seed, fills_space=seed % 4 == 0))
    soup = lg.Pattern.from_numpy(soup_for(rule, 4, 3, seed))
    start, steps = soup.replace(rule=rule, board=board, generation=generation), 1 + seed % 2
    try:
        target = reference(start, steps)
    except lg.LifeError:  # The rule does not suit the board.
        assume(False)
    assume(all(map(has_clauses, start.dynamics.schedule.phases)))
    answer = lg.predecessor(target, steps, seconds=None)
    assert (answer.kind, answer.pattern.generation) == ("found", generation)
    assert live_cells_of(reference(answer.pattern, steps)) == live_cells_of(target)


@pytest.mark.parametrize("name", ["3", "5", "8x12"])
def test_gardens_of_eden_have_none(corpus, name):
    with zipfile.ZipFile(corpus / "lifewiki.zip") as files:
        garden = lg.parse(files.read(f"gardenofeden{name}.rle"))
    for generations in (1, 3):
        answer = lg.predecessor(garden, generations, seconds=None)
        assert (answer.kind, answer.pattern, bool(answer)) == ("none", None, False)
    assert lg.predecessor(garden.replace(board="torus:2000x2000"), seconds=None).kind == "none"


def test_a_soup_has_a_parent():
    soup = lg.Pattern.random(25, 25, seed=1).advance(5)
    answer = lg.predecessor(soup, seconds=None)
    assert (reference(answer.pattern, 1), answer.pattern.generation) == (soup, 4)


def test_a_word_goes_three_generations_back():
    answer = lg.predecessor(WORD, 3, seconds=None)
    assert reference(answer.pattern, 3) == WORD
    assert WORD.bounds.grown(answer.margin).covers(answer.pattern.bounds)


def test_steps_of_one_generation_keep_to_the_margin_and_can_shrink():
    search = PredecessorSearch(WORD, 2, 5, Solvers(Budget(None, None), 1))
    search.rounds = lambda _: iter([4000])  # As if the one formula for both were too hard.
    search.run(shrinking_seconds=0.2)
    assert (search.kind, search.margin, search.is_smallest) == ("found", 4, False)
    assert reference(search.found, 2) == WORD


def test_a_past_that_must_be_endless_is_undecided_and_not_none():
    # Rule 90 makes one cell from a row of alternate cells that goes on for ever.
    answer = lg.predecessor([1], rule="rule 90", margin=20)
    assert (answer.kind, answer.margin) == ("undecided", 20)
    assert "within a margin of 20, in " in str(answer)
    assert not answer.is_out_of_time


def test_a_margin_that_is_too_narrow_is_no_proof():
    assert lg.predecessor(lg.parse("o!"), margin=0).kind == "undecided"
    assert lg.predecessor(lg.parse("o!"), margin=1).kind == "found"


def test_only_the_cells_near_a_pattern_are_searched():
    far = (GLIDER | GLIDER.shift(10**8, 3)).shift(-(10**30), 10**20 + 1)
    assert lg.predecessor(far).pattern.advance() == far
    in_corner = GLIDER.replace(board="torus:3000x3000")
    assert lg.predecessor(in_corner).pattern.advance() == in_corner


def test_small_finds_the_fewest_cells_that_brute_force_does():
    boards = every_board(4, 4)
    later, populations = numbers_of(lg.evolve(boards, 1)), boards.sum((1, 2))
    for number in later[np.random.default_rng(1).integers(len(boards), size=12)]:
        answer = lg.predecessor(boards[number], board="torus:4x4", small=True, margin=4)
        assert answer.is_smallest
        assert answer.pattern.population == populations[later == number].min()


def test_nothing_comes_from_nothing():
    answer = lg.predecessor(lg.Pattern(), small=True)
    assert (answer.kind, answer.pattern, answer.is_smallest) == ("found", lg.Pattern(), True)
    assert answer


def test_a_past_before_generation_0_keeps_its_phase():
    ball = lg.parse("o!").replace(rule="M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15")
    found = lg.predecessor(ball).pattern
    assert (found.generation, found.advance()) == (1, ball)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rule": "R5,C0,M1,S34..58,B34..45,NM"}, "cannot take R5,C0.*range 5"),
        ({"rule": lg.parse(WIDE_TABLE).rule}, "cannot take Wide.*too large a table"),
        ({"board": "torus:8x8", "order": "in-place"}, "the in-place order"),
        ({"board": "torus:8x8", "alpha": 0.5}, "alpha or noise"),
        ({"rule": "rule 255"}, "no past before generation 0"),
    ],
)
def test_other_rules_are_refused_by_name(settings, words):
    with pytest.raises(lg.LifeError, match=words):
        lg.predecessor(lg.parse("3o!").replace(**settings))


@pytest.mark.parametrize(
    "options",
    [{"generations": 0}, {"margin": -1}, {"seconds": 0}, {"workers": 0}, {"generations": 1.5}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(lg.LifeError, match="must be"):
        lg.predecessor(GLIDER, **options)


def test_what_is_too_large_is_refused_before_any_clause(monkeypatch):
    monkeypatch.setattr("lifegame.search.sat.space.Formula", None)
    for pattern, generations in [(GLIDER, 10**12), (GLIDER.tile(10**5, 10**5, 5, 5), 1)]:
        with pytest.raises(lg.TooLargeError, match="of memory"):
            lg.predecessor(pattern, generations)


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "QuadLife"])
def test_trails_and_colours_need_no_past(rule):
    marked = lg.parse(".A$2.C$3A!", rule).advance(5)
    past = lg.predecessor(marked, 2).pattern
    assert past.rule == marked.rule
    assert past.advance(2).replace(rule="Life") == marked.replace(rule="Life")


def test_a_wall_stays_where_it_is():
    walled = lg.parse("x = 5, y = 1\n3A.F!", "LifeHistory")
    later = lg.predecessor(walled).pattern.advance()
    assert {cell: later.get(*cell) for cell in later if later.get(*cell) != 2} == {
        **dict.fromkeys([(0, 0), (1, 0), (2, 0)], 1),
        (4, 0): 6,
    }
