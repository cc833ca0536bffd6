"""Edge and angle maps, in the way of DOC's label files."""

import numpy as np

from bownership.arrays import Array, offsets_of
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import find_outlines

_TANGENT_UNITS = 4
_BEHIND = 0.5  # the least cosine between a step and the way from the owner


def draw_cracks(borders: Borders, values: Array) -> Array:
    """(2, H, W): the size of each crack's value on its owner's pixels, and there the angle.

    A value is positive where the border's first side owns it. The angle is atan2(dy, dx) with y
    pointing down, in (-pi, pi], for the direction that has the owner on its left.
    """
    mask = borders.regions.mask
    maps = np.zeros((2, *mask.shape), np.float32)
    if not len(borders):
        return maps
    border, centre, step = borders.crack_centres()
    along = np.arange(len(border)) + border - borders.offsets[border] + 0.5
    reach = max(2, _TANGENT_UNITS * borders.regions.unit)
    around = along + np.array([[-reach], [reach]])
    around = np.where(borders.closed[border], around, np.clip(around, 0, borders.lengths[border]))
    behind, ahead = find_outlines(borders).walk(2 * border, around)
    sign = np.sign(values)
    inwards = sign[:, None] * step[:, ::-1] * [1, -1]
    pixels = (centre + inwards / 2).astype(int)

    # Where a border turns away from its owner, a pixel touches it only at a corner. It counts too.
    following, offsets = np.arange(1, len(border) + 1), offsets_of(borders.lengths)
    following[offsets[1:] - 1] = np.where(borders.closed, offsets[:-1], offsets[1:] - 1)
    turns = np.flatnonzero((np.vecdot(inwards, step[following]) < 0) & (sign == sign[following]))
    corners = pixels[turns] + step[turns]
    is_owners = mask[*corners.T[::-1]] == mask[*pixels[turns].T[::-1]]
    crack = np.append(np.arange(len(border)), turns[is_owners])

    order = np.argsort(np.abs(values[crack]), kind="stable")[np.sum(values == 0) :]
    (x, y), crack = np.vstack([pixels, corners[is_owners]])[order].T, crack[order]
    maps[0, y, x] = np.abs(values[crack])
    maps[1, y, x] = np.angle((ahead - behind) * sign + 0j)[crack]
    return maps


def edge_sides(edge: Array, angle: Array) -> Array:
    """(H, W): 1 on an edge, which lies on its owner's side, and -1 on the pixels across from it."""
    signs, pixels = np.zeros(edge.shape, np.int8), np.argwhere(edge)
    away = np.column_stack([np.cos(angle[edge]), -np.sin(angle[edge])])
    for step in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        across = pixels[away @ step > _BEHIND] + step
        signs[*np.clip(across, 0, np.subtract(edge.shape, 1)).T] = -1
    signs[edge] = 1
    return signs
