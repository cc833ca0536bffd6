"""Orders regions from front to back, given who is in front of whom."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Layers:
    """The regions of a result, from front to back.

    Attributes
    ----------
    order : list of int
        Region ids, front first.
    broken : list of int
        The borders that the order goes against, as indices. Each one closed a cycle.

    Examples
    --------
    >>> line = np.array([[0, 0], [1, 0]])
    >>> cycle = [((1, 2), 1, 0.9), ((2, 3), 2, 0.6), ((3, 1), 3, 0.8)]
    >>> bownership.Ownership([bownership.Border(*each, line) for each in cycle]).layers()
    Layers(order=[3, 1, 2], broken=[1])
    """

    order: list[int]
    broken: list[int]


def order_layers(
    regions: Iterable[int],
    claims: Sequence[tuple[int, int]],
    certainty: Sequence[tuple[float, ...]],
) -> Layers:
    """Each claim is (front, back). A cycle is broken at its least certain claim."""
    import networkx as nx  # slow to import, and labelling does not need it

    graph = nx.DiGraph()
    graph.add_nodes_from(regions)
    graph.add_edges_from(claims)
    rank = {region: index for index, region in enumerate(graph)}
    # Only claims within a strongly connected group can be part of a cycle.
    groups = nx.condensation(graph)
    group_of = groups.graph["mapping"]
    inside: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index in sorted(range(len(claims)), key=certainty.__getitem__, reverse=True):
        front, back = claims[index]
        if group_of[front] == group_of[back]:
            inside[group_of[front]].append((front, back))
    for group in inside.values():
        kept = nx.DiGraph()
        kept.add_nodes_from(front for front, _ in group)
        for front, back in dict.fromkeys(group):
            if nx.has_path(kept, back, front):
                graph.remove_edge(front, back)
            else:
                kept.add_edge(front, back)
    order = list(nx.lexicographical_topological_sort(graph, rank.__getitem__))
    return Layers(order, [i for i, claim in enumerate(claims) if not graph.has_edge(*claim)])
