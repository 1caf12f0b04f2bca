"""What we write, and what the first version wrote, reads back whatever is typed above it."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import arrays, cells_of, states_of

import lifegame as lg

WORDS = ["Glider", "my", "box", "test", "no.", "2", "(copy)", "v1.5", "2024-05-01", "Gen 0", "é"]
titles = st.builds(
    "{}{} {}".format,
    st.sampled_from(["", "", "# ", "!", "// "]),
    st.sampled_from(["Pattern", "Game of Life:", "My"]),
    st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join),
)
size_lines = st.sampled_from(["{w} {h}", "{h} {w}", "{w},{h}", "{h}\n{w}", "{w}x{h}"])
rule_lines = st.sampled_from(["{}", "rule = {}", "Rule: {}", "# {}", "!{}"])


@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "txt", "lif", "csv"])
@settings(max_examples=5 * settings().max_examples)
@given(data=st.data())
def test_what_we_write_reads_back_under_a_title_a_size_and_a_rule(ending, data):
    states = data.draw(st.sampled_from([2, 4])) if ending in ("rle", "mc", "csv") else 2
    array = data.draw(arrays(st.integers(1, 4), states) | arrays(states=states))
    rule = lg.Rule("B36/S23" if states == 2 else "345/2/4")
    pattern = lg.Pattern.from_numpy(array).replace(rule=rule if ending in ("rle", "mc") else None)
    height, width = array.shape
    title, size, rule_line = (
        data.draw(st.none() | each) for each in (titles, size_lines, rule_lines)
    )
    size = size.format(w=width, h=height) if size and width * height > 1 else None
    rule_line = rule_line and rule_line.format(rule)
    above = data.draw(st.permutations(list(filter(None, (title, size, rule_line)))))
    with warnings.catch_warnings(action="error"):
        back = lg.parse("\n".join([*above, lg.dumps(pattern, ending)]))
    assert states_of(back) == states_of(pattern)
    assert back.rule == (rule if rule_line else pattern.rule)
    if ending in ("cells", "txt", "csv"):
        assert cells_of(back) == array.tolist()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("_*_\n__*\n", [[0, 1, 0], [0, 0, 1]]),
        ("___\n___\n", [[0] * 3] * 2),
        ("2.0,3\n4,0\n", [[2, 3], [4, 0]]),
        ("2.0\n3\n", [[2], [3]]),
        ("1.0,2,3\n0,0,1\n", [[1, 2, 3], [0, 0, 1]]),
        ("0,2,3\n3,0,0\n", [[0, 2, 3], [3, 0, 0]]),
        ("0.0,255\n255,0\n", [[0, 255], [255, 0]]),
    ],
)
@pytest.mark.filterwarnings("ignore:its three columns")
def test_what_the_first_version_wrote_still_opens(text, rows):
    assert cells_of(lg.parse(text)) == rows
