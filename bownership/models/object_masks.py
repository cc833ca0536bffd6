"""Turns a training mask into one as people and detectors make them: a few rough objects."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image, ImageDraw
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from bownership.arrays import Array
from bownership.core.targets import Targets
from bownership.geometry.borders import Borders
from bownership.geometry.cover import Cutout, find_cover
from bownership.geometry.gaps import close_gaps
from bownership.geometry.overlaps import visible_shapes
from bownership.geometry.regions import find_regions

REST = 0  # the id of everything else. The masks that come in here do not use it
_MARGIN = 6  # pixels round an object, for its outline to move into
_SMALLEST_SHARE = 0.0015  # of the image
_FOR_OWNERS = 0.15  # how often objects are chosen for being in front, as most real ones are
_JOIN_UNITS, _JOIN_OCCLUSION = 20, 0.35


def whole_objects(borders: Borders, targets: Targets) -> Array:
    """A number for each region. Those that meet at length without an occlusion have the same."""
    lengths = borders.lengths * (targets.occlusion_weight > 0) / borders.regions.unit
    known, occluding = (np.bincount(borders.pair, lengths * each) for each in (1, targets.occludes))
    joins = ((known >= _JOIN_UNITS) & (occluding < _JOIN_OCCLUSION * known))[borders.pair]
    joins &= (borders.side_ids != borders.unlabelled).all(axis=1)
    pairs, count = borders.side_region.reshape(-1, 2)[joins], len(borders.regions)
    links = coo_array((np.ones(len(pairs)), pairs.T), (count, count))
    return np.asarray(connected_components(links, directed=False)[1])


def object_mask(mask: Array, in_front: Array, rng: np.random.Generator) -> Array:
    """`mask` has about a pixel to a unit. `in_front` is how much of its outline each id owns."""
    regions, draw = find_regions(mask), _random_style(rng)
    kept, most_on_frame = rng.uniform(0.25, 0.95), rng.choice([0.2, 0.2, 0.35, 0.6])
    chance = kept * (in_front**2 if rng.random() < _FOR_OWNERS else np.ones(len(in_front)))
    frame = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    on_frame, objects = np.bincount(frame, minlength=len(in_front)), {}
    for region in regions.ids[regions.areas >= _SMALLEST_SHARE * mask.size].tolist():
        if region == REST or rng.random() >= chance[region]:
            continue
        left, top, inside = regions.cut_out(region)
        inside = np.pad(inside, _MARGIN)
        outline = sum(np.count_nonzero(np.diff(inside, axis=axis)) for axis in (0, 1))
        if on_frame[region] <= most_on_frame * outline:
            objects[region] = [Cutout(draw(inside), left - _MARGIN, top - _MARGIN)]
    cover = find_cover(objects.values(), (len(mask), mask.shape[1]))
    ids = np.array([*objects, REST], mask.dtype)[visible_shapes(cover)]
    return close_gaps(ids[cover.cells], REST)[0]


def _random_style(rng: np.random.Generator) -> Callable[[Array], Array]:
    """One for the whole image. Growing makes overlaps, and shrinking makes gaps."""
    style, growth = rng.random(), rng.choice([0, 0, 0, -1, 1, 2])
    if style < 0.15:
        return lambda values: values
    if style < 0.35:
        return partial(_blob, cells=int(rng.integers(16, 60)), level=0.5 - 0.08 * growth, rng=rng)
    tolerance = 0.8 * np.exp(rng.uniform(0, 1.3))
    return partial(
        _polygon, tolerance=tolerance, tremor=rng.uniform(0, 1.2), growth=growth, rng=rng
    )


def _polygon(
    inside: Array, tolerance: float, tremor: float, growth: int, rng: np.random.Generator
) -> Array:
    from skimage.measure import approximate_polygon, find_contours  # slow to import

    drawn = np.zeros(inside.shape, bool)
    for contour in find_contours(inside, 0.5):
        corners = approximate_polygon(contour[:: 1 + (len(contour) > 60)], tolerance)[:-1, ::-1]
        if len(corners) >= 3:
            points = (corners + rng.normal(0, tremor, corners.shape)).round().ravel().tolist()
            canvas = Image.new("1", inside.shape[::-1])
            ImageDraw.Draw(canvas).polygon(points, 1)
            drawn ^= np.asarray(canvas)  # a hole is a contour inside another
    # Pillow paints the outline's own pixels too, which adds half a pixel all round.
    return _grown(drawn, growth - int(rng.random() < 0.5))


def _grown(inside: Array, pixels: int) -> Array:
    spread = inside ^ (pixels < 0)
    for _ in range(abs(pixels)):
        shifted = (np.roll(spread, step, axis) for step in (-1, 1) for axis in (0, 1))
        spread = np.logical_or.reduce([spread, *shifted])
    return np.asarray(spread ^ (pixels < 0))


def _blob(inside: Array, cells: int, level: float, rng: np.random.Generator) -> Array:
    """As a detector gives it: a coarse grid over the object's box, enlarged."""
    size = inside.shape[::-1]
    grid = [min(max(cells, side // 7), side // 2) for side in size]
    coarse = np.asarray(Image.fromarray(inside.astype("f4")).resize(grid, Image.Resampling.BOX))
    noisy = Image.fromarray(coarse + 0.08 * rng.standard_normal(coarse.shape, np.float32))
    return np.asarray(noisy.resize(size, Image.Resampling.BICUBIC)) > level
