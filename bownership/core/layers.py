"""Orders regions from front to back, given who is in front of whom."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Layers:
    order: list[int]  # region ids, front first
    broken: list[int]  # the borders that the order contradicts, as indices: each closed a cycle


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
