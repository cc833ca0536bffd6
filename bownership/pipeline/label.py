"""Labels one image."""

from dataclasses import replace
from typing import Literal

import numpy as np

from bownership.arrays import Array
from bownership.core.border import Border
from bownership.core.image import SegmentedImage
from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions
from bownership.core.result import Junction, Ownership
from bownership.errors import InputError
from bownership.files.images import PhotoInput
from bownership.geometry.corners import Corners, find_junctions, find_ls, find_ts
from bownership.masks.fitting import read_image
from bownership.masks.sources import MaskInput
from bownership.models.base import Model
from bownership.models.loading import ModelInput, load_model
from bownership.models.prediction import Owners, no_owners

DIGITS = 4


def label(
    photo: PhotoInput | None = None,
    mask: MaskInput | None = None,
    model: ModelInput = "fast",
    *,
    explain: bool = False,
    annotator: int = 1,
    mask_kind: str | None = None,
    repair: bool = True,
    min_score: float = DEFAULT_MIN_SCORE,
    parts: bool = False,
) -> Ownership:
    """Say which region is in front along each border.

    Parameters
    ----------
    photo : str, Path, PIL.Image.Image or (H, W[, C]) or (C, H, W) array, optional
        Without it, `fast` works from the mask alone.
    mask : str, Path, PIL.Image.Image, array or list, optional
        A file of any kind of mask; (H, W) ids; (H, W, 3) colours; (N, H, W) or (H, W, N) booleans;
        or SAM's records. Without it, the photo is segmented first.
    model : str, Path or Model
        "fast", "deep", "paper", a model file, or what `load_model` or `train` gave.
    explain : bool
        Add the junctions, and the cues that weighed most on each border.
    annotator : int
        Whose labelling to take from a file that has several, from 1.
    mask_kind : str, optional
        For a mask that can be read in two ways: "ids", "colours", "matte", "alpha", "stack" or
        "polygons". In a folder, "none" segments every photo.
    repair : bool
        False takes the mask exactly as it is: no gap is closed, and no blend or duplicate removed.
    min_score : float
        Detections with a lower score are left out.
    parts : bool
        Keep SAM's masks of parts, and not only its whole objects.

    Returns
    -------
    Ownership

    Examples
    --------
    >>> square = np.ones((90, 90), int)
    >>> square[30:60, 30:60] = 2
    >>> [border] = bownership.label(None, square).borders
    >>> border.owner
    2
    """
    loaded = load_model(model)
    options = MaskOptions(annotator, mask_kind, repair, min_score, parts)
    if mask is not None:
        return label_image(read_image(photo, mask, options), loaded, explain)
    if photo is None:
        raise InputError("give a photo, a mask or both")
    from bownership.pipeline.segment import segment_image  # most calls have a mask
    from bownership.segmenters.table import segmenter_for

    return label_image(segment_image(photo, segmenter_for(loaded)), loaded, explain)


def label_image(image: SegmentedImage, model: Model, explain: bool = False) -> Ownership:
    if not len(image.borders):
        result = assemble(image, model, no_owners(image.borders))
        return replace(result, junctions=[] if explain else None)
    prediction = model.predict(image.borders, image.photo, image.features)
    owners = prediction.decode()
    result = assemble(image, model, owners)
    if explain:
        reasons = prediction.reasons()
        for_first = np.array([prediction.over(owners.parts, each) for each in reasons.values()])
        for_owner = (for_first * np.where(owners.first_owns >= 0.5, 1, -1)).T
        for index, row in enumerate(for_owner.round(2).tolist()):
            ranked = sorted(zip(reasons, row, strict=True), key=lambda item: -abs(item[1]))
            result.borders[index] = replace(result.borders[index], cues=dict(ranked))
        result.junctions = _junctions(image)
    return result


def assemble(image: SegmentedImage, model: Model | None, owners: Owners) -> Ownership:
    borders, first_owns, occlusion = owners.parts.borders, owners.first_owns, owners.occlusion
    columns = (
        borders.side_ids.tolist(),
        (first_owns < 0.5).tolist(),
        np.maximum(first_owns, 1 - first_owns).round(DIGITS).tolist(),
        borders.polylines(image.in_photo),
        [None] * len(borders) if occlusion is None else occlusion.round(DIGITS).tolist(),
    )
    return Ownership(
        borders=[
            Border((ids[0], ids[1]), ids[second], probability, points, occludes)
            for ids, second, probability, points, occludes in zip(*columns, strict=True)
        ],
        size=image.size,
        model=model.kind if model else None,
        model_digest=model.digest if model else None,
        mask_digest=image.mask_digest,
        names=image.names,
        source=image.source,
        reading=image.reading,
        photo=image.photo,
        traced=borders,
        as_read=image.as_read,
    )


def _junctions(image: SegmentedImage) -> list[Junction]:
    def placed(points: Array) -> list[tuple[float, float]]:
        return [(float(x), float(y)) for x, y in image.in_photo(points).tolist()]

    def voting(kind: Literal["T", "L"], corners: Corners) -> list[Junction]:
        fronts = image.borders.side_ids.ravel()[corners.sides[:, 0]].tolist()
        return [
            Junction(kind, *found) for found in zip(placed(corners.points), fronts, strict=True)
        ]

    ts = voting("T", find_ts(image.borders))
    others = set(placed(find_junctions(image.borders))) - {junction.point for junction in ts}
    return [
        *ts,
        *voting("L", find_ls(image.borders)),
        *(Junction("other", p) for p in sorted(others)),
    ]
