"""What the page is told about an image. Its regions and borders go by number."""

from typing import Any

import numpy as np

from bownership import drawing
from bownership.annotate.draft import Draft
from bownership.annotate.progress import unchecked_pairs
from bownership.geometry.regions import Regions

_TINT_SIDE = 1600  # pixels, at most, of the map that tints regions


def shapes(draft: Draft) -> dict[str, Any]:
    """All that stays the same while only owners change."""
    result, borders, size = draft.result, draft.parts.borders, draft.image.size
    smoothing, background = drawing.band_width(size, len(borders)), result.background
    return {
        "size": size,
        "has_photo": draft.image.photo is not None,
        "regions": [
            {
                "id": str(region),  # JavaScript's numbers cannot hold them all
                "name": result.names.get(region, ""),
                "title": result.name(region),
                "background": region in background,
            }
            for region in borders.regions.ids.tolist()
        ],
        "map": _runs(borders.regions),
        "borders": [
            {
                "regions": regions,
                "line": drawing.outline_figure(border.points, smoothing).line.round(1).tolist(),
                "closed": closed,
            }
            for border, regions, closed in zip(
                result.borders,
                borders.side_region.reshape(-1, 2).tolist(),
                borders.closed.tolist(),
                strict=True,
            )
        ],
    }


def owners(draft: Draft) -> dict[str, Any]:
    sides, probabilities, occlusions = draft.decoded
    marks, claims = draft.marks, draft.layout.claims
    return {
        "status": [mark.status for mark in marks],
        "basis": [mark.basis for mark in marks],
        "side": sides,
        "probability": probabilities,
        "occlusion": occlusions,
        "disputed": [
            n
            for n, (mark, given) in enumerate(zip(marks, claims, strict=True))
            if given and mark.basis != "copied" and given != {mark.claim}
        ],
        "scene": draft.scene,
    }


def layers(draft: Draft) -> dict[str, Any]:
    """The regions from the front, the claims that this goes against, and the pairs to review."""
    result, ids = draft.result, draft.image.borders.regions.ids.tolist()
    number, pairs = {region: n for n, region in enumerate(ids)}, result.pairs()
    order = result.order_by(pairs)
    place = {region: n for n, region in enumerate(order)}
    return {
        "order": [number[region] for region in order],
        "against": [
            [number[front], number[back]]
            for pair in pairs
            for front, back in pair.claims
            if place[front] > place[back]
        ],
        "pairs": [
            {
                "regions": sorted(map(number.__getitem__, pair.regions)),
                "probability": pair.probability,
            }
            for pair in unchecked_pairs(result)
        ],
    }


def _runs(regions: Regions) -> dict[str, Any]:
    shape = regions.mask.shape
    rows, columns = (max(1, round(side * min(1, _TINT_SIDE / max(shape)))) for side in shape)
    if (rows, columns) == shape:
        starts, numbers = regions.run_start, regions.run_region
    else:
        grid = regions.on_grid(rows, columns)
        starts = np.flatnonzero(np.diff(grid, prepend=-1))
        numbers = grid.ravel()[starts]
    return {"size": (columns, rows), "starts": starts.tolist(), "regions": numbers.tolist()}
