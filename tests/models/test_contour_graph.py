import numpy as np
import pytest

import bownership
from bownership.cues.stations import stretch_counts
from bownership.cues.tables import measure_cues
from bownership.geometry.borders import trace_borders
from bownership.models.contour_graph import contour_graph
from bownership.models.inputs import prepare_inputs
from tests.helpers import noise_mask


def graph_of(*masks):
    model = bownership.load_model()
    cues = [measure_cues(model.cues, trace_borders(mask), None) for mask in masks]
    return contour_graph(prepare_inputs(cues, model.scaling, [()] * len(masks)))


def islands():
    mask = np.zeros((320, 480), int)
    mask[20:40, 20:40] = mask[100:200, 100:200] = mask[250:280, 300:330] = 1
    mask[20:70, 400:450] = 2
    return mask


def test_a_loop_is_a_ring_and_is_tied_to_the_longest_of_its_pair():
    graph, lengths = graph_of(islands()), trace_borders(islands()).lengths
    length = np.repeat(lengths, stretch_counts(trace_borders(islands())))
    along, ties = np.split(graph.edges, [len(graph.is_within)])
    assert graph.is_within.all()
    assert np.bincount(along.ravel()).tolist() == [2] * (lengths.sum() // 10)
    assert sorted(length[ties].tolist()) == [[80, 400], [120, 400]]


@pytest.mark.parametrize("seed", range(5))
def test_a_positive_link_says_that_one_region_owns_both_stretches_or_neither(seed):
    mask = noise_mask(seed)
    graph, borders = graph_of(mask), trace_borders(mask)
    ids = np.repeat(borders.side_ids, stretch_counts(borders), axis=0)
    for region in np.unique(mask):
        coupling = graph.from_links @ (ids.ravel() == region)
        first, second = (ids[:, 0] == region)[graph.edges[: len(coupling)]].T
        assert (coupling * np.where(first == second, 1, -1) >= 0).all()
        assert coupling.any()


def test_images_in_one_batch_share_no_edge():
    one, both = graph_of(islands()), graph_of(islands(), islands())
    first, second = both.edges.T // one.shares.shape[0]
    assert len(both.edges) == 2 * len(one.edges)
    assert (first == second).all()
