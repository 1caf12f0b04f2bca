"""In Chromium and in Firefox, a page's cells are those of the reference engine."""

import json
from itertools import cycle

import pytest
from support import R_PENTOMINO, WIDE_TABLE, random_rule, reference, soup_for

import lifegame as lg

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Golly runs it differently")]

# It uses only the page's own controls, and returns what Copy gives after each action.
DRIVE = """async (actions) => {
    const find = (selector) => document.querySelector(selector);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
    while (find(".loading") && find("#failure").hidden) await pause();
    const copies = [];
    for (const [action, value] of actions) {
        if (action === "step") for (let n = 0; n < value; n++) find("[data-do=step]").click();
        if (action === "rule") (find("#rule-text").value = value), find("#set-rule").click();
        if (action === "open") (find("#text").value = value), find("#open-text").click();
        if (action === "run") {
            find("#run").click();
            while (+find("#generation").textContent.replaceAll(",", "") < value) await pause();
            find("#run").click();
        }
        find("#copy").click();
        copies.push(find("#text").value);
    }
    return copies;
}"""
FAMILIES = [
    *["life-like", "hexagonal", "von-neumann", "hensel", "map", "wolfram", "generations"],
    *["hensel-generations", "isotropic-hexagonal", "tripod", "triangular", "margolus"],
    *["history", "super", "investigator", "line"],
]
NAMED = ["WireWorld", "two-species", "Immigration", "QuadLife", "code 20 k2 r2", "/2/256"]
ALTERNATING = ["B3/S23|B2a/S12", "B4/S345L|B45/S34L"]
FILLING = ["B017/S01", "B0123478/S34678", "Critters"]
STRAIGHT_BOARDS = ["torus:34x18", "box:20x34", "fixed:18x22", "torus:22+2x18"]
FOLDED_BOARDS = ["klein:19x17", "klein:21*+1x9", "cross:17x19", "sphere:19", "torus:1x3"]


def soup(rule, board, seed):
    board = lg.Pattern().replace(board=board).board
    size = board.area.size if board.area else (20, 1 if rule.transition.lattice.is_line else 12)
    cells = lg.Pattern.from_numpy(soup_for(rule, *size, seed))
    # On the plane it lies across the edges of four tiles.
    placed = cells if board.area else cells.shift(-10, -6)
    return placed.replace(rule=rule, board=board, generation=seed % 2)


def cases():
    rules = [random_rule(family, seed) for seed, family in enumerate(FAMILIES, start=1)]
    table = lg.parse(WIDE_TABLE).rule
    boards = cycle(STRAIGHT_BOARDS)
    for seed, rule in enumerate([*map(lg.Rule, rules + NAMED + ALTERNATING + FILLING), table]):
        yield soup(rule, "plane", seed)
        yield soup(rule, next(boards), seed + 1)
    for seed, board in enumerate([*FOLDED_BOARDS, "fixed:9x7"]):
        yield from (soup(rule, board, seed) for rule in (lg.Rule("Brian's Brain"), table))
    for rule, board in [("rule 1", "plane"), ("rule 151", "plane"), ("rule 30", "ring:37")]:
        yield soup(lg.Rule(rule), board, 0)


@pytest.fixture
def in_both(browser, firefox, tmp_path):
    """Makes a page, acts on it in each browser, and yields the patterns that it then shows."""
    page = browser.new_page()

    def run(pattern, actions, **options):
        address = lg.record(pattern, tmp_path / "page.html", **options).path.as_uri()
        page.goto(address)
        firefox.open(address)
        in_firefox = firefox.value_of(f"({DRIVE})({json.dumps(actions)})")
        for copies in (page.evaluate(DRIVE, actions), in_firefox):
            yield [lg.parse(each) for each in copies]

    yield run
    page.close()


def check_follows(shown, start):
    assert (shown.rule, shown.board or lg.Plane()) == (start.rule, start.board or lg.Plane())
    assert shown == reference(start, shown.generation - start.generation), str(start.rule)


@pytest.mark.parametrize("half", [0, 1])
def test_each_family_on_each_board(in_both, half):
    for start in list(cases())[half::2]:
        actions = [("step", 0), ("step", 1), ("step", 4), ("open", lg.dumps(start)), ("step", 2)]
        for shown in in_both(start, actions):
            assert [each.generation - start.generation for each in shown] == [0, 1, 5, 0, 2]
            for each in shown:
                check_follows(each, start)


def test_typed_rules_and_long_runs(in_both):
    for shown in in_both(R_PENTOMINO, [("step", 1103)]):
        assert shown[0].population == 116
    for board in ("plane", "klein:19x17", "fixed:18x22"):
        start = soup(lg.Rule("Life"), board, 0)
        typed = ["b36/s23", "B017/S01", "34678/0123478", "Day & Night", "Life"]
        actions = [each for rule in typed for each in [("rule", rule), ("step", 3)]]
        for shown in in_both(start, actions):
            for rule, before, after in zip(typed, shown[::2], shown[1::2], strict=True):
                assert after.generation == before.generation + 3
                check_follows(after, before.replace(rule=rule))
    # These go in long steps, and on the plane through many tidyings of the tiles.
    for start in (lg.pattern("acorn"), lg.pattern("acorn").replace(board="torus:70x50")):
        for (shown,) in in_both(start, [("run", 100_000)], step=33_333, fps=60):
            assert shown == start.advance(shown.generation)
