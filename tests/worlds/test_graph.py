import copy
import pickle

import networkx as nx
import numpy as np
import pytest
from support import soup_for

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
