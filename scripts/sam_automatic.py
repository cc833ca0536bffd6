"""SAM 2.1's automatic masks with their usual settings, as the peer of the `deep` segmenter.

It runs on the same backbone and at the same precision as `deep`, so the times compare fairly.
"""

import numpy as np
from PIL import Image

from bownership.backbones.sam2 import Sam2Tiny

SIDE, POINTS, BATCH = 1024, 32, 64
LEAST_IOU, LEAST_STABILITY, MOST_BOX_OVERLAP = 0.8, 0.95, 0.7


def automatic_masks(photo):
    """(N, H, W) booleans."""
    sam, kept = Sam2Tiny(), []
    [features] = sam.features([photo.resize((SIDE, SIDE))], (SIDE // sam.patch_pixels) ** 2)
    grid = (np.indices((POINTS, POINTS)).reshape(2, -1).T + 0.5) / POINTS
    for points in np.split(grid, len(grid) // BATCH):
        masks, quality = sam.masks(features, points)
        for mask, iou in zip(masks[quality > LEAST_IOU], quality[quality > LEAST_IOU], strict=True):
            if np.sum(mask > 1) >= LEAST_STABILITY * np.sum(mask > -1) > 0:
                kept.append((iou, mask.copy()))
    found, boxes = [], []
    for _, mask in sorted(kept, key=lambda each: -each[0]):
        points = np.argwhere(mask > 0)
        box = np.array([points.min(axis=0), points.max(axis=0) + 1])
        if all(_overlap(box, other) <= MOST_BOX_OVERLAP for other in boxes):
            boxes.append(box)
            enlarged = Image.fromarray(mask).resize(photo.size, Image.Resampling.BILINEAR)
            found.append(np.asarray(enlarged) > 0)
    return np.array(found, bool).reshape(-1, photo.height, photo.width)


def _overlap(first, second):
    sides = np.minimum(first[1], second[1]) - np.maximum(first[0], second[0])
    shared = np.prod(np.maximum(sides, 0))
    return shared / (np.prod(first[1] - first[0]) + np.prod(second[1] - second[0]) - shared)
