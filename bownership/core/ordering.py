"""Orders the nodes of a directed graph so that the arcs that point backwards weigh least."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from bownership.arrays import Array

Arc = tuple[int, int]
_Arcs = Mapping[Arc, float]

_MOST_EXACT = 12  # nodes in a tangle of cycles. The work doubles with each
_MOST_ROUNDS = 20


def best_order(nodes: Sequence[int], arcs: _Arcs) -> list[int]:
    """Each arc wants its first node before its second. Ties keep the order of `nodes`."""
    order = _sorted_by(nodes, arcs)
    if len(order) == len(nodes):
        return order
    kept = dict(arcs)
    for tangle in _tangles(nodes, arcs):
        within = {node for arc in tangle for node in arc}
        order = _exact(sorted(within), tangle) if len(within) <= _MOST_EXACT else _good(tangle)
        place = {node: index for index, node in enumerate(order)}
        for first, second in tangle:
            if place[first] > place[second]:
                del kept[first, second]
    return _sorted_by(nodes, kept)


def _sorted_by(nodes: Sequence[int], arcs: _Arcs) -> list[int]:
    """A topological order. It lacks the nodes that are in a cycle, or after one."""
    rank = {node: index for index, node in enumerate(nodes)}
    after: list[list[int]] = [[] for _ in nodes]
    waiting = [0] * len(nodes)
    for first, second in arcs:
        after[rank[first]].append(rank[second])
        waiting[rank[second]] += 1
    ready, order = [index for index, count in enumerate(waiting) if not count], []
    while ready:
        order.append(nodes[index := heapq.heappop(ready)])
        for later in after[index]:
            waiting[later] -= 1
            if not waiting[later]:
                heapq.heappush(ready, later)
    return order


def _tangles(nodes: Sequence[int], arcs: _Arcs) -> list[_Arcs]:
    """The arcs of each strongly connected component. Only they can be in a cycle."""
    from scipy.sparse import csgraph, csr_array  # slow to import

    rank = {node: index for index, node in enumerate(nodes)}
    ends = np.array([(rank[first], rank[second]) for first, second in arcs], np.int32).T
    graph = csr_array((np.ones(len(arcs)), tuple(ends)), (len(nodes), len(nodes)))
    groups = csgraph.connected_components(graph, connection="strong")[1][ends].T.tolist()
    found: dict[int, dict[Arc, float]] = defaultdict(dict)
    for (arc, weight), (one, other) in zip(arcs.items(), groups, strict=True):
        if one == other:
            found[one][arc] = weight
    return list(found.values())


def _exact(nodes: list[int], arcs: _Arcs) -> list[int]:
    """Dynamic programming over the sets of nodes that may come first."""
    weights = np.zeros((len(nodes), len(nodes)))
    for (first, second), weight in arcs.items():
        weights[nodes.index(second), nodes.index(first)] = weight
    has, by_size = _subsets(len(nodes))
    bits = 1 << np.arange(len(nodes))
    step = np.where(has, has @ weights, np.inf)  # for each set, of putting each node last
    cost, last = np.zeros(len(has)), np.zeros(len(has), int)
    for sets in by_size[1:]:
        choices = cost[sets[:, None] ^ bits] + step[sets]
        cost[sets], last[sets] = choices.min(axis=1), choices.argmin(axis=1)
    order, left = [], len(has) - 1
    while left:
        order.append(nodes[last[left]])
        left ^= bits[last[left]]
    return order[::-1]


@cache
def _subsets(count: int) -> tuple[Array, list[Array]]:
    has = np.arange(1 << count)[:, None] >> np.arange(count) & 1
    return has * 1.0, [np.flatnonzero(has.sum(axis=1) == size) for size in range(count + 1)]


def _good(arcs: _Arcs) -> list[int]:
    """Break each cycle at its lightest arc, and then move single nodes while that gains."""
    nodes = list(dict.fromkeys(node for arc in arcs for node in arc))
    kept, order = _without_cycles(arcs), nodes
    pull: dict[int, dict[int, float]] = {node: defaultdict(float) for node in nodes}
    for (first, second), weight in arcs.items():
        pull[first][second] += weight
        pull[second][first] -= weight
    for _ in range(_MOST_ROUNDS):
        order = _sorted_by(order, kept)
        place = {node: float(index) for index, node in enumerate(order)}
        moves = sum(_move(node, pull[node], place) for node in nodes)
        order.sort(key=place.__getitem__)
        if not moves:
            break
        kept = {(a, b): weight for (a, b), weight in arcs.items() if place[a] < place[b]}
    return order


def _without_cycles(arcs: _Arcs) -> _Arcs:
    """Each cycle that a walk finds takes its lightest weight from all of its arcs."""
    left: dict[int, dict[int, float]] = defaultdict(dict)
    for (first, second), weight in arcs.items():
        left[first][second] = weight
    done, kept = set[int](), dict(arcs)
    for start in list(left):
        path, depth = [start], {start: 0}
        while path:
            node = path[-1]
            following = next(iter(left[node]), None)
            if following is None:
                done.add(node)
                del depth[path.pop()]
            elif following in done:
                del left[node][following]
            elif following not in depth:
                depth[following] = len(path)
                path.append(following)
            else:
                loop = path[depth[following] :]
                cycle = list(zip(loop, [*loop[1:], following], strict=True))
                least, first, second = min((left[a][b], a, b) for a, b in cycle)
                for a, b in cycle:
                    left[a][b] -= least
                del left[first][second], kept[first, second]
                while path[-1] != first:
                    del depth[path.pop()]
    return kept


def _move(node: int, pull: Mapping[int, float], place: dict[int, float]) -> bool:
    """To its best place among its neighbours. `pull` is what it gains by coming before each."""
    others = sorted(pull, key=place.__getitem__)
    costs = [0.0]
    for other in others:
        costs.append(costs[-1] + pull[other])
    best, now = costs.index(min(costs)), sum(place[other] < place[node] for other in others)
    if costs[best] >= costs[now] - 1e-9:
        return False
    places = [place[others[0]] - 1, *(place[other] for other in others), place[others[-1]] + 1]
    place[node] = (places[best] + places[best + 1]) / 2
    return True
