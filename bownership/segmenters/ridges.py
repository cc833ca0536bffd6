"""Thins an edge model's maps to lines: the borders between its basins."""

import numpy as np
from PIL import Image

from bownership.arrays import Array, window_sums
from bownership.core.edge_map import EdgeMap
from bownership.detectors.contours import BOUNDARY, EDGE, TOWARD, smoothed, unweighted
from bownership.geometry.borders import trace_borders
from bownership.geometry.edge_pixels import draw_cracks
from bownership.segmenters.basins import cut_into_basins
from bownership.segmenters.merging import mean_strength, merge_weakest
from bownership.segmenters.scaling import to_size

# How far along a line its normal, its strength and its owner are averaged, each way.
_NORMAL_UNITS, _STRENGTH_UNITS, _OWNER_UNITS = 3, 10, 16
_SPREAD, _SURE_HEIGHT = 2, 0.45  # the blur, and what it leaves of a certain edge
_FAINTEST = 0.15
_BOUNDARY_SHARE = 0.25  # of the strength; the rest is EDGE
_OWNER_SHARE = 0.4  # of the strength, which is lost where the owner is a toss-up


def thin_edges(contours: Array, photo: Image.Image) -> EdgeMap:
    """At the photo's own size."""
    labels, graph = cut_into_basins(contours)
    labels = merge_weakest(graph, mean_strength, _FAINTEST).region_of[labels]
    borders = trace_borders(to_size(labels, photo))
    border, centres, steps = borders.crack_centres()

    def averaged(values: Array, units: int) -> Array:
        reach = round(units * borders.regions.unit)
        return window_sums(values, border, reach) / window_sums(np.ones(len(border)), border, reach)

    left = steps[:, ::-1] * [1, -1]
    normal = np.column_stack([averaged(axis, _NORMAL_UNITS) for axis in left.T])
    normal /= np.linalg.norm(normal, axis=1, keepdims=True) + 1e-6
    sides = (centres + np.array([left, -left]) / 2) * labels.shape[::-1] / photo.size
    x, y = np.moveaxis(sides.astype(int), 2, 0)
    edge, boundary = unweighted(contours[[EDGE, BOUNDARY]])
    # An edge's place is unsure by a pixel or two, so its probability is gathered from both sides.
    height = smoothed(edge + _BOUNDARY_SHARE * (boundary - edge), _SPREAD) / _SURE_HEIGHT
    strength = averaged(np.minimum(height[y, x].max(axis=0), 1), _STRENGTH_UNITS)
    lean = averaged(np.vecdot(contours[TOWARD][:, y, x].mean(axis=1).T, normal), _OWNER_UNITS)
    strength *= 1 - _OWNER_SHARE * (1 - np.abs(lean))
    edge, orientation = draw_cracks(borders, np.copysign(strength, lean))
    return EdgeMap(edge, orientation, photo)
