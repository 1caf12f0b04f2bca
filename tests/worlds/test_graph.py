import copy
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import GLIDER, soup_for

import lifegame as lg


def torus_graph(width, height):
    graph = nx.Graph()
    graph.add_nodes_from((x, y) for y in range(height) for x in range(width))
    for x, y in list(graph):
        graph.add_edges_from(
            ((x, y), ((x + dx) % width, (y + dy) % height))
            for dx, dy in [(1, -1), (1, 0), (1, 1), (0, 1)]
        )
    return graph


@pytest.mark.parametrize("rule", ["Life", "345/2/4", "two-species", "WireWorld", "B02/S1"])
def test_on_a_grids_graph_it_equals_the_grid(rule):
    soup, graph = soup_for(rule, 13, 9, seed=1), torus_graph(13, 9)
    edges = list(nx.convert_node_labels_to_integers(graph).edges)
    both_ways = edges + [(v, u) for u, v in edges]
    for given in (graph, nx.to_scipy_sparse_array(graph), edges, both_ways, np.array(edges)):
        world = lg.GraphWorld(given, soup, rule).advance(7)
        assert np.array_equal(world.to_numpy().reshape(9, 13), lg.evolve(soup, 7, rule))


def test_a_directed_edge_carries_influence_forwards():
    chain = nx.DiGraph([("a", "b"), ("b", "c")])
    worlds = [
        lg.GraphWorld(chain, {"b"}, "B1/S"),
        lg.GraphWorld(nx.to_scipy_sparse_array(chain), [0, 1, 0], "B1/S"),
    ]
    worlds += [lg.GraphWorld(list(chain.edges), {"b": 1}, "B1/S", directed=True)]
    assert [world.advance().to_numpy().tolist() for world in worlds] == [[0, 0, 1]] * 3
    assert (worlds[0].get("c"), worlds[0].population, worlds[0].nodes) == (1, 1, ("a", "b", "c"))


def test_a_function_sees_counts_past_eight():
    world = lg.GraphWorld(nx.star_graph(300), [0] + [1] * 300, lambda state, count: count == 300)
    assert [states.nonzero()[0].tolist() for states in world.generations(2)] == [[0], []]


def test_a_large_graph_with_threads_and_lone_nodes():
    rng = np.random.default_rng(1)
    edges, states = (
        np.unique(rng.integers(0, 150_000, (300_000, 2)), axis=0),
        rng.integers(0, 2, 150_001),
    )
    counts = np.bincount(edges[:, 1], states[edges[:, 0]], len(states))
    world = lg.GraphWorld(edges, states, "B1/S02", directed=True).advance()
    assert np.array_equal(world.to_numpy(), np.where(states, np.isin(counts, [0, 2]), counts == 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([(0, 1)], None, "B2-a/S12"), "more than a count"),
        (([(0, 1), (1, 2)], [1, 0]), "2 states for 3 nodes"),
        (([(0, 1)], [2, 0]), "no state 2"),
        (([(0, 1)], {5}), "no node 5"),
        (([(0, 1, 2)],), "list of edges"),
        ((np.ones((3, 3), int),), "two columns"),
        (([(0, 10**12)],), "limited to"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.GraphWorld(*arguments)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_goes_its_own_way(duplicate):
    world = lg.GraphWorld([(0, 1), (1, 2)], {0}, "B1/S")
    twin = duplicate(world)
    twin.set(2)
    assert world.advance().to_numpy().tolist() == [0, 1, 0]
    assert twin.advance().to_numpy().tolist() == [0, 0, 0]


def test_a_glider_on_a_torus_of_nodes_has_period_32():
    start = lg.World(GLIDER, board="torus:8x8").to_numpy()
    world = lg.GraphWorld(torus_graph(8, 8), start)
    assert (lg.trajectory(world, 40).reshape(-1, 8, 8) == lg.trajectory(start, 40)).all()
    assert str(lg.identify(world)) == "oscillator, period 32"
    assert lg.populations(world, 3).totals == [5] * 4
    assert (lg.record(world).frames, world.generation) == (32, 0)


@pytest.mark.parametrize("order", ["synchronous", "in-place", "random"])
@pytest.mark.parametrize("chances", [{"alpha": 1}, {"alpha": 0.6}, {"alpha": 0.9, "noise": 0.05}])
@pytest.mark.parametrize("rule", ["Life", "Star Wars", lambda s, n: {0: 1 - n / 9, 1: n / 9}])
def test_orders_and_chances_are_those_of_a_board(order, chances, rule):
    start, settings = soup_for("Life", 9, 7, 1), {"order": order, "seed": 4, **chances}
    world = lg.GraphWorld(torus_graph(9, 7), start, rule, **settings).advance(2)
    expected = lg.evolve(start, 5, rule, **settings).ravel()
    assert (pickle.loads(pickle.dumps(world)).advance(3).to_numpy() == expected).all()
    assert (lg.identify(world, generations=9).kind == "random") == (
        chances["alpha"] < 1 or callable(rule)
    )


@pytest.mark.parametrize("seed", range(12))
def test_identify_agrees_with_a_board(seed):
    start, rule = soup_for("Life", 6, 5, seed), ["Life", "Brian's Brain"][seed % 2]
    world = lg.GraphWorld(torus_graph(6, 5), start, rule)
    found, expected = lg.identify(world), lg.identify(start, rule, "torus")
    for fact in ("kind", "period", "lifespan", "population"):
        assert getattr(found, fact) == getattr(expected, fact)
    assert lg.populations(world, 5) == lg.populations(lg.World(start, rule, "torus"), 5)


def test_a_rule_that_tells_its_neighbours_apart_is_refused():
    rule = lg.Rule.from_function(lambda state, around: 2 if 2 in around else state, 3, 4)
    with pytest.raises(lg.RuleError, match="more than a count"):
        lg.GraphWorld([(0, 1)], rule=rule)


def test_pandas_gives_edges_by_rows_and_states_by_label():
    edges = pd.DataFrame({"source": [0, 1], "target": [1, 2], "weight": [0.5, 2]})
    world = lg.GraphWorld(edges, start=pd.Series({2: 1, 0: 0, 1: 0}))
    assert (sorted(map(sorted, world.edges.tolist()))[-1], world.get(2), world.get(0)) == (
        [1, 2],
        1,
        0,
    )
    assert lg.GraphWorld([("a", "b")], start=pd.Series([0, 1])).get("b") == 1
