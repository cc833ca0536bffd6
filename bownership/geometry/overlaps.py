"""Decides which of several overlapping shapes shows."""

import numpy as np
import scipy  # loads its parts when they are first used
from PIL import Image, ImageFilter

from bownership.arrays import Array
from bownership.geometry.cover import Cover
from bownership.geometry.regions import resized
from bownership.geometry.sizes import AREA_IN_UNITS, size_with_area

NOTHING = -1
_NESTED = 0.97  # of the smaller shape's area
_REACH_UNITS = 3  # how far from a drawn outline its edge may be
_PLAIN_EDGE = 35.0  # the contrast at which an outline is as likely hidden as not
_MOST_EVIDENCE = 1.5  # log-odds from one unit of outline
_KEEP_SMALLER = 0.3  # log-odds for each unit of the smaller's outline, were all of it at stake
# Where three shapes disagree, the weaker reason gives way.
_BY_DEPTH, _BY_NESTING = 1e10, 1e5


def visible_shapes(
    cover: Cover,
    z: Array | None = None,
    leads: Array | None = None,
    photo: Image.Image | None = None,
) -> Array:
    """The shape that shows in each cell, or NOTHING.

    Of two, the higher `z` shows; then one that is wholly nested; then the one that `leads`, which
    is 1, 0 or -1 for the first in each of the cover's overlaps; then the one whose outline is in
    the photo; then the smaller; then the later.
    """
    first, second, shared = cover.overlaps
    areas, members = cover.areas, cover.shapes.tocoo()
    shown = np.full(len(cover.cell_areas), NOTHING)
    if not len(first):
        shown[members.row] = members.col
        return shown
    # Each reason is positive where the first of the two shows.
    smaller = np.where(areas[first] < areas[second], 1.0, -1.0)
    at_stake = shared / np.minimum(areas[first], areas[second])
    lead = _BY_NESTING * smaller * (at_stake >= _NESTED)
    if z is not None:
        lead += _BY_DEPTH * np.sign(z[first] - z[second])
    if leads is not None:
        lead += leads
    if photo and not lead.all():
        lead = np.where(lead, lead, _photo_evidence(cover, photo, smaller * at_stake**2))
    lead = np.where(lead, lead, smaller)
    winner, loser = np.where(lead > 0, [first, second], [second, first])
    defeats = cover.shapes @ scipy.sparse.csr_array(
        (np.abs(lead), (winner, loser)), (len(areas),) * 2
    )
    worst_first = np.argsort(-defeats[members.row, members.col], kind="stable")
    shown[members.row[worst_first]] = members.col[worst_first]
    return shown


def _photo_evidence(cover: Cover, photo: Image.Image, smallness: Array) -> Array:
    """Log-odds that the first of each two shows. The photo has only the outline that does."""
    size = size_with_area(photo.size, AREA_IN_UNITS)
    small = photo.resize(size, Image.Resampling.BILINEAR, reducing_gap=1)
    colours, cells = (
        np.asarray(small.filter(ImageFilter.BoxBlur(1))),
        resized(cover.cells, *size[::-1]),
    )
    sides, contrast = [], []
    for grid, picture in ((cells, colours), (cells.T, colours.swapaxes(0, 1))):
        y, x = np.nonzero((grid[1:] != grid[:-1]) & (grid[1:] > 0) & (grid[:-1] > 0))
        above, below = np.clip([y + 1 - _REACH_UNITS, y + _REACH_UNITS], 0, len(grid) - 1)
        sides.append([grid[y, x], grid[y + 1, x]])
        contrast.append(np.linalg.norm(picture[above, x] - picture[below, x].astype(float), axis=1))
    evidence = np.log((np.concatenate(contrast) + 1) / _PLAIN_EDGE).clip(
        -_MOST_EVIDENCE, _MOST_EVIDENCE
    )
    one, other = (cover.shapes[cell] for cell in np.hstack(sides))
    within = one * other
    outlines = one + other - 2 * within
    first, second, _ = cover.overlaps

    def along_outlines(values: Array) -> Array:
        """(2, pairs): summed along the first's outline within the second, and the other way."""
        sums = scipy.sparse.csr_array(outlines.T @ (within * values[:, None]))
        return np.array([sums[first, second], sums[second, first]])

    seen, lengths = along_outlines(evidence), along_outlines(np.ones(len(evidence)))
    prior = _KEEP_SMALLER * smallness * np.where(smallness > 0, *lengths)
    return np.asarray(seen[0] - seen[1] + prior)
