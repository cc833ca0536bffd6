"""Each object's pixels as its mask has them: before overlaps are settled, and with no repair."""

from collections import defaultdict
from collections.abc import Container, Iterator

import numpy as np

from bownership.files.orientation import SIDEWAYS, upright
from bownership.geometry.cover import Cutout, combined, trimmed
from bownership.geometry.regions import find_regions, resized
from bownership.geometry.sizes import Size, same_aspect
from bownership.masks.format import Objects
from bownership.masks.region_map import RegionMap


def drawn_objects(
    mask: RegionMap | Objects, wanted: Container[int], size: Size, orientation: int
) -> Iterator[tuple[int, Cutout]]:
    """By id, on a photo of `size`. `orientation` turns the mask to lie as the photo does."""
    if isinstance(mask, Objects):
        yield from _from_shapes(mask, wanted, size, orientation)
        return
    regions = find_regions(resized(upright(mask.ids, orientation), *size[::-1]))
    for region in sorted(regions.ids.tolist()):
        if region in wanted:
            left, top, inside = regions.cut_out(region)
            yield region, Cutout(inside, left, top)


def _from_shapes(
    objects: Objects, wanted: Container[int], size: Size, orientation: int
) -> Iterator[tuple[int, Cutout]]:
    stored = size[::-1] if orientation in SIDEWAYS else size
    canvas = objects.size if objects.size and same_aspect(objects.size[::-1], stored) else stored
    shapes, places = objects.shapes, defaultdict(list)
    for place, shape in enumerate(shapes):
        places[shape.id].append(place)
    holes = [(place, cutout) for place in places[None] for cutout in shapes[place].draw(canvas)]
    for region in sorted(each for each in places if each is not None and each in wanted):
        parts = [
            combined(shapes[n].draw(canvas), [c for later, c in holes if later > n], canvas[::-1])
            for n in places[region]
        ]
        whole = parts[0] if len(parts) == 1 else combined(parts, [], canvas[::-1])
        if canvas != size or orientation != 1:
            (height, width), full = whole.inside.shape, np.zeros(canvas[::-1], bool)
            full[whole.top : whole.top + height, whole.left : whole.left + width] = whole.inside
            whole = trimmed(Cutout(resized(upright(full, orientation), *size[::-1])))
        if whole.inside.size:
            yield region, whole
