import json
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from support import GLIDER

import lifegame as lg

FRAMES = np.random.default_rng(1).integers(0, 3, (7, 5, 6))
LIVE = (0x14, 0x30, 0x4F)
SQUARE = {"a": (0, 0), "b": (1, 0), "c": (1, 1), "d": (0, 1)}


def pixels_of(path):
    with Image.open(path) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def test_an_array_of_frames_is_shown_as_it_is(tmp_path):
    lg.record(FRAMES, path := tmp_path / "a.gif", cell_size=1)
    shown = np.array(pixels_of(path)).reshape(-1, 3)
    assert len({(state, *colour) for state, colour in zip(FRAMES.ravel(), shown, strict=True)}) == 3
    assert len(np.unique(shown, axis=0)) == 3
    for options, index in [({}, 6), ({"start": 0}, 0), ({"start": 2}, 2)]:
        lg.record(FRAMES, path := tmp_path / "a.png", **options)
        assert (lg.load(path), lg.load(path).rule) == (lg.Pattern.from_numpy(FRAMES[index]), None)
    assert lg.record(FRAMES, start=1, step=2, mode="age").frames == 3
    assert lg.record(FRAMES[:, :, :5] > 0, rule="Triangular Life").frames == 7


def test_a_trajectory_looks_like_its_world(tmp_path):
    world = lg.World(GLIDER, "B2/S34H", "torus:8x8")
    lg.record(world, tmp_path / "a.gif", frames=4)
    lg.record(lg.trajectory(world, 3), tmp_path / "b.gif", rule="B2/S34H")
    assert np.array_equal(pixels_of(tmp_path / "a.gif"), pixels_of(tmp_path / "b.gif"))


@pytest.mark.parametrize(
    ("frames", "options", "problem"),
    [
        (FRAMES, {"frames": 8}, "end at 6"),
        (FRAMES, {"start": 7}, "end at 6"),
        (FRAMES, {"alpha": 0.5}, "has run already"),
        (FRAMES, {"mode": "fate"}, "no fates"),
        (FRAMES, {"rule": "Life"}, "no state 2"),
        (FRAMES[None], {}, "one board of a batch"),
        (FRAMES[:0], {}, "shape"),
        ([GLIDER, GLIDER], {}, "lose their positions"),
        (FRAMES / 2, {}, "whole number"),
        (lg.GraphWorld([(0, 1)]), {"mode": "age"}, "only states"),
        (lg.GraphWorld([(0, 1)]), {"positions": {0: (0, 0)}}, "node 1 has no position"),
        (lg.GraphWorld([(0, 1)]), {"positions": [[0, 0], [1, np.nan]]}, "for each of 2 nodes"),
        (lg.GraphWorld([(0, 9000)]), {}, "needs its positions"),
        (lg.GraphWorld([]), {}, "no nodes"),
    ],
)
def test_refusals(frames, options, problem):
    with pytest.raises(lg.LifeError, match=problem):
        lg.record(frames, **options)


def test_each_node_is_drawn_in_its_place_and_state(tmp_path):
    world = lg.GraphWorld(nx.cycle_graph("abcd"), {"a"}, "B1/S", positions=SQUARE)
    lg.record(world, path := tmp_path / "a.gif", frames=2, size=100, cell_size=None)
    corners = [(16, 16), (16, -16), (-16, -16), (-16, 16)]
    alive = [[tuple(frame[at]) == LIVE for at in corners] for frame in pixels_of(path)]
    assert alive == lg.trajectory(world, 1).tolist() == [[1, 0, 0, 0], [0, 1, 0, 1]]
    lg.record(world, path := tmp_path / "a.svg", theme=["light", "dark"])
    fills = [each.get("fill") for each in ElementTree.parse(path).findall(".//{*}circle")]
    assert (len(fills), fills.count("#14304f")) == (8, 1)


@pytest.mark.parametrize(
    "graph", [nx.path_graph(1), nx.empty_graph(3), nx.petersen_graph(), nx.grid_2d_graph(1, 9)]
)
def test_any_graph_gets_a_layout(graph):
    world = lg.GraphWorld(graph, np.ones(len(graph)))
    assert (lg.plot(world, Figure().subplots()).images[0].get_array() == LIVE).all(axis=2).any()


@pytest.mark.parametrize(
    ("subject", "frames"), [(FRAMES, 7), (lg.GraphWorld([(0, 1)], {0}, "B1/S"), 2)]
)
def test_matplotlib_animates_them(subject, frames, tmp_path):
    lg.animate(subject, Figure().subplots()).save(tmp_path / "a.gif", writer="pillow")
    assert len(pixels_of(tmp_path / "a.gif")) == frames


@pytest.mark.parametrize(
    "text",
    [
        "0 1\n1 2\n2 10\n",
        "# A path\r\n10\t2\r\n2\t1\r\n\r\n1\t0",
        "\ufeffSource,Target,Weight\n0,1,0.5\n 1, 2,1\n2,10,1\n",
        "0 1 {'weight': 1, 'x': 2}\n1   2 {}\n2 10 {}\n",
        '"0";"1"\n"1";"2"\n"2";"10"\n',
        ",source,target\n0,0,1\n1,1,2\n2,2,10\n",
        "FromNodeId\tToNodeId\n0\t1\n1\t2\n2\t10\n",
        "0 1 0,5\n1 2 0,5\n2 10 1\n",
        "10\n0, 1 # The first.\n,\n1, 2\n2, 10\n",
    ],
)
def test_run_takes_an_edge_list_as_people_write_it(command, text):
    Path("edges.txt").write_bytes(text.encode())
    result = command(
        "run", "--graph", "edges.txt", "--alive", "1", "--rule", "B1/S", "-g", 1, "-o", "-"
    )
    assert result == (0, "node,state\n0,1\n1,0\n2,1\n10,0\n", "")


def test_the_commands_on_a_graph(command):
    Path("e.csv").write_text("Ann Lee,=1+1\n=1+1,Cy\nDi\n")
    graph = "--graph", "e.csv", "--rule", "B1/S1"
    facts = json.loads(
        command("run", *graph, "--alive", "Ann Lee", "--until-stable", "--json", "--directed")[1]
    )
    assert (facts["nodes"], facts["generation"], facts["identity"]["kind"]) == (4, 3, "dies")
    chances = "--random", 0.5, "--seed", 1, "--noise", 0.1
    assert command("run", *graph, *chances, "-g", 5, "-o", "s.csv", "--population", "p.csv")[0] == 0
    assert "\n'=1+1," in Path("s.csv").read_text("utf-8-sig")
    assert len(Path("p.csv").read_text().splitlines()) == 7
    assert command("render", *graph, *chances, "--frames", 9, "-o", "g.gif")[0] == 0
    assert len(pixels_of("g.gif")) > 1
    assert "would replace the graph" in command("run", *graph, *chances, "-g", 1, "-o", "e.csv")[2]
    assert "either --random" in command("run", *graph, "-g", 1)[2]
    assert "no node 'Bo'" in command("run", *graph, "-g", 1, "--alive", "Bo")[2]
    Path("e.csv").write_text("0,1\n1;2\n")
    assert "e.csv, line 2" in command("run", *graph, "-g", 1, "--alive", "0")[2]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"Jos\xe9,Ana\nJos\xe8,Bo\n", "not in UTF-8"),
        (b"(0, 0) (0, 1) {}\n", "brackets"),
        (b"<?xml version='1.0'?>\n<graphml>\n", "not a list of edges"),
        (b"graph [\n  node [\n", "not a list of edges"),
        (b"a,b\n0 1\n", "not split as the other lines"),
        (b"# Nothing\n", "no edges"),
    ],
)
def test_an_edge_list_that_would_be_misread_is_refused(command, content, problem):
    Path("e").write_bytes(content)
    assert problem in command("run", "--graph", "e", "--random", 1, "-g", 0)[2]


@pytest.mark.filterwarnings("ignore:.*does not keep")
def test_a_matrix_keeps_its_lone_nodes_and_a_printed_seed_repeats_a_run(command):
    Path("m.mtx").write_text("%%MatrixMarket matrix coordinate\n% A path\n99 99 2\n1 2\n2 3\n")
    for start in (["--graph", "m.mtx"], ["--board", "torus:30x30"]):
        run = "run", *start, "--random", 0.5, "--noise", 0.3, "-g", 5, "-o", "a.csv", "--json"
        facts, cells = json.loads(command(*run)[1]), Path("a.csv").read_bytes()
        command(*run, "--seed", facts["seed"])
        assert (facts.get("nodes", 99), Path("a.csv").read_bytes()) == (99, cells)


def test_a_trajectory_of_triangles_keeps_their_parity():
    pattern = lg.Pattern.from_cells([(1, 0), (2, 0), (3, 1)]).replace(rule="Triangular Life")
    assert lg.Pattern.from_numpy(lg.trajectory(pattern, 0)[0]) == pattern


def test_a_graphs_picture_is_sized_and_looped_as_a_patterns_is(tmp_path):
    ring = lg.GraphWorld([(0, 1), (1, 2), (2, 3), (3, 0)], start={0, 2}, rule="B2/S")
    video = lg.record(ring, tmp_path / "ring.mp4")
    assert video.frames / video.fps == 4
    with pytest.raises(lg.LifeError, match="caption or key needs"):
        lg.record(ring, size=(90, 120), caption=True)


def test_a_map_of_periods_follows_its_options_or_refuses_them(tmp_path):
    figures = lg.identify(lg.pattern("pulsar")).statistics
    assert lg.record(figures, tmp_path / "map.png", size=(640, 200)).size == (640, 200)
    colours = [{}, {"colormap": "viridis"}, {"theme": ["dark"]}]
    assert len({lg.record(figures, tmp_path / "map.png", **each).data for each in colours}) == 3
    for name, value in {"mode": "age", "rule": "HighLife", "caption": True}.items():
        with pytest.raises(lg.LifeError, match=f"takes no {name}"):
            lg.record(figures, tmp_path / "map.png", **{name: value})


def test_a_viewport_may_have_whole_floats(tmp_path):
    line = lg.World([1], "rule 90")
    assert lg.record(line, tmp_path / "a.png", viewport=(0, 0, 5.0, 5.0), cell_size=2).size == (
        10,
        10,
    )
