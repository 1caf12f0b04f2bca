"""Any bytes give a pattern or a LifeError, and every writer round-trips."""

import contextlib
import gzip
import io
import os
import re
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import GUN, arrays, at_origin, patterns

import lifegame as lg

many = settings(max_examples=10 * settings().max_examples)


def samples():
    texts = [lg.dumps(GUN, ending) for ending in ("rle", "mc", "cells", "txt", "lif", "csv")]
    texts += [
        lg.dumps(lg.pattern("butterfly").replace(board="klein:9*x8"), ending)
        for ending in ("rle", "mc")
    ]
    texts += [
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
        "#Life 1.05\n#R 23/3\n#P -1 2\n.*\n**",
        "#MCell 4\n#GAME Generations\n#RULE /2/40\n#BOARD 8x6\n#WRAP 1\n#L .A$2aA",
        ",0,1,2\n0,0,1.0,0\n1,0,0,1\n2,1,1,1",
        "x = 1, y = 1, rule = Species/C=3/N=1,0,1/0to1=1..2:T4+1,4\no!",
        "x = 1, y = 1, rule = R2,C3,S1-3,5,B2,NN\no!",
        "o!\n@RULE "
        "T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n"
        "var a={1,2}\n0,a,0,0,0,a\n@COLORS\n1 2 3 4",
        "o!\n@RULE "
        "T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3",
    ]
    np.save(array := io.BytesIO(), np.eye(3))
    Image.new("1", (9, 5)).save(image := io.BytesIO(), "PNG")
    return [
        *map(str.encode, texts),
        array.getvalue(),
        image.getvalue(),
        gzip.compress(b"3o!", mtime=0),
    ]


scraps = st.binary(max_size=4) | st.sampled_from(
    [
        *(bytes([c]) for c in b'0129 \n\r\t,;.-$!#*=:/"[]{}xobAyp@'),
        b"9" * 25,
        b"9" * 5000,
        "\u0663\u00b2".encode(),
    ]
)


def reads_or_refuses(data):
    with (
        contextlib.suppress(lg.LifeError),
        warnings.catch_warnings(action="ignore", category=lg.LifeWarning),
    ):
        assert isinstance(repr(lg.parse(data)), str)


@many
@given(st.lists(scraps, max_size=30))
def test_any_bytes(pieces):
    reads_or_refuses(b"".join(pieces))


@many
@given(
    st.sampled_from(samples()),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), scraps), max_size=4),
)
def test_damaged_files(data, edits):
    for place, removed, added in edits:
        start = int(place * len(data))
        data = data[:start] + added + data[start + removed :]
    reads_or_refuses(data)


@pytest.mark.parametrize("ending", ["cells", "txt", "csv", "npy", "csv.gz", "npy.gz"])
@given(data=st.data())
def test_writers_of_whole_fields_round_trip(tmp_path_factory, ending, data):
    states = 2 if ending in ("cells", "txt") else data.draw(st.sampled_from([2, 4, 256]))
    array = data.draw(arrays(st.integers(1, 4), states) | arrays(states=states))
    lg.save(
        lg.Pattern.from_numpy(array), path := tmp_path_factory.getbasetemp() / f"field.{ending}"
    )
    back = lg.load(path)
    assert np.array_equal(back.to_numpy(back.frame), array)


@pytest.mark.parametrize(
    "rows", [[[0, 1, 2], [1, 0, 0]], [[1, 2, 3], [2, 0, 0], [3, 0, 1]], [[10], [3]]]
)
def test_tables_that_look_like_something_else_round_trip(rows):
    assert lg.parse(lg.dumps(lg.Pattern.from_numpy(rows), "csv")) == lg.Pattern.from_numpy(rows)


@given(patterns(offsets=st.integers(-(10**17), 10**17)))
def test_life_106_round_trips_with_its_positions(pattern):
    assert lg.parse(lg.dumps(pattern, "lif")) == pattern


@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "txt", "lif", "csv"])
def test_an_empty_pattern_round_trips(ending):
    assert not lg.parse(lg.dumps(lg.Pattern(), ending))


@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "txt", "lif", "csv"])
@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        "A title, 2nd try\n\n{}".format,
        "\n{}\n\n".format,
        lambda text: text.replace("\n", " \r\n"),
    ],
)
def test_other_case_titles_and_line_ends_read_the_same(ending, change):
    assert at_origin(lg.parse(change(lg.dumps(GUN, ending)))) == GUN


CAPPED = """
import gzip, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
import lifegame as lg
try:
    lg.parse({})
except lg.LifeError as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gzip.compress(b'b' * 10**7) * 500", "of memory|past the limit"),
        ("gzip.compress(gzip.compress(gzip.compress(gzip.compress(b'o!'))))", "3 times"),
        (r"b'\n' * 30_000_000 + b'o!'", "lines, past the limit"),
        ("'2000000000o!'", "past the limit"),
        ("'99o32$' * 9_000_000", "of memory"),
        (r"'[M2]\n4001 0 0 0 0'", "level"),
        ("b'P4 20000 20000 '", "past the limit"),
        (
            r"'o!\n@RULE T\n@TABLE\nn_states:9\nneighborhood:Moore\nvar "
            r"a={1}\n' + 'var a={a,a}\n' * 99 + '0'",
            "entries",
        ),
    ],
)
def test_limits_hold_under_a_memory_cap(content, message):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", CAPPED.format(content)],
        capture_output=True,
        text=True,
        check=True,
        env=environment,
    )
    assert re.search(message, done.stdout)
